"""Network cameras, and phone apps that act as one."""

import cv2
import numpy as np

from tablecam.errors import InputError
from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.sources.address import StreamAddress
from tablecam.vision.sources.capture import CaptureFeed, codec_of, has_ffmpeg, open_capture, pixel_aspect_of
from tablecam.vision.sources.frames import Frame
from tablecam.vision.sources.http_camera import connect_http, no_video
from tablecam.vision.sources.live import Connection

_OPTIONS = {
    cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: 8000,
    cv2.CAP_PROP_READ_TIMEOUT_MSEC: 5000,
    cv2.CAP_PROP_N_THREADS: 1,  # Each further thread holds a frame back.
}
_OUTLINE_SIZE_PX = (96, 64)
_LEAST_LIKENESS = 0.4  # An arm across the table leaves far more of the picture as it was.
_LEAST_DETAIL_LEVELS = 1.0


def connect_stream(address: StreamAddress) -> Connection:
    if address.scheme in ("http", "https") and (connection := connect_http(address)):
        return connection
    if not has_ffmpeg():
        raise InputError(
            f"This computer's OpenCV has no FFmpeg, so it cannot read the video of {address.host}. "
            "Use an MJPEG stream over http://, or a phone's browser as the camera."
        )
    feed = _FfmpegFeed(address)
    codec = codec_of(feed.capture)
    return Connection(feed, address.host, codec, repeats_frames=codec != "MJPG")


class _FfmpegFeed(CaptureFeed):
    """OpenCV squeezes a stream to the size of its first frame, and does not tell when that size changes.

    A phone that is turned changes the whole picture at once, so the stream is opened again when it settles.
    """

    def __init__(self, address: StreamAddress) -> None:
        self._address = address
        self._outline: Floats | None = None
        self._has_jumped = self._is_outdated = False
        self._open()

    def grab(self) -> bool:
        if self._is_outdated:
            self.release()
            self._outline, self._is_outdated = None, False
            self._open()
        return super().grab()

    def decode(self, time_s: float) -> Frame | None:
        if (frame := super().decode(time_s)) is None:
            return None
        before, self._outline = self._outline, _outline(frame.pixels)
        if before is None or self._outline is None:
            return frame
        had_jumped, self._has_jumped = (
            self._has_jumped,
            float(np.vdot(before, self._outline)) < _LEAST_LIKENESS,
        )
        self._is_outdated = had_jumped and not self._has_jumped
        # While the camera is being aimed, every frame jumps, and the host needs to see them.
        return frame if had_jumped == self._has_jumped else None

    def _open(self) -> None:
        options = [number for option in _OPTIONS.items() for number in option]
        capture = open_capture(self._address.url_with_login, cv2.CAP_FFMPEG, options)
        if not capture.isOpened():
            raise no_video(self._address)
        super().__init__(capture, pixel_aspect_of(capture))


def _outline(bgr: Picture) -> Floats | None:
    """The picture's coarse detail, without its shading, as a unit vector. None if it has hardly any."""
    small = cv2.resize(bgr[::4, ::4, 1], _OUTLINE_SIZE_PX, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail: Floats = small - cv2.blur(small, (5, 5))
    return detail / np.linalg.norm(detail) if detail.std() > _LEAST_DETAIL_LEVELS else None
