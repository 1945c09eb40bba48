"""Everywhere that a craft may end its move, with its bow as it likes.

It is the solver's geometry run forwards: for each speed, the fan of chords that its DP and steps allow,
grown by the tolerance. Curves are drawn from the inside, so every point of the region is legal.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry
from shapely.affinity import rotate, translate

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement.plans import Allowance, left_to_fly
from tablecam.games.deep_space.movement.solver import STRAIGHT_DEG
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.steps import bend_steps, step_edges, steps_between
from tablecam.geometry.hulls import wedge
from tablecam.geometry.plane import Point, Pose, advance, turn_deg

_MARGIN = 0.005
"""Inches kept back from the true edge, so that rounding for the page cannot cross it."""
_MARGIN_DEG = 0.01
_SAGITTA = 0.04
"""The most that a drawn arc falls short of the true one, in inches."""
_ORIGIN = (0.0, 0.0)

_Span = tuple[float, float]


class _Slice(NamedTuple):
    """A range of bends that all cost the same."""

    span: _Span
    course_steps: int
    bow_steps: int


def legal_region(state: Battle, craft: Craft) -> Geometry:
    allowance, tolerance = Allowance.of(state, craft), state.tolerance
    speed = int(craft.speed)
    speeds = range(max(0, speed - allowance.dp), min(allowance.top_speed, speed + allowance.dp) + 1)
    if allowance.is_at_rest:
        return _disc(craft.position, left_to_fly(craft, speeds[-1]) + tolerance)
    swings = {way: _swing_to_thrust(craft, way, 0) for way in (-1, 0, 1)}
    straight = [new for new in speeds if allowance.covers(new - speed, 0, swings[np.sign(new - speed)])]
    lengths = sorted({left_to_fly(craft, new) for new in straight})
    ends = [_disc((length, 0), tolerance) for length in lengths if _pokes_out(length, tolerance)]
    fans = shapely.buffer(list(_fans(craft, allowance, speeds)), _inside(tolerance), quad_segs=4)
    # Within 5 degrees of the course a stand has flown straight, so no bend leads there.
    ahead = wedge(Pose(_ORIGIN, 0), STRAIGHT_DEG + _MARGIN_DEG, speeds[-1] * 1.1 + 2 * tolerance)
    bent = shapely.union_all([*fans, *ends]).difference(ahead)
    local = shapely.union_all([bent, *_straight_ahead(lengths, tolerance)])
    return translate(rotate(local, craft.course, origin=_ORIGIN), *craft.position)


def _inside(tolerance: float) -> float:
    return max(tolerance - _MARGIN, tolerance / 2)


def _disc(centre: Point, radius: float) -> Geometry:
    return shapely.Point(centre).buffer(_inside(radius), quad_segs=math.ceil(90 / _arc_step_deg(radius)))


def _arc_step_deg(radius: float) -> float:
    return min(15, math.degrees(math.sqrt(8 * _SAGITTA / max(radius, _SAGITTA))))


def _arc(radius: float, span: _Span) -> list[Point]:
    corners = 1 + math.ceil(abs(span[1] - span[0]) / _arc_step_deg(radius))
    return [advance(_ORIGIN, angle, radius) for angle in np.linspace(*span, corners).tolist()]


def _pokes_out(length: float, tolerance: float) -> bool:
    """Whether the tolerance about a straight end reaches past the 5 degrees."""
    return length * math.sin(math.radians(STRAIGHT_DEG)) < tolerance


def _swing_to_thrust(craft: Craft, way: int, bend_deg: float) -> int:
    return steps_between(craft.heading, craft.course + bend_deg + 180 * (way < 0)) if way else 0


def _slices(craft: Craft, way: int) -> list[_Slice]:
    bow_edges = (turn_deg(0, edge) for edge in step_edges(craft.heading - craft.course))
    edges = sorted({-180, 0, 180, *(turn_deg(0, edge) for edge in step_edges(0)), *bow_edges})
    slices = []
    for span in pairwise(edges):
        bend = sum(span) / 2
        swing = min(_swing_to_thrust(craft, way, 0), _swing_to_thrust(craft, way, bend))
        slices.append(_Slice(span, bend_steps(bend), swing))
    return slices


def _fans(craft: Craft, allowance: Allowance, speeds: range) -> Iterator[Geometry]:
    """The ends of the bent paths, fastest first. Each fan is convex."""
    slices = {way: _slices(craft, way) for way in (-1, 0, 1)}
    for speed in reversed(speeds):
        thrust, length = speed - int(craft.speed), left_to_fly(craft, speed)
        if not length:
            return  # There is no path left to bend.
        ranges = slices[np.sign(thrust)]
        paid = [each.span for each in ranges if allowance.covers(thrust, each.course_steps, each.bow_steps)]
        left, right = _merged(s for s in paid if s[0] >= 0), _merged(s for s in paid if s[0] < 0)
        for low, high in (*left, *right):
            rim = _arc(length, (low + _MARGIN_DEG, high - _MARGIN_DEG))
            yield shapely.LineString([(length, 0), *rim]).convex_hull
        if len(paid) == len(ranges):
            return  # A whole disc, which holds the fans of every lower speed.


def _merged(spans: Iterable[_Span]) -> list[_Span]:
    """Sorted spans, joined where they touch."""
    merged: list[_Span] = []
    for low, high in spans:
        if merged and low <= merged[-1][1] + 1e-9:
            low = merged.pop()[0]
        merged.append((low, high))
    return merged


def _straight_ahead(lengths: list[float], tolerance: float) -> Iterator[Geometry]:
    half_deg = STRAIGHT_DEG - _MARGIN_DEG
    margin = tolerance - _inside(tolerance)
    for near, far in _merged((length - tolerance, length + tolerance) for length in lengths):
        inner = [_ORIGIN]
        if near > 0:
            inner = _arc(near + margin + min(_SAGITTA, tolerance / 2), (half_deg, -half_deg))
        yield shapely.Polygon([*_arc(far - margin, (-half_deg, half_deg)), *inner])
