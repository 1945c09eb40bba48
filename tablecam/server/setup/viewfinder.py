"""The host's view through each camera: its raw picture, the tags in it, and the table's grid over it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tablecam.geometry.plane import Pose
from tablecam.printing.ids import CORNER_IDS
from tablecam.server.setup.photo_intake import ShownPhoto
from tablecam.vision.arrays import Floats
from tablecam.vision.camera import Camera
from tablecam.vision.detection import detect_tags
from tablecam.vision.live.top_down import pixels_in_view
from tablecam.vision.live.tracking_thread import TrackingThread
from tablecam.vision.observation import TrackedTag
from tablecam.vision.setup.quality import Quality, ink_level, judge
from tablecam.vision.sources.frames import Frame
from tablecam.vision.table import DEFAULT_DICTIONARY, Table
from tablecam.vision.tracking.changes import Changes

PHOTO = "Photo"
"""Stands for a camera's name where there is no camera."""

_FRESH_FOR_S, _STILL_FRESH_FOR_S = 0.5, 3.0
_POINTS_A_LINE = 17
_MOST_LINES = 40
_CORNERS = ((0.5, 0.5), (0.5, -0.5), (-0.5, -0.5), (-0.5, 0.5))


class TagOutline(NamedTuple):
    id: int
    corners: Floats
    """(4, 2) pixels"""
    side_px: float

    def as_json(self) -> dict[str, object]:
        return {"id": self.id, "corners": self.corners.round(1)}


@dataclass(frozen=True, eq=False)
class Look:
    """One picture, and what can be said of it."""

    frame: Frame
    outlines: tuple[TagOutline, ...]
    anchor_ids: tuple[int, ...]
    quality: Quality
    ink_levels: dict[int, float]
    table: Table | None
    camera: Camera | None
    taken_s: float


class _Search(NamedTuple):
    frame: Frame
    dictionary: str
    outlines: tuple[TagOutline, ...]
    ended_s: float

    def holds_for(self, frame: Frame, dictionary: str) -> bool:
        is_recent = time.monotonic() - self.ended_s < _STILL_FRESH_FOR_S
        if not (is_recent and dictionary == self.dictionary and frame.size_px == self.frame.size_px):
            return False
        changes = Changes(self.frame.pixels)
        changes.see(frame.pixels)
        return changes.changed_share == 0


class Viewfinder:
    """Works only when asked, so it costs nothing while the set-up page is closed."""

    def __init__(self, tracking: TrackingThread, newest_photo: Callable[[], ShownPhoto | None]) -> None:
        self._tracking, self._newest_photo = tracking, newest_photo
        self._looks: dict[str, Look] = {}
        self._searches: dict[str, _Search] = {}
        self._looking = threading.Lock()

    @property
    def anchor_ids(self) -> tuple[int, ...]:
        table = self._tracking.table
        return tuple(anchor.id for anchor in table.anchors) if table else CORNER_IDS

    def frame(self, name: str) -> Frame | None:
        photo = self._newest_photo()
        return photo.frame if name == PHOTO and photo else self._tracking.frames.get(name)

    def outlines(self, name: str) -> tuple[TagOutline, ...]:
        """Cheaper than `look` for a camera that is placed."""
        if (tracked := self._tracked_outlines(name)) is not None:
            return tracked
        look = self.look(name, fresh_for_s=2 * _FRESH_FOR_S)
        return look.outlines if look else ()

    def look(self, name: str, fresh_for_s: float = _FRESH_FOR_S) -> Look | None:
        with self._looking:
            frame, table, camera = self.frame(name), self._tracking.table, self._camera(name)
            if frame is None:
                return None
            last = self._looks.get(name)
            if last and last.table is table and (last.camera is None) == (camera is None):
                is_recent = name != PHOTO and time.monotonic() - last.taken_s < fresh_for_s
                if last.frame is frame or is_recent:
                    return last
            outlines = self._tracked_outlines(name)
            if outlines is None:
                outlines = self._searched_outlines(name, frame, table)
            look = self._looks[name] = Look(
                frame=frame,
                outlines=outlines,
                anchor_ids=self.anchor_ids,
                quality=judge(frame.pixels),
                ink_levels={outline.id: ink_level(frame.pixels, outline.corners) for outline in outlines},
                table=table,
                camera=camera,
                taken_s=time.monotonic(),
            )
            return look

    def _searched_outlines(self, name: str, frame: Frame, table: Table | None) -> tuple[TagOutline, ...]:
        """A search takes about as long as the wait between two looks, so a still picture gets fewer."""
        dictionary, last = table.dictionary if table else DEFAULT_DICTIONARY, self._searches.get(name)
        if last is None or name == PHOTO or not last.holds_for(frame, dictionary):
            found = detect_tags(frame.pixels, dictionary)
            outlines = tuple(TagOutline(tag.id, tag.corners, tag.side_px) for tag in found)
            last = self._searches[name] = _Search(frame, dictionary, outlines, time.monotonic())
        return last.outlines

    def _camera(self, name: str) -> Camera | None:
        if name == PHOTO:
            photo = self._newest_photo()
            return photo.observation.camera if photo and photo.observation else None
        view = self._tracking.table_view.camera_named(name)
        return view.camera if view and view.is_working else None

    def _tracked_outlines(self, name: str) -> tuple[TagOutline, ...] | None:
        """The tracker has found the tags already, and projecting them back is far cheaper than searching."""
        table_view = self._tracking.table_view
        view = table_view.camera_named(name)
        if not (view and view.is_working and view.camera):
            return None
        return tuple(_outline(tag, view.camera) for tag in table_view.tags if tag.id in view.tags_seen)


def _outline(tag: TrackedTag, camera: Camera) -> TagOutline:
    pose, size_mm = Pose((tag.x_mm, tag.y_mm), tag.heading_deg), tag.apparent_size_mm
    corners_mm = [(*pose.to_world((x * size_mm, y * size_mm)), tag.height_mm) for x, y in _CORNERS]
    corners = camera.pixels_from_table(corners_mm)
    sides_px = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    return TagOutline(tag.id, corners, float(sides_px.mean()))


def grid_lines(table: Table, camera: Camera, step_mm: float) -> list[list[list[float]]]:
    """Lines of pixels, `step_mm` apart on the table from its origin, across the anchors' extent."""
    places = np.array([anchor.at for anchor in table.anchors])
    low, high = places.min(axis=0), places.max(axis=0)
    lines = []
    for axis in (0, 1):
        for number in range(int(np.ceil(low[axis] / step_mm)), int(high[axis] // step_mm) + 1):
            points_mm = np.zeros((_POINTS_A_LINE, 3))
            points_mm[:, axis] = number * step_mm
            points_mm[:, 1 - axis] = np.linspace(low[1 - axis], high[1 - axis], _POINTS_A_LINE)
            pixels = pixels_in_view(camera, points_mm)
            lines.append(pixels[np.isfinite(pixels).all(axis=1)].round(1).tolist())
    return lines


def grid_step_mm(table: Table, wanted_mm: float) -> float:
    """`wanted_mm`, doubled until the grid is sparse enough to see through."""
    extent_mm = np.ptp([anchor.at for anchor in table.anchors], axis=0).max()
    while extent_mm / wanted_mm > _MOST_LINES:
        wanted_mm *= 2
    return wanted_mm
