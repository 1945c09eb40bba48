"""A plan of flight, what it costs, and which rules it breaks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import MAX_CLIMB, MAX_SPEED, Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.steps import bend_steps, steps_between
from tablecam.games.deep_space.tables import Rule
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point, Pose, advance
from tablecam.model import Model
from tablecam.rules.legality import Objection
from tablecam.rules.state import Heading, Length
from tablecam.rules.wording import counted


class Plan(Model):
    """One stretch of a move, with at most one bend. The empty plan drifts."""

    thrust: int = Field(0, ge=-MAX_SPEED, le=MAX_SPEED, description="The change in speed. Below 0 brakes.")
    bend_deg: float = Field(
        0, ge=-180, le=180, title="Bend (degrees)", description="Below 0 is to the right."
    )
    bend_after: Length = Field(0, title="Distance before the bend")
    thrust_after_bend: bool = Field(False, title="Thrust after the bend")
    burn_heading: Heading | None = Field(
        None, title="Bow while the drive fires", description="Blank for the line of the course."
    )
    heading: Heading | None = Field(None, title="Bow at the end", description="Blank to leave it.")
    distance: Length | None = Field(
        None, title="Stop after", description="To fire between legs. Blank flies the whole move."
    )
    climb: int = Field(
        0, ge=-MAX_CLIMB, le=MAX_CLIMB, title="Change of climb", description="2 points a unit."
    )
    for_next_turn: bool = Field(False, title="Thrust after the last leg, to count from next turn")

    def flown_by(self, state: Battle, craft: Craft) -> "Flight":
        return Flight.of(craft, Allowance.of(state, craft), self)


@dataclass(frozen=True)
class Allowance:
    """What a craft may still spend this turn, and at what prices."""

    dp: int
    banked_dp: int
    bow_steps: int
    course_steps: int
    bend_price: int
    swing_price: int
    top_speed: int
    may_climb: bool
    is_at_rest: bool
    """It began the turn at rest and has not set off, so its course is open."""

    @classmethod
    def of(cls, state: Battle, craft: Craft) -> Self:
        done = craft.this_turn
        start_speed = int(craft.speed if done.start_speed is None else done.start_speed)
        dp, steps = (0, 0) if why_adrift(craft) else (craft.drive_points, craft.steps_a_turn)
        return cls(
            dp=max(0, dp - done.dp_spent),
            banked_dp=craft.banked_dp,
            bow_steps=max(0, steps - done.bow_steps),
            course_steps=max(0, steps - done.course_steps),
            bend_price=start_speed,
            swing_price=start_speed if state.options.swings_cost else 0,
            top_speed=max(tables.DRONE_SPEED, int(craft.speed)) if craft.kind == "drone" else MAX_SPEED,
            may_climb=state.options.altitude,
            is_at_rest=start_speed == craft.speed == 0,
        )

    def bill(self, thrust: int, course_steps: int, bow_steps: int) -> tuple[int, int]:
        """The DP that come from this turn's drive, and those that come from the bank."""
        bend_dp = course_steps * self.bend_price
        from_bank = min(bend_dp, self.banked_dp)
        return abs(thrust) + bow_steps * self.swing_price + bend_dp - from_bank, from_bank

    def covers(self, thrust: int, course_steps: int, bow_steps: int) -> bool:
        within_steps = course_steps <= self.course_steps and bow_steps <= self.bow_steps
        return within_steps and self.bill(thrust, course_steps, bow_steps)[0] <= self.dp


def why_adrift(craft: Craft) -> str:
    """Why it can do nothing but drift, or "" if it can manoeuvre."""
    if craft.is_wrecked:
        return f"{craft.name} is a wreck, and can only drift."
    if craft.is_station or craft.kind == "asteroid":
        return f"{craft.name} has no drive."
    if craft.engine_lost:
        return f"{craft.name} has lost its engine, and can only drift."
    has_helmsman = craft.crew_aboard or craft.marines_aboard or craft.aboard.can_steer(craft.hull.crew)
    if craft.hull.crew and not has_helmsman:
        return f"{craft.name} has nobody to fly it, and can only drift."
    if craft.hull.crew and craft.consoles_lost >= craft.hull.crew:
        return f"{craft.name} has no console left, and can only drift."
    return ""


def left_to_fly(craft: Craft, speed: float) -> float:
    """The path still to come this turn, were this its speed."""
    return 0.0 if craft.this_turn.moved else max(0.0, speed - craft.this_turn.flown)


def must_drift(state: Battle, craft: Craft) -> bool:
    """Whether it has a way to go before its turn may end. The program flies missiles by itself."""
    if not state.is_in_space(craft) or state.tug_of(craft) or craft.is_flown_by_program:
        return False
    has_yet_to_climb = state.options.altitude and craft.climb and craft.this_turn.start_speed is None
    return left_to_fly(craft, craft.speed) > EPSILON or bool(has_yet_to_climb)


@dataclass(frozen=True)
class Flight:
    """A plan, worked out for one craft."""

    craft: Craft
    allowance: Allowance
    plan: Plan
    path: tuple[Point, ...]
    length: float
    speed: int
    course: float
    heading: float
    burn_steps_off_line: int
    bow_steps: int
    course_steps: int
    drive_dp: int
    banked_dp: int

    @classmethod
    def of(cls, craft: Craft, allowance: Allowance, plan: Plan) -> Self:
        speed = max(0, min(MAX_SPEED, int(craft.speed) + plan.thrust))
        sets_off = allowance.is_at_rest and plan.thrust > 0
        first_course = _chosen_or(plan.burn_heading, craft.heading) if sets_off else craft.course
        last_course = first_course + plan.bend_deg
        line = last_course if plan.thrust_after_bend and not sets_off else first_course
        line += 180 * (plan.thrust < 0)
        burn = _chosen_or(plan.burn_heading, line) if plan.thrust else craft.heading
        heading = _chosen_or(plan.heading, burn)
        bow_steps = steps_between(craft.heading, burn) + steps_between(burn, heading)
        course_steps = bend_steps(plan.bend_deg)
        drive_dp, banked_dp = allowance.bill(plan.thrust, course_steps, bow_steps)
        length = left_to_fly(craft, craft.speed if plan.for_next_turn else speed)
        length = min(length, _chosen_or(plan.distance, length))
        before_bend = min(plan.bend_after, length)
        bend = advance(craft.position, first_course, before_bend)
        corners = (craft.position, bend, advance(bend, last_course, length - before_bend))
        return cls(
            craft,
            allowance,
            plan,
            path=tuple(point for point, _ in groupby(corners)),
            length=length,
            speed=speed,
            course=last_course % 360,
            heading=heading % 360,
            burn_steps_off_line=steps_between(burn, line) if plan.thrust else 0,
            bow_steps=bow_steps,
            course_steps=course_steps,
            drive_dp=drive_dp + tables.DP_PER_CLIMB * abs(plan.climb),
            banked_dp=banked_dp,
        )

    @property
    def dp(self) -> int:
        return self.drive_dp + self.banked_dp

    @property
    def end(self) -> Pose:
        return Pose(self.path[-1], self.heading)

    @property
    def is_legal(self) -> bool:
        return not any(self.objections())

    def objections(self) -> Iterator[Objection]:
        craft, left, plan = self.craft, self.allowance, self.plan
        if (self.dp or self.bow_steps or self.course_steps) and (reason := why_adrift(craft)):
            yield Objection(reason, Rule.DRIFT)
            return
        if self.drive_dp > left.dp:
            has = f"{left.dp}" + (f" and {self.banked_dp} banked" if self.banked_dp else "")
            is_the_bends_fault = self.course_steps and left.bend_price and abs(plan.thrust) <= left.dp
            rule = Rule.COURSE if is_the_bends_fault else Rule.THRUST
            takes = counted(self.dp, "drive point")
            yield Objection(f"That takes {takes}, and {craft.name} has {has}.", rule)
        if self.bow_steps > left.bow_steps:
            why = "Braking is done stern first, so the" if plan.thrust < 0 else "The"
            swing = f"bow would swing {self.bow_steps} steps; it has {left.bow_steps}."
            yield Objection(f"{why} {swing}", Rule.BOW)
        if self.course_steps > left.course_steps:
            yield Objection(f"The course may turn only {left.course_steps} more steps.", Rule.COURSE)
        if self.speed > left.top_speed:
            yield Objection(f"A drone cannot exceed speed {tables.DRONE_SPEED}.", Rule.SPEED)
        if plan.climb and not left.may_climb:
            yield Objection("This game has no altitude.", Rule.ALTITUDE)
        if self.burn_steps_off_line:
            way = "against" if plan.thrust < 0 else "along"
            yield Objection(f"That thrust needs the bow {way} the course.", Rule.THRUST)
        if craft.speed + plan.thrust < 0:
            yield Objection(f"{craft.name} can brake by {craft.speed:g} at most.", Rule.THRUST)

    def in_words(self) -> str:
        """What follows the ship's name: `speeds up to 12 and bears left`."""
        plan, deeds = self.plan, []
        if plan.thrust > 0:
            deeds.append(f"speeds up to {self.speed}")
        elif plan.thrust:
            deeds.append(f"slows to {self.speed}" if self.speed else "stops")
        if plan.bend_deg:
            way = "left" if plan.bend_deg > 0 else "right"
            deeds.append(f"bears {way}" if self.course_steps == 1 else f"turns {way}")
        if plan.climb:
            deeds.append("climbs" if plan.climb > 0 else "dives")
        if deeds:
            return " and ".join(deeds)
        if self.length:
            return f"drifts {round(self.length, 1):g} in"
        return "holds its place" if self.heading == self.craft.heading else "swings its bow"

    @property
    def moved(self) -> Craft:
        craft, done = self.craft, self.craft.this_turn
        is_first_leg = done.start_speed is None
        climb = max(-MAX_CLIMB, min(MAX_CLIMB, craft.climb + self.plan.climb))
        return craft.but(
            at=self.end.at,
            heading=self.heading,
            course=self.course,
            speed=float(self.speed),
            climb=climb,
            altitude=craft.altitude + (climb if self.allowance.may_climb and is_first_leg else 0),
            banked_dp=0 if self.course_steps else craft.banked_dp,
        ).noting(
            start_speed=craft.speed if is_first_leg else done.start_speed,
            flown=done.flown + self.length,
            dp_spent=done.dp_spent + self.drive_dp,
            bow_steps=done.bow_steps + self.bow_steps,
            course_steps=done.course_steps + self.course_steps,
            moved=done.moved or self.plan.for_next_turn,
        )


def _chosen_or(chosen: float | None, otherwise: float) -> float:
    return otherwise if chosen is None else chosen
