"""A ship moves its speed each round, spread over the phases. What it does not steer, it drifts."""

from itertools import pairwise

from tablecam.games.missile_bay import checks
from tablecam.games.missile_bay.combat.damage import damage_hull
from tablecam.games.missile_bay.pieces import Body, Piece, Ship, Speed
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import (
    PHASES,
    SHIP_CRASH_DAMAGE,
    SPEED_CHANGE_A_ROUND,
    SURVIVAL_DIFFICULTY,
)
from tablecam.geometry.plane import Point, advance
from tablecam.rules.action import Action
from tablecam.rules.hexes.map import hexes
from tablecam.rules.hexes.moves import HexMove
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import Verdict, enforce

RULE = "Movement"


def hexes_in_phase(speed: int, phase: int) -> int:
    return speed * phase // PHASES - speed * (phase - 1) // PHASES


def hexes_left(state: Engagement, piece: Piece) -> int:
    """What it has yet to move this phase. Before the game starts, a whole round's move."""
    if not isinstance(piece, Ship) or piece.is_wreck:
        return 0
    if not state.phase_number:
        return piece.speed
    return max(0, hexes_in_phase(piece.speed, state.phase_number) - piece.hexes_moved)


def move_veto(piece: Piece) -> Verdict | None:
    if isinstance(piece, Ship):
        return None if piece.is_manned else Verdict("no", f"No one is at {piece.name}'s helm.", RULE)
    return Verdict("no", f"{piece.name} is not moved by hand.", RULE)


def drift_end(state: Engagement, ship: Ship) -> Point:
    start, steps = state.centre(ship.position), hexes_left(state, ship)
    far_ahead = advance(start, ship.heading, 2 * steps)
    return [start, *state.route(start, far_ahead, steps)][-1]


def bodies_on_the_way(state: Engagement, piece: Piece, end: Point) -> list[Body]:
    path = [piece.position, *state.route(piece.position, end, max(1, hexes_left(state, piece))), end]
    entered = (body for start, step in pairwise(path) for body in state.bodies_entered(piece, start, step))
    return [body for body in entered if body.kind != "relay-station"]


def drift_all(state: Engagement, umpire: Umpire) -> Engagement:
    drifting = [ship for ship in state.every(Ship) if hexes_left(state, ship)]
    if drifting:
        umpire.say(f"Drifting: {', '.join(f'{s.name} {hexes(hexes_left(state, s))}' for s in drifting)}.")
    for ship in drifting:
        end = drift_end(state, ship)
        star = next((body.name for body in bodies_on_the_way(state, ship, end) if body.kind == "star"), "")
        umpire.require(
            not (star and ship.is_manned), f"{ship.name} would drift into {star}. Steer it first.", RULE
        )
        state = _travel(state, ship, end, umpire)
    return state


class Move(HexMove[Engagement]):
    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        piece, end = state.unit(self.unit), self.end(state)
        limit = hexes_left(state, piece)
        distance = self.distance(state, limit, umpire)
        enforce(umpire, move_veto(piece))
        umpire.require(distance <= limit, f"{piece.name} has {hexes(limit)} to move this phase.", RULE)
        piece = piece.but(heading=end.heading_deg)
        if not distance:
            umpire.say(f"{piece.name} turns to {end.heading_deg:.0f}°.")
            return state.with_units(piece)
        umpire.say(f"{piece.name} moves {hexes(distance)} to {state.place_name(end.at)}.")
        if isinstance(piece, Ship):
            return _travel(state, piece, end.at, umpire)
        return state.with_units(piece.but(at=end.at))


class SetSpeed(Action[Engagement]):
    unit: Name
    speed: Speed

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        ship = state.the(Ship, self.unit)
        enforce(umpire, move_veto(ship))
        is_gentle = abs(self.speed - ship.speed) <= SPEED_CHANGE_A_ROUND
        umpire.require(is_gentle, f"Speed changes by {SPEED_CHANGE_A_ROUND} a round.", RULE)
        umpire.say(f"{ship.name} will have speed {self.speed} next round.")
        return state.with_units(ship.but(next_speed=None if self.speed == ship.speed else self.speed))


def _travel(state: Engagement, ship: Ship, end: Point, umpire: Umpire) -> Engagement:
    bodies = bodies_on_the_way(state, ship, end)
    ship = ship.but(at=end, hexes_moved=ship.hexes_moved + max(1, round(state.distance(ship.position, end))))
    state = state.with_units(ship)
    for body in bodies:
        if not (ship := state.the(Ship, ship.id)).is_wreck:
            state = _pass(state, ship, body, umpire)
    return state


def _pass(state: Engagement, ship: Ship, body: Body, umpire: Umpire) -> Engagement:
    if body.kind == "star":
        umpire.say(f"{ship.name} is lost in {body.name}, with all hands.")
        return state.with_units(ship.but(at=body.at, wrecked=True, crew=()))
    check = checks.skill_check(ship.piloting if ship.is_manned else 0, SURVIVAL_DIFFICULTY)
    if check.passes(f"{ship.name} passing {body.name}", umpire):
        umpire.say(f"{ship.name} gets past {body.name}.")
        return state
    umpire.say(f"{ship.name} strikes {body.name}.")
    return damage_hull(state, ship, umpire.roll("Crash damage", SHIP_CRASH_DAMAGE), umpire)
