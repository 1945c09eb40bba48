"""A hex grid whose centres lie one unit apart. The q axis points along heading 0, the r axis along 60."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import shapely
from shapely.affinity import translate

from tablecam.geometry.plane import Point, bearing_deg

ROW_SPACING = math.sqrt(3) / 2

_DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
# Corners in half-hexes across and thirds of a row up, so that hexes which share one agree on it exactly.
_CORNERS = ((1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1))
_TIE_DIGITS = 9
_HEXES_REMEMBERED = 4096
"""More than a table has. The rules ask about the same few centres again and again."""


def point_from_axial(q: float, r: float) -> Point:
    return (q + r / 2, r * ROW_SPACING)


class Hex(NamedTuple):
    q: int
    r: int

    @classmethod
    @lru_cache(maxsize=_HEXES_REMEMBERED)
    def containing(cls, point: Point) -> "Hex":
        # Round all three cube coordinates, then let the one that moved most give way, so that they sum to 0.
        r = point[1] / ROW_SPACING
        q = point[0] - r / 2
        whole_q, whole_r, whole_s = round(q), round(r), round(-q - r)
        off_q, off_r, off_s = abs(whole_q - q), abs(whole_r - r), abs(whole_s + q + r)
        if off_q > max(off_r, off_s):
            return cls(-whole_r - whole_s, whole_r)
        return cls(whole_q, -whole_q - whole_s if off_r > off_s else whole_r)

    def __str__(self) -> str:
        return f"{self.q}, {self.r}"

    @property
    def centre(self) -> Point:
        return point_from_axial(self.q, self.r)

    @property
    def corners(self) -> list[Point]:
        """Counter-clockwise from heading 30."""
        return [((2 * self.q + self.r + x) / 2, (3 * self.r + y) * ROW_SPACING / 3) for x, y in _CORNERS]

    @property
    def neighbours(self) -> list["Hex"]:
        return [self.along(direction, 1) for direction in range(6)]

    def along(self, direction: int, steps: int) -> "Hex":
        """The hex that many steps along heading `60 * direction`."""
        dq, dr = _DIRECTIONS[direction % 6]
        return Hex(self.q + dq * steps, self.r + dr * steps)

    def steps_to(self, other: "Hex") -> int:
        dq, dr = other.q - self.q, other.r - self.r
        return max(abs(dq), abs(dr), abs(dq + dr))

    def step_towards(self, goal: "Hex") -> "Hex":
        """The next hex of a shortest route: the neighbour that lies most directly toward the goal."""
        return self if self == goal else _nearest(self.neighbours, goal.centre)

    def ring(self, radius: int) -> list["Hex"]:
        """The hexes exactly `radius` steps away."""
        sides = ((self.along(side, radius), side + 2) for side in range(6))
        return [corner.along(way, step) for corner, way in sides for step in range(radius)] or [self]

    def region(self, radius: int) -> shapely.Polygon:
        """The outline of all hexes within `radius` steps."""
        return translate(_region_about_origin(radius), *self.centre)


def nearest_line(point: Point) -> tuple[float, Hex]:
    """How far a point is from the nearest line of the grid, and the hex across that line."""
    inside = Hex.containing(point)
    across = _nearest(inside.neighbours, point)
    return (math.dist(point, across.centre) ** 2 - math.dist(point, inside.centre) ** 2) / 2, across


def grid_lines(area: shapely.Polygon) -> Iterator[list[Point]]:
    """Paths that draw every hex whose centre lies in a convex area."""
    left, bottom, right, top = area.bounds
    for r in range(math.ceil(bottom / ROW_SPACING), math.floor(top / ROW_SPACING) + 1):
        span = range(math.floor(left - r / 2), math.ceil(right - r / 2) + 1)
        row = [Hex(q, r).corners for q in span if shapely.intersects_xy(area, *Hex(q, r).centre)]
        if not row:
            continue
        # Each row draws its own left edges and tops. The row below has drawn its bottoms already.
        for corners in row:
            yield [corners[3], corners[2]]
        yield [row[0][2], *(corner for corners in row for corner in corners[1::-1]), row[-1][5]]


def _nearest(hexes: list[Hex], point: Point) -> Hex:
    """Of two equally near, the first: rounding noise must not pick a missile's route."""
    return min(hexes, key=lambda each: round(math.dist(each.centre, point), _TIE_DIGITS))


@lru_cache(maxsize=64)
def _region_about_origin(radius: int) -> shapely.Polygon:
    inner, outer = (
        {corner for each in Hex(0, 0).ring(steps) for corner in each.corners}
        for steps in (radius, radius + 1)
    )
    return shapely.Polygon(sorted(inner & outer, key=lambda corner: bearing_deg((0, 0), corner)))
