"""Moving a ship: straight runs and turns on the spot, at one action each."""

from collections.abc import Iterator

from tablecam.games.starship_combat.action_budget import after_actions, moves_left, unfit, untimely
from tablecam.games.starship_combat.routes import Route, Slack, cheapest_route
from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Rule
from tablecam.geometry.plane import Pose
from tablecam.rules.action import UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Heading, Position
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

TYPED_SLACK = Slack(0.01, 0.1)
"""Enough for a position typed to two decimals."""


class Move(UnitAction[Battle, Ship]):
    """Go to a pose by the cheapest route."""

    at: Position
    heading: Heading = 0

    @classmethod
    def to(cls, ship: Ship, end: Pose) -> "Move":
        return cls(unit=ship.id, at=end.at, heading=end.heading_deg)

    def objections_for(self, state: Battle, ship: Ship) -> Iterator[Objection]:
        if ship.at is None:
            yield impossible(f"{ship.name} is not on the table.", Rule.MOVING)
        yield from untimely(state, ship)
        yield from route_objections(state, ship, self._route(ship))

    def apply_to(self, state: Battle, ship: Ship, umpire: Umpire) -> Battle:
        route = self._route(ship)
        path = route.path if route else [ship.position, self.at]
        umpire.record_move(ship, path, f"moves: {route.description}" if route else "is moved", self.heading)
        moved = after_actions(ship, min(route.actions, MAX_ACTIONS) if route else 1, moves=True)
        return state.with_units(moved.but(at=self.at, heading=self.heading % 360))

    def _route(self, ship: Ship) -> Route | None:
        return cheapest_route(ship.pose, Pose(self.at, self.heading % 360), ship.space, TYPED_SLACK)


def route_objections(state: Battle, ship: Ship, route: Route | None) -> Iterator[Objection]:
    """Why the ship cannot fly this route, whoever's turn it is."""
    yield from unfit(state, ship)
    if route is None:
        yield Objection(f"{ship.name} has a speed of 0, so it can only turn.", Rule.MOVING)
    elif route.actions > (left := moves_left(state, ship)):
        needed = counted(route.actions, "action")
        yield Objection(f"That takes {needed}, with {left} left to move.", Rule.MOVING)
