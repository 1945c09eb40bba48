"""Missile Bay, as the page and the terminal ask for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nlargest

from tablecam.games.missile_bay import movement
from tablecam.games.missile_bay.combat import flight
from tablecam.games.missile_bay.page import odds, shipyard
from tablecam.games.missile_bay.pieces import Body, Missile, Piece, Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.turns import TURNS
from tablecam.geometry.hulls import wedge
from tablecam.geometry.plane import Pose, advance
from tablecam.rules import shapes
from tablecam.rules.hexes.protocol import HexRules
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import MoveVerdict, Odds, Placement
from tablecam.rules.views import Viewer

_FACE_WEDGE_HEXES = 2.5
"""Enough to show past the longest model."""


class MissileBay(HexRules[Engagement, Piece], package=__package__):
    id = "missile-bay"
    title = "Missile Bay"
    credit = "The missile bay of Battlestations (Gorilla Games), as its fan wiki had it in 2013."
    state_type = Engagement
    move_type = movement.Move
    turns = TURNS
    setting_names = (
        "last_round",
        "gun_recharge",
        "gun_capacity",
        "remote_penalty",
        "end_arc_deg",
        "hit_location",
    )
    odds_flags = ("mount",)
    designs = shipyard.DESIGNS

    def map_shapes(self, state: Engagement, viewer: Viewer, map_name: str) -> Iterator[Shape]:
        yield from super().map_shapes(state, viewer, map_name)
        for piece in (piece for piece in state.units if piece.at and piece.map == map_name):
            match piece:
                case Body(is_in_the_way=True):
                    its_hex = state.region(piece.position, 0)
                    yield shapes.area(its_hex, "bad" if piece.kind == "star" else "warn")
                case Missile(held=False) if len(route := flight.forecast(state, piece)) > 1:
                    yield shapes.arrow(route, "warn", dashed=True, side=piece.side)
                case Ship() if state.is_under_way and len(path := movement.drift_path(state, piece)) > 1:
                    yield shapes.outline(state.region(path[-1], 0), "faint", dashed=True, side=piece.side)

    def unit_shapes(self, state: Engagement, unit: Piece) -> Iterator[Shape]:
        if isinstance(unit, Ship) and not unit.is_wreck:
            for face, off_bow_deg in (("bow", 0), ("stern", 180)):
                axis = Pose(state.centre(unit.position), unit.heading + off_bow_deg)
                yield shapes.outline(wedge(axis, state.end_arc_deg, _FACE_WEDGE_HEXES), "info", face)
            yield from self.move_shapes(state, unit)

    def move_shapes(self, state: Engagement, unit: Piece) -> Iterator[Shape]:
        if state.is_under_way and (left := movement.hexes_left(state, unit)):
            yield shapes.area(state.region(unit.position, left), "good", f"move {left}")

    def judge_move(self, state: Engagement, unit: Piece, placement: Placement) -> MoveVerdict:
        move = super().judge_move(state, unit, placement)
        path = movement.Move(unit=unit.id, to=move.end.at).path(state)
        dangers = [
            f"{body.name} will destroy it." if body.kind == "star" else f"It may crash into {body.name}."
            for body in movement.bodies_on_the_way(state, unit, path)
        ]
        ahead = advance(move.end.at, move.end.heading_deg, 1)
        faces_the_edge = state.is_on_table(move.end.at) and not state.is_on_table(ahead)
        if faces_the_edge and isinstance(unit, Ship) and unit.speed:
            dangers.append("It faces the edge, and will drift off the table unless you turn it.")
        return replace(move, warnings=(*move.warnings, *dangers))

    def best_shot(self, state: Engagement, attacker: Piece, target: Piece) -> Odds | None:
        """A probe or a pod is no shot."""
        best = super().best_shot(state, attacker, target)
        return best if best and best.worth else None

    def best_of(
        self, state: Engagement, pairs: Sequence[tuple[Piece, Piece]]
    ) -> tuple[Odds, Piece, Piece] | None:
        return super().best_of(state, nlargest(1, pairs, key=lambda pair: odds.greatest_worth(state, *pair)))
