"""What every source hands over."""

from typing import Protocol, Self

import cv2

from tablecam.vision.arrays import Picture
from tablecam.vision.sources.jpeg import decode_colour, decode_luma


class Frame:
    """One picture from a source. Treat it as immutable: several threads read it."""

    def __init__(self, pixels: Picture, time_s: float) -> None:
        self.pixels = pixels
        """What the tracker needs: grey if the colour has not been decoded, and otherwise BGR."""
        self.time_s = time_s
        self.warning = ""
        """What is amiss with the source, although this frame is sound."""
        self._jpeg: bytes | None = None
        self._bgr = pixels if pixels.ndim == 3 else None

    @classmethod
    def from_jpeg(cls, jpeg: bytes, time_s: float) -> Self:
        """Decodes only the grey, at 40% of the cost. Raises `InputError` if the JPEG is damaged."""
        frame = cls(decode_luma(jpeg), time_s)
        frame._jpeg = jpeg
        return frame

    @property
    def size_px(self) -> tuple[int, int]:
        return (self.pixels.shape[1], self.pixels.shape[0])

    @property
    def bgr(self) -> Picture:
        """In colour, for people to look at. It is decoded when first asked for."""
        if self._bgr is None:
            jpeg = self._jpeg
            self._bgr = decode_colour(jpeg) if jpeg else cv2.cvtColor(self.pixels, cv2.COLOR_GRAY2BGR)
        return self._bgr


class FrameSource(Protocol):
    @property
    def status(self) -> str:
        """Empty while frames flow; otherwise what is wrong, and its cure."""

    def next_frame(self, timeout_s: float) -> Frame | None:
        """The newest frame that was not handed over yet, or None if none comes in time."""

    def close(self) -> None: ...
