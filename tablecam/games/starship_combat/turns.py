"""The round and the result, and a ship's actions: who may take one, and what they cost on skill rolls."""

from collections.abc import Iterator, Sequence

from tablecam.games.starship_combat.codes import DiePool
from tablecam.games.starship_combat.ship import RoundRecord, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Rule
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection
from tablecam.rules.turns import Presence, Turns
from tablecam.rules.umpire import Umpire

_ROUNDS_TO_REACH_A_PRIZE = 3
"""At a usual speed that is half a table."""


class BattleTurns(Turns[Battle, Ship]):
    rule = Rule.ROUND

    def presence(self, state: Battle, unit: Ship) -> Presence:
        if (condition := state.health(unit).condition) == "fighting":
            return Presence()
        return Presence("out", on_map=state.is_in_play(unit), whereabouts=condition)

    def is_contest(self, state: Battle) -> bool:
        return super().is_contest(state) and not self.is_taking_prizes(state)

    def is_taking_prizes(self, state: Battle) -> bool:
        """Whether the one side that is left plays on, to board disabled enemies."""
        if len(fighting := self.sides_fighting(state)) != 1:
            return False
        has_troops = any(ship.troops and state.can_act(ship) for ship in state.units_of(fighting[0]))
        enemies = (ship for ship in state.units if ship.side not in ("", *fighting, *state.conceded))
        return has_troops and any(state.health(ship).condition == "disabled" for ship in enemies)

    def why_last_round(self, state: Battle) -> str:
        if 0 < state.last_round <= state.turn.round:
            return f"the limit is round {state.last_round}"
        is_late = state.turn.quiet_rounds >= _ROUNDS_TO_REACH_A_PRIZE
        return "no enemy can fight" if is_late and self.is_taking_prizes(state) else ""

    def points(self, state: Battle, side: str) -> float:
        """The share of its starting hull that a side still has."""
        ships = _first_ships(state, side)
        at_start = sum(state.health(ship).hull_full * ship.fighters for ship in ships)
        return sum(_hull_kept(state, ship) for ship in ships if ship.side == side) / (at_start or 1)

    def points_in_words(self, points: float) -> str:
        return f"{points:.0%} of the fleet's hull is left"

    def order(self, state: Battle, umpire: Umpire) -> Sequence[str]:
        sides = self.sides_fighting(state)
        if not state.house_rules.tactics_for_order or len(sides) < 2:
            return sides
        rolled = {side: _best_tactics(state, side).make(umpire, f"Tactics for {side}") for side in sides}
        umpire.say(f"Tactics: {', '.join(f'{side} {total}' for side, total in rolled.items())}.")
        return sorted(sides, key=lambda side: -rolled[side])

    def end_turn_chores(self, state: Battle) -> Iterator[str]:
        if state.house_rules.tactics_for_order and self.sides_fighting(state)[-1:] == [state.turn.side]:
            yield "rolls tactics for the next round"

    def on_phase_start(self, state: Battle, umpire: Umpire) -> Battle:
        return state.but(units=tuple(ship.but(this_round=RoundRecord()) for ship in state.units))

    def on_round_end(self, state: Battle, umpire: Umpire) -> Battle:
        fighting = filter(state.can_act, state.units)
        return state.with_units(*(_absence_counted(state, ship, umpire) for ship in fighting))

    def on_end(self, state: Battle, umpire: Umpire) -> Battle:
        for side in state.all_sides:
            if lost := ships_destroyed(state, side):
                umpire.say(f"{side} lost {', '.join(ship.name for ship in lost)}.")
        return state


TURNS = BattleTurns()


def ships_destroyed(state: Battle, side: str) -> list[Ship]:
    ships = _first_ships(state, side)
    return [ship for ship in ships if ship.fighters_left <= 1 and state.health(ship).counts_as_destroyed]


def _first_ships(state: Battle, side: str) -> list[Ship]:
    """The ships that a side began with, whoever has them now."""
    return [ship for ship in state.units if (ship.taken_from or ship.side) == side]


def _hull_kept(state: Battle, ship: Ship) -> int:
    health = state.health(ship)
    if health.has_withdrawn:
        return 0
    untouched = health.hull_full * max(0, ship.fighters_left - 1)
    return untouched + (0 if health.counts_as_destroyed else health.hull_left)


def _best_tactics(state: Battle, side: str) -> DiePool:
    rolls = (state.roll(ship.tactics) for ship in state.units_of(side) if state.can_act(ship))
    return max(rolls, key=lambda roll: roll.distribution.mean)


def _absence_counted(state: Battle, ship: Ship, umpire: Umpire) -> Ship:
    is_away = bool(ship.side) and state.is_off_the_table(ship) and not any(ship.this_round.fired)
    ship = ship.but(rounds_away=ship.rounds_away + 1 if is_away else 0)
    if state.health(ship).has_withdrawn:
        umpire.record_loss(ship, "has stayed off the table, and withdraws")
    return ship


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
