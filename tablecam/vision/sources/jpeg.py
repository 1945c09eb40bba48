"""The JPEG frames of webcams, streams and phones: decoded cheaply, and refused when torn.

A JPEG that has lost bytes on its way still decodes, with all that follows the gap in the wrong place.
"""

import io

import cv2
import numpy as np
from PIL import Image

from tablecam.errors import InputError
from tablecam.vision.arrays import Picture
from tablecam.vision.pictures import DECODING_ERRORS, JPEG_END, JPEG_FILLER, check_size

MAX_FRAME_BYTES = 8_000_000
MAX_FRAME_PIXELS = 17_000_000  # A phone's whole sensor, at 4608 x 3456

_RESTART_INTERVAL_MARKER = b"\xff\xdd\x00\x04"
_HEADER_BYTES = 4096
_BLANK_LEVEL = 128  # what the decoder paints where data is missing
_BLANK_WIDTH_PX, _BLOCK_PX = 32, 8
_LEAST_STEP_LEVELS = 6


def decode_luma(jpeg: bytes) -> Picture:
    """The grey picture, or `InputError` if the frame is damaged or too large."""
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as header:
            (width, height), is_progressive = header.size, "progressive" in header.info
        check_size(width, height, "The frame", MAX_FRAME_PIXELS)
        # At the end marker the decoder would make up whatever is missing. Without it, it runs out and fails.
        content = jpeg if is_progressive else jpeg.rstrip(b"\0\r\n").removesuffix(JPEG_END) + JPEG_FILLER
        with Image.open(io.BytesIO(content), formats=["JPEG"]) as image:
            image.draft("L", None)
            luma = np.asarray(image if image.mode == "L" else image.convert("L"))
    except InputError:
        raise
    except (Image.DecompressionBombError, *DECODING_ERRORS):
        raise _damaged() from None
    if _RESTART_INTERVAL_MARKER in jpeg[:_HEADER_BYTES] and _has_blank_band(luma):
        raise _damaged()
    return luma


def decode_colour(jpeg: bytes) -> Picture:
    """The BGR picture of a frame that `decode_luma` has accepted."""
    # OpenCV's decoder would print a warning for each frame of the many webcams that pad theirs.
    with Image.open(io.BytesIO(jpeg + JPEG_END), formats=["JPEG"]) as image:
        rgb = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)


def _has_blank_band(luma: Picture) -> bool:
    """With restart markers, as webcams send them, a gap spoils only its own band, which then ends blank."""
    right_edge = luma[:, -_BLANK_WIDTH_PX:]
    blank_rows = np.flatnonzero((right_edge == _BLANK_LEVEL).all(axis=1))
    if not _BLOCK_PX <= len(blank_rows) <= len(luma) / 4:
        return False
    # A part of the scene that happens to have this very grey would fade into its surroundings.
    neighbours = np.setdiff1d([blank_rows - 1, blank_rows + 1], [-1, len(luma), *blank_rows])
    steps = np.abs(right_edge[neighbours].astype(int) - _BLANK_LEVEL).mean(axis=1)
    return bool(steps.max() > _LEAST_STEP_LEVELS)


def _damaged() -> InputError:
    return InputError("The frame is not a whole JPEG picture.")
