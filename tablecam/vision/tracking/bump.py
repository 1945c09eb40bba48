"""Telling a moved camera from moved tags, and finding the camera again by the tags that stayed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tablecam.vision.arrays import Flags, Floats, through
from tablecam.vision.camera import Camera
from tablecam.vision.solving import guesses
from tablecam.vision.solving.adjustment import adjust_to_places
from tablecam.vision.solving.marks import Mark, Squares, places_of
from tablecam.vision.solving.solution import Solution, landed

STILL_PX = 0.35
_CLEAN_PX = 0.12
_REFOCUS_SIGMA = 0.03
_ANCHOR_VOTES = 3
_LANDMARKS_TO_LAND_ON = 8


def offsets_px(camera: Camera, landmarks: Sequence[Mark]) -> Floats:
    """(N,): how far each landmark appears from its place."""
    squares = Squares.seen_by(camera, landmarks)
    sides_px = np.array([mark.side_px for mark in landmarks])
    return np.asarray(np.abs(squares.centre - places_of(landmarks)) * sides_px / np.abs(squares.forward))


def support(landmarks: Sequence[Mark], agree: Flags) -> int:
    """Anchors count for more than stands, which are moved in squadrons."""
    return sum(
        _ANCHOR_VOTES if mark.is_anchor else 1 for mark, yes in zip(landmarks, agree, strict=True) if yes
    )


def follow(solution: Solution, landmarks: Sequence[Mark]) -> tuple[Solution, Flags] | None:
    """The camera that puts most landmarks back on their places, and which those are. None if too few."""
    if len(landmarks) < 3:
        return None
    old = solution.camera
    # The further the picture has shifted, the more an imperfect lens model shows.
    within_px = 1.0 + 0.01 * float(np.median(offsets_px(old, landmarks)))
    within_px += (
        solution.misfit_mm * landmarks[0].side_px / abs(Squares.seen_by(old, landmarks[:1]).forward[0])
    )
    places = through(np.linalg.inv(old.landing), places_of(landmarks))
    marks = [replace(mark, place=complex(place)) for mark, place in zip(landmarks, places, strict=True)]

    best: tuple[int, Camera, Flags] | None = None
    for start in _starts(solution, marks, within_px):
        camera = _adjusted(solution, marks, start)
        agree = offsets_px(camera, landmarks) < within_px
        if best is None or support(landmarks, agree) > best[0]:
            best = support(landmarks, agree), camera, agree
        if agree.mean() > 0.75:
            break
    if best is None or np.count_nonzero(best[2]) < 3:
        return None
    _, camera, agree = best
    agreeing = [mark for mark, yes in zip(landmarks, agree, strict=True) if yes]
    anchors = [mark for mark in agreeing if mark.is_anchor]
    if len(agreeing) >= _LANDMARKS_TO_LAND_ON or len(anchors) >= 4:
        camera = landed(camera, agreeing if len(agreeing) >= _LANDMARKS_TO_LAND_ON else anchors)
    return replace(solution, camera=camera), agree


def _starts(solution: Solution, marks: list[Mark], within_px: float) -> Iterator[Floats]:
    camera = solution.camera
    yield camera.parameters
    if (
        len(marks) > 3
        and (start := guesses.by_consensus(camera.optics, camera.parameters, marks, 5 * within_px))
        is not None
    ):
        yield start


def _adjusted(solution: Solution, marks: list[Mark], start: Floats) -> Camera:
    """Focusing changes the focal length, but that is believed only when a new pose will not do."""

    def fitted(parameters: Floats, zoom_sigma: float) -> tuple[Camera, float]:
        belief = solution.belief.pose_only(parameters, zoom_sigma)
        camera = replace(
            solution.camera, parameters=adjust_to_places(optics, marks, belief, parameters).parameters
        )
        unlanded = replace(camera, landing=np.eye(3))
        return camera, float(np.median(offsets_px(unlanded, marks)))

    optics = solution.camera.optics
    turned, turned_px = fitted(start, 0.0)
    if turned_px < _CLEAN_PX or len(marks) < 4:
        return turned
    refocused, refocused_px = fitted(turned.parameters, _REFOCUS_SIGMA)
    return refocused if refocused_px < 0.6 * turned_px else turned
