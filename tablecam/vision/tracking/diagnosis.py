"""Warnings about a set-up that works, but not as well as it should."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tablecam.vision import advice
from tablecam.vision.arrays import Points, as_points
from tablecam.vision.detection.codebook import codebook
from tablecam.vision.solving.adjustment import PRINT_SCALE
from tablecam.vision.solving.evidence import CORE, Squares, TagEvidence
from tablecam.vision.solving.solution import Solution
from tablecam.vision.table import Table

_READABLE_CELL_PX = 2.7
_WRONG_SCALE = 0.015
_WRONG_SIZE = 0.025
_SIGMAS = 4
_MOST_NAMED_SINGLY = 3
_WRONG_PLACE_SHARE = 0.005  # of the distance across the anchors


def diagnose(
    table: Table, solution: Solution, resting: Sequence[TagEvidence], ids_known: set[int]
) -> list[str]:
    """`resting` holds the tags that are at rest, `ids_known` all that were ever seen."""
    return [
        *([advice.FOREIGN_LENS] if table.lens and not solution.camera.optics.lens else []),
        *_misfit(table, solution),
        *_print_scale(table, solution, resting),
        *_contradicted_heights(solution, resting),
        *_too_small(table, solution, resting, ids_known),
    ]


def _misfit(table: Table, solution: Solution) -> Iterator[str]:
    places = _places(table)
    across_mm = 2 * float(np.abs(places - places.mean()).max())
    misfit_mm = max(2 * solution.misfit_mm, solution.stretch * across_mm)
    if misfit_mm > max(_WRONG_PLACE_SHARE * across_mm, 3 * table.anchor_error):
        yield advice.anchors_misfit(misfit_mm, has_lens=table.lens is not None)


def _print_scale(table: Table, solution: Solution, marks: Sequence[TagEvidence]) -> Iterator[str]:
    sized = [mark for mark in marks if mark.size_mm and not mark.doubtful]
    sides_mm = np.abs(Squares.seen_by(solution.camera, sized).forward)
    scales = np.log(sides_mm / np.array([mark.size_mm for mark in sized]))
    is_anchor = np.array([mark.is_anchor for mark in sized], bool)
    anchors = float(np.median(scales[is_anchor])) if is_anchor.any() else 0.0
    stands = float(np.median(scales[~is_anchor])) if np.count_nonzero(~is_anchor) >= 3 else anchors
    limit = max(_WRONG_SCALE, 2 * math.sqrt(solution.estimate.covariance[PRINT_SCALE, PRINT_SCALE]))
    if abs(anchors) > limit and abs(anchors - stands) < _WRONG_SCALE:
        cure = (
            f"set print_scale to {table.print_scale * math.exp(anchors):.3f}. If the check ruler does "
            "measure right, it is the distances between the anchors that are wrong"
        )
        yield advice.wrong_print_scale("The tags", math.exp(anchors), cure)
        return
    if abs(anchors) > limit:
        yield advice.wrong_print_scale("The anchors", math.exp(anchors), "correct their stated size")
    if abs(stands) > limit:
        cure = "correct their stated sizes. If those are right, it is their heights that are wrong"
        yield advice.wrong_print_scale("The stands' tags", math.exp(stands), cure)


def _contradicted_heights(solution: Solution, marks: Sequence[TagEvidence]) -> Iterator[str]:
    squares = Squares.seen_by(solution.camera, marks)
    errors = solution.size_errors(marks, squares)
    # A tilted stand is out of shape by about as much as it is out of size.
    limits = np.maximum(_WRONG_SIZE, [_SIGMAS * mark.shape_sigma for mark in marks]) + np.abs(squares.stretch)
    wrong = [
        (mark, math.exp(error))
        for mark, error, limit in zip(marks, errors, limits, strict=True)
        if abs(error) > limit and not (mark.is_anchor or mark.doubtful)
    ]
    if len(wrong) > _MOST_NAMED_SINGLY:
        yield advice.sizes_contradict_heights(sorted(mark.id for mark, _ in wrong))
        return
    for mark, ratio in wrong:
        implied_mm = height_for_size(solution.camera.position_mm[2], mark.height_mm, ratio)
        yield advice.size_contradicts_height(mark.id, ratio, mark.height_mm, implied_mm)


def _too_small(
    table: Table, solution: Solution, marks: Sequence[TagEvidence], ids_known: set[int]
) -> Iterator[str]:
    """Tags that were never seen are judged by how large they would be in the middle of the table."""
    sides_px = {mark.id: mark.side_px for mark in marks}
    if missing := [tag for tag in table.tags if tag.size and tag.id not in ids_known]:
        sizes = table.print_scale * np.array([tag.size for tag in missing])
        cores = _places(table).mean() + sizes[:, None] * CORE
        pixels = solution.camera.project(cores, np.array([[tag.height] for tag in missing]))
        counter_clockwise = pixels if solution.camera.optics.mirrored else pixels.conj()
        would_be = np.abs(Squares.through(counter_clockwise).forward)
        sides_px |= {tag.id: side for tag, side in zip(missing, would_be.tolist(), strict=True)}
    needed_px = _READABLE_CELL_PX * codebook(table.dictionary).cells
    if small := {tag_id: side for tag_id, side in sorted(sides_px.items()) if side < needed_px - 0.5}:
        yield advice.too_small(small, min(small.values()), needed_px)


def _places(table: Table) -> Points:
    return as_points([anchor.at for anchor in table.anchors])


def height_for_size(camera_height_mm: float, assumed_height_mm: float, size_ratio: float) -> float:
    """The height at which a tag that looks `size_ratio` times too large at the assumed height looks right."""
    return camera_height_mm - (camera_height_mm - assumed_height_mm) / size_ratio
