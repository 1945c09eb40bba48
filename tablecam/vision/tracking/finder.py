"""The tags in each frame of a video, in pixels: what to search, and when."""

from dataclasses import replace

from tablecam.vision.arrays import Picture
from tablecam.vision.camera import Camera
from tablecam.vision.detection import Detection, Detector
from tablecam.vision.detection.result import Box
from tablecam.vision.table import Table
from tablecam.vision.tracking.changes import Changes, Retries, box_around
from tablecam.vision.tracking.missing import NOWHERE, Elsewhere, MissingTags, search_table
from tablecam.vision.tracking.watch import Watch
from tablecam.vision.tracking.watches import Stir, Watches

_CHASE_S = 0.1  # how long a moving tag that vanished is looked for around its last place
_CHASE_SIDES = 1.6
_SEARCH_INTERVAL_S, _PAUSE_FOR_A_BOX_S, _LONGEST_PAUSE_S = 0.15, 0.05, 0.6
_JUMP_SHARE, _SHAKING_SHARE = 0.02, 0.04  # of the picture
_LONGEST_JOLT_S = 0.2
_STEADY_S = 0.9  # a camera that shakes more often than this is held by hand
_CHORE_INTERVAL_S, _IDLE_INTERVAL_S = 0.3, 2.0
_FIRST_RETRY_FRAME = 5
_QUIET_FRAMES, _QUIET_STRIDE = 3, 6
_STEADY_PX = 0.4
_CALM_S = 0.25  # with no change anywhere, the table counts as calm


class Finder:
    def __init__(self, detector: Detector, picture: Picture, time_s: float) -> None:
        self.shape = picture.shape
        self._picture, self._frames, self._quiet_frames = picture, 0, 0
        self._time_s = self._next_search_s = self._chore_s = self._shaken_s = self._busy_s = time_s
        self._wait_until_s: float | None = None
        self._whole_picture = (0, 0, picture.shape[1], picture.shape[0])
        self._retries = Retries(picture)
        self._watches = Watches(detector, picture, time_s)
        self.survey()

    @property
    def detector(self) -> Detector:
        return self._watches.detector

    @property
    def tags(self) -> list[Detection]:
        """Those in view, with any sway of the picture taken out.

        A tag is the same object for as long as it has not been measured anew.
        """
        return self._watches.tags

    def expect(self, ids: frozenset[int]) -> None:
        self._watches.detector = replace(self.detector, expected_ids=ids)
        self._owe_everything()

    def survey(self) -> None:
        """Forget everything and search the present frame as hard as possible."""
        detector, tags = self.detector.survey(self._picture)
        self._changes = Changes(self._picture)
        self._watches = Watches(detector, self._picture, self._time_s)
        self._missing: MissingTags | None = None
        self._watches.add(tags)

    def guide(self, camera: Camera, table: Table, elsewhere: Elsewhere = NOWHERE) -> bool:
        """Say how the camera sees the table, so that partly covered tags can be found. Call it each frame.

        The first call after a survey searches the whole frame. Any call searches each new place that other
        cameras give `elsewhere` for a tag that this one lacks. True if it added to `tags`.
        """
        found = []
        if self._missing is None:
            self._missing = MissingTags(self._picture, camera, table, self._time_s)
            self._watches.anchor_ids = frozenset(anchor.id for anchor in table.anchors)
            found = search_table(self._picture, camera, table, self._watches.tags_in_picture()).finish()
            self._watches.add(found)
        self._missing.camera, self._missing.table = camera, table
        if elsewhere:
            placed = self._missing.look_where_told(self._picture, elsewhere, self.tags)
            self._watches.add(placed)
            found += placed
        return bool(found)

    def see(self, picture: Picture, time_s: float) -> None:
        frame_s = time_s - self._time_s
        was_calm, is_slow = self._changes.changed_share == 0, frame_s >= _SEARCH_INTERVAL_S
        self._picture = self._watches.picture = picture
        self._time_s = self._watches.time_s = time_s
        self._frames += 1
        all_still = self._wait_until_s is None and self._check_watches(may_wait=not is_slow)
        self._quiet_frames = self._quiet_frames + 1 if all_still and was_calm and not is_slow else 0
        if self._needs_a_thumbnail(was_calm=was_calm, is_slow=is_slow):
            self._changes.see(picture, self._watches.sway.picture_from_steady)
        if self._wait_until_s is not None:
            self._recover_from_jolt(self._wait_until_s)
            return
        vanished = [] if self._quiet_frames else self._chase(since_s=time_s, thorough=False)
        may_have_jumped = any(watch.was_lost_whole for watch in vanished)
        if share := self._changes.changed_share:
            self._busy_s = time_s
            # In a simulation or a slow video, a stand gets from here to there between two frames.
            may_be_a_jump = was_calm or is_slow or (may_have_jumped and share < _JUMP_SHARE)
            if may_be_a_jump or time_s >= self._next_search_s:
                self._search_changes(settled_only=not may_be_a_jump)
        # With a solved camera, the search for missing tags does this job without holding up a frame.
        if self._frames == _FIRST_RETRY_FRAME and self._missing is None and self._misses_some():
            self._search(self._whole_picture, thorough=True)
        elif time_s - self._chore_s >= _CHORE_INTERVAL_S:
            self._do_chores()
        if self._missing and self._missing.is_due(time_s, is_busy=self._is_busy):
            self._seek_missing(self._missing, frame_s)

    def _needs_a_thumbnail(self, *, was_calm: bool, is_slow: bool) -> bool:
        # With every known tag in place, the thumbnail can only reveal a newcomer, and that can wait a moment.
        if self._quiet_frames >= _QUIET_FRAMES:
            return self._quiet_frames % _QUIET_STRIDE == 0
        if was_calm or is_slow or self._wait_until_s is not None:
            return True
        # On a busy table, changes are searched only at intervals, or for a tag that has just gone.
        return self._time_s >= self._next_search_s or any(w.lost_s == self._time_s for w in self._watches)

    @property
    def _is_busy(self) -> bool:
        return self._time_s - self._busy_s < _CALM_S

    def _check_watches(self, *, may_wait: bool) -> bool:
        """True if no tag stirred."""
        stir = self._watches.check()
        if stir is Stir.JOLT:
            self._jolt(may_wait=may_wait and self._time_s - self._shaken_s > _STEADY_S)
        elif stir is Stir.SOME:
            for watch in self._watches:
                if watch.lost_s == self._time_s:
                    # Its probe may have been taken half covered, and would then not know it again.
                    self._changes.spoil(watch.tag.centre)
        return stir is Stir.NONE

    def _jolt(self, *, may_wait: bool) -> None:
        """The frames of a knock are smeared, and not worth reading."""
        self._shaken_s = self._time_s
        self._wait_until_s = self._time_s + (_LONGEST_JOLT_S if may_wait else 0)
        self._watches.end_sway()
        for watch in self._watches:
            if watch.in_view:
                watch.lost_s = self._time_s

    def _recover_from_jolt(self, deadline_s: float) -> None:
        if self._time_s < deadline_s and self._changes.moving_share() > _SHAKING_SHARE:
            return
        self._wait_until_s, self._changes = None, Changes(self._picture)
        self._owe_everything()
        self._search(self._whole_picture, thorough=False)
        for watch in self._watches:
            if watch.lost_s == self._shaken_s:
                self._watches.refit(watch)
        self._chase(since_s=self._shaken_s, thorough=True)

    def _owe_everything(self) -> None:
        self._retries.owe(self._whole_picture, self._time_s)
        if self._missing:
            self._missing.start_over(self._picture, self._time_s, self._margin_px())

    def _chase(self, since_s: float, *, thorough: bool) -> list[Watch]:
        """Look for tags that have just vanished near where they were. Returns those that stay lost."""
        vanished = [
            watch
            for watch in self._watches
            if watch.lost_s is not None
            and (watch.lost_s >= since_s or self._time_s - watch.found_s < _CHASE_S)
        ]
        for watch in vanished:
            if not watch.in_view:
                self._search_around(watch, thorough=thorough)
        return [watch for watch in vanished if not watch.in_view]

    def _search_changes(self, *, settled_only: bool) -> None:
        boxes = self._changes.take_boxes(self._margin_px(), settled_only=settled_only)
        # A picture that keeps changing all over, as while the focus hunts, is searched less often.
        pause_s = min(max(_PAUSE_FOR_A_BOX_S * len(boxes), _SEARCH_INTERVAL_S), _LONGEST_PAUSE_S)
        self._next_search_s = self._time_s + pause_s
        for box in boxes:
            self._search(box, thorough=False)
            self._retries.owe(box, self._time_s)

    def _seek_missing(self, missing: MissingTags, frame_s: float) -> None:
        known, sway = self._watches.tags_in_picture(), self._watches.sway.picture_from_steady
        earlier = missing.advance(
            self._picture, self._time_s, known, frame_s=frame_s, margin_px=self._margin_px(), sway=sway
        )
        seen_ids = {tag.id for tag in known if not tag.doubtful}
        still_there = (self.detector.follow(self._picture, tag) for tag in earlier if tag.id not in seen_ids)
        self._watches.add(filter(None, still_there))

    def _do_chores(self) -> None:
        """Measure a few deserving tags again, and look hard for one that was lost lately."""
        is_idle_turn = self._time_s // _IDLE_INTERVAL_S != self._chore_s // _IDLE_INTERVAL_S
        self._chore_s = self._time_s
        stalest_first = sorted(self._watches, key=lambda watch: watch.fitted_s)
        # While the picture sways, a new measurement would be worse than the old one.
        is_steady = self._watches.sway.furthest_px < _STEADY_PX
        in_view = [watch for watch in stalest_first if watch.in_view and is_steady]
        cleared = [watch for watch in in_view if watch.may_have_cleared(self._time_s)]
        for watch in cleared[:3] or [watch for watch in in_view if watch.is_noisy or is_idle_turn][:1]:
            self._watches.refit(watch)
        for watch in [watch for watch in stalest_first if watch.is_missed(self._time_s)][:1]:
            if not (self._watches.refit(watch) or self._is_busy):
                self._search_around(watch, thorough=True)
        if is_idle_turn and self._misses_some() and (box := self._retries.take(self._margin_px())):
            self._search(box, thorough=True)
        self._watches.forget_the_hopeless()

    def _search_around(self, watch: Watch, *, thorough: bool) -> None:
        self._search(box_around(watch.tag.centre, _CHASE_SIDES * watch.tag.side_px), thorough=thorough)

    def _search(self, box: Box, *, thorough: bool) -> None:
        self._watches.add(self.detector.search(self._picture, box, self.tags, thorough=thorough))

    def _misses_some(self) -> bool:
        wanted = self.detector.expected_ids | {watch.tag.id for watch in self._watches}
        return not wanted <= {tag.id for tag in self.tags}

    def _margin_px(self) -> float:
        """A tag that is partly in a changed patch must fit in the patch's box."""
        sides = sorted(watch.tag.side_px for watch in self._watches)
        return sides[len(sides) * 3 // 4] if sides else self.shape[1] / 20
