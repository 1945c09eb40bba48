"""The buttons of a whole side: setting up, deploying, reinforcing and ending a turn."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from tablecam.games.territory import arrivals, building, deployment, reinforcements
from tablecam.games.territory.corrections import FitField
from tablecam.games.territory.deployment import DeployTheRest, FireOnArrival, HoldFire, Land, RollPlate
from tablecam.games.territory.reinforcements import Reinforce
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import TroopKind
from tablecam.games.territory.turns import TURNS, CallTime
from tablecam.rules.forms import Input, choice, inputs_for
from tablecam.rules.views import Offer, Rank, Viewer

SPOT = Input("at", "Where", "point")
_CORNERS = Input("corners", "The field's four corners", "points", "Tap all four, starting at plate A1.")
_KEEP = Input("keep_on_table", "Units and terrain stay put on the table", "toggle")
_FIT_INPUTS = (replace(_CORNERS, lowest=4, highest=4), replace(_KEEP, help="Otherwise they follow the grid."))


def for_sides(state: Territory, viewer: Viewer) -> Iterator[Offer]:
    if state.result:
        return
    if state.in_set_up:
        if any(unit.side for unit in state.units):
            rank: Rank = "main" if arrivals.side_to_deploy(state) else "usual"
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
    if piece := arrivals.newcomer(state, landed=False):
        land = Land(unit=piece.id, at=piece.position, heading=piece.heading)
        detail = "Or move it within its plate"
        yield Offer(f"Land {piece.name} here", land, (SPOT,), detail, "urgent", asks_first=False)
    elif shots := arrivals.ambushes(state):
        for shot in shots:
            detail = f"{shot.weapon.name} · {shot.attack.kill_chance:.0%} to kill {shot.target.name}"
            yield Offer(f"{shot.attacker.name} fires", FireOnArrival.of(shot), detail=detail, rank="urgent")
        for side in arrivals.sides_awaited(state):
            yield Offer(f"Hold {side}'s fire", HoldFire(side=side), rank="urgent")
    elif side := arrivals.side_to_deploy(state):
        waiting = arrivals.waiting(state, side)
        which = choice("unit", "Unit", {piece.id: piece.name for piece in waiting})
        roll, detail = RollPlate(unit=waiting[0].id), "Two dice give its column and row."
        yield Offer(f"Roll for {waiting[0].name}", roll, (which,), detail, "main", asks_first=False)
    else:
        return
    yield Offer("Deploy all the rest", DeployTheRest(), inputs_for(DeployTheRest), rank="rare")


def _quick_reinforcement(state: Territory, side: str) -> Iterator[Offer]:
    prices = [(troop, building.price(state, troop)) for troop in reinforcements.fallen(state, side)]
    affordable = [(troop, price) for troop, price in prices if price <= state.score(side)]
    if affordable and (spot := reinforcements.entry_spot(state, affordable[0][0])):
        labels = {troop.id: f"{troop.name} · {price} points" for troop, price in affordable}
        action = Reinforce(unit=next(iter(labels)), at=spot)
        inputs = (choice("unit", "Replace", labels), replace(SPOT, help="On an edge plate that you hold."))
        yield Offer("Reinforce", action, inputs, f"{state.score(side)} points to spend")


def for_fallen(state: Territory, troops: list[Piece]) -> Iterator[Offer]:
    """For each of one side's fallen, a replacement whose role and gear the player chooses."""
    if not troops or any(TURNS.out_of_turn(state, side := troops[0].side)):
        return
    if (spot := reinforcements.entry_spot(state, troops[0])) is None:
        return
    costs = {kind: getattr(state.house, kind).cost for kind in get_args(TroopKind)}
    role = choice("kind", "Role", {kind: f"{kind.capitalize()} · {cost} CP" for kind, cost in costs.items()})
    weapons = {name: name for name in (reinforcements.SAME_WEAPONS, reinforcements.UNARMED)}
    weapons |= {name: f"{name} · {arm.cost} CP" for name, arm in reinforcements.armoury(state, side).items()}
    inputs = (role, choice("weapon", "Weapon", weapons), Input("radio", "Radio · 1 CP", "toggle"), SPOT)
    for troop in troops:
        action = Reinforce.parse({"unit": troop.id, "at": spot, "kind": troop.kind, "radio": troop.radio})
        detail = f"{building.price(state, troop)} points as it was"
        yield Offer(f"Replace {troop.name}", action, inputs, detail)
