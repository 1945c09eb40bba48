"""What `measure-only` shows and offers."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from tablecam.games.measure_only.actions import Move, NextRound
from tablecam.games.measure_only.reach import draw_reach, judge_reach, measure, reach_name
from tablecam.games.measure_only.state import Measuring, Piece
from tablecam.geometry.lengths import parse_length
from tablecam.geometry.plane import Point, turn_deg
from tablecam.rules import shapes
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.protocol import Rules
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Measurement, MoveVerdict, Odds, Placement, Verdict
from tablecam.rules.views import Card, Offer, Selection, Stat, Status, Token, Viewer

_LENGTH_AND_WIDTH = {
    "figure": ("4 studs", "4 studs"),
    "vehicle": ("16 studs", "8 studs"),
    "ship": ("24 studs", "12 studs"),
}


class MeasureOnly(Rules[Measuring, Piece]):
    id = "measure-only"
    title = "Measure only"
    credit = "No rules: a tape measure for any tabletop game."
    state_type = Measuring
    actions = (Move, NextRound)
    terrain_kinds = MappingProxyType({"area": "Marked area"})
    setting_names = ("measure_in", "ranges", "scale")

    def templates(self, state: Measuring) -> Mapping[str, Mapping[str, object]]:
        unit_mm = state.length_unit.mm
        return {
            model.capitalize(): {
                "name": model.capitalize(),
                "model": model,
                "length": round(parse_length(length, unit_mm), 3),
                "width": round(parse_length(width, unit_mm), 3),
            }
            for model, (length, width) in _LENGTH_AND_WIDTH.items()
        }

    def design_inputs(self, state: Measuring, unit: Piece) -> Sequence[Input]:
        return inputs_for(Piece, ["name", "model", "length", "width", "reaches", "notes"])

    def as_built(self, unit: Piece) -> Piece:
        return unit.but(moved=0)

    def status(self, state: Measuring, viewer: Viewer) -> Status:
        headline = "Place your pieces" if state.in_set_up else f"Round {state.turn.round}"
        ranges = Stat("Ranges", f"{state.ranges} to {state.ranges}, in {state.measure_in}")
        return Status(state.result or headline, stats=(ranges,))

    def token(self, state: Measuring, unit: Piece) -> Token:
        return Token(unit.model, badge=state.length_unit.show(unit.moved) if unit.moved else "")

    def card(self, state: Measuring, unit: Piece, viewer: Viewer) -> Card:
        show = state.length_unit.show
        return Card(
            f"{show(unit.length)} × {show(unit.width)}",
            stats=(Stat("Moved this round", show(unit.moved)),),
            notes=(unit.notes,) if unit.notes else (),
        )

    def unit_shapes(self, state: Measuring, unit: Piece) -> Sequence[Shape]:
        return [draw_reach(state, unit, reach, "info") for reach in unit.reaches]

    def offers(self, state: Measuring, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        if selection.unit:
            return ()
        if state.in_set_up:
            return [Offer("Start round 1", NextRound(), detail="Moves add up from here.", rank="main")]
        return [Offer("Next round", NextRound(), detail="Resets distances moved.")]

    def judge_move(self, state: Measuring, unit: Piece, placement: Placement) -> MoveVerdict:
        end, show = placement.pose, state.length_unit.show
        distance, turned_deg = math.dist(unit.position, end.at), turn_deg(unit.heading, end.heading_deg)
        turn = f" · {abs(turned_deg):.0f}° {'left' if turned_deg > 0 else 'right'}"
        return MoveVerdict(
            Verdict("yes", rule="Distance moved"),
            f"Moved {show(distance)}{turn if round(turned_deg) else ''}",
            end,
            Offer("Confirm", Move(unit=unit.id, at=end.at, heading=end.heading_deg), rank="main"),
            details=(f"{show(unit.moved + distance)} this round",) if unit.moved else (),
            shapes=(shapes.arrow([unit.position, end.at], "good", show(distance)),),
            facts={"distance": distance, "turned": turned_deg},
        )

    def measure(self, state: Measuring, unit: Piece, target: Piece | Point) -> Measurement:
        return measure(state, unit, target)

    def shots(self, state: Measuring, attacker: Piece, target: Piece) -> Sequence[Odds]:
        """With nothing to fire, this says which of the piece's rings and arcs the target is in."""
        judged = [(reach, judge_reach(state, attacker, reach, target)) for reach in attacker.reaches]
        stats = tuple(
            Stat(reach_name(state, reach), verdict.reason, verdict.tone) for reach, verdict in judged
        )
        drawn = tuple(draw_reach(state, attacker, reach, verdict.tone) for reach, verdict in judged)
        return [Odds("Rings and arcs", Verdict("yes"), stats=stats, shapes=drawn)] if judged else []

    def best_shot(self, state: Measuring, attacker: Piece, target: Piece) -> Odds | None:
        return None
