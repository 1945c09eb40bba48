"""Checking that known tags are still in place, for a few microseconds each.

A probe keeps some pixels from a tag's edges. Projecting their new values onto the tag's gradients is one
Lucas-Kanade step: it tells a shift or a turn of a fraction of a pixel from a change of light or focus.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import cv2
import numpy as np

from tablecam.vision.arrays import Flags, Floats, Indices, Picture, Points, as_pairs
from tablecam.vision.detection import Detection

_SAMPLES = 192
_MOTIONS = 4  # across, down, turn and growth, each in pixels at the tag's corners
_STILL_PX = 0.15
_NOISE_SIGMAS = 3.5
_MOST_UNEXPLAINED = 0.6  # of the pattern's own spread
_LEAST_GAIN, _USUAL_GAIN = 0.15, 0.85
_DEFOCUS_PX = 1.8
_LEAST_SHARED_LIKENESS = 0.5
_CLEAN_UNEXPLAINED = 0.25  # more than this, and something is probably in the way
_SHADES = np.geomspace(0.5, 1.25, 14, dtype=np.float32)  # what covers a tag also shades it
_SAME_VALUE_SPREADS, _LEAST_SHOWN_SHARE = 0.25, 0.22


@dataclass(frozen=True, eq=False)
class Probe:
    offsets: Indices
    """(samples,) into the flattened picture."""
    terms: Floats
    """(terms, samples): the motions, then the pattern itself, then defocus and lighting."""
    solver: Floats
    """(terms, samples): from values to each term's weight."""
    values: Floats
    """(samples,) as they were."""
    groups: Floats
    """(8, samples): weights that average the dark and the light side of the edges that face each way."""
    centre: complex
    """Of the tag, in the picture that the probe was taken from."""
    crop: Picture
    """The tag and a little around it, in one channel."""
    crop_origin: tuple[int, int]

    @classmethod
    def of(cls, picture: Picture, tag: Detection) -> Self:
        outline = (tag.corners - tag.centre) * 1.1 + tag.centre
        left, top = np.maximum(outline.min(axis=0) - 2, 0).astype(int)
        right, bottom = (outline.max(axis=0) + 3).astype(int)
        crop = _green(picture[top:bottom, left:right]).astype(np.float32)
        dx, dy = (cv2.Sobel(crop, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        inside = np.zeros(crop.shape, np.uint8)
        cv2.fillConvexPoly(inside, np.rint(outline - (left, top)).astype(np.int32), 1)
        steepness = np.cumsum((cv2.magnitude(dx, dy) + 1) * inside)
        chosen = np.searchsorted(steepness, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * steepness[-1])
        rows, columns = np.divmod(chosen, crop.shape[1])

        reach = tag.side_px / np.sqrt(2)
        x, y = (columns + left - tag.centre[0]) / reach, (rows + top - tag.centre[1]) / reach
        dx, dy, values = dx[rows, columns], dy[rows, columns], crop[rows, columns]
        motions = [dx, dy, dy * x - dx * y, dx * x + dy * y]
        defocus = cv2.GaussianBlur(crop, (0, 0), _DEFOCUS_PX)[rows, columns] - values
        lighting = [np.ones(_SAMPLES), values * x / 100, values * y / 100]
        terms = np.array([*motions, values - values.mean(), defocus, *lighting])
        solver = np.linalg.solve(terms @ terms.T + 1e-6 * np.eye(len(terms)), terms)
        offsets = _offsets(picture, columns + left, rows + top) + (picture.ndim == 3)
        along_side = complex(*(tag.corners[1] - tag.corners[0]))
        facing = np.rint(np.angle((dx + 1j * dy) / along_side) / (np.pi / 2)) % 4
        groups = (facing + 4 * (values > values.mean()) == np.arange(8)[:, None]) + np.float32(1e-6)
        return cls(
            offsets=offsets,
            terms=terms.astype(np.float32),
            solver=solver.astype(np.float32),
            values=values,
            groups=groups / groups.sum(axis=1, keepdims=True),
            centre=complex(*tag.centre),
            crop=crop,
            crop_origin=(left, top),
        )

    def shows_in_part(self, picture: Picture, shift: complex) -> bool:
        """Whether some of its edges, facing every way, are just as they were, whatever hides the rest."""
        whole = np.rint(np.array(shift))
        now = _take(picture, self.offsets + _offsets(picture, whole.real, whole.imag))
        rest = shift - complex(whole)
        before = self.values - rest.real * self.terms[0] - rest.imag * self.terms[1]
        slack = _SAME_VALUE_SPREADS * self.values.std()
        matches = np.abs(now / _SHADES[:, None] - before) < slack
        return bool((matches @ self.groups.T).min(axis=1).max() >= _LEAST_SHOWN_SHARE)

    def seek(self, picture: Picture, shift: complex, reach_px: int) -> tuple[complex, float]:
        """The shift, within `reach_px` of `shift`, at which the tag looks most as it did; and how alike."""
        x, y = np.add(self.crop_origin, (round(shift.real), round(shift.imag)))
        (rows, columns), left, top = self.crop.shape, max(x - reach_px, 0), max(y - reach_px, 0)
        around = _green(picture[top : max(y + rows + reach_px, 0), left : max(x + columns + reach_px, 0)])
        if around.shape[0] < rows or around.shape[1] < columns:
            return shift, 0.0
        likeness = cv2.matchTemplate(around.astype(np.float32), self.crop, cv2.TM_CCOEFF_NORMED)
        _, best, _, place = cv2.minMaxLoc(likeness)
        return complex(left, top) + complex(*place) - complex(*self.crop_origin), best


class Readings(NamedTuple):
    """(probes,) each."""

    present: Flags
    """The pattern is about there."""
    clean: Flags
    """Nothing but motion, light and focus has changed it."""
    shifts: Points
    """Since the probe was taken."""
    warps_px: Floats
    """How far a turn or growth has moved its corners."""
    allowed_px: Floats
    """As much motion as noise could explain."""

    def are_still(self, expected_shifts: Points, tolerance_px: float) -> Flags:
        off = self.shifts - expected_shifts
        motions_px = np.maximum(np.maximum(np.abs(off.real), np.abs(off.imag)), self.warps_px)
        return np.asarray(self.present & (motions_px < self.allowed_px + tolerance_px))


class Probes:
    """One or more probes, read together."""

    def __init__(self, probes: Sequence[Probe], picture: Picture, shifts: Points) -> None:
        self._offsets = np.array([probe.offsets for probe in probes], np.intp)
        self._terms = np.array([probe.terms for probe in probes])
        self._solvers = np.array([probe.solver for probe in probes])
        self._spreads = self._terms[:, _MOTIONS].std(axis=1)
        self._motion_noise = np.linalg.norm(self._solvers[:, :_MOTIONS], axis=2).mean(axis=1)
        self._usual_noise_px: Floats = np.full((len(probes), 1), _STILL_PX)
        self.aim(picture, shifts)

    def aim(self, picture: Picture, shifts: Points) -> None:
        """Expect each pattern at its shift. Whole pixels move the samples, and the rest is measured."""
        self.shifts, self._whole = shifts, np.rint(shifts)
        self._aimed = self._offsets + _offsets(picture, self._whole.real, self._whole.imag)[:, None]
        self._usual_motions = np.pad(as_pairs(self._whole - shifts), ((0, 0), (0, 2))).astype(np.float32)

    def find_nothing_new(self, picture: Picture) -> bool:
        """The quick test for a table at rest: every pattern is exactly where it is expected."""
        weights = (self._solvers[:, : _MOTIONS + 1] @ _take(picture, self._aimed)[..., None])[..., 0]
        off = np.abs(weights[:, :_MOTIONS] - self._usual_motions) / self._usual_noise_px
        return bool(weights[:, _MOTIONS].min() > _USUAL_GAIN and off.max() < _USUAL_GAIN)

    def allow_for_noise(self, still: Readings) -> None:
        """Otherwise one noisy tag would fail the quick test in every frame."""
        self._usual_noise_px = np.minimum(still.allowed_px, 2 * _STILL_PX)[:, None]

    def read(self, picture: Picture) -> Readings:
        """Look for each pattern within a pixel or so of where it is expected."""
        values = _take(picture, self._aimed)
        weights = (self._solvers @ values[..., None])[..., 0]
        gain = np.maximum(weights[:, _MOTIONS], _LEAST_GAIN)
        motions = weights[:, :_MOTIONS] / gain[:, None]
        residuals = values - (weights[:, None] @ self._terms)[:, 0]
        unexplained = np.sqrt(np.einsum("ps,ps->p", residuals, residuals) / _SAMPLES) / gain
        present = (gain > _LEAST_GAIN) & (unexplained < _MOST_UNEXPLAINED * self._spreads)
        return Readings(
            present=present,
            clean=present & (unexplained < _CLEAN_UNEXPLAINED * self._spreads),
            shifts=self._whole - motions[:, 0] - 1j * motions[:, 1],
            warps_px=np.abs(motions[:, 2:]).max(axis=1),
            allowed_px=np.maximum(_STILL_PX, _NOISE_SIGMAS * unexplained * self._motion_noise),
        )

    def shared_jump(self, picture: Picture, reach_px: int) -> complex | None:
        """The one further shift, of up to `reach_px` each way, that brings most patterns back."""
        steps = np.linspace(-reach_px, reach_px, 9)
        jumps = np.rint(steps + 1j * steps[:, None]).ravel()
        # Every fourth sample is plenty, when all the probes vote.
        offsets, patterns = self._offsets[:, ::4], self._terms[:, _MOTIONS, ::4]
        whole = self._whole + jumps[:, None]
        values = _take(picture, offsets + _offsets(picture, whole.real, whole.imag)[..., None])
        values -= values.mean(axis=2, keepdims=True)
        sizes = np.linalg.norm(values, axis=2) * np.linalg.norm(patterns, axis=1) + 1e-6
        likeness = np.median(np.einsum("jps,ps->jp", values, patterns) / sizes, axis=1)
        return complex(jumps[likeness.argmax()]) if likeness.max() > _LEAST_SHARED_LIKENESS else None


def _green(picture: Picture) -> Picture:
    return picture[..., 1] if picture.ndim == 3 else picture


def _offsets(picture: Picture, columns: Floats | Indices, rows: Floats | Indices) -> Indices:
    channels = picture.shape[2] if picture.ndim == 3 else 1
    return np.asarray((rows * picture.shape[1] + columns) * channels, np.intp)


def _take(picture: Picture, offsets: Indices) -> Floats:
    return picture.reshape(-1).take(offsets, mode="clip").astype(np.float32)
