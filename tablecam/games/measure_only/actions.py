"""The little that there is to record: moves, and the rounds over which they add up."""

import math

from tablecam.games.measure_only.state import Measuring, Piece
from tablecam.rules.action import Action, PlacingAction
from tablecam.rules.events import TurnBegan
from tablecam.rules.state import MAX_DISTANCE
from tablecam.rules.umpire import Umpire


class Move(PlacingAction[Measuring, Piece]):
    def apply_to(self, state: Measuring, piece: Piece, umpire: Umpire) -> Measuring:
        distance = math.dist(piece.position, self.at)
        moved = min(piece.moved + distance, MAX_DISTANCE)
        show = state.length_unit.show
        how = f"moves {show(distance)}" + (f", {show(moved)} this round" if piece.moved else "")
        umpire.record_move(piece, (piece.position, self.at), how, self.heading)
        return state.with_units(piece.placed(self.pose).but(moved=moved))


class NextRound(Action[Measuring]):
    def apply(self, state: Measuring, umpire: Umpire) -> Measuring:
        turn = state.turn.but(round=state.turn.round + 1, phase="play")
        umpire.record(TurnBegan(round=turn.round))
        return state.but(turn=turn, units=tuple(piece.but(moved=0) for piece in state.units))
