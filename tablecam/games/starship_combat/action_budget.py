"""Actions in a round: who may take one, and what they cost on skill rolls."""

from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS
from tablecam.rules.dice import Dice
from tablecam.rules.verdicts import Verdict


def actions_paid_for(ship: Ship) -> int:
    """The actions that a skill roll made now pays for, itself included."""
    return max(ship.this_round.declared, ship.this_round.actions + 1)


def action_penalty(state: Battle, ship: Ship) -> Dice:
    return Dice(-(actions_paid_for(ship) - 1) * state.house_rules.action_penalty)


def actions_left(state: Battle, ship: Ship) -> int | None:
    """`None` while the number is still open."""
    record = ship.this_round
    if state.house_rules.declare_actions and record.has_rolled:
        return max(0, record.declared - record.actions)
    return None


def moves_left(state: Battle, ship: Ship) -> int:
    allowed = max(0, state.house_rules.moves_per_round - ship.markers.moves - ship.this_round.moves)
    declared = actions_left(state, ship)
    return allowed if declared is None else min(allowed, declared)


def unfit(state: Battle, ship: Ship) -> Verdict | None:
    """Why the ship's damage keeps it from acting, if it does."""
    if (its_condition := state.health(ship).condition) == "fighting":
        return None
    return Verdict("no", f"{ship.name} is {its_condition}.", "Damage")


def out_of_turn(state: Battle, ship: Ship) -> Verdict | None:
    """Why the ship may take no action at this point of the battle, if it may not."""
    if state.result:
        return Verdict("no", "The battle is over.", "The result")
    if state.in_set_up:
        return Verdict("no", "The battle has not started.", "The round")
    if ship.side and state.turn.side not in ("", ship.side):
        return Verdict("no", f"It is {state.turn.side}'s turn.", "The round")
    if actions_left(state, ship) == 0:
        return Verdict("no", f"{ship.name} has taken every action that it declared.", "Actions")
    return None


def declaring(ship: Ship, actions: int) -> Ship:
    return ship.but(this_round=ship.this_round.but(declared=actions))


def after_actions(ship: Ship, count: int = 1, *, moves: bool = False) -> Ship:
    record = ship.this_round
    return ship.but(this_round=record.but(actions=record.actions + count, moves=record.moves + count * moves))


def after_skill_roll(ship: Ship) -> Ship:
    """One more action is taken, and the round's number is fixed at what the roll paid for."""
    record = ship.this_round.but(declared=min(actions_paid_for(ship), MAX_ACTIONS), has_rolled=True)
    return after_actions(ship.but(this_round=record))
