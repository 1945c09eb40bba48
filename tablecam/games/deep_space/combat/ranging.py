"""Ranges, arcs and sight lines."""

import math
from collections.abc import Iterator
from dataclasses import replace

import shapely
from shapely import Geometry

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.rulebook import Breach, Rule
from tablecam.games.deep_space.state import Battle
from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, Pose
from tablecam.geometry.sight import free_line
from tablecam.rules import shapes
from tablecam.rules.state import range_error
from tablecam.rules.verdicts import Measurement, Verdict


def rise(state: Battle, first: Craft, second: Craft) -> float:
    """The difference in altitude, in inches."""
    return tables.INCHES_PER_ALTITUDE * abs(first.altitude - second.altitude) if state.options.altitude else 0


def range_between(state: Battle, first: Craft, second: Craft) -> float:
    gap = shapely.distance(state.outline(first), state.outline(second))
    return math.hypot(gap, rise(state, first, second))


def bears(
    state: Battle, attacker: Craft, target: Craft, half_angle_deg: float, facing_deg: float = 0
) -> bool:
    """Whether some part of the target lies within an arc, seen from the attacker's centre."""
    muzzle = Pose(attacker.position, attacker.heading + facing_deg)
    return hulls.off_bow_deg(muzzle, state.outline(target)) <= half_angle_deg + hulls.EPSILON


def absences(state: Battle, craft: Craft, other: Craft) -> Iterator[Breach]:
    """Why the two are not out in the same space."""
    for one in (craft, other):
        if one.destroyed:
            yield Breach(f"{one.name} has been destroyed.", Rule.DAMAGE)
        elif host := state.host_of(one):
            yield Breach(f"{one.name} is docked to {host.name}.", Rule.DOCKING)
    if craft.map != other.map:
        yield Breach(f"{other.name} is on another map.", Rule.RANGE)
    if craft.id == other.id:
        yield Breach(f"{craft.name} cannot be its own target.", Rule.RANGE)


def measure_range(state: Battle, attacker: Craft, target: Craft) -> Measurement:
    ends = hulls.nearest_points(state.outline(attacker), state.outline(target))
    distance = math.hypot(math.dist(*ends), rise(state, attacker, target))
    return Measurement(distance, range_error(attacker, target), ends)


def measure(state: Battle, attacker: Craft, target: Craft) -> Measurement:
    """The range, and whether any line between the two is free."""
    measured = measure_range(state, attacker, target)
    near, far = state.outline(attacker), state.outline(target)
    obstacles = list(_obstacles(state, attacker, target))
    line = free_line(near, far, [outline for _, outline in obstacles])
    if line:
        sight = Verdict("yes", rule=Rule.SIGHT.value)
        evidence = [] if line == measured.ends else [shapes.line(line, "good", "sight line", dashed=True)]
    else:
        corridor = shapely.GeometryCollection([near, far]).convex_hull
        in_the_way = [(name, outline) for name, outline in obstacles if corridor.intersects(outline)]
        sight = Breach(f"Blocked by {', '.join(name for name, _ in in_the_way)}.", Rule.SIGHT).verdict
        evidence = [shapes.area(outline, "bad") for _, outline in in_the_way]
    return replace(measured, sight=sight, shapes=tuple(evidence))


def measure_to_spot(state: Battle, craft: Craft, spot: Point) -> Measurement:
    ends = hulls.nearest_points(state.outline(craft), shapely.Point(spot))
    return Measurement(math.dist(*ends), craft.error, ends)


def reach(state: Battle, craft: Craft) -> float:
    """No part of its hull is further than this from its centre."""
    return math.hypot(*state.model_size(craft)) / 2


def distance_to_stretch(point: Point, start: Point, end: Point) -> float:
    """How far a point is from a straight stretch of path."""
    along, offset = complex(*end) - complex(*start), complex(*point) - complex(*start)
    share = max(0, min(1, (offset / along).real)) if along else 0
    return abs(offset - share * along)


def _obstacles(state: Battle, attacker: Craft, target: Craft) -> Iterator[tuple[str, Geometry]]:
    """The name and outline of whatever could be in the way."""
    half_width = max(reach(state, attacker), reach(state, target))
    low, high = sorted((attacker.altitude, target.altitude))
    start, end = attacker.position, target.position
    for other in state.units:
        if other.at is None or distance_to_stretch(other.at, start, end) > half_width + reach(state, other):
            continue
        is_between = not state.options.altitude or low <= other.altitude <= high
        is_solid = other.map == attacker.map and state.is_in_space(other) and not other.is_missile
        if is_between and is_solid and other.id not in (attacker.id, target.id):
            yield other.name, state.hull(other)
    for area in state.terrain:
        centre = area.outline[0]
        radius = max(math.dist(centre, corner) for corner in area.outline)
        if area.map == attacker.map and distance_to_stretch(centre, start, end) <= half_width + radius:
            yield area.id, shapely.Polygon(area.outline)
