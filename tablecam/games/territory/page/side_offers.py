"""The buttons of a whole side: setting up, deploying, reinforcing and ending a turn."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from tablecam.games.territory import building, deployment, field, reinforcements, turns
from tablecam.games.territory.corrections import FitField
from tablecam.games.territory.deployment import (
    DeployTheRest,
    FireOnArrival,
    HoldFire,
    Land,
    RollPlate,
    StartBattle,
    StartDeployment,
)
from tablecam.games.territory.reinforcements import Reinforce
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import TroopKind
from tablecam.games.territory.turns import CallTime, EndTurn
from tablecam.rules.forms import Input, choice, inputs_for
from tablecam.rules.views import Offer

SPOT = Input("at", "Where", "point")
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
        yield Offer(f"Land {piece.name} here", land, (SPOT,), detail, "urgent", asks_first=False)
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
    prices = {piece.id: building.price(state, piece) for piece in reinforcements.fallen(state, side)}
    labels = {
        unit_id: f"{state.unit(unit_id).name} · {price} points"
        for unit_id, price in prices.items()
        if price <= state.score(side)
    }
    if labels and (spot := reinforcements.entry_spot(state, side)):
        action = Reinforce(unit=next(iter(labels)), at=spot)
        inputs = (choice("unit", "Replace", labels), replace(SPOT, help="On an edge plate that you hold."))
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
        SPOT,
    )
    action = Reinforce.parse({"unit": troop.id, "at": spot, "kind": troop.kind, "radio": troop.radio})
    yield Offer(f"Replace {troop.name}", action, inputs, f"{building.price(state, troop)} points as it was")
