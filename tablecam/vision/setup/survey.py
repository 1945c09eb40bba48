"""Measuring the set-up itself from the picture, for those who have no tape."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import Floats, Picture, Points
from tablecam.vision.camera import Camera, CameraModel
from tablecam.vision.detection import Detector
from tablecam.vision.lens import Lens
from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving.adjustment import Prior
from tablecam.vision.solving.evidence import TagEvidence, cores_of, marks_of
from tablecam.vision.solving.solution import Solution
from tablecam.vision.solving.unanchored import solve_unanchored
from tablecam.vision.table import DEFAULT_DICTIONARY, Table
from tablecam.vision.tracking.diagnosis import height_for_size

_NUDGE = 1e-6


def survey_anchors(
    bgr: Picture,
    ids: Sequence[int] = (0, 1, 2, 3),
    size_mm: float = 80.0,
    *,
    dictionary: str = DEFAULT_DICTIONARY,
    lens: Lens | None = None,
    camera_height: float | None = None,
    print_scale: float = 1.0,
) -> Table:
    """A table whose scale comes from the anchors' own size, with `anchor_error` to match.

    The first anchor is the origin and the second lies along +x. Every anchor must be in view.
    """
    settings = {
        "dictionary": dictionary,
        "lens": lens,
        "camera_height": camera_height,
        "print_scale": print_scale,
    }
    ring = np.array([cmath.rect(10 * size_mm, math.tau * i / len(ids)) for i in range(len(ids))])
    unplaced = _table(settings, ids, ring, size_mm)
    detector, tags = Detector(unplaced.dictionary, frozenset(ids)).survey(bgr)
    marks = list(marks_of(tags, unplaced).values())
    anchors = [_only_one(tag_id, marks, ids) for tag_id in ids]

    optics = CameraModel((bgr.shape[1], bgr.shape[0]), lens, mirrored=detector.mirrored)
    others = [mark for mark in marks if not mark.is_anchor]
    solution = solve_unanchored(optics, anchors + others, Prior.about(optics, unplaced.camera_height))
    if solution is None:
        raise InputError(advice.ANCHORS_NOT_FLAT)
    places, errors_mm = _layout(solution, anchors)
    return _table(settings | {"anchor_error": min(math.ceil(errors_mm.max()), 1000)}, ids, places, size_mm)


def suggest_height_mm(
    camera: Camera, tag: TrackedTag, size_mm: float, stated_height_mm: float = 0.0
) -> float:
    """How high a tag of true size `size_mm` must be to look as it did, tracked at the stated height.

    Good to about a plate for a 30 pixel tag, if the camera's own height is well known.
    """
    return max(0.0, height_for_size(camera.position_mm[2], stated_height_mm, tag.apparent_size_mm / size_mm))


def _only_one(tag_id: int, marks: list[TagEvidence], ids: Sequence[int]) -> TagEvidence:
    found = sorted((mark for mark in marks if mark.id == tag_id), key=lambda mark: mark.doubtful)
    if not found:
        raise InputError(advice.anchors_missing(set(ids) - {mark.id for mark in marks}))
    if len(found) > 1 and not found[1].doubtful:
        raise InputError(advice.duplicate(tag_id))
    return found[0]


def _layout(solution: Solution, anchors: list[TagEvidence]) -> tuple[Points, Floats]:
    """The anchors' places relative to the first two, and their errors, 19 times in 20."""
    camera = solution.camera
    count = len(camera.parameters)
    nudged = camera.parameters + _NUDGE * np.eye(count + 1, count, k=-1)
    corners = camera.optics.cast(nudged, cores_of(anchors).ravel(), np.zeros(4 * len(anchors)))
    places = corners.reshape(count + 1, -1, 4).mean(axis=2)
    places = places - places[:, :1]
    places *= np.abs(places[:, 1:2]) / places[:, 1:2]
    slopes = (places[1:] - places[0]) / _NUDGE
    variances = np.einsum("pa,pq,qa->a", slopes.conj(), solution.estimate.covariance, slopes).real
    return places[0], 2 * np.sqrt(variances)


def _table(settings: dict[str, Any], ids: Sequence[int], places: Points, size_mm: float) -> Table:
    anchors = [
        {"id": tag_id, "at": (round(place.real, 1) + 0.0, round(place.imag, 1) + 0.0), "size": size_mm}
        for tag_id, place in zip(ids, places.tolist(), strict=True)
    ]
    return Table.parse({**settings, "anchors": anchors})
