"""Checking that known tags are still in place, for a few microseconds each.

A probe keeps some pixels from a tag's edges. Projecting their new values onto the tag's gradients is one
Lucas-Kanade step: it tells a shift or a turn of a fraction of a pixel from a change of light.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from tablecam.vision.arrays import Flags, Floats, Indices, Picture
from tablecam.vision.detection import Detection

_SAMPLES = 192
_MOTIONS = 4  # across, down, turn and growth, each in pixels at the tag's corners
_STILL_PX = 0.15
_NOISE_SIGMAS = 3.5
_MOST_UNEXPLAINED = 0.6  # of the pattern's own spread
_LEAST_GAIN, _USUAL_GAIN = 0.15, 0.85


@dataclass(frozen=True, eq=False)
class Probe:
    offsets: Indices
    """(samples,) into the flattened picture."""
    terms: Floats
    """(terms, samples): the motions, then the pattern itself, then lighting."""
    solver: Floats
    """(terms, samples): from values to each term's weight."""

    @classmethod
    def of(cls, picture: Picture, tag: Detection) -> Self:
        outline = (tag.corners - tag.centre) * 1.1 + tag.centre
        left, top = np.maximum(outline.min(axis=0) - 2, 0).astype(int)
        right, bottom = (outline.max(axis=0) + 3).astype(int)
        channels = picture.shape[2] if picture.ndim == 3 else 1
        green = min(1, channels - 1)
        crop = np.atleast_3d(picture[top:bottom, left:right])[..., green].astype(np.float32)
        dx, dy = (cv2.Sobel(crop, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        inside = np.zeros(crop.shape, np.uint8)
        cv2.fillConvexPoly(inside, np.rint(outline - (left, top)).astype(np.int32), 1)
        steepness = np.cumsum((cv2.magnitude(dx, dy) + 1) * inside)
        chosen = np.searchsorted(steepness, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * steepness[-1])
        rows, columns = np.divmod(chosen, crop.shape[1])

        reach = tag.side_px / np.sqrt(2)
        x, y = (columns + left - tag.centre[0]) / reach, (rows + top - tag.centre[1]) / reach
        dx, dy, values = dx[rows, columns], dy[rows, columns], crop[rows, columns]
        lighting = [np.ones(_SAMPLES), values * x / 100, values * y / 100]
        terms = np.array([dx, dy, dy * x - dx * y, dx * x + dy * y, values - values.mean(), *lighting])
        solver = np.linalg.solve(terms @ terms.T + 1e-6 * np.eye(len(terms)), terms)
        offsets = ((rows + top) * picture.shape[1] + columns + left) * channels + green
        return cls(offsets, terms.astype(np.float32), solver.astype(np.float32))


class Probes:
    """Many probes, read together."""

    def __init__(self, probes: Sequence[Probe]) -> None:
        self._offsets = np.array([probe.offsets for probe in probes], np.intp).reshape(-1, _SAMPLES)
        if probes:
            self._terms = np.array([probe.terms for probe in probes])
            self._solvers = np.array([probe.solver for probe in probes])
            self._spreads = self._terms[:, _MOTIONS].std(axis=1)
            self._motion_noise = np.linalg.norm(self._solvers[:, :_MOTIONS], axis=2)

    def read(self, picture: Picture) -> tuple[Flags, Flags]:
        """For each probe: whether its pattern is about there, and whether it is exactly there."""
        if len(self._offsets) == 0:
            return np.zeros(0, bool), np.zeros(0, bool)
        values = picture.reshape(-1).take(self._offsets).astype(np.float32)
        weights = (self._solvers @ values[..., None])[..., 0]
        gain, motions = weights[:, _MOTIONS], np.abs(weights[:, :_MOTIONS])
        if (unchanged := (gain > _USUAL_GAIN) & (motions.max(axis=1) < _STILL_PX * _USUAL_GAIN)).all():
            return unchanged, unchanged
        residuals = values - (weights[:, None] @ self._terms)[:, 0]
        unexplained = np.sqrt(np.einsum("ps,ps->p", residuals, residuals) / _SAMPLES)
        present = (gain > _LEAST_GAIN) & (unexplained < _MOST_UNEXPLAINED * gain * self._spreads)
        noise = unexplained[:, None] * self._motion_noise
        allowed = np.maximum(_STILL_PX * gain[:, None], _NOISE_SIGMAS * noise)
        return present, present & (motions < allowed).all(axis=1)
