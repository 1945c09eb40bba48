"""Where a unit can go: freely, within a limit on its turning, or along a template."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import shapely
from shapely import Geometry

from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, Pose, advance, bearing_deg, turn_deg
from tablecam.rules.legality import Limit, Objection, within
from tablecam.skirmish.rulebook.schema import Template
from tablecam.skirmish.state import Fighter, Skirmish

RULE = "Movement"

Way = Literal["ahead", "left", "right"]

_POINTS_ON_A_CURVE = 8
_COURSES_TRIED = 12


class Route(NamedTuple):
    """A template, laid down in front of a unit."""

    template: str
    way: Way
    label: str
    path: tuple[Point, ...]
    end: Pose


def pace(state: Skirmish, unit: Fighter) -> float:
    """What its conditions multiply its move by."""
    return math.prod(condition.move for condition in state.conditions_of(unit))


def move_left(state: Skirmish, unit: Fighter) -> float:
    return max(0.0, state.profile(unit).move * pace(state, unit) - unit.moved)


def moves_in_legs(state: Skirmish, unit: Fighter) -> bool:
    """A unit that turns freely may split its move, to get round a corner."""
    profile = state.profile(unit)
    return profile.turn is None and not profile.templates and not profile.min_move


def may_move(state: Skirmish, unit: Fighter) -> bool:
    if moves_in_legs(state, unit):
        return move_left(state, unit) > hulls.EPSILON
    return not unit.has_moved and pace(state, unit) > 0


def owes_a_move(state: Skirmish, unit: Fighter) -> bool:
    """One that must move is let off when it is hemmed in."""
    if not state.profile(unit).must_move or unit.has_moved or not unit.at or not may_move(state, unit):
        return False
    return bool(open_routes(state, unit) or full_moves(state, unit))


def hindrances(state: Skirmish, unit: Fighter, end: Pose, error: float = 0) -> Iterator[Objection]:
    """Why a straight move is illegal, whoever's turn it is."""
    profile, distance = state.profile(unit), math.dist(unit.position, end.at)
    if profile.templates:
        yield Objection(f"{unit.name} moves by template, and that is at the end of none.", RULE)
        return
    subject = f"{unit.name}'s move"
    yield from Limit(
        distance, error, move_left(state, unit), state.length_unit, RULE, subject=subject
    ).objections()
    if within(least := _least_move(state, unit), error, distance) == "no":
        show = state.length_unit.show
        yield Objection(f"Too short: {show(distance)}, and the least is {show(least)}.", RULE)
    if profile.turn is not None:
        yield from _too_sharp(unit, end, error, profile.turn)
    yield from obstructions(state, unit, (unit.position, end.at))


def obstructions(state: Skirmish, unit: Fighter, path: Sequence[Point]) -> Iterator[Objection]:
    for name, outline in _obstacles(state, unit):
        line = shapely.LineString(path)
        if line.intersects(outline) and not line.touches(outline):
            yield Objection(f"{name} is in the way.", "Terrain")


def routes_of(state: Skirmish, unit: Fighter) -> list[Route]:
    """Each of its templates, a curved one both ways."""
    routes = []
    for key in dict.fromkeys(state.profile(unit).templates):
        template = state.book.templates[key]
        ways: tuple[Way, ...] = ("left", "right") if template.turn else ("ahead",)
        routes += [_laid(state, unit, key, template, way) for way in ways]
    return routes


def open_routes(state: Skirmish, unit: Fighter) -> list[Route]:
    return [route for route in routes_of(state, unit) if not any(obstructions(state, unit, route.path))]


def full_moves(state: Skirmish, unit: Fighter) -> list[Pose]:
    """Legal straight moves that use all its move, fanned out over every course that it may take."""
    limit = state.profile(unit).turn
    widest_deg = 180 * (1 - 1 / _COURSES_TRIED) if limit is None else limit
    turns_deg = {widest_deg * (2 * step / _COURSES_TRIED - 1) for step in range(_COURSES_TRIED + 1)}
    courses_deg = ((unit.heading + turn) % 360 for turn in sorted(turns_deg))
    ends = (Pose(advance(unit.position, course, move_left(state, unit)), course) for course in courses_deg)
    return [end for end in ends if not any(hindrances(state, unit, end))]


def region(state: Skirmish, unit: Fighter) -> Geometry:
    """Everywhere that a straight move can take its centre."""
    reach, limit = move_left(state, unit), state.profile(unit).turn
    area: Geometry = hulls.wedge(unit.pose, 180 if limit is None else max(limit, 0.5), reach)
    if least := _least_move(state, unit):
        area = shapely.difference(area, hulls.wedge(unit.pose, 180, least))
    for _, outline in _obstacles(state, unit):
        area = shapely.difference(area, _shadow(unit.position, outline, reach))
    return area


def _least_move(state: Skirmish, unit: Fighter) -> float:
    return min(state.profile(unit).min_move, move_left(state, unit))


def _too_sharp(unit: Fighter, end: Pose, error: float, limit_deg: float) -> Iterator[Objection]:
    distance = math.dist(unit.position, end.at)
    off_course_deg = abs(turn_deg(unit.heading, bearing_deg(unit.position, end.at)))
    error_deg = math.degrees(math.atan2(error, distance))
    if distance > max(error, hulls.EPSILON) and within(off_course_deg, error_deg, limit_deg) == "no":
        yield Objection(
            f"That is {off_course_deg:.0f}° off its heading, and the limit is {limit_deg:g}°.", RULE
        )
    elif within(turned_deg := abs(turn_deg(unit.heading, end.heading_deg)), 0, limit_deg) == "no":
        yield Objection(f"It turns {turned_deg:.0f}°, and the limit is {limit_deg:g}°.", RULE)


def _obstacles(state: Skirmish, unit: Fighter) -> Iterator[tuple[str, shapely.Polygon]]:
    """A unit may always leave an area that it stands in."""
    for area in state.terrain:
        if area.map == unit.map and state.kind_of(area).blocks_movement:
            outline = hulls.polygon(area.outline)
            if not shapely.contains_xy(outline, *unit.position):
                yield area.id, outline


def _shadow(origin: Point, outline: shapely.Polygon, reach: float) -> Geometry:
    """The outline, and all that lies behind it within `reach` of `origin`."""
    corners = hulls.vertices(outline)
    far = 2 * (reach + max(math.dist(origin, corner) for corner in corners))
    parts = []
    for first, second in pairwise(corners):
        first_deg = bearing_deg(origin, first)
        sweep_deg = turn_deg(first_deg, bearing_deg(origin, second))
        behind = (advance(origin, first_deg + sweep_deg * share, far) for share in (0, 0.5, 1))
        parts.append(shapely.MultiPoint([first, second, *behind]).convex_hull)
    return shapely.union_all([outline, *(part for part in parts if part.area)])


def _laid(state: Skirmish, unit: Fighter, key: str, template: Template, way: Way) -> Route:
    """The template starts at the front of the base, and the back of the base is put at its end."""
    half_base, length = state.model_size(unit)[0] / 2, template.length * pace(state, unit)
    turn = -template.turn if way == "right" else template.turn
    front = advance(unit.position, unit.heading, half_base)
    curve = []
    for step in range(1, _POINTS_ON_A_CURVE + 1) if turn else [_POINTS_ON_A_CURVE]:
        share = step / _POINTS_ON_A_CURVE
        half_turn = math.radians(turn * share / 2)
        chord = length * share * (math.sin(half_turn) / half_turn if half_turn else 1)
        curve.append(advance(front, unit.heading + turn * share / 2, chord))
    centre = advance(curve[-1], unit.heading + turn, half_base)
    heading_deg = (unit.heading + turn + (180 if template.turns_about else 0)) % 360
    label = template.name if way == "ahead" else f"{template.name} {way}"
    return Route(key, way, label, (unit.position, front, *curve, centre), Pose(centre, heading_deg))
