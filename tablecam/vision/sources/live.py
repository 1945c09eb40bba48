"""A camera or a stream, drained by its own thread and reconnected whenever it fails."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tablecam.errors import TablecamError
from tablecam.vision.sources.focus import FocusLock
from tablecam.vision.sources.frames import Frame
from tablecam.vision.sources.health import DAMAGED, FROZEN, FrameRate, PictureHealth

log = logging.getLogger(__name__)

STARTING = "The camera is starting."
LOST = "The camera has stopped sending pictures. Check its cable or network; it reconnects by itself."

_CLOSING_PATIENCE_S = 2.0
_STALE_AFTER_S = 0.1


class Feed(Protocol):
    def grab(self) -> bool:
        """Wait for the next frame, without decoding it if that can be helped. False if none will come."""

    def decode(self, time_s: float) -> Frame | None:
        """The frame that was grabbed last. None if it is damaged."""

    def release(self) -> None: ...


@dataclass(frozen=True)
class Connection:
    """An open feed, and what it granted."""

    feed: Feed
    name: str
    codec: str
    focus: FocusLock | None = None
    repeats_frames: bool = False
    """H.264 and the like may repeat a picture exactly while nothing moves; a sensor never does."""


class Timing(NamedTuple):
    retry_s: float = 2.0
    silence_s: float = 4.0
    frozen_s: float = 5.0
    frozen_stream_s: float = 20.0


class LiveSource:
    """Every frame is grabbed, so that none goes stale in a queue, but only wanted ones are decoded.

    That saves most with JPEG frames: other codecs, and the webcams of Windows and macOS, decode as they grab.
    It connects when the first frame is asked for, by when an earlier source has let go of the camera.
    """

    def __init__(self, connect: Callable[[], Connection], timing: Timing | None = None) -> None:
        self.name = ""
        self.codec = ""
        self._connect = connect
        self._timing = timing or Timing()
        self._trouble = STARTING
        self._focus: FocusLock | None = None
        self._rate = FrameRate()
        self._newest: Frame | None = None
        self._wanted = False
        self._handover = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tablecam-camera", daemon=True)

    @property
    def status(self) -> str:
        # A grab can hang for many seconds, so silence is judged here rather than by the thread.
        last_s = self._rate.last_s
        is_silent = last_s is not None and time.monotonic() - last_s > self._timing.silence_s
        return self._trouble or (LOST if is_silent else "")

    @property
    def fps(self) -> float:
        return self._rate.fps

    @property
    def focus_locked(self) -> bool | None:
        """None until it has been tried, and for a stream."""
        return self._focus.is_locked if self._focus else None

    def next_frame(self, timeout_s: float) -> Frame | None:
        with self._handover:
            if self._thread.ident is None:
                self._thread.start()
            if self._newest and time.monotonic() - self._newest.time_s > _STALE_AFTER_S:
                self._newest = None  # It came for a caller who had stopped waiting.
            self._wanted = self._newest is None
            self._handover.wait_for(lambda: self._newest or self._closed.is_set(), timeout_s)
            frame, self._newest = self._newest, None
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
                    connection.feed.release()
            except TablecamError as error:
                self._trouble = str(error)
            except Exception:  # Drivers fail in every way, and the next try may well work.
                if self._trouble != LOST:
                    log.exception("The camera failed")
                self._trouble = LOST
            self._closed.wait(self._timing.retry_s)

    def _drain(self, connection: Connection) -> str:
        """Grab frames until only a new connection can help, and say why."""
        self.name, self.codec, self._focus = connection.name, connection.codec, connection.focus
        self._rate = FrameRate()
        timing = self._timing
        health = PictureHealth(timing.frozen_stream_s if connection.repeats_frames else timing.frozen_s)
        while not self._closed.is_set() and connection.feed.grab():
            now_s = time.monotonic()
            self._rate.note(now_s)
            if not self._wanted:
                continue
            frame = connection.feed.decode(now_s)
            trouble = health.judge(frame)
            if trouble in (FROZEN, DAMAGED):
                return trouble
            # A frozen camera stays so, however often it is opened, until its picture changes.
            if trouble is not None or (frame and self._trouble != FROZEN):
                self._trouble = trouble or ""
            if frame:
                frame.warning = health.warning
                if connection.focus:
                    connection.focus.see(frame)
                self._hand_over(frame)
        return LOST

    def _hand_over(self, frame: Frame) -> None:
        with self._handover:
            self._newest, self._wanted = frame, False
            self._handover.notify_all()
