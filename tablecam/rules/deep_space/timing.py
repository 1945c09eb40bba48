"""Whose moment it is."""

from collections.abc import Iterator

from tablecam.rules.deep_space.craft import Craft
from tablecam.rules.deep_space.rulebook import Breach, Rule
from tablecam.rules.deep_space.state import Battle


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


def turn_order(state: Battle) -> tuple[str, ...]:
    """The order that was rolled, and then any side that has joined since."""
    return tuple(side for side in dict.fromkeys([*state.turn.order, *state.all_sides]) if side)


def has_had_a_turn(state: Battle, side: str) -> bool:
    order = turn_order(state)
    earlier = order[: order.index(state.turn.side)] if state.turn.side in order else ()
    return state.turn.round > 1 or side in earlier
