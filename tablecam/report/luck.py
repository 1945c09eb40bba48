"""The dice against the exact odds that each attack had before it was rolled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablecam.report.records import Blow, Chronicle, Side
from tablecam.report.words import percent

_UNUSUAL = 0.2
"""A result counts as luck when no more than this share of games would go so well, or so badly."""
_LONG_SHOT, _SURE_THING = 0.4, 0.6


@dataclass(frozen=True)
class Luck:
    side: Side
    attacks: int
    did_harm: int
    expected: float
    as_good: float
    """The chance that those attacks do harm at least that often."""
    as_bad: float
    """The chance that they do so at most that often."""

    @property
    def verdict(self) -> str:
        if self.as_good <= _UNUSUAL:
            return "Lucky"
        return "Unlucky" if self.as_bad <= _UNUSUAL else "Fair"

    @property
    def explanation(self) -> str:
        if self.verdict == "Lucky":
            return f"The chance of doing this well was {percent(self.as_good)}."
        if self.verdict == "Unlucky":
            return f"The chance of doing this badly was {percent(self.as_bad)}."
        return "The dice fell much as the odds said."


def luck_of_sides(chronicle: Chronicle) -> list[Luck]:
    gambles = _gambles(chronicle)
    return [
        luck_of(side, own)
        for side in chronicle.sides
        if (own := [(chance, blow.did_harm) for chance, blow in gambles if blow.side is side])
    ]


def luck_of(side: Side, attacks: Sequence[tuple[float, bool]]) -> Luck:
    """`attacks` are each one's chance of doing harm, and whether it did."""
    chance_of_count = np.ones(1)
    for chance, _ in attacks:
        chance_of_count = np.convolve(chance_of_count, [1 - chance, chance])
    did_harm = sum(harmed for _, harmed in attacks)
    return Luck(
        side=side,
        attacks=len(attacks),
        did_harm=did_harm,
        expected=sum(chance for chance, _ in attacks),
        as_good=float(chance_of_count[did_harm:].sum()),
        as_bad=float(chance_of_count[: did_harm + 1].sum()),
    )


def upsets(chronicle: Chronicle) -> list[tuple[str, Blow]]:
    """The longest shot that came off and the surest that failed, each with its title, if they surprised."""
    gambles = sorted(_gambles(chronicle), key=lambda gamble: gamble[0])
    long_shots = [blow for chance, blow in gambles if blow.did_harm and chance <= _LONG_SHOT]
    let_downs = [blow for chance, blow in gambles if not blow.did_harm and chance >= _SURE_THING]
    return [("The longest shot", blow) for blow in long_shots[:1]] + [
        ("The worst miss", blow) for blow in let_downs[-1:]
    ]


def _gambles(chronicle: Chronicle) -> list[tuple[float, Blow]]:
    """An attack that was certain, either way, says nothing of the dice."""
    return [
        (blow.attack.chance, blow) for blow in chronicle.blows if blow.attack and 0 < blow.attack.chance < 1
    ]
