"""The little that there is to record: moves, and the rounds over which they add up."""

import math

from tablecam.games.measure_only.state import Measuring
from tablecam.rules.action import Action
from tablecam.rules.state import MAX_DISTANCE, Heading, Name, Position
from tablecam.rules.umpire import Umpire


class Move(Action[Measuring]):
    unit: Name
    at: Position
    heading: Heading = 0

    def resolve(self, state: Measuring, umpire: Umpire) -> Measuring:
        piece = state.unit(self.unit)
        distance = math.dist(piece.position, self.at)
        moved = min(piece.moved + distance, MAX_DISTANCE)
        show = state.length_unit.show
        so_far = f", {show(moved)} this round" if piece.moved else ""
        umpire.say(f"{piece.name} moves {show(distance)}{so_far}.")
        return state.with_units(piece.but(at=self.at, heading=self.heading % 360, moved=moved))


class NextRound(Action[Measuring]):
    def resolve(self, state: Measuring, umpire: Umpire) -> Measuring:
        turn = state.turn.but(round=state.turn.round + 1, phase="play")
        umpire.say(f"Round {turn.round} begins.")
        return state.but(turn=turn, units=tuple(piece.but(moved=0) for piece in state.units))
