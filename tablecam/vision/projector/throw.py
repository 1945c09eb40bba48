"""What a projector is told to show, in its own pixels."""

from dataclasses import dataclass

from tablecam.geometry.plane import Point
from tablecam.vision.arrays import as_pairs
from tablecam.vision.observation import TrackedTag
from tablecam.vision.projector.alignment import Alignment
from tablecam.vision.projector.beacons import DARK_RADII, Beacons

Dot = tuple[float, float, float]
"""x, y and radius."""


@dataclass(frozen=True)
class Throw:
    """Painted on black in this order: the drawing, `shades` and `dark_dots` in black, `dots` in white."""

    dots: tuple[Dot, ...] = ()
    pixels_from_table: list[list[float]] | None = None
    """The homography for the drawing. None while there must be no drawing."""
    shades: tuple[list[Point], ...] = ()
    dark_dots: tuple[Dot, ...] = ()
    error_mm: float | None = None
    problem: str = ""
    """Why it is not aligned, and the cure."""


def drawing_throw(alignment: Alignment, beacons: Beacons, tags: tuple[TrackedTag, ...]) -> Throw:
    shades = [shade for tag in tags if len(shade := alignment.shade(tag))]
    lit = beacons.lit(shades)
    return Throw(
        dots=tuple((pixel.real, pixel.imag, beacons.radius_px) for pixel in lit),
        pixels_from_table=alignment.pixels_from_table.tolist(),
        shades=tuple([(x, y) for x, y in as_pairs(shade).round().tolist()] for shade in shades),
        dark_dots=tuple((pixel.real, pixel.imag, DARK_RADII * beacons.radius_px) for pixel in lit),
        error_mm=round(alignment.error_mm, 1),
    )
