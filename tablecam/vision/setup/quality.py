"""How sharp, bright and free of glare a picture is, judged without needing any tag to be readable."""

from typing import NamedTuple

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.pictures import shrink

_JUDGED_SIDE_PX = 1920
_EDGE_SPAN_PX = 15
_EDGE_PIXELS = 1000
_LEAST_CONTRAST = 30
_WHITEST_SHARE = 0.002
_BLOWN_OUT = 245
_TAG_SAMPLE_PX = 24
_PATCH_SHARE = 0.015  # of the picture's longer side; a tag's white margin is narrower


class Quality(NamedTuple):
    edge_width_px: float | None
    """How far the sharpest edges take to rise, at 1080p or less. None if the picture has no edges."""
    white_level: int
    """The grey level of the brightest things, such as paper: 0 to 255."""
    glare_share: float
    """The share of the area that lies in blown-out patches."""


def judge(picture: Picture) -> Quality:
    grey = _judged_grey(picture)
    patch = np.ones((round(_PATCH_SHARE * max(grey.shape)) | 1,) * 2, np.uint8)
    glare = cv2.morphologyEx((grey >= _BLOWN_OUT).astype(np.uint8), cv2.MORPH_OPEN, patch)
    white_level = np.quantile(grey[::2, ::2], 1 - _WHITEST_SHARE)
    return Quality(edge_width_px(grey), int(white_level), float(glare.mean()))


def ink_level(bgr: Picture, corners: Floats) -> float:
    """How bright a tag's black is, as a share of its white. A reflection lifts it towards 1."""
    side = _TAG_SAMPLE_PX
    square = np.array([(0, 0), (side, 0), (side, side), (0, side)], np.float32)
    upright = cv2.getPerspectiveTransform(corners.astype(np.float32), square)
    black, white = np.quantile(cv2.warpPerspective(bgr, upright, (side, side)), (0.15, 0.97))
    return float(black / max(white, 1))


def edge_width_px(picture: Picture) -> float | None:
    """The width of the sharpest edges: their height over their steepest slope. None if there are none."""
    grey = _judged_grey(picture)
    along_x, along_y = (cv2.Sobel(grey, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    slopes = cv2.magnitude(along_x, along_y).ravel()
    count = min(_EDGE_PIXELS, slopes.size)
    steepest = np.argpartition(slopes, -count)[-count:]
    span = np.ones((_EDGE_SPAN_PX,) * 2, np.uint8)
    heights = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_GRADIENT, span).ravel()[steepest]
    if np.median(heights) < _LEAST_CONTRAST:
        return None
    return float(np.median(heights / np.maximum(slopes[steepest], 1)))


def _judged_grey(picture: Picture) -> Picture:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture
    return shrink(grey, _JUDGED_SIDE_PX)
