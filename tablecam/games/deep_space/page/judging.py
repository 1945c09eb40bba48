"""The verdict on a stand that was put down, or on a move planned on the map."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.deep_space import deployment, tables
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import fuses
from tablecam.games.deep_space.movement import edges, moves, piloting, solver
from tablecam.games.deep_space.movement.plans import Flight, Plan, left_to_fly, why_adrift
from tablecam.games.deep_space.page import overlays
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import Rule
from tablecam.geometry.plane import Pose, advance
from tablecam.rules import shapes
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.legality import Objection
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.verdicts import MoveVerdict, Placement, Verdict
from tablecam.rules.views import Offer, Stat
from tablecam.rules.wording import counted

_SLIP_DEG = 10
"""A bend this slight costs a whole step, and is likelier a slip of the hand than a wish."""


_REFUSALS: dict[str, str] = {
    Rule.THRUST: "Too far: {name} can reach the green area",
    Rule.COURSE: "Too sharp a turn for {name}'s engines",
    Rule.BOW: "{name} cannot swing its bow that far",
    Rule.DRIFT: "{name} can only drift",
    Rule.SPEED: "Too fast for a drone",
}
"""The headline for each rule that a flight can break."""


def judge_move(state: Battle, unit: Craft, placement: Placement) -> MoveVerdict:
    if unit.is_missile:
        return _judge_steering(state, unit, placement)
    flight, objections = _explained(state, unit, placement)
    objections = [*moves.control_objections(state, unit), *objections]
    cost = {"dp": flight.dp, "banked_dp_used": flight.banked_dp}
    verdict, mover = Verdict.of(objections, Rule.STAND), unit.but(heading=flight.heading)
    passed = [other for other in state.in_space(unit.map) if fuses.passing(state, mover, flight.path, other)]
    return MoveVerdict(
        verdict,
        summary=_summary(flight),
        end=flight.end,
        confirm=replace(flight_offer(state, "Confirm", flight), detail="", rank="main"),
        alternatives=tuple(_alternatives(state, flight, placement.pose, verdict)),
        details=(*_details(flight), *(objection.reason for objection in objections[1:])),
        warnings=(*_warnings(flight, passed), *_edge_warnings(state, flight)) if verdict.allows else (),
        shapes=tuple(_evidence(flight, passed, verdict.tone)),
        headline=_headline(flight, verdict),
        figure=_figure(flight),
        facts={**cost, "speed": flight.speed, "course": flight.course, "at": flight.end.at},
    )


def free_move(state: Battle, unit: Craft, placement: Placement) -> MoveVerdict:
    at, deploy = placement.pose.at, deployment.Deploy.of(unit, placement.pose)
    deployed, evidence = deploy.deployed(unit), []
    verdict = Verdict.of(deployment.placement_objections(state, deployed), Rule.DEPLOYMENT)
    if unit.speed:
        evidence.append(shapes.arrow([at, advance(at, deployed.course, unit.speed)], verdict.tone))
    if state.deploy_gap and not verdict.allows:
        for enemy in state.enemies_of(unit):
            evidence.append(overlays.arc(state, enemy, state.deploy_gap, "bad"))
    confirm = Offer("Confirm", deploy, deployment_inputs(state), rank="main", asks_first=False)
    summary = f"Deploy at speed {unit.speed:g}" if unit.speed else "Deploy at rest"
    headline = f"{unit.name} {'starts' if verdict.allows else 'cannot start'} here"
    return MoveVerdict(verdict, summary, placement.pose, confirm, shapes=tuple(evidence), headline=headline)


def after_move(state: Battle, unit: Craft, move: MoveVerdict) -> Craft:
    action = move.confirm.action if move.confirm else None
    if isinstance(action, moves.Move):
        return action.flown_by(state, unit).moved
    if isinstance(action, deployment.Deploy):
        return action.deployed(unit)
    return unit.placed(move.end)


def flight_offer(state: Battle, label: str, flight: Flight) -> Offer:
    """A button that flies it in one tap, with the plan under Change."""
    move = piloting.move_of(flight)
    return Offer(label, move, plan_inputs(state), f"It {flight.in_words()}.", asks_first=False)


def plan_inputs(state: Battle) -> tuple[Input, ...]:
    names = ["thrust", "bend_deg", "bend_after", "distance", "heading", "thrust_after_bend", "burn_heading"]
    return inputs_for(Plan, [*names, "for_next_turn", *(["climb"] if state.options.altitude else [])])


def deployment_inputs(state: Battle) -> tuple[Input, ...]:
    names = ["speed", "course", "altitude"] if state.options.altitude else ["speed", "course"]
    return inputs_for(deployment.Deploy, names)


def _explained(state: Battle, craft: Craft, placement: Placement) -> tuple[Flight, list[Objection]]:
    """The flight that a stand means, and what stands against it. The camera's error counts in its favour."""
    flight, objections = _explanation(state, craft, placement.pose, 0)
    if objections and placement.error:
        nearly, still_broken = _explanation(state, craft, placement.pose, placement.error)
        if not still_broken:
            reason = f"Legal only within the camera's error, ± {placement.error:.2f} in."
            return nearly, [Objection(reason, Rule.STAND, "close")]
    return flight, objections


def _explanation(state: Battle, craft: Craft, stand: Pose, slack: float) -> tuple[Flight, list[Objection]]:
    flight = solver.best_flight(state, craft, stand, slack)
    objections = list(flight.objections())
    is_explained = solver.fits(state, flight, stand.at, slack)
    if craft.this_turn.moved and not is_explained:
        objections = [Objection(f"{craft.name}'s move is over for this turn.", Rule.TURN)]
    elif not objections and not is_explained:
        objections.append(Objection("No whole speed ends within the tolerance of the stand.", Rule.STAND))
    return flight, objections


def _alternatives(state: Battle, flight: Flight, stand: Pose, verdict: Verdict) -> Iterator[Offer]:
    """What else a player may mean by a stand: a move that the hand got wrong, or a halt part way."""
    craft, left = flight.craft, flight.allowance
    if not verdict.allows and (nearest := solver.nearest_legal_flight(state, craft, stand)):
        yield replace(flight_offer(state, "Take the nearest legal move", nearest), inputs=(), rank="main")
    leg = Flight.of(craft, left, solver.leg_towards(state, craft, stand.at).but(heading=stand.heading_deg))
    if leg.is_legal and state.tolerance < leg.length < left_to_fly(craft, leg.speed) - state.tolerance:
        yield replace(flight_offer(state, "Stop here, then fly on", leg), inputs=())
    if verdict.allows and left.bend_price and 0 < abs(flight.plan.bend_deg) < _SLIP_DEG:
        straight = Flight.of(craft, left, flight.plan.but(bend_deg=0))
        if straight.is_legal:
            yield replace(flight_offer(state, "Keep the course instead", straight), inputs=())


def _headline(flight: Flight, verdict: Verdict) -> str:
    name = flight.craft.name
    if verdict.allows:
        return f"{name} {flight.in_words()}"
    if verdict.rule == Rule.BOW and flight.plan.thrust < 0:
        return f"To slow down, turn {name} about"
    return _REFUSALS.get(verdict.rule, "{name} cannot move there").format(name=name)


def _figure(flight: Flight) -> Stat:
    if flight.drive_dp > flight.allowance.dp > 0:
        return Stat("drive points", f"{flight.drive_dp} of {flight.allowance.dp}")
    return Stat("speed", str(flight.speed))


def _summary(flight: Flight) -> str:
    """The working in a few words: `Thrust +5, bend 45° left, speed 13, 13 DP`."""
    plan, parts = flight.plan, []
    if plan.thrust:
        parts.append(f"thrust +{plan.thrust}" if plan.thrust > 0 else f"brake {-plan.thrust}")
    if plan.bend_deg:
        parts.append(f"bend {abs(plan.bend_deg):.0f}° {'left' if plan.bend_deg > 0 else 'right'}")
    if plan.thrust:
        parts.append(f"speed {flight.speed}")
    words = f"{', '.join(parts) or flight.in_words()}, {flight.dp} DP"
    return words[0].upper() + words[1:]


def _edge_warnings(state: Battle, flight: Flight) -> Iterator[str]:
    ship = flight.moved
    if why_adrift(ship) or not ship.drive_points:
        return
    if edges.is_off_table(state, ship):
        yield f"{ship.name} ends off the table. If it stays away, it withdraws from the battle."
    elif edges.is_off_table(state, ship, edges.stopping_distance(ship.speed, ship.drive_points)):
        yield f"At this speed {ship.name} cannot stop before the table's edge."
    elif edges.is_off_table(state, ship, ship.speed):
        yield f"Next turn {ship.name} must brake or turn, to stay on the table."


def _details(flight: Flight) -> Iterator[str]:
    plan, left = flight.plan, flight.allowance
    if plan.thrust:
        leg = (" after the bend" if plan.thrust_after_bend else " before the bend") if plan.bend_deg else ""
        yield f"Speed {flight.craft.speed:g} → {flight.speed}{leg}: {abs(plan.thrust)} DP"
    if plan.bend_deg:
        steps, banked = flight.course_steps, f" ({flight.banked_dp} banked)" if flight.banked_dp else ""
        price = f"{counted(steps, 'step')} × speed {left.bend_price} = {steps * left.bend_price} DP"
        yield f"Bend after {plan.bend_after:.1f} in: {price}{banked}"
    if flight.bow_steps:
        price = f"{flight.bow_steps * left.swing_price} DP" if left.swing_price else "free"
        yield f"The bow swings {counted(flight.bow_steps, 'step')} of {left.bow_steps}: {price}"


def _warnings(flight: Flight, missiles_passed: list[Craft]) -> Iterator[str]:
    if flight.speed > tables.SAFE_SPEED:
        harm = f"{tables.OVERSPEED_HULL_DAMAGE} damage to the ship and {tables.OVERSPEED_CREW_DAMAGE}"
        yield f"Above speed {tables.SAFE_SPEED}: {harm} to everyone aboard, each turn."
    for missile in missiles_passed:
        yield f"It passes within {missile.warhead.fuse_range} in of {missile.name}, which may go off."


def _evidence(flight: Flight, missiles_passed: list[Craft], tone: Tone) -> Iterator[Shape]:
    if len(flight.path) > 1:
        yield shapes.arrow(flight.path, tone)
    if flight.speed:
        onward = advance(flight.end.at, flight.course, flight.speed)
        yield shapes.line([flight.end.at, onward], "faint", dashed=True)
    for missile in missiles_passed:
        yield shapes.ring(missile.position, missile.warhead.fuse_range, "bad")


def _judge_steering(state: Battle, missile: Craft, placement: Placement) -> MoveVerdict:
    run, objections = moves.steering(state, missile, placement.pose.at)
    verdict, burn = Verdict.of(objections, Rule.FLIGHT), math.dist(missile.velocity, run.missile.velocity)
    outcome = "reaches its target" if run.arrives else "flies on"
    return MoveVerdict(
        verdict,
        f"Burn {burn:.1f} fuel, speed {run.missile.speed:.0f}",
        Pose(run.end, run.missile.heading),
        Offer("Confirm", moves.Steer(unit=missile.id, to=placement.pose.at), rank="main"),
        shapes=(shapes.arrow([missile.position, run.end], verdict.tone),),
        facts={"dp": round(burn, 6), "speed": round(run.missile.speed, 6)},
        headline=f"{missile.name} {outcome if verdict.allows else 'cannot get there'}",
        figure=Stat("fuel burnt", f"{burn:.0f}"),
    )
