"""OpenCV's video capture, opened without the chatter of its back ends."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import cv2

from tablecam.errors import InputError
from tablecam.vision.arrays import Picture
from tablecam.vision.sources.frames import Frame

_FFMPEG_QUIET = "-8"
_OPENCV_SILENT = 0
_SQUARE_WITHIN = 0.002  # Encoders round the aspect of square pixels by this much.
_MOST_STRETCH = 3.0


class CaptureFeed:
    """A capture as a `Feed`. It gives pixels, or whole JPEGs if it was told not to convert them."""

    def __init__(self, capture: cv2.VideoCapture, pixel_aspect: float = 1.0) -> None:
        self.capture = capture
        self._pixel_aspect = pixel_aspect

    def grab(self) -> bool:
        return self.capture.grab()

    def decode(self, time_s: float) -> Frame | None:
        if (content := retrieve(self.capture)) is None:
            return None
        if content.ndim == 3:
            return Frame(with_square_pixels(content, self._pixel_aspect), time_s)
        with suppress(InputError):
            return Frame.from_jpeg(content.tobytes(), time_s)
        return None

    def release(self) -> None:
        self.capture.release()


def open_capture(
    target: int | str, backend: int = cv2.CAP_ANY, options: Sequence[int] = ()
) -> cv2.VideoCapture:
    silence_back_ends()
    return cv2.VideoCapture(target, backend, list(options))


def has_ffmpeg() -> bool:
    """Some of OpenCV's wheels are built without it, such as those for Windows on Arm."""
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)  # type: ignore[arg-type,unused-ignore]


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


def pixel_aspect_of(capture: cv2.VideoCapture) -> float:
    """A pixel's width over its height, in the upright picture. Camcorders store 1920 columns in 1440."""
    width, height = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    aspect = width / height if width > 0 and height > 0 else 1.0
    if abs(aspect - 1) < _SQUARE_WITHIN or not 1 / _MOST_STRETCH <= aspect <= _MOST_STRETCH:
        return 1.0
    is_turned = capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
    return 1 / aspect if is_turned else aspect


def with_square_pixels(bgr: Picture, pixel_aspect: float) -> Picture:
    """The picture as a player shows it. It is only ever enlarged, so no detail is lost."""
    if pixel_aspect == 1:
        return bgr
    across, down = max(pixel_aspect, 1), max(1 / pixel_aspect, 1)
    return cv2.resize(bgr, None, fx=across, fy=down, interpolation=cv2.INTER_CUBIC)


@cache
def silence_back_ends() -> None:
    """Failures get one plain message from us. Setting OPENCV_LOG_LEVEL brings the details back."""
    if "OPENCV_LOG_LEVEL" in os.environ:
        return
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET)
    # The function has moved from `cv2` to `cv2.utils.logging` since 4.10.
    for home in (cv2, getattr(cv2.utils, "logging", None)):
        if set_level := getattr(home, "setLogLevel", None):
            set_level(_OPENCV_SILENT)
