"""Which part of the table a picture shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablecam.geometry.plane import Point

Bounds = tuple[float, float, float, float]
"""In millimetres: the least x and y, then the greatest."""

_MARGIN_MM = 95.0
_RIM_MM = 50.0
_FURTHEST_OFF_THE_TABLE_MM = 300.0
_LEAST_SHARE_OF_THE_TABLE = 0.55
"""Of its width. A closer view would blur the photo, and lose the sense of where things are."""
_SHAPES = (1.15, 1.7)
"""The least and the greatest width over height."""


@dataclass(frozen=True)
class Frame:
    bounds_mm: Bounds
    width_px: int

    @classmethod
    def around(cls, places_mm: Sequence[Point], table_mm: Bounds, width_px: int) -> "Frame":
        """Close on the places, and within the table as far as they allow."""
        reach = _grown(table_mm, _FURTHEST_OFF_THE_TABLE_MM)
        near = [(x, y) for x, y in places_mm if reach[0] <= x <= reach[2] and reach[1] <= y <= reach[3]]
        table = _grown(table_mm, _RIM_MM)
        if not places_mm:
            left, bottom, right, top = table
        else:
            xs, ys = zip(*(near or places_mm), strict=True)
            left, bottom, right, top = _grown((min(xs), min(ys), max(xs), max(ys)), _MARGIN_MM)
        width = max(
            right - left, _LEAST_SHARE_OF_THE_TABLE * (table[2] - table[0]), (top - bottom) * _SHAPES[0]
        )
        height = max(top - bottom, width / _SHAPES[1])
        x, y = _start(left, right, width, table[0], table[2]), _start(bottom, top, height, table[1], table[3])
        return cls((x, y, x + width, y + height), width_px)

    @property
    def px_per_mm(self) -> float:
        return self.width_px / (self.bounds_mm[2] - self.bounds_mm[0])

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, round((self.bounds_mm[3] - self.bounds_mm[1]) * self.px_per_mm)

    def pixel(self, at_mm: Point) -> Point:
        left, _, _, top = self.bounds_mm
        return (at_mm[0] - left) * self.px_per_mm, (top - at_mm[1]) * self.px_per_mm

    def box(self, bounds_mm: Bounds) -> tuple[float, float, float, float]:
        """In pixels: left, top, right, bottom."""
        left, bottom, right, top = bounds_mm
        return (*self.pixel((left, top)), *self.pixel((right, bottom)))

    def holds(self, at_mm: Point) -> bool:
        left, bottom, right, top = self.bounds_mm
        return left <= at_mm[0] <= right and bottom <= at_mm[1] <= top


def _grown(bounds: Bounds, by_mm: float) -> Bounds:
    return bounds[0] - by_mm, bounds[1] - by_mm, bounds[2] + by_mm, bounds[3] + by_mm


def _start(least: float, most: float, length: float, table_least: float, table_most: float) -> float:
    """Where a stretch of this length begins that covers `least` to `most`, and as much table as it can."""
    centred = (least + most - length) / 2
    earliest, latest = sorted((table_least, table_most - length))
    on_the_table = min(max(centred, earliest), latest)
    return min(max(on_the_table, most - length), least)
