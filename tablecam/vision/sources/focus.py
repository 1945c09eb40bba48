"""Holding a webcam's focus where autofocus has left it, since every hand over the table would change it."""

import cv2

from tablecam.vision.setup.quality import edge_width_px
from tablecam.vision.sources.frames import Frame

_AUTOFOCUS_S = 3.0
_LENS_TRAVEL_S = 1.0
_MOST_SOFTENING = 1.15  # Noise alone changes the width of edges by a few per cent.


class FocusLock:
    """Locks once autofocus has settled, and gives the lens back to autofocus if that blurred the picture."""

    def __init__(self, capture: cv2.VideoCapture, *, can_lock: bool) -> None:
        self.is_locked: bool | None = None if can_lock else False
        """None until it has been tried and checked."""
        self._capture = capture
        self._due_s: float | None = None
        self._width_before_px: float | None = None
        capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)

    def see(self, frame: Frame) -> None:
        if self._due_s is None:
            self._due_s = frame.time_s + _AUTOFOCUS_S
        if self.is_locked is not None or frame.time_s < self._due_s:
            return
        self._due_s = frame.time_s + _LENS_TRAVEL_S
        width_px = edge_width_px(frame.pixels)
        if self._width_before_px is not None:
            self.is_locked = width_px is not None and width_px <= _MOST_SOFTENING * self._width_before_px
            if not self.is_locked:
                self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        elif width_px is not None:  # Otherwise there is nothing to focus on yet.
            self._width_before_px = width_px
            if not self._lock():
                self.is_locked = False

    def _lock(self) -> bool:
        capture = self._capture
        position = capture.get(cv2.CAP_PROP_FOCUS)
        locked = capture.set(cv2.CAP_PROP_AUTOFOCUS, 0) and capture.get(cv2.CAP_PROP_AUTOFOCUS) != 1
        if locked and position >= 0:
            capture.set(cv2.CAP_PROP_FOCUS, position)
        return locked
