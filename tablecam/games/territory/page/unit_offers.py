"""The buttons for a unit, and for a unit with a target or a spot."""

from collections.abc import Iterator
from typing import get_args

from tablecam.games.territory import arrivals, combat, field, ground, movement, sight
from tablecam.games.territory.corrections import CallSight, CallStraddle, SetRoof
from tablecam.games.territory.deployment import RollPlate
from tablecam.games.territory.movement import SetWaypoints
from tablecam.games.territory.page.side_offers import SPOT, for_fallen
from tablecam.games.territory.shot import shots_left
from tablecam.games.territory.state import MAX_WAYPOINTS, Piece, Sight, Territory
from tablecam.games.territory.turns import TURNS
from tablecam.games.territory.vehicles import DOOR_STUDS, GetIn, GetOut, reach_to_door, spot_beside
from tablecam.geometry.plane import Point
from tablecam.rules.forms import Input, choice, inputs_for
from tablecam.rules.views import Offer

_PATH_HELP = "Tap each turn of its path. Then move it to the end."
_WAYPOINTS = Input("waypoints", "Waypoints", "points", _PATH_HELP, lowest=1, highest=MAX_WAYPOINTS)
_NEAR_A_LINE_STUDS = 3
_SHOTS_OFFERED = 2


def for_unit(state: Territory, unit: Piece) -> Iterator[Offer]:
    if unit.dead:
        yield from for_fallen(state, [unit] if unit.is_troop else [])
        return
    if state.is_deploying and unit in arrivals.waiting(state, arrivals.side_to_deploy(state)):
        yield Offer("Roll for its plate", RollPlate(unit=unit.id), rank="main")
    for rider in _free_riders(state, unit):
        ride = state.carrier(rider)
        if state.in_set_up or ride is None or ride.at is None:
            yield Offer(f"{rider.name} gets out", GetOut(unit=rider.id))
        else:
            get_out = GetOut(unit=rider.id, at=spot_beside(state, rider, ride))
            yield Offer(f"{rider.name} gets out", get_out, (SPOT,), "Its whole turn", asks_first=False)
    yield from _boardings(state, unit)
    if state.is_fielded(unit) and not any(TURNS.out_of_turn(state, unit.side)):
        yield from _best_shots(state, unit)
        yield from _waypoints(state, unit)
    if state.is_fielded(unit) and not unit.is_vehicle:
        yield from _calls(state, unit)


def for_target(state: Territory, unit: Piece, target: Piece) -> Iterator[Offer]:
    if not (state.is_fielded(unit) and state.is_fielded(target)):
        return
    if unit.side == target.side:
        if target.is_vehicle and not unit.is_vehicle and _may_act(state, unit):
            yield _get_in(state, unit, target)
        return
    seen = sight.sight(state, unit, target)
    for other in get_args(Sight):
        if other != seen:
            yield Offer(f"Call it {other}", CallSight(unit=unit.id, target=target.id, sight=other))


def for_spot(state: Territory, unit: Piece, spot: Point) -> Iterator[Offer]:
    for rider in _free_riders(state, unit) if state.is_fielded(unit) else []:
        if (get_out := GetOut(unit=rider.id, at=spot)).verdict(state).allows:
            yield Offer(f"{rider.name} gets out here", get_out)


def _best_shots(state: Territory, piece: Piece) -> Iterator[Offer]:
    """On a crowded field, these spare a hunt for the targets."""
    shots = sorted(shots_left(state, piece), key=lambda shot: (-shot.attack.kill_chance, shot.range))
    for shot in shots[:_SHOTS_OFFERED]:
        detail = f"{shot.attack.kill_chance:.0%} to kill · {shot.seen} · {shot.weapon.name}"
        label = f"Attack {shot.target.name}, {field.place_name(shot.target.position)}"
        yield Offer(label, combat.Fire.of(shot), detail=detail)


def _waypoints(state: Territory, piece: Piece) -> Iterator[Offer]:
    if piece.waypoints:
        yield Offer("Clear its waypoints", SetWaypoints(unit=piece.id))
    elif movement.may_move(state, piece):
        yield Offer("Set waypoints", SetWaypoints(unit=piece.id), (_WAYPOINTS,), rank="rare")


def _may_act(state: Territory, figure: Piece) -> bool:
    return state.in_set_up or not (figure.has_acted or any(TURNS.out_of_turn(state, figure.side)))


def _free_riders(state: Territory, piece: Piece) -> list[Piece]:
    """A vehicle's passengers, or the piece itself if it is one, that may get out now."""
    riders = [piece] if state.carrier(piece) else state.passengers(piece)
    return [rider for rider in riders if _may_act(state, rider)]


def _get_in(state: Territory, figure: Piece, vehicle: Piece) -> Offer:
    detail = "" if state.in_set_up else "Its whole turn"
    return Offer(f"Get into {vehicle.name}", GetIn(unit=figure.id, vehicle=vehicle.id), detail=detail)


def _boardings(state: Territory, piece: Piece) -> Iterator[Offer]:
    own = [unit for unit in state.units_of(piece.side) if not (unit.dead or state.carrier(unit))]
    walkers = {unit.id: unit.name for unit in own if not unit.is_vehicle}
    if piece.is_vehicle and state.in_set_up and walkers:
        get_in = GetIn(unit=next(iter(walkers)), vehicle=piece.id)
        yield Offer("Put a figure aboard", get_in, (choice("unit", "Figure", walkers),))
    if piece.id not in walkers or not _may_act(state, piece):
        return
    for vehicle in (unit for unit in own if unit.is_vehicle):
        are_fielded = state.is_fielded(piece) and state.is_fielded(vehicle)
        if state.in_set_up or (are_fielded and reach_to_door(state, piece, vehicle).length <= 2 * DOOR_STUDS):
            yield _get_in(state, piece, vehicle)


def _calls(state: Territory, figure: Piece) -> Iterator[Offer]:
    plates = field.plates_under(figure)
    if len(plates) > 1:
        yield Offer("Stands on one plate", CallStraddle(unit=figure.id, straddles=False))
    elif plates:
        is_near = field.gap_to_line(figure.position) < _NEAR_A_LINE_STUDS
        straddle = CallStraddle(unit=figure.id, straddles=True)
        yield Offer("Straddles the line", straddle, rank="usual" if is_near else "rare")
    height = inputs_for(SetRoof, ["bricks"])
    roof = SetRoof(unit=figure.id, bricks=state.last_roof_bricks)
    if figure.roof_mm:
        yield Offer("On the ground", SetRoof(unit=figure.id, bricks=0))
        yield Offer("Change its height", roof, height, rank="rare")
    else:
        is_likely = ground.is_in(state, "building", figure.position) or (figure.tags and not state.terrain)
        detail = f"{roof.bricks:g} bricks up"
        yield Offer("On a roof", roof, height, detail, "usual" if is_likely else "rare", asks_first=False)
