"""Moving: in command, within the piece's Move, round what bars the way, and on the field."""

import math
from dataclasses import dataclass
from functools import cached_property

from pydantic import Field
from shapely import Geometry

from tablecam.games.territory import building, command, field, turns
from tablecam.games.territory.ground import Ground, Route
from tablecam.games.territory.ranges import RangeCheck, gravest
from tablecam.games.territory.state import MAX_WAYPOINTS, Piece, Territory
from tablecam.games.territory.tables import FIELD_STUDS, STUDS_PER_INCH
from tablecam.geometry.plane import Point
from tablecam.rules.action import Action
from tablecam.rules.state import Heading, Length, Name, Position
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Verdict, enforce
from tablecam.rules.wording import counted

RULE = "Moving"


def full_move(state: Territory, piece: Piece) -> float:
    return building.profile(state, piece).move_inches * STUDS_PER_INCH


def move_left(state: Territory, piece: Piece) -> float:
    return 0.0 if piece.fired or piece.spent else max(0.0, full_move(state, piece) - piece.moved)


def lacks_crew(state: Territory, piece: Piece) -> bool:
    return piece.is_vehicle and state.vehicles_need_crew and not state.passengers(piece)


def cannot_move(state: Territory, piece: Piece) -> Verdict | None:
    """Why it may not move at all, command aside."""
    if piece.dead:
        return Verdict("no", f"{piece.name} is out of the fight.", RULE)
    if vehicle := state.carrier(piece):
        return Verdict("no", f"It rides in {vehicle.name}, and has to get out first.", "Vehicles")
    if lacks_crew(state, piece):
        return Verdict("no", "No one is aboard to drive it.", "Vehicles")
    if piece.spent:
        return Verdict("no", "It has used its whole turn.", RULE)
    if piece.fired:
        return Verdict("no", "It has attacked, which ends its move.", RULE)
    return None


def orders(state: Territory, piece: Piece) -> Verdict:
    """Whether it has orders to move. A move that began in command may be finished out of it."""
    return turns.ALLOWED if piece.moved or not piece.side else command.link(state, piece).verdict


def may_move(state: Territory, piece: Piece) -> bool:
    """Whether it has some Move left and may use it, whoever's turn it is."""
    return bool(move_left(state, piece)) and not cannot_move(state, piece) and orders(state, piece).allows


def to_last_waypoint(state: Territory, piece: Piece) -> Route:
    """Straight legs through its waypoints. The rest of its move starts where they end."""
    if not piece.waypoints:
        return Route((piece.position,), 0.0)
    return Ground.around(state, piece, math.inf).through(piece.waypoints)


def reachable(state: Territory, piece: Piece) -> Geometry | None:
    so_far = to_last_waypoint(state, piece)
    left = move_left(state, piece) - so_far.cost
    if left <= 0 or not may_move(state, piece):
        return None
    return field.FIELD.intersection(Ground.around(state, piece.but(at=so_far.end), left).within(left))


@dataclass(frozen=True)
class Journey:
    """One move. Its verdict on the page and its resolution both come from here."""

    state: Territory
    piece: Piece
    end: Point
    error: float

    @cached_property
    def route(self) -> Route:
        so_far = to_last_waypoint(self.state, self.piece)
        # Look past the limit too, to say by how much a move is too long.
        far = max(1.5 * self.left, math.dist(so_far.end, self.end))
        return so_far.then(Ground.around(self.state, self.piece.but(at=so_far.end), far).cheapest(self.end))

    @property
    def left(self) -> float:
        return move_left(self.state, self.piece)

    @property
    def obstacle(self) -> Verdict | None:
        if hindrance := cannot_move(self.state, self.piece):
            return hindrance
        if any(field.plate_at(point) is None for point in (*self.piece.waypoints, self.end)):
            return Verdict("no", "That is off the field.", RULE)
        if math.isinf(self.route.cost):
            return Verdict("no", "Terrain bars the way.", "Terrain")
        return None

    @property
    def length_check(self) -> RangeCheck:
        return RangeCheck(f"{self.piece.name}'s move", self.route.charge, self.error, self.left, RULE)

    @property
    def verdict(self) -> Verdict:
        return gravest(self.obstacle, orders(self.state, self.piece), self.length_check.verdict)


class Move(Action[Territory]):
    unit: Name
    to: Position
    heading: Heading = 0
    error: Length = 0
    """How far the camera may be off about the move's length."""

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        piece = state.unit(self.unit)
        if not state.is_fielded(piece):
            raise RefusedError(f"{piece.name} is not standing on the field.")
        journey = Journey(state, piece, self.to, self.error)
        enforce(umpire, turns.out_of_turn(state, piece.side))
        enforce(umpire, journey.obstacle)
        require_orders(state, piece, umpire)
        cost = journey.route.charge if cannot_move(state, piece) else journey.length_check.enforce(umpire)
        umpire.say(f"{piece.name} moves {state.length_unit.show(cost)}, to {field.place_name(self.to)}.")
        moved = piece.but(moved=min(piece.moved + max(cost, 0), 100 * FIELD_STUDS))
        return relocated(state, moved, self.to, self.heading)


class SetWaypoints(Action[Territory]):
    """Say which way a piece's next move goes. It costs nothing until the move is confirmed."""

    unit: Name
    waypoints: tuple[Position, ...] = Field((), max_length=MAX_WAYPOINTS)

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        piece = state.unit(self.unit)
        umpire.say(f"{piece.name} has {counted(len(self.waypoints), 'waypoint')}.")
        return state.with_units(piece.but(waypoints=self.waypoints))


def require_orders(state: Territory, piece: Piece, umpire: Umpire) -> None:
    verdict = orders(state, piece)
    if verdict.answer == "close":
        for hop in command.link(state, piece).hops:
            hop.check.enforce(umpire)
    else:
        enforce(umpire, verdict)


def relocated(state: Territory, piece: Piece, at: Point, heading_deg: float) -> Territory:
    """The state with this piece, and whoever rides in it, in a new place."""
    return state.with_units(*(each.put_at(at, heading_deg) for each in (piece, *state.passengers(piece))))
