"""The buttons for a side, a craft, and a craft with a target or a spot."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.deep_space import deployment, orders, tables
from tablecam.games.deep_space.combat import guns, ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, launching
from tablecam.games.deep_space.movement import docking, edges, moves, solver
from tablecam.games.deep_space.movement.plans import Allowance, left_to_fly, must_drift, why_adrift
from tablecam.games.deep_space.page import judging
from tablecam.games.deep_space.state import Battle, is_its_turn
from tablecam.geometry.plane import Point
from tablecam.rules.forms import choice, inputs_for, number
from tablecam.rules.views import Offer, Viewer
from tablecam.rules.wording import those_that_apply


def side_offers(state: Battle, viewer: Viewer) -> Iterator[Offer]:
    side = state.turn.side
    if state.in_set_up:
        yield from _rescaling(state)
    elif not state.result:
        if any(must_drift(state, craft) for craft in state.units_of(side)):
            yield Offer("Drift the rest", moves.DriftTheRest(side=side), detail="Same speed, same course.")
        if flight.has_missiles_to_fly(state, side):
            yield Offer("Fly missiles", moves.FlyMissiles(side=side), rank="rare")


def unit_offers(state: Battle, unit: Craft) -> Iterator[Offer]:
    if unit.at is None or unit.is_gone:
        return
    if state.in_set_up and not (unit.is_missile or unit.is_station):
        deploy, most = deployment.Deploy.of(unit, unit.pose), deployment.top_start_speed(state, unit)
        yield Offer("Starting speed", deploy, judging.deployment_inputs(state), f"{most} at most.")
    if is_its_turn(state, unit):
        if not unit.is_missile and moves.is_free_to_move(state, unit):
            yield from _manoeuvres(state, unit)
        yield from _casting_off(state, unit)
    if unit.is_afloat:
        yield from _orders(state, unit)


def target_offers(state: Battle, unit: Craft, target: Craft) -> Iterator[Offer]:
    are_in_space = unit.at and target.at and not any(ranging.meeting_objections(state, unit, target))
    if not (are_in_space and is_its_turn(state, unit)):
        return
    is_near = ranging.range_between(state, unit, target) <= 2 * tables.DOCKING_RANGE
    if unit.is_afloat and target.is_vessel and is_near:
        yield Offer("Dock", docking.Dock(unit=unit.id, target=target.id))
    if unit.has("tractor-beam"):
        pull = inputs_for(docking.Tractor, ["pull"]) if docking.keeps_pace(unit, target) else ()
        yield Offer("Tractor beam", docking.Tractor(unit=unit.id, target=target.id), pull)
    is_loaded_drone = unit.kind == "drone" and not why_adrift(unit) and flight.payload(state, unit)
    if is_loaded_drone and target.side != unit.side and target.id != unit.target:
        send = launching.SendDrone(unit=unit.id, target=target.id)
        yield Offer("Send the drone at it", send, detail="It fires its whole load on arrival.")


def spot_offers(state: Battle, unit: Craft, spot: Point) -> Iterator[Offer]:
    if unit.at and is_its_turn(state, unit) and not unit.is_missile and moves.is_free_to_move(state, unit):
        leg = solver.leg_towards(state, unit, spot).flown_by(state, unit)
        if leg.length and leg.is_legal:
            yield judging.flight_offer(state, "Fly a leg to here", leg)


def _rescaling(state: Battle) -> Iterator[Offer]:
    advice = deployment.scale_advice(state)
    has_oversized_hulls = advice.ranges != "models" and state.options.ranges == "models"
    if state.units and (has_oversized_hulls or not math.isclose(advice.scale, state.scale)):
        action = deployment.SetScale(scale=advice.scale, ranges=advice.ranges)
        inputs = inputs_for(deployment.SetScale)
        yield Offer(f"Use a scale of {advice.label}", action, inputs, advice.reason, asks_first=False)


def _manoeuvres(state: Battle, craft: Craft) -> Iterator[Offer]:
    drift, left = moves.Move(unit=craft.id), Allowance.of(state, craft)
    if must_drift(state, craft):
        to_go = left_to_fly(craft, craft.speed)
        question = f"Let {craft.name} drift off the table?" if edges.is_drifting_off(state, craft) else ""
        yield Offer(f"Drift {to_go:.3g} in" if to_go else "Drift", drift, rank="main", question=question)
    if why_adrift(craft):
        return
    yield Offer("Fly by numbers", drift, judging.plan_inputs(state), "Thrust, bend or a leg.", "rare")
    if state.options.altitude and (most := left.dp // tables.DP_PER_CLIMB):
        hint = f"{tables.DP_PER_CLIMB} drive points a unit. Below 0 dives."
        climb = number("climb", "Change of climb", -most, most, hint)
        yield Offer("Climb or dive", drift.but(climb=1, distance=0), (climb,))
    yield from _banking(craft, left)
    if mines := guns.unfired(state, craft, "mine"):
        yield Offer("Drop a mine", launching.DropMine(unit=craft.id), detail=f"{mines} left.")


def _banking(craft: Craft, left: Allowance) -> Iterator[Offer]:
    costs = {steps: steps * int(craft.speed) for steps in range(1, craft.steps_a_turn + 1)}
    worthwhile = [steps for steps, cost in costs.items() if cost > max(craft.drive_points, craft.banked_dp)]
    if left.dp and worthwhile:
        hint = f"Each costs {craft.speed:g} drive points."
        steps = number("steps", "Steps of 45° to turn", worthwhile[0], worthwhile[-1], hint)
        action = moves.BankDp(unit=craft.id, steps=worthwhile[0])
        bank = Offer("Save up for a turn", action, (steps,), "Banks the drive points that are left.")
        yield bank if worthwhile[0] == 1 or craft.banked_dp else replace(bank, rank="rare")


def _orders(state: Battle, craft: Craft) -> Iterator[Offer]:
    settings = {
        "returns_fire": bool(guns.main_gun_kinds(craft)),
        "shoots_missiles": "chaingun" in guns.gun_kinds(craft),
        "squadron": craft.has("comms") or bool(craft.squadron),
    }
    if names := those_that_apply(settings):
        standing = orders.GiveOrders(unit=craft.id, **{name: getattr(craft, name) for name in settings})
        yield Offer("Standing orders", standing, inputs_for(orders.GiveOrders, names), rank="rare")
    layers = (c.side for c in state.units if c.kind == "mine" or any(w.kind == "mine" for w in c.weapons))
    if sides := {side: side for side in layers if side not in ("", craft.side, *craft.iff_codes)}:
        capture = orders.CaptureIff(unit=craft.id, code_of=next(iter(sides)))
        yield Offer("Captured an IFF code", capture, (choice("code_of", "Whose code", sides),), rank="rare")


def _casting_off(state: Battle, craft: Craft) -> Iterator[Offer]:
    if state.host_of(craft):
        yield Offer("Undock", docking.Undock(unit=craft.id, guest=craft.id), rank="main")
    for load in state.carried_by(craft):
        if load.docked_to == craft.id:
            yield Offer(f"Undock {load.name}", docking.Undock(unit=craft.id, guest=load.id))
        elif load.towed_by == craft.id:
            yield Offer(f"Release {load.name}", docking.Release(unit=craft.id, target=load.id))
    if craft.kind == "drone" and craft.target:
        yield Offer("Call it back", launching.SendDrone(unit=craft.id))
