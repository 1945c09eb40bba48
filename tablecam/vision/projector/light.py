"""Reading the projector's light, by comparing a frame with one in which it was dark."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Picture, Points
from tablecam.vision.camera import Camera
from tablecam.vision.detection.light import grey
from tablecam.vision.live.top_down import Bounds

_BLACK_LEVELS = 8.0  # Added before dividing, or noise on a black mat would pass for light.
_BLUR_PX = 1.0
_FAINTEST = 0.06
_NOISE_MULTIPLE = 6
_SPARSE = np.s_[::8, ::8]
_SPECK = np.ones((3, 3), np.uint8)
_WIDEST_SPOT = 0.05  # of the picture's longer side
_MOST_SPOTS = 600


class Spots(NamedTuple):
    places: Points
    strengths: Floats


def added_light(lit: Picture, dark: Picture) -> Floats:
    """The logarithm of how much brighter each pixel has become, beyond any change of exposure.

    A ratio is the same on a black mat as on a white star, so the table's own print does not shift a spot.
    """
    lit_levels, dark_levels = (
        cv2.GaussianBlur(grey(each).astype(np.float32), (5, 5), _BLUR_PX) + _BLACK_LEVELS
        for each in (lit, dark)
    )
    light = cv2.log(cv2.divide(lit_levels, dark_levels))
    return np.asarray(light - np.median(light[_SPARSE]), np.float32)


def find_spots(light: Floats, camera: Camera, bounds: Bounds) -> Spots:
    """The small patches of light on the table."""
    noise = float(np.median(np.abs(light[_SPARSE])))
    is_lit = np.asarray(light > max(_FAINTEST, _NOISE_MULTIPLE * noise), np.uint8)
    outlines, _ = cv2.findContours(
        cv2.morphologyEx(is_lit, cv2.MORPH_OPEN, _SPECK), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    boxes = sorted(map(cv2.boundingRect, outlines), key=lambda box: -box[2] * box[3])
    small = [box for box in boxes if max(box[2:]) < _WIDEST_SPOT * max(light.shape)][:_MOST_SPOTS]
    pixels, strengths = [], []
    for left, top, columns, rows in small:
        centre, strength = centre_of(light[top : top + rows, left : left + columns])
        if strength > 0:
            pixels.append(complex(left, top) + centre)
            strengths.append(strength)
    places = camera.cast(np.array(pixels, complex), np.zeros(1))
    x, y = places.real, places.imag
    is_on_table = (x > bounds.x0) & (x < bounds.x1) & (y > bounds.y0) & (y < bounds.y1)
    return Spots(places[is_on_table], np.array(strengths)[is_on_table])


def centre_of(light: Floats) -> tuple[complex, float]:
    """The centre of the part that is at least half as bright as the brightest, and that brightness."""
    peak = float(light.max())
    # A soft edge between 40% and 60% places the centre to a fraction of a pixel.
    moments = cv2.moments(np.clip(light - 0.4 * peak, 0, 0.2 * abs(peak)))
    if moments["m00"] <= 0:
        return complex(math.nan, math.nan), 0.0
    return complex(moments["m10"], moments["m01"]) / moments["m00"], peak


def sample(picture: Picture, camera: Camera, places: Points, height_mm: float = 0.0) -> Floats:
    """The grey levels at (rows, columns) places on a level plane."""
    pixels = camera.project(places, np.asarray(height_mm, float))
    columns, rows = (np.nan_to_num(part).astype(np.float32) for part in (pixels.real, pixels.imag))
    levels = cv2.remap(picture, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(grey(levels), np.float32)


def square_grid(half_side: int) -> Points:
    """(rows, columns) whole-numbered points around the origin, with y rising from row to row."""
    steps = np.arange(-half_side, half_side + 1)
    return np.asarray(steps[None, :] + 1j * steps[:, None])
