"""What happened in an action, as data. The log's words, the screen's motion and the report come from it.

Events are stored, so they only ever gain optional fields. They tell what anyone at the table can see.
"""

from abc import abstractmethod
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from tablecam.geometry.plane import Point
from tablecam.rules.state import Unit


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Actor(_Stored):
    """A unit as it was at that moment. It may since have been renamed, captured or removed."""

    id: str
    name: str
    side: str
    map: str
    at: Point | None

    @classmethod
    def of(cls, unit: "Unit | Actor") -> Self:
        return cls(id=unit.id, name=unit.name, side=unit.side, map=unit.map, at=unit.at)


class _Event(_Stored):
    @abstractmethod
    def words(self) -> str:
        """The log's sentence."""


class Moved(_Event):
    type: Literal["move"] = "move"
    unit: Actor
    path: tuple[Point, ...]
    """From where it began to where it ended, in game distances."""
    heading: float
    how: str
    """What follows the name: `drifts 6 in`."""

    def words(self) -> str:
        return f"{self.unit.name} {self.how}."


class Attacked(_Event):
    """Record it before rolling. The umpire then fills in `rolls` and `harmed` from what follows."""

    type: Literal["attack"] = "attack"
    unit: Actor
    target: Actor
    weapon: str
    """Empty when the unit is itself the weapon, as a missile is."""
    chance: float
    """The exact chance, before any die is rolled, that the target is damaged or lost."""
    range: str = ""
    """With its unit."""
    verb: str = "fires"
    rolls: tuple[int, ...] = ()
    """Which of the entry's rolls belong to it, by index."""
    harmed: bool = False

    def words(self) -> str:
        away = f", {self.range} away" if self.range else ""
        deed = f"{self.verb} {self.weapon}".strip()
        return f"{self.unit.name} {deed} at {self.target.name}{away}."


class Damaged(_Event):
    type: Literal["damage"] = "damage"
    unit: Actor
    amount: int
    what: str = "damage"
    """What `amount` counts: `hull damage`, `critical hits`."""
    left: int | None = None
    """Leave it out when the unit is lost, or when there is no one number to give."""

    def words(self) -> str:
        remainder = "" if self.left is None else f", with {self.left} left"
        return f"{self.unit.name} takes {self.amount} {self.what}{remainder}."


class Lost(_Event):
    """A unit is out of the fight for its side."""

    type: Literal["loss"] = "loss"
    unit: Actor
    fate: str
    """What follows the name: `is wrecked`, `is taken by red`, `withdraws`."""

    def words(self) -> str:
        return f"{self.unit.name} {self.fate}."


class TurnBegan(_Event):
    type: Literal["turn"] = "turn"
    round: int
    phase: str = ""
    """Empty in a game whose rounds have only one."""
    side: str = ""
    """Empty when all sides act at once."""

    def words(self) -> str:
        moment = f"Round {self.round}, {self.phase}" if self.phase else f"Round {self.round}"
        return f"{moment}: {self.side}'s turn." if self.side else f"{moment}."


class Ended(_Event):
    type: Literal["end"] = "end"
    winners: tuple[str, ...]
    """Empty for a draw."""
    how: str

    def words(self) -> str:
        if not self.winners:
            return f"A draw: {self.how}."
        return f"{' and '.join(self.winners)} {'wins' if len(self.winners) == 1 else 'win'}: {self.how}."


Event = Annotated[Moved | Attacked | Damaged | Lost | TurnBegan | Ended, Field(discriminator="type")]
