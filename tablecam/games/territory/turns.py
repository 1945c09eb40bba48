"""Turn order, scoring, and the four ways in which a game ends."""

from collections.abc import Sequence

from tablecam.games.territory.field import holdings
from tablecam.games.territory.state import BATTLE, Territory
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.state import Name, Turn
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Verdict, enforce

RULE = "Turns and scoring"
ALLOWED = Verdict("yes")

_ORDER_DIE = Dice(1, 20)
_LONGEST_TURN_S = 30 * 60
"""A longer turn was a break, or the game was closed overnight."""


def roll_for_order(sides: Sequence[str], umpire: Umpire) -> tuple[str, ...]:
    """Highest D20 first. Sides that tie roll again among themselves."""
    if len(sides) < 2:
        return tuple(sides)
    rolls = {side: umpire.roll(f"Turn order: {side}", _ORDER_DIE) for side in sides}
    ranks = (
        [side for side in sides if rolls[side] == roll] for roll in sorted(set(rolls.values()), reverse=True)
    )
    return tuple(side for tied in ranks for side in roll_for_order(tied, umpire))


def standing(state: Territory) -> list[str]:
    """The sides that have a figure alive, in turn order."""
    alive = {piece.side for piece in state.units if not (piece.dead or piece.is_vehicle)}
    return [side for side in state.turn_order if side in alive]


def side_to_play(state: Territory) -> str:
    sides = state.turn_order
    return state.turn.side if state.turn.side in sides else next(iter(sides), "")


def out_of_turn(state: Territory, side: str) -> Verdict | None:
    """Why this side may not act now."""
    if state.result:
        return Verdict("no", "The game is over.", RULE)
    if not state.in_battle:
        return Verdict("no", "The battle has not begun.", RULE)
    if side and side != side_to_play(state):
        return Verdict("no", f"It is {side_to_play(state)}'s turn.", RULE)
    return None


def begin_battle(state: Territory, umpire: Umpire) -> Territory:
    first = next(iter(standing(state)), "")
    umpire.say(f"The battle begins: {first} goes first.")
    turn = Turn(round=1, phase=BATTLE, side=first, order=state.turn_order)
    units = tuple(piece.rested() for piece in state.units)
    return state.but(turn=turn, units=units, arrival=None, turn_began_s=umpire.now_s)


def ended_if_one_stands(state: Territory, umpire: Umpire) -> Territory:
    sides = standing(state)
    if state.result or len(sides) > 1 or len(state.all_sides) < 2:
        return state
    return _ended(
        state, f"{sides[0]} wins: the last force standing." if sides else "A draw: no one stands.", umpire
    )


def limit_reached(state: Territory) -> str:
    """Why this round is the last, or nothing."""
    ending = state.ending
    if ending.points and any(state.score(side) >= ending.points for side in state.all_sides):
        return f"{ending.points} points are reached"
    if ending.rounds and state.turn.round >= ending.rounds:
        return f"the limit is round {ending.rounds}"
    if state.last_round or (ending.minutes and state.seconds_played >= ending.minutes * 60):
        return "time is up"
    return ""


class EndTurn(Action[Territory]):
    side: Name

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        if self.side not in state.all_sides:
            raise RefusedError(f"There is no side called {self.side}.")
        enforce(umpire, out_of_turn(state, self.side))
        plates = len(holdings(state).of(self.side))
        state = state.with_score(self.side, state.score(self.side) + plates)
        umpire.say(f"{self.side} ends its turn and scores {plates}, making {state.score(self.side)}.")
        state = ended_if_one_stands(_clocked(state, umpire.now_s), umpire)
        if state.result:
            return state
        sides, alive = state.turn_order, standing(state)
        later = [side for side in sides[sides.index(self.side) + 1 :] if side in alive]
        if not later and (reason := limit_reached(state)):
            return _ended(state, f"{_on_points(state)}: {reason}.", umpire)
        next_side = (later or alive or sides)[0]
        turn = state.turn.but(phase=BATTLE, side=next_side, round=state.turn.round + (not later))
        return state.but(turn=turn, units=tuple(piece.rested() for piece in state.units))


class CallTime(Action[Territory]):
    """Make this round the last."""

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        enforce(umpire, out_of_turn(state, ""))
        umpire.say("Time is called: this round is the last.")
        return state.but(last_round=True)


def _clocked(state: Territory, now_s: float) -> Territory:
    took_s = min(max(0.0, now_s - state.turn_began_s), _LONGEST_TURN_S) if state.turn_began_s else 0.0
    return state.but(seconds_played=state.seconds_played + took_s, turn_began_s=now_s)


def _on_points(state: Territory) -> str:
    held = holdings(state)
    merit = {side: (state.score(side), len(held.of(side))) for side in state.turn_order}
    best = max(merit.values())
    leaders = [side for side in merit if merit[side] == best]
    if len(leaders) > 1:
        return f"A draw on {best[0]} points between {', '.join(leaders)}"[:400]
    return f"{leaders[0]} wins with {best[0]} points"


def _ended(state: Territory, result: str, umpire: Umpire) -> Territory:
    umpire.say(result)
    return state.but(result=result, turn=state.turn.but(side=""))
