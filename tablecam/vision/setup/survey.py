"""Measuring the set-up from a few pictures of one moment: heights, lenses and the anchors' places."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import Picture
from tablecam.vision.camera import ZOOM, Camera
from tablecam.vision.lens import Lens
from tablecam.vision.observation import TrackedTag
from tablecam.vision.photo import view_of
from tablecam.vision.setup import anchor_survey
from tablecam.vision.setup.second_view import Lack, lack_of, where_to_stand
from tablecam.vision.solving.agreement import Agreed, place_agreed, with_rival_in_error
from tablecam.vision.solving.bundle import PRINT_SIGMA
from tablecam.vision.solving.evidence import Readings, TagEvidence, View, first_of
from tablecam.vision.solving.solution import Solution
from tablecam.vision.solving.views import Solved, empty_rig, scale_error, solve_views
from tablecam.vision.table import DEFAULT_DICTIONARY, Table
from tablecam.vision.tracking.diagnosis import diagnose

__all__ = [
    "Lack",
    "MeasuredHeight",
    "Survey",
    "Tape",
    "View",
    "read_view",
    "suggest_height_mm",
    "survey",
    "survey_anchors",
]

CORNER_IDS, SPARE_IDS, ANCHOR_MM = (0, 1, 2, 3), (4, 5, 6, 7, 8, 9), 80.0
"""As tablecam prints its anchors."""

_TAPE_SIGMA_MM = 1.0
_PLAUSIBLE_PRINT_SCALES = (0.65, 1.45)  # from two pages on a sheet, to A4 enlarged to A3
_TAGS_TO_LEARN_A_LENS = 8
_LEARNT_ZOOM_SIGMA = 0.015


class Tape(NamedTuple):
    """A distance between two anchors' centres."""

    between: tuple[int, int]
    length_mm: float


class MeasuredHeight(NamedTuple):
    height_mm: float
    """Above the table under it."""
    error_mm: float
    size_mm: float
    """Of its black square, without the table's `print_scale`."""


@dataclass(frozen=True)
class Survey:
    table: Table
    """With the anchors that the pictures placed. Its tags and lens are unchanged."""
    heights: Mapping[int, MeasuredHeight]
    """Only those that are safe to keep."""
    lacking: Mapping[int, Lack]
    """Why each other stand, listed or seen, has none."""
    photo_from_mm: tuple[float, float] | None
    """Where to stand for the photo that would help those most."""
    lenses: Mapping[str, Lens]
    """Of the views that came without one, where the pictures pin it down."""
    cameras: Mapping[str, Camera]
    refused: Mapping[str, str]
    """Why each other view could not be placed."""
    tags: tuple[TrackedTag, ...]
    warnings: tuple[str, ...]


def read_view(
    bgr: Picture, table: Table | None, lens: Lens | None = None, *, dictionary: str = DEFAULT_DICTIONARY
) -> View:
    """Find the tags in a picture, which is the slow part of a survey. `dictionary` is for want of a table."""
    return view_of(
        bgr, table or anchor_survey.unplaced_table(CORNER_IDS, ANCHOR_MM, dictionary=dictionary), lens
    )


def survey(
    views: Mapping[str, View],
    table: Table | None,
    tape: Tape | None = None,
    *,
    print_scale: float = 1.0,
    dictionary: str = DEFAULT_DICTIONARY,
) -> Survey:
    """Fit all the views together. With no table, anchors 0 to 3 are placed from their printed size.

    `print_scale` and `dictionary` are for want of a table. `tape` corrects the scale of surveyed places.
    """
    if table is None:
        settings = {"dictionary": dictionary, "print_scale": print_scale}
        table = _draft(views, anchor_survey.unplaced_table(CORNER_IDS, ANCHOR_MM, **settings), SPARE_IDS)
    if not all(anchor.surveyed_error for anchor in table.anchors):
        tape = None
    print_sigma = (
        min(_TAPE_SIGMA_MM / tape.length_mm, PRINT_SIGMA) if tape and tape.length_mm > 0 else PRINT_SIGMA
    )
    listed, solved, refused = _solve(views, table, SPARE_IDS, print_sigma)
    table = anchor_survey.with_anchors_of(solved.fit, table)
    if tape and abs((ratio := _tape_ratio(table, tape)) - 1) > print_sigma / 4:
        table = anchor_survey.rescaled(table, ratio)
        listed, solved, refused = _solve(views, table, SPARE_IDS, print_sigma)
    return _results(table, listed, solved, refused)


def survey_anchors(
    bgr: Picture,
    ids: Sequence[int] = CORNER_IDS,
    size_mm: float = ANCHOR_MM,
    *,
    dictionary: str = DEFAULT_DICTIONARY,
    lens: Lens | None = None,
    camera_height: float | None = None,
    print_scale: float = 1.0,
) -> Table:
    """A table from one picture that shows every anchor. The first is the origin and the second lies on +x."""
    settings = {"dictionary": dictionary, "camera_height": camera_height, "print_scale": print_scale}
    unplaced = anchor_survey.unplaced_table(ids, size_mm, lens=lens, **settings)
    views = {"picture": replace(view_of(bgr, unplaced, lens), camera_height_mm=unplaced.camera_height)}
    draft = _draft(views, unplaced, ())
    return anchor_survey.with_anchors_of(_solve(views, draft, (), PRINT_SIGMA)[1].fit, draft)


def suggest_height_mm(camera: Camera, tag: TrackedTag, size_mm: float) -> float:
    """How high a tag of true size `size_mm` must be to look as it did.

    Good to about a plate for a 30 pixel tag, if the camera's own height is well known.
    """
    camera_height_mm = camera.position_mm[2]
    return max(0.0, camera_height_mm - (camera_height_mm - tag.height_mm) * size_mm / tag.apparent_size_mm)


def _draft(views: Mapping[str, View], unplaced: Table, spare_ids: Sequence[int]) -> Table:
    listed = {name: anchor_survey.with_spares(view, unplaced, spare_ids) for name, view in views.items()}
    return anchor_survey.draft_table(listed, unplaced)


def _solve(
    views: Mapping[str, View], table: Table, spare_ids: Sequence[int], print_sigma: float
) -> tuple[dict[str, View], Solved, dict[str, str]]:
    loose = anchor_survey.loosened(table)
    listed = {name: anchor_survey.with_spares(view, loose, spare_ids) for name, view in views.items()}
    solved, refused = solve_views(loose, listed, empty=empty_rig(loose, print_sigma))
    if solved is None:
        raise InputError(next(iter(refused.values()), "There is no picture to measure. Take a photo."))
    return listed, solved, refused


def _tape_ratio(table: Table, tape: Tape) -> float:
    places = {anchor.id: anchor.at for anchor in table.anchors}
    one, other = tape.between
    if one == other or not {one, other} <= places.keys():
        raise InputError("Measure between the centres of two different anchors.")
    seen_mm = math.dist(places[one], places[other])
    least, most = _PLAUSIBLE_PRINT_SCALES
    if not least < table.print_scale * tape.length_mm / seen_mm < most:
        raise InputError(advice.tape_is_far_out(tape.between, tape.length_mm, seen_mm))
    return tape.length_mm / seen_mm


def _results(table: Table, views: Mapping[str, View], solved: Solved, refused: dict[str, str]) -> Survey:
    rig, is_surveyed = solved.solution.rig, scale_error(table) > 0
    misfit_mm = 0.0 if is_surveyed else solved.solution.misfit_mm  # from places that the survey has replaced
    solution = replace(
        solved.solution,
        misfit_mm=misfit_mm,
        rig=replace(rig, table=replace(rig.table, scale_error=scale_error(table))),
    )
    by_id = _readings_by_id(views, solution)
    agreed = dict(zip(by_id, place_agreed(solution, list(by_id.values())), strict=True))
    stands = {tag_id: each for tag_id, each in agreed.items() if not first_of(each.readings).is_anchor}
    lacks = {tag_id: lack_of(solution, by_id[tag_id], each) for tag_id, each in stands.items()}
    lacking: dict[int, Lack] = {tag.id: "unseen" for tag in table.tags if tag.id not in stands}
    lacking |= {tag_id: lack for tag_id, lack in lacks.items() if lack}
    heights = {
        tag_id: MeasuredHeight(max(p.above_table_mm, 0.0), p.height_error_mm, p.size_mm / table.print_scale)
        for tag_id, (p, _, _) in stands.items()
        if tag_id not in lacking
    }
    spot = where_to_stand(solution, [stands[i] for i in lacking if i in stands])
    placed = [(each.readings, each.placement) for each in agreed.values()]
    warnings = diagnose(table, solution, views, placed, set(table.ids))
    if solved.stray_id in agreed and (stated := first_of(by_id[solved.stray_id]).place) is not None:
        off_mm = abs(agreed[solved.stray_id].placement.place - stated)
        warnings.insert(0, advice.anchor_off_place(solved.stray_id, off_mm, was_nudged=False))
    return Survey(
        table=table,
        heights=heights,
        lacking=dict(sorted(lacking.items())),
        photo_from_mm=(spot.real, spot.imag) if lacking else None,
        lenses=_learnt_lenses(solution, list(agreed.values())),
        cameras=solution.cameras,
        refused=refused,
        tags=tuple(with_rival_in_error(a).as_tag(first_of(a.readings)) for _, a in sorted(agreed.items())),
        warnings=tuple(warnings),
    )


def _readings_by_id(views: Mapping[str, View], solution: Solution) -> dict[int, Readings]:
    """A view that shows an id clearly in two places says nothing of it."""
    by_id: dict[int, dict[str, TagEvidence]] = defaultdict(dict)
    for name in solution.cameras:
        for tag_id in views[name].ids:
            twins = sorted(
                (tag for tag in views[name].tags if tag.id == tag_id), key=lambda tag: tag.doubtful
            )
            if len(twins) == 1 or twins[1].doubtful > twins[0].doubtful:
                by_id[tag_id][name] = twins[0]
    return dict(by_id)


def _learnt_lenses(solution: Solution, tags: Sequence[Agreed]) -> dict[str, Lens]:
    lenses = {}
    for name, camera in solution.cameras.items():
        shared_tags = sum(name in tag.readings and tag.placement.is_triangulated for tag in tags)
        own = solution.rig.slice_of(name)
        is_pinned = solution.covariance[own, own][ZOOM, ZOOM] < _LEARNT_ZOOM_SIGMA**2
        if is_pinned and shared_tags >= _TAGS_TO_LEARN_A_LENS and not camera.model.lens:
            lenses[name] = camera.model.as_lens(camera.parameters)
    return lenses
