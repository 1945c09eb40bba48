"""A ship moves its speed each round, spread over the phases. What it does not steer, it drifts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from tablecam.games.missile_bay import tables
from tablecam.games.missile_bay.checks import skill_check
from tablecam.games.missile_bay.combat.strikes import damage_hull, with_losses
from tablecam.games.missile_bay.pieces import Body, Piece, Ship, Speed
from tablecam.games.missile_bay.state import Engagement, ShipAction
from tablecam.games.missile_bay.tables import PHASES, SPEED_CHANGE_A_ROUND, SURVIVAL_DIFFICULTY
from tablecam.geometry.plane import Point, advance
from tablecam.rules.hexes.map import hexes
from tablecam.rules.hexes.moves import RULE, HexMove
from tablecam.rules.legality import Objection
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
            ship = damage_hull(ship, umpire.roll("Crash damage", tables.SHIP_CRASH_DAMAGE), umpire)
    return with_losses(state, before, ship, umpire)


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
