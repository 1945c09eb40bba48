"""How the computer plays any rules file: by the points that it can take, less those that it puts at risk."""

import math
from collections.abc import Iterable, Iterator
from random import Random

import shapely

from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, Pose, advance, bearing_deg, turn_deg
from tablecam.rules.tactics import Plan, Tactics
from tablecam.skirmish import routes
from tablecam.skirmish.combat.aiming import Aim, cover_for
from tablecam.skirmish.combat.firing import Attack, TickModifiers, spent
from tablecam.skirmish.movement import FollowTemplate, Move, moved_to
from tablecam.skirmish.prospects import prospects_in, worth_of_volley
from tablecam.skirmish.state import Fighter, Skirmish
from tablecam.skirmish.turns import Hold, acting_unit, one_at_a_time, worth_of, yet_to_act

_MOVES_SAMPLED = 10
_ENEMIES_WEIGHED = 6
_ENEMIES_APPROACHED = 3
_MOST_TARGETS = 12
_MOST_STOPS = 4
"""On the way to one enemy: a stop just inside each of the nearest few bands."""
_JUST_INSIDE = 0.97
_CAUTION = 0.6
"""How much harm risked counts against harm dealt. It fades in quiet rounds, or two sides would never meet."""
_NEXT_TURNS_SHOT = 0.3
"""What a shot that a move only prepares counts for."""
_PULL_OF_THE_GOAL = 0.02
"""A share of the unit's own worth, for each move's length."""
_TAG_ROOM_MM = 64
"""Between the centres of two stands, so that neither hides the other's tag."""
_WORTH_A_COUNTER = 1.2
"""It spends one only on an attack that gets this much better."""


class SkirmishTactics(Tactics[Skirmish, Fighter]):
    def units_to_play(self, state: Skirmish, side: str) -> Iterable[Fighter]:
        """Those nearest the enemy first."""
        if one_at_a_time(state, side) and (acting := acting_unit(state, side)):
            return [acting] if self.is_in_action(state, acting) else []
        enemies = [
            other.at for other in state.units if other.at and other.side != side and state.wounds_left(other)
        ]
        return sorted(
            yet_to_act(state, side),
            key=lambda unit: min((math.dist(unit.position, at) for at in enemies), default=0),
        )

    def reach(self, state: Skirmish, unit: Fighter) -> float:
        ends = (math.dist(unit.position, route.end.at) for route in routes.routes_of(state, unit))
        return max(ends, default=routes.move_left(state, unit))

    def moves(self, state: Skirmish, unit: Fighter, random: Random) -> Iterable[Plan]:
        holds = one_at_a_time(state, unit.side) and unit.activation == "waiting"
        stay = Plan((Hold(unit=unit.id),) if holds else (), unit.pose)
        if unit.has_moved or not routes.may_move(state, unit):
            return [stay]
        plans = [
            Plan((FollowTemplate(unit=unit.id, template=route.template, way=route.way),), route.end)
            for route in routes.open_routes(state, unit)
        ]
        plans += _straight(state, unit, (_anywhere(state, unit, random) for _ in range(_MOVES_SAMPLED)))
        if not routes.owes_a_move(state, unit):
            return [stay, *_tidy(state, unit, plans)]
        plans += _straight(state, unit, routes.full_moves(state, unit))
        return _tidy(state, unit, plans) or plans

    def moves_towards(self, state: Skirmish, unit: Fighter, goal: Point) -> Iterable[Plan]:
        if unit.has_moved or state.profile(unit).templates or not routes.may_move(state, unit):
            return ()
        ends = [Pose(end.at, _facing(state, unit, end.at, goal)) for end in routes.full_moves(state, unit)]
        ends.append(Pose(unit.position, _facing(state, unit, unit.position, goal)))
        for enemy in self.enemies(state, unit)[:_ENEMIES_APPROACHED]:
            ends += _approaches(state, unit, enemy)
        return _tidy(state, unit, _straight(state, unit, dict.fromkeys(ends)))

    def attacks(self, state: Skirmish, unit: Fighter) -> Iterator[Plan]:
        ready = [key for key in state.weapons_of(unit) if not any(spent(state, unit, key))]
        for enemy in self.enemies(state, unit)[:_MOST_TARGETS] if ready else ():
            distance = state.gap(unit, enemy).length
            for key in ready:
                aim = Aim(state, unit, enemy, key)
                if distance <= aim.weapon.reach + hulls.EPSILON and not aim.lacking_stat:
                    attack = Attack(unit=unit.id, target=enemy.id, weapon=key)
                    yield Plan((attack,), target=enemy.id, worth=_worth_now(aim, distance))

    def orders(self, state: Skirmish, unit: Fighter) -> Iterable[Plan]:
        """Attacks with a modifier that a counter pays for. Any other is for the players to judge."""
        paid = [key for key, each in state.book.modifiers.items() if each.spends and not each.when]
        if not paid or not unit.has_moved or unit.ticked:
            return ()
        legal = (plan for plan in self.attacks(state, unit) if plan.actions[0].verdict(state).answer == "yes")
        return [better for plan in legal for key in paid if (better := _with_ticked(state, plan, key))]

    def attack_worth(self, state: Skirmish, unit: Fighter, attack: Plan) -> float:
        return attack.worth

    def move_worth(self, state: Skirmish, unit: Fighter, move: Plan) -> float:
        moved, enemies = self.moved(state, unit, move), self.enemies(state, unit)[:_ENEMIES_WEIGHED]
        if not enemies:
            return 0
        prospects = prospects_in(state)
        dealt = prospects.shooting(moved, enemies)
        prepared = max(prospects.after_moving(moved, enemy) for enemy in enemies)
        # Each enemy has the rest of the force to shoot at too.
        risked = sum(prospects.after_moving(enemy, moved) for enemy in enemies) / math.sqrt(len(enemies))
        caution = _CAUTION / (1 + state.turn.quiet_rounds) ** 2
        gap = min(math.dist(moved.position, enemy.position) for enemy in enemies)
        pull = _PULL_OF_THE_GOAL * worth_of(state, unit) * gap / (self.reach(state, unit) or 1)
        return dealt + _NEXT_TURNS_SHOT * prepared - caution * risked - pull

    def moved(self, state: Skirmish, unit: Fighter, move: Plan) -> Fighter:
        action = move.actions[0] if move.actions else None
        if move.end is None or not isinstance(action, Move | FollowTemplate):
            return unit
        gives = state.book.templates[action.template].gives if isinstance(action, FollowTemplate) else ""
        return moved_to(unit, move.end).with_condition(gives)


def _worth_now(aim: Aim, distance: float) -> float:
    cover = cover_for(aim.state, aim.attacker, aim.target)
    return worth_of_volley(aim, aim.volley(aim.influences(aim.weapon.band_at(distance), cover)))


def _with_ticked(state: Skirmish, plan: Plan, key: str) -> Plan | None:
    (attack,) = plan.actions
    assert isinstance(attack, Attack)
    unit, target = state.unit(attack.unit).but(ticked=(key,)), state.unit(attack.target)
    worth = _worth_now(Aim(state, unit, target, attack.weapon), state.gap(unit, target).length)
    if worth <= _WORTH_A_COUNTER * plan.worth:
        return None
    return Plan((TickModifiers(unit=unit.id, ticked=(key,)), attack), target=target.id, worth=worth)


def _anywhere(state: Skirmish, unit: Fighter, random: Random) -> Pose:
    limit_deg = 180 if (turn := state.profile(unit).turn) is None else turn
    course_deg = (unit.heading + random.uniform(-limit_deg, limit_deg)) % 360
    distance = routes.move_left(state, unit) * math.sqrt(random.random())
    return Pose(advance(unit.position, course_deg, distance), course_deg)


def _facing(state: Skirmish, unit: Fighter, at: Point, goal: Point) -> float:
    """The heading that brings its first weapon to bear, as nearly as it may turn."""
    weapon = next((state.book.weapons[key] for key in state.weapons_of(unit)), None)
    return _as_far_as_it_turns(state, unit, bearing_deg(at, goal) - (weapon.facing if weapon else 0))


def _as_far_as_it_turns(state: Skirmish, unit: Fighter, heading_deg: float) -> float:
    limit_deg = 180 if (turn := state.profile(unit).turn) is None else turn
    return (unit.heading + min(max(turn_deg(unit.heading, heading_deg), -limit_deg), limit_deg)) % 360


def _approaches(state: Skirmish, unit: Fighter, enemy: Fighter) -> Iterator[Pose]:
    """Straight at an enemy, or away from it, stopping just inside a band."""
    gap, reach = state.gap(unit, enemy).length, routes.move_left(state, unit)
    limits = {band.up_to for key in state.weapons_of(unit) for band in state.book.weapons[key].bands}
    advances = sorted((gap - limit * _JUST_INSIDE for limit in limits), key=abs)[:_MOST_STOPS]
    nearest = gap - min([_TAG_ROOM_MM / state.mm_per_unit, *limits]) * _JUST_INSIDE
    for forwards in (*advances, nearest):
        way_deg = bearing_deg(unit.position, enemy.position) + (180 if forwards < 0 else 0)
        at = advance(unit.position, _as_far_as_it_turns(state, unit, way_deg), min(abs(forwards), reach))
        yield Pose(at, _facing(state, unit, at, enemy.position))


def _straight(state: Skirmish, unit: Fighter, ends: Iterable[Pose]) -> list[Plan]:
    legal = (end for end in ends if end != unit.pose and not any(routes.hindrances(state, unit, end)))
    return [Plan((Move(unit=unit.id, at=end.at, heading=end.heading_deg),), end) for end in legal]


def _tidy(state: Skirmish, unit: Fighter, plans: list[Plan]) -> list[Plan]:
    """Those after which the model can be put down: on the table, if it is there now, and on no other."""
    table = hulls.polygon(tuple(state.table_corners))
    inner = table.buffer(-_TAG_ROOM_MM / state.mm_per_unit)
    is_on_the_table = shapely.intersects_xy(inner, *unit.position)
    others = [other for other in state.units if other.at and other.id != unit.id and state.wounds_left(other)]
    rooms = [(other.position, _room_between(state, unit, other)) for other in others if other.map == unit.map]

    def has_room(at: Point) -> bool:
        if is_on_the_table and not shapely.intersects_xy(inner, *at):
            return False
        return at == unit.at or all(math.dist(at, centre) >= room for centre, room in rooms)

    return [plan for plan in plans if plan.end and has_room(plan.end.at)]


def _room_between(state: Skirmish, unit: Fighter, other: Fighter) -> float:
    bases = (min(state.model_size(unit)) + min(state.model_size(other))) / 2
    room = max(bases, _TAG_ROOM_MM / state.mm_per_unit * _JUST_INSIDE**2 if unit.tags else 0)
    if other.side == unit.side:
        return room
    # A weapon of short reach must still be brought to bear.
    reaches = (state.book.weapons[key].reach * _JUST_INSIDE**2 for key in state.weapons_of(unit))
    return min(room, min(reaches, default=room) + (0 if state.ranges_from_centres else bases))
