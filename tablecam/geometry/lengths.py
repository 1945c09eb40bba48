"""Lengths as people type them: `3 bricks`, `1,55 m`, `12"`, `5 ft 6 in`, `2 bricks 1 plate`, `1/2 in`."""

import math
import re
from typing import Annotated

from pydantic import BeforeValidator

from tablecam.errors import InputError, suggestion

INCH_MM = 25.4
STUD_MM = 8.0
BRICK_MM = 9.6
PLATE_MM = 3.2

_SPELLINGS = {
    1.0: "mm millimetre millimetres millimeter millimeters",
    10.0: "cm centimetre centimetres centimeter centimeters",
    1000.0: "m metre metres meter meters",
    INCH_MM: "in inch inches \" ” “ ″ ''",
    12 * INCH_MM: "ft foot feet ' ’ ′",
    STUD_MM: "stud studs",
    BRICK_MM: "brick bricks",
    PLATE_MM: "plate plates",
}
MM_PER_UNIT = {word: mm for mm, words in _SPELLINGS.items() for word in words.split()}
_NUMBER = r"(?:\d+\s+)?\d+/\d+|(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_TERM = re.compile(rf"\s*({_NUMBER})\s*([a-z]+|''|[\"”“″'’′]|)(?:\.(?!\d))?(?:\s*(?:\+|and)(?=\s*[\d.,]))?")
_MAX_CHARACTERS = 60
_PLAIN_SPELLING = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅛": " 1/8"}
)


def parse_length(value: object, unit_mm: float = 1.0) -> float:
    """A length in units of `unit_mm` millimetres. A bare number is in that unit already."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise InputError(f'{value!r:.40} is not a length. Write a number, or text such as "12 in".')
    try:
        length = _parse_text(value, unit_mm) if isinstance(value, str) else float(value)
    except OverflowError:
        length = math.inf
    if not math.isfinite(length):
        raise InputError(f"A length must be a finite number, not {length}.")
    return length


Millimetres = Annotated[float, BeforeValidator(lambda value: parse_length(value))]
"""A model field in millimetres that also takes text with a unit."""


def _parse_text(text: str, unit_mm: float) -> float:
    rest = text.strip().lower().translate(_PLAIN_SPELLING)
    sign = -1 if rest.startswith("-") else 1
    rest = rest[1:] if rest.startswith(("-", "+")) else rest
    terms: list[tuple[str, str]] = []
    while len(text) <= _MAX_CHARACTERS and (term := _TERM.match(rest)):
        terms.append((term[1], term[2]))
        rest = rest[term.end() :]
    if rest or not terms or (len(terms) > 1 and not all(unit for _, unit in terms)):
        raise InputError(f'{text!r:.60} is not a length. Write it like "1.55 m", "12 in" or "3 bricks".')
    length = sum(_parse_number(number) * _ratio(unit, unit_mm) for number, unit in terms)
    return sign * round(length, 9)  # So that "1 ft" is 12 inches, not 11.999999999999998.


def _ratio(unit: str, unit_mm: float) -> float:
    if unit and unit not in MM_PER_UNIT:
        usual = ["mm", "cm", "m", "in", "ft", "studs", "bricks", "plates"]
        raise InputError(f"'{unit}' is not a unit of length. {suggestion(unit, usual)}")
    return MM_PER_UNIT[unit] / unit_mm if unit else 1.0


def _parse_number(text: str) -> float:
    if "/" in text:
        *whole, numerator, denominator = map(int, re.split(r"[\s/]+", text))
        if denominator == 0:
            raise InputError(f"'{text}' divides by zero.")
        return sum(whole) + numerator / denominator
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"'{text}' can be read two ways. Write {text.replace(',', '')} or {text.replace(',', '.')}."
        )
    return float(text.replace(",", "."))
