"""Moving a ship by the cheapest route, when an action either runs straight ahead or turns on the spot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Rule
from tablecam.games.starship_combat.turns import after_actions, moves_left, unfit, untimely
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point, Pose, advance, bearing_deg, rotate, turn_deg
from tablecam.rules.action import PlacingAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

_NO_TURN_DEG = 1e-6


class Slack(NamedTuple):
    """How far from the wanted pose a route may end."""

    distance: float
    angle_deg: float


TYPED_SLACK = Slack(0.01, 0.1)
"""Enough for a position typed to two decimals."""


class Step(NamedTuple):
    end: Pose
    actions: int
    description: str


@dataclass(frozen=True)
class Route:
    start: Pose
    space: float
    steps: tuple[Step, ...] = ()

    @property
    def end(self) -> Pose:
        return self.steps[-1].end if self.steps else self.start

    @property
    def actions(self) -> int:
        return sum(step.actions for step in self.steps)

    @property
    def path(self) -> list[Point]:
        return list(dict.fromkeys([self.start.at, *(step.end.at for step in self.steps)]))

    @property
    def length(self) -> float:
        return sum(math.dist(*leg) for leg in pairwise(self.path))

    @property
    def description(self) -> str:
        return ", ".join(step.description for step in self.steps) or "stay put"

    def turn_to(self, heading_deg: float) -> "Route":
        angle_deg = turn_deg(self.end.heading_deg, heading_deg)
        if abs(angle_deg) < _NO_TURN_DEG:
            return self
        description = f"turn {abs(angle_deg):.0f}° {'left' if angle_deg > 0 else 'right'}"
        return self._then(Step(Pose(self.end.at, heading_deg % 360), 1, description))

    def run(self, distance: float, overshoot: float) -> "Route":
        """Go straight ahead. Up to `overshoot` past a whole number of actions is cut off, not charged."""
        if distance < EPSILON or not self.space:
            return self
        actions = max(1, math.ceil((distance - overshoot) / self.space))
        distance = min(distance, actions * self.space)
        end = Pose(advance(*self.end, distance), self.end.heading_deg)
        return self._then(Step(end, actions, f"{distance:.1f} cm ahead"))

    def _then(self, step: Step) -> "Route":
        return Route(self.start, self.space, (*self.steps, step))


def cheapest_route(start: Pose, wanted: Pose, space: float, slack: Slack) -> Route | None:
    """The route of fewest actions that ends within `slack` of `wanted`, and of those the nearest."""
    if start.is_near(wanted, EPSILON, _NO_TURN_DEG):
        return Route(start, space)

    def cost(route: Route) -> tuple[int, float]:
        off_deg = abs(turn_deg(route.end.heading_deg, wanted.heading_deg))
        miss = math.dist(route.end.at, wanted.at) / slack.distance + off_deg / slack.angle_deg
        return route.actions, miss

    reach = Slack(slack.distance + EPSILON, slack.angle_deg)
    routes = _candidates(Route(start, space), wanted, slack.distance)
    return min((r for r in routes if r.steps and r.end.is_near(wanted, *reach)), key=cost, default=None)


def nearest_route(start: Pose, wanted: Pose, space: float, most_actions: int) -> Route:
    """Of the routes of at most so many actions, the one that ends nearest to `wanted`."""
    here = Route(start, space)
    routes = [here.turn_to(wanted.heading_deg)]
    for course_deg in (start.heading_deg, wanted.heading_deg, bearing_deg(start.at, wanted.at)):
        turned, (along, _) = here.turn_to(course_deg), Pose(start.at, course_deg).to_local(wanted.at)
        runs = most_actions - turned.actions
        routes.append(turned.run(min(along, runs * space), EPSILON))
        routes.append(turned.run(min(along, (runs - 1) * space), EPSILON).turn_to(wanted.heading_deg))

    def miss(route: Route) -> float:
        """Facing a quarter turn wrong counts like stopping one move short."""
        off_deg = abs(turn_deg(route.end.heading_deg, wanted.heading_deg))
        return math.dist(route.end.at, wanted.at) / (space or 1) + off_deg / 90

    return min((route for route in routes if route.actions <= most_actions), key=miss)


def _candidates(here: Route, wanted: Pose, overshoot: float) -> Iterator[Route]:
    """Any route with two turns costs at least as much as turn, run, turn. So these are all that can win."""
    start = here.start
    yield here.turn_to(wanted.heading_deg)
    for course_deg in (start.heading_deg, wanted.heading_deg, bearing_deg(start.at, wanted.at)):
        along, _ = Pose(start.at, course_deg).to_local(wanted.at)
        straight = here.turn_to(course_deg).run(along, overshoot)
        yield straight
        yield straight.turn_to(wanted.heading_deg)

    ahead, left = start.to_local(wanted.at)
    last_leg_ahead, last_leg_left = rotate((1, 0), wanted.heading_deg - start.heading_deg)
    if abs(last_leg_left) > EPSILON:
        last_leg = left / last_leg_left
        first_leg = ahead - last_leg * last_leg_ahead
        yield here.run(first_leg, overshoot).turn_to(wanted.heading_deg).run(last_leg, overshoot)


class Move(PlacingAction[Battle, Ship]):
    """Go to a pose by the cheapest route."""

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
        return state.with_units(moved.placed(self.pose))

    def _route(self, ship: Ship) -> Route | None:
        return cheapest_route(ship.pose, self.pose, ship.space, TYPED_SLACK)


def route_objections(state: Battle, ship: Ship, route: Route | None) -> Iterator[Objection]:
    """Why the ship cannot fly this route, whoever's turn it is."""
    yield from unfit(state, ship)
    if route is None:
        yield Objection(f"{ship.name} has a speed of 0, so it can only turn.", Rule.MOVING)
    elif route.actions > (left := moves_left(state, ship)):
        needed = counted(route.actions, "action")
        yield Objection(f"That takes {needed}, with {left} left to move.", Rule.MOVING)
