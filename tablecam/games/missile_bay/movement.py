"""Steering a ship, and changing its speed."""

from collections.abc import Iterator

from tablecam.games.missile_bay.drift import hexes_left, travel
from tablecam.games.missile_bay.pieces import Piece, Ship, Speed
from tablecam.games.missile_bay.state import Engagement, ShipAction
from tablecam.games.missile_bay.tables import SPEED_CHANGE_A_ROUND
from tablecam.rules.hexes.moves import RULE, HexMove
from tablecam.rules.legality import Objection
from tablecam.rules.umpire import Umpire


class Move(HexMove[Engagement]):
    def reach(self, state: Engagement) -> int:
        return hexes_left(state, state.unit(self.unit))

    def hindrances(self, state: Engagement) -> Iterator[Objection]:
        yield from _helm_objections(state.unit(self.unit))
        yield from super().hindrances(state)

    def apply(self, state: Engagement, umpire: Umpire) -> Engagement:
        moved = self.event(state)
        umpire.record(moved)
        piece = state.unit(self.unit).but(heading=moved.heading)
        if isinstance(piece, Ship) and self.distance(state):
            return travel(state, piece, moved.path, umpire)
        return state.with_units(piece.but(at=moved.path[-1]))


class SetSpeed(ShipAction):
    speed: Speed

    def objections_for(self, state: Engagement, ship: Ship) -> Iterator[Objection]:
        yield from _helm_objections(ship)
        if abs(self.speed - ship.speed) > SPEED_CHANGE_A_ROUND:
            yield Objection(f"Speed changes by {SPEED_CHANGE_A_ROUND} a round.", RULE)

    def apply_to(self, state: Engagement, ship: Ship, umpire: Umpire) -> Engagement:
        umpire.say(f"{ship.name} will have speed {self.speed} next round.")
        return state.with_units(ship.but(next_speed=None if self.speed == ship.speed else self.speed))


def _helm_objections(piece: Piece) -> Iterator[Objection]:
    if not isinstance(piece, Ship):
        yield Objection(f"{piece.name} is not moved by hand.", RULE)
    elif not piece.is_manned:
        yield Objection(f"No one is at {piece.name}'s helm.", RULE)
