"""A camera or a stream, drained by its own thread and reconnected whenever it fails."""

import logging
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2

from tablecam.errors import TablecamError
from tablecam.vision.arrays import Picture
from tablecam.vision.sources.capture import retrieve
from tablecam.vision.sources.frames import Frame

log = logging.getLogger(__name__)

STARTING = "The camera is starting."
LOST = "The camera has stopped sending pictures. Check its cable or network; it reconnects by itself."
FROZEN = "The camera's picture is frozen. Uncover it, or unplug it and plug it in again."

_MOST_DAMAGED_FRAMES = 30
_CLOSING_PATIENCE_S = 2.0


@dataclass(frozen=True)
class Connection:
    """An open capture, and what it granted."""

    capture: cv2.VideoCapture
    name: str
    codec: str
    lock_focus: Callable[[], bool] | None = None
    repeats_frames: bool = False
    """H.264 and the like may repeat a picture exactly while nothing moves; a sensor never does."""


class Timing(NamedTuple):
    retry_s: float = 2.0
    silence_s: float = 4.0
    frozen_s: float = 5.0
    frozen_stream_s: float = 20.0
    autofocus_s: float = 3.0


class LiveSource:
    """Every frame is grabbed, so that none goes stale in a queue, but only wanted ones are decoded.

    It connects when the first frame is asked for, by when an earlier source has let go of the camera.
    """

    def __init__(self, connect: Callable[[], Connection], timing: Timing | None = None) -> None:
        self.name = ""
        self.codec = ""
        self.focus_locked: bool | None = None
        """None until it has been tried."""
        self._connect = connect
        self._timing = timing or Timing()
        self._trouble = STARTING
        self._grab_times_s: deque[float] = deque(maxlen=30)
        self._fingerprint: int | None = None
        self._newest: Frame | None = None
        self._wanted = False
        self._handover = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tablecam-camera", daemon=True)

    @property
    def status(self) -> str:
        # A grab can hang for many seconds, so silence is judged here rather than by the thread.
        times_s = self._grab_times_s.copy()
        silent = bool(times_s) and time.monotonic() - times_s[-1] > self._timing.silence_s
        return self._trouble or (LOST if silent else "")

    @property
    def fps(self) -> float:
        """The rate at which frames really arrive, whatever the driver claims."""
        times_s = self._grab_times_s.copy()
        span_s = times_s[-1] - times_s[0] if times_s else 0.0
        return (len(times_s) - 1) / span_s if span_s else 0.0

    def next_frame(self, timeout_s: float) -> Frame | None:
        with self._handover:
            if self._thread.ident is None:
                self._thread.start()
            self._wanted = True
            self._handover.wait_for(lambda: self._newest or self._closed.is_set(), timeout_s)
            frame, self._newest = self._newest, None
            self._wanted = frame is None
            return frame

    def close(self) -> None:
        self._closed.set()
        with self._handover:
            self._handover.notify_all()
        if self._thread.is_alive():
            self._thread.join(_CLOSING_PATIENCE_S)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                connection = self._connect()
                try:
                    self._trouble = self._drain(connection)
                finally:
                    connection.capture.release()
            except TablecamError as error:
                self._trouble = str(error)
            except Exception:  # Drivers fail in every way, and the next try may well work.
                if self._trouble != LOST:
                    log.exception("The camera failed")
                self._trouble = LOST
            self._hand_over(None)
            self._closed.wait(self._timing.retry_s)

    def _drain(self, connection: Connection) -> str:
        """Grab frames until something goes wrong, and say what."""
        self.name, self.codec, self.focus_locked = connection.name, connection.codec, None
        self._grab_times_s.clear()
        frozen_s = self._timing.frozen_stream_s if connection.repeats_frames else self._timing.frozen_s
        opened_s = changed_s = time.monotonic()
        damaged_frames = 0
        while not self._closed.is_set() and connection.capture.grab():
            now_s = time.monotonic()
            self._grab_times_s.append(now_s)
            lock_is_due = self.focus_locked is None and now_s - opened_s >= self._timing.autofocus_s
            if lock_is_due and connection.lock_focus:
                self.focus_locked = connection.lock_focus()
            if not self._wanted:
                self._hand_over(None)
            elif (bgr := retrieve(connection.capture)) is None:
                damaged_frames += 1
                if damaged_frames > _MOST_DAMAGED_FRAMES:
                    break
            else:
                damaged_frames = 0
                if self._is_new(bgr):
                    changed_s, self._trouble = now_s, ""
                elif now_s - changed_s > frozen_s:
                    return FROZEN
                self._hand_over(Frame(bgr, now_s))
        return LOST

    def _is_new(self, bgr: Picture) -> bool:
        previous, self._fingerprint = self._fingerprint, zlib.crc32(bgr[::16].tobytes())
        return previous != self._fingerprint

    def _hand_over(self, frame: Frame | None) -> None:
        with self._handover:
            self._newest = frame
            if frame:
                self._handover.notify_all()
