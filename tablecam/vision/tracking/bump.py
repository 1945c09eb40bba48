"""Telling a moved camera from moved tags, and finding the camera again by the tags that stayed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from tablecam.vision.arrays import Flags, Floats, through
from tablecam.vision.camera import Camera
from tablecam.vision.solving import guesses
from tablecam.vision.solving.evidence import Squares, TagEvidence, places_of, support
from tablecam.vision.solving.resection import resect
from tablecam.vision.solving.solution import SolvedCamera, landed
from tablecam.vision.tracking.track import Track

_STILL_PX = 0.35
_AGREE_PX, _AGREE_SHARE = 1.4, 0.01
_CLEAN_PX = 0.015
_LANDMARK_SIGMA_PX = 0.1
_SAME_LOOK = 0.035  # in size, or in radians of heading
_REFOCUS_SIGMA = 0.03
_LANDMARKS_TO_LAND_ON = 8


class Relocalisation(NamedTuple):
    solution: SolvedCamera
    stayed: Sequence[TagEvidence] = ()
    """If the camera is a new one, the tags that kept their places on the table."""


def relocalise(
    solution: SolvedCamera, tracks: Mapping[int, Track], readings: Sequence[TagEvidence]
) -> Relocalisation | None:
    """The camera that saw `readings`: the old one or a new one. None if there is no telling."""
    known = [reading for reading in readings if reading.id in tracks and tracks[reading.id].resting]
    if not known:
        return None
    landmarks = _Landmarks(known, [tracks[reading.id] for reading in known])
    still = _offsets_px(solution.camera, landmarks.readings) < _STILL_PX
    if still.all() or sum(reading.is_anchor for reading in compress(known, still)) >= 2:
        return Relocalisation(solution)
    if len(known) >= 3:
        camera, agree = landmarks.follow(solution)
        is_better = support(known, agree) > support(known, still)
        if is_better and agree.sum() >= 3 and support(known, agree & ~still) >= 3:
            return Relocalisation(replace(solution, camera=camera), list(compress(known, agree)))
    return Relocalisation(solution) if still.sum() >= 2 else None


class _Landmarks:
    """Resting tags as they appear now, each with the place where it last lay."""

    def __init__(self, readings: Sequence[TagEvidence], tracks: Sequence[Track]) -> None:
        self._forward = np.array([track.fix.forward for track in tracks])
        self._mm_per_px = np.abs(self._forward) / [reading.side_px for reading in readings]
        self.readings = [
            replace(reading, place=track.pinned, place_sigma_mm=_LANDMARK_SIGMA_PX * mm_per_px)
            for reading, track, mm_per_px in zip(readings, tracks, self._mm_per_px.tolist(), strict=True)
        ]

    def follow(self, solution: SolvedCamera) -> tuple[Camera, Flags]:
        """The camera that puts most landmarks back on their places, and which those are."""
        old = solution.camera
        # The further the picture has shifted, the more an imperfect lens model shows.
        shift_px = float(np.median(_offsets_px(old, self.readings)))
        misfit_px = solution.misfit_mm / float(np.median(self._mm_per_px))
        within_px = _AGREE_PX + _AGREE_SHARE * shift_px + misfit_px
        places = through(np.linalg.inv(old.residual_homography), places_of(self.readings)).tolist()
        unlanded = [
            replace(reading, place=place) for reading, place in zip(self.readings, places, strict=True)
        ]
        trials = []
        for start in _starts(old, unlanded, within_px):
            camera = replace(old, parameters=_adjusted(solution, unlanded, start))
            trials.append((camera, self._agree(camera, within_px)))
            if trials[-1][1].mean() > 0.75:
                break
        camera, agree = max(trials, key=lambda trial: support(self.readings, trial[1]))
        agreeing = list(compress(self.readings, agree))
        anchors = [reading for reading in agreeing if reading.is_anchor]
        if len(agreeing) >= _LANDMARKS_TO_LAND_ON:
            return landed(camera, agreeing), agree
        return landed(camera, anchors) if len(anchors) >= 4 else camera, agree

    def _agree(self, camera: Camera, within_px: float) -> Flags:
        """Some camera fits any three places, so the tags must also keep their sizes and headings."""
        change = np.abs(Squares.seen_by(camera, self.readings).forward / self._forward - 1)
        return np.asarray((_offsets_px(camera, self.readings) < within_px) & (change < _SAME_LOOK))


def _offsets_px(camera: Camera, readings: Sequence[TagEvidence]) -> Floats:
    squares, sides_px = Squares.seen_by(camera, readings), np.array([reading.side_px for reading in readings])
    return np.asarray(np.abs(squares.centre - places_of(readings)) * sides_px / np.abs(squares.forward))


def _starts(camera: Camera, readings: list[TagEvidence], within_px: float) -> Iterator[Floats]:
    yield camera.parameters
    if len(readings) > 3:
        start = guesses.by_consensus(camera.model, camera.parameters, readings, 5 * within_px)
        if start is not None:
            yield start


def _adjusted(solution: SolvedCamera, readings: list[TagEvidence], start: Floats) -> Floats:
    """Focusing changes the focal length, but that is believed only when a new pose will not do."""
    model = solution.camera.model

    def fitted(start: Floats, zoom_sigma: float) -> tuple[Floats, float]:
        parameters = resect(model, readings, start, zoom_sigma)
        return parameters, float(np.minimum(_offsets_px(Camera(model, parameters), readings), 1).mean())

    turned, turned_px = fitted(start, 0.0)
    if turned_px < _CLEAN_PX or len(readings) < 4:
        return turned
    refocused, refocused_px = fitted(turned, _REFOCUS_SIGMA)
    return refocused if turned_px - refocused_px > max(_CLEAN_PX, 0.2 * turned_px) else turned
