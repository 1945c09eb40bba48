"""A ship moves its speed each round, spread over the phases. What it does not steer, it drifts."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from tablecam.games.missile_bay.checks import skill_check
from tablecam.games.missile_bay.combat.damage import damage_hull, with_losses
from tablecam.games.missile_bay.pieces import Body, Piece, Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import PHASES, SHIP_CRASH_DAMAGE, SURVIVAL_DIFFICULTY
from tablecam.geometry.plane import Point, advance
from tablecam.rules.hexes.map import hexes
from tablecam.rules.umpire import Umpire


def hexes_in_phase(speed: int, phase: int) -> int:
    return speed * phase // PHASES - speed * (phase - 1) // PHASES


def hexes_left(state: Engagement, piece: Piece) -> int:
    """What it has yet to move this phase. Before the game starts, a whole round's move."""
    if not isinstance(piece, Ship) or piece.is_wreck:
        return 0
    if not state.phase_number:
        return piece.speed
    return max(0, hexes_in_phase(piece.speed, state.phase_number) - piece.hexes_moved)


def drift_path(state: Engagement, ship: Ship) -> tuple[Point, ...]:
    """From where it is. A ship that no one can steer stops at the table's edge."""
    start, steps = state.centre(ship.position), hexes_left(state, ship)
    route = state.route(start, advance(start, ship.heading, 2 * steps), steps)
    return (start, *(route if ship.is_manned else takewhile(state.is_on_table, route)))


def bodies_on_the_way(state: Engagement, piece: Piece, path: Sequence[Point]) -> list[Body]:
    entered = (body for start, step in pairwise(path) for body in state.bodies_entered(piece, start, step))
    return [body for body in entered if body.is_in_the_way]


def drift_all(state: Engagement, umpire: Umpire) -> Engagement:
    for ship in state.every(Ship):
        if steps := len(path := drift_path(state, ship)) - 1:
            umpire.record_move(ship, path, f"drifts {hexes(steps)}")
            state = travel(state, ship, path, umpire)
    return state


def travel(state: Engagement, ship: Ship, path: Sequence[Point], umpire: Umpire) -> Engagement:
    steps = max(1, round(state.distance(path[0], path[-1])))
    before = ship = ship.but(at=path[-1], hexes_moved=ship.hexes_moved + steps)
    for body in bodies_on_the_way(state, ship, path):
        if ship.is_wreck:
            break
        if body.kind == "star":
            ship = ship.but(at=body.at, wrecked=True, crew=())
            umpire.record_loss(ship, f"is lost in {body.name}, with all hands")
            return state.with_units(ship)
        check = skill_check(ship.piloting if ship.is_manned else 0, SURVIVAL_DIFFICULTY)
        if check.passes(f"{ship.name} passing {body.name}", umpire):
            umpire.say(f"{ship.name} gets past {body.name}.")
        else:
            umpire.say(f"{ship.name} strikes {body.name}.")
            ship = damage_hull(ship, umpire.roll("Crash damage", SHIP_CRASH_DAMAGE), umpire)
    return with_losses(state, before, ship, umpire)
