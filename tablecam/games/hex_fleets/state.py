"""Ships and the battle, as game files and saves hold them."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

from pydantic import Field, field_validator

from tablecam.games.hex_fleets import tables
from tablecam.games.hex_fleets.tables import CLASSES, MOUNTS, SYSTEMS, Critical, Kind, System, Weapon
from tablecam.rules.dice import Dice
from tablecam.rules.hexes.map import HexState, HexUnit
from tablecam.rules.state import Name

MOVE = "move"
FIRE = "fire"
REPAIRS = "repairs"
"""The phase after the battle's end."""

MOST_POINTS = 20
LONGEST_MOVE = 100

Points = Annotated[int, Field(ge=0, le=MOST_POINTS)]

_AS_ITS_CLASS = "Leave empty for the usual figure of its class."
_UNDAMAGED = "Leave empty when undamaged."


class Ship(HexUnit):
    kind: Kind = Field("cruiser", title="Class")
    movement: Dice | None = Field(None, title="Movement dice", description=_AS_ITS_CLASS)
    built_torpedoes: Points | None = Field(None, title="Torpedo mounts", description=_AS_ITS_CLASS)
    built_pulsars: Points | None = Field(None, title="Pulsar mounts", description=_AS_ITS_CLASS)
    built_engines: Points | None = Field(None, title="Engine compartments", description=_AS_ITS_CLASS)
    built_crew: Points | None = Field(None, title="Crew sections", description=_AS_ITS_CLASS)

    shields: Points | None = Field(None, title="Shield points left", description=_UNDAMAGED)
    engines: Points | None = Field(None, title="Engines left", description=_UNDAMAGED)
    crew: Points | None = Field(None, title="Crew left", description=_UNDAMAGED)
    torpedoes: Points | None = Field(None, title="Torpedo mounts left", description=_UNDAMAGED)
    pulsars: Points | None = Field(None, title="Pulsar mounts left", description=_UNDAMAGED)
    generator: bool = Field(True, title="Shield generator works")
    exploded: bool = False
    in_hyperspace: bool = False
    rounds_away: Points = Field(0, title="Rounds spent in hyperspace")

    move_roll: int | None = Field(None, ge=0, le=LONGEST_MOVE, title="This round's movement roll")
    moved: bool = Field(False, title="Has moved this round")
    tried_hyperdrive: bool = Field(False, title="Has tried its hyperdrive this round")
    returned: bool = Field(False, title="Came back from hyperspace this round")
    repair_points: Points = Field(0, title="Points that its crew may repair")
    shields_up: bool | None = Field(
        None, title="Shields are up", description="Empty until this round's roll."
    )
    fired: tuple[Weapon, ...] = Field((), max_length=500, title="Mounts fired this round")
    under_fire: bool = Field(False, title="Was fired at this round")
    shield_hits: int = Field(0, ge=0, title="Shield points to lose when the round ends")
    criticals: tuple[Critical, ...] = Field((), title="Criticals to take when the round ends")

    @field_validator("movement")
    @classmethod
    def _moves_a_sane_distance(cls, dice: Dice | None) -> Dice | None:
        if dice and not 0 <= dice.lowest <= dice.highest <= LONGEST_MOVE:
            raise ValueError(f"{dice} should roll between 0 and {LONGEST_MOVE} hexes.")
        return dice

    @property
    def movement_dice(self) -> Dice:
        return self.movement or CLASSES[self.kind].movement

    @property
    def is_away(self) -> bool:
        return self.exploded or self.in_hyperspace

    @property
    def has_withdrawn(self) -> bool:
        return self.in_hyperspace and self.rounds_away >= tables.MOST_ROUNDS_AWAY

    @property
    def is_present(self) -> bool:
        return self.at is not None and not self.is_away

    @property
    def is_doomed(self) -> bool:
        return "hyperdrive" in self.criticals

    @property
    def shields_after_hits(self) -> int:
        """Once this round's fire takes effect."""
        return max(0, self.left("shields") - self.shield_hits)

    @property
    def weapons(self) -> list[Weapon]:
        return [weapon for weapon, mounts in MOUNTS.items() if self.left(mounts)]

    def full(self, system: System) -> int:
        built: int | None = getattr(self, f"built_{system}", None)
        return getattr(CLASSES[self.kind], system) if built is None else built

    def left(self, system: System) -> int:
        points: int | None = getattr(self, system)
        return self.full(system) if points is None else int(points)

    def damage(self, system: System) -> int:
        return max(0, self.full(system) - self.left(system))

    def changed_by(self, system: System, points: int) -> Self:
        """With points mended or lost. A system with nothing left loses no more."""
        left = max(0, self.left(system) + points)
        if system == "generator":
            return self.but(generator=left > 0)
        return self.but(**{system: None if left == self.full(system) else left})

    def mounts_ready(self, weapon: Weapon) -> int:
        return max(0, self.left(MOUNTS[weapon]) - self.fired.count(weapon))

    def for_a_new_round(self) -> Self:
        return self.with_defaults(*_ROUND_FIELDS)

    def as_built(self) -> Self:
        return self.with_defaults(*_ROUND_FIELDS, *SYSTEMS, "exploded", "in_hyperspace", "rounds_away")


_ROUND_FIELDS = (
    *("move_roll", "moved", "tried_hyperdrive", "returned", "repair_points"),
    *("shields_up", "fired", "under_fire", "shield_hits", "criticals"),
)


class Battle(HexState[Ship]):
    # Ships turn freely. But the edge of a front arc runs through hex centres when a ship faces a hex's side
    # or corner, and a degree of the camera's noise should not decide those.
    FACINGS: ClassVar[int] = 12
    FACING_PULL_DEG: ClassVar[float] = 5

    done_firing: tuple[Name, ...] = ()
    withdrawn: tuple[Name, ...] = ()
    """These two are read from files, and mean what `turn.done` and `conceded` do."""
    fleet_repair_points: dict[Name, Annotated[int, Field(ge=0)]] = Field(default_factory=dict)
    """What each side has left to spend after the battle, once it has rolled."""

    def is_done_firing(self, side: str) -> bool:
        return side in self.turn.done or side in self.done_firing

    def enemies_of(self, ship: Ship) -> Iterator[Ship]:
        return (s for s in self.units if s.side != ship.side and s.map == ship.map and s.is_present)
