"""Evidence drawn on the map, in game distances. The page draws these and knows nothing else of a game."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import shapely
from shapely import Geometry

from tablecam.geometry.hulls import vertices, wedge
from tablecam.geometry.plane import Point, Pose

Tone = Literal["plain", "faint", "info", "good", "warn", "bad"]
ModelKind = Literal["ship", "station", "figure", "vehicle", "missile", "rock"]
BaseShape = Literal["rectangle", "round"]


@dataclass(frozen=True)
class Shape:
    kind: Literal["area", "outline", "line", "arrow", "label"]
    paths: tuple[tuple[Point, ...], ...]
    tone: Tone = "plain"
    label: str = ""
    dashed: bool = False
    side: str = ""
    """Draw in this side's colour instead of the tone's."""


def area(geometry: Geometry, tone: Tone, label: str = "", *, side: str = "") -> Shape:
    """A tinted region: polygons, holes and all."""
    return Shape("area", _rings(geometry), tone, label, side=side)


def outline(
    geometry: Geometry, tone: Tone, label: str = "", *, dashed: bool = False, side: str = ""
) -> Shape:
    """The edge of a region: a range ring, or the ghost of a hull."""
    return Shape("outline", _rings(geometry), tone, label, dashed, side)


def line(
    points: Iterable[Point], tone: Tone, label: str = "", *, dashed: bool = False, side: str = ""
) -> Shape:
    return Shape("line", (_rounded(points),), tone, label, dashed, side)


def ring(centre: Point, radius: float, tone: Tone, label: str = "", *, side: str = "") -> Shape:
    return outline(shapely.Point(centre).buffer(radius), tone, label, dashed=True, side=side)


def disc(centre: Point, radius: float, tone: Tone, label: str = "") -> Shape:
    return area(shapely.Point(centre).buffer(radius), tone, label)


@lru_cache(maxsize=64)  # Each way to fire a weapon shows the same arc.
def arc(body: Geometry, axis: Pose, half_deg: float, reach: float, tone: Tone, label: str = "") -> Shape:
    """All that lies within `reach` of a body, and within `half_deg` of an axis. 180 is all round."""
    all_round = shapely.buffer(body, reach, quad_segs=16)
    if half_deg >= 180:
        return outline(all_round, tone, label)
    past_reach = 2 * (reach + shapely.length(body))
    return outline(all_round & wedge(axis, half_deg, past_reach), tone, label)


def lines(paths: Iterable[Iterable[Point]], tone: Tone) -> Shape:
    """Many lines as one shape: a grid."""
    return Shape("line", tuple(map(_rounded, paths)), tone)


def arrow(
    points: Iterable[Point], tone: Tone, label: str = "", *, dashed: bool = False, side: str = ""
) -> Shape:
    return Shape("arrow", (_rounded(points),), tone, label, dashed, side)


def label(at: Point, text: str, tone: Tone = "plain", *, side: str = "") -> Shape:
    return Shape("label", (_rounded([at]),), tone, text, side=side)


def _rings(geometry: Geometry) -> tuple[tuple[Point, ...], ...]:
    rings = shapely.get_rings(shapely.get_parts(shapely.get_parts(geometry)))
    return tuple(_rounded(vertices(ring)) for ring in rings)


def _rounded(points: Iterable[Point]) -> tuple[Point, ...]:
    return tuple((round(x, 3), round(y, 3)) for x, y in points)
