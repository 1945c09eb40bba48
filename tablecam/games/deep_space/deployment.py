"""Setting up: choosing the table's scale, putting the fleets down, and what must hold before the start."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

from pydantic import Field

from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import MAX_ALTITUDE, MAX_SPEED, Craft
from tablecam.games.deep_space.state import Battle, Ranges
from tablecam.games.deep_space.tables import Rule
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.lengths import INCH_MM
from tablecam.geometry.plane import Pose, turn_deg
from tablecam.rules.action import HostAction, PlacingAction
from tablecam.rules.legality import Objection, within
from tablecam.rules.state import Heading, Length
from tablecam.rules.umpire import Umpire

_SCALES = {"1 in": 1.0, "1/2 in": 0.5, "1 cm": 10 / INCH_MM, "1/4 in": 0.25, "1/8 in": 0.125}
_USUAL_RANGE = 36
_TURNS_OF_ROOM = 2


class Deploy(PlacingAction[Battle, Craft]):
    """Put a craft on the map, under way along its bow unless it is given another course."""

    speed: int = Field(0, ge=0, le=MAX_SPEED, title="Starting speed")
    course: Heading | None = Field(None, title="Course", description="In degrees. Blank for along the bow.")
    altitude: int = Field(0, ge=-MAX_ALTITUDE, le=MAX_ALTITUDE)

    @classmethod
    def of(cls, craft: Craft, pose: Pose) -> Self:
        """At the speed and altitude that it has on record, and with its course as far off the bow."""
        slip_deg = turn_deg(craft.heading, craft.course)
        course = (pose.heading_deg + slip_deg) % 360 if abs(slip_deg) > EPSILON else None
        motion = {"speed": int(craft.speed), "course": course, "altitude": craft.altitude}
        return cls.parse({"unit": craft.id, "at": pose.at, "heading": pose.heading_deg % 360, **motion})

    def deployed(self, craft: Craft) -> Craft:
        course = self.heading if self.course is None else self.course
        motion = {"speed": float(self.speed), "course": course % 360, "altitude": self.altitude}
        return craft.placed(self.pose).but(**motion)

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        if craft.at is not None and not state.in_set_up:
            yield Objection(f"{craft.name} is in play already.", Rule.DEPLOYMENT)
        yield from placement_objections(state, self.deployed(craft))

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{craft.name} deploys " + (f"at speed {self.speed}." if self.speed else "at rest."))
        return state.with_units(self.deployed(craft))


def top_start_speed(state: Battle, craft: Craft) -> int:
    if craft.is_station:
        return 0
    return min(state.max_start_speed, tables.DRONE_SPEED) if craft.kind == "drone" else state.max_start_speed


def placement_objections(state: Battle, craft: Craft) -> Iterator[Objection]:
    if not craft.is_vessel:
        return
    if craft.speed > (most := top_start_speed(state, craft)):
        yield Objection(f"{craft.name} may start at speed {most} at most.", Rule.DEPLOYMENT)
    if not state.deploy_gap:
        return
    for enemy in state.enemies_of(craft):
        if within(state.deploy_gap, 0, ranging.range_between(state, craft, enemy)) == "no":
            too_near = f"{craft.name} is within {state.deploy_gap:g} in of {enemy.name}."
            yield Objection(too_near, Rule.DEPLOYMENT)


def fleet_objections(state: Battle) -> Iterator[Objection]:
    for side in state.all_sides:
        for problem in building.fleet_problems(state, side):
            yield Objection(f"{side}: {problem}", Rule.BUILDING)
    for craft in filter(state.is_in_space, state.units):
        yield from placement_objections(state, craft)


class ScaleAdvice(NamedTuple):
    label: str
    scale: float
    ranges: Ranges
    reason: str


class SetScale(HostAction[Battle]):
    """Change the scale and leave everything where it stands on the table."""

    scale: Length = Field(ge=0.001, le=1000, title="Inches of table to one game inch")
    ranges: Ranges = Field("models", title="Measure ranges between")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ranges = self.ranges.replace("-", " ")
        umpire.say(f"One game inch is now {self.scale:.3g} in of table. Ranges: {ranges}.")
        options = state.options.but(ranges=self.ranges)
        return state.stretched(state.scale / self.scale).but(scale=self.scale, options=options)


def scale_advice(state: Battle) -> ScaleAdvice:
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
        return ScaleAdvice(label, scale, "scaled-hulls", reason)
    return ScaleAdvice(label, scale, "models", reason)
