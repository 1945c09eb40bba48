"""Each side's colour, the same on the page, in print and on the demo's table."""

from itertools import cycle

from tablecam.rules.state import AnyState

NEUTRAL = "#aab2c0"

_BY_NAME = {
    "red": "#ff6b5e",
    "blue": "#5aa9ff",
    "yellow": "#ffd23f",
    "green": "#52d17c",
    "purple": "#c08bff",
    "orange": "#ff9f43",
    "cyan": "#46d9e0",
    "pink": "#ff8fc7",
    "white": "#f2f4f8",
}


def side_colours(state: AnyState) -> dict[str, str]:
    """A side named after a colour gets it; the others share out what is left."""
    named = {side: _BY_NAME[side.lower()] for side in state.all_sides if side.lower() in _BY_NAME}
    spare = cycle([colour for colour in _BY_NAME.values() if colour not in named.values()] or [NEUTRAL])
    return {side: named.get(side) or next(spare) for side in state.all_sides}
