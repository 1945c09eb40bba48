"""The program flies everything that a bay has launched, at the start of each phase."""

import math
from collections.abc import Iterator
from itertools import pairwise

from tablecam.games.missile_bay.checks import skill_check
from tablecam.games.missile_bay.combat.strikes import Strike, intercept, record_attack
from tablecam.games.missile_bay.pieces import Body, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import DODGE_RESCUE_DIFFICULTY, SURVIVAL_DIFFICULTY
from tablecam.geometry.plane import Point, bearing_deg
from tablecam.rules.hexes.map import hexes
from tablecam.rules.umpire import Umpire

LONGEST_FORECAST = 200
"""In hexes. It is longer than any table, and keeps a mistyped position from taking minutes."""


def goal_of(state: Engagement, missile: Missile) -> Point | None:
    target = state.target_of(missile)
    return missile.steered_to or (target.position if target else missile.destination)


def forecast(state: Engagement, missile: Missile, goal: Point | None = None) -> list[Point]:
    """The route from where it is, to its own goal unless another is given, if nothing moves."""
    goal = goal or goal_of(state, missile) or missile.position
    return [state.centre(missile.position), *state.route(missile.position, goal, LONGEST_FORECAST)]


def facing_on_arrival(state: Engagement, missile: Missile, goal: Point) -> Missile:
    """The missile where it is, but turned as its last step will leave it, which decides the face attacked."""
    route = forecast(state, missile, goal)
    return missile.but(heading=bearing_deg(*route[-2:])) if len(route) > 1 else missile


def phases_to(state: Engagement, missile: Missile, goal: Point) -> int:
    return max(1, math.ceil(state.distance(missile.position, goal) / missile.type.hexes_a_phase))


def hazards(state: Engagement, missile: Missile, start: Point, end: Point) -> list[Body]:
    """What could destroy the missile on one step."""
    entered = state.bodies_entered(missile, start, end)
    stars = [body for body in entered if body.kind == "star"]
    # It needs no check to get at a relay station among rocks, nor to land on the planet that it is bound for.
    aimed_at = [body.kind for body in entered if body.id == missile.target and not missile.steered_to]
    attacks_relay = "relay-station" in aimed_at and missile.type.damage_dice
    lands = "planet" in aimed_at and missile.kind == "escape-pod"
    if stars or attacks_relay or lands or missile.kind == "beacon":
        return stars
    return [body for body in entered if body.is_in_the_way]


def chances_to_get_past(state: Engagement, missile: Missile) -> Iterator[tuple[Body, float]]:
    """Each hazard on the route that it would take if nothing moved."""
    survival = skill_check(missile.piloting or 0, SURVIVAL_DIFFICULTY).chance
    for start, end in pairwise(forecast(state, missile)):
        for body in hazards(state, missile, start, end):
            yield body, 0 if body.kind == "star" else survival


def fly_all(state: Engagement, umpire: Umpire) -> Engagement:
    """In the order launched. One may have been shot down by an earlier one."""
    for missile_id in [missile.id for missile in state.every(Missile)]:
        if isinstance(missile := state.find(missile_id), Missile):
            state = _fly(state, missile, umpire)
    return state.with_units(*(missile.but(held=False, steered_to=None) for missile in state.every(Missile)))


def _fly(state: Engagement, missile: Missile, umpire: Umpire) -> Engagement:
    if missile.held:
        umpire.say(f"{missile.name} is held by a tractor.")
        return state
    if (goal := goal_of(state, missile)) is None:
        return _lose_target(state, missile, umpire)
    route = state.route(missile.position, goal, missile.type.hexes_a_phase)
    leg = [state.centre(missile.position)]
    for step in route:
        in_the_way = hazards(state, missile, leg[-1], step)
        heading = round(bearing_deg(leg[-1], step), 6) % 360
        leg.append(step)
        if in_the_way or step == route[-1]:
            how = f"{'is steered by ECM' if missile.steered_to else 'flies'} {hexes(len(leg) - 1)}"
            umpire.record_move(missile, tuple(leg), how, heading)
            missile, leg = missile.but(at=step, heading=heading), [step]
        if not all(_survives(missile, body, umpire) for body in in_the_way):
            return state.without_units(missile.id)
    state, target = state.with_units(missile), state.target_of(missile)
    if target is None or missile.steered_to or state.distance(missile.position, goal):
        return state
    if route and missile.kind == "escape-pod" and target.kind == "planet":
        umpire.say(f"{missile.name} lands on {target.name}.")
    return _reach(state, missile, target, umpire)


def _survives(missile: Missile, body: Body, umpire: Umpire) -> bool:
    check = skill_check(missile.piloting or 0, SURVIVAL_DIFFICULTY)
    if body.kind != "star" and check.passes(f"{missile.name} passing {body.name}", umpire):
        umpire.say(f"{missile.name} gets past {body.name}.")
        return True
    lost = "".join(f" {person.name} is lost." for person in missile.passengers)
    umpire.say(f"{missile.name} is destroyed by {body.name}.{lost}")
    return False


def _lose_target(state: Engagement, missile: Missile, umpire: Umpire) -> Engagement:
    if missile.type.damage_dice or (missile.kind in ("boarding", "rescue-pod") and not missile.passengers):
        umpire.say(f"{missile.name} has no target left, and is removed.")
        return state.without_units(missile.id)
    if missile.target:
        umpire.say(f"{missile.name} has no target left, and floats.")
    return state.with_units(missile.but(target="", aim="", chasing=False))


def _reach(state: Engagement, missile: Missile, target: Piece, umpire: Umpire) -> Engagement:
    """What the missile does in its target's hex. It may only keep it company."""
    match target:
        case Ship() if missile.hit_dice:
            return Strike(state, missile, target).resolve(umpire)
        case Missile() if missile.type.damage_dice:
            return intercept(state, missile, target, umpire)
        case Body(kind="relay-station") if missile.type.damage_dice:
            record_attack(state, missile, target, 1, umpire)
            umpire.record_loss(target, "is destroyed")
            return state.without_units(missile.id, target.id)
        case Spacewalker() if missile.kind == "rescue-pod" and not missile.passengers:
            return _pick_up(state, missile, target, umpire)
    return state


def _pick_up(state: Engagement, pod: Missile, walker: Spacewalker, umpire: Umpire) -> Engagement:
    is_enemy = walker.side not in ("", pod.side)
    dodge = skill_check(walker.person.athletics, DODGE_RESCUE_DIFFICULTY)
    if is_enemy and walker.dodges and dodge.passes(f"{walker.name}'s Athletics, to dodge", umpire):
        umpire.say(f"{walker.name} dodges {pod.name}, which shuts down.")
        return state.without_units(pod.id)
    umpire.say(f"{pod.name} picks up {walker.name} and turns for home.")
    passenger = walker.person.but(name=walker.name, side=walker.side if is_enemy else "")
    return state.without_units(walker.id).with_units(pod.but(passengers=(passenger,), target=pod.launcher))
