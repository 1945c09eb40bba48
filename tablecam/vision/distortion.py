"""Between the image plane, in focal lengths from its centre, and rays in the camera's frame.

A ray is (sideways, forward): a point x + iy and a z, of any length, so a fisheye may see past 90 degrees.
"""

import numpy as np

from tablecam.vision.arrays import Floats, Points
from tablecam.vision.lens import Lens

_TABLE_ROWS = 4096
_ANGLES = np.linspace(0, np.pi, _TABLE_ROWS)
_PINHOLE_ANGLES = np.linspace(0, np.radians(85), _TABLE_ROWS)
_SLOPES = np.tan(_PINHOLE_ANGLES)
_NEWTON_STEPS = 5
_LEAST_SLOPE = 0.3  # keeps Newton's steps short where a trial lens folds back
_TINY = 1e-12


class EstimatedDistortion:
    """OpenCV's pinhole or fisheye model, with coefficients that a fit may change.

    `terms` is (5, ...): three radial terms, then two for a decentred lens.
    """

    def __init__(self, *, fisheye: bool) -> None:
        self._fisheye = fisheye

    def rays(self, image: Points, terms: Floats) -> tuple[Points, Floats]:
        centred = image - _decentring(image, terms[3] + 1j * terms[4])
        k1, k2, k3 = self._radial(terms)
        radius = np.abs(centred) + _TINY
        ideal = radius
        for _ in range(_NEWTON_STEPS):
            squared = ideal * ideal
            too_far = ideal * (1 + squared * (k1 + squared * (k2 + squared * k3))) - radius
            if np.abs(too_far).max(initial=0) < _TINY:
                break
            slope = 1 + squared * (3 * k1 + squared * (5 * k2 + squared * 7 * k3))
            ideal = ideal - too_far / np.maximum(slope, _LEAST_SLOPE)
        if self._fisheye:
            return centred * (np.sin(ideal) / radius), np.cos(ideal)
        return centred * (ideal / radius), np.ones_like(ideal)

    def image(self, sideways: Points, forward: Floats, terms: Floats) -> Points:
        k1, k2, k3 = self._radial(terms)
        ideal = _ANGLES if self._fisheye else _SLOPES
        squared = ideal * ideal
        radii = _without_folds(ideal * (1 + squared * (k1 + squared * (k2 + squared * k3))))
        image = centred = _radially(sideways, forward, _ANGLES if self._fisheye else _PINHOLE_ANGLES, radii)
        for _ in range(2):
            image = centred + _decentring(image, terms[3] + 1j * terms[4])
        return image

    def coefficients(self, terms: Floats) -> tuple[float, ...]:
        """In OpenCV's order."""
        k1, k2, k3 = map(float, self._radial(terms))
        return (k1, k2, k3, 0.0) if self._fisheye else (k1, k2, float(terms[4]), float(terms[3]), k3)

    def _radial(self, terms: Floats) -> tuple[Floats, Floats, Floats]:
        """Barrel distortion levels off towards the corners, so a pinhole's k2 is counted from k1 squared."""
        return terms[0], terms[1] + (0 if self._fisheye else terms[0] ** 2), terms[2]


class CalibratedDistortion:
    """OpenCV's pinhole or fisheye model, its radial part tabulated so that it inverts exactly."""

    def __init__(self, lens: Lens) -> None:
        k = np.pad(lens.dist_coeffs, (0, 14 - len(lens.dist_coeffs)))
        if lens.model == "fisheye":
            self._angles, radii = _ANGLES, _ANGLES * np.polyval([*k[3::-1], 1], _ANGLES**2)
            k = np.zeros(14)
        else:
            self._angles, squared = _PINHOLE_ANGLES, _SLOPES**2
            radii = _SLOPES * np.polyval([*k[[4, 1, 0]], 1], squared) / np.polyval([*k[7:4:-1], 1], squared)
        self._radii = _without_folds(radii)
        self._decentring = complex(k[3], k[2])
        self._prism = complex(k[8], k[10]), complex(k[9], k[11])

    def rays(self, image: Points, terms: Floats) -> tuple[Points, Floats]:
        sideways, forward = self._radial_rays(image)
        for _ in range(3 if self._decentring or any(self._prism) else 0):
            sideways, forward = self._radial_rays(image - self._off_axis(sideways, forward))
        return sideways, forward

    def image(self, sideways: Points, forward: Floats, terms: Floats) -> Points:
        return _radially(sideways, forward, self._angles, self._radii) + self._off_axis(sideways, forward)

    def _radial_rays(self, image: Points) -> tuple[Points, Floats]:
        radius = np.abs(image) + _TINY
        angle = np.interp(radius, self._radii, self._angles)
        return image * (np.sin(angle) / radius), np.cos(angle)

    def _off_axis(self, sideways: Points, forward: Floats) -> Points:
        ideal = sideways / np.maximum(forward, 0.25 * np.abs(sideways) + _TINY)
        squared = ideal.real**2 + ideal.imag**2
        prism = squared * (self._prism[0] + squared * self._prism[1])
        return np.asarray(_decentring(ideal, self._decentring) + prism)


def _without_folds(radii: Floats) -> Floats:
    """Beyond the picture a fitted polynomial may fold back, and bring far points into view."""
    rises = np.clip(np.diff(radii), 0.05 * radii[1], 200 * radii[1])
    return np.append(0, np.cumsum(rises))


def _decentring(points: Points, amount: Points | complex) -> Points:
    """Brown's tangential shift, with `amount` = p2 + i p1."""
    shift: Points = points * (2 * points.conj() * amount + points * np.conj(amount))
    return shift


def _radially(sideways: Points, forward: Floats, angles: Floats, radii: Floats) -> Points:
    reach = np.abs(sideways) + _TINY
    image: Points = sideways * (np.interp(np.arctan2(reach, forward), angles, radii) / reach)
    return image
