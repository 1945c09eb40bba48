"""Getting to know the cameras better as a game goes on: every place where a stand has rested is evidence."""

import math
from collections.abc import Sequence

from tablecam.vision.solving.adjustment import Fit, adjust
from tablecam.vision.solving.evidence import Readings, first_of
from tablecam.vision.solving.solution import Solution

_CELL_PX = 48  # a tag counts once in each part of a picture
_MOST_KEPT = 150
_MOST_STEPS = 8
_SHORTEST_INTERVAL_S, _SETTLING_S = 2.0, 1.0
_NEWS_WORTH_A_FIT = 0.15  # as a share of what is known


class Refinement:
    def __init__(self) -> None:
        self._kept: dict[tuple[int, str, int, int], Readings] = {}
        self._news = 0.0
        self._due_s = -math.inf
        self._moved_cameras: set[str] = set()

    @property
    def kept(self) -> list[Readings]:
        return list(self._kept.values())

    def note(self, tag: Readings, news: float) -> None:
        """Keep a resting stand's readings. `news` is 1 for a new place, and less for another look at one."""
        clear = {name: reading for name, reading in tag.items() if not reading.doubtful}
        if not clear or first_of(clear).is_anchor:
            return
        keys = [
            (r.id, name, int(r.centre.real // _CELL_PX), int(r.centre.imag // _CELL_PX))
            for name, r in clear.items()
        ]
        for key in keys:
            self._kept.pop(key, None)
        self._kept[keys[0]] = clear
        self._news += news
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]

    def forget_tag(self, tag_id: int) -> None:
        self._kept = {key: tag for key, tag in self._kept.items() if key[0] != tag_id}

    def forget_camera(self, name: str) -> None:
        others = {key: {n: r for n, r in tag.items() if n != name} for key, tag in self._kept.items()}
        self._kept = {key: tag for key, tag in others.items() if tag}
        self._moved_cameras.discard(name)

    def camera_moved(self, name: str, time_s: float) -> None:
        """Its pixels from before are void. What they showed of its lens is kept."""
        self.forget_camera(name)
        self._moved_cameras.add(name)
        self._news, self._due_s = math.inf, max(self._due_s, time_s + _SETTLING_S)

    def hurry(self) -> None:
        self._news = math.inf

    def wait(self, time_s: float) -> None:
        """The cameras have just been fitted."""
        self._news, self._due_s = 0.0, time_s + _SHORTEST_INTERVAL_S

    def is_due(self, time_s: float) -> bool:
        return self._news > _NEWS_WORTH_A_FIT * len(self._kept) and time_s >= self._due_s

    def refine(self, solution: Solution, placed: Sequence[Readings]) -> Fit:
        """Fit what was kept, and the `placed` tags that hold the table."""
        rig = solution.rig
        for name in self._moved_cameras:
            own = rig.slice_of(name)
            prior = rig.priors[name].after_a_move(rig.shared[own], solution.covariance[own, own])
            rig = rig.with_camera(name, prior, rig.shared[own])
        self._moved_cameras = set()
        return adjust(rig, [*placed, *self._kept.values()], _MOST_STEPS)
