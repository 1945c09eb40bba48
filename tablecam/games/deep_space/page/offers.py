"""The buttons for a side, a craft, and a craft with a target or a spot."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.deep_space import deployment, orders, scale, tables, turns
from tablecam.games.deep_space.combat import guns, ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, launching
from tablecam.games.deep_space.movement import docking, moves, solver, tractors
from tablecam.games.deep_space.movement.plans import (
    Allowance,
    Flight,
    left_to_fly,
    must_drift,
    steps_a_turn,
    why_adrift,
)
from tablecam.games.deep_space.page import judging
from tablecam.games.deep_space.rulebook import Breach
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.timing import is_its_turn
from tablecam.geometry.plane import Point
from tablecam.rules.forms import choice, inputs_for, number
from tablecam.rules.views import Offer, Selection


def offers(state: Battle, selection: Selection) -> Iterator[Offer]:
    craft, target = state.find(selection.unit), state.find(selection.target)
    if selection.unit is None:
        yield from _set_up(state) if state.in_set_up else _turn(state)
    elif craft is None or craft.at is None or craft.destroyed:
        return
    elif target:
        yield from _between(state, craft, target)
    elif selection.spot:
        yield from _leg(state, craft, selection.spot)
    else:
        yield from _manoeuvres(state, craft)
        yield from _housekeeping(state, craft)


def _set_up(state: Battle) -> Iterator[Offer]:
    if not state.units:
        return
    bar = next(deployment.bars_to_starting(state), None)
    detail = bar.reason if bar else "Roll for the order of play."
    yield Offer(
        "Start the battle", turns.StartBattle(), (), detail, "usual" if bar else "main", rolls_dice=True
    )
    advice = scale.advice(state)
    has_oversized_hulls = advice.ranges != "models" and state.options.ranges == "models"
    if has_oversized_hulls or not math.isclose(advice.scale, state.scale):
        action, inputs = scale.SetScale(scale=advice.scale, ranges=advice.ranges), inputs_for(scale.SetScale)
        yield Offer(f"Use a scale of {advice.label}", action, inputs, advice.reason, asks_first=False)


def _turn(state: Battle) -> Iterator[Offer]:
    if state.result:
        return
    side, fleet = state.turn.side, state.units_of(state.turn.side)
    has_drifters = any(must_drift(state, craft) for craft in fleet)
    has_missiles = any(waiting.speed or waiting.target for waiting in flight.waiting_to_fly(state, side))
    may_meet_fuses = has_drifters and any(c.is_missile and c.warhead.fuse_range for c in state.units)
    is_overspeeding = any(craft.is_ship and craft.speed > tables.SAFE_SPEED for craft in fleet)
    if has_drifters:
        yield Offer("Drift the rest", moves.DriftTheRest(side=side), rolls_dice=may_meet_fuses)
    if has_missiles:
        yield Offer("Fly missiles", turns.FlyMissiles(side=side), rank="rare", rolls_dice=True)
    chores = ["flies the missiles"] * has_missiles + ["drifts the rest"] * has_drifters
    yield Offer(
        f"End {side}'s turn" if side else "End the turn",
        turns.EndTurn(side=side),
        detail=f"Also {' and '.join(chores)}." if chores else "",
        rank="usual" if has_drifters else "main",
        rolls_dice=has_missiles or may_meet_fuses or is_overspeeding,
    )


def _manoeuvres(state: Battle, craft: Craft) -> Iterator[Offer]:
    if state.in_set_up and not (craft.is_missile or craft.is_station):
        deploy = deployment.Deploy.of(craft, craft.pose)
        yield Offer(
            "Starting speed",
            deploy,
            judging.deployment_inputs(state),
            f"{deployment.top_start_speed(state, craft)} at most.",
        )
    if not is_its_turn(state, craft) or craft.is_flown_by_program or moves.hindrances(state, craft):
        return
    if must_drift(state, craft):
        to_go = left_to_fly(craft, craft.speed)
        yield Offer(f"Drift {to_go:.3g} in" if to_go else "Drift", moves.Move(unit=craft.id), rank="main")
    if why_adrift(craft):
        return
    left = Allowance.of(state, craft)
    yield Offer(
        "Fly by numbers",
        moves.Move(unit=craft.id),
        judging.plan_inputs(state),
        "Thrust, bend or a leg.",
        "rare",
    )
    if state.options.altitude and left.dp >= tables.DP_PER_CLIMB:
        most = left.dp // tables.DP_PER_CLIMB
        climb = number(
            "climb", "Change of climb", -most, most, f"{tables.DP_PER_CLIMB} DP a unit. Below 0 dives."
        )
        yield Offer("Climb or dive", moves.Move(unit=craft.id, climb=1, distance=0), (climb,))
    yield from _banking(craft, left)
    if mines := guns.unfired(state, craft, "mine"):
        yield Offer("Drop a mine", launching.DropMine(unit=craft.id), detail=f"{mines} left.")


def _banking(craft: Craft, left: Allowance) -> Iterator[Offer]:
    costs = {steps: steps * int(craft.speed) for steps in range(1, steps_a_turn(craft) + 1)}
    worthwhile = [steps for steps, cost in costs.items() if cost > max(craft.drive_points, craft.banked_dp)]
    if left.dp and worthwhile:
        steps = number(
            "steps", "Steps of 45° to turn", worthwhile[0], worthwhile[-1], f"Each costs {craft.speed:g} DP."
        )
        bank = Offer(
            "Bank DP", moves.BankDp(unit=craft.id, steps=worthwhile[0]), (steps,), "Save up for a turn."
        )
        yield bank if worthwhile[0] == 1 or craft.banked_dp else replace(bank, rank="rare")


def _housekeeping(state: Battle, craft: Craft) -> Iterator[Offer]:
    if is_its_turn(state, craft):
        yield from _casting_off(state, craft)
    if not craft.is_vessel or craft.is_wrecked:
        return
    settings = {
        "returns_fire": bool(guns.main_gun_kinds(craft)),
        "shoots_missiles": "chaingun" in guns.gun_kinds(craft),
        "squadron": craft.has("comms") or bool(craft.squadron),
    }
    if names := [name for name, applies in settings.items() if applies]:
        standing = orders.GiveOrders(unit=craft.id, **{name: getattr(craft, name) for name in settings})
        yield Offer("Standing orders", standing, inputs_for(orders.GiveOrders, names), rank="rare")
    layers = (c.side for c in state.units if c.kind == "mine" or any(w.kind == "mine" for w in c.weapons))
    if sides := {side: side for side in layers if side not in ("", craft.side, *craft.iff_codes)}:
        capture = orders.CaptureIff(unit=craft.id, code_of=next(iter(sides)))
        yield Offer("Captured an IFF code", capture, (choice("code_of", "Whose code", sides),), rank="rare")


def _casting_off(state: Battle, craft: Craft) -> Iterator[Offer]:
    if state.host_of(craft):
        leave = Offer("Undock", docking.Undock(unit=craft.id, guest=craft.id), rank="main")
        yield _unless(docking.bars_to_undocking(craft), leave)
    for load in state.carried_by(craft):
        if load.docked_to == craft.id:
            cast_off = Offer(f"Undock {load.name}", docking.Undock(unit=craft.id, guest=load.id))
            yield _unless(docking.bars_to_undocking(load), cast_off)
        elif load.towed_by == craft.id:
            yield Offer(f"Release {load.name}", tractors.Release(unit=craft.id, target=load.id))
    if craft.kind == "drone" and craft.target:
        yield Offer("Call it back", launching.SendDrone(unit=craft.id))


def _between(state: Battle, craft: Craft, other: Craft) -> Iterator[Offer]:
    if not is_its_turn(state, craft) or other.at is None or any(ranging.absences(state, craft, other)):
        return
    distance = ranging.range_between(state, craft, other)
    if craft.is_vessel and other.is_vessel and not craft.is_wrecked and distance <= 2 * tables.DOCKING_RANGE:
        dock = Offer("Dock", docking.Dock(unit=craft.id, target=other.id))
        yield _unless(docking.bars_to_docking(state, craft, other, distance), dock)
    if craft.has("tractor-beam"):
        pull = inputs_for(tractors.Tractor, ["pull"]) if docking.keeps_pace(craft, other) else ()
        catch = Offer("Tractor beam", tractors.Tractor(unit=craft.id, target=other.id), pull)
        measured = ranging.measure(state, craft, other)
        yield _unless(tractors.bars_to_tractor(state, craft, other, measured, distance), catch)
    is_loaded_drone = craft.kind == "drone" and not why_adrift(craft) and flight.payload(state, craft)
    if is_loaded_drone and other.side != craft.side and other.id != craft.target:
        send = launching.SendDrone(unit=craft.id, target=other.id)
        yield Offer("Send the drone at it", send, detail="It fires its whole load on arrival.")


def _unless(breaches: Iterator[Breach], offer: Offer) -> Offer:
    """What the rules forbid stays on offer for overruling, out of the way and with the reason."""
    breach = next(breaches, None)
    return replace(offer, detail=breach.reason, rank="rare") if breach else offer


def _leg(state: Battle, craft: Craft, spot: Point) -> Iterator[Offer]:
    if not is_its_turn(state, craft) or craft.is_missile or moves.hindrances(state, craft):
        return
    plan = solver.leg_towards(state, craft, spot)
    flown = Flight.of(craft, Allowance.of(state, craft), plan)
    if flown.length and not flown.breaches:
        yield judging.flight_offer(state, "Fly a leg to here", flown)
