"""Getting in and out of vehicles."""

import shapely

from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point
from tablecam.rules.action import Action
from tablecam.rules.state import Name, Position, range_error
from tablecam.rules.territory import field, forces, ground, movement, sight, turns
from tablecam.rules.territory.state import Piece, Territory
from tablecam.rules.territory.tables import STUDS_PER_INCH
from tablecam.rules.umpire import RefusedError, Umpire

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
        has_room = len(state.passengers(vehicle)) < forces.seats(state, vehicle)
        umpire.require(has_room, f"{vehicle.name} has no free seat.", RULE)
        if not state.in_set_up:
            used_tape = _require_whole_turn(state, figure, umpire)
            error = 0 if used_tape else range_error(figure, vehicle)
            _require_at_door(state, sight.gap(state, figure, vehicle), error, umpire)
        umpire.say(f"{figure.name} gets into {vehicle.name}.")
        riding = figure.raised_to(0).but(aboard=vehicle.id, at=vehicle.at, stand=None, straddles=None)
        return state.with_units(riding.but(spent=not state.in_set_up))


class GetOut(Action[Territory]):
    unit: Name
    at: Position | None = None
    """If empty, a free spot beside the vehicle."""

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        figure = state.unit(self.unit)
        vehicle = state.carrier(figure)
        if vehicle is None:
            raise RefusedError(f"{figure.name} is in no vehicle.")
        umpire.say(f"{figure.name} gets out of {vehicle.name}.")
        if state.in_set_up and vehicle.at is None:
            return state.with_units(figure.but(aboard="", at=None))
        at = self.at or spot_beside(state, vehicle)
        if not state.in_set_up:
            _require_whole_turn(state, figure, umpire)
            _require_at_door(state, sight.gap_to_spot(state, vehicle, at), 0, umpire)
            umpire.require(field.plate_at(at), "That is off the field.", movement.RULE)
            umpire.require(not ground.is_in(state, "wall", at), "That is inside a wall.", "Terrain")
        return state.with_units(_on_foot(figure, vehicle, at).but(spent=not state.in_set_up))


def emptied(state: Territory, vehicle: Piece, umpire: Umpire) -> Territory:
    """The state with a doomed vehicle's passengers thrown clear."""
    for figure in state.passengers(vehicle):
        umpire.say(f"{figure.name} is thrown clear.")
        state = state.with_units(_on_foot(figure, vehicle, spot_beside(state, vehicle)))
    return state


def spot_beside(state: Territory, vehicle: Piece) -> Point:
    """The place by its doors that is on the field, out of walls, and farthest from other models."""
    rim = sight.within(state, vehicle, _STEP_OUT_STUDS).exterior
    around = (rim.interpolate(step / _SPOTS_ROUND, normalized=True) for step in range(_SPOTS_ROUND))
    others = shapely.MultiPoint([piece.position for piece in state.fielded if piece.id != vehicle.id])

    def merit(spot: Point) -> tuple[bool, bool, bool, float]:
        is_open = field.plate_at(spot) is not None and not ground.is_in(state, "wall", spot)
        room = 0.0 if others.is_empty else others.distance(shapely.Point(spot))
        return is_open, room > DOOR_STUDS, field.gap_to_line(spot) > field.STRADDLE_STUDS, room

    return max(((round(spot.x, 2), round(spot.y, 2)) for spot in around), key=merit)


def _on_foot(figure: Piece, vehicle: Piece, at: Point) -> Piece:
    return figure.put_at(at, vehicle.heading).but(aboard="", map=vehicle.map, stand=None, error=0)


def _require_whole_turn(state: Territory, figure: Piece, umpire: Umpire) -> bool:
    """Returns whether its command took a tape or a roll-off."""
    turns.enforce(turns.out_of_turn(state, figure.side), umpire)
    reason = f"Getting in or out takes a whole turn, and {figure.name} has acted."
    umpire.require(not figure.has_acted, reason, RULE)
    return movement.require_orders(state, figure, umpire)


def _require_at_door(state: Territory, gap: float, error: float, umpire: Umpire) -> None:
    gap = umpire.settle_range(gap, error, [DOOR_STUDS], state.length_unit)
    reason = f"That is {gap:.1f} studs from the vehicle, and the limit is {DOOR_STUDS}."
    umpire.require(gap <= DOOR_STUDS + EPSILON, reason, RULE)
