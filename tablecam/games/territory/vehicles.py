"""Getting in and out of vehicles."""

from collections.abc import Iterator

import shapely

from tablecam.games.territory import aiming, building, movement
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import STUDS_PER_INCH, Rule
from tablecam.games.territory.turns import TURNS
from tablecam.geometry.plane import Point
from tablecam.rules.action import UnitAction
from tablecam.rules.legality import Limit, Objection, impossible
from tablecam.rules.state import Name, Position, range_error
from tablecam.rules.umpire import Umpire

DOOR_STUDS = STUDS_PER_INCH

_STEP_OUT_STUDS = 3
"""Within the doors' reach, with a stud to spare for the hand that puts it down."""
_SPOTS_ROUND = 16


class GetIn(UnitAction[Territory, Piece]):
    """Board a vehicle. Before the battle that is free, from anywhere."""

    vehicle: Name

    def objections_for(self, state: Territory, figure: Piece) -> Iterator[Objection]:
        vehicle = state.unit(self.vehicle)
        if figure.is_vehicle or not vehicle.is_vehicle or figure.side != vehicle.side:
            yield impossible("Only a figure can get in, and only into its own side's vehicle.", Rule.VEHICLES)
        are_near = state.in_set_up or (state.is_fielded(figure) and state.is_fielded(vehicle))
        if figure.dead or vehicle.dead or state.carrier(figure) or not are_near:
            yield impossible(f"{figure.name} cannot get into {vehicle.name} now.", Rule.VEHICLES)
        if len(state.passengers(vehicle)) >= building.seats(state, vehicle):
            yield Objection(f"{vehicle.name} has no free seat.", Rule.VEHICLES)
        if not state.in_set_up:
            yield from _has_no_whole_turn(state, figure)
            yield from reach_to_door(state, figure, vehicle, range_error(figure, vehicle)).objections()

    def apply_to(self, state: Territory, figure: Piece, umpire: Umpire) -> Territory:
        vehicle = state.unit(self.vehicle)
        _tell(umpire, figure, figure.at, vehicle.at, f"gets into {vehicle.name}")
        riding = figure.raised_to(0).but(aboard=vehicle.id, at=vehicle.at, stand=None, straddles=None)
        return state.with_units(riding.but(waypoints=(), spent=not state.in_set_up))


class GetOut(UnitAction[Territory, Piece]):
    """Leave a vehicle. Given again while the vehicle is still beside it, this only changes the spot."""

    at: Position | None = None
    """If empty, a good spot beside the vehicle."""

    def objections_for(self, state: Territory, figure: Piece) -> Iterator[Objection]:
        if (vehicle := state.carrier(figure) or just_left(state, figure)) is None:
            yield impossible(f"{figure.name} is in no vehicle.", Rule.VEHICLES)
        elif vehicle.at is None and not state.in_set_up:
            yield impossible(f"{vehicle.name} has yet to arrive.", Rule.VEHICLES)
        elif not state.in_set_up:
            if state.carrier(figure):
                yield from _has_no_whole_turn(state, figure)
            out = _on_foot(figure, vehicle, self.at or spot_beside(state, figure, vehicle))
            yield from movement.bars_to_standing(state, out, out.position)
            yield from reach_to_door(state, out, vehicle).objections()

    def apply_to(self, state: Territory, figure: Piece, umpire: Umpire) -> Territory:
        vehicle = state.carrier(figure) or just_left(state, figure)
        assert vehicle
        at = vehicle.at and (self.at or spot_beside(state, figure, vehicle))
        _tell(umpire, figure, vehicle.at, at, f"gets out of {vehicle.name}")
        out = _on_foot(figure, vehicle, at) if at else figure.but(aboard="", at=None)
        return state.with_units(out if state.in_set_up else out.but(spent=True, got_out_of=vehicle.id))


def just_left(state: Territory, figure: Piece) -> Piece | None:
    """The vehicle that it got out of this turn, unless that has driven off."""
    vehicle = state.find(figure.got_out_of)
    if vehicle and state.is_fielded(vehicle) and state.is_fielded(figure):
        return vehicle if reach_to_door(state, figure, vehicle).answer == "yes" else None
    return None


def reach_to_door(state: Territory, figure: Piece, vehicle: Piece, error: float = 0) -> Limit:
    """From the edge of the figure's base: the centre of one that carries a tag never gets near enough."""
    gap = float(shapely.distance(state.hull(figure), state.hull(vehicle)))
    subject = f"from {figure.name}'s base to {vehicle.name}"
    return Limit(gap, error, DOOR_STUDS, state.length_unit, Rule.VEHICLES, subject=subject)


def emptied(state: Territory, vehicle: Piece, umpire: Umpire) -> Territory:
    """The state with a doomed vehicle's passengers thrown clear."""
    for figure in state.passengers(vehicle):
        spot = spot_beside(state, figure, vehicle)
        _tell(umpire, figure, vehicle.at, spot, "is thrown clear")
        state = state.with_units(_on_foot(figure, vehicle, spot))
    return state


def spots_beside(state: Territory, figure: Piece, vehicle: Piece) -> list[Point]:
    rim = aiming.within(state, vehicle, _STEP_OUT_STUDS + min(state.model_size(figure)) / 2).exterior
    around = (rim.interpolate(step / _SPOTS_ROUND, normalized=True) for step in range(_SPOTS_ROUND))
    return [(round(spot.x, 2), round(spot.y, 2)) for spot in around]


def spot_beside(state: Territory, figure: Piece, vehicle: Piece) -> Point:
    return movement.best_spot(state, figure, spots_beside(state, figure, vehicle))


def _on_foot(figure: Piece, vehicle: Piece, at: Point) -> Piece:
    return figure.put_at(at, vehicle.heading).but(aboard="", map=vehicle.map, stand=None, error=0)


def _has_no_whole_turn(state: Territory, figure: Piece) -> Iterator[Objection]:
    yield from TURNS.out_of_turn(state, figure.side)
    if figure.has_acted:
        yield Objection(f"Getting in or out takes a whole turn, and {figure.name} has acted.", Rule.VEHICLES)
    yield from movement.lack_of_orders(state, figure)


def _tell(umpire: Umpire, figure: Piece, start: Point | None, end: Point | None, how: str) -> None:
    """Before deployment there may be no places, and so no move to record."""
    if start and end:
        umpire.record_move(figure, (start, end), how)
    else:
        umpire.say(f"{figure.name} {how}.")
