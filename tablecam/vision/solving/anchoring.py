"""Solving a camera from scratch, and naming the cause when the anchors do not allow it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.camera import Camera, CameraModel
from tablecam.vision.lens import Lens
from tablecam.vision.solving import guesses
from tablecam.vision.solving.adjustment import Prior, adjust
from tablecam.vision.solving.evidence import Squares, TagEvidence, lie_in_a_line, places_of
from tablecam.vision.solving.solution import Solution
from tablecam.vision.table import Table

_MOST_ANCHOR_CHOICES, _MOST_SUSPECTS = 16, 6
_WORST_STRETCH = 0.12
_STANDS_TO_OVERRULE_AN_ANCHOR, _STANDS_TO_OVERRULE_A_LENS = 5, 8
_FOREIGN_LENS_NOISE = 1.7  # times the scatter that is left with an estimated lens
DECISIVE_COST = 6.0  # a likelihood ratio of 400
_LEAST_STRAY_MM = 3.0


@dataclass(frozen=True)
class Anchoring:
    solution: Solution
    stray: TagEvidence | None = None
    """An anchor that the other tags show to be off its place. The solution does without it."""


def anchor_camera(
    table: Table, size: tuple[int, int], marks: Sequence[TagEvidence], *, mirrored: bool
) -> Anchoring:
    """Solve the camera from the tags of one picture, or raise an `InputError` that says what to do."""
    candidates = _candidates(table, marks)
    if lie_in_a_line([twins[0] for twins in candidates]):
        raise InputError(advice.too_few_anchors(table, {twins[0].id for twins in candidates}))
    stands = _witnesses(marks)
    pivot = complex(*np.mean([anchor.at for anchor in table.anchors], axis=0))
    # A lens file may have been made with the camera's mirroring on or off.
    lenses = [table.lens, _flipped(table.lens)] if mirrored and table.lens else [table.lens]
    every_optics = [CameraModel(size, lens, mirrored=mirrored, pivot_mm=pivot) for lens in lenses]

    results, problems = [], []
    for optics, anchors in product(every_optics, product(*_few_enough(candidates))):
        try:
            _check_order(anchors, mirrored=mirrored)
            results.append(_solve(optics, [*anchors, *stands], Prior.about(optics, table.camera_height)))
        except InputError as problem:
            problems.append(problem)
    if not results:
        raise problems[0]
    best = min(results, key=lambda result: result.solution.estimate.cost)
    return _without_a_foreign_lens(table, best.solution, marks) or best


def _without_a_foreign_lens(table: Table, filed: Solution, marks: Sequence[TagEvidence]) -> Anchoring | None:
    """Many stands, far truer in size and shape without the lens file, show that it is another camera's."""
    witnesses = sum(1 for mark in _witnesses(marks) if mark.size_mm)
    optics, noise = filed.camera.optics, filed.estimate.noise
    if not table.lens or witnesses < _STANDS_TO_OVERRULE_A_LENS or np.median(noise) < _FOREIGN_LENS_NOISE:
        return None
    try:
        estimated = anchor_camera(table.but(lens=None), optics.size, marks, mirrored=optics.mirrored)
    except InputError:
        return None
    gain = filed.estimate.cost - estimated.solution.estimate.cost
    return estimated if gain > len(noise) * np.log(_FOREIGN_LENS_NOISE) else None


def _candidates(table: Table, marks: Sequence[TagEvidence]) -> list[list[TagEvidence]]:
    """For each anchor in view, the readings that may be it, largest first. A faint speck is not one."""
    anchors = sorted((mark for mark in marks if mark.is_anchor), key=lambda mark: -mark.side_px)
    px_per_mm = {mark: mark.side_px / (mark.size_mm or 1) for mark in anchors}
    least = min((px_per_mm[mark] for mark in anchors if not mark.doubtful), default=0) / 3
    by_anchor = ([m for m in anchors if m.id == spec.id and px_per_mm[m] > least] for spec in table.anchors)
    return [twins for twins in by_anchor if twins]


def _few_enough(candidates: list[list[TagEvidence]]) -> list[list[TagEvidence]]:
    """Every choice among twins costs a fit, so anchors that would make too many choices are left out."""
    kept: list[list[TagEvidence]] = []
    choices = 1
    for twins in candidates:
        is_needed = lie_in_a_line([others[0] for others in kept]) or len(kept) < 4
        likeliest = twins[: max(_MOST_ANCHOR_CHOICES // choices, 1)]
        if is_needed or likeliest == twins:
            kept.append(likeliest)
            choices *= len(likeliest)
    return kept


def _witnesses(marks: Sequence[TagEvidence]) -> list[TagEvidence]:
    """The stands that say something of the camera. One of two twins may be on a screen, or another table."""
    stands = [mark for mark in marks if not (mark.is_anchor or mark.doubtful)]
    readings = Counter(mark.id for mark in stands if mark.is_listed)
    return [mark for mark in stands if readings[mark.id] < 2]


def _solve(optics: CameraModel, marks: list[TagEvidence], prior: Prior) -> Anchoring:
    anchors = [mark for mark in marks if mark.is_anchor]
    fits = [adjust(optics, marks, prior, start) for start in guesses.from_places(optics, anchors, prior)]
    if not fits:
        raise InputError(advice.ANCHORS_DO_NOT_FIT)
    solution = Solution.of(optics, marks, prior, min(fits, key=lambda fit: fit.cost))
    result = _without_a_stray_anchor(solution, marks) or Anchoring(solution)
    camera = result.solution.camera
    stretch = np.median(np.abs(Squares.seen_by(camera, anchors).stretch))
    if not (stretch < _WORST_STRETCH and camera.position_mm[2] > 0):
        raise InputError(advice.ANCHORS_DO_NOT_FIT)
    return result


def _without_a_stray_anchor(solution: Solution, marks: list[TagEvidence]) -> Anchoring | None:
    """Four anchors alone cannot say which of them is off. The stands' sizes and shapes can."""
    anchors, optics = solution.anchors, solution.camera.optics
    witnesses = sum(1 for mark in marks if mark.size_mm and not mark.is_anchor) + 4 * (len(anchors) - 4)
    if len(anchors) < 4 or witnesses < _STANDS_TO_OVERRULE_AN_ANCHOR:
        return None
    unlanded = Camera(optics, solution.camera.parameters)
    misfits = np.abs(Squares.seen_by(unlanded, anchors).centre - places_of(anchors))
    trials = []
    for suspect in (anchors[i] for i in np.argsort(-misfits)[:_MOST_SUSPECTS]):
        if not lie_in_a_line([mark for mark in anchors if mark is not suspect]):
            others = [replace(mark, place=None) if mark is suspect else mark for mark in marks]
            trials.append((adjust(optics, others, solution.prior, unlanded.parameters), suspect, others))
    if len(trials) < 2:
        return None
    (fit, suspect, others), (runner_up, _, _), *_ = sorted(trials, key=lambda trial: trial[0].cost)
    if fit.cost + DECISIVE_COST > min(runner_up.cost, solution.estimate.cost - DECISIVE_COST):
        return None
    without = Solution.of(optics, others, solution.prior, fit)
    stray_mm = abs(Squares.seen_by(without.camera, [suspect]).centre - places_of([suspect]))[0]
    if stray_mm < max(_LEAST_STRAY_MM, 2 * without.errors_mm([suspect])[0]):
        return None
    return Anchoring(without, suspect)


def _check_order(anchors: Sequence[TagEvidence], *, mirrored: bool) -> None:
    """Every three anchors must turn the same way in the picture as in the table file."""
    agreements = set()
    for trio in islice(combinations(anchors, 3), 500):
        a, b, c = places_of(trio)
        on_table = ((b - a).conjugate() * (c - a)).imag
        if abs(on_table) > 0.1 * max(abs(b - a), abs(c - a), abs(c - b)) ** 2:
            p, q, r = (mark.centre for mark in trio)
            in_picture = ((q - p).conjugate() * (r - p)).imag  # y points down
            agreements.add((on_table * in_picture < 0) != mirrored)
    if False in agreements:
        ids = [mark.id for mark in anchors]
        raise InputError(advice.anchors_swapped(ids) if True in agreements else advice.anchors_clockwise(ids))


def _flipped(lens: Lens) -> Lens:
    (fx, skew, cx), *other_rows = lens.camera_matrix
    odd_in_x = (3, 8, 9) if lens.model == "pinhole" else ()
    return lens.but(
        camera_matrix=((fx, -skew, lens.width - 1 - cx), *other_rows),
        dist_coeffs=tuple(-k if i in odd_in_x else k for i, k in enumerate(lens.dist_coeffs)),
    )
