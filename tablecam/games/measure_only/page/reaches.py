"""Rings and arcs: their drawings, and which of them hold a target."""

from tablecam.games.measure_only.state import Measuring, Piece, Reach
from tablecam.rules.legality import Verdict, within
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.tabletop.page import reach_shape
from tablecam.rules.verdicts import Odds
from tablecam.rules.views import Stat


def unit_shapes(state: Measuring, unit: Piece) -> list[Shape]:
    return [_drawn(state, unit, reach, "info") for reach in unit.reaches]


def shots(state: Measuring, attacker: Piece, target: Piece) -> list[Odds]:
    """With nothing to fire, this says which of the piece's rings and arcs the target is in."""
    judged = [(reach, _judged(state, attacker, reach, target)) for reach in attacker.reaches]
    stats = tuple(Stat(_name(state, reach), verdict.reason, verdict.tone) for reach, verdict in judged)
    drawn = tuple(_drawn(state, attacker, reach, verdict.tone) for reach, verdict in judged)
    return [Odds("Rings and arcs", Verdict("yes"), stats=stats, shapes=drawn)] if judged else []


def _judged(state: Measuring, piece: Piece, reach: Reach, target: Piece) -> Verdict:
    gap, show = state.gap(piece, target), state.length_unit.show
    outside_deg, error_deg = state.outside_arc(piece, target, reach.width_deg, reach.facing_deg)
    in_arc = "yes" if reach.is_ring else within(outside_deg, error_deg, 0)
    match in_arc, within(gap.length, gap.error, reach.range):
        case "no", _:
            return Verdict("no", f"{outside_deg:.1f}° outside")
        case _, "close":
            return Verdict("close", "too close to call")
        case _, "no":
            return Verdict("no", f"{show(gap.length - reach.range)} too far")
        case "close", _:
            return Verdict("close", "on the arc's edge")
    return Verdict("yes", f"within by {show(max(0, reach.range - gap.length))}")


def _name(state: Measuring, reach: Reach) -> str:
    return f"{reach.name or ('Ring' if reach.is_ring else 'Arc')} {state.length_unit.show(reach.range)}"


def _drawn(state: Measuring, piece: Piece, reach: Reach, tone: Tone) -> Shape:
    return reach_shape(
        state, piece, reach.range, reach.width_deg, reach.facing_deg, tone, _name(state, reach)
    )
