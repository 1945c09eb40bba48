"""From frames to the positions of tags on the table."""

import math

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import Picture
from tablecam.vision.detection import Detection, Detector
from tablecam.vision.observation import Observation
from tablecam.vision.solving.anchoring import anchor_camera
from tablecam.vision.solving.marks import Mark, marks_of
from tablecam.vision.table import Table
from tablecam.vision.tracking.finder import Finder
from tablecam.vision.tracking.scene import Scene

_PATIENCE_S = 0.5  # between attempts to solve the camera from scratch, and before saying that it is lost
_SURVEY_INTERVAL_S = 3.0
_ASSUMED_FRAME_S = 1 / 30


class Tracker:
    """Feed it the frames of one camera, in order. Not safe to share between threads."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._shape: tuple[int, ...] = ()
        self._clock_s = 0.0
        self._last_time_s: float | None = None
        self._forget()

    @property
    def table(self) -> Table:
        return self._table

    def set_table(self, table: Table) -> None:
        """Use another table. If only its tags differ, the camera and the positions are kept."""
        before, self._table = self._table, table
        if table.but(tags=()) != before.but(tags=()):
            self._forget()
        elif table != before and self._finder:
            self._finder.expect(self._table.ids)
            self._marks, self._is_stale = {}, True
            if self._scene:
                self._scene.respecify(table)

    def update(self, bgr: Picture, time_s: float) -> Observation:
        """Take in a frame: 8-bit BGR or grey, as OpenCV gives it. `time_s` counts from any start."""
        picture, now_s = as_picture(bgr), self._advance_clock(time_s)
        if self._finder is None or picture.shape != self._shape:
            finder = self._start_on(picture, now_s)
        else:
            finder = self._finder
            finder.see(picture, now_s)
        if self._problem and finder.is_calm and now_s >= self._next_survey_s:
            self._next_survey_s = now_s + _SURVEY_INTERVAL_S
            finder.survey()

        tags = finder.tags
        changed = (
            self._is_stale
            or tags != list(self._marks)
            or (bool(self._problem) and now_s >= self._next_solve_s)
        )
        if changed:
            self._locate(tags, finder.detector.mirrored, now_s)
        if self._scene and not self._problem:
            changed |= self._scene.tick(now_s, calm=finder.is_calm)
        if changed:
            self._observation, self._is_stale = self._observe(now_s), False
        return self._observation

    def _forget(self) -> None:
        self._finder: Finder | None = None
        self._scene: Scene | None = None
        self._marks: dict[Detection, Mark | None] = {}
        self._observation, self._is_stale = Observation(), True
        self._problem = ""
        self._located_s = self._next_solve_s = self._next_survey_s = -math.inf

    def _advance_clock(self, time_s: float) -> float:
        """Our own clock goes on when a video loops, or gives every frame the same time."""
        if not math.isfinite(time_s):
            raise InputError(f"A frame's time must be a finite number of seconds, not {time_s}.")
        if self._last_time_s is not None:
            self._clock_s += time_s - self._last_time_s if time_s > self._last_time_s else _ASSUMED_FRAME_S
        self._last_time_s = time_s
        return self._clock_s

    def _start_on(self, picture: Picture, now_s: float) -> Finder:
        self._shape, self._is_stale = picture.shape, True
        self._next_solve_s, self._next_survey_s = now_s, now_s + _SURVEY_INTERVAL_S
        self._finder = Finder(Detector(self._table.dictionary, self._table.ids), picture, now_s)
        return self._finder

    def _locate(self, tags: list[Detection], mirrored: bool, now_s: float) -> None:
        """Place the tags by the camera that we have, or failing that by a new one."""
        fresh = marks_of(tags, self._table, skip=self._marks)
        self._marks = {tag: self._marks.get(tag) or fresh.get(tag) for tag in tags}
        marks = [mark for mark in self._marks.values() if mark]
        scene, size = self._scene, (self._shape[1], self._shape[0])
        optics = scene and scene.solution.camera.optics
        held = bool(
            scene
            and optics
            and (optics.size, optics.mirrored) == (size, mirrored)
            and scene.see(marks, now_s)
        )
        if held:
            self._problem, self._located_s = "", now_s
        elif scene:
            scene.lose_sight(now_s)
            if not self._problem:
                self._problem, self._located_s = advice.CAMERA_MOVED, now_s
                self._next_survey_s = max(self._next_survey_s, now_s + _PATIENCE_S)
        if not (held and scene and scene.knows_every_anchor_in(marks)) and now_s >= self._next_solve_s:
            self._solve(marks, size, mirrored, now_s)

    def _solve(self, marks: list[Mark], size: tuple[int, int], mirrored: bool, now_s: float) -> None:
        self._next_solve_s = now_s + _PATIENCE_S
        try:
            anchoring = anchor_camera(self._table, size, marks, mirrored=mirrored)
        except InputError as problem:
            if self._scene is None or self._problem:
                lost = self._scene and sum(mark.is_anchor for mark in marks) < 3
                self._problem = advice.CAMERA_MOVED if lost else str(problem)
            return
        if self._scene:
            self._scene.solved_anew(anchoring, marks, now_s)
        else:
            self._scene = Scene(anchoring, marks, now_s)
        self._problem, self._located_s = "", now_s

    def _observe(self, now_s: float) -> Observation:
        anchors_seen = tuple(sorted({mark.id for mark in self._marks.values() if mark and mark.is_anchor}))
        if self._scene is None:
            return Observation(warnings=(self._problem,), anchors_seen=anchors_seen)
        tags = self._scene.report()
        if self._problem:
            warnings = (self._problem,) * (now_s - self._located_s >= _PATIENCE_S)
        else:
            warnings = self._scene.warnings(self._table)
        return Observation(tags, warnings, self._scene.solution.camera, anchors_seen)


def as_picture(bgr: object) -> Picture:
    if not (isinstance(bgr, np.ndarray) and bgr.dtype == np.uint8 and bgr.size and bgr.ndim in (2, 3)):
        found = f"{bgr.dtype} of shape {bgr.shape}" if isinstance(bgr, np.ndarray) else type(bgr).__name__
        raise InputError(f"A frame must be an array of 8-bit pixels, as cv2.imread gives, not {found}.")
    if bgr.ndim == 3 and bgr.shape[2] != 3:
        return np.ascontiguousarray(bgr[..., :3] if bgr.shape[2] > 3 else bgr[..., 0])
    return np.ascontiguousarray(bgr)
