"""Warnings about a set-up that works, but not as well as it should."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tablecam.vision import advice
from tablecam.vision.arrays import as_points
from tablecam.vision.detection.codebook import codebook
from tablecam.vision.solving.bundle import PRINT_SCALE, STAND_SCALE
from tablecam.vision.solving.evidence import CORE, Readings, Squares, View, first_of
from tablecam.vision.solving.placement import Placement
from tablecam.vision.solving.solution import Solution
from tablecam.vision.table import Table

_READABLE_CELL_PX = 2.7
_WRONG_SCALE = 0.015
_BLEED_PX = 1.5  # bright paper can take this much off every tag's side, just as a shrunken print would
_WRONG_HEIGHT_SHARE = 0.025  # of the camera's height, and so of a tag's size
_SIGMAS = 4
_MOST_NAMED_SINGLY = 3
_WRONG_PLACE_SHARE = 0.005  # of the distance across the anchors
_LEAST_WRONG_PLACE_MM = 5.0  # curled paper or a wide lens can account for this much
_SIZE_ERROR_PER_MISFIT = 4  # a warp that shifts the anchors by 1% of their span changes sizes by about 4%

Placed = tuple[Readings, Placement]


def diagnose(
    table: Table,
    solution: Solution,
    views: Mapping[str, View],
    resting: Sequence[Placed],
    ids_known: set[int],
) -> list[str]:
    """`resting` holds the tags that are at rest, `ids_known` all that were ever seen."""
    foreign = [
        name for name, camera in solution.cameras.items() if views[name].lens and not camera.model.lens
    ]
    return [
        *(advice.of_camera(name, advice.FOREIGN_LENS, len(solution.cameras)) for name in foreign),
        *(list(_misfit(table, solution)) or _scale(table, solution, views)),
        *_heights(table, solution, resting),
        *_too_small(table, solution, resting, ids_known),
    ]


def _misfit(table: Table, solution: Solution) -> Iterator[str]:
    stated_mm = max(anchor.surveyed_error or table.anchor_error for anchor in table.anchors)
    if solution.misfit_mm > max(_WRONG_PLACE_SHARE * _across_mm(table), 3 * stated_mm, _LEAST_WRONG_PLACE_MM):
        has_lens = all(camera.model.lens for camera in solution.cameras.values())
        yield advice.anchors_misfit(solution.misfit_mm, has_lens=has_lens)


def _scale(table: Table, solution: Solution, views: Mapping[str, View]) -> Iterator[str]:
    """One warning at most: a wrong scale of all tags explains any that the anchors or the stands show."""
    anchors, sheet = solution.rig.shared[[PRINT_SCALE, STAND_SCALE]].tolist()
    sigma = math.sqrt(solution.covariance[PRINT_SCALE, PRINT_SCALE])
    sides_px = [tag.side_px for view in views.values() for tag in view.tags if tag.is_anchor]
    bleed_share = _BLEED_PX / float(np.median(sides_px)) if sides_px else 0.0
    limit, stands = max(_WRONG_SCALE, 3 * sigma, bleed_share), anchors + sheet
    if abs(anchors) > limit and abs(stands) > limit:
        yield advice.all_tags_mis_sized(math.exp(anchors), table.print_scale)
    elif abs(anchors) > limit:
        yield advice.anchors_mis_sized(math.exp(anchors))
    elif abs(stands) > limit and abs(sheet) > _WRONG_SCALE:
        yield advice.stands_mis_sized(math.exp(stands))


def _heights(table: Table, solution: Solution, resting: Sequence[Placed]) -> Iterator[str]:
    """Only of stands that one camera sees: two measure a height, whatever was stated."""
    wrong, not_given = [], []
    warp_share = _SIZE_ERROR_PER_MISFIT * solution.misfit_mm / _across_mm(table)
    for tag, placement in resting:
        stand = first_of(tag)
        if placement.is_triangulated or stand.is_anchor or not (stand.is_clear and stand.size_mm):
            continue
        camera_height_mm = solution.cameras[next(iter(tag))].position_mm[2]
        # A side can be out by as much as the blur while the focus hunts, and by more where the fit is poor.
        least_share = max(_WRONG_HEIGHT_SHARE, stand.blur_px / stand.side_px, stand.misfit, warp_share)
        limit_mm = max(least_share * camera_height_mm, _SIGMAS * placement.seen_height_sigma_mm)
        is_far_out = abs(placement.seen_height_mm - stand.height_mm) > limit_mm
        if (
            stand.has_no_height
            and not solution.rig.table.zero_is_flat
            and placement.seen_height_mm > -limit_mm
        ):
            not_given += [stand.id] if placement.above_table_mm > placement.height_error_mm else []
        elif is_far_out:
            ratio = (camera_height_mm - stand.height_mm) / (camera_height_mm - placement.seen_height_mm)
            wrong.append((stand, ratio, placement.seen_height_mm))
    if not_given:
        yield advice.heights_not_given(sorted(not_given))
    if len(wrong) > _MOST_NAMED_SINGLY:
        yield advice.sizes_contradict_heights(sorted(stand.id for stand, _, _ in wrong))
        return
    for stand, ratio, seen_mm in wrong:
        yield advice.size_contradicts_height(stand.id, ratio, stand.height_mm, seen_mm)


def _too_small(
    table: Table, solution: Solution, resting: Sequence[Placed], ids_known: set[int]
) -> Iterator[str]:
    """A tag that was never seen is judged by how large it would be in the middle of the best view."""
    sides_px = {first_of(tag).id: max(reading.side_px for reading in tag.values()) for tag, _ in resting}
    if missing := [tag for tag in table.tags if tag.size and tag.id not in ids_known]:
        sizes, would_be = table.print_scale * np.array([tag.size for tag in missing]), np.zeros(len(missing))
        for camera in solution.cameras.values():
            cores = camera.model.pivot_mm + sizes[:, None] * CORE
            pixels = camera.project(cores, np.array([[tag.height] for tag in missing]))
            counter_clockwise = pixels if camera.model.mirrored else pixels.conj()
            would_be = np.maximum(would_be, np.abs(Squares.through(counter_clockwise).forward))
        sides_px |= {tag.id: side for tag, side in zip(missing, would_be.tolist(), strict=True)}
    needed_px = _READABLE_CELL_PX * codebook(table.dictionary).cells
    if small := {tag_id: side for tag_id, side in sorted(sides_px.items()) if side < needed_px - 1}:
        yield advice.too_small(small, min(small.values()), needed_px)


def _across_mm(table: Table) -> float:
    places = as_points([anchor.at for anchor in table.anchors])
    return 2 * float(np.abs(places - places.mean()).max())
