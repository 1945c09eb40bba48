"""The little that there is to record: moves, and the rounds over which they add up."""

import math

from tablecam.games.measure_only.state import Measuring
from tablecam.rules.action import Action
from tablecam.rules.events import Actor, Moved, TurnBegan
from tablecam.rules.state import MAX_DISTANCE, Heading, Name, Position
from tablecam.rules.umpire import Umpire


class Move(Action[Measuring]):
    unit: Name
    at: Position
    heading: Heading = 0

    def apply(self, state: Measuring, umpire: Umpire) -> Measuring:
        piece, heading = state.unit(self.unit), self.heading % 360
        distance = math.dist(piece.position, self.at)
        moved = min(piece.moved + distance, MAX_DISTANCE)
        show = state.length_unit.show
        how = f"moves {show(distance)}" + (f", {show(moved)} this round" if piece.moved else "")
        umpire.record(Moved(unit=Actor.of(piece), path=(piece.position, self.at), heading=heading, how=how))
        return state.with_units(piece.but(at=self.at, heading=heading, moved=moved))


class NextRound(Action[Measuring]):
    def apply(self, state: Measuring, umpire: Umpire) -> Measuring:
        turn = state.turn.but(round=state.turn.round + 1, phase="play")
        umpire.record(TurnBegan(round=turn.round))
        return state.but(turn=turn, units=tuple(piece.but(moved=0) for piece in state.units))
