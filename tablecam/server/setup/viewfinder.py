"""The host's view through the camera: its raw picture, the tags in it, and the table's grid over it."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tablecam.errors import InputError, TablecamError
from tablecam.geometry.plane import Pose
from tablecam.printing.ids import CORNER_IDS
from tablecam.server.setup.kept_photos import KeptPhotos
from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.camera import Camera
from tablecam.vision.detection import detect_tags
from tablecam.vision.live.table_view import TableView
from tablecam.vision.live.top_down import pixels_in_view
from tablecam.vision.live.tracking_thread import TrackingThread
from tablecam.vision.observation import Observation, TrackedTag
from tablecam.vision.setup.quality import Quality, ink_level, judge
from tablecam.vision.table import DEFAULT_DICTIONARY, Table

_FRESH_FOR_S = 0.5
_PHOTO_PATIENCE_S = 60.0
_POINTS_A_LINE = 17
_MOST_LINES = 40
_CORNERS = ((0.5, 0.5), (0.5, -0.5), (-0.5, -0.5), (-0.5, 0.5))


class TagOutline(NamedTuple):
    id: int
    corners: Floats
    """(4, 2) pixels"""
    side_px: float


@dataclass(frozen=True, eq=False)
class Look:
    """One picture, and what can be said of it."""

    bgr: Picture
    marks: tuple[TagOutline, ...]
    anchor_ids: tuple[int, ...]
    quality: Quality
    ink_levels: dict[int, float]
    table: Table | None
    camera: Camera | None
    taken_s: float

    @property
    def size_px(self) -> tuple[int, int]:
        return (self.bgr.shape[1], self.bgr.shape[0])


class Viewfinder:
    """Works only when asked, so it costs nothing while the set-up page is closed."""

    def __init__(self, tracking: TrackingThread, kept: KeptPhotos) -> None:
        self._tracking = tracking
        self._kept = kept
        self._showing = threading.Lock()
        self._photo: Picture | None = None
        self._photo_problem = ""
        self._look: Look | None = None
        self._looking = threading.Lock()

    @property
    def picture(self) -> Picture | None:
        frame = self._tracking.frame
        return frame.bgr if frame else self._photo

    @property
    def warnings(self) -> tuple[str, ...]:
        """About `picture`."""
        if self._photo_problem and not self._tracking.frame:
            return (self._photo_problem,)
        return self._tracking.table_view.warnings

    def show_photo(self, bgr: Picture) -> Observation | None:
        """Show a photo for want of a camera's picture. It is placed if there is a table."""
        with self._showing:
            observation = self._place(bgr)
            table = self._tracking.table
            is_whole = not (observation and table) or len(observation.anchors_seen) == len(table.anchors)
            self._kept.keep(bgr, shows_whole_table=is_whole)
        return observation

    def bring_back_photos(self) -> None:
        """Show the kept photos again, in the background, and ahead of any new one."""

        def replay() -> None:
            try:
                for bgr in self._kept.recent():
                    with suppress(TablecamError, TimeoutError):
                        self._place(bgr)
            finally:
                self._showing.release()

        self._showing.acquire()
        threading.Thread(target=replay, name="tablecam-photos", daemon=True).start()

    def _place(self, bgr: Picture) -> Observation | None:
        self._photo, self._photo_problem = bgr, ""
        try:
            return (
                self._tracking.submit_photo(bgr).result(_PHOTO_PATIENCE_S) if self._tracking.table else None
            )
        except InputError as problem:
            self._photo_problem = str(problem)
            raise

    def place_photo_again(self) -> None:
        if self._photo is not None and not self._tracking.frame:
            with suppress(InputError):  # It shows among the warnings.
                self.show_photo(self._photo)

    def look(self) -> Look | None:
        with self._looking:
            bgr, last = self.picture, self._look
            table, table_view = self._tracking.table, self._tracking.table_view
            if bgr is None:
                return None
            camera = table_view.camera if table_view.live or bgr is self._tracking.placed_photo else None
            unchanged = last and last.table is table and last.camera is camera
            if not (
                last and unchanged and (last.bgr is bgr or time.monotonic() - last.taken_s < _FRESH_FOR_S)
            ):
                self._look = _examine(bgr, self._marks(bgr, table, table_view), table, camera)
            return self._look

    def _marks(self, bgr: Picture, table: Table | None, table_view: TableView) -> tuple[TagOutline, ...]:
        if table_view.live and (camera := table_view.camera):
            return tuple(_mark(tag, camera) for tag in table_view.tags if tag.seen)
        found = detect_tags(bgr, table.dictionary if table else DEFAULT_DICTIONARY)
        return tuple(TagOutline(tag.id, tag.corners, tag.side_px) for tag in found)


def _examine(bgr: Picture, marks: tuple[TagOutline, ...], table: Table | None, camera: Camera | None) -> Look:
    return Look(
        bgr=bgr,
        marks=marks,
        anchor_ids=tuple(anchor.id for anchor in table.anchors) if table else CORNER_IDS,
        quality=judge(bgr),
        ink_levels={mark.id: ink_level(bgr, mark.corners) for mark in marks},
        table=table,
        camera=camera,
        taken_s=time.monotonic(),
    )


def _mark(tag: TrackedTag, camera: Camera) -> TagOutline:
    """The tracker has found the tag already, and projecting it back is far cheaper than searching."""
    pose, size_mm = Pose((tag.x_mm, tag.y_mm), tag.heading_deg), tag.apparent_size_mm
    corners_mm = [(*pose.to_world((x * size_mm, y * size_mm)), tag.height_mm) for x, y in _CORNERS]
    return TagOutline(tag.id, camera.pixels_from_table(corners_mm), tag.side_px)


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
