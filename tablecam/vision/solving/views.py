"""Solving any number of views of one table from scratch."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from tablecam.errors import InputError
from tablecam.vision.arrays import as_points
from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving.adjustment import Fit, Rig, adjust, adjust_roughly
from tablecam.vision.solving.anchoring import anchor_view
from tablecam.vision.solving.bundle import PRINT_SIGMA, TablePrior
from tablecam.vision.solving.evidence import Readings, Squares, TagEvidence, View, first_of, lie_in_a_line
from tablecam.vision.solving.landmarks import place_view
from tablecam.vision.solving.placement import place, with_learnt_slips
from tablecam.vision.solving.solution import Solution
from tablecam.vision.solving.strays import view_by_view, with_anchors_checked
from tablecam.vision.solving.surface import Surface
from tablecam.vision.table import Table

# Cameras that were solved one by one agree on a tag to within this, unless it moved between their pictures.
_ROUGHLY_SAME_SHARE, _ROUGHLY_SAME_RADIANS = 0.025, math.radians(20)
_HIGHEST_SHARE = 0.6  # of the camera's height


@dataclass(frozen=True)
class Solved:
    fit: Fit
    solution: Solution
    stray_id: int | None = None
    """An anchor that the other tags show to be off its stated place. The solution does without that."""

    @classmethod
    def of(cls, fit: Fit, stray_id: int | None = None) -> "Solved":
        return cls(fit, with_learnt_slips(Solution.of(fit), fit.tags), stray_id)

    @classmethod
    def checked(cls, fit: Fit) -> "Solved":
        return cls.of(*with_anchors_checked(fit))


def empty_rig(table: Table, print_sigma: float = PRINT_SIGMA) -> Rig:
    surface = Surface.spanning(as_points([anchor.at for anchor in table.anchors]))
    return Rig.over(TablePrior(surface, print_sigma=print_sigma, scale_error=scale_error(table)))


def scale_error(table: Table) -> float:
    """As a share, if all the anchors were surveyed: then their distances are only as true as the print."""
    furthest = max(table.anchors, key=lambda anchor: math.hypot(*anchor.at))
    if furthest.surveyed_error and all(anchor.surveyed_error for anchor in table.anchors):
        return furthest.surveyed_error / math.hypot(*furthest.at)
    return 0.0


def solve_views(
    table: Table, views: Mapping[str, View], known: Iterable[TrackedTag] = (), empty: Rig | None = None
) -> tuple[Solved | None, dict[str, str]]:
    """All the views that can be placed, fitted together, and for each of the others why it cannot be."""
    empty, landmarks = empty or empty_rig(table), {tag.id: tag for tag in known}
    alone: dict[str, Fit] = {}
    problems: dict[str, str] = {}
    waiting = dict(views)
    while waiting:
        for name, view in waiting.items():
            try:
                alone[name] = solve_alone(table, empty, name, view, landmarks.values())
            except InputError as problem:
                problems[name] = str(problem)
        newly_solved = [name for name in waiting if name in alone]
        waiting = {name: view for name, view in waiting.items() if name not in alone and newly_solved}
        for name in newly_solved if waiting else ():
            landmarks = _landmarks(alone[name]) | landmarks
    problems = {name: problem for name, problem in problems.items() if name not in alone}
    fits = [alone[name] for name in views if name in alone]
    if len(fits) > 1:
        return join([(fit.rig, fit.tags) for fit in fits]), problems
    return (Solved.checked(fits[0]) if fits else None), problems


def solve_alone(table: Table, empty: Rig, name: str, view: View, known: Iterable[TrackedTag]) -> Fit:
    """One view by its anchors or, if they are too few or one is misread, by them and the `known` tags."""
    known, anchors = list(known), {tag.id: tag for tag in view.tags if tag.place is not None}
    if known and lie_in_a_line(list(anchors.values())):
        return place_view(empty, name, view, known)
    try:
        return anchor_view(table, empty, name, view)
    except InputError:
        if known:
            with suppress(InputError):  # What is wrong with the anchors says more.
                return place_view(empty, name, view, known)
        raise


def join(parts: Sequence[tuple[Rig, Sequence[Readings]]]) -> Solved:
    """One fit of cameras that were solved apart, each part with the tags that it read."""
    (rig, _), *others = parts
    for other, _ in others:
        for name, prior in other.priors.items():
            rig = rig.with_camera(name, prior, other.camera(name).parameters)
    return Solved.checked(_adjust_together(rig, [tag for _, tags in parts for tag in tags]))


def _adjust_together(rig: Rig, readings: Iterable[Readings]) -> Fit:
    """Readings of one id are taken to be of one tag in one place, unless they turn out not to be."""
    by_id: dict[int, dict[str, TagEvidence]] = defaultdict(dict)
    for tag in readings:
        for name, reading in tag.items():
            # A stand that served as a landmark needs its place no longer: the views now share it.
            by_id[reading.id][name] = reading if reading.is_anchor else replace(reading, place=None)
    whole = [dict(sorted(tag.items(), key=lambda each: each[1].place is None)) for tag in by_id.values()]
    tags = _split(whole, [not _roughly_agree(rig, tag) for tag in whole])
    fit = adjust(adjust_roughly(rig, tags).rig, tags)
    disputed = [placement.views_disagree for placement in place(Solution.of(fit), tags)]
    return adjust(fit.rig, _split(tags, disputed)) if any(disputed) else fit


def _split(tags: Sequence[Readings], disputed: Sequence[bool]) -> list[Readings]:
    """A disputed tag counts once for each view."""
    return [
        part
        for tag, is_disputed in zip(tags, disputed, strict=True)
        for part in (view_by_view(tag, next(iter(tag))) if is_disputed else [tag])
    ]


def _roughly_agree(rig: Rig, tag: Readings) -> bool:
    """Whether the rays pass near each other at some height, and the headings match."""
    if len(tag) < 2:
        return True
    cameras = [rig.camera(name) for name in tag]
    lowest_camera_mm = min(camera.position_mm[2] for camera in cameras)
    heights_mm = np.linspace(0, _HIGHEST_SHARE * lowest_camera_mm, 60)
    casts = [
        Squares.through(camera.cast(np.tile(reading.core, (len(heights_mm), 1)), heights_mm[:, None]))
        for camera, reading in zip(cameras, tag.values(), strict=True)
    ]
    return all(
        np.abs(one.centre - other.centre).min() < _ROUGHLY_SAME_SHARE * lowest_camera_mm
        and abs(np.angle(one.forward[0] / other.forward[0])) < _ROUGHLY_SAME_RADIANS
        for one, other in combinations(casts, 2)
    )


def _landmarks(fit: Fit) -> dict[int, TrackedTag]:
    """The tags that one view places well enough for another to go by: those of known size."""
    tags = [tag for tag in fit.tags if first_of(tag).size_mm]
    placements = place(Solution.of(fit), tags)
    return {
        first_of(tag).id: found.as_tag(first_of(tag)) for tag, found in zip(tags, placements, strict=True)
    }
