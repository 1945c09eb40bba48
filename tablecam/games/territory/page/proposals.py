"""What a model put down somewhere, or dragged there, means: a move, a landing, a ride or a correction."""

import math
from collections.abc import Iterator
from dataclasses import replace

import shapely

from tablecam.games.territory import aiming, command, corrections, deployment, field, ground
from tablecam.games.territory.movement import Journey, Move, reachable, relocated
from tablecam.games.territory.page.overlays import link_shapes
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import Rule
from tablecam.games.territory.vehicles import DOOR_STUDS, GetIn, GetOut, just_left
from tablecam.geometry.hulls import nearest_point
from tablecam.geometry.plane import Point, Pose
from tablecam.rules import shapes
from tablecam.rules.action import AnyAction
from tablecam.rules.legality import Verdict
from tablecam.rules.verdicts import MoveVerdict, Placement
from tablecam.rules.views import Offer, Stat
from tablecam.rules.wording import counted

_INSIDE_THE_RIM_STUDS = 0.1
"""The drawn region is true to this much."""
_LEAST_SHOWN_STUDS = 0.05


def propose(state: Territory, piece: Piece, placement: Placement) -> MoveVerdict:
    at, heading = end = placement.pose
    if corrections.is_height_shift(state, piece, at):
        correct = corrections.CorrectPlace.to(piece, end)
        summary = f"Correct its place by {state.length_unit.show(math.dist(piece.position, at))}"
        return _instead_of_a_move(state, correct, summary, end, None, "Its tag is now read at its height.")
    if state.is_deploying:
        plate = field.plate_square(state.arrival.plate) if state.arrival and piece.at else None
        land = deployment.Land.to(piece, end)
        move = _instead_of_a_move(state, land, f"Land on {field.place_name(at)}", end, plate)
        if plate and not move.verdict.allows:
            nearest = land.but(at=nearest_point(plate.buffer(-2 * field.STRADDLE_STUDS), at))
            return replace(move, alternatives=(Offer("Take the nearest legal spot", nearest, rank="main"),))
        return move
    if vehicle := _vehicle_entered(state, piece, at):
        get_in, doors = GetIn(unit=piece.id, vehicle=vehicle.id), aiming.within(state, vehicle, DOOR_STUDS)
        return _instead_of_a_move(state, get_in, f"Get into {vehicle.name}", end, doors, "Its whole turn.")
    if vehicle := just_left(state, piece):
        get_out, doors = GetOut(unit=piece.id, at=at), aiming.within(state, vehicle, DOOR_STUDS)
        return _instead_of_a_move(state, get_out, f"Get out here, on {field.place_name(at)}", end, doors)
    move = judge_move(state, piece, placement)
    region = None if move.verdict.allows else reachable(state, piece)
    if region is None or (inside := shapely.buffer(region, -_INSIDE_THE_RIM_STUDS)).is_empty:
        return move
    shorter = Move(unit=piece.id, to=nearest_point(inside, at), heading=heading)
    return replace(move, alternatives=(Offer("Take the nearest legal move", shorter, rank="main"),))


def judge_move(state: Territory, unit: Piece, placement: Placement) -> MoveVerdict:
    end, piece = placement.pose, unit.but(at=state.where(unit) or unit.position)
    journey = Journey(state, piece, end.at, math.hypot(placement.error, piece.error))
    verdict, route = Verdict.of(journey.objections(), Rule.MOVING), journey.route
    cost, after = route.charge, relocated(state, piece.but(error=placement.error), *end)
    details = list(_plates_changed(state, after, piece.side))
    if piece.waypoints:
        details.append(f"Via {counted(len(piece.waypoints), 'waypoint')}.")
    elif len(route.points) > 2:
        details.append("By the shortest way round the terrain.")
    if cost > route.length + _LEAST_SHOWN_STUDS:
        details.append(f"Slow ground adds {cost - route.length:.1f}.")
    evidence = link_shapes(state, piece) if verdict.rule == Rule.COMMAND else ()
    move = Move(unit=piece.id, to=end.at, heading=end.heading_deg, error=journey.error)
    return MoveVerdict(
        verdict,
        f"{cost:.1f} of {journey.left:.3g} studs · {field.place_name(end.at)}",
        end,
        Offer("Confirm", move, rank="main"),
        details=tuple(details),
        warnings=tuple(_warnings(state, after, after.unit(piece.id))),
        shapes=(shapes.arrow(route.points, verdict.tone, f"{cost:.1f}"), *evidence),
        facts={"distance": cost, "allowance": journey.left, "waypoints": route.points[1:-1]},
        headline=_headline(journey, verdict, after),
        figure=Stat(f"of {journey.left:.0f} studs", f"{cost:.0f}", verdict.tone),
    )


def _headline(journey: Journey, verdict: Verdict, after: Territory) -> str:
    name, side = journey.piece.name, journey.piece.side
    if verdict.allows:
        held_before = field.holdings(journey.state).of(side)
        won = [plate for plate in field.holdings(after).of(side) if plate not in held_before]
        deed = f"takes {field.plate_names(won)}" if won else f"moves to {field.place_name(journey.end)}"
        return f"{name} {deed}"
    if verdict.rule == Rule.COMMAND:
        return f"{name} has no orders, and must stay"
    if verdict == Verdict.of(journey.limit.objections()):
        return f"Too far: {name} reaches the green edge"
    return verdict.reason.removesuffix(".")


def _instead_of_a_move(
    state: Territory, action: AnyAction, summary: str, end: Pose, area: shapely.Geometry | None, *details: str
) -> MoveVerdict:
    """`area` is where the model has to be for this."""
    verdict, confirm = action.verdict(state), Offer("Confirm", action, rank="main")
    drawn = (shapes.outline(area, verdict.tone),) if area else ()
    headline = summary if verdict.allows else ""
    return MoveVerdict(verdict, summary, end, confirm, details, shapes=drawn, headline=headline)


def _vehicle_entered(state: Territory, figure: Piece, at: Point) -> Piece | None:
    """Its own side's vehicle, if the figure is put on top of that."""
    if figure.is_vehicle or not state.is_fielded(figure):
        return None
    own = (unit for unit in state.units_of(figure.side) if unit.is_vehicle and state.is_fielded(unit))
    return next((vehicle for vehicle in own if shapely.intersects_xy(state.hull(vehicle), *at)), None)


def _plates_changed(before: Territory, after: Territory, own_side: str) -> Iterator[str]:
    for side in before.all_sides:
        old, new = set(field.holdings(before).of(side)), set(field.holdings(after).of(side))
        gain, loss = ("Takes", "Gives up") if side == own_side else (f"Hands {side}", f"Denies {side}")
        for verb, plates in ((gain, new - old), (loss, old - new)):
            if plates:
                yield f"{verb} {field.plate_names(list(plates))}."


def _warnings(before: Territory, after: Territory, piece: Piece) -> Iterator[str]:
    commanded = (unit.id for unit in before.units_of(piece.side) if command.in_command(before, unit))
    if cut_off := [unit.name for unit in map(after.unit, commanded) if not command.in_command(after, unit)]:
        yield f"Leaves {', '.join(cut_off)} out of command."
    if piece.is_vehicle:
        return
    if len(plates := field.plates_under(piece)) > 1:
        yield f"Straddles {field.plate_names(plates)}, so it captures none."
    on_building = ground.is_in(before, "building", piece.position)
    if piece.tags and on_building and not piece.roof_mm:
        yield "If it stands on the roof, tap it and choose On a roof first."
    if piece.tags and piece.roof_mm and not on_building:
        yield "If it has left its roof, tap it and choose On the ground first."
