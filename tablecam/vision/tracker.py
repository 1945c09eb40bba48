"""From frames to the positions of tags on the table."""

import math

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import Picture
from tablecam.vision.detection import Detection, Detector
from tablecam.vision.observation import Observation
from tablecam.vision.solving.anchoring import anchor_camera
from tablecam.vision.solving.evidence import TagEvidence, marks_of
from tablecam.vision.table import Table
from tablecam.vision.tracking.finder import Finder
from tablecam.vision.tracking.tracked_table import TrackedTable

_PATIENCE_S = 0.5  # between attempts to solve the camera from scratch, and before saying that it is lost
_SURVEY_INTERVAL_S = 3.0
_ASSUMED_FRAME_S = 1 / 30
_LONGEST_STEP_S = 3600.0  # a far longer leap would leave the clock too coarse to count frames


class Tracker:
    """Feed it the frames of one camera, in order. Not safe to share between threads."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._clock_s = 0.0
        self._last_time_s: float | None = None
        self._forget()

    def _forget(self) -> None:
        self._finder: Finder | None = None
        self._scene: TrackedTable | None = None
        self._marks: dict[Detection, TagEvidence | None] = {}
        self._anchors_seen: tuple[int, ...] = ()
        self._observation, self._is_stale = Observation(), True
        self._problem = ""
        """Why the camera is not known just now."""
        self._lost_s = self._next_solve_s = self._next_survey_s = -math.inf

    def set_table(self, table: Table) -> None:
        """Use another table. If only its tags differ, the camera and the positions are kept."""
        before, self._table = self._table, table
        if table.but(tags=()) != before.but(tags=()):
            self._forget()
        elif table != before and self._finder:
            self._finder.expect(table.ids)
            self._marks, self._is_stale = {}, True
            if self._scene:
                self._scene.set_tags(table)

    def update(self, bgr: Picture, time_s: float) -> Observation:
        """Take in a frame: 8-bit BGR or grey, as OpenCV gives it. `time_s` counts from any start."""
        finder, now_s = self._find(_as_picture(bgr), time_s), self._clock_s
        tags = finder.tags
        is_retry_due = bool(self._problem) and now_s >= self._next_solve_s
        changed = self._is_stale or is_retry_due or tags != list(self._marks)
        if changed:
            self._locate(finder, tags)
        if self._scene and not self._problem:
            if finder.guide(self._scene.solution.camera, self._table):
                self._locate(finder, finder.tags)
                changed = True
            changed |= self._scene.tick(now_s)
        if changed:
            self._observation, self._is_stale = self._observe(), False
        return self._observation

    def _find(self, picture: Picture, time_s: float) -> Finder:
        self._advance_clock(time_s)
        if self._finder is None or picture.shape != self._finder.shape:
            self._finder = Finder(Detector(self._table.dictionary, self._table.ids), picture, self._clock_s)
        else:
            self._finder.see(picture, self._clock_s)
            if not (self._problem and self._clock_s >= self._next_survey_s):
                return self._finder
            self._finder.survey()  # The anchors may be faint, or the picture newly mirrored.
        self._is_stale, self._next_solve_s = True, self._clock_s
        self._next_survey_s = self._clock_s + _SURVEY_INTERVAL_S
        return self._finder

    def _advance_clock(self, time_s: float) -> None:
        """Our own clock goes on when a video loops, or gives every frame the same time."""
        if not math.isfinite(time_s):
            raise InputError(f"A frame's time must be a finite number of seconds, not {time_s}.")
        if self._last_time_s is not None:
            step_s = time_s - self._last_time_s
            self._clock_s += min(step_s, _LONGEST_STEP_S) if step_s > 0 else _ASSUMED_FRAME_S
        self._last_time_s = time_s

    def _locate(self, finder: Finder, tags: list[Detection]) -> None:
        """Place the tags by the camera that we have, or failing that by a new one."""
        fresh = marks_of(tags, self._table, skip=self._marks)
        self._marks = {tag: self._marks.get(tag) or fresh.get(tag) for tag in tags}
        marks = [mark for mark in self._marks.values() if mark]
        anchors_before = self._anchors_seen
        self._anchors_seen = tuple(sorted({mark.id for mark in marks if mark.is_anchor}))
        size, mirrored = (finder.shape[1], finder.shape[0]), finder.detector.mirrored
        if self._scene:
            optics = self._scene.solution.camera.optics
            if (optics.size, optics.mirrored) == (size, mirrored) and self._scene.see(marks, self._clock_s):
                self._problem = ""
                return
            self._scene.lose_sight(self._clock_s)
            if not self._problem:
                self._problem, self._lost_s = advice.CAMERA_MOVED, self._clock_s
                self._next_solve_s, self._next_survey_s = self._clock_s, self._clock_s + _PATIENCE_S
        if self._clock_s >= self._next_solve_s or self._anchors_seen != anchors_before:
            self._solve(marks, size, mirrored=mirrored)

    def _solve(self, marks: list[TagEvidence], size: tuple[int, int], *, mirrored: bool) -> None:
        self._next_solve_s = self._clock_s + _PATIENCE_S
        try:
            anchoring = anchor_camera(self._table, size, marks, mirrored=mirrored)
        except InputError as problem:
            has_lost_them = self._scene and len(self._anchors_seen) < 3
            self._problem = advice.CAMERA_MOVED if has_lost_them else str(problem)
            return
        self._problem = ""
        if self._scene:
            self._scene.adopt(anchoring, marks, self._clock_s)
        else:
            self._scene = TrackedTable(self._table, anchoring, marks, self._clock_s)

    def _observe(self) -> Observation:
        if self._scene is None:
            return Observation(warnings=(self._problem,), anchors_seen=self._anchors_seen)
        tags = self._scene.report()
        is_lost = self._problem and self._clock_s - self._lost_s >= _PATIENCE_S
        warnings = (self._problem,) if is_lost else self._scene.warnings()
        return Observation(tags, warnings, self._scene.solution.camera, self._anchors_seen)


def _as_picture(bgr: object) -> Picture:
    if not (isinstance(bgr, np.ndarray) and bgr.dtype == np.uint8 and bgr.size and bgr.ndim in (2, 3)):
        found = f"{bgr.dtype} of shape {bgr.shape}" if isinstance(bgr, np.ndarray) else type(bgr).__name__
        raise InputError(f"A frame must be an array of 8-bit pixels, as cv2.imread gives, not {found}.")
    if bgr.ndim == 3 and bgr.shape[2] != 3:
        return np.ascontiguousarray(bgr[..., :3] if bgr.shape[2] > 3 else bgr[..., 0])
    return np.ascontiguousarray(bgr)
