"""From the frames of one or more cameras to the positions of tags on the table."""

from collections.abc import Mapping

import numpy as np

from tablecam.errors import InputError, suggestion
from tablecam.vision import advice
from tablecam.vision.arrays import Picture
from tablecam.vision.lens import Lens
from tablecam.vision.observation import CameraStatus, Observation
from tablecam.vision.solving.evidence import View
from tablecam.vision.table import Table
from tablecam.vision.tracking.camera_feed import PATIENCE_S, CameraFeed
from tablecam.vision.tracking.tracked_table import TrackedTable

_ONLY_CAMERA = "camera"


class Tracker:
    """Feed it each camera's frames in order. Not safe to share between threads."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._lenses: dict[str, Lens | None] = {_ONLY_CAMERA: None}
        self._clock_s = 0.0
        self._forget()

    def _forget(self) -> None:
        self._tracked = TrackedTable(self._table)
        self._feeds: dict[str, CameraFeed] = {}
        self.set_cameras(self._lenses)

    @property
    def views(self) -> dict[str, View]:
        """The tags in the newest frame of each camera that sends any."""
        return {name: feed.view for name, feed in self._feeds.items() if feed.view}

    def set_cameras(self, lenses: Mapping[str, Lens | None]) -> None:
        """Name the cameras, each with its lens if that is known. Those that stay as they were are kept.

        The table's `lens` and `camera_height` belong to the first.
        """
        before, self._lenses, self._feeds = self._feeds, dict(lenses), {}
        for name, lens in lenses.items():
            is_first = not self._feeds
            fresh = (
                CameraFeed(lens or self._table.lens, self._table.camera_height)
                if is_first
                else CameraFeed(lens, None)
            )
            self._feeds[name] = (
                before.pop(name) if name in before and before[name].lens == fresh.lens else fresh
            )
        for name in before:
            self._tracked.remove(name)
        self._observation: Observation | None = None

    def set_table(self, table: Table) -> None:
        """Use another table. If only its tags differ, the cameras and the positions are kept."""
        before, self._table = self._table, table
        if table.but(tags=()) != before.but(tags=()):
            self._forget()
        elif table != before:
            self._observation = None
            self._tracked.set_tags(table)
            for feed in self._feeds.values():
                feed.set_tags(table)

    def update(self, bgr: Picture, time_s: float, camera: str | None = None) -> Observation:
        """Take in a frame, 8-bit BGR or grey as OpenCV gives it, from the named camera or else the first.

        `time_s` counts from any start, which may differ between cameras.
        """
        name = next(iter(self._feeds), _ONLY_CAMERA) if camera is None else camera
        feed, picture = self._feed(name), _as_picture(bgr)
        self._clock_s = feed.advance_clock(time_s, self._clock_s)
        anchors_before = feed.anchors_seen if feed.problem else None
        has_changed = feed.see(picture, self._table)
        if feed.problem and feed.anchors_seen != anchors_before:
            feed.next_solve_s = self._clock_s
        if has_changed or (feed.problem and self._clock_s >= feed.next_solve_s):
            self._locate(name, feed)
            self._observation = None
        if not feed.problem:
            self._seek_covered_tags(name, feed)
        if not feed.problem and self._tracked.tick(name, self._clock_s):
            self._observation = None
        return self._observe()

    def lose_camera(self, name: str) -> Observation:
        """No frames come from it: what only it saw is no longer `seen`. Its next frame brings it back."""
        self._feed(name).view, self._observation = None, None
        self._tracked.lose_sight(name, self._clock_s)
        return self._observe()

    def _feed(self, name: str) -> CameraFeed:
        if name not in self._feeds:
            raise InputError(f"There is no camera {name!r:.60}. {suggestion(name, self._feeds)}")
        return self._feeds[name]

    def _locate(self, name: str, feed: CameraFeed) -> None:
        """Place its tags by the camera that we have, or failing that by a new one."""
        assert feed.view
        if self._tracked.see(name, feed.view, self._clock_s):
            feed.problem = ""
            return
        if name in self._tracked.cameras:
            self._tracked.lose_sight(name, self._clock_s)
            feed.lose(feed.problem or advice.CAMERA_MOVED, self._clock_s)
        if self._clock_s >= feed.next_solve_s and self._solve(name, feed):
            self._help_the_others(name)

    def _help_the_others(self, solved: str) -> None:
        """With one more camera known, others may have enough to go by, and more places to look at."""
        others = {name: feed for name, feed in self._feeds.items() if name != solved and feed.view}
        while any(self._solve(name, feed) for name, feed in others.items() if feed.problem):
            pass
        for name, feed in {solved: self._feeds[solved], **others}.items():
            if not feed.problem:
                self._seek_covered_tags(name, feed)

    def _seek_covered_tags(self, name: str, feed: CameraFeed) -> None:
        """With the camera known, tags can be found that are partly covered."""
        assert feed.finder
        camera = self._tracked.cameras[name].solved.camera
        if not feed.finder.guide(camera, self._table, self._tracked.seen_elsewhere(name)):
            return
        is_first_sight = self._tracked.cameras[name].first_s == self._clock_s
        anchors_before, self._observation = feed.anchors_seen, None
        feed.read(feed.finder, self._table)
        self._locate(name, feed)
        if is_first_sight and feed.anchors_seen != anchors_before:
            self._solve(name, feed)
        self._tracked.fuse()

    def _solve(self, name: str, feed: CameraFeed) -> bool:
        assert feed.view
        feed.next_solve_s = self._clock_s + PATIENCE_S
        try:
            self._tracked.solve(name, feed.view, self._clock_s)
        except InputError as problem:
            has_lost_its_anchors = name in self._tracked.cameras and len(feed.anchors_seen) < 3
            feed.problem = advice.CAMERA_MOVED if has_lost_its_anchors else str(problem)
            return False
        feed.problem = ""
        return True

    def _observe(self) -> Observation:
        if self._observation is None:
            statuses = {name: self._status(name, feed) for name, feed in self._feeds.items()}
            problems = [
                advice.of_camera(name, feed.problem, len(self._feeds))
                for name, feed in self._feeds.items()
                if feed.view and statuses[name].problem
            ]
            is_any_working = any(status.camera and not status.problem for status in statuses.values())
            self._observation = Observation(
                tags=self._tracked.report(),
                warnings=(*problems, *(self._tracked.warnings() if is_any_working else ())),
                camera=next((status.camera for status in statuses.values() if status.camera), None),
                anchors_seen=tuple(sorted({i for status in statuses.values() for i in status.anchors_seen})),
                cameras=statuses,
            )
        return self._observation

    def _status(self, name: str, feed: CameraFeed) -> CameraStatus:
        tracks = self._tracked.cameras.get(name)
        # A knock or a passing arm is over in a moment, and not worth a warning.
        is_brief = tracks is not None and self._clock_s - feed.lost_s < PATIENCE_S
        problem = advice.NO_FRAMES if feed.view is None else "" if is_brief else feed.problem
        if tracks is None:
            return CameraStatus(None, problem, feed.anchors_seen)
        seen = tuple(sorted(tag_id for tag_id, track in tracks.tracks.items() if track.seen))
        return CameraStatus(tracks.solved.camera, problem, feed.anchors_seen, seen)


def _as_picture(bgr: object) -> Picture:
    if not (isinstance(bgr, np.ndarray) and bgr.dtype == np.uint8 and bgr.size and bgr.ndim in (2, 3)):
        found = f"{bgr.dtype} of shape {bgr.shape}" if isinstance(bgr, np.ndarray) else type(bgr).__name__
        raise InputError(f"A frame must be an array of 8-bit pixels, as cv2.imread gives, not {found}.")
    if bgr.ndim == 3 and bgr.shape[2] != 3:
        return np.ascontiguousarray(bgr[..., :3] if bgr.shape[2] > 3 else bgr[..., 0])
    return np.ascontiguousarray(bgr)
