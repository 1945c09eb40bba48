"""The tags in each frame of a video, in pixels. It knows nothing of the table."""

import math
from dataclasses import dataclass, replace

from tablecam.vision.arrays import Picture
from tablecam.vision.detection import Detection, Detector
from tablecam.vision.detection.detector import Box
from tablecam.vision.tracking.changes import Changes
from tablecam.vision.tracking.probes import Probe, Probes

_CHASE_S = 0.1  # how long a vanished tag is looked for around its last place
_CHASE_SIDES = 1.6
_SLOW_FRAME_S = 0.15
_SMALL_CHANGE = 0.02
_CHORE_INTERVAL_S = 0.3
_FIRST_RETRY_FRAME = 5
_FORGET_S = 60.0


@dataclass(eq=False)
class _Watch:
    tag: Detection
    probe: Probe
    fitted_s: float
    lost_s: float | None = None


class Finder:
    def __init__(self, detector: Detector, picture: Picture, time_s: float) -> None:
        self.detector = detector
        self._watches: list[_Watch] = []
        self._probes: Probes | None = None
        self._picture, self._time_s, self._chore_s, self._frames = picture, time_s, time_s, 0
        self.survey()

    @property
    def tags(self) -> list[Detection]:
        """Those in view. A tag is the same object for as long as it has not been measured anew."""
        return [watch.tag for watch in self._watches if watch.lost_s is None]

    @property
    def is_calm(self) -> bool:
        return self._changes.changed_share == 0

    def expect(self, ids: frozenset[int]) -> None:
        self.detector = replace(self.detector, expected_ids=ids)

    def survey(self) -> None:
        """Forget everything and search the present frame as hard as possible."""
        self.detector, tags = self.detector.survey(self._picture)
        self._changes, self._watches, self._probes = Changes(self._picture), [], None
        self._add(tags)

    def see(self, picture: Picture, time_s: float) -> None:
        may_be_a_jump = self.is_calm or time_s - self._time_s > _SLOW_FRAME_S
        self._picture, self._time_s = picture, time_s
        self._frames += 1
        self._changes.see(picture)
        self._check_watches()
        vanished = self._chase()
        eager = may_be_a_jump or (vanished and self._changes.changed_share < _SMALL_CHANGE)
        for box in (
            self._changes.take_boxes(self._margin_px(), settled_only=not eager) if not self.is_calm else ()
        ):
            self._search(box, thorough=False)
        if self._frames == _FIRST_RETRY_FRAME and self._misses_some():
            self._search((0, 0, picture.shape[1], picture.shape[0]), thorough=True)
        elif self.is_calm and time_s - self._chore_s >= _CHORE_INTERVAL_S:
            self._do_a_chore()

    def _check_watches(self) -> None:
        self._probes = self._probes or Probes([watch.probe for watch in self._watches])
        present, still = self._probes.read(self._picture)
        for watch, is_present, is_still in zip(self._watches, present.tolist(), still.tolist(), strict=True):
            if watch.lost_s is None and not is_still:
                if not (is_present and self._refit(watch)):
                    watch.lost_s = self._time_s
            elif (
                watch.lost_s is not None
                and is_present
                and (is_still or self._time_s - watch.fitted_s > _CHORE_INTERVAL_S)
            ):
                self._refit(watch)

    def _chase(self) -> bool:
        """Look for tags that have just vanished near where they were. True if one stays lost."""
        vanished = [w for w in self._watches if w.lost_s is not None and self._time_s - w.lost_s < _CHASE_S]
        for watch in vanished:
            if watch in self._watches:
                (x, y), reach = watch.tag.centre, _CHASE_SIDES * watch.tag.side_px
                self._search((int(x - reach), int(y - reach), int(x + reach), int(y + reach)), thorough=False)
        return any(watch in self._watches for watch in vanished)

    def _do_a_chore(self) -> None:
        """While nothing moves, look harder for missing tags in one tile, and measure one tag again."""
        self._chore_s = self._time_s
        if self._misses_some() and (box := self._changes.take_retry(self._margin_px())):
            self._search(box, thorough=True)
        if seen := [watch for watch in self._watches if watch.lost_s is None]:
            self._refit(min(seen, key=lambda watch: watch.fitted_s))
        self._keep([w for w in self._watches if w.lost_s is None or self._time_s - w.lost_s < _FORGET_S])

    def _refit(self, watch: _Watch) -> bool:
        watch.fitted_s = self._time_s
        tag = self.detector.refit(self._picture, watch.tag)
        if tag:
            watch.tag, watch.probe, watch.lost_s, self._probes = tag, Probe.of(self._picture, tag), None, None
        return tag is not None

    def _search(self, box: Box, *, thorough: bool) -> None:
        self._add(self.detector.search(self._picture, box, self.tags, thorough=thorough))

    def _add(self, tags: list[Detection]) -> None:
        if tags:
            ids = {tag.id for tag in tags}
            kept = [watch for watch in self._watches if watch.lost_s is None or watch.tag.id not in ids]
            self._keep(kept + [_Watch(tag, Probe.of(self._picture, tag), self._time_s) for tag in tags])

    def _keep(self, watches: list[_Watch]) -> None:
        if watches != self._watches:
            self._watches, self._probes = watches, None

    def _misses_some(self) -> bool:
        wanted = self.detector.expected_ids | {watch.tag.id for watch in self._watches}
        return not wanted <= {tag.id for tag in self.tags}

    def _margin_px(self) -> float:
        """A tag that is partly in a changed patch must fit in the patch's box."""
        sides = sorted(watch.tag.side_px for watch in self._watches)
        return math.ceil(sides[len(sides) * 3 // 4] if sides else self._picture.shape[1] / 20)
