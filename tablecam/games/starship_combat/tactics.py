"""How the computer plays. Every move costs a die on the shots that follow, so it plans them together."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

import shapely

from tablecam.games.starship_combat.combat.firing import Aim, Fire
from tablecam.games.starship_combat.combat.shot import Volley, ways_to_fire
from tablecam.games.starship_combat.movement import Move, Route
from tablecam.games.starship_combat.orders import Declare, TakeShip
from tablecam.games.starship_combat.ship import RoundRecord, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS
from tablecam.games.starship_combat.turns import TURNS, moves_left
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point, Pose, bearing_deg
from tablecam.rules.action import AnyAction
from tablecam.rules.caching import once_per_state
from tablecam.rules.tactics import Plan, Tactics

_WORTH_UNARMED = 10
"""An unarmed ship must still be beaten. It counts like one gun of 3D."""
_ON_THE_SLOWER_TRACK = 0.5
"""Hull and system damage do not add up, so harm to whichever has further to go may well be wasted."""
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


def best_volley(aim: Aim, gunners: int) -> Volley:
    return max(ways_to_fire(aim.volley(gunners, combined=True)), key=lambda volley: volley.mean_damage)


def harm_worth(state: Battle, target: Ship, damage: float, *, ion: bool) -> float:
    """The share of the target's firepower that this much damage goes towards silencing."""
    health = state.health(target)
    needed, by_the_other_track = health.to_knock_out(ion=ion), health.to_knock_out(ion=not ion)
    discount = _ON_THE_SLOWER_TRACK if needed > by_the_other_track else 1
    fresh_fighter = health.system_full if ion else health.hull_full - health.crippled_at
    needed += (target.fighters_left - 1) * fresh_fighter
    firepower = sum(target.gunners(gun) * gun.damage.mean for gun in target.weapons)
    return discount * min(1, damage / max(1, needed)) * (firepower + _WORTH_UNARMED)


@dataclass
class Forecast:
    """What a ship's fire would be worth from a place where it might be."""

    state: Battle
    _worths: dict[tuple[str, int, str, int, int], float] = field(default_factory=dict)
    """By attacker, weapon, target, range band and actions: all that a volley depends on."""

    _bearing: dict[tuple[str, Pose, str, Pose], list[Aim]] = field(default_factory=dict)

    def best_round(self, ship: Ship, enemies: list[Ship], actions_before: int) -> tuple[float, int]:
        """The worth of its fire after so many other actions, and how many batteries to fire for that."""
        aims = [aim for enemy in enemies for aim in self._aims(ship, enemy)]
        choices = [(0.0, 0)]
        for count in range(1, min(len({aim.weapon_index for aim in aims}), MAX_ACTIONS - actions_before) + 1):
            by_weapon: dict[int, float] = {}
            for aim in aims:
                worth = self._worth(aim, actions_before + count)
                by_weapon[aim.weapon_index] = max(worth, by_weapon.get(aim.weapon_index, 0))
            choices.append((sum(sorted(by_weapon.values())[-count:]), count))
        return max(choices, key=lambda choice: choice[0])

    def _aims(self, ship: Ship, enemy: Ship) -> list[Aim]:
        """Of the weapons that bear."""
        key = (ship.id, ship.pose, enemy.id, enemy.pose)
        if key not in self._bearing:
            gap = self.state.range_between(ship, enemy)
            in_range = (index for index, weapon in enumerate(ship.weapons) if gap <= weapon.range.long)
            aims = (Aim(self.state, ship, enemy, index, gap) for index in in_range)
            self._bearing[key] = [aim for aim in aims if not any(aim.arc_objections())]
        return self._bearing[key]

    def _worth(self, aim: Aim, actions: int) -> float:
        key = (aim.attacker.id, aim.weapon_index, aim.target.id, aim.band, actions)
        if key not in self._worths:
            aim = replace(aim, attacker=aim.attacker.but(this_round=RoundRecord(declared=actions)))
            damage = best_volley(aim, aim.gunners_ready).mean_damage
            self._worths[key] = harm_worth(self.state, aim.target, damage, ion=aim.weapon.is_ion)
        return self._worths[key]


forecast = once_per_state(Forecast)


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
            worth, batteries = forecast(state).best_round(unit.placed(route.end), enemies, actions)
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
        overlaps = shapely.intersects(hulls, state.hull(ship.placed(route.end))).sum()
        return int(overlaps) + (not shapely.intersects_xy(table, *route.end.at))

    faults_now = faults(Route(ship.pose, ship.space))
    return (route for route in routes if route.actions <= left and faults(route) <= faults_now)


def _plan(ship: Ship, route: Route, worth: float = 0, declare: Declare | None = None) -> Plan:
    steps: list[AnyAction | None] = [Move.to(ship, route.end) if route.steps else None, declare]
    reason = f"{ship.name} stays, to fire several batteries." if declare and not route.steps else ""
    return Plan(tuple(filter(None, steps)), route.end, worth=worth, reason=reason)
