"""The verdict on a stand that was put down, or on a move planned on the map."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablecam.games.deep_space import deployment, tables
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import fuses
from tablecam.games.deep_space.movement import moves, solver
from tablecam.games.deep_space.movement.plans import Allowance, Flight, Plan, left_to_fly
from tablecam.games.deep_space.page import overlays
from tablecam.games.deep_space.rulebook import Breach, Rule
from tablecam.games.deep_space.state import Battle
from tablecam.geometry.plane import Pose, advance
from tablecam.rules import shapes
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.verdicts import MoveVerdict, Placement, Verdict
from tablecam.rules.views import Offer
from tablecam.rules.wording import counted

_SLIP_DEG = 10
"""A bend this slight costs a whole step, and is likelier a slip of the hand than a wish."""


def judge(
    state: Battle, craft: Craft, placement: Placement, objections: Sequence[Breach] = ()
) -> MoveVerdict:
    """`objections` are breaches that have nothing to do with the flight itself, such as the turn."""
    if craft.is_missile:
        return _judge_steering(state, craft, placement, objections)
    flight, verdict, breaches = _ruling(state, craft, placement)
    if breaches := [*objections, *moves.hindrances(state, craft), *breaches]:
        verdict = breaches[0].verdict
    passed = _missiles_passed(state, flight)
    is_free_to_move = not objections and not moves.hindrances(state, craft)
    return MoveVerdict(
        verdict,
        summary=_summary(flight),
        end=flight.end,
        confirm=replace(flight_offer(state, "Confirm", flight), detail="", rank="main"),
        alternatives=tuple(_alternatives(state, flight, placement.pose, verdict)) if is_free_to_move else (),
        details=(*_details(flight), *(breach.reason for breach in breaches[1:])),
        warnings=tuple(_warnings(flight, passed)),
        shapes=tuple(_evidence(flight, passed, verdict.tone)),
        facts={
            "dp": flight.dp,
            "banked_dp_used": flight.banked_dp,
            "speed": flight.speed,
            "course": flight.course,
            "at": flight.end.at,
        },
    )


def judge_deployment(state: Battle, craft: Craft, placement: Placement) -> MoveVerdict:
    at, deploy = placement.pose.at, deployment.Deploy.of(craft, placement.pose)
    deployed = deploy.deployed(craft)
    breach = next(deployment.bars_to_deployment(state, deployed), None)
    verdict = breach.verdict if breach else Verdict("yes", rule=Rule.DEPLOYMENT.value)
    evidence = (
        [shapes.arrow([at, advance(at, deployed.course, craft.speed)], verdict.tone)] if craft.speed else []
    )
    if breach and state.deploy_gap:
        enemies = (other for other in state.in_space(craft.map) if state.are_enemies(craft, other))
        evidence += [overlays.range_ring(state, enemy, state.deploy_gap, "bad") for enemy in enemies]
    confirm = Offer("Confirm", deploy, deployment_inputs(state), rank="main", asks_first=False)
    summary = f"Deploy at speed {craft.speed:g}" if craft.speed else "Deploy at rest"
    return MoveVerdict(verdict, summary, placement.pose, confirm, shapes=tuple(evidence))


def after_move(state: Battle, craft: Craft, move: MoveVerdict) -> Craft:
    action = move.confirm.action if move.confirm else None
    if isinstance(action, moves.Move):
        flight = Flight.of(craft, Allowance.of(state, craft), action)
        return flight.craft_after(with_altitude=state.options.altitude)
    if isinstance(action, deployment.Deploy):
        return action.deployed(craft)
    return craft.but(at=move.end.at, heading=move.end.heading_deg)


def flight_offer(state: Battle, label: str, flight: Flight) -> Offer:
    """A button that flies it in one tap, with the plan under Change."""
    move = moves.Move(unit=flight.craft.id, **flight.plan.model_dump())
    rolls_dice = bool(_missiles_passed(state, flight))
    return Offer(label, move, plan_inputs(state), _summary(flight), rolls_dice=rolls_dice, asks_first=False)


def plan_inputs(state: Battle) -> tuple[Input, ...]:
    names = ["thrust", "bend_deg", "bend_after", "distance", "heading", "thrust_after_bend", "burn_heading"]
    return inputs_for(Plan, [*names, "for_next_turn", *["climb"] * state.options.altitude])


def deployment_inputs(state: Battle) -> tuple[Input, ...]:
    return inputs_for(deployment.Deploy, ["speed", "course", *["altitude"] * state.options.altitude])


def _ruling(state: Battle, craft: Craft, placement: Placement) -> tuple[Flight, Verdict, list[Breach]]:
    flight, breaches = _explanation(state, craft, placement.pose, 0)
    if not breaches:
        return flight, Verdict("yes", rule=Rule.STAND.value), []
    if placement.error:
        nearly, still_broken = _explanation(state, craft, placement.pose, placement.error)
        if not still_broken:
            reason = f"Legal only within the camera's error, ± {placement.error:.2f} in."
            return nearly, Verdict("close", reason, Rule.STAND.value), []
    return flight, breaches[0].verdict, breaches


def _explanation(state: Battle, craft: Craft, stand: Pose, slack: float) -> tuple[Flight, list[Breach]]:
    flight = solver.best_flight(state, craft, stand, slack)
    breaches = list(flight.breaches)
    is_explained = solver.fits(state, flight, stand.at, slack)
    if craft.this_turn.moved and not is_explained:
        breaches = [Breach(f"{craft.name}'s move is over for this turn.", Rule.TURN)]
    elif not breaches and not is_explained:
        breaches.append(Breach("No whole speed ends within the tolerance of the stand.", Rule.STAND))
    return flight, breaches


def _alternatives(state: Battle, flight: Flight, stand: Pose, verdict: Verdict) -> Iterator[Offer]:
    """What else a player may mean by a stand: a halt part way, or a move that the hand got wrong."""
    craft, offers = flight.craft, []
    halt = solver.leg_towards(state, craft, stand.at).but(heading=stand.heading_deg)
    leg = Flight.of(craft, flight.allowance, halt)
    if not leg.breaches and state.tolerance < leg.length < left_to_fly(craft, leg.speed) - state.tolerance:
        offers.append(flight_offer(state, "Stop here, then fly on", leg))
    if not verdict.allows and (nearest := solver.nearest_legal_flight(state, craft, stand)):
        offers.append(flight_offer(state, "Take the nearest legal move", nearest))
    elif verdict.allows and flight.allowance.bend_price and 0 < abs(flight.plan.bend_deg) < _SLIP_DEG:
        straight = Flight.of(craft, flight.allowance, flight.plan.but(bend_deg=0))
        if not straight.breaches:
            offers.append(flight_offer(state, "Keep the course instead", straight))
    for place, offer in enumerate(offers):
        yield replace(offer, inputs=(), rank="usual" if place or verdict.allows else "main")


def _missiles_passed(state: Battle, flight: Flight) -> list[Craft]:
    mover = flight.craft.but(heading=flight.heading)
    return [other for other in state.in_space(mover.map) if fuses.passing(state, mover, flight.path, other)]


def _summary(flight: Flight) -> str:
    words = moves.describe(flight)
    return words[0].upper() + words[1:]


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
        yield (
            f"Above speed {tables.SAFE_SPEED}: {tables.OVERSPEED_HULL_DAMAGE} damage to the ship and "
            f"{tables.OVERSPEED_CREW_DAMAGE} to everyone aboard, each turn."
        )
    for missile in missiles_passed:
        yield f"It passes within {missile.warhead.fuse_range} in of {missile.name}, which may go off."


def _evidence(flight: Flight, missiles_passed: list[Craft], tone: Tone) -> Iterator[Shape]:
    if len(flight.path) > 1:
        yield shapes.arrow(flight.path, tone, f"{flight.dp} DP")
    if flight.speed:
        onward = advance(flight.end.at, flight.course, flight.speed)
        yield shapes.line([flight.end.at, onward], "faint", dashed=True)
    for missile in missiles_passed:
        yield overlays.ring(missile.position, missile.warhead.fuse_range, "bad")


def _judge_steering(
    state: Battle, missile: Craft, placement: Placement, objections: Sequence[Breach]
) -> MoveVerdict:
    run, breaches = moves.steering(state, missile, placement.pose.at)
    breach = next(iter([*objections, *breaches]), None)
    verdict = breach.verdict if breach else Verdict("yes", rule=Rule.FLIGHT.value)
    burn = math.dist(missile.velocity, run.missile.velocity)
    confirm = Offer(
        "Confirm", moves.Steer(unit=missile.id, to=placement.pose.at), rank="main", rolls_dice=run.arrives
    )
    return MoveVerdict(
        verdict,
        f"Burn {burn:.1f} fuel, speed {run.missile.speed:.0f}" + (", and attack" if run.arrives else ""),
        Pose(run.end, run.missile.heading),
        confirm,
        shapes=(shapes.arrow([missile.position, run.end], verdict.tone),),
        facts={"dp": round(burn, 6), "speed": round(run.missile.speed, 6)},
    )
