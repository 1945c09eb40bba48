"""Whose turn it is, and how long a side has to wait for its own."""

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.rules.turns import Turns

_TURNS: Turns[Battle, Craft] = Turns()
"""Timing needs none of the battle's hooks, and those import the actions that ask about it."""

out_of_turn = _TURNS.out_of_turn
headline = _TURNS.headline


def is_its_turn(state: Battle, craft: Craft) -> bool:
    return not any(out_of_turn(state, craft.side))


def turns_until(state: Battle, side: str) -> int:
    """How many turns pass before a side's own. The neutrals have theirs at the end of the round."""
    order = [*state.turn_order, ""]
    now, then = (order.index(one) if one in order else 0 for one in (state.turn.side, side))
    return (then - now) % len(order)


def plays_later_this_round(state: Battle, side: str) -> bool:
    return 0 < turns_until(state, side) < turns_until(state, "")
