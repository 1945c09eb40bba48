"""Every frame of a video or a picture, in order."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2

from tablecam.errors import InputError
from tablecam.vision.lens import Lens
from tablecam.vision.pictures import check_size, is_picture, read_picture, read_start
from tablecam.vision.sources.capture import (
    codec_of,
    has_ffmpeg,
    open_capture,
    pixel_aspect_of,
    retrieve,
    with_square_pixels,
)
from tablecam.vision.sources.containers import is_complete
from tablecam.vision.sources.frames import Frame

_USUAL_FPS = 30.0
_MOST_FPS = 1000.0
_MOST_FRAMES = 100_000_000
_TEXT_CODEC = "ansi"  # FFmpeg plays a text file as if it were a terminal


@dataclass(frozen=True)
class Recording:
    """Iterate over it for the frames. A video that ends early raises `InputError` after its last one."""

    path: Path
    is_video: bool
    frame_count: int
    """As the file's header has it; 0 if it does not say."""
    fps: float = _USUAL_FPS
    stored_size_px: tuple[int, int] = (0, 0)
    pixel_aspect: float = 1.0
    """Of the stored pixels. Frames are stretched by it, so that theirs are square."""

    def for_lens(self, lens: Lens | None) -> Self:
        """A lens that was calibrated on the stored pixels allows for their shape itself."""
        if lens and self.pixel_aspect != 1 and lens.suits(*self.stored_size_px):
            return replace(self, pixel_aspect=1.0)
        return self

    def __iter__(self) -> Generator[Frame, None, None]:
        if self.is_video:
            yield from self._video_frames()
        else:
            yield Frame(read_picture(self.path), 0.0)

    def _video_frames(self) -> Generator[Frame, None, None]:
        capture = _open_video(self.path)
        count, time_s = 0, -1 / self.fps
        try:
            while capture.grab() and (bgr := retrieve(capture)) is not None:
                stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                time_s = stamp_s if stamp_s > time_s else time_s + 1 / self.fps
                count += 1
                yield Frame(with_square_pixels(bgr, self.pixel_aspect), time_s)
        finally:
            capture.release()
        if count == 0 or self._ended_early(count, time_s):
            of_all = f" of {self.frame_count}" if self.frame_count else ""
            raise InputError(
                f"{self.path} is cut short or damaged: only {count}{of_all} frames can be read. "
                "Copy or record it again."
            )

    def _ended_early(self, count: int, last_time_s: float) -> bool:
        """The header's count is a guess: a trimmed video counts hidden frames, and sound may run on."""
        reached = max(count, last_time_s * self.fps + 1)
        allowance = min(max(1.5, 0.03 * self.frame_count), self.fps)
        return reached < self.frame_count - allowance and not is_complete(self.path)


def open_recording(path: Path) -> Recording:
    """A picture or a video, told apart by content."""
    if not read_start(path, 1):
        raise InputError(f"{path} is empty. Copy or record it again.")
    if is_picture(path):
        return Recording(path, is_video=False, frame_count=1)
    capture = _open_video(path)
    try:
        width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        if not capture.isOpened() and not has_ffmpeg():
            raise InputError(
                f"{path} is not a picture, and this computer's OpenCV has no FFmpeg to read it as a video. "
                "Use a JPEG, PNG or HEIC picture."
            )
        if not capture.isOpened() or width <= 0 or codec_of(capture) == _TEXT_CODEC:
            raise InputError(
                f"{path} is not a picture or a video, or it is cut short. "
                "Use a JPEG, PNG, HEIC, MP4, MOV or AVI file, and copy it again if it is one."
            )
        check_size(int(width), int(height), str(path))
        count, fps = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
        pixel_aspect = pixel_aspect_of(capture)
    finally:
        capture.release()
    return Recording(
        path,
        is_video=True,
        frame_count=int(count) if 0 < count < _MOST_FRAMES else 0,
        fps=fps if 0 < fps < _MOST_FPS else _USUAL_FPS,
        stored_size_px=(int(width), int(height)),
        pixel_aspect=pixel_aspect,
    )


def _open_video(path: Path) -> cv2.VideoCapture:
    # In a relative name with a colon, FFmpeg would take the start for a protocol.
    return open_capture(str(path.absolute()))
