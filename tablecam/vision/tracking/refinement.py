"""Getting to know the lens better as a video goes on: every place where a stand has rested is evidence."""

from collections.abc import Sequence
from dataclasses import replace

from tablecam.vision.camera import ZOOM
from tablecam.vision.solving.adjustment import adjust
from tablecam.vision.solving.marks import Mark
from tablecam.vision.solving.solution import Solution

_CELL_PX = 48  # a tag counts once in each part of the picture
_MOST_MARKS = 200
_SHORTEST_INTERVAL_S = 2.0
_NEWS_WORTH_A_FIT = 0.25  # as a share of what is known


class Refinement:
    def __init__(self, time_s: float) -> None:
        self._marks: dict[tuple[int, int, int], Mark] = {}
        self._news = 0.0
        self._fitted_s = time_s
        self._camera_moved = False

    def note(self, mark: Mark, looks: int) -> None:
        """A resting stand's mark, averaged over `looks`. Each further look at one place says less."""
        key = (mark.id, int(mark.centre.real // _CELL_PX), int(mark.centre.imag // _CELL_PX))
        self._marks.pop(key, None)
        self._marks[key] = mark
        self._news += 1 / looks**2
        if len(self._marks) > _MOST_MARKS:
            del self._marks[next(iter(self._marks))]

    def forget(self, tag_id: int) -> None:
        self._marks = {key: mark for key, mark in self._marks.items() if mark.id != tag_id}

    def camera_moved(self, time_s: float) -> None:
        """Pixels from before are void. What they showed of the lens is kept."""
        self._marks, self._news, self._fitted_s, self._camera_moved = {}, 0.0, time_s, True

    def is_due(self, time_s: float) -> bool:
        worthwhile = self._news > _NEWS_WORTH_A_FIT * len(self._marks)
        return worthwhile and time_s - self._fitted_s >= _SHORTEST_INTERVAL_S

    def refine(self, solution: Solution, anchors: Sequence[Mark], time_s: float) -> Solution:
        belief, camera = solution.belief, solution.camera
        if self._camera_moved:
            earlier = replace(solution.estimate, parameters=camera.parameters)
            belief = replace(belief, camera_height_mm=None, earlier=None if camera.optics.lens else earlier)
            if camera.optics.lens:
                mean = belief.mean.copy()
                mean[ZOOM] = camera.parameters[ZOOM]
                belief = replace(belief, mean=mean)
        self._news, self._fitted_s, self._camera_moved = 0.0, time_s, False
        marks = [*anchors, *self._marks.values()]
        return Solution.of(
            camera.optics, marks, belief, adjust(camera.optics, marks, belief, camera.parameters, near=True)
        )
