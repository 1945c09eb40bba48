"""What an action leans on while it resolves: dice, close calls, overruling, and the words for the log.

Players who roll their own dice are served by replay. When the next roll has not been typed yet, the
umpire raises `RollNeededError`; the page asks for it and sends the action again with one more roll.
So an action is written once, as straight-line code, and nothing is stored until it has all its dice.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Literal

from tablecam.errors import InputError, TablecamError
from tablecam.rules.dice import Dice
from tablecam.rules.state import LengthUnit

_ROLL_OFF_WINS_ON = 4
_JUST_PAST = 1e-6

_Shown = tuple[int, ...]
Tape = float | Literal["roll-off"]
"""What settles a close call: the reading of a tape, or a roll-off."""


class RefusedError(TablecamError):
    """The action is impossible, and changes nothing."""


class IllegalError(RefusedError):
    """The action breaks a rule. Players may overrule that."""

    def __init__(self, reason: str, rule: str = "") -> None:
        super().__init__(reason)
        self.rule = rule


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
    overruled: list[str] = field(default_factory=list)
    _typed_rolls_used: int = 0
    _settled: dict[float, float] = field(default_factory=dict)

    def rolling_automatically(self) -> "Umpire":
        """An umpire who writes to the same entry, but rolls for the players whatever they chose."""
        return replace(self, typed_rolls=(), own_dice=False, _typed_rolls_used=0)

    def say(self, text: str, *, only_for: Iterable[str] = ()) -> None:
        """Add a sentence to the log entry."""
        self.lines.append(Line(text, tuple(only_for)))

    def require(self, condition: object, otherwise: str, rule: str = "") -> None:
        """Refuse unless `condition` holds. If the players overrule, note that and go on."""
        if condition:
            return
        if not self.overrule:
            raise IllegalError(otherwise, rule)
        self.overruled.append(otherwise)

    def roll(self, label: str, dice: Dice) -> int:
        """The total of one roll, bonus included."""
        if not dice.count:
            return dice.bonus
        request = RollRequest(label, str(dice), "total", dice.lowest, dice.highest)
        return self._ask(request, lambda: self._throw(dice), lambda faces: sum(faces) + dice.bonus)

    def roll_special(self, request: RollRequest, throw: Callable[[Random], Sequence[int]]) -> int:
        """A total that no dice code describes. `throw` gives the parts that add up to it."""
        return self._ask(request, lambda: tuple(throw(self.random)), sum)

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
        limit = next((limit for limit in limits if abs(distance - limit) < error), None)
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
        if not isinstance(tape, str):
            self.say(f"The tape says {tape:g} {unit.symbol}.")
            return tape
        is_within = self.count_hits("Roll-off", 1, Dice(1), _ROLL_OFF_WINS_ON)
        self.say(f"The roll-off puts it {'within' if is_within else 'past'} {unit.show(limit)}.")
        return limit if is_within else limit + _JUST_PAST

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
        self.rolls.append(RollRecord(request.label, request.instruction, result, shown))
        return result


def roll_instruction(attempts: int, dice: Dice, *needs: int) -> str:
    """What to pick up and what it must show: `4 × 2D6, need 9+`. Players read bare dice, with no bonus."""
    shown_needs = needs if len(set(needs)) > 1 else needs[:1]
    return f"{attempts} × {dice.plus(-dice.bonus)}, need " + ", ".join(
        f"{n - dice.bonus}+" for n in shown_needs
    )
