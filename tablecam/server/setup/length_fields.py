"""Lengths typed into the set-up's forms, and shown back in the host's unit."""

from typing import Annotated, Literal

from pydantic import Field

from tablecam.errors import InputError
from tablecam.geometry.lengths import INCH_MM, STUD_MM, parse_length

Unit = Literal["cm", "in", "mm", "studs"]
UNIT_MM: dict[Unit, float] = {"cm": 10.0, "in": INCH_MM, "mm": 1.0, "studs": STUD_MM}

Typed = Annotated[str, Field(max_length=60)]
"""Kept as it was typed, so that the form looks the same when the host comes back to it."""

TABLE_SIDE_RANGE_MM = (100, 20_000)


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
