"""Choosing a move, for the computer and for NPCs: the flights to consider, and what each is worth."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import product
from random import Random

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import gunnery, guns, ranging
from tablecam.games.deep_space.craft import MAX_SPEED, Craft
from tablecam.games.deep_space.missiles.flight import payload
from tablecam.games.deep_space.movement import edges, moves
from tablecam.games.deep_space.movement.moves import Move
from tablecam.games.deep_space.movement.plans import Allowance, Flight, Plan, must_drift, why_adrift
from tablecam.games.deep_space.movement.solver import STRAIGHT_DEG
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.steps import STEP_DEG, bend_steps
from tablecam.geometry.plane import Point, advance, bearing_deg, turn_deg

_BENDS_DEG = (0, 40, -40, 67, -67, 112, -112)
"""67 and 112 are the most that one step and two pay for."""
_DEPARTURES_DEG = (0, 45, -45, 90, -90, 135, -135, 180)
_EDGE_MARGIN_MM = 60
"""Keeps a stand's tag on the table, and clear of the anchors."""
_FIGHTING_RANGE = 22
"""Well within a laser's reach, and outside any blast."""
_SAFE_RANGE = 80
"""For a ship with nothing left to fire."""
_WORTH_OF_AN_INCH = 0.006
"""Of range from the one that it wants, or of speed beyond what it can turn at. A hit is worth about 1."""
_WORTH_OF_A_BLAST = 1
_CAUTION = 0.7
"""Harm risked counts for less than harm dealt, and for ever less while no one is harmed."""
_THREATS_WEIGHED = 2
_PATIENCE_ROUNDS = 2
"""After this many with no one harmed, a ship flies over whatever the enemy is hiding behind."""
_STEPS_IN_HAND = 3
"""Where swinging the bow costs drive points, a ship can hardly brake, so it stays slow enough to turn."""


def can_fly(state: Battle, ship: Craft) -> bool:
    """Whether it has a move to choose."""
    has_yet_to_move = ship.this_turn.start_speed is None or must_drift(state, ship)
    is_able = ship.drive_points > 0 and not why_adrift(ship) and moves.is_free_to_move(state, ship)
    return has_yet_to_move and is_able and not ship.this_turn.moved


def move_of(flight: Flight) -> Move:
    return Move(unit=flight.craft.id, **flight.plan.model_dump())


def flights_at_random(state: Battle, ship: Craft, random: Random, count: int) -> list[Flight]:
    """With the ways back to the middle of the table, for when none of those stays on it."""
    dp, flights = Allowance.of(state, ship).dp, []
    for _ in range(count):
        speed = random.randint(max(0, int(ship.speed) - dp), int(ship.speed) + dp)
        course = ship.course + random.choice((0, random.uniform(-180, 180)))
        faced = advance(ship.position, random.uniform(0, 360), MAX_SPEED)
        flights.append(_flight(state, ship, course, speed, faced))
    safe = safest(state, ship, flights)
    if safe and not _overshoot(state, safe[0]):
        return safe
    return safest(state, ship, flights_about(state, ship, state.table_centre))


def flights_about(state: Battle, ship: Craft, goal: Point) -> list[Flight]:
    """A spread of courses and speeds, each with the bow as near to the goal as it can swing."""
    left, speed = Allowance.of(state, ship), int(ship.speed)
    bearing, distance = bearing_deg(ship.position, goal), math.dist(ship.position, goal)
    if left.is_at_rest:
        courses = [bearing + offset for offset in _DEPARTURES_DEG]
    else:
        courses = [bearing, *(ship.course + bend for bend in _BENDS_DEG)]
    speeds = (0, speed // 2, speed, min(round(distance), speed + left.dp // 2), speed + left.dp)
    flights = (_flight(state, ship, course, wanted, goal) for course, wanted in product(courses, speeds))
    return list({(flight.end.at, flight.speed): flight for flight in flights if flight.is_legal}.values())


def flights_against(state: Battle, ship: Craft, enemies: Sequence[Craft]) -> list[Flight]:
    """With those that give the best aim: in step with an enemy, or ending in a turn along or away from it."""
    nearest = enemies[0]
    flights = flights_about(state, ship, nearest.position)
    for straight in [flight for flight in flights if flight.length and not flight.plan.bend_deg]:
        for course in (nearest.course, bearing_deg(nearest.position, straight.end.at)):
            plan = straight.plan.but(bend_deg=turn_deg(straight.course, course), bend_after=straight.length)
            flights.append(Flight.of(ship, straight.allowance, plan))
    return [*flights, *(_flight(state, ship, e.course, int(e.speed), nearest.position) for e in enemies)]


def safest(state: Battle, ship: Craft, flights: Iterable[Flight], *, or_none: bool = False) -> list[Flight]:
    """The legal ones that stay on the table, or come nearest to it, and leave the model room to stand."""
    overshoots = [(flight, _overshoot(state, flight)) for flight in flights if flight.is_legal]
    least = 0 if or_none else min((overshoot for _, overshoot in overshoots), default=0)
    safe = [flight for flight, overshoot in overshoots if overshoot <= least]
    taken = state.taken_ground(ship) if state.turn.quiet_rounds <= _PATIENCE_ROUNDS else []
    roomy = [flight for flight in safe if not state.is_crowded(flight.moved, taken)]
    return roomy if roomy or or_none else safe


def best_flight(state: Battle, ship: Craft, enemies: Sequence[Craft]) -> Flight | None:
    flights = safest(state, ship, flights_against(state, ship, enemies))
    return max(flights, key=lambda f: worth(state, f.moved, enemies), default=None)


def worth(state: Battle, moved: Craft, enemies: Sequence[Craft]) -> float:
    """Of a ship's place and motion after a move: its best shot, less the reply and whatever is awkward."""
    if not enemies:
        return -moved.speed
    shot, harm = gunnery.best_shot(state, guns.reloaded(moved), enemies), 0.0
    if shot and not moved.this_turn.fired:
        harm = shot.volley.breach_chance * gunnery.target_worth(state, shot.volley.target)
    if guns.main_gun_kinds(moved):
        wanted = _FIGHTING_RANGE if shot else 0
    else:
        wanted = _FIGHTING_RANGE if payload(state, moved).keys() - {"mine"} else _SAFE_RANGE
    gap = min(ranging.range_between(state, moved, enemy) for enemy in enemies)
    inches_amiss = abs(gap - wanted) + max(0, moved.speed - moved.drive_points)
    awkwardness = _WORTH_OF_AN_INCH * inches_amiss + _WORTH_OF_A_BLAST * _blasts_risked(state, moved)
    return harm - _risk(state, moved, enemies) - awkwardness


def _risk(state: Battle, ship: Craft, enemies: Sequence[Craft]) -> float:
    caution = _CAUTION * max(0, 1 - state.turn.quiet_rounds / (2 * _PATIENCE_ROUNDS))
    breaches = sum(_reply_chance(state, enemy, ship) for enemy in enemies[:_THREATS_WEIGHED])
    # In a larger battle, the enemy is likelier to fire at someone else.
    return caution * breaches * gunnery.target_worth(state, ship) / math.sqrt(len(enemies))


def _flight(state: Battle, ship: Craft, course: float, speed: int, faced: Point) -> Flight:
    """Turn to a course at once, get as near to a speed as is then paid for, and swing the bow to a point."""
    left = Allowance.of(state, ship)
    top_speed = ship.drive_points // _STEPS_IN_HAND if state.options.swings_cost else tables.SAFE_SPEED
    bend = 0 if left.is_at_rest or not speed else turn_deg(ship.course, course)
    bend = bend if abs(bend) > STRAIGHT_DEG else 0
    spare_dp = max(0, left.dp - left.bill(0, bend_steps(bend), 0)[0])
    wanted = min(speed, left.top_speed, top_speed) - int(ship.speed)
    thrust = max(-spare_dp, min(spare_dp, wanted))
    plan = Plan(thrust=thrust, bend_deg=bend, burn_heading=course % 360 if left.is_at_rest else None)
    burnt = Flight.of(ship, left, plan)
    steps_paid_for = (left.dp - burnt.drive_dp) // left.swing_price if left.swing_price else left.bow_steps
    most_deg = (max(0, min(steps_paid_for, left.bow_steps - burnt.bow_steps)) + 0.5) * STEP_DEG - 1
    swing = max(-most_deg, min(most_deg, turn_deg(burnt.heading, bearing_deg(burnt.end.at, faced))))
    return Flight.of(ship, left, plan.but(heading=round(burnt.heading + swing, 1) % 360))


def _reply_chance(state: Battle, enemy: Craft, ship: Craft) -> float:
    """That an enemy breaches the ship, if it flies at it as fast as it can and then fires."""
    velocity = complex(*enemy.velocity)
    burn_wanted = complex(*ship.position) - complex(*enemy.position) - velocity
    if burn_wanted and not why_adrift(enemy):
        velocity += burn_wanted * min(1, enemy.drive_points / abs(burn_wanted))
    speed, course = abs(velocity), math.degrees(cmath.phase(velocity))
    at = advance(enemy.position, course, speed)
    charging = enemy.but(at=at, speed=speed, course=course, heading=bearing_deg(at, ship.position))
    shots = gunnery.shots_in_range(state, guns.reloaded(charging), ship)
    return max((shot.volley.breach_chance for shot in shots), default=0)


def _overshoot(state: Battle, flight: Flight) -> float:
    """How far past the table's margin the move ends, and would end if the ship then braked."""
    braking_distance = edges.stopping_distance(flight.speed, flight.craft.drive_points)
    stop = advance(flight.end.at, flight.course, braking_distance)
    margin = _EDGE_MARGIN_MM / state.mm_per_unit
    return sum(max(0, margin - state.edge_margin(at)) for at in (flight.end.at, stop))


def _blasts_risked(state: Battle, ship: Craft) -> int:
    """Missiles meant for others, whose path or target is near. Its own side's mines ignore it."""
    risked = 0
    for missile in (c for c in state.units if c.is_missile and c.at and c.target != ship.id):
        if missile.warhead.blast_radius and (missile.kind, missile.side) != ("mine", ship.side):
            target = state.target_of(missile) or missile
            gap = ranging.distance_to_stretch(ship.position, missile.position, target.position)
            risked += gap < missile.warhead.blast_radius + ranging.reach(state, ship)
    return risked
