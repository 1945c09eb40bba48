"""Choosing a table scale that gives the fleets room to fly."""

import math
from typing import ClassVar, NamedTuple

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.state import Battle, Ranges
from tablecam.geometry.lengths import INCH_MM
from tablecam.geometry.plane import Point
from tablecam.rules.action import Action
from tablecam.rules.state import Length
from tablecam.rules.umpire import Umpire

_SCALES = {"1 in": 1.0, "1/2 in": 0.5, "1 cm": 10 / INCH_MM, "1/4 in": 0.25, "1/8 in": 0.125}
_USUAL_RANGE = 36
_TURNS_OF_ROOM = 2


class Advice(NamedTuple):
    label: str
    scale: float
    ranges: Ranges
    reason: str


class SetScale(Action[Battle]):
    """Change the scale and leave everything where it stands on the table."""

    HOST_ONLY: ClassVar[bool] = True

    scale: Length = Field(ge=0.001, le=1000, title="Inches of table to one game inch")
    ranges: Ranges = Field("models", title="Measure ranges between")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        stretch = state.scale / self.scale

        def stretched(point: Point) -> Point:
            return (point[0] * stretch, point[1] * stretch)

        ranges = self.ranges.replace("-", " ")
        umpire.say(f"One game inch is now {self.scale:.3g} in of table. Ranges: {ranges}.")
        return state.but(
            scale=self.scale,
            options=state.options.but(ranges=self.ranges),
            units=tuple(u.but(at=u.at and stretched(u.at), error=u.error * stretch) for u in state.units),
            terrain=tuple(area.but(outline=tuple(map(stretched, area.outline))) for area in state.terrain),
        )


def advice(state: Battle) -> Advice:
    """The largest handy scale at which the table holds the longest gun range and two turns of flight."""
    ships = [craft for craft in state.units if craft.is_vessel]
    ranges = [tables.GUNS[w.kind].range for ship in ships for w in ship.weapons if w.kind in tables.GUNS]
    longest = max(filter(math.isfinite, ranges), default=_USUAL_RANGE)
    pace = max((max(ship.speed, ship.drive_points) for ship in ships), default=0)
    room, table = longest + _TURNS_OF_ROOM * pace, max(state.layout.size_mm) / INCH_MM
    label = next((label for label, scale in _SCALES.items() if table / scale >= room), [*_SCALES][-1])
    scale = _SCALES[label]
    length = table / scale
    reason = f"The fleets need {room:.0f} in; at {label} to the inch the table is {length:.0f} in long."
    longest_model = max((ship.length for ship in ships), default=0) / scale
    if scale < 1 and longest_model > longest / 2:
        reason += f" A model would span {longest_model:.0f} in, so scale the hulls too."
        return Advice(label, scale, "scaled-hulls", reason)
    return Advice(label, scale, "models", reason)
