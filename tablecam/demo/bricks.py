"""The pieces that models are built from. A model's own frame has x to the bow and y to port."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tablecam.geometry.lengths import STUD_MM
from tablecam.geometry.plane import Point
from tablecam.vision.arrays import Floats

STUD_RADIUS_MM = 2.4

Colour = tuple[float, float, float]
"""Blue, green and red, from 0 to 255."""


def colour_of(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return (blue, green, red)


def plastic(code: str) -> Colour:
    """A side's colour, which is pale to suit a dark page, in the deeper tone that bricks have."""
    blue, green, red = (230 * (part / 255) ** 1.45 for part in colour_of(code))
    return (blue, green, red)


def shade(colour: Colour, light: float) -> Colour:
    """Darker below 1; above it, paler, as glossy plastic is."""
    blue, green, red = (part * light if light < 1 else part + (255 - part) * (light - 1) for part in colour)
    return (blue, green, red)


WHITE = colour_of("#e9eaec")
GREY = colour_of("#a3a8ae")
DARK_GREY = colour_of("#62676e")
BLACK = colour_of("#26292e")
YELLOW = colour_of("#f5cd2f")
TAN = colour_of("#d6bf8c")
BROWN = colour_of("#6b4428")
GLASS = colour_of("#58c4ee")
FLAME = colour_of("#ff9d2e")


@dataclass(frozen=True, eq=False)
class Piece:
    """A convex outline (N,2), counter-clockwise, raised from `bottom_mm` to `top_mm`.

    The top face is the outline scaled by `taper` about its middle, which makes slopes, cones and roofs.
    """

    outline_mm: Floats
    bottom_mm: float
    top_mm: float
    colour: Colour
    studded: bool = True
    taper: float | Point = 1.0

    @property
    def top_outline_mm(self) -> Floats:
        middle = self.outline_mm.mean(axis=0)
        outline: Floats = middle + (self.outline_mm - middle) * self.taper
        return outline

    def studs_mm(self) -> Floats:
        """The points (N,2) of the model's stud grid that fit on the top face."""
        if not self.studded:
            return np.empty((0, 2))
        corners = self.top_outline_mm
        first, last = np.floor(corners.min(axis=0) / STUD_MM), np.ceil(corners.max(axis=0) / STUD_MM)
        cells = np.meshgrid(np.arange(first[0], last[0]), np.arange(first[1], last[1]))
        studs: Floats = (np.stack(cells, axis=-1).reshape(-1, 2) + 0.5) * STUD_MM
        inward = -outward_normals(corners)
        clearance_mm = studs @ inward.T - (corners * inward).sum(axis=1)
        return studs.compress(clearance_mm.min(axis=1) > STUD_RADIUS_MM, axis=0)


def outward_normals(outline: Floats) -> Floats:
    """For each edge of a counter-clockwise outline (N,2), the unit vector that points out of it."""
    edges = np.roll(outline, -1, axis=0) - outline
    normals: Floats = edges[:, ::-1] * (1, -1) / np.maximum(np.hypot(*edges.T), 1e-9)[:, None]
    return normals


def rectangle(x0: float, x1: float, y0: float, y1: float) -> Floats:
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], float)


def disc(at: Point, radius: float, sides: int = 16) -> Floats:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.column_stack([at[0] + radius * np.cos(angles), at[1] + radius * np.sin(angles)])


def symmetric(*port_side: Point) -> Floats:
    """A whole outline from its port side, given from bow to stern."""
    port = np.array(port_side, float)
    return np.concatenate([port, _mirrored(port)])


def both_sides(outline: Floats | Iterable[Point]) -> tuple[Floats, Floats]:
    port = np.array(list(outline), float)
    return (port, _mirrored(port))


def _mirrored(outline: Floats) -> Floats:
    mirrored: Floats = outline[::-1] * (1, -1)
    return mirrored
