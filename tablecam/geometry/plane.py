"""Points, angles and poses, seen from above. Angles are degrees counter-clockwise from +x."""

import math
from typing import NamedTuple

Point = tuple[float, float]


def turn_deg(from_deg: float, to_deg: float) -> float:
    """The shorter turn between two headings, in [-180, 180); positive is to the left."""
    return (to_deg - from_deg + 180) % 360 - 180


def bearing_deg(origin: Point, target: Point) -> float:
    """The heading that points from `origin` at `target`, in [0, 360)."""
    return math.degrees(math.atan2(target[1] - origin[1], target[0] - origin[0])) % 360


def advance(origin: Point, heading_deg: float, distance: float) -> Point:
    angle = math.radians(heading_deg)
    return (origin[0] + distance * math.cos(angle), origin[1] + distance * math.sin(angle))


def rotate(vector: Point, angle_deg: float) -> Point:
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    return (vector[0] * cos - vector[1] * sin, vector[0] * sin + vector[1] * cos)


class Pose(NamedTuple):
    """A place and a heading. Its own frame has x ahead and y to the left."""

    at: Point
    heading_deg: float

    def to_world(self, local: Point) -> Point:
        x, y = rotate(local, self.heading_deg)
        return (self.at[0] + x, self.at[1] + y)

    def to_local(self, world: Point) -> Point:
        return rotate((world[0] - self.at[0], world[1] - self.at[1]), -self.heading_deg)

    def is_near(self, other: "Pose", distance: float, angle_deg: float) -> bool:
        return (
            math.dist(self.at, other.at) <= distance
            and abs(turn_deg(self.heading_deg, other.heading_deg)) <= angle_deg
        )
