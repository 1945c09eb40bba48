"""How the computer plays. Every move costs a die on the shots that follow, so it plans them together."""

from collections.abc import Iterator
from random import Random

import shapely

from tablecam.games.starship_combat.action_budget import moves_left
from tablecam.games.starship_combat.combat.aiming import Aim
from tablecam.games.starship_combat.combat.firing import Fire
from tablecam.games.starship_combat.combat.forecast import best_volley, forecast, harm_worth
from tablecam.games.starship_combat.movement import Move
from tablecam.games.starship_combat.orders import Declare, TakeShip
from tablecam.games.starship_combat.routes import Route
from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.turns import TURNS
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point, bearing_deg
from tablecam.rules.action import AnyAction
from tablecam.rules.tactics import Plan, Tactics

_MOVES_SAMPLED = 6
_ENEMIES_WEIGHED = 4
_ENEMIES_STEERED_BY = 2
_BEARINGS_DEG = (0, 45, -45, 90, -90)
"""Where to put an enemy: dead ahead, where two arcs meet, or on the beam."""
_NEXT_ROUND = 0.7
"""What a shot in the next round is worth now, since its target may have moved."""
_CAUTION = 0.3
"""An enemy can fire at another ship, or move to a shot, so keeping out of its arcs saves only so much."""
_PATIENCE_ROUNDS = 3
"""After so many rounds with no one harmed, it gives up caution."""
_PULL_PER_CM = 0.02
"""Towards the enemy. It only decides between places that offer the same shots."""


class BattleTactics(Tactics[Battle, Ship]):
    def duty(self, state: Battle, side: str) -> Plan | None:
        """With no enemy left fighting, take the prizes that lie alongside, and stop."""
        if state.in_set_up or state.turn.side != side or not TURNS.is_taking_prizes(state):
            return None
        boardings = (plan for ship in state.units_of(side) for plan in self._boardings(state, ship))
        return next(boardings, Plan((TURNS.CallTheBattle(side=side),), reason="No enemy can fight."))

    def orders(self, state: Battle, unit: Ship) -> Iterator[Plan]:
        """Boarding is an action, so it is left to a ship that has nothing to shoot at."""
        return (plan for plan in self._boardings(state, unit) if not any(self.attacks(state, unit)))

    def moves(self, state: Battle, unit: Ship, random: Random) -> list[Plan]:
        here, routes = Route(unit.pose, unit.space), []
        for _ in range(_MOVES_SAMPLED):
            route = here.turn_to(random.choice([unit.heading, random.uniform(0, 360)]))
            route = route.run(random.uniform(0, moves_left(state, unit) - route.actions) * unit.space, 0)
            routes.append(random.choice([route, route.turn_to(random.uniform(0, 360))]))
        return [_plan(unit, route) for route in _flyable(state, unit, [here, *routes])]

    def moves_towards(self, state: Battle, unit: Ship, goal: Point) -> Iterator[Plan]:
        """Each with a declaration of the batteries that will then be worth firing."""
        enemies = self.enemies(state, unit)[:_ENEMIES_WEIGHED]
        for route in _flyable(state, unit, list(_approaches(state, unit, enemies[:_ENEMIES_STEERED_BY]))):
            actions = unit.this_round.actions + route.actions
            worth, batteries = forecast(state).best_round(_at_the_end_of(unit, route), enemies, actions)
            declares = batteries > 1 and state.house_rules.declare_actions and not unit.this_round.has_rolled
            declare = Declare(unit=unit.id, actions=actions + batteries) if declares else None
            yield _plan(unit, route, worth, declare)

    def attacks(self, state: Battle, unit: Ship) -> Iterator[Plan]:
        ready = [index for index in range(len(unit.weapons)) if state.gunners_ready(unit, index)]
        for enemy in self.enemies(state, unit):
            for aim in (Aim.of(state, unit, enemy, index) for index in ready):
                if aim.verdict.allows:
                    volley = best_volley(aim, aim.gunners_ready)
                    yield Plan((Fire.of(aim, volley),), target=enemy.id, worth=volley.mean_damage)

    def move_worth(self, state: Battle, unit: Ship, move: Plan) -> float:
        moved, enemies = self.moved(state, unit, move), self.enemies(state, unit)[:_ENEMIES_WEIGHED]
        next_round = forecast(state).best_round(moved, enemies, 0)[0]
        risked = sum(forecast(state).best_round(enemy, [moved], 0)[0] for enemy in enemies)
        caution = _CAUTION if state.turn.quiet_rounds < _PATIENCE_ROUNDS else 0
        gap = self.gap_to_goal(state, unit, move, enemies[0].position) if enemies else 0
        return move.worth + _NEXT_ROUND * next_round - caution * risked - _PULL_PER_CM * gap

    def attack_worth(self, state: Battle, unit: Ship, attack: Plan) -> float:
        (fire,) = attack.actions
        assert isinstance(fire, Fire)
        is_ion = unit.weapons[fire.weapon].is_ion
        return harm_worth(state, state.unit(attack.target), attack.worth, ion=is_ion)

    def _boardings(self, state: Battle, ship: Ship) -> Iterator[Plan]:
        for prize in state.units:
            take = TakeShip(unit=ship.id, target=prize.id)
            if prize.side and state.health(prize).condition == "disabled" and take.verdict(state).allows:
                yield Plan((take,), worth=1, reason=f"{prize.name} lies disabled alongside {ship.name}.")


def _approaches(state: Battle, ship: Ship, enemies: list[Ship]) -> Iterator[Route]:
    here = Route(ship.pose, ship.space)
    runs = [ship.space * count for count in range(1, moves_left(state, ship) + 1)]
    yield here
    yield from (here.run(distance, EPSILON) for distance in runs)
    for enemy in enemies:
        course_deg = bearing_deg(ship.position, enemy.position)
        yield from (here.turn_to(course_deg + off_deg) for off_deg in _BEARINGS_DEG)
        yield from (here.turn_to(course_deg).run(distance, EPSILON) for distance in runs)


def _flyable(state: Battle, ship: Ship, routes: list[Route]) -> Iterator[Route]:
    """Those within its moves that neither take it off the table nor put its model on top of another."""
    table, left = shapely.Polygon(state.table_corners), moves_left(state, ship)
    others = [other for other in state.units if state.share_a_map(ship, other) and state.is_in_play(other)]
    hulls = [state.hull(other) for other in others]

    def faults(route: Route) -> int:
        overlaps = shapely.intersects(hulls, state.hull(_at_the_end_of(ship, route))).sum()
        return int(overlaps) + (not shapely.intersects_xy(table, *route.end.at))

    faults_now = faults(Route(ship.pose, ship.space))
    return (route for route in routes if route.actions <= left and faults(route) <= faults_now)


def _at_the_end_of(ship: Ship, route: Route) -> Ship:
    return ship.but(at=route.end.at, heading=route.end.heading_deg)


def _plan(ship: Ship, route: Route, worth: float = 0, declare: Declare | None = None) -> Plan:
    steps: list[AnyAction | None] = [Move.to(ship, route.end) if route.steps else None, declare]
    reason = f"{ship.name} stays, to fire several batteries." if declare and not route.steps else ""
    return Plan(tuple(filter(None, steps)), route.end, worth=worth, reason=reason)
