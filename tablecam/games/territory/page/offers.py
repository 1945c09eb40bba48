"""The buttons for a side, a unit, and a unit with a target or a spot."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from tablecam.games.territory import aiming, building, combat, deployment, field, ground, movement, turns
from tablecam.games.territory.aiming import shots_left
from tablecam.games.territory.corrections import CallSight, CallStraddle, FitField, SetRoof
from tablecam.games.territory.deployment import FireOnArrival, HoldFire, Land, Reinforce, RollPlate
from tablecam.games.territory.movement import SetWaypoints
from tablecam.games.territory.state import MAX_WAYPOINTS, Piece, Sight, Territory
from tablecam.games.territory.tables import TroopKind
from tablecam.games.territory.turns import TURNS, CallTime
from tablecam.games.territory.vehicles import DOOR_STUDS, GetIn, GetOut, reach_to_door, spot_beside
from tablecam.geometry.plane import Point
from tablecam.rules.forms import Input, choice, inputs_for
from tablecam.rules.views import Offer, Rank, Viewer

SPOT = Input("at", "Where", "point")
_CORNERS = Input("corners", "The field's four corners", "points", "Tap all four, starting at plate A1.")
_KEEP = Input("keep_on_table", "Units and terrain stay put on the table", "toggle")
_FIT_INPUTS = (replace(_CORNERS, lowest=4, highest=4), replace(_KEEP, help="Otherwise they follow the grid."))
_PATH_HELP = "Tap each turn of its path. Then move it to the end."
_WAYPOINTS = Input("waypoints", "Waypoints", "points", _PATH_HELP, lowest=1, highest=MAX_WAYPOINTS)
_NEAR_A_LINE_STUDS = 3
_SHOTS_OFFERED = 2


def side_offers(state: Territory, viewer: Viewer) -> Iterator[Offer]:
    if state.result:
        return
    if state.in_set_up:
        if any(unit.side for unit in state.units):
            rank: Rank = "main" if turns.side_to_deploy(state) else "usual"
            detail = "Each unit drops on a rolled plate."
            yield Offer("Deploy by dice", deployment.StartDeployment(), (), detail, rank)
    elif state.is_deploying:
        yield from _in_deployment(state)
    else:
        yield from _quick_reinforcement(state, state.turn.side)
        if not TURNS.why_last_round(state):
            yield Offer("Call time", CallTime(), rank="rare", question="Make this round the last?")
    fit = FitField(keep_on_table=any(unit.stand for unit in state.units))
    yield Offer("Fit the field", fit, _FIT_INPUTS, "Tap its corners", "usual" if state.in_set_up else "rare")


def _in_deployment(state: Territory) -> Iterator[Offer]:
    if piece := turns.newcomer(state, landed=False):
        land = Land.to(piece, piece.pose)
        detail = "Or move it within its plate"
        yield Offer(f"Land {piece.name} here", land, (SPOT,), detail, "urgent", asks_first=False)
    elif shots := turns.ambushes(state):
        for shot in shots:
            detail = f"{shot.weapon.name} · {shot.attack.kill_chance:.0%} to kill {shot.target.name}"
            yield Offer(f"{shot.attacker.name} fires", FireOnArrival.of(shot), detail=detail, rank="urgent")
        for side in turns.sides_awaited(state):
            yield Offer(f"Hold {side}'s fire", HoldFire(side=side), rank="urgent")
    elif side := turns.side_to_deploy(state):
        waiting = turns.waiting(state, side)
        which = choice("unit", "Unit", {piece.id: piece.name for piece in waiting})
        roll, detail = RollPlate(unit=waiting[0].id), "Two dice give its column and row."
        yield Offer(f"Roll for {waiting[0].name}", roll, (which,), detail, "main", asks_first=False)
    else:
        return
    the_rest = deployment.DeployTheRest()
    yield Offer("Deploy all the rest", the_rest, inputs_for(type(the_rest)), rank="rare")


def _quick_reinforcement(state: Territory, side: str) -> Iterator[Offer]:
    prices = [(troop, building.price(state, troop)) for troop in deployment.fallen(state, side)]
    affordable = [(troop, price) for troop, price in prices if price <= state.score(side)]
    if affordable and (spot := deployment.entry_spot(state, affordable[0][0])):
        labels = {troop.id: f"{troop.name} · {price} points" for troop, price in affordable}
        action = Reinforce(unit=next(iter(labels)), at=spot)
        inputs = (choice("unit", "Replace", labels), replace(SPOT, help="On an edge plate that you hold."))
        yield Offer("Reinforce", action, inputs, f"{state.score(side)} points to spend")


def for_fallen(state: Territory, troops: list[Piece]) -> Iterator[Offer]:
    """For each of one side's fallen, a replacement whose role and gear the player chooses."""
    if not troops or any(TURNS.out_of_turn(state, side := troops[0].side)):
        return
    if (spot := deployment.entry_spot(state, troops[0])) is None:
        return
    costs = {kind: getattr(state.house, kind).cost for kind in get_args(TroopKind)}
    role = choice("kind", "Role", {kind: f"{kind.capitalize()} · {cost} CP" for kind, cost in costs.items()})
    weapons = {name: name for name in (deployment.SAME_WEAPONS, deployment.UNARMED)}
    weapons |= {name: f"{name} · {arm.cost} CP" for name, arm in deployment.armoury(state, side).items()}
    inputs = (role, choice("weapon", "Weapon", weapons), Input("radio", "Radio · 1 CP", "toggle"), SPOT)
    for troop in troops:
        action = Reinforce.parse({"unit": troop.id, "at": spot, "kind": troop.kind, "radio": troop.radio})
        detail = f"{building.price(state, troop)} points as it was"
        yield Offer(f"Replace {troop.name}", action, inputs, detail)


def unit_offers(state: Territory, unit: Piece) -> Iterator[Offer]:
    if unit.dead:
        yield from for_fallen(state, [unit] if unit.is_troop else [])
        return
    if state.is_deploying and unit in turns.waiting(state, turns.side_to_deploy(state)):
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


def target_offers(state: Territory, unit: Piece, target: Piece) -> Iterator[Offer]:
    if not (state.is_fielded(unit) and state.is_fielded(target)):
        return
    if unit.side == target.side:
        if target.is_vehicle and not unit.is_vehicle and _may_act(state, unit):
            yield _get_in(state, unit, target)
        return
    seen = aiming.sight(state, unit, target)
    for other in get_args(Sight):
        if other != seen:
            yield Offer(f"Call it {other}", CallSight(unit=unit.id, target=target.id, sight=other))


def spot_offers(state: Territory, unit: Piece, spot: Point) -> Iterator[Offer]:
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
