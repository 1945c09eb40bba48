"""How the whole picture has shifted since the camera was solved, as a boom sways or a lens refocuses.

A *steady* pixel is where a point would be with the sway taken out. Tags are reported in steady pixels, so
a sway costs no new measurement and no new camera.
"""

import math
from dataclasses import replace

import numpy as np

from tablecam.vision.arrays import Flags, Floats, Points, as_pairs, as_points
from tablecam.vision.detection import Detection

_FURTHEST_DIAGONALS = 0.0035  # 8 pixels at 1080p; beyond it, parallax shows and the camera is solved again
_NEGLIGIBLE_PX = 0.08
_EXACT_ZOOM_SHARE = 0.7
_LASTING_PX, _SETTLED_PX, _SETTLED_S = 0.4, 0.25, 1.0
_UNEXPLAINED_SHARE = 0.12  # of a shift, for parallax and the lens's distortion
_ANCHOR_SIGMA_PX, _OUTLIER_PX, _ROUNDS = 0.15, 0.4, 5
_ALL_STANDS_IN_ANCHORS = 1.5  # a jog of the table slides every stand alike, but not the anchors
_FEWEST_TAGS = 3
# Heavy compression moves each block of the picture a little differently from its neighbours.
_MOST_JITTER_PX, _JITTER_MULTIPLE, _JITTER_DECAY = 0.22, 1.8, 0.1


class Sway:
    """A shift, a turn and a zoom, with a little stretch and keystone: a quadratic in x + iy."""

    def __init__(self, shape: tuple[int, ...], time_s: float) -> None:
        self._middle = complex(shape[1], shape[0]) / 2
        self._coefficients: Points = np.zeros(5, complex)
        self._corner_terms = self._terms(
            2 * np.array([0, self._middle.real, 1j * self._middle.imag, self._middle])
        )
        self._settled_shifts, self._settled_s = np.zeros(4, complex), time_s
        self._jitter_px = 0.0
        self.furthest_px = 0.0
        """The largest shift of any corner of the picture, with a zoom counting for less."""

    @property
    def is_too_far(self) -> bool:
        return self.furthest_px > _FURTHEST_DIAGONALS * 2 * abs(self._middle)

    @property
    def tolerance_px(self) -> float:
        """How far a tag that has not moved may lie from where the sway puts it."""
        return _UNEXPLAINED_SHARE * self.furthest_px / 2 + _JITTER_MULTIPLE * self._jitter_px

    @property
    def picture_from_steady(self) -> Floats | None:
        """The nearest (2, 3) affine map, or None if there is no sway."""
        if not self.furthest_px:
            return None
        origin, across, down = (points := self._middle + np.array([0, 1, 1j])) + self.shifts(points)
        across, down = across - origin, down - origin
        corner = origin - across * self._middle.real - down * self._middle.imag
        return as_pairs(np.array([across, down, corner])).T

    def has_come_to_stay(self, time_s: float) -> bool:
        return self.furthest_px > _LASTING_PX and time_s - self._settled_s >= _SETTLED_S

    def shifts(self, pixels: Points) -> Points:
        return np.asarray(self._terms(pixels) @ self._coefficients)

    def fit(self, pixels: Points, shifts: Points, is_anchor: Flags, time_s: float) -> None:
        """Follow the measured `shifts` of the tags at steady `pixels`, ignoring those that moved alone."""
        if len(pixels) < _FEWEST_TAGS:
            return
        stand_vote = min(1, _ALL_STANDS_IN_ANCHORS / max(int((~is_anchor).sum()), 1))
        votes = np.where(is_anchor, 1, stand_vote) / _ANCHOR_SIGMA_PX**2
        # Only the shift, the turn and the zoom are free.
        slight_px = _UNEXPLAINED_SHARE * float(np.median(np.abs(shifts))) + 0.01
        prior = np.diag(np.array([10, 10, slight_px, slight_px, slight_px]) ** -2.0)
        terms, coefficients = self._terms(pixels), self._coefficients
        for _ in range(_ROUNDS):
            off_px = np.abs(shifts - terms @ coefficients)
            scale_px = max(_OUTLIER_PX, float(off_px.min()))
            weighted = terms.conj().T * (votes / (1 + (off_px / scale_px) ** 2) ** 2)
            coefficients = np.linalg.solve(weighted @ terms + prior, weighted @ shifts)
        off_px = np.abs(shifts - terms @ coefficients)
        if np.count_nonzero(off_px < 2 * _OUTLIER_PX) < _FEWEST_TAGS:
            return
        jitter_px = min(float(np.median(off_px)), _MOST_JITTER_PX)
        self._jitter_px += (jitter_px - self._jitter_px) * (
            1 if jitter_px > self._jitter_px else _JITTER_DECAY
        )
        at_corners = self._corner_terms @ coefficients
        is_negligible = np.abs(at_corners).max() < _NEGLIGIBLE_PX
        self._coefficients = np.zeros(5, complex) if is_negligible else coefficients
        # A zoom moves near and far things alike, so far more of it can be taken out.
        zoom = coefficients[1].real * self._corner_terms[:, 1]
        self.furthest_px = (
            0.0 if is_negligible else float(np.abs(at_corners - _EXACT_ZOOM_SHARE * zoom).max())
        )
        if np.abs(at_corners - self._settled_shifts).max() > _SETTLED_PX + self._jitter_px:
            self._settled_shifts, self._settled_s = at_corners, time_s

    def in_picture(self, tag: Detection) -> Detection:
        if not self.furthest_px:
            return tag
        return replace(tag, corners=tag.corners + as_pairs(self.shifts(as_points(tag.corners))))

    def steadied(self, tag: Detection) -> Detection:
        """The inverse of `in_picture`, with the doubt that it adds."""
        if not self.furthest_px:
            return tag
        corners = tag.corners - as_pairs(self.shifts(as_points(tag.corners)))
        return replace(
            tag, corners=corners, noise_px=math.hypot(tag.noise_px, _UNEXPLAINED_SHARE * self.furthest_px / 4)
        )

    def _terms(self, pixels: Points) -> Points:
        at = (pixels - self._middle) / abs(self._middle)
        return np.stack([np.ones_like(at), at, at.conj(), at * at, at * at.conj()], axis=-1)
