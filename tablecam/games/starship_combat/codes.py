"""Die codes such as `4D+2`, and rolling them with or without the wild die."""

from dataclasses import dataclass
from random import Random
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from tablecam.errors import InputError
from tablecam.rules.dice import Dice, Distribution, open_ended
from tablecam.rules.umpire import RollRequest, Umpire

MAX_CODE_DICE = 30
MAX_CODE_PIPS = 30
NO_DICE = Dice(0)

_MOST_WILD_THROWS = 20
"""So many sixes running are rarer than a float can tell from never."""


def written(dice: Dice) -> str:
    return f"{dice.count}D" + (f"{dice.bonus:+d}" if dice.bonus else "")


def added(*codes: Dice) -> Dice:
    """Dice add to dice and pips to pips, which never carry. Penalties take dice away."""
    return Dice(sum(code.count for code in codes), 6, sum(code.bonus for code in codes))


def total(*codes: Dice) -> Dice:
    """The same, down to no dice."""
    return added(*codes).plus(dice=0)


def _read_code(value: object) -> Dice:
    dice = Dice.parse(value)
    if str(value).strip().isdigit() and dice.bonus and not isinstance(value, Dice):
        raise InputError(f"{value} could be dice or pips. Write {dice.bonus}D or +{dice.bonus}.")
    if dice.sides != 6 or dice.count > MAX_CODE_DICE or not 0 <= dice.bonus <= MAX_CODE_PIPS:
        limits = f"up to {MAX_CODE_DICE} six-sided dice, plus up to {MAX_CODE_PIPS} pips"
        raise InputError(f"{value} is no code of this game. Write it like 4D+2: {limits}.")
    return dice


Code = Annotated[Dice, PlainValidator(_read_code), PlainSerializer(written)]
"""A model field for a die code."""


@dataclass(frozen=True)
class DiePool:
    """A code as it is rolled. If `wild`, one of its dice adds and rolls again on a 6."""

    dice: Dice
    wild: bool = False

    def __str__(self) -> str:
        return written(self.dice)

    @property
    def has_wild_die(self) -> bool:
        return self.wild and self.dice.count > 0

    @property
    def distribution(self) -> Distribution:
        if not self.has_wild_die:
            return self.dice.distribution
        return self.dice.plus(dice=-1).distribution + open_ended(6, 6 * _MOST_WILD_THROWS)

    def throw(self, random: Random) -> int:
        return sum(self._faces_and_pips(random))

    def make(self, umpire: Umpire, label: str) -> int:
        """Roll it, or ask the players for its total."""
        if not self.has_wild_die:
            return umpire.roll(label, self.dice)
        instruction = f"{self.dice}, one die wild"
        request = RollRequest(label, instruction, "total", self.dice.lowest, self.distribution.highest)
        return umpire.roll_special(request, self._faces_and_pips)

    def _faces_and_pips(self, random: Random) -> list[int]:
        faces = [random.randint(1, 6) for _ in range(self.dice.count)]
        while self.has_wild_die and faces[-1] == 6 and len(faces) < self.dice.count + _MOST_WILD_THROWS - 1:
            faces.append(random.randint(1, 6))
        return [*faces, self.dice.bonus] if self.dice.bonus else faces
