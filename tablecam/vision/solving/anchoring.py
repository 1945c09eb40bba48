"""Solving a camera from scratch, and naming the cause when the anchors do not allow it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import as_pairs
from tablecam.vision.camera import Optics
from tablecam.vision.lens import Lens
from tablecam.vision.solving import guesses
from tablecam.vision.solving.adjustment import Belief, adjust
from tablecam.vision.solving.marks import Mark, Squares, places_of
from tablecam.vision.solving.solution import Solution
from tablecam.vision.table import Table, in_a_line

_MOST_ANCHOR_CHOICES = 16
_WORST_STRETCH = 0.12
_STANDS_TO_OVERRULE_AN_ANCHOR = 5
DECISIVE_COST = 6.0  # a likelihood ratio of 400
_LEAST_STRAY_MM = 3.0


@dataclass(frozen=True)
class Anchoring:
    solution: Solution
    stray: Mark | None = None
    """An anchor that the other tags show to be off its place. The solution does without it."""


def anchor_camera(table: Table, size: tuple[int, int], marks: Sequence[Mark], *, mirrored: bool) -> Anchoring:
    """Solve the camera from the tags of one picture, or raise an `InputError` that says what to do."""
    by_id = {anchor.id: [mark for mark in marks if mark.id == anchor.id] for anchor in table.anchors}
    if sum(any(not mark.doubtful for mark in found) for found in by_id.values()) >= 3:
        sizes = [mark.side_px / (mark.size_mm or 1) for mark in marks if mark.is_anchor and not mark.doubtful]
        by_id = {
            i: [m for m in found if m.side_px / (m.size_mm or 1) > min(sizes) / 2]
            for i, found in by_id.items()
        }
    twins = [sorted(found, key=lambda mark: -mark.side_px) for found in by_id.values() if found]
    stands = [mark for mark in marks if not (mark.is_anchor or mark.doubtful)]
    pivot = complex(*np.mean([anchor.at for anchor in table.anchors], axis=0))
    lenses = [table.lens]
    if mirrored and table.lens:  # The file may have been made with the mirroring on or off.
        lenses.append(_flipped(table.lens))
    every_optics = [Optics(size, lens, mirrored=mirrored, pivot_mm=pivot) for lens in lenses]
    if in_a_line(as_pairs(places_of([found[0] for found in twins])).tolist()):
        raise InputError(advice.too_few_anchors(table, {mark.id for mark in marks}))

    results, problems = [], []
    for optics, anchors in product(every_optics, islice(product(*twins), _MOST_ANCHOR_CHOICES)):
        try:
            _check_order(anchors, mirrored=mirrored)
            results.append(_solve(optics, [*anchors, *stands], Belief.about(optics, table.camera_height)))
        except InputError as problem:
            problems.append(problem)
    if not results:
        raise problems[0]
    return min(results, key=lambda result: result.solution.estimate.cost)


def _solve(optics: Optics, marks: list[Mark], belief: Belief) -> Anchoring:
    anchors = [mark for mark in marks if mark.is_anchor]
    fits = [adjust(optics, marks, belief, start) for start in guesses.from_places(optics, anchors, belief)]
    if not fits:
        raise InputError(advice.ANCHORS_DO_NOT_FIT)
    solution = Solution.of(optics, marks, belief, min(fits, key=lambda fit: fit.cost))
    result = _without_a_stray_anchor(solution, marks) or Anchoring(solution)
    camera = result.solution.camera
    stretch = np.median(np.abs(Squares.seen_by(camera, anchors).stretch))
    if not (stretch < _WORST_STRETCH and camera.position_mm[2] > 0):
        raise InputError(advice.ANCHORS_DO_NOT_FIT)
    return result


def _without_a_stray_anchor(solution: Solution, marks: list[Mark]) -> Anchoring | None:
    """Four anchors alone cannot say which of them is off. The stands' sizes and shapes can."""
    anchors, optics = solution.anchors, solution.camera.optics
    witnesses = sum(1 for mark in marks if mark.size_mm and not mark.is_anchor)
    if len(anchors) < 4 or witnesses + 4 * (len(anchors) - 4) < _STANDS_TO_OVERRULE_AN_ANCHOR:
        return None
    worst = np.abs(
        Squares.seen_by(replace(solution.camera, landing=np.eye(3)), anchors).centre - places_of(anchors)
    )
    trials = []
    for suspect in (anchors[i] for i in np.argsort(-worst)[:6]):
        if not in_a_line(as_pairs(places_of([mark for mark in anchors if mark is not suspect])).tolist()):
            others = [replace(mark, place=None) if mark is suspect else mark for mark in marks]
            fit = adjust(optics, others, solution.belief, solution.estimate.parameters)
            trials.append((fit, suspect, others))
    (fit, suspect, others), (runner_up, _, _), *_ = sorted(trials, key=lambda trial: trial[0].cost)
    if fit.cost + DECISIVE_COST > min(runner_up.cost, solution.estimate.cost - DECISIVE_COST):
        return None
    without = Solution.of(optics, others, solution.belief, fit)
    stray_mm = abs(Squares.seen_by(without.camera, [suspect]).centre - places_of([suspect]))[0]
    if stray_mm < max(_LEAST_STRAY_MM, 2 * without.errors_mm([suspect])[0]):
        return None
    return Anchoring(without, suspect)


def _check_order(anchors: Sequence[Mark], *, mirrored: bool) -> None:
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
