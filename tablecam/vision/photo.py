"""A single photo from any camera, perhaps of only part of the table."""

import cmath
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import Flags, Floats, Picture, Points
from tablecam.vision.camera import CameraModel
from tablecam.vision.detection import Detector
from tablecam.vision.observation import Observation, TrackedTag
from tablecam.vision.solving import guesses
from tablecam.vision.solving.adjustment import Prior, adjust
from tablecam.vision.solving.anchoring import Anchoring, anchor_camera
from tablecam.vision.solving.evidence import (
    SIGMAS_IN_95,
    Squares,
    TagEvidence,
    lie_in_a_line,
    marks_of,
    places_of,
    support,
)
from tablecam.vision.solving.solution import Solution
from tablecam.vision.solving.unanchored import solve_unanchored
from tablecam.vision.table import Table
from tablecam.vision.tracking.tracked_table import TrackedTable

_SLACK_MM, _SLACK_SHARE, _SLACK_RADIANS = 2.0, 0.015, math.radians(3)
_MOST_PAIRED = 24


def locate_photo(bgr: Picture, table: Table, known: Iterable[TrackedTag] = ()) -> Observation:
    """The tags in a photo, placed by three anchors, or else by anchors and unmoved `known` stands.

    The table's lens and camera height are the webcam's: the lens counts only for a photo of its exact size.
    With too little to go by, the result has no camera, and a warning says why.
    """
    size = (bgr.shape[1], bgr.shape[0])
    lens = table.lens if table.lens and (table.lens.width, table.lens.height) == size else None
    table = table.but(lens=lens, camera_height=None)
    detector, tags = Detector(table.dictionary, table.ids).survey(bgr)
    marks = list(marks_of(tags, table).values())
    anchors = {mark.id: mark for mark in marks if mark.is_anchor}
    try:
        if lie_in_a_line(list(anchors.values())):
            anchoring = _by_landmarks(CameraModel(size, lens, mirrored=detector.mirrored), marks, known)
        else:
            anchoring = anchor_camera(table, size, marks, mirrored=detector.mirrored)
    except InputError as problem:
        return Observation(warnings=(str(problem),), anchors_seen=tuple(sorted(anchors)))
    # What is missing from a close photo is out of view, not too small.
    ids = {mark.id for mark in marks}
    in_view = table.but(tags=tuple(tag for tag in table.tags if tag.id in ids))
    scene = TrackedTable(in_view, anchoring, marks, time_s=0.0)
    return Observation(scene.report(), scene.warnings(), scene.solution.camera, tuple(sorted(anchors)))


def _by_landmarks(optics: CameraModel, marks: list[TagEvidence], known: Iterable[TrackedTag]) -> Anchoring:
    uses = Counter(mark.id for mark in marks)
    marks = [mark for mark in marks if uses[mark.id] == 1 and not mark.doubtful]
    resting = {tag.id: tag for tag in known if tag.resting}
    landmarks = [_placed(mark, resting) for mark in marks if mark.is_anchor or mark.id in resting]
    rough = solve_unanchored(optics, marks, Prior.about(optics)) if len(landmarks) >= 2 else None
    if rough is None:
        raise InputError(advice.TOO_FEW_LANDMARKS)
    squares = Squares.seen_by(rough.camera, landmarks)
    headings = np.radians([np.nan if mark.is_anchor else resting[mark.id].heading_deg for mark in landmarks])
    agree = _consensus(landmarks, squares, headings)
    unmoved = {mark.id: mark for mark, yes in zip(landmarks, agree, strict=True) if yes}
    if support(landmarks, agree) < 3 or len(unmoved) < 2:
        raise InputError(advice.TOO_FEW_LANDMARKS)

    placed = list(unmoved.values())
    middle = complex(places_of(placed).mean())
    optics = CameraModel(optics.size, optics.lens, mirrored=optics.mirrored, pivot_mm=middle)
    turn, shift = _rigid_fit(squares.centre[agree], places_of(placed))
    start = guesses.in_another_frame(rough.camera, optics, turn, shift)
    if start is None:
        raise InputError(advice.TOO_FEW_LANDMARKS)
    marks = [unmoved.get(mark.id) or replace(mark, place=None) for mark in marks]
    prior = Prior.about(optics)
    return Anchoring(Solution.of(optics, marks, prior, adjust(optics, marks, prior, start, near=True)))


def _placed(mark: TagEvidence, resting: dict[int, TrackedTag]) -> TagEvidence:
    if mark.is_anchor:
        return mark
    tag = resting[mark.id]
    return replace(mark, place=complex(tag.x_mm, tag.y_mm), place_sigma_mm=tag.error_mm / SIGMAS_IN_95)


def _consensus(landmarks: list[TagEvidence], squares: Squares, headings: Floats) -> Flags:
    """The best supported set of landmarks that lie, and point, as they did. None, if two sets tie."""
    places = places_of(landmarks)
    slack_mm = _SLACK_MM + SIGMAS_IN_95 * np.array([mark.place_sigma_mm for mark in landmarks])
    sets = [np.zeros(len(landmarks), bool)]
    likeliest_first = sorted(range(len(landmarks)), key=lambda i: not landmarks[i].is_anchor)
    for pair in map(list, combinations(likeliest_first[:_MOST_PAIRED], 2)):
        turn, shift = _rigid_fit(squares.centre[pair], places[pair])
        reach_mm = np.abs(places - places[pair].mean())
        near = np.abs(squares.centre * turn + shift - places) < slack_mm + _SLACK_SHARE * reach_mm
        turned = np.abs(np.angle(squares.forward * turn * np.exp(-1j * np.nan_to_num(headings))))
        agree = near & (np.isnan(headings) | (turned < _SLACK_RADIANS))
        if agree[pair].all():
            sets.append(agree)
    best = max(sets, key=lambda agree: support(landmarks, agree))
    rival = max(support(landmarks, agree) for agree in sets if not (agree & best).any())
    return best if support(landmarks, best) > rival else sets[0]


def _rigid_fit(points: Points, targets: Points) -> tuple[complex, complex]:
    """The turn and shift for which `points * turn + shift` lies nearest to `targets`."""
    turn = cmath.exp(1j * cmath.phase(np.vdot(points - points.mean(), targets - targets.mean())))
    return turn, complex(targets.mean() - points.mean() * turn)
