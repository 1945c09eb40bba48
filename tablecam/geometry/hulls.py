"""The outlines of models, the gaps between them, and firing arcs."""

import math
from functools import lru_cache

import shapely
from shapely import Geometry

from tablecam.geometry.plane import Point, Pose, advance, bearing_deg, turn_deg

EPSILON = 1e-9
"""Slack for limits that include their boundary, so that rounding never decides a rule."""

_ARC_STEP_DEG = 3


@lru_cache(maxsize=1024)
def hull(pose: Pose, length: float, width: float) -> Geometry:
    """A rectangle centred on the pose. With no width it is a line, with no size a point."""
    corners = [
        pose.to_world((x * length / 2, y * width / 2)) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))
    ]
    if length and width:
        return shapely.Polygon(corners)
    return shapely.LineString(corners[::2]) if length or width else shapely.Point(pose.at)


@lru_cache(maxsize=1024)
def disc(centre: Point, radius: float) -> Geometry:
    """A round base, as a polygon within 1% of its radius. With no size it is a point."""
    return shapely.Point(centre).buffer(radius, quad_segs=6) if radius else shapely.Point(centre)


@lru_cache(maxsize=256)
def polygon(outline: tuple[Point, ...]) -> shapely.Polygon:
    return shapely.Polygon(outline)


def vertices(geometry: Geometry) -> list[Point]:
    return [(x, y) for x, y in shapely.get_coordinates(geometry).tolist()]


def nearest_points(first: Geometry, second: Geometry) -> tuple[Point, Point]:
    """The two ends of the shortest line from one outline to the other."""
    start, end = vertices(shapely.shortest_line(first, second))
    return start, end


def nearest_point(region: Geometry, to: Point) -> Point:
    return nearest_points(region, shapely.Point(to))[0]


def wedge(pose: Pose, half_angle_deg: float, radius: float) -> shapely.Polygon:
    """An arc about the pose's heading, for drawing. `off_bow_deg` is the exact test."""
    steps = max(2, math.ceil(2 * half_angle_deg / _ARC_STEP_DEG))
    first_deg = pose.heading_deg - half_angle_deg
    rim = [
        advance(pose.at, first_deg + 2 * half_angle_deg * step / steps, radius) for step in range(steps + 1)
    ]
    return shapely.Polygon(rim[:-1] if half_angle_deg >= 180 else [pose.at, *rim])


def off_bow_deg(pose: Pose, target: Geometry) -> float:
    """The smallest angle between the pose's heading and any part of `target`."""
    corners = vertices(target)
    turns_deg = [turn_deg(pose.heading_deg, bearing_deg(pose.at, corner)) for corner in corners]
    lies_to_one_side = min(turns_deg) > 0 or (max(turns_deg) < 0 and min(turns_deg) > -180)
    if not lies_to_one_side or pose.at in corners:
        reach = 1 + max(math.dist(pose.at, corner) for corner in corners)
        if shapely.LineString([pose.at, advance(pose.at, pose.heading_deg, reach)]).intersects(target):
            return 0.0
    return min(map(abs, turns_deg))
