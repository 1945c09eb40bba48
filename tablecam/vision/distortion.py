"""Between the image plane, in focal lengths from its centre, and rays in the camera's frame.

A ray is (sideways, forward): a point x + iy and a z, of any length, so a fisheye may see past 90 degrees.
"""

import numpy as np

from tablecam.vision.arrays import Floats, Points
from tablecam.vision.lens import Lens

_TABLE_ROWS = 4096
_TINY = 1e-12


class EstimatedDistortion:
    """A division model, which fits ordinary lenses and fisheyes alike with few terms.

    `bend` is (5, ...): three radial terms, then two for a decentred lens.
    """

    def rays(self, image: Points, bend: Floats) -> tuple[Points, Floats]:
        centred = image - _decentring(image, bend[3] + 1j * bend[4])
        return centred, _forward(centred.real**2 + centred.imag**2, bend)

    def image(self, sideways: Points, forward: Floats, bend: Floats) -> Points:
        radii = np.linspace(0, 4, _TABLE_ROWS)
        angles = np.maximum.accumulate(np.arctan2(radii, _forward(radii**2, bend)))
        image = centred = _radially(sideways, forward, angles, radii)
        for _ in range(2):
            image = centred + _decentring(image, bend[3] + 1j * bend[4])
        return image


class CalibratedDistortion:
    """OpenCV's pinhole or fisheye model, its radial part tabulated so that it inverts exactly."""

    def __init__(self, lens: Lens) -> None:
        k = np.pad(lens.dist_coeffs, (0, 14 - len(lens.dist_coeffs)))
        if lens.model == "fisheye":
            self._angles = np.linspace(0, np.pi, _TABLE_ROWS)
            radii = self._angles * np.polyval([*k[3::-1], 1], self._angles**2)
            k = np.zeros(14)
        else:
            self._angles = np.linspace(0, np.radians(85), _TABLE_ROWS)
            slope = np.tan(self._angles)
            radii = slope * np.polyval([*k[[4, 1, 0]], 1], slope**2) / np.polyval([*k[7:4:-1], 1], slope**2)
        # Beyond the picture a fitted polynomial may fold back, and bring far points into view.
        rises = np.clip(np.diff(radii), 0.05 * self._angles[1], 200 * self._angles[1])
        self._radii = np.append(0, np.cumsum(rises))
        self._decentring = complex(k[3], k[2])
        self._prism = complex(k[8], k[10]), complex(k[9], k[11])

    def rays(self, image: Points, bend: Floats) -> tuple[Points, Floats]:
        sideways, forward = self._radial_rays(image)
        for _ in range(3 if self._decentring or any(self._prism) else 0):
            sideways, forward = self._radial_rays(image - self._off_axis(sideways, forward))
        return sideways, forward

    def image(self, sideways: Points, forward: Floats, bend: Floats) -> Points:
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


def _forward(radius_squared: Floats, bend: Floats) -> Floats:
    forward: Floats = 1 + radius_squared * (bend[0] + radius_squared * (bend[1] + radius_squared * bend[2]))
    return forward


def _decentring(points: Points, amount: Points | complex) -> Points:
    """Brown's tangential shift, with `amount` = p2 + i p1."""
    shift: Points = points * (2 * points.conj() * amount + points * np.conj(amount))
    return shift


def _radially(sideways: Points, forward: Floats, angles: Floats, radii: Floats) -> Points:
    reach = np.abs(sideways) + _TINY
    image: Points = sideways * (np.interp(np.arctan2(reach, forward), angles, radii) / reach)
    return image
