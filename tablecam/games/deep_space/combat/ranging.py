"""Ranges, arcs and sight lines."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import shapely
from shapely import Geometry

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import Rule
from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, Pose
from tablecam.geometry.sight import free_line
from tablecam.rules.caching import once_per_state
from tablecam.rules.legality import Limit, Objection, within
from tablecam.rules.state import range_error

_TOUCHING = 1e-4


@dataclass(frozen=True)
class Gap:
    """What lies between two craft."""

    range: float
    error: float
    ends: tuple[Point, Point]
    """The nearest points of the two."""
    free_line: tuple[Point, Point] | None
    blockers: tuple[tuple[str, Geometry], ...] = ()
    """The name and outline of what is in the way, if no line is free."""

    def limit(self, most: float, rule: Rule = Rule.RANGE) -> Limit:
        return Limit(self.range, self.error, most, Battle.LENGTH_UNIT, rule, "Out of range")

    def sight_objections(self) -> Iterator[Objection]:
        if self.free_line is None:
            yield Objection(f"Blocked by {', '.join(name for name, _ in self.blockers)}.", Rule.SIGHT)


def rise(state: Battle, first: Craft, second: Craft) -> float:
    """The difference in altitude, in inches."""
    return tables.INCHES_PER_ALTITUDE * abs(first.altitude - second.altitude) if state.options.altitude else 0


def range_between(state: Battle, first: Craft, second: Craft) -> float:
    return math.hypot(state.range_between(first, second), rise(state, first, second))


def bears(state: Battle, ship: Craft, target: Craft, half_angle_deg: float, facing_deg: float = 0) -> bool:
    """Whether some part of the target lies within an arc, seen from the ship's centre."""
    muzzle = Pose(ship.position, ship.heading + facing_deg)
    return within(hulls.off_bow_deg(muzzle, state.outline(target)), 0, half_angle_deg) == "yes"


def absence_objections(state: Battle, craft: Craft) -> Iterator[Objection]:
    """Why it is not out in space."""
    if craft.destroyed:
        yield Objection(f"{craft.name} has been destroyed.", Rule.DAMAGE)
    elif craft.withdrawn:
        yield Objection(f"{craft.name} has withdrawn.", Rule.WITHDRAWAL)
    elif host := state.host_of(craft):
        yield Objection(f"{craft.name} is docked to {host.name}.", Rule.DOCKING)


def meeting_objections(state: Battle, craft: Craft, other: Craft) -> Iterator[Objection]:
    """Why the two are not out in the same space."""
    yield from absence_objections(state, craft)
    yield from absence_objections(state, other)
    if craft.map != other.map:
        yield Objection(f"{other.name} is on another map.", Rule.RANGE)
    if craft.id == other.id:
        yield Objection(f"{craft.name} cannot be its own target.", Rule.RANGE)


def measure_range(state: Battle, attacker: Craft, target: Craft) -> Gap:
    """As if nothing were in the way."""
    ends = hulls.nearest_points(state.outline(attacker), state.outline(target))
    distance = math.hypot(math.dist(*ends), rise(state, attacker, target))
    return Gap(distance, range_error(attacker, target), ends, free_line=ends)


@once_per_state
def measure(state: Battle, attacker: Craft, target: Craft) -> Gap:
    """The range, and whether any line between the two is free."""
    gap = measure_range(state, attacker, target)
    if not (obstacles := list(_obstacles(state, attacker, target))):
        return gap
    near, far = state.outline(attacker), state.outline(target)
    if line := free_line(near, far, [outline for _, outline in obstacles]):
        return replace(gap, free_line=line)
    corridor = shapely.GeometryCollection([near, far]).convex_hull
    blockers = tuple((name, outline) for name, outline in obstacles if corridor.intersects(outline))
    return replace(gap, free_line=None, blockers=blockers)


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
            hull = state.hull(other)
            is_launching_it = target.is_missile and shapely.dwithin(hull, shapely.Point(end), _TOUCHING)
            if not is_launching_it:
                yield other.name, hull
    for area in state.terrain:
        centre = area.outline[0]
        radius = max(math.dist(centre, corner) for corner in area.outline)
        if area.map == attacker.map and distance_to_stretch(centre, start, end) <= half_width + radius:
            yield area.id, area.shape
