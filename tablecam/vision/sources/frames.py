"""What every source hands over."""

from typing import NamedTuple, Protocol

from tablecam.vision.arrays import Picture


class Frame(NamedTuple):
    bgr: Picture
    time_s: float


class FrameSource(Protocol):
    @property
    def status(self) -> str:
        """Empty while frames flow; otherwise what is wrong, and its cure."""

    def next_frame(self, timeout_s: float) -> Frame | None:
        """The newest frame that was not handed over yet, or None if none comes in time."""

    def close(self) -> None: ...
