"""Judging a stand that was put down, and drawing where a unit may go."""

import math
from collections.abc import Iterator
from dataclasses import replace

import shapely

from tablecam.geometry import hulls
from tablecam.geometry.plane import Pose, turn_deg
from tablecam.rules import shapes
from tablecam.rules.legality import Verdict
from tablecam.rules.protocol import IN_PLACE_DEG, IN_PLACE_MM
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import MoveVerdict, Placement
from tablecam.rules.views import Offer, Stat
from tablecam.skirmish import routes
from tablecam.skirmish.movement import FollowTemplate, Move
from tablecam.skirmish.routes import Route
from tablecam.skirmish.state import Fighter, Skirmish

_TEMPLATE_SLACK_DEG = 15
"""A model is put down by eye, and the two nearest templates differ by more than twice this."""
_TAP_SLACK_MM = 50
_ALTERNATIVES = 2


def judge_move(state: Skirmish, unit: Fighter, placement: Placement) -> MoveVerdict:
    if not state.profile(unit).templates:
        return _straight(state, unit, placement)
    ranked = sorted(routes.routes_of(state, unit), key=lambda route: _misfit(state, route, placement.pose))
    if _misfit(state, ranked[0], placement.pose) <= 1:
        return _along(state, unit, ranked[0])
    offers = tuple(template_offer(unit, route) for route in ranked[:_ALTERNATIVES])
    return replace(_straight(state, unit, placement), alternatives=offers)


def judge_tap(state: Skirmish, unit: Fighter, placement: Placement) -> MoveVerdict:
    """A finger gives a rough place and no heading, so it picks the template that ends nearest."""
    tapped, slack = placement.pose, _TAP_SLACK_MM / state.mm_per_unit
    near = [route for route in routes.routes_of(state, unit) if math.dist(route.end.at, tapped.at) <= slack]
    if not near:
        return judge_move(state, unit, placement)
    near.sort(key=lambda route: (round(math.dist(route.end.at, tapped.at), 3), _misfit(state, route, tapped)))
    others = tuple(template_offer(unit, route) for route in near[1 : 1 + _ALTERNATIVES])
    return replace(_along(state, unit, near[0]), alternatives=others)


def move_shapes(state: Skirmish, unit: Fighter) -> Iterator[Shape]:
    if state.in_set_up or state.result:
        return
    # Out of its turn, show what it will be able to do in its next.
    if unit.activation == "done":
        unit = unit.for_a_new_turn()
    if not routes.may_move(state, unit):
        return
    for route in routes.open_routes(state, unit):
        yield shapes.arrow(route.path[1:], "good", route.label if route.way != "right" else "")
    if reach := routes.move_left(state, unit):
        yield shapes.area(routes.region(state, unit), "good", f"move {state.length_unit.show(reach)}")


def template_offer(unit: Fighter, route: Route) -> Offer:
    return Offer(route.label, FollowTemplate(unit=unit.id, template=route.template, way=route.way))


def _misfit(state: Skirmish, route: Route, pose: Pose) -> float:
    """Up to 1, the pose counts as the end of that template."""
    off_mm = math.dist(route.end.at, pose.at) * state.mm_per_unit
    off_deg = abs(turn_deg(route.end.heading_deg, pose.heading_deg))
    return max(off_mm / IN_PLACE_MM, off_deg / _TEMPLATE_SLACK_DEG)


def _along(state: Skirmish, unit: Fighter, route: Route) -> MoveVerdict:
    verdict = Verdict.of(routes.obstructions(state, unit, route.path), routes.RULE)
    gives = state.book.conditions.get(state.book.templates[route.template].gives)
    ghost = state.hull(unit.but(at=route.end.at, heading=route.end.heading_deg))
    return MoveVerdict(
        verdict,
        route.label,
        route.end,
        replace(template_offer(unit, route), label="Confirm", rank="main"),
        warnings=(*([f"It will be {gives.name}."] if gives else []), *_warnings(state, unit, route.end)),
        shapes=(shapes.arrow(route.path, verdict.tone, route.label), shapes.outline(ghost, verdict.tone)),
        facts={"template": route.template, "way": route.way},
        headline=f"{unit.name}: {route.label}" if verdict.allows else "",
    )


def _straight(state: Skirmish, unit: Fighter, placement: Placement) -> MoveVerdict:
    end, show = _within_its_turn(state, unit, placement), state.length_unit.show
    error = round(math.hypot(unit.error, placement.error), 4) if placement.error else 0
    verdict = Verdict.of(routes.hindrances(state, unit, end, error), routes.RULE)
    distance, reach = math.dist(unit.position, end.at), routes.move_left(state, unit)
    of_its_move = "" if state.profile(unit).templates else f" of {show(reach)}"
    return MoveVerdict(
        verdict,
        f"Moved {show(distance)}{of_its_move}",
        end,
        Offer("Confirm", Move(unit=unit.id, at=end.at, heading=end.heading_deg, error=error), rank="main"),
        warnings=tuple(_warnings(state, unit, end)),
        shapes=(shapes.arrow([unit.position, end.at], verdict.tone, show(distance)),),
        facts={"distance": distance},
        headline=f"{unit.name} moves, with {show(max(0, reach - distance))} to spare"
        if verdict.allows
        else "",
        figure=Stat("moved", show(distance)),
    )


def _within_its_turn(state: Skirmish, unit: Fighter, placement: Placement) -> Pose:
    """A model that a hand has turned a little too far is recorded at the limit."""
    end, limit_deg = placement.pose, state.profile(unit).turn
    turned_deg = turn_deg(unit.heading, end.heading_deg)
    if placement.error and limit_deg is not None and 0 < abs(turned_deg) - limit_deg < IN_PLACE_DEG:
        return Pose(end.at, (unit.heading + math.copysign(limit_deg, turned_deg)) % 360)
    return end


def _warnings(state: Skirmish, unit: Fighter, end: Pose) -> Iterator[str]:
    if not shapely.intersects_xy(hulls.polygon(tuple(state.table_corners)), *end.at):
        yield "That is off the table."
    base = state.hull(unit.but(at=end.at, heading=end.heading_deg))
    for other in state.units:
        is_there = other.at and other.id != unit.id and other.map == unit.map and state.wounds_left(other)
        if is_there and shapely.area(shapely.intersection(base, state.hull(other))) > hulls.EPSILON:
            yield f"Its base overlaps {other.name}'s."
