"""The units of length that players may choose to play in."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator

from tablecam.geometry.lengths import INCH_MM, MM_PER_UNIT, STUD_MM
from tablecam.model import normalise_key
from tablecam.rules.state import LengthUnit

LENGTH_UNITS: Mapping[str, LengthUnit] = {
    "inches": LengthUnit("in", INCH_MM),
    "centimetres": LengthUnit("cm", 10),
    "millimetres": LengthUnit("mm", 1, decimals=0),
    "studs": LengthUnit("studs", STUD_MM),
    "feet": LengthUnit("ft", 12 * INCH_MM, decimals=2),
    "metres": LengthUnit("m", 1000, decimals=3),
}


def _full_name(word: object) -> object:
    """`cm` and `centimeters` are `centimetres`. Anything unknown is left for validation to name."""
    unit_mm = MM_PER_UNIT.get(normalise_key(str(word)))
    return next((name for name, unit in LENGTH_UNITS.items() if unit.mm == unit_mm), word)


UnitName = Annotated[
    Literal["inches", "centimetres", "millimetres", "studs", "feet", "metres"], BeforeValidator(_full_name)
]


def unit_named_in(document: object, *keys: str) -> LengthUnit:
    """The unit under the first of these keys that a document has, which is needed before validating it."""
    pairs = document.items() if isinstance(document, Mapping) else ()
    values = {normalise_key(str(key)): value for key, value in pairs}
    name = _full_name(next((values[key] for key in keys if values.get(key)), None))
    return LENGTH_UNITS.get(str(name), LENGTH_UNITS["inches"])
