"""Getting a webcam's best mode. `set()` lies, on each back end in its own way, so all is read back."""

import time
from collections.abc import Callable
from typing import NamedTuple

import cv2

from tablecam.vision.sources.capture import codec_of, retrieve

WARM_UP_FRAMES = 5

_SIZES = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720), (640, 480))
_FULL_HD_PIXELS, _HD_PIXELS = 1920 * 1080, 1280 * 720
_MJPG = "MJPG"
_JPEG_START = b"\xff\xd8"
_USUAL_FPS, _THRIFTY_FPS = 30, 15
_SMOOTH_FPS, _BEARABLE_FPS = 9.5, 4.5  # just under the modes of 10 and of 5 frames a second
_TIMED_FRAMES = 3
_DIM_LIGHT_SLOWDOWN = 4  # Long exposures slow any mode down, so a timed rate only proves so much.
_TAKE_A_CODEC = (cv2.CAP_V4L2, cv2.CAP_DSHOW, cv2.CAP_ANY)


class _Request(NamedTuple):
    size: tuple[int, int]
    fps: int = _USUAL_FPS
    codec_first: bool = True


class _Grant(NamedTuple):
    pixels: int = 0
    fps: float = 0.0
    is_mjpg: bool = False

    @property
    def is_smooth(self) -> bool:
        return self.fps >= _SMOOTH_FPS

    @property
    def merit(self) -> tuple[bool, bool, int, bool, bool]:
        """Pixels matter most, but a C920's largest mode gives only 2 frames a second."""
        is_good = self.is_smooth and self.pixels >= _HD_PIXELS
        return (is_good, self.fps >= _BEARABLE_FPS, self.pixels, self.is_smooth, self.is_mjpg)


def open_best_mode(open_camera: Callable[[], cv2.VideoCapture], backend: int) -> cv2.VideoCapture | None:
    """The camera in the best mode that gives a picture, or None.

    Drivers answer a size they lack with the nearest, with the old one or with no frames at all. Each request
    opens the camera afresh, as Media Foundation cannot change its mode once a frame has been grabbed.
    """
    grants: dict[_Request, _Grant] = {}
    capture = None
    for size in _SIZES:
        if any(grant.is_smooth and grant.pixels >= size[0] * size[1] for grant in grants.values()):
            break
        for request in _requests(size, backend):
            if capture:
                capture.release()
            if not (capture := open_camera()).isOpened():
                return None
            grant = grants[request] = _ask(capture, request, backend)
            if grant.is_smooth and (grant.is_mjpg or backend not in _TAKE_A_CODEC):
                break
    best = max(grants, key=lambda request: grants[request].merit)
    if capture and grants[best].pixels and grants[request].merit == grants[best].merit:
        return capture
    if capture:
        capture.release()
    if grants[best].pixels:
        if _ask(capture := open_camera(), best, backend).pixels:
            return capture
        capture.release()
    return None


def keep_jpegs(capture: cv2.VideoCapture) -> None:
    """Have V4L2 hand over the camera's JPEGs undecoded, so that their colour can be left alone."""
    if codec_of(capture) == _MJPG and capture.set(cv2.CAP_PROP_CONVERT_RGB, 0):
        content = retrieve(capture) if capture.grab() else None
        if content is None or content.ndim == 3 or not content.tobytes().startswith(_JPEG_START):
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 1)


def _requests(size: tuple[int, int], backend: int) -> list[_Request]:
    """The ways to ask for a size, in the order in which to try them."""
    # Only V4L2 can skip a frame without decoding it, so elsewhere large frames had better come slowly.
    is_costly = backend != cv2.CAP_V4L2 and size[0] * size[1] > _FULL_HD_PIXELS
    rates = (_THRIFTY_FPS, _USUAL_FPS) if is_costly else (_USUAL_FPS,)
    # Some drivers forget the codec when the size is set, and others the size when the codec is.
    orders = (True, False) if backend in _TAKE_A_CODEC else (True,)
    return [_Request(size, fps, codec_first) for fps in rates for codec_first in orders]


def _ask(capture: cv2.VideoCapture, request: _Request, backend: int) -> _Grant:
    codec = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*_MJPG))] if backend in _TAKE_A_CODEC else []
    size = [(cv2.CAP_PROP_FRAME_WIDTH, request.size[0]), (cv2.CAP_PROP_FRAME_HEIGHT, request.size[1])]
    rate = [(cv2.CAP_PROP_FPS, request.fps)]
    if backend == cv2.CAP_MSMF:
        # It matches the width and the height one at a time, so the first round can land on another mode.
        settings = size + size + rate
    elif request.codec_first:
        settings = codec + size + rate
    else:
        settings = size + rate + codec  # DirectShow forgets the codec when the rate is set.
    for setting, value in settings:
        capture.set(setting, value)
    for _ in range(WARM_UP_FRAMES):  # The first frames of a new mode are often damaged.
        if not capture.grab():
            break
        if (bgr := retrieve(capture)) is not None:
            return _Grant(bgr.shape[0] * bgr.shape[1], _fps_of(capture), codec_of(capture) == _MJPG)
    return _Grant()


def _fps_of(capture: cv2.VideoCapture) -> float:
    """The mode's stated rate. Some back ends state none, and DirectShow the one that it was asked for."""
    stated_fps = capture.get(cv2.CAP_PROP_FPS)
    if 0 < stated_fps < _SMOOTH_FPS:
        return stated_fps
    started_s = time.monotonic()
    frames = sum(capture.grab() for _ in range(_TIMED_FRAMES))
    timed_fps = frames / max(time.monotonic() - started_s, 1e-3)
    return timed_fps if timed_fps * _DIM_LIGHT_SLOWDOWN < _SMOOTH_FPS else _USUAL_FPS
