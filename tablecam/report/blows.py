"""The moves and blows of one entry: from its events, or else from the states before and after it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tablecam.geometry.plane import Point, Pose
from tablecam.play.entries import Entry
from tablecam.play.outcomes import outcome_of
from tablecam.report.records import ONLOOKER, Blow, Loss, Move, UnitRecord
from tablecam.report.roster import Roster
from tablecam.rules.events import Attacked, Damaged, Event, Lost, Moved
from tablecam.rules.state import AnyState

_LEAST_MOVE_MM = 3.0
_MOST_LINES_OF_A_BLOW = 4


def moves_of(roster: Roster, entry: Entry, before: AnyState, after: AnyState) -> Iterator[Move]:
    recorded = [event for event in entry.events if isinstance(event, Moved)]
    routes = [(event.unit.id, event.unit.side, event.unit.map, event.path) for event in recorded]
    # A new scale or grid gives every place new numbers, and moves nothing.
    if (before.mm_per_unit, before.layout.origin_mm) == (after.mm_per_unit, after.layout.origin_mm):
        earlier = {unit.id: unit for unit in before.units}
        for unit_id in {event.unit.id for event in recorded}:
            earlier.pop(unit_id, None)
        for unit in after.units:
            was = earlier.get(unit.id)
            if was and was.at and unit.at and was.at != unit.at and was.map == unit.map:
                routes.append((unit.id, unit.side, unit.map, (was.at, unit.at)))
    for unit_id, side, map_name, path in routes:
        path_mm = tuple(after.table_from_game(Pose(point, 0)).at for point in path)
        length_mm = sum(math.dist(*leg) for leg in pairwise(path_mm))
        if length_mm >= _LEAST_MOVE_MM:
            if record := roster.units.get(unit_id):
                record.distance_mm += length_mm
            yield Move(unit_id, roster.sides.get(side), map_name, path_mm, is_ordnance=record is None)


def blows_of(
    roster: Roster, entry: Entry, before: AnyState, after: AnyState, round_number: int
) -> list[Blow]:
    """It also enters them in the units' records."""
    blows = [_recorded(roster, run, entry, before, round_number) for run in _runs(entry.events)]
    blows += _unrecorded(roster, entry, before, after, round_number)
    for blow in blows:
        for unit in blow.harmed:
            unit.times_harmed += 1
            if blow.attacker:
                unit.last_harmed = round_number, blow.attacker
        if blow.attacker:
            blow.attacker.attacks += blow.attack is not None
            blow.attacker.harmful_attacks += blow.did_harm
        for loss in blow.losses:
            # In some games a ship blows up as the round ends. Its last attacker gets the credit.
            harmed_in_round, last_attacker = loss.unit.last_harmed or (None, None)
            victor = blow.attacker or (last_attacker if harmed_in_round == round_number else None)
            if victor and victor.side is not loss.unit.side:
                victor.victims.append(loss.unit)
    return blows


def _runs(events: Sequence[Event]) -> list[list[Attacked | Damaged | Lost]]:
    """Each attack with the harm that follows it. Harm with no attack before it makes a run for each unit."""
    runs: list[list[Attacked | Damaged | Lost]] = []
    is_open = False
    for event in events:
        if not isinstance(event, Attacked | Damaged | Lost):
            is_open = False
            continue
        follows = is_open and (isinstance(runs[-1][0], Attacked) or runs[-1][0].unit.id == event.unit.id)
        if follows and not isinstance(event, Attacked):
            runs[-1].append(event)
        else:
            runs.append([event])
        is_open = True
    return runs


def _recorded(
    roster: Roster, run: list[Attacked | Damaged | Lost], entry: Entry, before: AnyState, round_number: int
) -> Blow:
    first, losses = run[0], []
    for event in run:
        if isinstance(event, Lost) and (record := roster.units.get(event.unit.id)):
            # A wreck that is then blown up is lost once.
            if record.lost_in_round is None:
                record.lost_in_round = round_number
                losses.append(Loss(record, event.unit.map, _on_table(before, event.unit.at)))
            record.fate = event.fate
    target = first.target if isinstance(first, Attacked) else first.unit
    outcome = _outcome_in_words(run, target.id)
    harmed_ids = dict.fromkeys(event.unit.id for event in run if not isinstance(event, Attacked))
    blow = Blow(
        words=outcome,
        target=roster.units.get(target.id),
        did_harm=True,
        harmed=tuple(roster.units[unit_id] for unit_id in harmed_ids if unit_id in roster.units),
        losses=tuple(losses),
        map=target.map,
        to_mm=_on_table(before, target.at),
    )
    if not isinstance(first, Attacked):
        return blow
    attacker = roster.credited_with(first.unit, entry, before)
    whose = f"{attacker.name}'s " if attacker and attacker.id != first.unit.id else ""
    return replace(
        blow,
        words=f"{whose}{first.words()} {outcome}",
        side=roster.sides.get(first.unit.side),
        attacker=attacker,
        attack=first,
        did_harm=first.harmed,
        from_mm=_on_table(before, first.unit.at),
    )


def _outcome_in_words(run: list[Attacked | Damaged | Lost], target_id: str) -> str:
    """The worst that befell the target, and then each unit that a blast caught too."""
    by_unit: dict[str, list[Event]] = {target_id: []}
    for event in run:
        by_unit.setdefault(target_id if isinstance(event, Attacked) else event.unit.id, []).append(event)
    outcomes = [outcome_of(events, [], roll_count=0).text for events in by_unit.values()]
    return " ".join(outcomes[:_MOST_LINES_OF_A_BLOW])


def _unrecorded(
    roster: Roster, entry: Entry, before: AnyState, after: AnyState, round_number: int
) -> Iterator[Blow]:
    """Harm that only the states show: all of it in a game of the first release, and players' corrections."""
    told = {event.unit.id for event in entry.events if isinstance(event, Damaged | Lost)}
    earlier = {unit.id: unit for unit in before.units}
    lines = entry.lines_for(ONLOOKER)
    for unit in after.units:
        was, record = earlier.get(unit.id), roster.units.get(unit.id)
        if not (was and record) or was == unit or unit.id in told or record.lost_in_round is not None:
            continue
        at_mm, losses = _on_table(before, was.at), []
        if roster.rules.presence(after, unit).status == "out":
            record.lost_in_round, record.fate = round_number, roster.fate_of(after, unit)
            losses.append(Loss(record, was.map, at_mm))
        elif entry.events or not entry.rolls or roster.health(after, unit) >= roster.health(before, was):
            continue
        words = " ".join(lines[:_MOST_LINES_OF_A_BLOW])
        attacker = _named_attacker(roster, entry, record, words)
        striker = before.find(attacker.id) if attacker else None
        yield Blow(
            words=f"{record.name} {record.fate}." if entry.events or not words else words,
            side=attacker.side if attacker else None,
            attacker=attacker,
            target=record,
            did_harm=True,
            harmed=(record,),
            losses=tuple(losses),
            map=was.map,
            from_mm=_on_table(before, striker.at) if striker else None,
            to_mm=at_mm,
        )


def _named_attacker(roster: Roster, entry: Entry, target: UnitRecord, public_words: str) -> UnitRecord | None:
    """An action may hold secrets, so its unit counts only if the log names it to everyone."""
    unit = roster.acting_in(entry)
    return unit if unit and unit.side is not target.side and unit.name in public_words else None


def _on_table(state: AnyState, at: Point | None) -> Point | None:
    return None if at is None else state.table_from_game(Pose(at, 0)).at
