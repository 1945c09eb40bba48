"""Getting to know the lens better as a video goes on: every place where a stand has rested is evidence."""

import math
from collections.abc import Sequence

from tablecam.vision.solving.adjustment import adjust
from tablecam.vision.solving.evidence import TagEvidence
from tablecam.vision.solving.solution import Solution
from tablecam.vision.tracking.track import Track

_CELL_PX = 48  # a tag counts once in each part of the picture
_MOST_MARKS = 200
_SHORTEST_INTERVAL_S, _SETTLING_S = 2.0, 1.0
_NEWS_WORTH_A_FIT = 0.15  # as a share of what is known


class Refinement:
    def __init__(self, time_s: float) -> None:
        self._marks: dict[tuple[int, int, int], TagEvidence] = {}
        self._news = 0.0
        self._due_s = time_s + _SHORTEST_INTERVAL_S
        self._camera_moved = False

    def note(self, track: Track) -> None:
        """Keep a resting stand's mark. Each further look at one place is less news."""
        mark = track.mark
        if mark.is_anchor or mark.doubtful or not track.resting:
            return
        key = (mark.id, int(mark.centre.real // _CELL_PX), int(mark.centre.imag // _CELL_PX))
        self._marks.pop(key, None)
        self._marks[key] = mark
        self._news += 1 / track.looks**2
        if len(self._marks) > _MOST_MARKS:
            del self._marks[next(iter(self._marks))]

    def forget(self, tag_id: int) -> None:
        self._marks = {key: mark for key, mark in self._marks.items() if mark.id != tag_id}

    def hurry(self) -> None:
        self._news = math.inf

    def camera_moved(self, time_s: float) -> None:
        """Pixels from before are void. What they showed of the lens is kept."""
        self._marks, self._news, self._camera_moved = {}, math.inf, True
        self._due_s = max(self._due_s, time_s + _SETTLING_S)

    def is_due(self, time_s: float) -> bool:
        is_worthwhile = self._news > _NEWS_WORTH_A_FIT * len(self._marks)
        return is_worthwhile and time_s >= self._due_s

    def refine(self, solution: Solution, anchors: Sequence[TagEvidence], time_s: float) -> Solution:
        prior, optics, start = solution.prior, solution.camera.optics, solution.camera.parameters
        if self._camera_moved:
            prior = prior.after_a_move(optics, start, solution.estimate.covariance)
        self._news, self._due_s, self._camera_moved = 0.0, time_s + _SHORTEST_INTERVAL_S, False
        marks = [*anchors, *self._marks.values()]
        return Solution.of(optics, marks, prior, adjust(optics, marks, prior, start, near=True))
