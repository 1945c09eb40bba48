"""What an action leans on while it resolves: dice, close calls, overruling, and the words for the log.

Players who roll their own dice are served by replay. When the next roll has not been typed yet, the
umpire raises `RollNeededError`; the page asks for it and sends the action again with one more roll.
So an action is written once, as straight-line code, and nothing is stored until it has all its dice.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from tablecam.errors import InputError, TablecamError
from tablecam.rules.dice import Dice
from tablecam.rules.state import LengthUnit

_ROLL_OFF_WINS_ON = 4
_JUST_PAST = 1e-6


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
class Roll:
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
    tape: float | Literal["roll-off"] | None = None
    lines: list[Line] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    overruled: list[str] = field(default_factory=list)
    _typed_rolls_used: int = 0
    _roll_off_won: bool | None = None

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
        if (typed := self._typed(request)) is not None:
            return self._record(request, typed, ())
        faces = self._throw(dice)
        return self._record(request, sum(faces) + dice.bonus, faces)

    def count_hits(self, label: str, attempts: int, dice: Dice, need: int) -> int:
        """How many of `attempts` rolls total `need` or more. A foregone result is not rolled."""
        if attempts == 0 or need > dice.highest:
            return 0
        if need <= dice.lowest:
            return attempts
        # Players read the bare dice, so the bonus goes into the number that they need.
        bare, bare_need = dice.plus(-dice.bonus), need - dice.bonus
        request = RollRequest(label, roll_instruction(attempts, dice, need), "hits", 0, attempts)
        if (typed := self._typed(request)) is not None:
            return self._record(request, typed, ())
        totals = tuple(sum(self._throw(bare)) for _ in range(attempts))
        return self._record(request, sum(total >= bare_need for total in totals), totals)

    def settle_range(self, distance: float, error: float, limits: Iterable[float], unit: LengthUnit) -> float:
        """The range to judge by. Within `error` of a limit, the players' tape or a roll-off decides."""
        limit = next((limit for limit in limits if abs(distance - limit) < error), None)
        if limit is None:
            return distance
        if self.tape is None:
            raise TooCloseError(
                f"Too close to call: {distance:.2f} ± {error:.2f} against a limit of {unit.show(limit)}."
            )
        if self.tape != "roll-off":
            self.say(f"The tape says {self.tape:g} {unit.symbol}.")
            return self.tape
        if self._roll_off_won is None:
            self._roll_off_won = bool(self.count_hits("Roll-off", 1, Dice(1), _ROLL_OFF_WINS_ON))
            self.say(f"The roll-off puts it {'within' if self._roll_off_won else 'past'} {unit.show(limit)}.")
        return limit if self._roll_off_won else limit + _JUST_PAST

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

    def _record(self, request: RollRequest, result: int, shown: tuple[int, ...]) -> int:
        self.rolls.append(Roll(request.label, request.instruction, result, shown))
        return result


def roll_instruction(attempts: int, dice: Dice, need: int) -> str:
    """What to pick up and what the bare dice must show: `4 × 2D6, need 9+`."""
    return f"{attempts} × {dice.plus(-dice.bonus)}, need {need - dice.bonus}+"
