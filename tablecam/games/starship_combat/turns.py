"""The round: tactics decide the order, and each side then acts with all its ships."""

from tablecam.games.starship_combat.codes import DiePool
from tablecam.games.starship_combat.outcome import ended, sides_fighting
from tablecam.games.starship_combat.ship import RoundRecord
from tablecam.games.starship_combat.state import Battle
from tablecam.rules.action import Action
from tablecam.rules.state import Name, Turn
from tablecam.rules.umpire import RefusedError, Umpire

_RULE = "The round"


class StartBattle(Action[Battle]):
    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if not state.in_set_up:
            raise RefusedError("The battle has started already.")
        umpire.require(len(sides_fighting(state)) > 1, "A battle needs ships on two sides.", _RULE)
        waiting = [ship.name for ship in state.units if ship.at is None]
        umpire.require(not waiting, f"Not on the table yet: {', '.join(waiting)}.", _RULE)
        return _next_round(state, umpire)


class EndTurn(Action[Battle]):
    side: Name = ""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if state.in_set_up or self.side != state.turn.side:
            raise RefusedError(f"It is not {self.side or 'that side'}'s turn.")
        umpire.require(not state.result, "The battle is over.", "The result")
        if not (waiting := sides_yet_to_act(state)):
            return _next_round(state, umpire)
        umpire.say(f"It is {waiting[0]}'s turn.")
        return state.but(turn=state.turn.but(side=waiting[0], order=state.turn_order))


class EndBattle(Action[Battle]):
    """Stop by agreement, and count what is left."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if state.in_set_up or state.result:
            raise RefusedError("No battle is going on.")
        return ended(state, umpire)


def sides_yet_to_act(state: Battle) -> list[str]:
    order, fighting = state.turn_order, sides_fighting(state)
    later = order[order.index(state.turn.side) + 1 :] if state.turn.side in order else ()
    return [side for side in later if side in fighting]


def _next_round(state: Battle, umpire: Umpire) -> Battle:
    fighting = sides_fighting(state)
    order = [side for side in state.turn_order if side in fighting]
    if state.house_rules.tactics_for_order and len(order) > 1:
        rolled = {side: _best_tactics(state, side).make(umpire, f"Tactics for {side}") for side in order}
        umpire.say(f"Tactics: {', '.join(f'{side} {total}' for side, total in rolled.items())}.")
        order.sort(key=lambda side: -rolled[side])
    turn = Turn(round=state.turn.round + 1, phase="battle", side=next(iter(order), ""), order=tuple(order))
    umpire.say(f"Round {turn.round}: {', then '.join(order) or 'no side can act'}.")
    return state.but(turn=turn, units=tuple(ship.but(this_round=RoundRecord()) for ship in state.units))


def _best_tactics(state: Battle, side: str) -> DiePool:
    rolls = (state.roll(ship.tactics) for ship in state.units_of(side) if state.can_act(ship))
    return max(rolls, key=lambda roll: roll.distribution.mean)
