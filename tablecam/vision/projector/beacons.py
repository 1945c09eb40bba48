"""Noticing a bump while the projector draws: a few of the pattern's dots stay on, and are watched."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Picture, Points, as_pairs, through
from tablecam.vision.camera import Camera
from tablecam.vision.projector.alignment import is_in_shade
from tablecam.vision.projector.dots import DotPattern, Match
from tablecam.vision.projector.light import Spots, added_light, centre_of, sample, square_grid

DARK_RADII = 3.5
"""The drawing keeps this far from a beacon, in its own radii."""

_BEACONS = 8
_WATCHED_RADII = (
    2.4  # From the middle of the square that is watched to its side; its corners are in the dark.
)
_HALF_SAMPLES = 16
_SHIFTED_MM = 2.0
_FAINTEST_SHARE = 0.4
_CAMERA_BUMP_PX = 10  # Less than this is sway, which the tracker follows.


class _Beacon(NamedTuple):
    pixel: complex
    place: complex
    """Where the camera saw it."""
    strength: float
    watched: Points
    """(rows, columns) places around it."""
    dark: Floats
    """The grey levels of those, unlit."""


class Beacons:
    def __init__(
        self, match: Match, pattern: DotPattern, spots: Spots, dark: Picture, camera: Camera
    ) -> None:
        """Of the dots that fell on the bare table, it keeps those that lie furthest apart."""
        self.radius_px, self._camera = pattern.radius_px, camera
        grid = square_grid(_HALF_SAMPLES) * _WATCHED_RADII * self.radius_px / _HALF_SAMPLES
        table_from_pixels = np.linalg.inv(match.pixels_from_table)
        squares = [through(table_from_pixels, pixel + grid) for pixel in pattern.dots[match.dots]]
        # A dot that the edge of the camera's picture cuts would always seem to have shifted.
        in_view = np.flatnonzero([_is_in_view(square, camera) for square in squares])
        self._beacons = []
        for index in in_view[_spread(spots.places[match.spots[in_view]])]:
            pixel, spot, watched = pattern.dots[match.dots[index]], match.spots[index], squares[index]
            unlit = sample(dark, camera, watched)
            self._beacons.append(_Beacon(pixel, spots.places[spot], spots.strengths[spot], watched, unlit))

    def lit(self, shades: Sequence[Points]) -> list[complex]:
        """The pixels of those that fall on no tag."""
        return [
            beacon.pixel
            for beacon in self._beacons
            if not any(is_in_shade(beacon.pixel, shade, 2 * self.radius_px) for shade in shades)
        ]

    def show_a_bump(self, picture: Picture, camera: Camera, shades: Sequence[Points]) -> bool:
        """A slight bump shifts the beacons, and a hard one loses them. An arm or a book hides only some."""
        if self._has_moved(camera):
            return True
        lit = self.lit(shades)
        shifts_mm = [_shift_mm(beacon, picture, camera) for beacon in self._beacons if beacon.pixel in lit]
        in_place = sum(shift_mm <= _SHIFTED_MM for shift_mm in shifts_mm)
        shifted = sum(_SHIFTED_MM < shift_mm < math.inf for shift_mm in shifts_mm)
        return shifted >= 2 or in_place < len(shifts_mm) / 4

    def _has_moved(self, camera: Camera) -> bool:
        places = np.array([beacon.place for beacon in self._beacons])
        before, now = (each.project(places, np.zeros(1)) for each in (self._camera, camera))
        return bool(np.abs(now - before).max() > _CAMERA_BUMP_PX)


def _shift_mm(beacon: _Beacon, picture: Picture, camera: Camera) -> float:
    """Infinite if it is not to be seen."""
    centre, strength = centre_of(added_light(sample(picture, camera, beacon.watched), beacon.dark))
    if strength < _FAINTEST_SHARE * beacon.strength:
        return math.inf
    column, row = min(int(centre.real), 2 * _HALF_SAMPLES - 1), min(int(centre.imag), 2 * _HALF_SAMPLES - 1)
    corner = beacon.watched[row, column]
    across, down = beacon.watched[row, column + 1] - corner, beacon.watched[row + 1, column] - corner
    return float(abs(corner + (centre.real - column) * across + (centre.imag - row) * down - beacon.place))


def _is_in_view(places: Points, camera: Camera) -> bool:
    pixels = as_pairs(camera.project(places.ravel(), np.zeros(1)))
    return bool(((pixels >= 0) & (pixels < camera.size)).all())


def _spread(places: Points) -> list[int]:
    """Far apart, and near the rim, where a bump shows most and nobody takes them for part of the game."""
    rim = cv2.convexHull(as_pairs(places).astype(np.float32))
    depths_mm = [cv2.pointPolygonTest(rim, (place.real, place.imag), True) for place in places.tolist()]
    outer = np.argsort(depths_mm)[: max(_BEACONS, len(places) // 5)]
    chosen = [int(outer[0])]
    while len(chosen) < _BEACONS:
        chosen.append(int(outer[np.argmax(np.abs(places[outer, None] - places[chosen]).min(axis=1))]))
    return chosen
