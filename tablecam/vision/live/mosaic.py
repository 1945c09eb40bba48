"""One picture of the table from several cameras: each part comes from the camera that sees it best."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np

from tablecam.vision.arrays import Flags, Picture
from tablecam.vision.camera import Camera
from tablecam.vision.live.top_down import Bounds, Rectifier, TablePicture, Viewpoints, look_different
from tablecam.vision.sources.frames import Frame


class _Layout:
    """Which camera draws which part, for as long as none of them moves."""

    def __init__(self, bounds: Bounds, rectifiers: list[Rectifier]) -> None:
        self.rectifiers = rectifiers
        best = np.argmax([rectifier.px_per_mm for rectifier in rectifiers], axis=0)
        self.viewpoints = Viewpoints(bounds, [rectifier.camera.position_mm for rectifier in rectifiers], best)

    def draw(self, frames: list[Frame]) -> Picture:
        # No blending at the seams: a tall model leans another way in each picture, and would show twice.
        whole = self.rectifiers[0].draw(frames[0].bgr)
        for rectifier, frame, mask in zip(self.rectifiers[1:], frames[1:], self._masks, strict=True):
            cv2.copyTo(rectifier.draw(frame.bgr), mask.view(np.uint8), whole)
        return whole

    @cached_property
    def _masks(self) -> list[Flags]:
        """Of every camera but the first, at the picture's full size."""
        if len(self.rectifiers) == 1:
            return []
        details = [cv2.resize(rectifier.px_per_mm, rectifier.size_px) for rectifier in self.rectifiers]
        best = np.argmax(details, axis=0)
        return [best == index for index in range(1, len(details))]


@dataclass
class _Part:
    rectifier: Rectifier
    shown_thumbnail: Picture | None = None


class Mosaic:
    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds
        self._parts: dict[str, _Part] = {}
        self._layout: _Layout | None = None

    def forget_shown(self) -> None:
        """Another picture is on show, so the next refresh must give one."""
        self._layout = None

    def refresh(self, views: Mapping[str, tuple[Camera, Frame]]) -> TablePicture | None:
        """A picture of the working cameras' frames, or None if it would look like the last."""
        self._parts = {name: self._part(name, camera) for name, (camera, _) in views.items()}
        parts, frames = list(self._parts.values()), [frame for _, frame in views.values()]
        rectifiers = [part.rectifier for part in parts]
        thumbnails = [
            part.rectifier.thumbnail(frame.pixels) for part, frame in zip(parts, frames, strict=True)
        ]
        if self._layout is None or self._layout.rectifiers != rectifiers:
            self._layout = _Layout(self.bounds, rectifiers)
        elif not any(map(_has_changed, parts, thumbnails)):
            return None
        for part, thumbnail in zip(parts, thumbnails, strict=True):
            part.shown_thumbnail = thumbnail
        return TablePicture(partial(self._layout.draw, frames), self._layout.viewpoints)

    def _part(self, name: str, camera: Camera) -> _Part:
        part = self._parts.get(name)
        return part if part and part.rectifier.suits(camera) else _Part(Rectifier(camera, self.bounds))


def _has_changed(part: _Part, thumbnail: Picture) -> bool:
    return part.shown_thumbnail is None or look_different(thumbnail, part.shown_thumbnail)
