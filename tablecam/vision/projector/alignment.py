"""A projector that has been aligned, and the parts of its picture that must stay dark."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Points, as_pairs, as_points, through
from tablecam.vision.observation import TrackedTag
from tablecam.vision.projector.lamp import STEEPEST_SLOPE, shadow_offsets

_CARD_SIDES = 8 / 6  # A tag with its white margin, over its black square.
_MARGIN_MM = 6
_MOVING_MARGIN_MM = 40  # The picture is a few tenths of a second behind a stand in a hand.
_HEIGHT_DOUBT = 0.15
_CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
_ALL_ROUND = np.exp(2j * np.pi * np.arange(12) / 12)


@dataclass(frozen=True, eq=False)
class Alignment:
    pixels_from_table: Floats
    error_mm: float
    lamps_mm: Floats | None
    """(K, 3) places where the lamp may be. None until there have been raised tags to tell."""

    def shade(self, tag: TrackedTag) -> Points:
        """The convex outline of the pixels that might fall on a tag or its margin. Empty if none can."""
        margin_mm = min(tag.error_mm, _MOVING_MARGIN_MM) + (_MARGIN_MM if tag.resting else _MOVING_MARGIN_MM)
        half_mm = _CARD_SIDES * tag.apparent_size_mm / 2 + margin_mm
        corners = complex(tag.x_mm, tag.y_mm) + _CORNERS * cmath.rect(half_mm, math.radians(tag.heading_deg))
        shadows = (corners[:, None] + self._offsets(corners, tag.height_mm)).ravel()
        is_ahead = as_pairs(shadows) @ self.pixels_from_table[2, :2] + self.pixels_from_table[2, 2] > 0
        if not is_ahead.all():
            return np.empty(0, complex)
        pixels = as_pairs(through(self.pixels_from_table, shadows))
        return as_points(cv2.convexHull(pixels.astype(np.float32))[:, 0])

    def _offsets(self, corners: Points, height_mm: float) -> Points:
        """(4, N): each way that each corner's shadow may fall."""
        if self.lamps_mm is None:
            return np.tile(_ALL_ROUND * STEEPEST_SLOPE * height_mm, (len(corners), 1))
        lamps, lamp_heights_mm = as_points(self.lamps_mm), self.lamps_mm[:, 2]
        heights_mm = (height_mm * (1 - _HEIGHT_DOUBT), height_mm * (1 + _HEIGHT_DOUBT))
        return np.hstack(
            [shadow_offsets(corners[:, None], each, lamps, lamp_heights_mm) for each in heights_mm]
        )


def is_in_shade(pixel: complex, shade: Points, within_px: float) -> bool:
    outline = as_pairs(shade).astype(np.float32)
    return len(shade) > 0 and cv2.pointPolygonTest(outline, (pixel.real, pixel.imag), True) > -within_px
