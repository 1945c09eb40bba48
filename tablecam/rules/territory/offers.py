"""The buttons: for a whole side, for a unit, and for a unit with a target or a spot."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from tablecam.geometry.plane import Point
from tablecam.rules.forms import Input, choice, inputs_for
from tablecam.rules.territory import deployment, field, forces, ground, reinforcements, sight, turns
from tablecam.rules.territory.corrections import CallStraddle, FitField, SetRoof
from tablecam.rules.territory.deployment import (
    DeployTheRest,
    FireOnArrival,
    HoldFire,
    Land,
    RollPlate,
    StartBattle,
    StartDeployment,
)
from tablecam.rules.territory.reinforcements import Reinforce
from tablecam.rules.territory.sight import CallSight
from tablecam.rules.territory.state import Piece, Sight, Territory
from tablecam.rules.territory.tables import TroopKind
from tablecam.rules.territory.turns import CallTime, EndTurn
from tablecam.rules.territory.vehicles import DOOR_STUDS, GetIn, GetOut, spot_beside
from tablecam.rules.views import Offer

_SPOT = Input("at", "Where", "point")
_NEAR_A_LINE_STUDS = 3
_FIT_INPUTS = (
    Input(
        "corners",
        "The field's four corners",
        "points",
        "Tap all four, starting at plate A1.",
        lowest=4,
        highest=4,
    ),
    Input(
        "keep_on_table",
        "Units and terrain stay put on the table",
        "toggle",
        "Otherwise they follow the grid.",
    ),
)


def for_sides(state: Territory) -> Iterator[Offer]:
    if state.result:
        return
    if state.in_set_up:
        yield from _in_set_up(state)
    elif state.is_deploying:
        yield from _in_deployment(state)
    elif side := turns.side_to_play(state):
        plates = len(field.holdings(state).of(side))
        detail = f"Scores {plates}, making {state.score(side) + plates}"
        yield Offer(f"End {side}'s turn", EndTurn(side=side), detail=detail, rank="main")
        yield from _quick_reinforcement(state, side)
        if not turns.limit_reached(state):
            yield Offer("Call time", CallTime(), detail="This round is the last", rank="rare")
    fit = FitField(keep_on_table=any(unit.stand for unit in state.units))
    yield Offer("Fit the field", fit, _FIT_INPUTS, "Tap its corners", "usual" if state.in_set_up else "rare")


def _in_set_up(state: Territory) -> Iterator[Offer]:
    if not any(unit.side for unit in state.units):
        return
    yield Offer("Deploy by dice", StartDeployment(), detail="D20 for the order", rank="main", rolls_dice=True)
    if not deployment.side_to_deploy(state):
        yield Offer("Start as placed", StartBattle(), detail="D20 for the order", rolls_dice=True)


def _in_deployment(state: Territory) -> Iterator[Offer]:
    if piece := deployment.newcomer(state, landed=False):
        land = Land(unit=piece.id, at=piece.position, heading=piece.heading)
        detail = "Or move it within its plate"
        yield Offer(f"Land {piece.name} here", land, (_SPOT,), detail, "urgent", asks_first=False)
    elif shots := deployment.ambushes(state):
        for shot in shots:
            fire = FireOnArrival(unit=shot.attacker.id, target=shot.target.id, weapon=shot.weapon_index)
            detail = f"{shot.weapon.name} · {shot.attack.kill_chance:.0%} to kill {shot.target.name}"
            yield Offer(f"{shot.attacker.name} fires", fire, detail=detail, rank="urgent", rolls_dice=True)
        for side in dict.fromkeys(shot.attacker.side for shot in shots):
            yield Offer(f"Hold {side}'s fire", HoldFire(side=side), rank="urgent")
    elif side := deployment.side_to_deploy(state):
        waiting = deployment.waiting(state, side)
        which = choice("unit", "Unit", {piece.id: piece.name for piece in waiting})
        roll, detail = RollPlate(unit=waiting[0].id), "2D6: column and row"
        yield Offer(
            f"Roll for {waiting[0].name}", roll, (which,), detail, "main", rolls_dice=True, asks_first=False
        )
    else:
        yield Offer("Begin the battle", StartBattle(), rank="main")
        return
    yield Offer(
        "Deploy all the rest", DeployTheRest(), inputs_for(DeployTheRest), rank="rare", rolls_dice=True
    )


def _quick_reinforcement(state: Territory, side: str) -> Iterator[Offer]:
    prices = {piece.id: forces.price(state, piece) for piece in reinforcements.fallen(state, side)}
    labels = {
        unit_id: f"{state.unit(unit_id).name} · {price} points"
        for unit_id, price in prices.items()
        if price <= state.score(side)
    }
    if labels and (spot := reinforcements.entry_spot(state, side)):
        action = Reinforce(unit=next(iter(labels)), at=spot)
        inputs = (choice("unit", "Replace", labels), replace(_SPOT, help="On an edge plate that you hold."))
        yield Offer("Reinforce", action, inputs, f"{state.score(side)} points to spend")


def for_fallen(state: Territory, troop: Piece) -> Iterator[Offer]:
    """A replacement whose role and gear the player chooses."""
    spot = reinforcements.entry_spot(state, troop.side)
    if spot is None or not troop.is_troop or turns.out_of_turn(state, troop.side):
        return
    roles = {
        kind: f"{kind.capitalize()} · {getattr(state.house, kind).cost} CP" for kind in get_args(TroopKind)
    }
    weapons = {name: name for name in (reinforcements.SAME_WEAPONS, reinforcements.UNARMED)}
    weapons |= {
        name: f"{name} · {arm.cost} CP" for name, arm in reinforcements.armoury(state, troop.side).items()
    }
    inputs = (
        choice("kind", "Role", roles),
        choice("weapon", "Weapon", weapons),
        Input("radio", "Radio · 1 CP", "toggle"),
        _SPOT,
    )
    action = Reinforce.parse({"unit": troop.id, "at": spot, "kind": troop.kind, "radio": troop.radio})
    yield Offer(f"Replace {troop.name}", action, inputs, f"{forces.price(state, troop)} points as it was")


def for_unit(state: Territory, piece: Piece) -> Iterator[Offer]:
    if piece.dead:
        yield from for_fallen(state, piece)
        return
    if state.is_deploying and piece in deployment.waiting(state, deployment.side_to_deploy(state)):
        yield Offer("Roll for its plate", RollPlate(unit=piece.id), rank="main", rolls_dice=True)
    for rider in _free_riders(state, piece):
        ride = state.carrier(rider)
        if state.in_set_up or ride is None or ride.at is None:
            yield Offer(f"{rider.name} gets out", GetOut(unit=rider.id))
        else:
            get_out = GetOut(unit=rider.id, at=spot_beside(state, ride))
            yield Offer(f"{rider.name} gets out", get_out, (_SPOT,), "Its whole turn", asks_first=False)
    yield from _boardings(state, piece)
    if state.is_fielded(piece) and not piece.is_vehicle:
        yield from _calls(state, piece)


def for_target(state: Territory, piece: Piece, target: Piece) -> Iterator[Offer]:
    if not (state.is_fielded(piece) and state.is_fielded(target)):
        return
    if piece.side == target.side:
        if target.is_vehicle and not piece.is_vehicle and _may_act(state, piece):
            yield _get_in(state, piece, target)
        return
    seen = sight.sight(state, piece, target)
    other: Sight
    for other in get_args(Sight):
        if other != seen:
            yield Offer(f"Call it {other}", CallSight(unit=piece.id, target=target.id, sight=other))


def for_spot(state: Territory, piece: Piece, spot: Point) -> Iterator[Offer]:
    if state.is_fielded(piece) and sight.gap_to_spot(state, piece, spot) <= DOOR_STUDS:
        for rider in _free_riders(state, piece):
            yield Offer(f"{rider.name} gets out here", GetOut(unit=rider.id, at=spot), rank="main")


def _may_act(state: Territory, figure: Piece) -> bool:
    return state.in_set_up or not (figure.has_acted or turns.out_of_turn(state, figure.side))


def _free_riders(state: Territory, piece: Piece) -> list[Piece]:
    """A vehicle's passengers, or the piece itself if it is one, that may get out now."""
    riders = [piece] if state.carrier(piece) else state.passengers(piece)
    return [rider for rider in riders if _may_act(state, rider)]


def _get_in(state: Territory, figure: Piece, vehicle: Piece) -> Offer:
    detail = "" if state.in_set_up else "Its whole turn"
    return Offer(f"Get into {vehicle.name}", GetIn(unit=figure.id, vehicle=vehicle.id), detail=detail)


def _boardings(state: Territory, piece: Piece) -> Iterator[Offer]:
    own = [unit for unit in state.units_of(piece.side) if not (unit.dead or state.carrier(unit))]
    on_foot = {unit.id: unit.name for unit in own if not unit.is_vehicle}
    if piece.is_vehicle and state.in_set_up and on_foot:
        get_in = GetIn(unit=next(iter(on_foot)), vehicle=piece.id)
        yield Offer("Put a figure aboard", get_in, (choice("unit", "Figure", on_foot),))
    if piece.id not in on_foot or not _may_act(state, piece):
        return
    for vehicle in (unit for unit in own if unit.is_vehicle):
        are_fielded = state.is_fielded(piece) and state.is_fielded(vehicle)
        if state.in_set_up or (are_fielded and sight.gap(state, piece, vehicle) <= DOOR_STUDS + 1):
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
        is_likely = figure.tags or ground.is_in(state, "building", figure.position)
        detail = f"{roof.bricks:g} bricks up"
        yield Offer("On a roof", roof, height, detail, "usual" if is_likely else "rare", asks_first=False)
