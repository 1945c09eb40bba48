"""A report's prose: the verdict, the story in a few lines, and what mattered in each round."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from tablecam.report.balance import TurningPoint
from tablecam.report.luck import Luck
from tablecam.report.records import Blow, Chronicle, Side, Span
from tablecam.report.words import listed, percent, sentence, side_name
from tablecam.rules.state import AnyState
from tablecam.rules.wording import counted

_MOST_HIGHLIGHTS = 6
_MOST_LOSSES_TOLD = 12
_MOST_NOTES = 5
_MOST_PLAIN_LINES = 3
_MOST_SIDES_INTRODUCED = 4


@dataclass(frozen=True)
class Highlight:
    text: str
    kind: Literal["loss", "harm", "miss", "plain", "note"] = "plain"
    side: Side | None = None
    aside: str = ""
    """An attack's chance, or a note's author."""

    @classmethod
    def of(cls, blow: Blow) -> "Highlight":
        chance = f"{percent(blow.attack.chance)} chance" if blow.attack and blow.attack.chance < 1 else ""
        return cls(
            blow.words, "loss" if blow.losses else "harm" if blow.did_harm else "miss", blow.side, chance
        )


def verdict(chronicle: Chronicle) -> tuple[str, str]:
    """A headline, and the sentence under it."""
    final, winners = chronicle.final, [side_name(side) for side in chronicle.winners]
    if not final.result:
        if final.in_set_up:
            return "Setting up", "The battle has yet to begin."
        return "The battle goes on", f"This is how it stands in round {final.turn.round}."
    if not winners:
        return "The battle is over", final.result
    # A result reads `red wins: the last side fighting.`, and the headline says the first half.
    said = f"{' and '.join(final.winning_sides)} {'wins' if len(winners) == 1 else 'win'}"
    how = final.result.removeprefix(said).lstrip(":, ") if final.result.startswith(said) else final.result
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'win'}", sentence(how) if how != "." else ""


def story(chronicle: Chronicle, turning: TurningPoint | None, luck: list[Luck]) -> list[str]:
    opening, middle = list(_introduction(chronicle)), list(_first_blood(chronicle, turning))
    if turning:
        middle.append(f"The battle turned in round {turning.step.round}, when {turning.when}.")
    ending = [*_toll(chronicle), *_deadliest(chronicle), *_dice(luck)]
    return [" ".join(paragraph) for paragraph in (opening, middle, ending) if paragraph]


def headline(chronicle: Chronicle, span: Span) -> str:
    """A chapter's title."""
    if losses := span.losses:
        names = [loss.unit.name for loss in losses]
        return f"{names[0]} is lost" if len(names) == 1 else f"{listed(names, 3)} are lost"
    harmful = [blow for blow in span.blows if blow.did_harm and blow.target]
    if harmful and harmful[0] is _first_harm(chronicle)[1]:
        return "First blood"
    if harmful:
        sides = {blow.side for blow in harmful}
        only = sides.pop() if len(sides) == 1 else None
        return f"{side_name(only)} presses the attack" if only else "Trading blows"
    if span.blows:
        return "A fruitless exchange"
    if span.moves:
        return "Closing in" if _gap(span.after) < _gap(span.before) else "Manoeuvres"
    return "A lull"


def highlights(span: Span) -> list[Highlight]:
    """Every loss, then the least likely hits and misses, in the order in which they came. Then notes."""
    blows = list({blow.words: blow for blow in span.blows if blow.target}.values())
    count = min(max(_MOST_HIGHLIGHTS, sum(bool(blow.losses) for blow in blows)), _MOST_LOSSES_TOLD)
    chosen = {blow.words for blow in sorted(blows, key=_interest, reverse=True)[:count]}
    told = [Highlight.of(blow) for blow in blows if blow.words in chosen]
    if not told:
        steps = [step for step in span.steps if step.lines and (step.moves or step.rolled_dice)]
        told = [
            Highlight(step.lines[0], side=step.moves[0].side if step.moves else None)
            for step in steps[:_MOST_PLAIN_LINES]
        ]
    notes = [
        Highlight(" ".join(step.lines), "note", aside=step.noted_by) for step in span.steps if step.noted_by
    ]
    return told + notes[:_MOST_NOTES]


def tally(chronicle: Chronicle, span: Span) -> str:
    """`Red: 2 of 5 attacks did harm. Blue: ...`"""
    parts = []
    for side in chronicle.sides:
        if attacks := [blow for blow in span.blows if blow.attack and blow.side is side]:
            harmful = sum(blow.did_harm for blow in attacks)
            parts.append(f"{side_name(side)}: {harmful} of {counted(len(attacks), 'attack')} did harm.")
    return " ".join(parts)


def _interest(blow: Blow) -> tuple[bool, bool, float]:
    chance = blow.attack.chance if blow.attack else 1.0
    return bool(blow.losses), blow.did_harm, 1 - chance if blow.did_harm else chance


def _introduction(chronicle: Chronicle) -> Iterator[str]:
    sides = chronicle.sides
    if len(sides) > _MOST_SIDES_INTRODUCED:
        yield f"{len(sides)} sides brought {counted(len(chronicle.units), 'unit')} to the table."
        return
    for side, verb in zip(sides, ("brought", "answered with", "came with", "fielded"), strict=False):
        yield f"{side_name(side)} {verb} {listed([unit.name for unit in chronicle.units_of(side)])}."


def _first_harm(chronicle: Chronicle) -> tuple[int, Blow | None]:
    harm = ((step.round, b) for step in chronicle.steps for b in step.blows if b.did_harm and b.target)
    return next(harm, (0, None))


def _first_blood(chronicle: Chronicle, turning: TurningPoint | None) -> Iterator[str]:
    round_number, blow = _first_harm(chronicle)
    if blow and blow.target and not (turning and turning.what == blow.words):
        if blow.attacker:
            yield f"{blow.attacker.name} drew first blood from {blow.target.name} in round {round_number}."
        else:
            yield f"{blow.target.name} was the first to be harmed, in round {round_number}."


def _toll(chronicle: Chronicle) -> Iterator[str]:
    if not chronicle.rounds:
        return
    is_over = bool(chronicle.final.result)
    when = f"After {counted(len(chronicle.rounds), 'round')}," if is_over else "So far,"
    tolls = []
    for side in chronicle.sides:
        units = chronicle.units_of(side)
        if lost := sum(bool(unit.fate) for unit in units):
            share = "every unit" if lost == len(units) else f"{lost} of {len(units)} units"
            tolls.append(f"{side_name(side)} {'had' if is_over else 'has'} lost {share}")
    yield f"{when} {listed(tolls, len(tolls)) or ('no unit was lost' if is_over else 'no unit is lost')}."


def _deadliest(chronicle: Chronicle) -> Iterator[str]:
    best = max(chronicle.units, key=lambda unit: (len(unit.victims), unit.harmful_attacks), default=None)
    if best and best.victims:
        yield f"{best.name} was the deadliest, and accounted for {listed([v.name for v in best.victims])}."


def _dice(luck: list[Luck]) -> Iterator[str]:
    kind, cruel = ([side_name(each.side) for each in luck if each.verdict == v] for v in ("Lucky", "Unlucky"))
    moods = [f"{mood} to {listed(names)}" for mood, names in (("kind", kind), ("cruel", cruel)) if names]
    if luck:
        yield f"The dice were {' and '.join(moods)}." if moods else "No one can blame the dice."


def _gap(state: AnyState) -> float:
    """Between the nearest units of different sides."""
    placed = [unit for unit in state.units if unit.at and unit.side]
    pairs = (pair for pair in combinations(placed, 2) if pair[0].side != pair[1].side)
    return min(
        (math.dist(one.at, other.at) for one, other in pairs if one.map == other.map), default=math.inf
    )
