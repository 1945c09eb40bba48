"""Finding a webcam, and getting the best out of it. `set()` lies, so everything is read back."""

import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from tablecam.errors import InputError, suggestion
from tablecam.vision.arrays import Picture
from tablecam.vision.sources.capture import codec_of, open_capture, retrieve
from tablecam.vision.sources.live import Connection

_BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(
    sys.platform, cv2.CAP_ANY
)
_SIZES = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720), (640, 480))
_MJPG = "MJPG"
_MOST_NUMBER = 99  # From 100 up, OpenCV reads a number as the choice of a back end.
_WARM_UP_FRAMES = 5


class Webcam(NamedTuple):
    number: int
    name: str
    """Unique: the second of two equal cameras gets " (2)"."""
    path: str = ""


def list_webcams() -> list[Webcam]:
    try:
        found = sorted(enumerate_cameras(_BACKEND), key=lambda camera: camera.index)
    except (OSError, RuntimeError):
        return []
    namesakes: Counter[str] = Counter()
    webcams = []
    for camera in found:
        name = (camera.name or "").strip() or f"Camera {camera.index}"
        namesakes[name] += 1
        suffix = f" ({namesakes[name]})" if namesakes[name] > 1 else ""
        webcams.append(Webcam(camera.index, name + suffix, camera.path or ""))
    return webcams


class WebcamFinder:
    """Opens a camera by number, device path or part of its name."""

    def __init__(self, spec: str) -> None:
        if spec.lstrip("-").isdecimal() and not 0 <= float(spec) <= _MOST_NUMBER:
            raise InputError(f"A camera's number is from 0 to {_MOST_NUMBER}, not {spec:.20}.")
        self._spec = spec
        self._known_name: str | None = None

    def connect(self) -> Connection:
        webcams = list_webcams()
        webcam = self._find(webcams)
        capture = open_capture(webcam.number, _BACKEND)
        if not capture.isOpened() or not _negotiate(capture):
            capture.release()
            if webcam not in webcams:
                raise _missing(self._spec, webcams)
            raise InputError(
                f"The camera '{webcam.name}' gives no picture. Close other programs that use it, and allow "
                "this one to use the camera in the system's privacy settings."
            )
        if webcam in webcams:
            # Plugged in again, it may get another number, and another camera may get this one.
            self._known_name = webcam.name
        capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        return Connection(capture, webcam.name, codec_of(capture), partial(_lock_focus, capture))

    def _find(self, webcams: list[Webcam]) -> Webcam:
        if self._known_name is None and self._spec.isdecimal():
            number = int(self._spec)
            return next((cam for cam in webcams if cam.number == number), Webcam(number, f"Camera {number}"))
        wanted = self._known_name or self._spec
        device = str(Path(wanted).resolve()) if wanted.startswith("/dev/") else None
        matches = [cam for cam in webcams if cam.name.casefold() == wanted.casefold() or cam.path == device]
        if not matches and self._known_name is None:
            matches = [cam for cam in webcams if wanted.casefold() in cam.name.casefold()]
        if len(matches) > 1:
            names = ", ".join(cam.name for cam in matches)
            raise InputError(f"Several cameras match '{wanted}': {names}. Give the whole name.")
        if not matches and self._known_name:
            raise InputError(f"The camera '{wanted}' is unplugged. Plug it in; it reconnects by itself.")
        if not matches:
            raise _missing(wanted, webcams)
        return matches[0]


def snapshot(webcam: Webcam) -> Picture | None:
    """One picture in the camera's default mode, to recognise it by. None if it is busy."""
    capture = open_capture(webcam.number, _BACKEND)
    try:
        # The first frames are often black, while the exposure settles.
        return retrieve(capture) if all(capture.grab() for _ in range(_WARM_UP_FRAMES)) else None
    finally:
        capture.release()


def _missing(wanted: str, webcams: list[Webcam]) -> InputError:
    if not webcams:
        return InputError("No camera was found. Plug in a webcam, or take photos of the table with a phone.")
    if wanted.isdecimal():
        choices = ", ".join(f"{cam.number} ({cam.name})" for cam in webcams)
        return InputError(f"There is no camera {wanted}. Choose from: {choices}.")
    return InputError(f"No camera is called '{wanted:.80}'. {suggestion(wanted, (c.name for c in webcams))}")


class _Request(NamedTuple):
    size: tuple[int, int]
    codec_first: bool


class _Grant(NamedTuple):
    """Ordered from worst to best."""

    pixels: int
    is_mjpg: bool


def _negotiate(capture: cv2.VideoCapture) -> bool:
    """Leave the camera in its best mode. False if no mode gives a picture.

    Drivers answer a size they lack with the nearest, with the old one or with no frames at all, and
    some forget the codec when the size is set, others the size when the codec is.
    """
    grants: dict[_Request, _Grant] = {}
    for size in _SIZES:
        if grants and max(grants.values()).pixels >= size[0] * size[1]:
            break
        for codec_first in (True, False):
            request = _Request(size, codec_first)
            grants[request] = _ask(capture, request)
            if grants[request].is_mjpg:
                break
    best = max(grants, key=grants.__getitem__)
    if grants[request] != grants[best]:
        return _ask(capture, best).pixels > 0
    return grants[best].pixels > 0


def _ask(capture: cv2.VideoCapture, request: _Request) -> _Grant:
    codec = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*_MJPG))]
    size = [(cv2.CAP_PROP_FRAME_WIDTH, request.size[0]), (cv2.CAP_PROP_FRAME_HEIGHT, request.size[1])]
    for setting, value in codec + size if request.codec_first else size + codec:
        capture.set(setting, value)
    for _ in range(_WARM_UP_FRAMES):  # The first frames of a new mode are often damaged.
        if not capture.grab():
            break
        if (bgr := retrieve(capture)) is not None:
            return _Grant(bgr.shape[0] * bgr.shape[1], codec_of(capture) == _MJPG)
    return _Grant(0, is_mjpg=False)


def _lock_focus(capture: cv2.VideoCapture) -> bool:
    """Hold the focus that autofocus has found, since every hand over the table would change it."""
    focus = capture.get(cv2.CAP_PROP_FOCUS)
    locked = capture.set(cv2.CAP_PROP_AUTOFOCUS, 0) and capture.get(cv2.CAP_PROP_AUTOFOCUS) != 1
    if locked and focus >= 0:
        capture.set(cv2.CAP_PROP_FOCUS, focus)
    return locked
