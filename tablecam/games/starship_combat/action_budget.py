"""Actions in a round: who may take one, and what they cost on skill rolls."""

from collections.abc import Iterator

from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Rule
from tablecam.games.starship_combat.turns import TURNS
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection


def actions_paid_for(ship: Ship) -> int:
    """The actions that a skill roll made now pays for, itself included."""
    return max(ship.this_round.declared, ship.this_round.actions + 1)


def action_penalty(state: Battle, ship: Ship) -> Dice:
    return Dice(-(actions_paid_for(ship) - 1) * state.house_rules.action_penalty)


def actions_left(state: Battle, ship: Ship) -> int | None:
    """`None` while the number is still open."""
    is_fixed = state.house_rules.declare_actions and ship.this_round.has_rolled
    return max(0, ship.this_round.declared - ship.this_round.actions) if is_fixed else None


def moves_left(state: Battle, ship: Ship) -> int:
    allowed = max(0, state.house_rules.moves_per_round - ship.markers.moves - ship.this_round.moves)
    declared = actions_left(state, ship)
    return allowed if declared is None else min(allowed, declared)


def unfit(state: Battle, ship: Ship) -> Iterator[Objection]:
    if (condition := state.health(ship).condition) != "fighting":
        yield Objection(f"{ship.name} is {condition}.", Rule.DAMAGE)


def untimely(state: Battle, ship: Ship) -> Iterator[Objection]:
    """Why the ship may take no action at this point of the battle."""
    yield from TURNS.out_of_turn(state, ship.side)
    if actions_left(state, ship) == 0:
        yield Objection(f"{ship.name} has taken every action that it declared.", Rule.ACTIONS)


def is_free_to_act(state: Battle, ship: Ship) -> bool:
    return not any(untimely(state, ship)) and state.can_act(ship)


def after_actions(ship: Ship, count: int = 1, *, moves: bool = False) -> Ship:
    record = ship.this_round
    return ship.noting(actions=record.actions + count, moves=record.moves + (count if moves else 0))


def after_skill_roll(ship: Ship) -> Ship:
    """One more action is taken, and the round's number is fixed at what the roll paid for."""
    return after_actions(ship.noting(declared=min(actions_paid_for(ship), MAX_ACTIONS), has_rolled=True))
