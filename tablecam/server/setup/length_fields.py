"""Lengths typed into the set-up's forms, and shown back in the host's unit."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from tablecam.errors import InputError
from tablecam.geometry.lengths import INCH_MM, STUD_MM, parse_length

Unit = Literal["cm", "in", "mm", "studs"]
UNIT_MM: dict[Unit, float] = {"cm": 10.0, "in": INCH_MM, "mm": 1.0, "studs": STUD_MM}

Typed = Annotated[str, Field(max_length=60)]
"""Kept as it was typed, so that the form looks the same when the host comes back to it."""

TABLE_SIDE_RANGE_MM = (100, 20_000)

_UNIT_NAMES: dict[Unit, str] = {"cm": "centimetres", "in": "inches", "mm": "millimetres", "studs": "studs"}
_ROUGHLY_WITHIN = 0.09  # Wider than a shrunken print, and narrower than studs are from centimetres.


class OtherUnitError(InputError):
    """Bare numbers fit the picture in another unit than the chosen one."""

    def __init__(self, unit: Unit, count: int) -> None:
        super().__init__(f"{'That looks' if count == 1 else 'Those look'} like {_UNIT_NAMES[unit]}.")
        self.unit = unit


def check_unit(typed_and_seen_mm: Sequence[tuple[str, float]], unit: Unit) -> None:
    """Raise `OtherUnitError` if what was typed fits the lengths that were seen, but only in another unit."""

    def fits(unit: Unit) -> bool:
        try:
            ratios = [
                parse_length(text, UNIT_MM[unit]) * UNIT_MM[unit] / mm for text, mm in typed_and_seen_mm
            ]
        except (InputError, ZeroDivisionError):
            return False
        return all(abs(ratio - 1) < _ROUGHLY_WITHIN for ratio in ratios)

    if not fits(unit) and (other := next(filter(fits, UNIT_MM), None)):
        raise OtherUnitError(other, len(typed_and_seen_mm))


def read_mm(text: str, unit: Unit, label: str, range_mm: tuple[float, float] = TABLE_SIDE_RANGE_MM) -> float:
    """The length that `text` gives. A bare number is in `unit`."""
    if not text.strip():
        raise InputError(f"{label}: type a length.")
    try:
        length_mm = round(parse_length(text, UNIT_MM[unit]) * UNIT_MM[unit], 3)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
    if not range_mm[0] <= length_mm <= range_mm[1]:
        least, most = (show(limit_mm, unit) for limit_mm in range_mm)
        raise InputError(f"{label} should be {least} to {most}, not {show(length_mm, unit)}. Check its unit.")
    return length_mm


def show(length_mm: float, unit: Unit) -> str:
    """To the nearest millimetre or so."""
    digits = {"mm": 0, "in": 2}.get(unit, 1)
    return f"{round(length_mm / UNIT_MM[unit], digits):g} {unit}"
