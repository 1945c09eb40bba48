"""One camera's frames: the tags in them, and whether the camera is known just now."""

import math

from tablecam.errors import InputError
from tablecam.vision.arrays import Picture
from tablecam.vision.detection import Detection, Detector
from tablecam.vision.lens import Lens
from tablecam.vision.solving.evidence import TagEvidence, View, evidence_of
from tablecam.vision.table import Table
from tablecam.vision.tracking.finder import Finder

PATIENCE_S = 0.5
"""Between attempts to solve a camera from scratch, and before saying that it is lost."""

_SURVEY_INTERVAL_S = 3.0
_ASSUMED_FRAME_S = 1 / 30
_LONGEST_STEP_S = 3600.0  # a far longer leap would leave the clock too coarse to count frames


class CameraFeed:
    def __init__(self, lens: Lens | None, camera_height_mm: float | None) -> None:
        self.lens, self.camera_height_mm = lens, camera_height_mm
        self.finder: Finder | None = None
        self.view: View | None = None
        """Of its newest frame. None while no frames come."""
        self.problem = ""
        """Why the camera is not known just now."""
        self.lost_s = self.next_solve_s = self._next_survey_s = self._clock_s = -math.inf
        self._last_time_s: float | None = None
        self._evidence: dict[Detection, TagEvidence | None] = {}

    @property
    def anchors_seen(self) -> tuple[int, ...]:
        return tuple(sorted({tag.id for tag in self.view.tags if tag.is_anchor})) if self.view else ()

    def advance_clock(self, time_s: float, shared_clock_s: float) -> float:
        """The clock that all cameras share. It goes on when a video loops, or gives every frame one time."""
        if not math.isfinite(time_s):
            raise InputError(f"A frame's time must be a finite number of seconds, not {time_s}.")
        if self._last_time_s is not None:
            step_s = time_s - self._last_time_s
            self._clock_s += min(step_s, _LONGEST_STEP_S) if step_s > 0 else _ASSUMED_FRAME_S
        self._last_time_s, self._clock_s = time_s, max(self._clock_s, shared_clock_s)
        return self._clock_s

    def see(self, picture: Picture, table: Table) -> bool:
        """Find the tags in a frame. True if `view` has changed."""
        finder = self._find(picture, table)
        if self.view and finder.tags == list(self._evidence):
            return False
        self.read(finder, table)
        return True

    def read(self, finder: Finder, table: Table) -> View:
        tags = finder.tags
        fresh = evidence_of(tags, table, skip=self._evidence)
        self._evidence = {tag: self._evidence.get(tag) or fresh.get(tag) for tag in tags}
        size, readings = (finder.shape[1], finder.shape[0]), list(filter(None, self._evidence.values()))
        self.view = View(size, readings, self.lens, finder.detector.mirrored, self.camera_height_mm)
        return self.view

    def set_tags(self, table: Table) -> None:
        if self.finder:
            self.finder.expect(table.ids)
        self._evidence = {}

    def lose(self, problem: str, time_s: float) -> None:
        if not self.problem:
            self.lost_s, self.next_solve_s, self._next_survey_s = time_s, time_s, time_s + PATIENCE_S
        self.problem = problem

    def _find(self, picture: Picture, table: Table) -> Finder:
        if self.finder is None or picture.shape != self.finder.shape:
            self.finder = Finder(Detector(table.dictionary, table.ids), picture, self._clock_s)
        else:
            self.finder.see(picture, self._clock_s)
            if not (self.problem and self._clock_s >= self._next_survey_s):
                return self.finder
            self.finder.survey()  # The anchors may be faint, or the picture newly mirrored.
        self.view, self.next_solve_s = None, self._clock_s
        self._next_survey_s = self._clock_s + _SURVEY_INTERVAL_S
        return self.finder
