"""OpenCV's video capture, opened without the chatter of its back ends."""

import os
from collections.abc import Sequence
from functools import cache

import cv2

from tablecam.vision.arrays import Picture

_FFMPEG_QUIET = "-8"
_OPENCV_SILENT = 0


def open_capture(
    target: int | str, backend: int = cv2.CAP_ANY, options: Sequence[int] = ()
) -> cv2.VideoCapture:
    _silence_back_ends()
    return cv2.VideoCapture(target, backend, list(options))


def retrieve(capture: cv2.VideoCapture) -> Picture | None:
    """Decode the frame that was grabbed last. None if it is damaged."""
    try:
        decoded, bgr = capture.retrieve()
    except cv2.error:
        return None
    return bgr if decoded and bgr is not None and bgr.size else None


def codec_of(capture: cv2.VideoCapture) -> str:
    """The four letters that name the encoding, or "" if the back end does not tell."""
    letters = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").strip()
    return letters.decode() if letters.isalnum() else ""


@cache
def _silence_back_ends() -> None:
    """Failures get one plain message from us. Setting OPENCV_LOG_LEVEL brings the details back."""
    if "OPENCV_LOG_LEVEL" in os.environ:
        return
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET)
    # The function has moved from `cv2` to `cv2.utils.logging` since 4.10.
    for home in (cv2, getattr(cv2.utils, "logging", None)):
        if set_level := getattr(home, "setLogLevel", None):
            set_level(_OPENCV_SILENT)
