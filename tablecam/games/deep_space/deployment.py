"""Setting up: putting the fleets down, and what must hold before the battle starts."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import MAX_ALTITUDE, MAX_SPEED, Craft
from tablecam.games.deep_space.rulebook import Rule
from tablecam.games.deep_space.state import Battle
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Pose, turn_deg
from tablecam.rules.action import UnitAction
from tablecam.rules.legality import Objection, within
from tablecam.rules.state import Heading, Position
from tablecam.rules.umpire import Umpire


class Deploy(UnitAction[Battle, Craft]):
    """Put a craft on the map, under way along its bow unless it is given another course."""

    at: Position
    heading: Heading = 0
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
        return craft.but(at=self.at, heading=self.heading % 360, **motion)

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


def undeployed(state: Battle) -> list[Craft]:
    return [craft for craft in state.units if not (craft.at or craft.is_gone or state.host_of(craft))]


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
