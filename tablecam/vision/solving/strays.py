"""Finding the one anchor that lies far from its stated place, in every view or in one of them."""

from dataclasses import replace

import numpy as np

from tablecam.vision.arrays import Floats
from tablecam.vision.solving.adjustment import Fit, adjust
from tablecam.vision.solving.bundle import SAG
from tablecam.vision.solving.evidence import Readings, first_of, lie_in_a_line, places_of
from tablecam.vision.solving.noise import OPENING_SCALES
from tablecam.vision.solving.projection import Z

DECISIVE_COST = 4.0
"""A likelihood ratio of 50."""

_STANDS_TO_OVERRULE_AN_ANCHOR = 5
_MOST_SUSPECTS = 4
_LEAST_STRAY_MM, _LEAST_STRAY_SHARE = 4.0, 0.004  # of the distance across the anchors: a tape errs by less
_STRAY_SHOWS_AS_MISFIT = 0.25  # a fit spreads one anchor's error over all
_MOST_CURL_MM = 3.0
_NUDGE_COST = 8.0  # minus the log of the chance density of a nudge: about a centimetre, and any turn


def with_anchors_checked(fit: Fit) -> tuple[Fit, int | None]:
    """The likeliest account of the anchors, and the id of one that all views show to be off its place.

    An anchor that was nudged between two views seems to float, or makes another one look misplaced.
    """
    best, stray_id = _without_a_stray_anchor(fit)
    if stray_id is None and not (_lifts_mm(fit)[_shared_anchors(fit)] > _MOST_CURL_MM).any():
        return fit, None
    nudged = _likeliest_nudge(fit)
    # A stray is as rare as a nudge, so it takes no more than a better fit to overrule one.
    rarity_cost = _NUDGE_COST if stray_id is None else 0.0
    return (nudged, None) if nudged and nudged.cost + rarity_cost < best.cost else (best, stray_id)


def _without_a_stray_anchor(fit: Fit) -> tuple[Fit, int | None]:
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


def _likeliest_nudge(fit: Fit) -> Fit | None:
    """The best fit in which one anchor is at its stated place in one view only."""
    rig, suspects = replace(fit.rig, scales=OPENING_SCALES), _shared_anchors(fit)
    trials = [
        adjust(rig, [*view_by_view(fit.tags[i], name), *fit.tags[:i], *fit.tags[i + 1 :]])
        for i in suspects[:_MOST_SUSPECTS]
        for name in fit.tags[i]
    ]
    return min(trials, key=lambda trial: trial.cost, default=None)


def _shared_anchors(fit: Fit) -> list[int]:
    """The indices of the anchors that several views show, the furthest from its stated place first."""
    stated = {i: first_of(tag).place for i, tag in enumerate(fit.tags) if len(tag) > 1}
    lifts_mm = _lifts_mm(fit)
    off_mm = {i: abs(fit.places[i] - at) + lifts_mm[i] for i, at in stated.items() if at is not None}
    return sorted(off_mm, key=lambda i: -off_mm[i])


def _lifts_mm(fit: Fit) -> Floats:
    """(T,): how far each tag is above the table's surface, or below it."""
    return np.asarray(np.abs(fit.own[:, Z] - fit.rig.table.surface.rises(fit.places) @ fit.rig.shared[SAG]))


def view_by_view(tag: Readings, placed_in: str) -> list[Readings]:
    """Each reading as a tag of its own. Only the one `placed_in` keeps a stated place."""
    return [{name: tag[name]} if name == placed_in else _unplaced({name: tag[name]}) for name in tag]


def _unplaced(tag: Readings) -> Readings:
    return {name: replace(reading, place=None) for name, reading in tag.items()}
