"""A phone's browser as a camera: it posts its frames, many while something moves and few at rest."""

import re
import threading
import time
from collections import deque
from typing import NamedTuple

from tablecam.errors import TablecamError, TooOftenError
from tablecam.vision.sources.frames import Frame
from tablecam.vision.sources.health import BLACK, is_black

WAITING = "No phone is sending yet. Scan its code in the set-up."
SILENT = "The phone has stopped sending. Unlock it, keep its page in front, and check its Wi-Fi."

MOST_FPS = 12
_SILENCE_S = 7.0  # three of a resting phone's intervals, and a slow upload
_REPLACED_SENDERS_KEPT = 32


class ReplacedError(TablecamError):
    """Another page has taken over this camera."""


class Battery(NamedTuple):
    percent: int
    is_charging: bool


def phone_name(spec: str) -> str | None:
    """ "Phone" for the source `phone`, "Phone 2" for `phone 2`, and None for any other kind of source."""
    found = re.fullmatch(r"phone(?:[ _-]?([1-9]))?", spec.strip().strip('"'), re.IGNORECASE)
    return found and ("Phone" if found[1] in (None, "1") else f"Phone {found[1]}")


class PhoneSource:
    def __init__(self) -> None:
        self.battery: Battery | None = None
        """None if the browser does not tell, as on an iPhone."""
        self._sender = ""
        self._replaced_senders: deque[str] = deque(maxlen=_REPLACED_SENDERS_KEPT)
        self._admitted_s = float("-inf")
        self._arrived_s: float | None = None
        self._is_black = False
        self._newest: Frame | None = None
        self._handover = threading.Condition()
        self._is_closed = False

    @property
    def status(self) -> str:
        if self._arrived_s is None:
            return WAITING
        if time.monotonic() - self._arrived_s > _SILENCE_S:
            return SILENT
        return BLACK if self._is_black else ""

    def admit(self, sender: str) -> None:
        """Call before reading a frame. Each opened page is a `sender`, and the newest takes over.

        Two phones' frames, taken in turn, would look like a camera that never stands still.
        """
        with self._handover:
            if sender in self._replaced_senders:
                raise ReplacedError("Another phone is this camera now. Each phone needs its own code.")
            if time.monotonic() - self._admitted_s < 1 / MOST_FPS:
                raise TooOftenError(f"Send at most {MOST_FPS} frames a second.")
            if self._sender and sender != self._sender:
                self._replaced_senders.append(self._sender)
            self._sender, self._admitted_s = sender, time.monotonic()

    def receive(self, jpeg: bytes, battery: Battery | None) -> None:
        """Raises `InputError` if the frame is damaged or too large."""
        frame = Frame.from_jpeg(jpeg, time.monotonic())
        with self._handover:
            self._newest, self._arrived_s = frame, frame.time_s
            self._is_black, self.battery = is_black(frame), battery
            self._handover.notify_all()

    def next_frame(self, timeout_s: float) -> Frame | None:
        with self._handover:
            self._handover.wait_for(lambda: self._newest or self._is_closed, timeout_s)
            frame, self._newest = self._newest, None
            return frame

    def close(self) -> None:
        with self._handover:
            self._is_closed = True
            self._handover.notify_all()
