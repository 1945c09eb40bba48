"""What a report knows of a game. Places are in the table's millimetres, which outlast a change of scale."""

from dataclasses import dataclass, field

from tablecam.geometry.plane import Point
from tablecam.rules.events import Attacked
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState
from tablecam.rules.views import Viewer

ONLOOKER = Viewer()
"""A report is made for someone who commands no side, so it holds no side's secrets."""


@dataclass(eq=False)
class Side:
    """One object follows a side through any renaming."""

    name: str
    colour: str


@dataclass(eq=False)
class UnitRecord:
    """A unit of a force. Missiles, mines and scenery have none."""

    id: str
    name: str
    side: Side
    """The side that it first fought for."""
    kind: str
    distance_mm: float = 0
    attacks: int = 0
    harmful_attacks: int = 0
    times_harmed: int = 0
    victims: list["UnitRecord"] = field(default_factory=list)
    last_harmed: tuple[int, "UnitRecord"] | None = None
    """In which round, and by whom."""
    lost_in_round: int | None = None
    fate: str = ""
    """What follows its name, once it is lost: `is wrecked`."""
    health: float | None = None


@dataclass(frozen=True)
class Move:
    unit_id: str
    side: Side | None
    map: str
    path_mm: tuple[Point, ...]
    is_ordnance: bool


@dataclass(frozen=True)
class Loss:
    unit: UnitRecord
    map: str
    at_mm: Point | None


@dataclass(frozen=True)
class Blow:
    """An attack and what came of it, or harm that no attack explains."""

    words: str
    side: Side | None = None
    """The side that struck it."""
    attacker: UnitRecord | None = None
    """For a missile's strike, the unit that launched it."""
    target: UnitRecord | None = None
    attack: Attacked | None = None
    """The first release recorded none."""
    did_harm: bool = False
    """To what it was aimed at, which may be a missile."""
    harmed: tuple[UnitRecord, ...] = ()
    """The target, if it was harmed, and any unit that a blast caught."""
    losses: tuple[Loss, ...] = ()
    map: str = ""
    from_mm: Point | None = None
    to_mm: Point | None = None


@dataclass(frozen=True)
class Step:
    """An entry of the log that is in force."""

    revision: int
    round: int
    lines: tuple[str, ...]
    moves: tuple[Move, ...]
    blows: tuple[Blow, ...]
    strength: dict[Side, float]
    """After it: the sum of each side's units, each counted by the share of its health that is left."""
    rolled_dice: bool
    noted_by: str = ""
    """The author, if it is a player's note."""


@dataclass
class Span:
    """Steps that follow one another: a round, several rounds, or a single step."""

    first_round: int
    last_round: int
    battle: int
    """From 1. Some games go on to another battle."""
    before: AnyState
    after: AnyState
    steps: list[Step]

    @property
    def moves(self) -> list[Move]:
        return [move for step in self.steps for move in step.moves]

    @property
    def blows(self) -> list[Blow]:
        return [blow for step in self.steps for blow in step.blows]

    @property
    def losses(self) -> list[Loss]:
        return [loss for blow in self.blows for loss in blow.losses]

    @property
    def label(self) -> str:
        first, last = self.first_round, self.last_round
        rounds = f"round {first}" if first == last else f"rounds {first} to {last}"
        return (rounds if self.battle == 1 else f"battle {self.battle}, {rounds}").capitalize()


@dataclass(frozen=True)
class Chronicle:
    rules: AnyRules
    opening: AnyState
    """As the first battle began, or as the set-up stands."""
    opening_strength: dict[Side, float]
    final: AnyState
    sides: list[Side]
    """Those that have had a unit."""
    units: list[UnitRecord]
    rounds: list[Span]
    played_on: str
    """The time of the last entry, in ISO form. Empty if there is none."""

    @property
    def steps(self) -> list[Step]:
        return [step for span in self.rounds for step in span.steps]

    @property
    def blows(self) -> list[Blow]:
        return [blow for span in self.rounds for blow in span.blows]

    @property
    def winners(self) -> list[Side]:
        return [side for side in self.sides if side.name in self.final.winning_sides]

    def units_of(self, side: Side) -> list[UnitRecord]:
        return [unit for unit in self.units if unit.side is side]

    def chapters(self, most: int) -> list[Span]:
        """The rounds, with neighbours joined in a game that has more than `most`."""
        size = max(1, -(-len(self.rounds) // most))
        return [joined(self.rounds[first : first + size]) for first in range(0, len(self.rounds), size)]


def joined(spans: list[Span]) -> Span:
    first, last = spans[0], spans[-1]
    steps = [step for span in spans for step in span.steps]
    return Span(first.first_round, last.last_round, first.battle, first.before, last.after, steps)
