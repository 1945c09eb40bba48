"""What a camera's frames say of the camera itself: its rate, and whether it is dark, frozen or damaged."""

import zlib
from collections import deque

from tablecam.vision.sources.frames import Frame

BLACK = "The camera's picture is all black. Uncover it, or start the app that it belongs to."
FROZEN = "The camera's picture is frozen. Uncover it, or unplug it and plug it in again."
DAMAGED = (
    "Many of the camera's pictures arrive damaged, and are left out. Plug it in without a hub, "
    "or bring it nearer the Wi-Fi."
)

_JUDGED_FRAMES = 30
_NOTABLE_DAMAGED_FRAMES = 6
_SAMPLED_ROW_STEP = 16
_BRIGHTEST_BLACK = 24  # Video's black is level 16, and a covered sensor adds its noise.


class FrameRate:
    """The rate at which frames really arrive, whatever the driver claims. Any thread may read it."""

    def __init__(self) -> None:
        self._times_s: deque[float] = deque(maxlen=_JUDGED_FRAMES)

    def note(self, time_s: float) -> None:
        self._times_s.append(time_s)

    @property
    def last_s(self) -> float | None:
        return self._times_s[-1] if self._times_s else None

    @property
    def fps(self) -> float:
        times_s = self._times_s.copy()
        span_s = times_s[-1] - times_s[0] if times_s else 0.0
        return (len(times_s) - 1) / span_s if span_s else 0.0


class PictureHealth:
    """Judges the decoded frames of one connection."""

    def __init__(self, frozen_after_s: float) -> None:
        self._frozen_after_s = frozen_after_s
        self._were_damaged: deque[bool] = deque(maxlen=_JUDGED_FRAMES)
        self._checksum: int | None = None
        self._changed_s = 0.0

    @property
    def warning(self) -> str:
        return DAMAGED if sum(self._were_damaged) >= _NOTABLE_DAMAGED_FRAMES else ""

    def judge(self, frame: Frame | None) -> str | None:
        """What keeps the camera from being used, or "". None if this frame tells nothing new.

        A `frame` of None stands for one that was too damaged to decode.
        """
        self._were_damaged.append(frame is None)
        if frame is None:
            return DAMAGED if sum(self._were_damaged) == _JUDGED_FRAMES else None
        if is_black(frame):
            self._changed_s = frame.time_s
            return BLACK
        checksum = zlib.crc32(frame.pixels[::_SAMPLED_ROW_STEP].tobytes())
        if checksum != self._checksum:
            is_first, self._checksum, self._changed_s = self._checksum is None, checksum, frame.time_s
            return None if is_first else ""
        return FROZEN if frame.time_s - self._changed_s > self._frozen_after_s else None


def is_black(frame: Frame) -> bool:
    return bool(frame.pixels[::_SAMPLED_ROW_STEP].max() <= _BRIGHTEST_BLACK)
