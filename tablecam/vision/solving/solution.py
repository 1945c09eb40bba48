"""A fitted camera, landed on its anchors, and the error of what it measures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Points, as_pairs
from tablecam.vision.camera import PARAMETERS, ZOOM, Camera, CameraModel
from tablecam.vision.solving.adjustment import PRINT_SCALE, STAND_SCALE, Prior, size_errors
from tablecam.vision.solving.evidence import Squares, TagEvidence, cores_of, heights_of, places_of
from tablecam.vision.solving.robust import Estimate
from tablecam.vision.table import in_a_line

_HEIGHT_SIGMAS_MM = (0, 3.2, 200, 5000), (0.5, 1.0, 1.6, 40)  # by height; 19 times in 20 within 2 or 3 mm
_LENS_FILE_ZOOM_SIGMA = 0.003
_UNMODELLED_SIGMA_PX = 0.2
_FIT_OPTIMISM = 1.5  # a fit's covariance leaves out errors that its tags share
_SHARED_NOISE = 7e-4  # in the size of all stands together
_NUDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Solution:
    camera: Camera
    estimate: Estimate
    prior: Prior
    anchors: tuple[TagEvidence, ...]
    """Those that the camera was landed on."""
    misfit_mm: float
    """How far the furthest of them lay from its place before landing."""
    stretch: float
    """How much the tags, taken together, depart from square after landing; 0 if that could be noise."""

    @classmethod
    def of(cls, optics: CameraModel, marks: Sequence[TagEvidence], prior: Prior, estimate: Estimate) -> Self:
        """Real lenses never quite fit their model, so a last homography takes the anchors to their places."""
        camera = Camera(optics, estimate.parameters)
        placed = [mark for mark in marks if mark.place is not None]
        anchors = [mark for mark in placed if mark.is_anchor]
        anchors = anchors if len(anchors) >= 3 else []
        misfits = np.abs(Squares.seen_by(camera, anchors or placed).centre - places_of(anchors or placed))
        camera = landed(camera, anchors)
        stretch = _shared_stretch(Squares.seen_by(camera, [mark for mark in marks if mark.size_mm]).stretch)
        if anchors:  # That much is to be expected from the anchors' own error.
            stretch = max(0.0, stretch - anchors[0].place_sigma_mm / float(np.std(places_of(anchors))))
        return cls(camera, estimate, prior, tuple(anchors), float(misfits.max(initial=0)), stretch)

    def size_errors(self, marks: Sequence[TagEvidence], squares: Squares) -> Floats:
        """(N,) logs of apparent over expected size, with the printer's scale allowed for; 0 if unknown."""
        return np.nan_to_num(size_errors(marks, squares, self.camera.parameters))

    def errors_mm(self, marks: Sequence[TagEvidence]) -> Floats:
        """(N,) distances that hold the true positions 19 times in 20."""
        squares, heights = Squares.seen_by(self.camera, marks), heights_of(marks)
        mm_per_px = np.abs(squares.forward) / [mark.side_px for mark in marks]
        leverage = self._leverage(squares.centre)
        by_parameter = self._sensitivity(cores_of(marks).mean(axis=1), heights)
        by_parameter = by_parameter - leverage @ self._anchor_sensitivity
        covariance = by_parameter @ self._covariance @ by_parameter.transpose(0, 2, 1)

        anchor_variances = np.repeat([mark.place_sigma_mm**2 for mark in self.anchors], 2)
        covariance += leverage * (anchor_variances + self.misfit_mm**2 / 4) @ leverage.transpose(0, 2, 1)

        *foot, camera_height = self.camera.position_mm
        below = np.maximum(camera_height - heights, 1)
        slopes = (squares.centre - complex(*foot)) / below
        along_ray = as_pairs(slopes * self._height_sigmas(marks, squares, below))
        covariance += along_ray[:, :, None] * along_ray[:, None, :]

        noise_mm = mm_per_px * np.hypot([mark.centre_sigma_px for mark in marks], _UNMODELLED_SIGMA_PX)
        stretch_mm = self.stretch * np.hypot(np.abs(squares.centre - self._middle), self._radius_mm)
        covariance += (noise_mm**2 + stretch_mm**2 + self.misfit_mm**2 / 9)[:, None, None] * np.eye(2)
        minor, major = np.linalg.eigvalsh(covariance).T
        # Exact for a thin ellipse (1.96 sigma) and for a circle (2.45 sigma).
        return np.asarray(np.sqrt(3.84 * major + 2.15 * minor))

    def _height_sigmas(self, marks: Sequence[TagEvidence], squares: Squares, below_mm: Floats) -> Floats:
        """A tag that looks too large or small for its stated height is probably at another."""
        heights, own = heights_of(marks), self.size_errors(marks, squares)
        # When all stands are out alike, their sheet or their heights may be to blame: allow for either.
        shared = self._stands_size_error * np.array([not mark.is_anchor for mark in marks])
        noise = 2 * np.array([mark.shape_sigma for mark in marks])
        unexplained = np.array(
            [_beyond(own, noise), _beyond(own + shared, noise), _beyond(shared, _SHARED_NOISE)]
        )
        higher_mm = np.maximum(-below_mm * np.expm1(-unexplained), -heights)
        stated_mm = np.interp(heights, *_HEIGHT_SIGMAS_MM)
        return np.asarray(np.hypot(stated_mm, 0.7 * np.abs(higher_mm).max(axis=0)))

    def _sensitivity(self, pixels: Points, heights_mm: Floats) -> Floats:
        """(N, 2, PARAMETERS): how places change with the camera's parameters."""
        nudged = self.camera.parameters[:PARAMETERS] + _NUDGE * np.eye(PARAMETERS + 1, PARAMETERS, k=-1)
        places = self.camera.optics.cast(nudged, pixels, heights_mm)
        return as_pairs((places[1:] - places[0]) / _NUDGE).transpose(1, 2, 0)

    def _leverage(self, places: Points) -> Floats:
        """(N, 2, 2 * anchors): how landing passes a shift of each anchor on to other places."""
        return np.asarray(self._flows(places) @ self._flow_weights)

    def _flows(self, places: Points) -> Floats:
        """(N, 2, 6 or 8): the ways in which an affine map or a homography near the identity moves places."""
        at = (places - self._middle) / 1000
        one = np.ones_like(at)
        flows = [one, 1j * one, at, 1j * at, at.conj(), 1j * at.conj(), at * at.real, at * at.imag]
        return as_pairs(np.array(flows[: self._flow_count])).transpose(1, 2, 0)

    @cached_property
    def _flow_weights(self) -> Floats:
        flows = self._flows(places_of(self.anchors))
        return np.linalg.pinv(flows.reshape(-1, flows.shape[-1]))

    @cached_property
    def _middle(self) -> complex:
        below_camera = complex(*self.camera.position_mm[:2])
        return complex(places_of(self.anchors).mean()) if self.anchors else below_camera

    @cached_property
    def _flow_count(self) -> int:
        return 8 if _fix_a_homography(self.anchors) else 6

    @cached_property
    def _stands_size_error(self) -> float:
        """How far the stands' shared scale is from both their stated size and the anchors' scale."""
        printer, sheet = self.camera.parameters[[PRINT_SCALE, STAND_SCALE]].tolist()
        anchors = self.size_errors(self.anchors, Squares.seen_by(self.camera, self.anchors))
        return float(min(printer + sheet, sheet - np.median(anchors) if self.anchors else sheet, key=abs))

    @cached_property
    def _radius_mm(self) -> float:
        return float(np.abs(places_of(self.anchors) - self._middle).max(initial=0))

    @cached_property
    def _anchor_sensitivity(self) -> Floats:
        flat = np.zeros(len(self.anchors))
        pixels = self.camera.project(places_of(self.anchors), flat)
        return self._sensitivity(pixels, flat).reshape(-1, PARAMETERS)

    @cached_property
    def _covariance(self) -> Floats:
        covariance = _FIT_OPTIMISM**2 * self.estimate.covariance[:PARAMETERS, :PARAMETERS]
        covariance[ZOOM, ZOOM] += _LENS_FILE_ZOOM_SIGMA**2 if self.camera.optics.lens else 0
        return covariance


def landed(camera: Camera, marks: Sequence[TagEvidence]) -> Camera:
    """The camera with a landing that takes three or more marks to their places, or as near as one can."""
    if len(marks) < 3:
        return camera
    seen = as_pairs(Squares.seen_by(replace(camera, residual_homography=np.eye(3)), marks).centre)
    places = as_pairs(places_of(marks))
    homography = cv2.findHomography(seen, places)[0] if _fix_a_homography(marks) else None
    if homography is None:
        affine = np.linalg.lstsq(np.column_stack([seen, np.ones(len(seen))]), places, rcond=None)[0]
        homography = np.vstack([affine.T, [0, 0, 1]])
    return replace(camera, residual_homography=np.asarray(homography, float))


def _fix_a_homography(marks: Sequence[TagEvidence]) -> bool:
    """It takes four places of which no three are in a line: not one line and a single place off it."""
    places = as_pairs(places_of(marks)).tolist()
    return len(places) > 3 and not any(in_a_line(places[:i] + places[i + 1 :]) for i in range(len(places)))


def _beyond(errors: Floats, noise: Floats | float) -> Floats:
    """Zero for errors within the noise, and nearly the whole of those far beyond it."""
    return np.asarray(errors * (1 - noise**2 / np.maximum(errors**2, noise**2)))


def _shared_stretch(stretches: Points) -> float:
    if len(stretches) < 3:
        return 0.0
    shared = complex(np.median(stretches.real), np.median(stretches.imag))
    scatter = np.median(np.abs(stretches - shared)) / np.sqrt(len(stretches))
    return max(0.0, abs(shared) - 3 * float(scatter))
