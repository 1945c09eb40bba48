"""What a model put down somewhere, or dragged there, means: a move, a landing, a ride or a correction."""

import math
from dataclasses import replace

from tablecam.games.territory import command, corrections, deployment, field, ground, sight, turns, vehicles
from tablecam.games.territory.movement import Journey, Move, relocated
from tablecam.games.territory.state import Piece, Territory
from tablecam.geometry.plane import Point, Pose
from tablecam.rules import shapes
from tablecam.rules.verdicts import MoveVerdict, Placement, Verdict
from tablecam.rules.views import Offer
from tablecam.rules.wording import counted


def propose(state: Territory, piece: Piece, placement: Placement) -> MoveVerdict:
    end = placement.pose
    if corrections.is_height_shift(state, piece, end.at):
        return _correction(state, piece, end)
    if state.is_deploying:
        return deployment.judge(state, piece, placement)
    if untimely := turns.out_of_turn(state, piece.side):
        move = judge(state, piece, placement)
        return replace(
            move, verdict=untimely, shapes=tuple(replace(each, tone="bad") for each in move.shapes)
        )
    if vehicle := _vehicle_entered(state, piece, end.at):
        return _boarding(state, piece, vehicle, end)
    if vehicle := vehicles.just_left(state, piece):
        return _alighting(state, piece, vehicle, end)
    return judge(state, piece, placement)


def judge(state: Territory, piece: Piece, placement: Placement) -> MoveVerdict:
    end = placement.pose
    piece = piece.but(at=state.where(piece) or piece.position)
    journey = Journey(state, piece, end.at, math.hypot(placement.error, piece.error))
    verdict, route = journey.verdict, journey.route
    cost = route.charge
    after = relocated(state, piece.but(error=placement.error), *end)
    details = _plates_changed(state, after, piece.side)
    if piece.waypoints:
        details.append(f"Via {counted(len(piece.waypoints), 'waypoint')}.")
    elif len(route.points) > 2:
        details.append("By the shortest way round the terrain.")
    if cost > route.length + 0.05:
        details.append(f"Slow ground adds {cost - route.length:.1f}.")
    evidence = command.link(state, piece).shapes if verdict.rule == command.RULE else ()
    move = Move(unit=piece.id, to=end.at, heading=end.heading_deg, error=journey.error)
    return MoveVerdict(
        verdict,
        f"{cost:.1f} of {journey.left:.3g} studs · {field.place_name(end.at)}",
        end,
        Offer("Confirm", move, rank="main"),
        tuple(details),
        tuple(_warnings(state, after, after.unit(piece.id))),
        (shapes.arrow(route.points, verdict.tone, f"{cost:.1f}"), *evidence),
        {"distance": cost, "allowance": journey.left, "waypoints": route.points[1:-1]},
    )


def _correction(state: Territory, piece: Piece, end: Pose) -> MoveVerdict:
    correct = corrections.CorrectPlace(unit=piece.id, at=end.at, heading=end.heading_deg)
    return MoveVerdict(
        Verdict("yes", "Its tag is now read at the right height.", corrections.ROOF_RULE),
        f"Correct its place by {state.length_unit.show(math.dist(piece.position, end.at))}",
        end,
        Offer("Confirm", correct, rank="main"),
        shapes=(shapes.arrow([piece.position, end.at], "info"),),
    )


def _vehicle_entered(state: Territory, figure: Piece, at: Point) -> Piece | None:
    """Its own side's vehicle, if the figure is put on top of that."""
    if figure.is_vehicle or not state.is_fielded(figure):
        return None
    own = (unit for unit in state.units_of(figure.side) if unit.is_vehicle and state.is_fielded(unit))
    return next((vehicle for vehicle in own if not sight.gap_to_spot(state, vehicle, at)), None)


def _boarding(state: Territory, figure: Piece, vehicle: Piece, end: Pose) -> MoveVerdict:
    verdict = vehicles.boarding_verdict(state, figure, vehicle)
    return MoveVerdict(
        verdict,
        f"Get into {vehicle.name}",
        end,
        Offer("Confirm", vehicles.GetIn(unit=figure.id, vehicle=vehicle.id), rank="main"),
        details=("That is its whole turn.",),
        shapes=(_doors(state, vehicle, verdict),),
    )


def _alighting(state: Territory, figure: Piece, vehicle: Piece, end: Pose) -> MoveVerdict:
    verdict = vehicles.exit_verdict(state, vehicles.on_foot(figure, vehicle, end.at), vehicle)
    confirm = Offer("Confirm", vehicles.GetOut(unit=figure.id, at=end.at), rank="main")
    summary = f"Get out here · {field.place_name(end.at)}"
    return MoveVerdict(verdict, summary, end, confirm, shapes=(_doors(state, vehicle, verdict),))


def _doors(state: Territory, vehicle: Piece, verdict: Verdict) -> shapes.Shape:
    return shapes.outline(sight.within(state, vehicle, vehicles.DOOR_STUDS), verdict.tone)


def _plates_changed(before: Territory, after: Territory, own_side: str) -> list[str]:
    was, now = field.holdings(before), field.holdings(after)
    changes = []
    for side in before.all_sides:
        old, new = set(was.of(side)), set(now.of(side))
        gain, loss = ("Takes", "Gives up") if side == own_side else (f"Hands {side}", f"Denies {side}")
        for verb, plates in ((gain, new - old), (loss, old - new)):
            if plates:
                changes.append(f"{verb} {field.plate_names(list(plates))}.")
    return changes


def _warnings(before: Territory, after: Territory, piece: Piece) -> list[str]:
    warnings = []
    pairs = zip(before.units_of(piece.side), after.units_of(piece.side), strict=True)
    cut_off = [
        new.name for old, new in pairs if command.in_command(before, old) > command.in_command(after, new)
    ]
    if cut_off:
        warnings.append(f"Leaves {', '.join(cut_off)} out of command.")
    if piece.is_vehicle:
        return warnings
    if len(plates := field.plates_under(piece)) > 1:
        warnings.append(f"Straddles {field.plate_names(plates)}, so it captures none.")
    on_building = ground.is_in(before, "building", piece.position)
    if piece.tags and on_building and not piece.roof_mm:
        warnings.append("If it stands on the roof, tap it and choose On a roof first.")
    if piece.tags and piece.roof_mm and not on_building:
        warnings.append("If it has left its roof, tap it and choose On the ground first.")
    return warnings
