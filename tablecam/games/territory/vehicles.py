"""Getting in and out of vehicles."""

import shapely

from tablecam.games.territory import building, field, ground, movement, sight, turns
from tablecam.games.territory.ranges import RangeCheck, gravest
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import STUDS_PER_INCH
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point
from tablecam.rules.action import Action
from tablecam.rules.state import Name, Position, range_error
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Verdict, enforce

RULE = "Vehicles"
DOOR_STUDS = STUDS_PER_INCH

_STEP_OUT_STUDS = 3
_SPOTS_ROUND = 16


class GetIn(Action[Territory]):
    """Board a vehicle. Before the battle that is free, from anywhere."""

    unit: Name
    vehicle: Name

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        figure, vehicle = state.unit(self.unit), state.unit(self.vehicle)
        if figure.is_vehicle or not vehicle.is_vehicle or figure.side != vehicle.side:
            raise RefusedError("Only a figure can get in, and only into its own side's vehicle.")
        if figure.dead or vehicle.dead or state.carrier(figure):
            raise RefusedError(f"{figure.name} cannot get into {vehicle.name} now.")
        enforce(umpire, _no_room(state, vehicle))
        if not state.in_set_up:
            _require_whole_turn(state, figure, umpire)
            _reach_to_door(state, figure, vehicle, range_error(figure, vehicle)).enforce(umpire)
        umpire.say(f"{figure.name} gets into {vehicle.name}.")
        riding = figure.raised_to(0).but(
            aboard=vehicle.id, at=vehicle.at, stand=None, waypoints=(), straddles=None
        )
        return state.with_units(riding.but(spent=not state.in_set_up))


class GetOut(Action[Territory]):
    """Leave a vehicle. Given again while the vehicle is still beside it, this only changes the spot."""

    unit: Name
    at: Position | None = None
    """If empty, a free spot beside the vehicle."""

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        figure = state.unit(self.unit)
        vehicle = state.carrier(figure) or just_left(state, figure)
        if vehicle is None:
            raise RefusedError(f"{figure.name} is in no vehicle.")
        umpire.say(f"{figure.name} gets out of {vehicle.name}.")
        if state.in_set_up and vehicle.at is None:
            return state.with_units(figure.but(aboard="", at=None))
        at = self.at or spot_beside(state, figure, vehicle)
        out = on_foot(figure, vehicle, at)
        if state.in_set_up:
            return state.with_units(out)
        if state.carrier(figure):
            _require_whole_turn(state, figure, umpire)
        enforce(umpire, exit_verdict(state, out, vehicle))
        return state.with_units(out.but(spent=True, got_out_of=vehicle.id))


def just_left(state: Territory, figure: Piece) -> Piece | None:
    """The vehicle that it got out of this turn, unless that has driven off."""
    vehicle = state.find(figure.got_out_of)
    if vehicle and state.is_fielded(vehicle) and state.is_fielded(figure):
        return vehicle if door_gap(state, figure, vehicle) <= DOOR_STUDS + EPSILON else None
    return None


def door_gap(state: Territory, figure: Piece, vehicle: Piece) -> float:
    """From the edge of the figure's base: the centre of one that carries a tag never gets near enough."""
    return float(shapely.distance(state.hull(figure), state.hull(vehicle)))


def boarding_verdict(state: Territory, figure: Piece, vehicle: Piece) -> Verdict:
    """Whether the figure may get in from where it stands, on its own turn."""
    at_door = _reach_to_door(state, figure, vehicle, range_error(figure, vehicle)).verdict
    return gravest(_no_room(state, vehicle), _turn_begun(figure), movement.orders(state, figure), at_door)


def exit_verdict(state: Territory, figure: Piece, vehicle: Piece) -> Verdict:
    """Whether the figure stands where one may get out."""
    if field.plate_at(figure.position) is None:
        return Verdict("no", "That is off the field.", movement.RULE)
    if ground.is_in(state, "wall", figure.position):
        return Verdict("no", "That is inside a wall.", "Terrain")
    return _reach_to_door(state, figure, vehicle, 0).verdict


def emptied(state: Territory, vehicle: Piece, umpire: Umpire) -> Territory:
    """The state with a doomed vehicle's passengers thrown clear."""
    for figure in state.passengers(vehicle):
        umpire.say(f"{figure.name} is thrown clear.")
        state = state.with_units(on_foot(figure, vehicle, spot_beside(state, figure, vehicle)))
    return state


def spot_beside(state: Territory, figure: Piece, vehicle: Piece) -> Point:
    """The place by its doors that is on the field, out of walls, and farthest from other models."""
    rim = sight.within(state, vehicle, _STEP_OUT_STUDS + min(state.model_size(figure)) / 2).exterior
    around = (rim.interpolate(step / _SPOTS_ROUND, normalized=True) for step in range(_SPOTS_ROUND))
    others = shapely.MultiPoint([piece.position for piece in state.fielded if piece.id != vehicle.id])

    def merit(spot: Point) -> tuple[bool, bool, bool, float]:
        is_open = field.plate_at(spot) is not None and not ground.is_in(state, "wall", spot)
        room = 0.0 if others.is_empty else others.distance(shapely.Point(spot))
        return is_open, room > DOOR_STUDS, field.gap_to_line(spot) > field.STRADDLE_STUDS, room

    return max(((round(spot.x, 2), round(spot.y, 2)) for spot in around), key=merit)


def on_foot(figure: Piece, vehicle: Piece, at: Point) -> Piece:
    return figure.put_at(at, vehicle.heading).but(aboard="", map=vehicle.map, stand=None, error=0)


def _no_room(state: Territory, vehicle: Piece) -> Verdict | None:
    is_full = len(state.passengers(vehicle)) >= building.seats(state, vehicle)
    return Verdict("no", f"{vehicle.name} has no free seat.", RULE) if is_full else None


def _turn_begun(figure: Piece) -> Verdict | None:
    reason = f"Getting in or out takes a whole turn, and {figure.name} has acted."
    return Verdict("no", reason, RULE) if figure.has_acted else None


def _require_whole_turn(state: Territory, figure: Piece, umpire: Umpire) -> None:
    enforce(umpire, turns.out_of_turn(state, figure.side))
    enforce(umpire, _turn_begun(figure))
    movement.require_orders(state, figure, umpire)


def _reach_to_door(state: Territory, figure: Piece, vehicle: Piece, error: float) -> RangeCheck:
    subject = f"from {figure.name}'s base to {vehicle.name}"
    return RangeCheck(subject, door_gap(state, figure, vehicle), error, DOOR_STUDS, RULE)
