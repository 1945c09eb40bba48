"""What the page says: the status line, tokens, stat cards and the score sheet."""

import math
from collections.abc import Iterator

from tablecam.games.territory import building, combat, command, deployment, field, movement, turns
from tablecam.games.territory.page import side_offers
from tablecam.games.territory.reinforcements import entry_plates, fallen
from tablecam.games.territory.state import Piece, Territory
from tablecam.geometry.lengths import BRICK_MM
from tablecam.rules.minifigs import weapon_sheet
from tablecam.rules.views import Card, Panel, Sheet, Stat, Status, Token, Viewer
from tablecam.rules.wording import counted


def status(state: Territory, viewer: Viewer) -> Status:
    if state.in_set_up:
        return Status("Build your forces", ("Fit the field and draw its terrain, then deploy.",))
    held = field.holdings(state)
    scores = tuple(Stat(side, f"{state.score(side)} (+{len(held.of(side))})") for side in state.turn_order)
    if state.result:
        return Status(
            state.result, stats=tuple(Stat(side, str(state.score(side))) for side in state.turn_order)
        )
    if state.is_deploying:
        return Status(_deployment_headline(state))
    side = turns.side_to_play(state)
    of_rounds = f" of {state.ending.rounds}" if state.ending.rounds else ""
    headline = f"Round {state.turn.round}{of_rounds}: {side}'s turn"
    return Status(headline, tuple(_reminders(state, side, viewer)), scores)


def _deployment_headline(state: Territory) -> str:
    if state.arrival and (piece := deployment.newcomer(state, landed=False)):
        return f"{piece.side}: put {piece.name} on {field.plate_name(state.arrival.plate)}"
    if shots := deployment.ambushes(state):
        sides = " and ".join(dict.fromkeys(shot.attacker.side for shot in shots))
        return f"{sides} may fire at {shots[0].target.name}"
    side = deployment.side_to_deploy(state)
    return (
        f"{side} deploys a unit ({len(deployment.waiting(state, side))} left)" if side else "All are deployed"
    )


def _reminders(state: Territory, side: str, viewer: Viewer) -> Iterator[str]:
    if reason := turns.limit_reached(state):
        yield f"Last round: {reason}."
    elif state.ending.minutes:
        left = math.ceil(state.ending.minutes - state.seconds_played / 60)
        yield f"{counted(left, 'minute')} left as this turn began."
    if not viewer.commands(side):
        return
    cut_off = [
        unit.name for unit in state.fielded if unit.side == side and not command.in_command(state, unit)
    ]
    if cut_off and not command.officers(state, side):
        yield "No officer: all hold position."
    elif cut_off:
        yield f"Out of command: {', '.join(cut_off)}."


def token(state: Territory, piece: Piece) -> Token:
    marks = ["HQ"] if any(each.kind == "officer" for each in (piece, *state.passengers(piece))) else []
    if riders := len(state.passengers(piece)):
        marks.append(f"+{riders}")
    if piece.roof_mm:
        marks.append("roof")
    if state.in_battle and state.is_fielded(piece) and piece.side and not command.in_command(state, piece):
        marks.append("cut off")
    return Token(
        "vehicle" if piece.is_vehicle else "figure",
        " ".join(marks),
        ", ".join(_to_do(state, piece)),
        is_out=piece.dead,
        on_map=not piece.dead and state.carrier(piece) is None,
    )


def _to_do(state: Territory, piece: Piece) -> Iterator[str]:
    if not state.is_fielded(piece) or not piece.side or turns.out_of_turn(state, piece.side):
        return
    if not piece.moved and movement.may_move(state, piece):
        yield "move"
    if any(combat.shots_left(state, piece)):
        yield "attack"


def card(state: Territory, piece: Piece) -> Card:
    profile = building.profile(state, piece)
    role = f"Class {piece.vehicle_class} vehicle" if piece.is_vehicle else piece.kind.capitalize()
    gear = [name for name in ("radio", "aerial") if getattr(piece, name)]
    full = movement.full_move(state, piece)
    move = f"{movement.move_left(state, piece):.3g} of {full:g}" if piece.has_acted else f"{full:g}"
    stats = [
        Stat("Move", f"{move} studs"),
        Stat("Skill", str(combat.skill(state, piece))),
        Stat("Armor", str(profile.armor)),
    ]
    if piece.is_vehicle:
        stats.append(Stat("Aboard", f"{len(state.passengers(piece))} of {building.seats(state, piece)}"))
    return Card(
        " · ".join([role, *gear, f"{building.price(state, piece)} CP"]),
        tuple(stats),
        sheets=(weapon_sheet(piece.weapons),) if piece.weapons else (),
        notes=(*_situation(state, piece), *gear_notes(state, piece)),
    )


def gear_notes(state: Territory, piece: Piece) -> tuple[str, ...]:
    awkward = (weapon for weapon in piece.weapons if building.is_short_of_a_hand(piece, weapon))
    return tuple(
        f"The radio takes a hand: {state.one_hand_modifier:+d} with {each.name}." for each in awkward
    )


def _situation(state: Territory, piece: Piece) -> Iterator[str]:
    if piece.dead:
        yield "Destroyed." if piece.is_vehicle else "Killed."
    if vehicle := state.carrier(piece):
        yield f"Rides in {vehicle.name}."
    if riders := state.passengers(piece):
        yield f"Carries {', '.join(rider.name for rider in riders)}."
    if state.in_battle and state.where(piece) and piece.side and piece.kind != "officer":
        yield command.link(state, piece).verdict.reason
    if piece.roof_mm:
        yield f"On a roof, {piece.roof_mm / BRICK_MM:.3g} bricks up."
    if piece.is_vehicle or not state.is_fielded(piece):
        return
    if len(plates := field.plates_under(piece)) > 1:
        yield f"Straddles {field.plate_names(plates)}: it denies them, and captures none."
    if (
        piece.straddles is None
        and abs(field.gap_to_line(piece.position) - field.STRADDLE_STUDS) < piece.error
    ):
        yield "Whether it straddles is too close to call. Look at its feet."


def panels(state: Territory, viewer: Viewer) -> Iterator[Panel]:
    held, alive = field.holdings(state), turns.standing(state)
    rows = tuple(
        (
            side if side in alive else f"{side} (out)",
            str(state.score(side)),
            field.plate_names(held.of(side)) or "none",
            str(sum(not piece.dead for piece in state.units_of(side))),
        )
        for side in state.turn_order
    )
    notes = [f"Denied: {field.plate_names(held.denied)}."] if held.denied else []
    if held.surrounded:
        notes.append(f"Held by surrounding: {field.plate_names(list(held.surrounded))}.")
    if state.ending.points:
        notes.append(f"The round in which a side reaches {state.ending.points} points is the last.")
    yield Panel(
        "Scores", tuple(notes), (Sheet("In order of play", ("Side", "Points", "Plates", "Units"), rows),)
    )
    if state.in_battle and (sides := [side for side in state.turn_order if viewer.commands(side)]):
        yield _reinforcements(state, sides)


def _reinforcements(state: Territory, sides: list[str]) -> Panel:
    rows = tuple(
        (
            side,
            str(state.score(side)),
            str(len(fallen(state, side))),
            field.plate_names(entry_plates(state, side)),
        )
        for side in sides
    )
    return Panel(
        "Reinforcements",
        ("On your turn, a point buys 1 CP of troops. They enter on an edge plate that you hold.",),
        (Sheet("What you can draw on", ("Side", "Points", "Fallen", "Edge plates"), rows),),
        tuple(
            offer
            for side in sides
            for troop in fallen(state, side)
            for offer in side_offers.for_fallen(state, troop)
        ),
    )
