"""Moving: in command, within the piece's Move and round what bars the way. And where to put a piece down."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import shapely
from pydantic import Field
from shapely import Geometry

from tablecam.games.territory import aiming, building, command, field, ground
from tablecam.games.territory.state import MAX_WAYPOINTS, Piece, Plate, Territory
from tablecam.games.territory.tables import STUDS_PER_INCH, Rule
from tablecam.games.territory.turns import TURNS
from tablecam.geometry.plane import Point
from tablecam.geometry.routes import Route
from tablecam.rules.action import UnitAction
from tablecam.rules.legality import Limit, Objection, allow, impossible
from tablecam.rules.state import MAX_DISTANCE, Heading, Length, Position
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

_LOOKS_AHEAD = 1.5
"""Routes are sought to this many times the Move that is left, to say by how much a move is too long."""
_OFFSETS_STUDS = sorted(product((0, -6, 6, -12, 12), repeat=2), key=lambda offset: math.hypot(*offset))
"""A grid over a plate, from its middle outwards, that keeps clear of its lines."""
_FINGER_ROOM_STUDS = 2


def full_move(state: Territory, piece: Piece) -> float:
    return building.profile(state, piece).move_inches * STUDS_PER_INCH


def move_left(state: Territory, piece: Piece) -> float:
    return 0.0 if piece.fired or piece.spent else max(0.0, full_move(state, piece) - piece.moved)


def bars_to_moving(state: Territory, piece: Piece) -> Iterator[Objection]:
    """Why it may not move at all, command aside."""
    if state.is_out(piece):
        yield Objection(f"{piece.name} is out of the fight.", Rule.MOVING)
    if vehicle := state.carrier(piece):
        yield Objection(f"It rides in {vehicle.name}, and has to get out first.", Rule.VEHICLES)
    if state.lacks_crew(piece):
        yield Objection("No one is aboard to drive it.", Rule.VEHICLES)
    if piece.spent:
        yield Objection("It has used its whole turn.", Rule.MOVING)
    elif piece.fired:
        yield Objection("It has attacked, which ends its move.", Rule.MOVING)


def bars_to_standing(state: Territory, piece: Piece, at: Point) -> Iterator[Objection]:
    if field.plate_at(at) is None:
        yield Objection("That is off the field.", Rule.MOVING)
    elif ground.is_barred(state, piece, at):
        yield Objection("Terrain bars that spot.", Rule.TERRAIN)


def lack_of_orders(state: Territory, piece: Piece) -> Iterator[Objection]:
    """A move that began in command may be finished out of it."""
    if piece.side and not piece.moved:
        yield from command.link(state, piece).objections()


def may_move(state: Territory, piece: Piece) -> bool:
    """Whether it has some Move left and may use it, whoever's turn it is."""
    is_able = move_left(state, piece) and not any(bars_to_moving(state, piece))
    return bool(is_able) and allow(lack_of_orders(state, piece))


def to_last_waypoint(state: Territory, piece: Piece) -> Route:
    """Straight legs through its waypoints. The rest of its move starts where they end."""
    if not piece.waypoints:
        return Route((piece.position,), 0.0)
    return ground.around(state, piece, math.inf).through(piece.waypoints)


def reachable(state: Territory, piece: Piece) -> Geometry | None:
    so_far = to_last_waypoint(state, piece)
    left = move_left(state, piece) - so_far.cost
    if left <= 0 or not may_move(state, piece):
        return None
    return field.FIELD.intersection(ground.around(state, piece.but(at=so_far.end), left).within(left))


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
        far = max(_LOOKS_AHEAD * self.left, math.dist(so_far.end, self.end))
        return so_far.then(ground.around(self.state, self.piece.but(at=so_far.end), far).cheapest(self.end))

    @property
    def left(self) -> float:
        return move_left(self.state, self.piece)

    @property
    def limit(self) -> Limit:
        subject, unit = f"{self.piece.name}'s move", self.state.length_unit
        return Limit(self.route.charge, self.error, self.left, unit, Rule.MOVING, subject=subject)

    def objections(self) -> Iterator[Objection]:
        """Why the piece cannot get there, whoever's turn it is."""
        bars = list(bars_to_moving(self.state, self.piece))
        yield from bars
        if any(field.plate_at(point) is None for point in (*self.piece.waypoints, self.end)):
            yield Objection("That is off the field.", Rule.MOVING)
        elif math.isinf(self.route.cost):
            yield Objection("Terrain bars the way.", Rule.TERRAIN)
        yield from lack_of_orders(self.state, self.piece)
        if not bars:
            yield from self.limit.objections()


class Move(UnitAction[Territory, Piece]):
    to: Position
    heading: Heading = 0
    error: Length = 0
    """How far the camera may be off about the move's length."""

    def objections_for(self, state: Territory, piece: Piece) -> Iterator[Objection]:
        if not state.is_fielded(piece):
            yield impossible(f"{piece.name} is not standing on the field.", Rule.MOVING)
        yield from TURNS.out_of_turn(state, piece.side)
        yield from Journey(state, piece, self.to, self.error).objections()

    def apply_to(self, state: Territory, piece: Piece, umpire: Umpire) -> Territory:
        journey = Journey(state, piece, self.to, self.error)
        cost = max(0, umpire.settle(journey.limit))
        how = f"moves {state.length_unit.show(cost)}, to {field.place_name(self.to)}"
        umpire.record_move(piece, journey.route.points, how, self.heading)
        return relocated(state, piece.but(moved=min(piece.moved + cost, MAX_DISTANCE)), self.to, self.heading)


class SetWaypoints(UnitAction[Territory, Piece]):
    """Say which way a piece's next move goes. It costs nothing until the move is confirmed."""

    waypoints: tuple[Position, ...] = Field((), max_length=MAX_WAYPOINTS)

    def apply_to(self, state: Territory, piece: Piece, umpire: Umpire) -> Territory:
        umpire.say(f"{piece.name} has {counted(len(self.waypoints), 'waypoint')}.")
        return state.with_units(piece.but(waypoints=self.waypoints))


def relocated(state: Territory, piece: Piece, at: Point, heading_deg: float) -> Territory:
    """The state with this piece, and whoever rides in it, in a new place."""
    return state.with_units(*(each.put_at(at, heading_deg) for each in (piece, *state.passengers(piece))))


def spots_on(plate: Plate) -> list[Point]:
    x, y = field.plate_centre(plate)
    return [(x + across, y + up) for across, up in _OFFSETS_STUDS]


def is_free(state: Territory, piece: Piece, spot: Point) -> bool:
    """Whether its model fits there. The rules let models overlap, but a real table does not."""
    room = min(state.model_size(piece)) / 2 + _FINGER_ROOM_STUDS
    others = aiming.fielded_near(state, piece.but(at=spot, aboard=""), room)
    return all(shapely.Point(spot).distance(state.hull(other)) > room for other in others)


def best_spot(state: Territory, piece: Piece, spots: Iterable[Point]) -> Point:
    """The first of the spots that do best by each of these tests, the most important first."""

    def merit(spot: Point) -> tuple[bool, bool, int, bool, bool]:
        placed = piece.but(at=spot, aboard="", dead=False)
        return (
            not any(bars_to_standing(state, piece, spot)),
            is_free(state, piece, spot),
            command.count_in_command(state, placed),
            field.gap_to_line(spot) > field.STRADDLE_STUDS,
            not ground.is_in(state, "building", spot),
        )

    return max(spots, key=merit)
