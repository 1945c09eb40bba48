"""What the page says: the status line, tokens, stat cards and the score sheet."""

import math
from collections.abc import Iterator

from tablecam.games.territory import building, command, field, movement, turns
from tablecam.games.territory.aiming import shots_left
from tablecam.games.territory.deployment import entry_plates, fallen
from tablecam.games.territory.page import offers
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.turns import TURNS
from tablecam.geometry.lengths import BRICK_MM
from tablecam.rules.legality import Verdict, within
from tablecam.rules.minifigs import weapon_sheet
from tablecam.rules.views import Card, ModelKind, Panel, Sheet, Stat, Status, Token, Viewer, stats_of
from tablecam.rules.wording import counted, those_that_apply


def status(state: Territory, viewer: Viewer) -> Status:
    if state.in_set_up:
        return Status("Build your forces", ("Fit the field and draw its terrain, then deploy.",))
    if state.result:
        final = (Stat(side, counted(state.score(side), "point")) for side in state.turn_order)
        return Status(state.result, stats=tuple(final))
    if state.is_deploying:
        return Status(_deployment_headline(state))
    held, headline = field.holdings(state), TURNS.headline(state)
    scores = (Stat(side, f"{state.score(side)} (+{len(held.of(side))} a turn)") for side in state.turn_order)
    if state.ending.rounds:
        headline = headline.replace(":", f" of {state.ending.rounds}:", 1)
    return Status(headline, tuple(_reminders(state, state.turn.side, viewer)), tuple(scores))


def _deployment_headline(state: Territory) -> str:
    if state.arrival and (piece := turns.newcomer(state, landed=False)):
        return f"{piece.side}: put {piece.name} on {field.plate_name(state.arrival.plate)}"
    if shots := turns.ambushes(state):
        return f"{' and '.join(turns.sides_awaited(state))} may fire at {shots[0].target.name}"
    if side := turns.side_to_deploy(state):
        return f"{side} deploys a unit ({len(turns.waiting(state, side))} left)"
    return "All are deployed"


def _reminders(state: Territory, side: str, viewer: Viewer) -> Iterator[str]:
    if reason := TURNS.why_last_round(state):
        yield f"Last round: {reason}."
    elif state.ending.minutes:
        left = math.ceil(state.ending.minutes - state.seconds_played / 60)
        yield f"{counted(left, 'minute')} left as this turn began."
    if not viewer.commands(side):
        return
    if not command.officers(state, side):
        yield "No officer: all hold position."
    elif cut_off := [unit.name for unit in state.units_of(side) if _is_cut_off(state, unit)]:
        yield f"Out of command: {', '.join(cut_off)}."


def token(state: Territory, unit: Piece) -> Token:
    riders = state.passengers(unit)
    badges = {
        "HQ": any(piece.kind == "officer" for piece in (unit, *riders)),
        f"+{len(riders)}": riders,
        "roof": unit.roof_mm,
        "cut off": _is_cut_off(state, unit),
    }
    badge, to_do = " ".join(those_that_apply(badges)), ", ".join(_to_do(state, unit))
    model: ModelKind = "vehicle" if unit.is_vehicle else "figure"
    return Token(model, badge, to_do)


def _is_cut_off(state: Territory, piece: Piece) -> bool:
    needs_orders = state.in_battle and bool(piece.side) and state.is_fielded(piece)
    return needs_orders and not command.in_command(state, piece)


def _to_do(state: Territory, piece: Piece) -> Iterator[str]:
    if not state.is_fielded(piece) or not piece.side or any(TURNS.out_of_turn(state, piece.side)):
        return
    if not piece.moved and movement.may_move(state, piece):
        yield "move"
    if any(shots_left(state, piece)):
        yield "attack"


def card(state: Territory, unit: Piece, viewer: Viewer) -> Card:
    profile = building.profile(state, unit)
    role = f"Class {unit.vehicle_class} vehicle" if unit.is_vehicle else unit.kind.capitalize()
    gear = [name for name in ("radio", "aerial") if getattr(unit, name)]
    full = movement.full_move(state, unit)
    move = f"{movement.move_left(state, unit):.3g} of {full:g}" if unit.has_acted else f"{full:g}"
    stats = {"Move": f"{move} studs", "Skill": building.skill(state, unit), "Armor": profile.armor}
    if unit.is_vehicle:
        stats["Aboard"] = f"{len(state.passengers(unit))} of {building.seats(state, unit)}"
    subtitle = " · ".join([role, *gear, f"{building.price(state, unit)} CP"])
    sheets = (weapon_sheet(unit.weapons),) if unit.weapons else ()
    notes = (*_situation(state, unit), *gear_notes(state, unit))
    return Card(subtitle, stats_of(stats), sheets=sheets, notes=notes)


def gear_notes(state: Territory, piece: Piece) -> Iterator[str]:
    for weapon in piece.weapons:
        if building.is_short_of_a_hand(piece, weapon):
            yield f"The radio takes a hand: {state.one_hand_modifier:+d} with {weapon.name}."


def _situation(state: Territory, piece: Piece) -> Iterator[str]:
    if whereabouts := TURNS.presence(state, piece).whereabouts:
        yield f"{whereabouts[0].upper()}{whereabouts[1:]}."
    if riders := state.passengers(piece):
        yield f"Carries {', '.join(rider.name for rider in riders)}."
    if state.in_battle and state.where(piece) and piece.side and piece.kind != "officer":
        yield Verdict.of(command.link(state, piece).objections()).reason or _in_command(state, piece)
    if piece.roof_mm:
        yield f"On a roof, {piece.roof_mm / BRICK_MM:.3g} bricks up."
    if piece.is_vehicle or not state.is_fielded(piece):
        return
    if len(plates := field.plates_under(piece)) > 1:
        yield f"Straddles {field.plate_names(plates)}: it denies them, and captures none."
    is_close = within(field.gap_to_line(piece.position), piece.error, field.STRADDLE_STUDS) == "close"
    if is_close and piece.straddles is None:
        yield "Whether it straddles is too close to call. Look at its feet."


def _in_command(state: Territory, piece: Piece) -> str:
    hop = command.link(state, piece).hops[-1]
    return f"In command: {hop.limit.length:.1f} studs from {hop.sender.name}, who reaches {hop.limit.most:g}."


def panels(state: Territory, viewer: Viewer) -> Iterator[Panel]:
    yield _scores(state)
    if state.in_battle and (own_sides := list(filter(viewer.commands, state.turn_order))):
        yield _reinforcements(state, own_sides)


def _scores(state: Territory) -> Panel:
    held, alive, rows = field.holdings(state), TURNS.sides_fighting(state), []
    for side in state.turn_order:
        name, plates = side if side in alive else f"{side} (out)", field.plate_names(held.of(side))
        living = sum(not piece.dead for piece in state.units_of(side))
        rows.append((name, str(state.score(side)), plates or "none", str(living)))
    notes = {
        f"Denied: {field.plate_names(held.denied)}.": held.denied,
        f"Held by surrounding: {field.plate_names(list(held.surrounded))}.": held.surrounded,
        f"The round in which a side reaches {state.ending.points} points is the last.": state.ending.points,
    }
    sheet = Sheet("In order of play", ("Side", "Points", "Plates", "Units"), tuple(rows))
    return Panel("Scores", those_that_apply(notes), (sheet,))


def _reinforcements(state: Territory, sides: list[str]) -> Panel:
    rows, replacements = [], []
    for side in sides:
        troops, plates = fallen(state, side), field.plate_names(entry_plates(state, side))
        rows.append((side, str(state.score(side)), str(len(troops)), plates))
        replacements += list(offers.for_fallen(state, troops))
    note = "On your turn, a point buys 1 CP of troops. They enter on an edge plate that you hold."
    sheet = Sheet("What you can draw on", ("Side", "Points", "Fallen", "Edge plates"), tuple(rows))
    return Panel("Reinforcements", (note,), (sheet,), tuple(replacements))
