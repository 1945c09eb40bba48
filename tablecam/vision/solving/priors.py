"""What is expected of a camera before looking."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tablecam.vision.arrays import Flags, Floats, Indices
from tablecam.vision.camera import AIM, CENTRE, DISTORTION, PARAMETERS, POSE, ROTATION, ZOOM, CameraModel

EDGE_BIAS = PARAMETERS
"""After the camera's own parameters: how many pixels too large every square looks."""
VIEW_UNKNOWNS = PARAMETERS + 1
LENS = slice(ZOOM, PARAMETERS)

_RADIAL = slice(DISTORTION.start, DISTORTION.start + 3)
_FISHEYE_COST = 3.0  # one camera in twenty
_FISHEYE_ZOOM = -0.55  # a 150 degree view
_CAMERA_HEIGHT_SIGMA = 0.02  # of the typed height
_FREE_TO_TURN_RADIANS = 1.0
_FREE_TO_SLIDE = 1.0  # focal lengths


@dataclass(frozen=True, eq=False)
class Prior:
    model: CameraModel
    mean: Floats
    sigma: Floats
    """Zero holds an unknown at its mean, and infinity leaves it free."""
    camera_height_mm: float | None = None
    earlier_lens: tuple[Floats, Floats] | None = None
    """The mean and covariance of the `LENS` parameters, from before the camera was moved."""

    @classmethod
    def about(cls, model: CameraModel, camera_height_mm: float | None = None) -> Self:
        mean, sigma = np.zeros(VIEW_UNKNOWNS), np.zeros(VIEW_UNKNOWNS)
        sigma[POSE], sigma[EDGE_BIAS] = np.inf, 0.03
        if model.lens:
            sigma[ZOOM] = 0.001
            return cls(model, mean, sigma)
        sigma[ZOOM], sigma[CENTRE] = 0.35, 0.012
        if model.fisheye:
            mean[ZOOM], sigma[DISTORTION] = _FISHEYE_ZOOM, (0.05, 0.01, 0.003, 0, 0)
        else:
            mean[DISTORTION.start], sigma[DISTORTION] = -0.05, (0.15, 0.03, 0.008, 5e-4, 5e-4)
        return cls(model, mean, sigma, camera_height_mm)

    @property
    def cost(self) -> float:
        """Minus the log of how common this kind of lens is."""
        return _FISHEYE_COST if self.model.fisheye else 0.0

    def held_near(self, parameters: Floats) -> Self:
        """For a picture in which nothing fixes the origin or the direction of the axes."""
        mean, sigma = self.mean.copy(), self.sigma.copy()
        mean[POSE], sigma[ROTATION], sigma[AIM] = parameters[POSE], _FREE_TO_TURN_RADIANS, _FREE_TO_SLIDE
        return replace(self, mean=mean, sigma=sigma)

    def after_a_move(self, parameters: Floats, covariance: Floats) -> Self:
        """The camera is elsewhere, perhaps refocused, with the lens that `parameters` describe."""
        if self.model.lens:
            return replace(self, mean=np.where(np.arange(VIEW_UNKNOWNS) == ZOOM, parameters, self.mean))
        # The same stands are about to be counted again, so the earlier fit counts half.
        earlier_lens = (parameters[LENS], 2 * covariance[LENS, LENS])
        return replace(self, camera_height_mm=None, earlier_lens=earlier_lens)

    def residuals(self, parameters: Floats) -> Floats:
        """(K, rows) in standard errors, for (K, VIEW_UNKNOWNS) parameters."""
        rows = [(parameters - self.mean)[:, self._bounded] / self.sigma[self._bounded]]
        if self.camera_height_mm:
            heights = self.model.poses(parameters)[1][:, 2:]
            rows.append((heights / self.camera_height_mm - 1) / _CAMERA_HEIGHT_SIGMA)
        if self.earlier_lens:
            rows.append((parameters[:, LENS] - self.earlier_lens[0]) @ self._lens_whitener)
        return np.hstack(rows)

    def rows(self) -> tuple[Floats, Flags]:
        """Each residual's standard error, and whether it may be far out.

        Pictures get cropped, lenses differ, and a typed height may be a wild guess.
        """
        sigmas = self.sigma[self._bounded].tolist()
        may_be_far_out = np.isin(self._bounded, np.r_[CENTRE, _RADIAL]).tolist()
        if self.camera_height_mm:
            sigmas.append(_CAMERA_HEIGHT_SIGMA)
            may_be_far_out.append(True)
        if self.earlier_lens:
            sigmas += [1.0] * len(self._lens_whitener)
            may_be_far_out += [False] * len(self._lens_whitener)
        return np.array(sigmas), np.array(may_be_far_out)

    @cached_property
    def _bounded(self) -> Indices:
        return np.flatnonzero((self.sigma > 0) & np.isfinite(self.sigma))

    @cached_property
    def _lens_whitener(self) -> Floats:
        assert self.earlier_lens
        return np.linalg.inv(np.linalg.cholesky(self.earlier_lens[1])).T
