"""Whether any straight line between two hulls is free, decided exactly.

If a free line exists, it can be slid and turned until it rests on two corners, of the hulls or of
the obstacles, and stay free. So only the lines through two corners need to be tried.
"""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry

from tablecam.geometry.hulls import nearest_points
from tablecam.geometry.plane import Point

_Points = NDArray[np.float64]

_HAIR = 1e-7
"""Gives points and lines an inside, and lets a line graze an obstacle in spite of rounding."""
_LINES_PER_BATCH = 4096


def free_line(first: Geometry, second: Geometry, obstacles: Sequence[Geometry]) -> tuple[Point, Point] | None:
    """A line from one convex hull to another that passes through no obstacle, or `None`.

    The shortest line is given when it is free. A line may graze an obstacle. An obstacle may have
    any shape, and one that is only a point blocks nothing.
    """
    shortest = nearest_points(first, second)
    if not obstacles or shapely.intersects(first, second):
        return shortest
    corridor = shapely.GeometryCollection([first, second]).convex_hull
    near = compress(obstacles, shapely.intersects(obstacles, corridor) & (shapely.length(obstacles) > 0))
    if not (solids := [_solid(obstacle) for obstacle in near]):
        return shortest
    wall = shapely.union_all(solids)
    inside = wall.buffer(-10 * _HAIR, join_style="mitre")
    shapely.prepare(inside)
    if not inside.intersects(shapely.LineString(shortest)):
        return shortest
    # Only a clearing that joins the two hulls can hold a free line.
    clearings = shapely.get_parts(corridor.difference(inside))
    joining = clearings[shapely.dwithin(clearings, first, _HAIR) & shapely.dwithin(clearings, second, _HAIR)]
    if not len(joining):
        return None
    for origins, through in _pairs(_corners(first, second, wall.intersection(corridor))):
        gaps = _gaps(origins, through, first, second)
        free = gaps[~shapely.intersects(inside, shapely.linestrings(gaps))]
        if len(free):
            (x0, y0), (x1, y1) = free[np.linalg.norm(free[:, 1] - free[:, 0], axis=1).argmin()].tolist()
            return (x0, y0), (x1, y1)
    return None


def _solid(obstacle: Geometry) -> Geometry:
    if isinstance(obstacle, shapely.LineString):
        return obstacle.buffer(20 * _HAIR, cap_style="flat")
    return obstacle if shapely.is_valid(obstacle) else shapely.make_valid(obstacle)


def _corners(first: Geometry, second: Geometry, wall: Geometry) -> _Points:
    """(N, 2): the corners of all three, and the places where the wall meets a hull's edge."""
    parts = [first, second, wall, shapely.intersection(wall, first), shapely.intersection(wall, second)]
    return np.unique(shapely.get_coordinates(parts), axis=0)


def _pairs(corners: _Points) -> Iterator[tuple[_Points, _Points]]:
    """Every pair of corners once, in batches that keep the memory small."""
    rows = max(1, _LINES_PER_BATCH // len(corners))
    for top in range(0, len(corners) - 1, rows):
        starts, ends = np.triu_indices(min(rows, len(corners) - top), top + 1, len(corners))
        yield corners[top + starts], corners[ends]


def _gaps(origins: _Points, through: _Points, first: Geometry, second: Geometry) -> _Points:
    """(M, 2, 2): of each line that meets both hulls, the stretch from the first to the second."""
    directions = through - origins
    enters_first, leaves_first = _spans(origins, directions, first)
    enters_second, leaves_second = _spans(origins, directions, second)
    meets_both = (enters_first <= leaves_first) & (enters_second <= leaves_second)
    forwards = enters_first < enters_second
    ends = np.where(forwards, [leaves_first, enters_second], [enters_first, leaves_second]).T[meets_both]
    return origins[meets_both, None] + ends[..., None] * directions[meets_both, None]


def _spans(origins: _Points, directions: _Points, hull: Geometry) -> tuple[_Points, _Points]:
    """How far along each line it enters and leaves a convex hull. A line that misses leaves first."""
    padded = shapely.buffer(hull, _HAIR, cap_style="square", join_style="mitre")
    ring = shapely.get_coordinates(shapely.normalize(padded))  # Clockwise.
    outwards = np.diff(ring, axis=0)[:, ::-1] * (-1, 1)
    room = np.einsum("lek,ek->le", ring[:-1] - origins[:, None], outwards)
    pace = directions @ outwards.T
    reach = np.divide(room, pace, out=np.copysign(np.inf, room), where=pace != 0)
    return np.where(pace < 0, reach, -np.inf).max(axis=1), np.where(pace >= 0, reach, np.inf).min(axis=1)
