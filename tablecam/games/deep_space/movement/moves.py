"""The actions that move a craft."""

import math

from pydantic import Field

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, fuses, guidance
from tablecam.games.deep_space.movement.plans import (
    Allowance,
    Flight,
    Plan,
    left_to_fly,
    must_drift,
    steps_a_turn,
)
from tablecam.games.deep_space.result import with_result
from tablecam.games.deep_space.rulebook import Breach, Rule, enforce
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.geometry.plane import Point
from tablecam.rules.action import Action
from tablecam.rules.state import Name, Position
from tablecam.rules.umpire import RefusedError, Umpire


class Move(Plan, Action[Battle]):
    unit: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft = state.unit(self.unit)
        if craft.is_missile:
            raise RefusedError(f"{craft.name} is a missile: it is steered, and flies no plan.")
        enforce(umpire, *out_of_turn(state, craft), *hindrances(state, craft))
        umpire.require(state.options.altitude or not self.climb, "This game has no altitude.", Rule.ALTITUDE)
        return with_result(fly(state, craft, self, umpire), umpire)


class Steer(Action[Battle]):
    """Fly a mine or a guided missile by hand for one turn."""

    unit: Name
    to: Position

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        missile = state.unit(self.unit)
        if not missile.is_missile:
            raise RefusedError(f"{missile.name} is not a missile or a mine.")
        run, breaches = steering(state, missile, self.to)
        enforce(umpire, *out_of_turn(state, missile), *breaches)
        return with_result(flight.fly(state, run, umpire), umpire)


class BankDp(Action[Battle]):
    """Put this turn's unspent DP towards a course change that one turn cannot pay for."""

    unit: Name
    steps: int = Field(1, ge=1, le=6, title="Steps of the course change")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft = state.unit(self.unit)
        left, cost = Allowance.of(state, craft), self.steps * int(craft.speed)
        saved = min(left.dp, cost - craft.banked_dp)
        if saved <= 0:
            raise RefusedError(f"{craft.name} has " + ("banked all it needs." if left.dp else "no DP left."))
        enforce(umpire, *out_of_turn(state, craft), *hindrances(state, craft))
        umpire.require(
            cost > craft.drive_points, f"That costs {cost} DP, which one turn can pay.", Rule.BANKING
        )
        umpire.require(
            self.steps <= steps_a_turn(craft), "No course turns that far in one turn.", Rule.COURSE
        )
        umpire.say(
            f"{craft.name} banks {saved} DP, and has {craft.banked_dp + saved} of the {cost} it needs."
        )
        craft = craft.but(banked_dp=craft.banked_dp + saved)
        return state.with_units(craft.noting(dp_spent=craft.this_turn.dp_spent + saved))


class DriftTheRest(Action[Battle]):
    side: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        drifters = [craft for craft in state.units_of(self.side) if must_drift(state, craft)]
        if not drifters:
            raise RefusedError("No ship has any drifting left to do.")
        enforce(umpire, *out_of_turn(state, drifters[0]))
        return with_result(drift_all(state, self.side, umpire), umpire)


def hindrances(state: Battle, craft: Craft) -> list[Breach]:
    """Why its move is not its own to make."""
    if craft.destroyed:
        return [Breach(f"{craft.name} has been destroyed.", Rule.DAMAGE)]
    if host := state.host_of(craft):
        return [Breach(f"{craft.name} is docked to {host.name}. Undock first.", Rule.DOCKING)]
    if tug := state.tug_of(craft):
        return [Breach(f"{craft.name} is in tow, and moves with {tug.name}.", Rule.TRACTOR)]
    if craft.is_flown_by_program and not craft.is_missile:
        return [Breach(f"{craft.name} is flying at its target. Call it back first.", Rule.DRONES)]
    return []


def fly(state: Battle, craft: Craft, plan: Plan, umpire: Umpire) -> Battle:
    flown = Flight.of(craft, Allowance.of(state, craft), plan)
    enforce(umpire, *flown.breaches)
    moved = flown.craft_after(with_altitude=state.options.altitude)
    umpire.say(f"{craft.name}: {describe(flown)}.")
    if moved.altitude != craft.altitude:
        umpire.say(f"It is now at altitude {moved.altitude}.")
    state = carry_along(state.with_units(moved), craft, moved)
    for mover in (moved, *state.carried_by(moved)):
        if state.is_in_space(mover):
            path = [_shifted(point, moved.position, mover.position) for point in flown.path]
            state = fuses.run_past_fuses(state, mover.id, path, umpire)
    return state


def drift(state: Battle, craft: Craft, umpire: Umpire) -> Battle:
    return fly(state, craft, Plan(), umpire)


def drift_all(state: Battle, side: str, umpire: Umpire) -> Battle:
    for listed in state.units_of(side):
        if (craft := state.find(listed.id)) and must_drift(state, craft):
            state = drift(state, craft, umpire)
    return state


def carry_along(state: Battle, before: Craft, after: Craft) -> Battle:
    """Whatever is docked to a craft or in its tow keeps station with it."""
    rise = after.altitude - before.altitude
    return state.with_units(
        *(
            load.but(
                at=_shifted(load.position, before.position, after.position),
                course=after.course,
                speed=after.speed,
                altitude=load.altitude + rise,
            ).noting(flown=after.this_turn.flown if load.side == after.side else 0)
            for load in state.carried_by(after)
        )
    )


def steering(state: Battle, missile: Craft, to: Point) -> tuple[guidance.Run, list[Breach]]:
    """The run that ends at a spot. The program's own run is preferred, and then plain drift."""
    target, breaches = state.target_of(missile), hindrances(state, missile)
    if missile.this_turn.moved:
        breaches.append(Breach(f"{missile.name} has made its move this turn.", Rule.FLIGHT))
    run = guidance.next_run(state, missile, target)
    if math.dist(run.end, to) <= state.tolerance:
        return run, breaches
    velocity, wanted = complex(*missile.velocity), complex(*to) - complex(*missile.position)
    burn, most = abs(wanted - velocity), guidance.burn_left(missile)
    if not guidance.is_guided(missile):
        breaches.append(Breach(f"{missile.name} is unguided, and cannot be steered.", Rule.FLIGHT))
    elif burn > most + state.tolerance:
        breaches.append(
            Breach(f"That takes {burn:.1f} DP and fuel, and it can spend {most:.1f}.", Rule.FLIGHT)
        )
    elif burn <= state.tolerance:
        wanted = velocity
    else:
        wanted = velocity + (wanted - velocity) * min(1, most / burn)
    return guidance.run_at(state, missile, wanted, target), breaches


def describe(flown: Flight) -> str:
    """A flight in a few words: `thrust +5, bend 45° left, speed 13, 13 DP`."""
    plan, parts = flown.plan, []
    if plan.thrust:
        verb = f"thrust +{plan.thrust}" if plan.thrust > 0 else f"brake {-plan.thrust}"
        parts.append(verb + (" for next turn" if plan.for_next_turn else ""))
    if plan.bend_deg:
        parts.append(f"bend {abs(plan.bend_deg):.0f}° {'left' if plan.bend_deg > 0 else 'right'}")
    if plan.climb:
        parts.append(f"climb {plan.climb:+d}")
    if not parts and flown.length:
        parts.append(f"drift {flown.length:.3g} in")
    elif not parts:
        parts.append("hold" if flown.heading == flown.craft.heading else "swing the bow")
    if plan.thrust:
        parts.append(f"speed {flown.speed}")
    if not plan.for_next_turn and (to_go := left_to_fly(flown.craft, flown.speed) - flown.length) > 0.05:
        parts.append(f"{round(to_go, 1):g} in still to fly")
    return ", ".join([*parts, f"{flown.dp} DP"])


def _shifted(point: Point, origin: Point, new_origin: Point) -> Point:
    return (point[0] + new_origin[0] - origin[0], point[1] + new_origin[1] - origin[1])
