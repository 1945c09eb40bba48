"""From stored pixel values to amounts of light."""

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Picture

GAMMA = 2.2
# Blur mixes light, not gamma-encoded values: left encoded, white bleeds half a pixel into black.
_LIGHT_OF_VALUE = ((np.arange(256) / 255) ** GAMMA).astype(np.float32)


def grey(picture: Picture) -> Picture:
    return picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def linear_light(picture: Picture) -> Floats:
    """(rows, columns) from 0 to 1, with the gamma undone."""
    return np.asarray(cv2.LUT(grey(picture), _LIGHT_OF_VALUE), np.float32)


def shrink(picture: Picture, factor: int) -> Picture:
    """Means of `factor` x `factor` blocks. Pixel p of the result lies at (p + 0.5) * factor - 0.5."""
    if factor == 1:
        return picture
    rows, columns = picture.shape[0] // factor, picture.shape[1] // factor
    whole_blocks = picture[: rows * factor, : columns * factor]
    return cv2.resize(whole_blocks, (columns, rows), interpolation=cv2.INTER_AREA)
