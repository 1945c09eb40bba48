"""Ranges, rings and arcs, from edges or from centres as the players have set."""

import math

import shapely
from shapely import Geometry

from tablecam.games.measure_only.state import Measuring, Piece, Reach
from tablecam.geometry.hulls import EPSILON, nearest_points, off_bow_deg, wedge
from tablecam.geometry.plane import Point, Pose
from tablecam.rules import shapes
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.state import range_error
from tablecam.rules.verdicts import Measurement, Verdict


def measure(state: Measuring, piece: Piece, target: Piece | Point) -> Measurement:
    if isinstance(target, tuple):
        ends, error = nearest_points(_outline(state, piece), shapely.Point(target)), piece.error
    else:
        ends, error = (
            nearest_points(_outline(state, piece), _outline(state, target)),
            range_error(piece, target),
        )
    return Measurement(math.dist(*ends), error, ends)


def judge_reach(state: Measuring, piece: Piece, reach: Reach, target: Piece) -> Verdict:
    """Whether the target is within the range, and some part of it within the arc."""
    measured = measure(state, piece, target)
    off_arc_deg = off_bow_deg(_axis(piece, reach), _outline(state, target)) - reach.width_deg / 2
    error_deg = math.degrees(math.atan2(measured.error, math.dist(piece.position, target.position)))
    if off_arc_deg > error_deg + EPSILON:
        return Verdict("no", f"{off_arc_deg:.1f}° outside")
    to_spare = reach.range - measured.range
    if abs(to_spare) < measured.error:
        return Verdict("close", "too close to call")
    if to_spare < -EPSILON:
        return Verdict("no", f"{state.length_unit.show(-to_spare)} too far")
    if abs(off_arc_deg) < error_deg and not reach.is_ring:
        return Verdict("close", "on the arc's edge")
    return Verdict("yes", f"within by {state.length_unit.show(max(0, to_spare))}")


def reach_name(state: Measuring, reach: Reach) -> str:
    name = reach.name or ("Ring" if reach.is_ring else "Arc")
    return f"{name} {state.length_unit.show(reach.range)}"


def draw_reach(state: Measuring, piece: Piece, reach: Reach, tone: Tone) -> Shape:
    ring = shapely.buffer(_outline(state, piece), reach.range, quad_segs=16)
    if reach.is_ring:
        return shapes.outline(ring, tone, reach_name(state, reach))
    past_ring = 2 * (reach.range + (piece.length + piece.width) / state.scale)
    arc = wedge(_axis(piece, reach), reach.width_deg / 2, past_ring)
    return shapes.area(ring & arc, tone, reach_name(state, reach))


def _outline(state: Measuring, piece: Piece) -> Geometry:
    return state.hull(piece) if state.ranges == "edge" else shapely.Point(piece.position)


def _axis(piece: Piece, reach: Reach) -> Pose:
    return Pose(piece.position, piece.heading + reach.facing_deg)
