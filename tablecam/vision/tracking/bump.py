"""Telling a moved camera from moved tags, and finding the camera again by the tags that stayed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from tablecam.vision.arrays import Flags, Floats, through
from tablecam.vision.camera import Camera
from tablecam.vision.solving import guesses
from tablecam.vision.solving.adjustment import Prior, adjust_to_places
from tablecam.vision.solving.evidence import Squares, TagEvidence, places_of, support
from tablecam.vision.solving.solution import Solution, landed
from tablecam.vision.tracking.track import Track

_STILL_PX = 0.35
_AGREE_PX, _AGREE_SHARE = 1.4, 0.01
_CLEAN_PX = 0.015
_LANDMARK_SIGMA_PX = 0.1
_SAME_LOOK = 0.035  # in size, or in radians of heading
_REFOCUS_SIGMA = 0.03
_LANDMARKS_TO_LAND_ON = 8


class Relocalisation(NamedTuple):
    solution: Solution
    stayed: Sequence[TagEvidence] = ()
    """If the camera is a new one, the tags that kept their places on the table."""


def relocalise(
    solution: Solution, tracks: Mapping[int, Track], marks: Sequence[TagEvidence]
) -> Relocalisation | None:
    """The camera that saw `marks`: the old one or a new one. None if there is no telling."""
    known = [mark for mark in marks if mark.id in tracks and tracks[mark.id].resting]
    if not known:
        return None
    landmarks = _Landmarks(known, [tracks[mark.id] for mark in known])
    still = _offsets_px(solution.camera, landmarks.marks) < _STILL_PX
    if still.all() or sum(mark.is_anchor for mark in compress(known, still)) >= 2:
        return Relocalisation(solution)
    if len(known) >= 3:
        camera, agree = landmarks.follow(solution)
        is_better = support(known, agree) > support(known, still)
        if is_better and agree.sum() >= 3 and support(known, agree & ~still) >= 3:
            return Relocalisation(replace(solution, camera=camera), list(compress(known, agree)))
    return Relocalisation(solution) if still.sum() >= 2 else None


class _Landmarks:
    """Resting tags as they appear now, each with the place where it last lay."""

    def __init__(self, marks: Sequence[TagEvidence], tracks: Sequence[Track]) -> None:
        self._forward = np.array([track.fix.forward for track in tracks])
        self._mm_per_px = np.abs(self._forward) / [mark.side_px for mark in marks]
        self.marks = [
            replace(mark, place=track.pinned, place_sigma_mm=_LANDMARK_SIGMA_PX * mm_per_px)
            for mark, track, mm_per_px in zip(marks, tracks, self._mm_per_px.tolist(), strict=True)
        ]

    def follow(self, solution: Solution) -> tuple[Camera, Flags]:
        """The camera that puts most landmarks back on their places, and which those are."""
        old = solution.camera
        # The further the picture has shifted, the more an imperfect lens model shows.
        shift_px = float(np.median(_offsets_px(old, self.marks)))
        misfit_px = solution.misfit_mm / float(np.median(self._mm_per_px))
        within_px = _AGREE_PX + _AGREE_SHARE * shift_px + misfit_px
        places = through(np.linalg.inv(old.residual_homography), places_of(self.marks)).tolist()
        unlanded = [replace(mark, place=place) for mark, place in zip(self.marks, places, strict=True)]
        trials = []
        for start in _starts(old, unlanded, within_px):
            camera = replace(old, parameters=_adjusted(solution, unlanded, start))
            trials.append((camera, self._agree(camera, within_px)))
            if trials[-1][1].mean() > 0.75:
                break
        camera, agree = max(trials, key=lambda trial: support(self.marks, trial[1]))
        agreeing = list(compress(self.marks, agree))
        anchors = [mark for mark in agreeing if mark.is_anchor]
        if len(agreeing) >= _LANDMARKS_TO_LAND_ON:
            return landed(camera, agreeing), agree
        return landed(camera, anchors) if len(anchors) >= 4 else camera, agree

    def _agree(self, camera: Camera, within_px: float) -> Flags:
        """Some camera fits any three places, so the tags must also keep their sizes and headings."""
        change = np.abs(Squares.seen_by(camera, self.marks).forward / self._forward - 1)
        return np.asarray((_offsets_px(camera, self.marks) < within_px) & (change < _SAME_LOOK))


def _offsets_px(camera: Camera, marks: Sequence[TagEvidence]) -> Floats:
    squares, sides_px = Squares.seen_by(camera, marks), np.array([mark.side_px for mark in marks])
    return np.asarray(np.abs(squares.centre - places_of(marks)) * sides_px / np.abs(squares.forward))


def _starts(camera: Camera, marks: list[TagEvidence], within_px: float) -> Iterator[Floats]:
    yield camera.parameters
    if len(marks) > 3:
        start = guesses.by_consensus(camera.optics, camera.parameters, marks, 5 * within_px)
        if start is not None:
            yield start


def _adjusted(solution: Solution, marks: list[TagEvidence], start: Floats) -> Floats:
    """Focusing changes the focal length, but that is believed only when a new pose will not do."""
    optics = solution.camera.optics

    def fitted(start: Floats, zoom_sigma: float) -> tuple[Floats, float]:
        parameters = adjust_to_places(optics, marks, Prior.of_pose(start, zoom_sigma), start).parameters
        return parameters, float(np.minimum(_offsets_px(Camera(optics, parameters), marks), 1).mean())

    turned, turned_px = fitted(start, 0.0)
    if turned_px < _CLEAN_PX or len(marks) < 4:
        return turned
    refocused, refocused_px = fitted(turned, _REFOCUS_SIGMA)
    return refocused if turned_px - refocused_px > max(_CLEAN_PX, 0.2 * turned_px) else turned
