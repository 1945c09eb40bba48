"""Finding the one anchor that lies far from its stated place."""

from dataclasses import replace

import numpy as np

from tablecam.vision.solving.adjustment import Fit, adjust
from tablecam.vision.solving.evidence import Readings, first_of, lie_in_a_line, places_of
from tablecam.vision.solving.noise import OPENING_SCALES

DECISIVE_COST = 4.0
"""A likelihood ratio of 50."""

_STANDS_TO_OVERRULE_AN_ANCHOR = 5
_MOST_SUSPECTS = 4
_LEAST_STRAY_MM, _LEAST_STRAY_SHARE = 4.0, 0.004  # of the distance across the anchors: a tape errs by less
_STRAY_SHOWS_AS_MISFIT = 0.25  # a fit spreads one anchor's error over all


def without_a_stray_anchor(fit: Fit) -> tuple[Fit, int | None]:
    """A fit that leaves out one anchor's stated place, and that anchor's id; or `fit` and None.

    Four anchors alone cannot say which of them is off. The stands' sizes and shapes can, or other views.
    """
    firsts = [first_of(tag) for tag in fit.tags]
    placed = [i for i, tag in enumerate(firsts) if tag.is_anchor and tag.place is not None]
    stands = sum(1 for tag in firsts if tag.size_mm and not tag.is_anchor)
    if len(placed) < 4 or stands + 4 * (len(placed) - 4) < _STANDS_TO_OVERRULE_AN_ANCHOR:
        return fit, None
    stated = places_of([firsts[i] for i in placed])
    across_mm = 2 * float(np.abs(stated - stated.mean()).max())
    least_mm = max(_LEAST_STRAY_MM, _LEAST_STRAY_SHARE * across_mm, 5 * firsts[placed[0]].place_sigma_mm)
    misfits_mm = np.abs(fit.places[placed] - stated)
    if misfits_mm.max() < _STRAY_SHOWS_AS_MISFIT * least_mm:
        return fit, None
    trials = []
    for suspect in (placed[i] for i in np.argsort(-misfits_mm)[:_MOST_SUSPECTS]):
        if not lie_in_a_line([firsts[i] for i in placed if i != suspect]):
            tags = [_unplaced(tag) if i == suspect else tag for i, tag in enumerate(fit.tags)]
            trials.append((adjust(replace(fit.rig, scales=OPENING_SCALES), tags), suspect))
    if len(trials) < 2:
        return fit, None
    (best, suspect), (runner_up, _), *_ = sorted(trials, key=lambda trial: trial[0].cost)
    stray_mm = abs(best.places[suspect] - stated[placed.index(suspect)])
    # A place that is not stated may be anywhere within about that distance, which is less probable.
    anywhere_cost = np.log(2 * np.pi * max(stray_mm, least_mm) ** 2)
    is_clear = best.cost + DECISIVE_COST < runner_up.cost and best.cost + anywhere_cost < fit.cost
    return (best, firsts[suspect].id) if is_clear and stray_mm > least_mm else (fit, None)


def _unplaced(tag: Readings) -> Readings:
    return {name: replace(reading, place=None) for name, reading in tag.items()}
