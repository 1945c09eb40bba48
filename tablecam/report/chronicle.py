"""Going through a game's log once, for the rounds and each unit's record."""

from collections.abc import Iterator
from copy import deepcopy

from tablecam.play.changes import apply_changes
from tablecam.play.entries import Entry
from tablecam.play.exports import Export
from tablecam.play.gamefile import parse_stored_game
from tablecam.play.history import History
from tablecam.report.blows import blows_of, moves_of
from tablecam.report.records import ONLOOKER, Chronicle, Span, Step
from tablecam.report.roster import Roster
from tablecam.rules.common_actions import Note
from tablecam.rules.state import AnyState


def chronicle_of(export: Export) -> Chronicle:
    rules, before = parse_stored_game(export.start, "The game's start")
    roster, rounds, battle = Roster(rules), list[Span](), int(not before.in_set_up)
    opening, opening_strength = before, None
    roster.follow_sides(before)
    for entry, after in _states(export, before):
        if not after.in_set_up:
            battle += before.in_set_up
            if opening_strength is None:
                opening = after if before.in_set_up else before
                roster.follow_sides(opening)
                roster.enrol(opening)
                opening_strength = roster.strength(opening)
            _add_to_its_round(rounds, _step(roster, entry, before, after), battle, before, after)
        else:
            roster.follow_sides(after)
        before = after
    if opening_strength is None:
        opening = before
        roster.enrol(opening)
        opening_strength = roster.strength(opening)
    units = roster.closed(before)
    return Chronicle(
        rules=rules,
        opening=opening,
        opening_strength=opening_strength,
        final=before,
        sides=list(dict.fromkeys(unit.side for unit in units)),
        units=units,
        rounds=rounds,
        played_on=export.entries[-1].time if export.entries else "",
    )


def span_of_step(export: Export, step: Step) -> Span:
    """One step with the states around it, which a chronicle does not keep, to spare memory."""
    document, states = deepcopy(export.start), []
    for entry in entries_in_force(export):
        if entry.revision == step.revision:
            states.append(parse_stored_game(document, "The game")[1])
            apply_changes(document, entry.changes)
            states.append(parse_stored_game(document, "The game")[1])
            break
        apply_changes(document, entry.changes)
    before, after = states
    return Span(step.round, step.round, 1, before, after, [step])


def undone_revisions(export: Export) -> set[int]:
    history = History()
    for entry in export.entries:
        history.follow(entry)
    return history.undone


def entries_in_force(export: Export) -> list[Entry]:
    """Undo takes back the latest change, so what is left still applies in order."""
    undone = undone_revisions(export)
    return [
        entry
        for entry in export.entries
        if entry.revision not in undone and entry.undoes is None and entry.redoes is None
    ]


def _states(export: Export, state: AnyState) -> Iterator[tuple[Entry, AnyState]]:
    document = deepcopy(export.start)
    for entry in entries_in_force(export):
        if entry.changes:
            apply_changes(document, entry.changes)
            state = parse_stored_game(document, f"The game after entry {entry.revision}")[1]
        yield entry, state


def _step(roster: Roster, entry: Entry, before: AnyState, after: AnyState) -> Step:
    # The entry that ends a round holds that round's drifts and strikes, so it belongs to the one it ends.
    round_number = (after if before.in_set_up else before).turn.round
    roster.follow_sides(after)
    roster.enrol(after)
    roster.note_launches(entry, before, after)
    return Step(
        revision=entry.revision,
        round=round_number,
        lines=tuple(entry.lines_for(ONLOOKER)),
        moves=tuple(moves_of(roster, entry, before, after)),
        blows=tuple(blows_of(roster, entry, before, after, round_number)),
        strength=roster.strength(after),
        rolled_dice=bool(entry.rolls),
        noted_by=entry.author if entry.action.get("type") == Note.type_name() else "",
    )


def _add_to_its_round(rounds: list[Span], step: Step, battle: int, before: AnyState, after: AnyState) -> None:
    if not rounds or (rounds[-1].battle, rounds[-1].last_round) != (battle, step.round):
        rounds.append(Span(step.round, step.round, battle, before, after, []))
    rounds[-1].steps.append(step)
    rounds[-1].after = after
