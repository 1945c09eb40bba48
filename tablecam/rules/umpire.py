"""What an action uses while it resolves: dice, close calls, overruling, and the words for the log.

Players who roll their own dice are served by replay. When the next roll has not been typed yet, the
umpire raises `RollNeededError`; the page asks for it and sends the action again with one more roll.
So an action is written once, as straight-line code, and nothing is stored until it has all its dice.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from tablecam.errors import InputError, TablecamError
from tablecam.geometry.plane import Point
from tablecam.rules.dice import Dice
from tablecam.rules.events import Actor, Attacked, Damaged, Event, Lost, Moved
from tablecam.rules.legality import Limit, Objection, within
from tablecam.rules.state import LengthUnit, Unit

_ROLL_OFF_WINS_ON = 4
_JUST_PAST = 1e-6

_Shown = tuple[int, ...]
Tape = float | Literal["roll-off", "as-measured"]
"""What settles a close call: the reading of a tape, a roll-off, or the camera's own figure."""


class RefusedError(TablecamError):
    """The action is impossible, and changes nothing."""


class IllegalError(RefusedError):
    """The action breaks a rule. Players may overrule that."""

    def __init__(self, *objections: Objection) -> None:
        super().__init__(" ".join(dict.fromkeys(objection.reason for objection in objections)))
        self.objections = objections
        self.rule = str(objections[0].rule)


class TooCloseError(RefusedError):
    """A range lies within its error of a limit. A tape or a roll-off settles it."""


@dataclass(frozen=True)
class RollRequest:
    label: str
    instruction: str
    """What to roll, as in `4 × 2D6, need 9+`."""
    asks_for: Literal["total", "hits"]
    lowest: int
    highest: int


class RollNeededError(TablecamError):
    def __init__(self, request: RollRequest) -> None:
        super().__init__(f"{request.label}: roll {request.instruction}.")
        self.request = request


@dataclass(frozen=True)
class RollRecord:
    label: str
    instruction: str
    result: int
    shown: tuple[int, ...]
    """The faces of a total, or each attempt's total for hits. Empty when a player typed the result."""
    asks_for: Literal["total", "hits"] | None = None
    """What `result` is. Entries of the first release do not say."""


@dataclass(frozen=True)
class Line:
    text: str
    only_for: tuple[str, ...] = ()
    """The sides that may read it. Empty for everyone."""


@dataclass
class Umpire:
    random: Random = field(default_factory=Random)
    typed_rolls: Sequence[int] = ()
    own_dice: bool = False
    """Once the typed rolls run out: ask for more, or else roll for the players."""
    overrule: bool = False
    tape: Tape | Sequence[Tape] | None = None
    """One for each close call, in the order in which they come up."""
    now_s: float = 0
    """Seconds since 1970, for games that end by the clock. 0 where there is no clock."""
    lines: list[Line] = field(default_factory=list)
    rolls: list[RollRecord] = field(default_factory=list)
    waived: list[Objection] = field(default_factory=list)
    _recorded: list[tuple[Event, int]] = field(default_factory=list)
    """Each event, with the number of rolls that were made before it."""
    _typed_rolls_used: int = 0
    _settled: dict[float, float] = field(default_factory=dict)

    def say(self, text: str, *, only_for: Iterable[str] = ()) -> None:
        """Add a sentence to the log entry."""
        self.lines.append(Line(text, tuple(only_for)))

    def record(self, event: Event) -> None:
        """Add an event to the log entry, with its sentence."""
        self._recorded.append((event, len(self.rolls)))
        self.say(event.words())

    def record_move(self, unit: Unit, path: Sequence[Point], how: str, heading: float | None = None) -> None:
        """By default it ends with the heading that `unit` has."""
        heading = unit.heading if heading is None else heading % 360
        self.record(Moved(unit=Actor.of(unit), path=tuple(path), heading=heading, how=how))

    def record_attack(
        self,
        unit: Unit | Actor,
        target: Unit | Actor,
        weapon: str,
        chance: float,
        range: str = "",
        verb: str = "fires",
    ) -> None:
        """Before its dice are rolled. `Attacked` says what each value means."""
        unit, target = Actor.of(unit), Actor.of(target)
        self.record(Attacked(unit=unit, target=target, weapon=weapon, chance=chance, range=range, verb=verb))

    def record_damage(
        self, unit: Unit | Actor, amount: int, what: str = "damage", left: int | None = None
    ) -> None:
        self.record(Damaged(unit=Actor.of(unit), amount=amount, what=what, left=left))

    def record_loss(self, unit: Unit, fate: str) -> None:
        self.record(Lost(unit=Actor.of(unit), fate=fate))

    @property
    def events(self) -> list[Event]:
        """What was recorded, each attack with its dice and its outcome."""
        return [
            self._followed_up(event, index) if isinstance(event, Attacked) else event
            for index, (event, _) in enumerate(self._recorded)
        ]

    @property
    def overruled(self) -> list[str]:
        return [objection.reason for objection in self.waived]

    def enforce(self, objections: Iterable[Objection]) -> None:
        """Refuse with every objection, unless the players overrule. Then settle the close calls."""
        broken, close_calls = [], []
        for objection in objections:
            if objection.kind == "impossible":
                raise RefusedError(objection.reason)
            if objection.kind == "illegal":
                broken.append(objection)
            elif objection.limit:
                close_calls.append(objection.limit)
        if broken and not self.overrule:
            raise IllegalError(*broken)
        self.waived += broken
        for limit in close_calls:
            self.enforce(limit.taped(self.settle(limit)).objections())

    def require(self, condition: object, otherwise: str, rule: str = "") -> None:
        """Enforce a rule that cannot be stated beforehand among the action's `objections`."""
        if not condition:
            self.enforce([Objection(otherwise, rule)])

    def settle(self, limit: Limit) -> float:
        """The length that counts: in a close call, the players'. They are asked once for each length."""
        try:
            return self.settle_range(limit.length, limit.error, [limit.most], limit.unit)
        except TooCloseError as doubt:
            raise TooCloseError(
                f"{doubt} Measure {limit.subject}." if limit.subject else str(doubt)
            ) from None

    def roll(self, label: str, dice: Dice) -> int:
        """The total of one roll, bonus included."""
        if not dice.count:
            return dice.bonus
        request = RollRequest(label, str(dice), "total", dice.lowest, dice.highest)
        return self._ask(request, lambda: self._throw(dice), lambda faces: sum(faces) + dice.bonus)

    def roll_special(
        self,
        request: RollRequest,
        throw: Callable[[Random], Sequence[int]],
        read: Callable[[_Shown], int] = sum,
    ) -> int:
        """A roll that no dice code describes. `throw` gives its parts, and `read` their result."""
        return self._ask(request, lambda: tuple(throw(self.random)), read)

    def count_hits(self, label: str, attempts: int, dice: Dice, need: int) -> int:
        """How many of `attempts` rolls total `need` or more. A foregone result is not rolled."""
        return self.count_hits_each(label, dice, [need] * attempts)

    def count_hits_each(self, label: str, dice: Dice, needs: Sequence[int]) -> int:
        """The same, where each attempt needs its own total."""
        certain = sum(need <= dice.lowest for need in needs)
        open_needs = [need for need in needs if dice.lowest < need <= dice.highest]
        if not open_needs:
            return certain
        instruction = roll_instruction(len(open_needs), dice, *open_needs)
        return certain + self._ask(
            RollRequest(label, instruction, "hits", 0, len(open_needs)),
            lambda: tuple(sum(self._throw(dice)) for _ in open_needs),
            lambda totals: sum(
                total + dice.bonus >= need for total, need in zip(totals, open_needs, strict=True)
            ),
        )

    def settle_range(self, distance: float, error: float, limits: Iterable[float], unit: LengthUnit) -> float:
        """The range to judge by. Within `error` of a limit, the players' tape or a roll-off decides."""
        limit = next((limit for limit in limits if within(distance, error, limit) == "close"), None)
        if limit is None:
            return distance
        if distance not in self._settled:
            self._settled[distance] = self._settle(distance, error, limit, unit)
        return self._settled[distance]

    def _settle(self, distance: float, error: float, limit: float, unit: LengthUnit) -> float:
        tapes = [self.tape] if isinstance(self.tape, int | float | str) else self.tape or ()
        if len(self._settled) == len(tapes):
            raise TooCloseError(
                f"Too close to call: {distance:.2f} ± {error:.2f} against a limit of {unit.show(limit)}."
            )
        tape = tapes[len(self._settled)]
        if tape == "as-measured":
            self.say(f"A close call: the camera's {distance:.2f} {unit.symbol} stands.")
            return distance
        if not isinstance(tape, str):
            self.say(f"The tape says {tape:g} {unit.symbol}.")
            return tape
        is_within = self.count_hits("Roll-off", 1, Dice(1), _ROLL_OFF_WINS_ON)
        self.say(f"The roll-off puts it {'within' if is_within else 'past'} {unit.show(limit)}.")
        return limit if is_within else limit + _JUST_PAST

    def _followed_up(self, attack: Attacked, index: int) -> Attacked:
        """The dice and the harm that come before any other kind of event belong to the attack."""
        first_roll, end_of_rolls, harmed = self._recorded[index][1], len(self.rolls), False
        for event, rolls_before in self._recorded[index + 1 :]:
            if isinstance(event, Damaged | Lost):
                harmed = harmed or event.unit.id == attack.target.id
            else:
                end_of_rolls = rolls_before
                break
        return attack.model_copy(update={"rolls": tuple(range(first_roll, end_of_rolls)), "harmed": harmed})

    def _typed(self, request: RollRequest) -> int | None:
        if self._typed_rolls_used == len(self.typed_rolls):
            if self.own_dice:
                raise RollNeededError(request)
            return None
        result = self.typed_rolls[self._typed_rolls_used]
        if not request.lowest <= result <= request.highest:
            raise InputError(
                f"{request.label} ({request.instruction}) gives {request.lowest} to {request.highest}, "
                f"not {result}."
            )
        self._typed_rolls_used += 1
        return result

    def _throw(self, dice: Dice) -> tuple[int, ...]:
        return tuple(self.random.randint(1, dice.sides) for _ in range(dice.count))

    def _ask(self, request: RollRequest, throw: Callable[[], _Shown], read: Callable[[_Shown], int]) -> int:
        typed = self._typed(request)
        shown = throw() if typed is None else ()
        result = read(shown) if typed is None else typed
        self.rolls.append(RollRecord(request.label, request.instruction, result, shown, request.asks_for))
        return result


def roll_instruction(attempts: int, dice: Dice, *needs: int) -> str:
    """What to pick up and what it must show: `4 × 2D6, need 9+`. Players read bare dice, with no bonus."""
    shown_needs = needs if len(set(needs)) > 1 else needs[:1]
    return f"{attempts} × {dice.plus(-dice.bonus)}, need " + ", ".join(
        f"{n - dice.bonus}+" for n in shown_needs
    )
