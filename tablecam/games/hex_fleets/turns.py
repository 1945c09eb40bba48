"""A round: each side moves, shields are rolled, everyone fires, and the fire takes effect at once."""

from tablecam.games.hex_fleets.combat import raise_shields, take_hits, targets_of
from tablecam.games.hex_fleets.repairs import crew_points_earned, spend_remaining_points
from tablecam.games.hex_fleets.state import FIRE, MOVE, REPAIRS, Battle, Ship
from tablecam.rules.action import Action
from tablecam.rules.state import Name, Turn
from tablecam.rules.umpire import RefusedError, Umpire

RULE = "The round"


def unplaced(state: Battle) -> list[Ship]:
    return [ship for ship in state.units if ship.at is None and not ship.is_away]


def sides_with_shots(state: Battle) -> list[str]:
    """The sides that the round waits for."""
    firing = (side for side in state.fighting_sides if side not in state.done_firing)
    return [side for side in firing if any(targets_of(state, ship) for ship in state.units_of(side))]


def next_to_move(state: Battle) -> str | None:
    order = state.turn_order
    later = order[order.index(state.turn.side) + 1 :] if state.turn.side in order else order
    return next((side for side in later if side in state.fighting_sides), None)


class StartBattle(Action[Battle]):
    first: Name = ""
    """The side that moves first."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.require(state.turn.phase not in (MOVE, FIRE), "The battle has started already.", RULE)
        state = state.but(result="", withdrawn=(), fleet_repair_points={})
        if len(state.fighting_sides) < 2:
            raise RefusedError("A battle needs two sides with a ship each. Add ships under Forces.")
        waiting = ", ".join(ship.name for ship in unplaced(state))
        umpire.require(not waiting, f"Not on the table yet: {waiting}.", RULE)
        order = sorted(state.fighting_sides, key=lambda side: side != self.first)
        return _start_round(state.with_units(*(s.for_a_new_round() for s in state.units)), 1, order, umpire)


class EndMovement(Action[Battle]):
    side: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if state.turn.phase != MOVE:
            raise RefusedError("No side is moving just now.")
        umpire.require(self.side == state.turn.side, f"It is {state.turn.side}'s turn to move.", RULE)
        waiting = ", ".join(ship.name for ship in unplaced(state) if ship.returned and ship.side == self.side)
        umpire.require(not waiting, f"Put {waiting} back on the table first.", "Hyperdrive")
        umpire.say(f"{state.turn.side} is done moving.")
        return _pass_the_move(state, umpire)


class CeaseFire(Action[Battle]):
    """A side is done firing. The round ends when no side that has a shot is still at it."""

    side: Name = ""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if state.turn.phase != FIRE:
            raise RefusedError("No side is firing just now.")
        if self.side and self.side not in state.done_firing:
            umpire.say(f"{self.side} is done firing.")
            state = state.but(done_firing=(*state.done_firing, self.side))
        elif waiting := sides_with_shots(state):
            raise RefusedError(f"The round waits for {' and '.join(waiting)} to finish firing.")
        return state if sides_with_shots(state) else _end_round(state, umpire)


class Withdraw(Action[Battle]):
    """A side gives up the field. Its ships leave by hyperspace, and may be repaired afterwards."""

    side: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if state.turn.phase != MOVE or self.side not in state.fighting_sides:
            raise RefusedError("A side that is still fighting may withdraw while ships are moving.")
        umpire.say(f"{self.side} withdraws.")
        gone = (ship.but(in_hyperspace=True) for ship in state.units_of(self.side) if not ship.exploded)
        state = state.with_units(*gone).but(withdrawn=(*state.withdrawn, self.side))
        if len(state.fighting_sides) < 2:
            return _end_battle(state, umpire)
        return _pass_the_move(state, umpire) if self.side == state.turn.side else state


class NextBattle(Action[Battle]):
    """Back to set-up with the survivors, and whatever damage they still have."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.require(state.turn.phase == REPAIRS, "This battle is not over yet.", RULE)
        umpire.say("The survivors set up for another battle.")
        survivors = tuple(s.for_a_new_round().but(in_hyperspace=False) for s in state.units if not s.exploded)
        fresh = state.but(turn=Turn(), result="", withdrawn=(), fleet_repair_points={})
        return fresh.but(sides=state.all_sides, units=survivors)


def _start_round(state: Battle, number: int, order: list[str], umpire: Umpire) -> Battle:
    umpire.say(f"Round {number}: {order[0]} moves first.")
    return state.but(turn=Turn(round=number, phase=MOVE, side=order[0], order=tuple(order)), done_firing=())


def _pass_the_move(state: Battle, umpire: Umpire) -> Battle:
    if side := next_to_move(state):
        return state.but(turn=state.turn.but(side=side))
    state = spend_remaining_points(state, list(state.units), umpire)
    # Shields matter only to a ship that can be shot at, so no one is asked to roll for the others.
    threatened = {target.id for ship in state.units for target in targets_of(state, ship)}
    shielded = [raise_shields(ship, umpire) for ship in state.units if ship.id in threatened]
    state = state.with_units(*shielded).but(turn=state.turn.but(phase=FIRE, side=""), done_firing=())
    if threatened:
        umpire.say("Open fire.")
        return state
    umpire.say("No ship has a shot.")
    return _end_round(state, umpire)


def _end_round(state: Battle, umpire: Umpire) -> Battle:
    hit = [take_hits(ship, umpire) for ship in state.units]
    state = state.with_units(*(s.for_a_new_round().but(repair_points=crew_points_earned(s)) for s in hit))
    if len(state.fighting_sides) < 2:
        return _end_battle(state, umpire)
    # Moving last is an advantage, so it goes round.
    first, *others = state.turn_order
    order = [side for side in (*others, first) if side in state.fighting_sides]
    return _start_round(state, state.turn.round + 1, order, umpire)


def _end_battle(state: Battle, umpire: Umpire) -> Battle:
    winners = state.fighting_sides
    result = f"{winners[0]} wins in round {state.turn.round}." if winners else "A draw: no fleet is left."
    umpire.say(result)
    rested = state.with_units(*(ship.for_a_new_round() for ship in state.units))
    return rested.but(result=result, turn=state.turn.but(phase=REPAIRS, side=""), done_firing=())
