"""The actions that move a craft."""

import math
from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, fuses, guidance
from tablecam.games.deep_space.movement.plans import Allowance, Plan, left_to_fly, must_drift
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space.tables import Rule
from tablecam.geometry.plane import Point
from tablecam.rules.action import SideAction, UnitAction
from tablecam.rules.legality import Objection, impossible, within
from tablecam.rules.state import Position
from tablecam.rules.umpire import Umpire


class Move(Plan, UnitAction[Battle, Craft]):
    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        if craft.is_missile:
            yield impossible(f"{craft.name} is a missile: it is steered, and flies no plan.")
        yield from out_of_turn(state, craft.side)
        yield from control_objections(state, craft)
        yield from self.flown_by(state, craft).objections()

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        return fly(state, craft, self, umpire)


class Steer(UnitAction[Battle, Craft]):
    """Fly a mine or a guided missile by hand for one turn."""

    to: Position

    def objections_for(self, state: Battle, missile: Craft) -> Iterator[Objection]:
        if not missile.is_missile:
            yield impossible(f"{missile.name} is not a missile or a mine.")
        yield from out_of_turn(state, missile.side)
        yield from steering(state, missile, self.to)[1]

    def apply_to(self, state: Battle, missile: Craft, umpire: Umpire) -> Battle:
        run, _ = steering(state, missile, self.to)
        return flight.fly(state, run, umpire)


class BankDp(UnitAction[Battle, Craft]):
    """Put this turn's unspent DP towards a course change that one turn cannot pay for."""

    steps: int = Field(1, ge=1, le=6, title="Steps of the course change")

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        cost = self.steps * int(craft.speed)
        if not Allowance.of(state, craft).dp:
            yield impossible(f"{craft.name} has no drive points left.")
        if craft.banked_dp >= cost:
            yield impossible(f"{craft.name} has banked all it needs.")
        yield from out_of_turn(state, craft.side)
        yield from control_objections(state, craft)
        if cost <= craft.drive_points:
            yield Objection(f"That costs {cost} drive points, which one turn can pay.", Rule.BANKING)
        if self.steps > craft.steps_a_turn:
            yield Objection("No course turns that far in one turn.", Rule.COURSE)

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        cost = self.steps * int(craft.speed)
        saved = min(Allowance.of(state, craft).dp, cost - craft.banked_dp)
        craft = craft.but(banked_dp=craft.banked_dp + saved)
        umpire.say(f"{craft.name} banks {saved} drive points, and has {craft.banked_dp} of {cost}.")
        return state.with_units(craft.noting(dp_spent=craft.this_turn.dp_spent + saved))


class DriftTheRest(SideAction[Battle]):
    def objections(self, state: Battle) -> Iterator[Objection]:
        if not any(must_drift(state, craft) for craft in state.units_of(self.side)):
            yield impossible("No ship has any drifting left to do.")
        yield from out_of_turn(state, self.side)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        return drift_all(state, self.side, umpire)


class FlyMissiles(SideAction[Battle]):
    """Move a side's missiles now, rather than at the end of its turn."""

    def objections(self, state: Battle) -> Iterator[Objection]:
        if not flight.waiting_to_fly(state, self.side):
            yield impossible("No missile is waiting to fly.")
        yield from out_of_turn(state, self.side)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        return flight.fly_all(state, self.side, umpire)


def control_objections(state: Battle, craft: Craft) -> Iterator[Objection]:
    """Why its move is not its own to make."""
    yield from ranging.absence_objections(state, craft)
    if tug := state.tug_of(craft):
        yield Objection(f"{craft.name} is in tow, and moves with {tug.name}.", Rule.TRACTOR)
    elif craft.is_flown_by_program and not craft.is_missile:
        yield Objection(f"{craft.name} is flying at its target. Call it back first.", Rule.DRONES)


def is_free_to_move(state: Battle, craft: Craft) -> bool:
    return not any(control_objections(state, craft))


def fly(state: Battle, craft: Craft, plan: Plan, umpire: Umpire) -> Battle:
    flown = plan.flown_by(state, craft)
    moved = flown.moved
    umpire.record_move(moved, flown.path, flown.in_words(), flown.heading)
    if not plan.for_next_turn and (to_go := round(left_to_fly(moved, moved.speed), 1)):
        umpire.say(f"It has {to_go:g} in still to fly.")
    if moved.altitude != craft.altitude:
        umpire.say(f"It is now at altitude {moved.altitude}.")
    state = carry_along(state.with_units(moved), craft, moved)
    for mover in (moved, *state.carried_by(moved)):
        if state.is_in_space(mover):
            path = [_shifted(point, moved.position, mover.position) for point in flown.path]
            state = fuses.run_past_fuses(state, mover.id, path, umpire)
    return state


def drift_all(state: Battle, side: str, umpire: Umpire) -> Battle:
    for listed in state.units_of(side):
        if (craft := state.find(listed.id)) and must_drift(state, craft):
            state = fly(state, craft, Plan(), umpire)
    return state


def carry_along(state: Battle, before: Craft, after: Craft) -> Battle:
    """Whatever is docked to a craft or in its tow keeps station with it."""
    rise = after.altitude - before.altitude
    for load in state.carried_by(after):
        at = _shifted(load.position, before.position, after.position)
        carried = load.but(at=at, course=after.course, speed=after.speed, altitude=load.altitude + rise)
        flown = after.this_turn.flown if load.side == after.side else 0
        state = state.with_units(carried.noting(flown=flown))
    return state


def steering(state: Battle, missile: Craft, to: Point) -> tuple[guidance.Run, list[Objection]]:
    """The run that ends at a spot. The program's own run is preferred, and then plain drift."""
    target, objections = state.target_of(missile), list(control_objections(state, missile))
    if missile.this_turn.moved:
        objections.append(Objection(f"{missile.name} has made its move this turn.", Rule.FLIGHT))
    run = guidance.next_run(state, missile, target)
    if math.dist(run.end, to) <= state.tolerance:
        return run, objections
    velocity, wanted = complex(*missile.velocity), complex(*to) - complex(*missile.position)
    burn, most = abs(wanted - velocity), guidance.burn_left(missile)
    if not guidance.is_guided(missile):
        objections.append(Objection(f"{missile.name} is unguided, and cannot be steered.", Rule.FLIGHT))
    elif within(burn, 0, most + state.tolerance) == "no":
        objections.append(Objection(f"That takes {burn:.1f} fuel, and it can burn {most:.1f}.", Rule.FLIGHT))
    elif burn <= state.tolerance:
        wanted = velocity
    else:
        wanted = velocity + (wanted - velocity) * min(1, most / burn)
    return guidance.run_at(state, missile, wanted, target), objections


def _shifted(point: Point, origin: Point, new_origin: Point) -> Point:
    return (point[0] + new_origin[0] - origin[0], point[1] + new_origin[1] - origin[1])
