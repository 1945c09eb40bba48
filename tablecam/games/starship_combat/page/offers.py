"""The buttons of a ship, and of a ship with a target."""

from collections.abc import Iterator
from typing import get_args

from tablecam.games.starship_combat.orders import Declare, RollSkill, SetMarkers, Skill, TakeShip, skill_roll
from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS
from tablecam.games.starship_combat.turns import actions_paid_for, is_free_to_act
from tablecam.rules.forms import choice, inputs_for
from tablecam.rules.views import Offer


def unit_offers(state: Battle, unit: Ship) -> Iterator[Offer]:
    markers = SetMarkers(unit=unit.id, markers=unit.markers)
    if is_free_to_act(state, unit):
        boardings = (offer for other in state.units for offer in target_offers(state, unit, other))
        yield from (offer for offer in boardings if offer.action.verdict(state).allows)
        if state.house_rules.declare_actions and not unit.this_round.has_rolled:
            declare = Declare(unit=unit.id, actions=min(actions_paid_for(unit) + 1, MAX_ACTIONS))
            detail = "To act again after firing. Each action more costs a die."
            yield Offer("Declare actions", declare, inputs_for(Declare, ["actions"]), detail)
        skills = {name: f"{name.capitalize()} {skill_roll(state, unit, name)}" for name in get_args(Skill)}
        inputs = (choice("skill", "Skill", skills), *inputs_for(RollSkill, ["difficulty"]))
        yield Offer("Roll a skill", RollSkill(unit=unit.id), inputs, "One action.", "rare")
    yield Offer("Set markers", markers, inputs_for(SetMarkers, ["markers"]), rank="rare")


def target_offers(state: Battle, unit: Ship, target: Ship) -> Iterator[Offer]:
    if target.side != unit.side and state.is_in_play(target) and not state.health(target).system_left:
        take = TakeShip(unit=unit.id, target=target.id)
        detail = f"One action, with troops, within {state.house_rules.boarding_range:g} cm."
        yield Offer(f"Take {target.name}", take, detail=detail, rank="main")
