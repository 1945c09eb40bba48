"""Setting up: putting the fleets down, and what must hold before the battle starts."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import MAX_ALTITUDE, MAX_SPEED, Craft
from tablecam.games.deep_space.rulebook import Breach, Rule, enforce
from tablecam.games.deep_space.state import Battle
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Pose, turn_deg
from tablecam.rules.action import Action
from tablecam.rules.state import Heading, Name, Position
from tablecam.rules.umpire import Umpire


class Deploy(Action[Battle]):
    """Put a craft on the map, under way along its bow unless it is given another course."""

    unit: Name
    at: Position
    heading: Heading = 0
    speed: int = Field(0, ge=0, le=MAX_SPEED, title="Starting speed")
    course: Heading | None = Field(None, description="In degrees. Blank for along the bow.")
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

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft = state.unit(self.unit)
        may_deploy = state.in_set_up or craft.at is None
        umpire.require(may_deploy, f"{craft.name} is in play already.", Rule.DEPLOYMENT)
        enforce(umpire, *bars_to_deployment(state, self.deployed(craft)))
        umpire.say(f"{craft.name} deploys " + (f"at speed {self.speed}." if self.speed else "at rest."))
        return state.with_units(self.deployed(craft))


def top_start_speed(state: Battle, craft: Craft) -> int:
    if craft.is_station:
        return 0
    return min(state.max_start_speed, tables.DRONE_SPEED) if craft.kind == "drone" else state.max_start_speed


def undeployed(state: Battle) -> list[Craft]:
    return [
        craft for craft in state.units if craft.at is None and not (craft.is_wrecked or state.host_of(craft))
    ]


def bars_to_deployment(state: Battle, craft: Craft) -> Iterator[Breach]:
    if not craft.is_vessel:
        return
    if craft.speed > (most := top_start_speed(state, craft)):
        yield Breach(f"{craft.name} may start at speed {most} at most.", Rule.DEPLOYMENT)
    enemies = (
        other for other in state.in_space(craft.map) if other.is_vessel and state.are_enemies(craft, other)
    )
    for enemy in enemies if state.deploy_gap else ():
        if ranging.range_between(state, craft, enemy) < state.deploy_gap:
            yield Breach(f"{craft.name} is within {state.deploy_gap:g} in of {enemy.name}.", Rule.DEPLOYMENT)


def bars_to_starting(state: Battle) -> Iterator[Breach]:
    if len(state.all_sides) < 2 and not state.campaign.role_playing:
        yield Breach("A battle takes two sides.", Rule.DEPLOYMENT)
    for side in state.all_sides:
        for problem in building.inspect_side(state, side).problems:
            yield Breach(f"{side}: {problem}", Rule.BUILDING)
    if waiting := [craft.name for craft in undeployed(state) if craft.side]:
        yield Breach(f"Yet to deploy: {', '.join(waiting)}.", Rule.DEPLOYMENT)
    for craft in filter(state.is_in_space, state.units):
        yield from bars_to_deployment(state, craft)
