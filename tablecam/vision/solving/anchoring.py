"""Solving one view from its anchors, and naming the cause when they do not allow it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, islice, product

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.camera import DISTORTION
from tablecam.vision.solving import guesses
from tablecam.vision.solving.adjustment import Fit, Rig, adjust, adjust_roughly
from tablecam.vision.solving.evidence import Readings, Squares, TagEvidence, View, lie_in_a_line, places_of
from tablecam.vision.solving.priors import Prior
from tablecam.vision.table import Table

_MOST_ANCHOR_CHOICES = 16
_WORST_STRETCH, _WORST_MISFIT_SHARE = 0.12, 0.12
_MILD_DISTORTION, _GOOD_OPENING_SIGMAS = 0.15, 2.0
_STANDS_TO_OVERRULE_A_LENS = 8
_FOREIGN_LENS_COST = 25.0  # far beyond chance, as a calibrated lens is not to be dropped lightly


def anchor_view(table: Table, empty: Rig, name: str, view: View) -> Fit:
    """A fit of one camera to the tags of one picture, or an `InputError` that says what to do."""
    candidates = _candidates(table, view.tags)
    if lie_in_a_line([twins[0] for twins in candidates]):
        raise InputError(advice.too_few_anchors(table, {twins[0].id for twins in candidates}))
    pivot = complex(places_of([twins[0] for twins in candidates]).mean())
    stands = witnesses(view.tags)
    priors = [Prior.about(model, view.camera_height_mm) for model in view.models(pivot)]
    fits, problems = [], []
    for anchors in product(*_few_enough(candidates)):
        try:
            _check_order(anchors, mirrored=view.mirrored)
            fits.append(_solve(empty, name, priors, anchors, stands))
        except InputError as problem:
            problems.append(problem)
    if not fits:
        raise problems[0]
    best = _likeliest(fits)
    return _without_a_foreign_lens(table, empty, name, view, best) or best


def witnesses(tags: Sequence[TagEvidence]) -> list[TagEvidence]:
    """The other tags that say something of the camera. One of two twins may be on a screen."""
    stands = [tag for tag in tags if tag.place is None and not tag.doubtful]
    readings = Counter(tag.id for tag in stands)
    return [tag for tag in stands if readings[tag.id] < 2]


def best_opening(starts: Iterable[Rig], tags: Sequence[Readings]) -> Fit | None:
    """The likeliest rough fit of one camera. Wider lenses are not tried once a mild one fits."""
    fits = []
    for start in starts:
        fits.append(fit := adjust_roughly(start, tags))
        (camera,) = map(fit.rig.camera, fit.rig.priors)
        is_mild = not camera.model.lens and abs(camera.parameters[DISTORTION.start]) < _MILD_DISTORTION
        if is_mild and fit.typical_misfit < _GOOD_OPENING_SIGMAS:
            break
    return _likeliest(fits) if fits else None


def _likeliest(fits: Iterable[Fit]) -> Fit:
    first, *others = fits
    return min([first, *others], key=lambda fit: np.nan_to_num(fit.cost, nan=np.inf)) if others else first


def _without_a_foreign_lens(table: Table, empty: Rig, name: str, view: View, filed: Fit) -> Fit | None:
    """Many stands, far truer in size and shape without the lens file, show that it is another camera's."""
    if not view.lens or sum(1 for tag in witnesses(view.tags) if tag.size_mm) < _STANDS_TO_OVERRULE_A_LENS:
        return None
    try:
        estimated = anchor_view(table, empty, name, replace(view, lens=None))
    except InputError:
        return None
    return estimated if filed.cost - estimated.cost > _FOREIGN_LENS_COST else None


def _candidates(table: Table, tags: Sequence[TagEvidence]) -> list[list[TagEvidence]]:
    """For each anchor in view, the readings that may be it, largest first. A faint speck is not one."""
    anchors = [tag for tag in tags if tag.is_anchor and tag.place is not None]
    anchors.sort(key=lambda tag: -tag.side_px)
    px_per_mm = {tag: tag.side_px / (tag.size_mm or 1) for tag in anchors}
    least = min((px_per_mm[tag] for tag in anchors if not tag.doubtful), default=0) / 3
    by_anchor = ([t for t in anchors if t.id == spec.id and px_per_mm[t] > least] for spec in table.anchors)
    return [twins for twins in by_anchor if twins]


def _few_enough(candidates: list[list[TagEvidence]]) -> list[list[TagEvidence]]:
    """Every choice among twins costs a fit, so anchors that would make too many choices are left out."""
    kept: list[list[TagEvidence]] = []
    choices = 1
    for twins in candidates:
        is_needed = lie_in_a_line([others[0] for others in kept]) or len(kept) < 4
        largest = twins[: max(_MOST_ANCHOR_CHOICES // choices, 1)]
        if is_needed or largest == twins:
            kept.append(largest)
            choices *= len(largest)
    return kept


def _solve(
    empty: Rig, name: str, priors: list[Prior], anchors: Sequence[TagEvidence], stands: list[TagEvidence]
) -> Fit:
    tags = [{name: tag} for tag in (*anchors, *stands)]
    starts = (empty.with_camera(name, p, start) for p in priors for start in guesses.from_places(anchors, p))
    rough = best_opening(starts, tags)
    if rough is None:
        raise InputError(advice.ANCHORS_DO_NOT_FIT)
    _check_fit(rough, name, anchors)
    fit = adjust(rough.rig, tags)
    _check_fit(fit, name, anchors)
    return fit


def _check_fit(fit: Fit, name: str, anchors: Sequence[TagEvidence]) -> None:
    camera, places = fit.rig.camera(name), places_of(anchors)
    squares = Squares.seen_by(camera, anchors)
    is_square = np.median(np.abs(squares.stretch)) < _WORST_STRETCH
    is_in_place = np.median(np.abs(squares.centre - places)) < _WORST_MISFIT_SHARE * np.std(places)
    if not (is_square and is_in_place and camera.position_mm[2] > 0):
        raise InputError(advice.ANCHORS_DO_NOT_FIT)


def _check_order(anchors: Sequence[TagEvidence], *, mirrored: bool) -> None:
    """Every three anchors must turn the same way in the picture as in the table file."""
    agreements = set()
    for trio in islice(combinations(anchors, 3), 500):
        a, b, c = places_of(trio)
        on_table = ((b - a).conjugate() * (c - a)).imag
        if abs(on_table) > 0.1 * max(abs(b - a), abs(c - a), abs(c - b)) ** 2:
            p, q, r = (tag.centre for tag in trio)
            in_picture = ((q - p).conjugate() * (r - p)).imag  # y points down
            agreements.add((on_table * in_picture < 0) != mirrored)
    if False in agreements:
        ids = [tag.id for tag in anchors]
        raise InputError(advice.anchors_swapped(ids) if True in agreements else advice.anchors_clockwise(ids))
