"""The buttons of a side, a ship, and a ship with a target."""

from collections.abc import Iterator
from typing import get_args

from tablecam.games.starship_combat.action_budget import actions_paid_for, out_of_turn
from tablecam.games.starship_combat.orders import Declare, RollSkill, SetMarkers, Skill, TakeShip, skill_roll
from tablecam.games.starship_combat.outcome import sides_fighting
from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS
from tablecam.games.starship_combat.turns import EndBattle, EndTurn, StartBattle, sides_yet_to_act
from tablecam.geometry.hulls import EPSILON
from tablecam.rules.forms import choice, inputs_for
from tablecam.rules.state import range_error
from tablecam.rules.views import Offer


def side_offers(state: Battle) -> Iterator[Offer]:
    if state.result:
        return
    tactics = state.house_rules.tactics_for_order
    if state.in_set_up:
        yield Offer("Start the battle", StartBattle(), rank="main", rolls_dice=tactics)
        return
    side, rolls_next = state.turn.side, tactics and not sides_yet_to_act(state)
    yield Offer(
        f"End {side}'s turn" if side else "End the round",
        EndTurn(side=side),
        detail="Then roll tactics." if rolls_next else "",
        rank="main",
        rolls_dice=rolls_next,
    )
    yield Offer("End the battle", EndBattle(), rank="rare" if len(sides_fighting(state)) > 1 else "usual")


def ship_offers(state: Battle, ship: Ship) -> Iterator[Offer]:
    is_free = state.can_act(ship) and not out_of_turn(state, ship)
    for other in _alongside(state, ship) if is_free else ():
        yield from target_offers(state, ship, other)
    if is_free and state.house_rules.declare_actions and not ship.this_round.has_rolled:
        declare = Declare(unit=ship.id, actions=min(actions_paid_for(ship) + 1, MAX_ACTIONS))
        detail = "To act again after firing."
        yield Offer("Declare actions", declare, inputs_for(Declare, ["actions"]), detail)
    yield Offer(
        "Set markers",
        SetMarkers(unit=ship.id, markers=ship.markers),
        inputs_for(SetMarkers, ["markers"]),
        rank="rare",
    )
    if is_free:
        skills = {
            skill: f"{skill.capitalize()} {skill_roll(state, ship, skill)}" for skill in get_args(Skill)
        }
        inputs = (choice("skill", "Skill", skills), *inputs_for(RollSkill, ["difficulty"]))
        yield Offer("Roll a skill", RollSkill(unit=ship.id), inputs, "One action.", "rare", rolls_dice=True)


def target_offers(state: Battle, ship: Ship, target: Ship) -> Iterator[Offer]:
    health = state.health(target)
    if target.side != ship.side and health.hull_left and not health.system_left:
        detail = f"One action, with troops, within {state.house_rules.boarding_range:g} cm."
        yield Offer(
            f"Take {target.name}", TakeShip(unit=ship.id, target=target.id), detail=detail, rank="main"
        )


def _alongside(state: Battle, ship: Ship) -> Iterator[Ship]:
    """The ships that its troops could cross to."""
    if ship.at is None or not ship.troops:
        return
    for other in state.units:
        if other.at is not None and other.map == ship.map:
            reach = state.house_rules.boarding_range + range_error(ship, other) + EPSILON
            if state.range_between(ship, other) <= reach:
                yield other
