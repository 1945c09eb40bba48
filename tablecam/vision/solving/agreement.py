"""Placing a tag whose views may contradict each other: one was misread, or the stand moved between them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tablecam.vision.solving.evidence import Readings
from tablecam.vision.solving.placement import Placement, place
from tablecam.vision.solving.solution import Solution


class Agreed(NamedTuple):
    placement: Placement
    readings: Readings
    """Those that it rests on."""
    rival_mm: float = 0.0
    """How far away a clear reading that was left out puts the tag."""


def place_agreed(solution: Solution, tags: Sequence[Readings]) -> list[Agreed]:
    """Each tag by as many of its readings as agree. Of equally clear ones, the earlier are preferred."""
    return [
        _without_the_odd_one(solution, tag) if placement.views_disagree else Agreed(placement, tag)
        for tag, placement in zip(tags, place(solution, tags), strict=True)
    ]


def with_rival_in_error(agreed: Agreed) -> Placement:
    """For when nothing says which of two contradicting views is right."""
    return replace(agreed.placement, error_mm=math.hypot(agreed.placement.error_mm, agreed.rival_mm))


def _without_the_odd_one(solution: Solution, tag: Readings) -> Agreed:
    clearest_first = sorted(tag, key=lambda name: not tag[name].is_clear)
    subsets = [{name: tag[name] for name in tag if name != odd} for odd in reversed(clearest_first)]
    for subset, placement in zip(subsets, place(solution, subsets), strict=True):
        if len(subset) > 1 and not placement.views_disagree:
            return Agreed(placement, subset)
    first, *others = clearest_first
    kept, *rivals = place(solution, [{name: tag[name]} for name in clearest_first])
    gaps_mm = [
        abs(rival.place - kept.place) + rival.error_mm
        for name, rival in zip(others, rivals, strict=True)
        if tag[name].is_clear or not tag[first].is_clear
    ]
    return Agreed(kept, {first: tag[first]}, max(gaps_mm, default=0.0))
