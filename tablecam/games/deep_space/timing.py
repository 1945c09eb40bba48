"""Whose moment it is."""

from collections.abc import Iterator

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.rulebook import Breach, Rule
from tablecam.games.deep_space.state import Battle


def out_of_turn(state: Battle, craft: Craft) -> Iterator[Breach]:
    """Why it may not act now. A neutral craft may act on anyone's turn."""
    if state.result:
        yield Breach("The battle is over.", Rule.TURN)
    elif state.in_set_up:
        yield Breach("The battle has not started yet.", Rule.TURN)
    elif craft.side not in ("", state.turn.side):
        yield Breach(f"It is {state.turn.side}'s turn.", Rule.TURN)


def is_its_turn(state: Battle, craft: Craft) -> bool:
    return not any(out_of_turn(state, craft))


def turns_until(state: Battle, side: str) -> int:
    """How many turns pass before a side's own. The neutrals have theirs at the end of the round."""
    seats = [*state.turn_order, ""]
    now, then = (seats.index(one) if one in seats else 0 for one in (state.turn.side, side))
    return (then - now) % len(seats)


def plays_later_this_round(state: Battle, side: str) -> bool:
    return 0 < turns_until(state, side) < turns_until(state, "")
