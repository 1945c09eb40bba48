"""Dice codes, and the exact distributions of what they roll."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic_core import core_schema

from tablecam.errors import InputError

MAX_DICE = 200
MAX_SIDES = 100
MAX_BONUS = 10_000

_MAX_CHARACTERS = 40
_DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
_CODE = re.compile(r"(?:(\d{0,9})\s*d(\d{0,9})\s*(?:([+-])\s*(\d{1,9}))?)|([+-]?\d{1,9})")


class Bonus(NamedTuple):
    """So much added to a roll, or taken off it."""

    label: str
    value: int
    rule: str = ""


@dataclass(frozen=True)
class Dice:
    """`count` dice with `sides` sides, plus `bonus`. As a model field it reads and writes a code."""

    count: int
    sides: int = 6
    bonus: int = 0

    @classmethod
    def parse(cls, code: object) -> Self:
        """Read `3d10`, `2D6-2`, `4D+2` (six-sided), `D6` or a plain number."""
        if isinstance(code, cls):
            return code
        text = str(code).strip()
        match = len(text) <= _MAX_CHARACTERS and _CODE.fullmatch(text.lower().translate(_DASHES))
        if not match:
            raise InputError(f"{code!r:.40} is not a dice code. Write it like 3D10, 2D6+3 or 4D+2.")
        count, sides, sign, bonus, constant = match.groups()
        if constant:
            dice = cls(0, 6, int(constant))
        else:
            dice = cls(int(count or 1), int(sides or 6), int(sign + bonus) if sign else 0)
        if dice.count > MAX_DICE or not 2 <= dice.sides <= MAX_SIDES or abs(dice.bonus) > MAX_BONUS:
            raise InputError(
                f"{text} is past the limits: {MAX_DICE} dice, 2 to {MAX_SIDES} sides, a bonus of {MAX_BONUS}."
            )
        return dice if dice.count else cls(0, 6, dice.bonus)

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        return f"{self.count}D{self.sides}" + (f"{self.bonus:+d}" if self.bonus else "")

    def plus(self, bonus: int = 0, *, dice: int = 0) -> "Dice":
        """These dice with a further bonus, or with more or fewer dice (never below none)."""
        return Dice(max(0, self.count + dice), self.sides, self.bonus + bonus)

    def times(self, repeats: int) -> "Dice":
        """The sum of `repeats` such rolls."""
        return Dice(self.count * repeats, self.sides, self.bonus * repeats)

    @property
    def lowest(self) -> int:
        return self.count + self.bonus

    @property
    def highest(self) -> int:
        return self.count * self.sides + self.bonus

    @property
    def mean(self) -> float:
        return (self.lowest + self.highest) / 2

    @property
    def distribution(self) -> "Distribution":
        return pool(self.count, self.sides) + self.bonus

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        as_code = core_schema.to_string_ser_schema(when_used="always")
        return core_schema.no_info_plain_validator_function(cls.parse, serialization=as_code)


@dataclass(frozen=True, eq=False)
class Distribution:
    """The chances of whole numbers: `chances[i]` is that of `lowest + i`. Rolls are independent."""

    lowest: int
    chances: NDArray[np.float64]

    @classmethod
    def constant(cls, value: int) -> "Distribution":
        return cls(value, np.ones(1))

    @classmethod
    def mixture(cls, parts: Iterable[tuple[float, "Distribution"]]) -> "Distribution":
        """One of several distributions, each taken with its given chance."""
        possible = [(weight, part) for weight, part in parts if weight > 0]
        if len(possible) == 1 and possible[0][0] == 1:
            return possible[0][1]
        lowest = min(part.lowest for _, part in possible)
        chances = np.zeros(max(part.highest for _, part in possible) - lowest + 1)
        for weight, part in possible:
            chances[part.lowest - lowest : part.highest - lowest + 1] += weight * part.chances
        return cls(lowest, chances)

    @property
    def highest(self) -> int:
        return self.lowest + len(self.chances) - 1

    @property
    def mean(self) -> float:
        return float(self.lowest + np.arange(len(self.chances)) @ self.chances)

    def __iter__(self) -> Iterator[tuple[int, float]]:
        """Each value with its chance."""
        return enumerate(self.chances.tolist(), start=self.lowest)

    def __add__(self, other: "Distribution | int") -> "Distribution":
        if not isinstance(other, Distribution):
            return Distribution(self.lowest + int(other), self.chances)
        return Distribution(self.lowest + other.lowest, np.convolve(self.chances, other.chances))

    def __neg__(self) -> "Distribution":
        return Distribution(-self.highest, self.chances[::-1])

    def __sub__(self, other: "Distribution | int") -> "Distribution":
        return self + -other

    def times(self, repeats: int, negligible: float = 0.0) -> "Distribution":
        """The sum of `repeats` such rolls. Dropping tails of `negligible` chances keeps a big sum quick."""
        if repeats < 0:
            raise ValueError(f"cannot roll {repeats} times")
        if repeats == 0:
            return Distribution.constant(0)
        half = self.times(repeats // 2, negligible)
        whole = half + half + self if repeats % 2 else half + half
        first, last = np.flatnonzero(whole.chances >= negligible)[[0, -1]].tolist()
        return Distribution(whole.lowest + first, whole.chances[first : last + 1])

    def or_zero(self, chance: float) -> "Distribution":
        """This roll with the given chance, and otherwise 0: the damage of a shot that may miss."""
        return Distribution.mixture([(chance, self), (1 - chance, Distribution.constant(0))])

    def never_below(self, floor: int) -> "Distribution":
        if floor <= self.lowest:
            return self
        cut = floor - self.lowest + 1
        return Distribution(floor, np.concatenate([[self.chances[:cut].sum()], self.chances[cut:]]))

    def chance_at_least(self, other: "Distribution | int") -> float:
        margin = self - other
        if margin.lowest >= 0:
            return 1.0
        return min(1.0, float(margin.chances[-margin.lowest :].sum()))

    def chance_above(self, other: "Distribution | int") -> float:
        return self.chance_at_least(other + 1)


@lru_cache(maxsize=256)
def pool(count: int, sides: int) -> Distribution:
    """The total of `count` like dice."""
    total = Distribution(1, np.full(sides, 1 / sides)).times(count)
    total.chances.flags.writeable = False  # Every caller shares this array.
    return total


@lru_cache(maxsize=256)
def open_ended(sides: int, exact_below: int) -> Distribution:
    """A die whose highest face adds another such die. Totals from `exact_below` up are cut short."""
    if exact_below <= sides:
        return Dice(1, sides).distribution
    lower_faces = Dice(1, sides - 1).distribution
    again = open_ended(sides, exact_below - sides) + sides
    return Distribution.mixture([(1 - 1 / sides, lower_faces), (1 / sides, again)])
