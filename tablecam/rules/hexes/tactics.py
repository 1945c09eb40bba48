"""What the computer does alike in hex games: it keeps its models on the table, and off each other."""

import math
from collections.abc import Iterable
from typing import Generic

from tablecam.geometry.plane import Point
from tablecam.rules.hexes.map import H
from tablecam.rules.hexes.moves import G
from tablecam.rules.tactics import Tactics

_EDGE_MARGIN_HEXES = 0.5
"""So that the whole hex is on the table."""


class HexTactics(Tactics[G, H], Generic[G, H]):
    def free_spots(self, state: G, unit: H, spots: Iterable[Point]) -> list[Point]:
        """Those where the model can stand. If none is on the table, the one nearest to it."""
        spots = list(spots)
        on_table = [spot for spot in spots if state.is_on_table(spot, inside_by=_EDGE_MARGIN_HEXES)]
        if not on_table:
            return sorted(spots, key=lambda spot: math.dist(spot, state.table_centre))[:1]
        free = on_table
        for other in state.units:
            presence = self.rules.presence(state, other)
            if other.at and other.id != unit.id and presence.on_map and not presence.is_ordnance:
                # A model is often longer than a hex, and must not lie over another's tag.
                gap = 0.5 + max(*state.model_size(unit), *state.model_size(other)) / 2
                free = [spot for spot in free if math.dist(spot, other.at) > gap]
        return free or on_table
