"""How the sides' strength rose and fell, and the point at which the battle turned."""

from dataclasses import dataclass
from itertools import pairwise, takewhile

from tablecam.report.records import Blow, Chronicle, Side, Span, Step
from tablecam.report.words import listed, percent, side_name

_LEAST_SWING = 0.005

Shares = dict[Side, float]


@dataclass(frozen=True)
class TurningPoint:
    step: Step
    what: str
    why: str
    when: str
    """For the story: `Vega took out Wasp`."""
    is_a_whole_round: bool = False
    """In a battle won on points, a round turns it rather than a single blow."""


def shares_of_strength(chronicle: Chronicle) -> list[Shares]:
    """At the opening and after each step: each side's strength as a share of the most that it ever had."""
    sums = [chronicle.opening_strength, *(step.strength for step in chronicle.steps)]
    peaks = {side: max(each.get(side, 0) for each in sums) or 1 for side in chronicle.sides}
    return [{side: each.get(side, 0) / peak for side, peak in peaks.items()} for each in sums]


def turning_point(chronicle: Chronicle) -> TurningPoint | None:
    if len(chronicle.sides) < 2 or not chronicle.rounds:
        return None
    shares = shares_of_strength(chronicle)
    strongest = max(chronicle.sides, key=shares[-1].__getitem__)
    leader = next(iter(chronicle.winners), strongest)
    is_stronger = _lead(shares[-1], leader) > 0
    by_strength = _by_strength(chronicle, shares, leader if is_stronger else strongest)
    by_points, turns = _by_points(chronicle, leader), chronicle.rules.turns
    # Where others could have fought on, points decided it. A lead held from the first round never turned.
    was_on_points = turns is not None and len(turns.sides_fighting(chronicle.final)) > 1
    was_a_comeback = by_points is not None and by_points.step.round > chronicle.rounds[0].first_round
    if by_points and (not is_stronger or (was_on_points and was_a_comeback)):
        return by_points
    return by_strength or by_points


def _lead(shares: Shares, side: Side) -> float:
    """Over the strongest of the others."""
    return shares[side] - max(share for other, share in shares.items() if other is not side)


def _by_strength(chronicle: Chronicle, shares: list[Shares], leader: Side) -> TurningPoint | None:
    """The blow that took the leader from behind to ahead for good, or else the heaviest loss or hit."""
    steps, leads = chronicle.steps, [_lead(each, leader) for each in shares]
    swings = {
        index: after - before
        for index, (before, after) in enumerate(pairwise(leads))
        if after - before > _LEAST_SWING and any(blow.did_harm and blow.target for blow in steps[index].blows)
    }
    if not swings:
        return None
    last_level = max((index for index, lead in enumerate(leads) if lead <= 0), default=None)
    name = side_name(leader)
    if last_level is not None and last_level in swings and min(leads) < 0:
        index, why = last_level, f"{name} had been behind. This put it ahead, and it stayed there."
    else:
        if chronicle.final.result and len(swings) > 1:
            del swings[max(swings)]  # The last blow only finishes a battle.
        index = max(swings, key=lambda each: (any(blow.losses for blow in steps[each].blows), swings[each]))
        why = f"This swung the battle {name}'s way."
    after = shares[index + 1]
    changes = (
        f"{side_name(side)} went from {percent(before)} to {percent(after[side])} of its strength."
        for side, before in shares[index].items()
        if abs(after[side] - before) > _LEAST_SWING
    )
    harmful = [blow for blow in steps[index].blows if blow.did_harm and blow.target]
    heaviest = max(
        harmful, key=lambda blow: (len(blow.losses), blow.target and blow.target.side is not leader)
    )
    return TurningPoint(steps[index], heaviest.words, " ".join([why, *changes]), _in_the_past(heaviest))


def _in_the_past(blow: Blow) -> str:
    assert blow.target
    victims = listed([loss.unit.name for loss in blow.losses])
    if blow.attacker:
        return f"{blow.attacker.name} {f'took out {victims}' if victims else f'hit {blow.target.name}'}"
    return f"{blow.losses[0].unit.name} was lost" if victims else f"{blow.target.name} was hit"


def _by_points(chronicle: Chronicle, winner: Side) -> TurningPoint | None:
    """The round from whose end the winner led on the game's own points."""
    turns = chronicle.rules.turns
    if turns is None or winner not in chronicle.winners:
        return None

    def points(span: Span) -> Shares:
        return {side: turns.points(span.after, side.name) for side in chronicle.sides}

    ahead = list(takewhile(lambda span: _lead(points(span), winner) > 0, reversed(chronicle.rounds)))
    if not ahead:
        return None
    span = ahead[-1]
    standing = "; ".join(
        f"{side_name(side)}, {turns.points_in_words(score)}" for side, score in points(span).items()
    )
    when = f"{side_name(winner)} took the lead on points"
    what = f"{side_name(winner)} takes the lead, and keeps it."
    return TurningPoint(span.steps[-1], what, f"As the round ended: {standing}.", when, is_a_whole_round=True)
