"""A recording played as if it were a camera."""

import threading
import time

from tablecam.errors import InputError
from tablecam.vision.sources.frames import Frame
from tablecam.vision.sources.recording import Recording

_HOLD_INTERVAL_S = 0.2
_MOST_SKIPPING_S = 0.1


class Playback:
    """Plays at the recording's own pace, then holds its last frame, like a table left alone."""

    def __init__(self, recording: Recording) -> None:
        self.status = ""
        self._frames = iter(recording)
        self._upcoming = next(self._frames)
        self._started_s: float | None = None
        self._closed = threading.Event()
        self._decoding = threading.Lock()

    def next_frame(self, timeout_s: float) -> Frame | None:
        if self._started_s is None:
            self._started_s = time.monotonic() - self._upcoming.time_s
        wait_s = self._started_s + self._upcoming.time_s - time.monotonic()
        if self._closed.wait(max(0.0, min(wait_s, timeout_s))) or wait_s > timeout_s:
            return None
        with self._decoding:
            now_s = time.monotonic()
            frame = self._advance()
            # A machine too slow to decode in real time plays slowly, rather than not at all.
            while (
                self._started_s + self._upcoming.time_s <= now_s
                and time.monotonic() - now_s < _MOST_SKIPPING_S
            ):
                frame = self._advance()
        return frame

    def close(self) -> None:
        self._closed.set()
        with self._decoding:
            self._frames.close()

    def _advance(self) -> Frame:
        frame = self._upcoming
        held = Frame(frame.pixels, frame.time_s + _HOLD_INTERVAL_S)
        try:
            self._upcoming = next(self._frames, held)
        except InputError as error:
            self.status, self._upcoming = str(error), held
        return frame
