"""What a roll, a threshold or a damage may be: a sum of numbers, dice and stats."""

import re
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import NamedTuple, Self

from pydantic_core import core_schema

from tablecam.errors import InputError
from tablecam.rules.dice import Dice, Distribution, pool
from tablecam.skirmish.rulebook.names import key_of

MAX_TERMS = 6

_MAX_CHARACTERS = 200
_DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
# A hyphen inside a stat's name, as in `attacker.close-combat`, is no minus.
_BEFORE_A_TERM = re.compile(r"(?=[+-]\s*(?:\d|d\d|attacker\s*\.|target\s*\.))")
_STAT = re.compile(r"(attacker|target)\s*\.(.+)")
_DICE_OR_NUMBER = re.compile(r"\d+|\d*\s*d\d*")


class Handful(NamedTuple):
    """Like dice, added to a total or, with a `sign` of -1, taken from it."""

    sign: int
    size: int
    sides: int
    rerolls_ones: bool = False

    def throw(self, random: Random) -> int:
        faces = range(1, self.sides + 1)
        shown = random.choices(faces, k=self.size)
        if self.rerolls_ones:
            shown = [random.choice(faces) if face == 1 else face for face in shown]
        return self.sign * sum(shown)

    @property
    def distribution(self) -> Distribution:
        total = pool(self.size, self.sides)
        if self.rerolls_ones:
            die, above_one = pool(1, self.sides), Dice(1, self.sides - 1, 1).distribution
            one = 1 / self.sides
            total = Distribution.mixture([(one, die), (1 - one, above_one)]).times(self.size)
        return total if self.sign > 0 else -total


@dataclass(frozen=True)
class Throw:
    """Dice and a bonus. With no dice, it is a plain number."""

    dice: tuple[Handful, ...] = ()
    bonus: int = 0

    def __add__(self, other: "Throw") -> "Throw":
        return Throw(self.dice + other.dice, self.bonus + other.bonus)

    def __neg__(self) -> "Throw":
        return Throw(tuple(each._replace(sign=-each.sign) for each in self.dice), -self.bonus)

    def __str__(self) -> str:
        terms = [f"{'+' if each.sign > 0 else '-'}{each.size}D{each.sides}" for each in self.dice]
        bonus = f"{self.bonus:+d}" if self.bonus or not terms else ""
        return "".join([*terms, bonus]).removeprefix("+")

    @property
    def bare(self) -> "Throw":
        """The dice as players read them, with no bonus."""
        return Throw(self.dice)

    def rerolling_ones(self) -> "Throw":
        return Throw(tuple(each._replace(rerolls_ones=True) for each in self.dice), self.bonus)

    @property
    def lowest(self) -> int:
        return self.bonus + sum(each.size * (1 if each.sign > 0 else -each.sides) for each in self.dice)

    @property
    def highest(self) -> int:
        return self.lowest + self.spread

    @property
    def spread(self) -> int:
        """From the lowest total to the highest. The work of finding its odds grows with this."""
        return sum(each.size * (each.sides - 1) for each in self.dice)

    @property
    def dice_count(self) -> int:
        return sum(each.size for each in self.dice)

    @property
    def distribution(self) -> Distribution:
        return _total_of(self.dice) + self.bonus

    def total(self, random: Random) -> int:
        return self.bonus + sum(each.throw(random) for each in self.dice)


class StatTerm(NamedTuple):
    sign: int
    owner: str
    """`attacker` or `target`."""
    stat: str


@dataclass(frozen=True)
class Amount:
    """A throw, plus stats that are known only once the attacker and the target are."""

    throw: Throw = Throw()
    stats: tuple[StatTerm, ...] = ()

    @classmethod
    def of(cls, number: int) -> Self:
        return cls(Throw(bonus=number))

    @classmethod
    def parse(cls, typed: object) -> Self:
        """Read `4`, `"2D6+1"`, `"target.armor"` or `"1D6 + attacker.strength - 1"`."""
        if isinstance(typed, float) and not typed.is_integer():
            raise InputError(f"should be a whole number, not {typed}.")
        text = str(int(typed) if isinstance(typed, float) else typed).strip().lower().translate(_DASHES)
        terms = [term.strip() for term in _BEFORE_A_TERM.split(text[:_MAX_CHARACTERS]) if term] or [""]
        if len(terms) > MAX_TERMS or len(text) > _MAX_CHARACTERS:
            raise InputError(f"is too long. A sum has at most {MAX_TERMS} parts.")
        throw, stats = Throw(), []
        for term in terms:
            sign = -1 if term.startswith("-") else 1
            unsigned = term[1:].strip() if term.startswith(("+", "-")) else term
            if stat := _STAT.fullmatch(unsigned):
                stats.append(StatTerm(sign, stat[1], key_of(stat[2])))
            elif _DICE_OR_NUMBER.fullmatch(unsigned):
                dice = Dice.parse(unsigned.upper())
                handfuls = (Handful(sign, dice.count, dice.sides),) if dice.count else ()
                throw += Throw(handfuls, sign * dice.bonus)
            else:
                raise InputError(
                    f"{typed!r:.60} is not a number, dice or a stat. "
                    'Write it like 4, "2D6+1", "attacker.skill" or "target.armor".'
                )
        return cls(throw, tuple(stats))

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(cls.parse)


@lru_cache(maxsize=1024)
def _total_of(dice: tuple[Handful, ...]) -> Distribution:
    return sum((each.distribution for each in dice), Distribution.constant(0))
