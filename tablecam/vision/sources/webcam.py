"""Finding a webcam, and opening it."""

import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from tablecam.errors import InputError, suggestion
from tablecam.vision.arrays import Picture
from tablecam.vision.sources import macos
from tablecam.vision.sources.capture import CaptureFeed, codec_of, open_capture, retrieve, silence_back_ends
from tablecam.vision.sources.focus import FocusLock
from tablecam.vision.sources.live import Connection
from tablecam.vision.sources.modes import WARM_UP_FRAMES, keep_jpegs, open_best_mode

_BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(
    sys.platform, cv2.CAP_ANY
)
# Media Foundation would throw the focus away, and AVFoundation has no control for it.
_CANNOT_LOCK_FOCUS = (cv2.CAP_MSMF, cv2.CAP_AVFOUNDATION)
_MOST_NUMBER = 99  # From 100 up, OpenCV reads a number as the choice of a back end.


class Webcam(NamedTuple):
    number: int
    name: str
    """Unique: the second of two equal cameras gets " (2)"."""
    backend: int
    backend_index: int
    path: str = ""

    def open(self) -> cv2.VideoCapture:
        return open_capture(self.backend_index, self.backend)


def list_webcams() -> list[Webcam]:
    found = _devices(_BACKEND)
    if _BACKEND == cv2.CAP_MSMF:
        # OBS's virtual camera and the like are known to DirectShow alone. They get the next numbers.
        known = {webcam.name for webcam in found}
        virtual = [webcam for webcam in _devices(cv2.CAP_DSHOW) if webcam.name not in known]
        found += [webcam._replace(number=number) for number, webcam in enumerate(virtual, len(found))]
    namesakes: Counter[str] = Counter()
    webcams = []
    for webcam in found:
        namesakes[webcam.name] += 1
        suffix = f" ({namesakes[webcam.name]})" if namesakes[webcam.name] > 1 else ""
        webcams.append(webcam._replace(name=webcam.name + suffix))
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
        macos.check_permission()
        capture = open_best_mode(webcam.open, webcam.backend)
        if capture is None:
            if webcam not in webcams:
                raise _missing(self._spec, webcams)
            raise InputError(
                f"The camera '{webcam.name}' gives no picture. Close other programs that use it, and allow "
                "this one to use the camera in the system's privacy settings."
            )
        if webcam in webcams:
            # Plugged in again, it may get another number, and another camera may get this one.
            self._known_name = webcam.name
        if webcam.backend == cv2.CAP_V4L2:
            keep_jpegs(capture)
        focus = FocusLock(capture, can_lock=webcam.backend not in _CANNOT_LOCK_FOCUS)
        return Connection(CaptureFeed(capture), webcam.name, codec_of(capture), focus)

    def _find(self, webcams: list[Webcam]) -> Webcam:
        if self._known_name is None and self._spec.isdecimal():
            number = int(self._spec)
            unlisted = Webcam(number, f"Camera {number}", _BACKEND, number)
            return next((cam for cam in webcams if cam.number == number), unlisted)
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
    """One picture in the camera's default mode, to recognise it by. None if it is busy or not allowed."""
    try:
        macos.check_permission()
    except InputError:
        return None
    capture = webcam.open()
    try:
        # The first frames are often black, while the exposure settles.
        return retrieve(capture) if all(capture.grab() for _ in range(WARM_UP_FRAMES)) else None
    finally:
        capture.release()


def _devices(backend: int) -> list[Webcam]:
    silence_back_ends()
    # On macOS the lister's order has differed from OpenCV's, which lists cameras itself from 5.1.
    opencv_list = getattr(cv2.videoio_registry, "enumerateDevices", None)
    try:
        if opencv_list and backend == cv2.CAP_AVFOUNDATION:
            listed = [(device.cam_idx, device.cam_name, "") for device in opencv_list(backend)]
        else:
            listed = [(device.index, device.name, device.path or "") for device in enumerate_cameras(backend)]
    except (OSError, RuntimeError, cv2.error):
        return []
    return sorted(
        Webcam(index, (name or "").strip() or f"Camera {index}", backend, index, path)
        for index, name, path in listed
    )


def _missing(wanted: str, webcams: list[Webcam]) -> InputError:
    if not webcams:
        return InputError("No camera was found. Plug in a webcam, or use a phone as the camera.")
    if wanted.isdecimal():
        numbered = ", ".join(f"{cam.number} ({cam.name})" for cam in webcams)
        return InputError(f"There is no camera {wanted}. Choose from: {numbered}.")
    return InputError(f"No camera is called '{wanted:.80}'. {suggestion(wanted, (c.name for c in webcams))}")
