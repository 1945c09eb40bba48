"""The camera and the tags on the table, kept consistent with each other from frame to frame."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tablecam.vision import advice
from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving.anchoring import Anchoring
from tablecam.vision.solving.marks import CORE, Mark, Squares, heights_of
from tablecam.vision.solving.solution import Solution
from tablecam.vision.table import Table
from tablecam.vision.tracking import bump
from tablecam.vision.tracking.diagnosis import diagnose
from tablecam.vision.tracking.refinement import Refinement
from tablecam.vision.tracking.track import Fix, Track

_NUDGE_MM = 1.5
_DOUBTFUL_SIZE_ERROR = 0.06
_FORGET_UNLISTED_S = 60.0


class Scene:
    def __init__(self, anchoring: Anchoring, marks: Sequence[Mark], time_s: float) -> None:
        self.tracks: dict[int, Track] = {}
        self.duplicates: dict[int, float] = {}
        """For each id that is seen twice, how far off the wrong choice would be; 0 if history decides."""
        self._taken: set[Mark] = set()
        self._diagnosed: object = None
        self._diagnosis: list[str] = []
        self._start_over(anchoring, time_s)
        self._take(self._choose(marks), time_s)

    def solved_anew(self, anchoring: Anchoring, marks: Sequence[Mark], time_s: float) -> None:
        """Adopt a camera that was solved from scratch. Tags near their old places have not moved."""
        slack_mm = {tag_id: track.error_mm or 0.0 for tag_id, track in self.tracks.items()}
        self._start_over(anchoring, time_s)
        chosen = self._choose(marks)
        errors_mm = self.solution.errors_mm(chosen)
        stayed = [
            mark
            for mark, fix, error_mm in zip(chosen, self._fixes(chosen), errors_mm, strict=True)
            if mark.id in self.tracks
            and abs(fix.place - self.tracks[mark.id].fix.place) < math.hypot(error_mm, slack_mm[mark.id])
        ]
        self._rebase(stayed)
        self._take(chosen, time_s)

    def see(self, marks: Sequence[Mark], time_s: float) -> bool:
        """Take in the tags in view. False, with nothing moved, if it is unclear where the camera is."""
        chosen = self._choose(marks)
        is_news = any(mark not in self._taken for mark in chosen)
        if not chosen or (is_news and not self._hold_camera(chosen, time_s)):
            return False
        self._take(chosen, time_s)
        return True

    def tick(self, time_s: float, *, calm: bool) -> bool:
        """Do what comes with time alone. True if anything changed."""
        settled = [track for track in self.tracks.values() if track.settle(time_s)]
        for track in settled:
            self._note(track)
        if not (calm and self._refinement.is_due(time_s)):
            return bool(settled)
        anchors = [track for track in self.tracks.values() if track.mark.is_anchor]
        marks = [self._as_landmark(track.mark) if self._is_nudged(track) else track.mark for track in anchors]
        self.solution = self._refinement.refine(self.solution, marks, time_s)
        self._recast()
        return True

    def respecify(self, table: Table) -> None:
        """Place anew the tags whose size or height is no longer what `table` says."""
        for track in self.tracks.values():
            old, new = track.mark, track.mark.as_listed_in(table)
            if (new.size_mm, new.height_mm, new.is_listed) != (old.size_mm, old.height_mm, old.is_listed):
                track.restart(new, *self._fixes([new]))
                self._refinement.forget(new.id)
                self._note(track)

    def lose_sight(self, time_s: float) -> None:
        self._take([], time_s)

    def knows_every_anchor_in(self, marks: Sequence[Mark]) -> bool:
        return all(mark.id in self._homes for mark in marks if mark.is_anchor and not mark.doubtful)

    def report(self) -> tuple[TrackedTag, ...]:
        if due := [track for track in self.tracks.values() if track.error_mm is None]:
            for track, error_mm in zip(
                due, self.solution.errors_mm([track.mark for track in due]), strict=True
            ):
                track.error_mm = float(error_mm)
        return tuple(
            self.tracks[tag_id].report(self.duplicates.get(tag_id, 0.0)) for tag_id in sorted(self.tracks)
        )

    def warnings(self, table: Table) -> tuple[str, ...]:
        resting = [track for track in self.tracks.values() if track.resting]
        nudged = [track for track in resting if self._is_nudged(track)]
        about = (self.solution, table, [(t.mark.id, t.moved_s, t.mark.doubtful) for t in resting])
        if about != self._diagnosed:
            marks = [track.mark for track in resting]
            self._diagnosed, self._diagnosis = about, diagnose(table, self.solution, marks, set(self.tracks))
        return (
            *(advice.anchor_nudged(t.mark.id, abs(t.fix.place - self._homes[t.mark.id])) for t in nudged),
            *(advice.duplicate(tag_id) for tag_id in sorted(self.duplicates)),
            *self._diagnosis,
        )

    def _start_over(self, anchoring: Anchoring, time_s: float) -> None:
        self.solution: Solution = anchoring.solution
        self._refinement = Refinement(time_s)
        self._stray_id = anchoring.stray and anchoring.stray.id
        anchors = self.solution.anchors
        self._homes = {mark.id: fix.place for mark, fix in zip(anchors, self._fixes(anchors), strict=True)}
        if anchoring.stray and anchoring.stray.place is not None:
            self._homes[anchoring.stray.id] = anchoring.stray.place

    def _choose(self, marks: Sequence[Mark]) -> list[Mark]:
        """One mark for each id: leave out clutter, and among twins prefer the one where that tag was."""
        by_id = defaultdict(list)
        for mark in marks:
            if not mark.doubtful or self._is_credible(mark):
                by_id[mark.id].append(mark)
        earlier, self.duplicates = self.duplicates, {}
        for tag_id, twins in by_id.items():
            if len(twins) > 1:
                self._rank_twins(twins, earlier.get(tag_id, 0.0))
        return [twins[0] for twins in by_id.values()]

    def _rank_twins(self, twins: list[Mark], earlier_doubt_mm: float) -> None:
        tag_id, squares = twins[0].id, Squares.seen_by(self.solution.camera, twins)
        wrong_size = np.abs(self.solution.size_errors(twins, squares)) > _DOUBTFUL_SIZE_ERROR
        last = self.tracks[tag_id].fix.place if tag_id in self.tracks else self._homes.get(tag_id)
        distances = np.zeros(len(twins)) if last is None else np.abs(squares.centre - last)
        order = np.lexsort((distances, [mark.doubtful for mark in twins], wrong_size))
        first, second = order[:2]
        if not twins[second].doubtful:
            stayed = last is not None and distances[first] < _NUDGE_MM and not earlier_doubt_mm
            decided = stayed or wrong_size[second] > wrong_size[first]
            self.duplicates[tag_id] = (
                0.0 if decided else float(np.abs(squares.centre - squares.centre[first]).max())
            )
        twins[:] = [twins[i] for i in order]

    def _is_credible(self, mark: Mark) -> bool:
        """A doubtful reading is believed where that tag already was, or if it has just the right size."""
        if mark in self._taken:
            return True
        if (track := self.tracks.get(mark.id)) and abs(mark.centre - track.mark.centre) < mark.side_px / 2:
            return True
        squares = Squares.seen_by(self.solution.camera, [mark])
        error = abs(self.solution.size_errors([mark], squares)[0]) + abs(squares.stretch[0])
        return mark.size_mm is not None and bool(error < _DOUBTFUL_SIZE_ERROR)

    def _hold_camera(self, marks: list[Mark], time_s: float) -> bool:
        """Make sure of the camera before believing that any tag has moved."""
        known = [mark for mark in marks if mark.id in self.tracks and self.tracks[mark.id].resting]
        landmarks = [self._as_landmark(mark) for mark in known]
        still = bump.offsets_px(self.solution.camera, landmarks) < bump.STILL_PX
        anchors_still = sum(mark.is_anchor for mark, yes in zip(known, still, strict=True) if yes)
        if anchors_still >= 2 or (len(known) > 0 and still.all()):
            return True
        followed = bump.follow(self.solution, landmarks)
        moved_support = bump.support(known, followed[1] & ~still) if followed else 0
        if followed and moved_support >= 3 and bump.support(known, followed[1]) > bump.support(known, still):
            self.solution = followed[0]
            self._refinement.camera_moved(time_s)
            self._rebase([mark for mark, yes in zip(known, followed[1], strict=True) if yes])
            return True
        return bool(np.count_nonzero(still) >= 2)

    def _as_landmark(self, mark: Mark) -> Mark:
        track = self.tracks[mark.id]
        return replace(
            mark, place=track.fix.place, place_sigma_mm=0.1 * abs(track.fix.forward) / mark.side_px
        )

    def _is_nudged(self, track: Track) -> bool:
        home = self._homes.get(track.mark.id)
        if home is None:
            return False
        slack_mm = (track.error_mm or 0.0) if track.mark.id == self._stray_id else 0.0
        return abs(track.fix.place - home) > max(
            _NUDGE_MM, slack_mm, abs(track.fix.forward) / track.mark.side_px
        )

    def _rebase(self, stayed: Sequence[Mark]) -> None:
        """After a change of camera, give every track pixels in the new one."""
        tracks = list(self.tracks.values())
        cores = np.array([track.fix.place + track.fix.forward * CORE for track in tracks]).reshape(-1, 4)
        pixels = self.solution.camera.project(cores, heights_of([track.mark for track in tracks])[:, None])
        for track, core in zip(tracks, pixels, strict=True):
            track.mark = replace(track.mark, core=core)
        for mark, fix in zip(stayed, self._fixes(stayed), strict=True):
            self.tracks[mark.id].carry_over(mark, fix)
        self._taken = set()

    def _recast(self) -> None:
        tracks = list(self.tracks.values())
        for track, fix in zip(tracks, self._fixes([track.mark for track in tracks]), strict=True):
            if track.mark.is_anchor and track.mark.id in self._homes and not self._is_nudged(track):
                self._homes[track.mark.id] = fix.place
            track.fix, track.error_mm = fix, None

    def _take(self, marks: list[Mark], time_s: float) -> None:
        fresh = [mark for mark in marks if mark not in self._taken]
        is_first = not self.tracks
        for mark, fix in zip(fresh, self._fixes(fresh), strict=True):
            if track := self.tracks.get(mark.id):
                track.look(mark, fix, time_s)
            else:
                track = self.tracks[mark.id] = Track(mark, fix, time_s, time_s, resting=is_first)
            if track.resting:
                self._note(track)
        self._taken = set(marks)
        in_view = {mark.id for mark in marks}
        for tag_id, track in list(self.tracks.items()):
            if tag_id in in_view or track.seen:
                track.seen_s = time_s
            track.seen = tag_id in in_view
            if time_s - track.seen_s > _FORGET_UNLISTED_S and not track.mark.is_listed:
                del self.tracks[tag_id]

    def _note(self, track: Track) -> None:
        if not track.mark.is_anchor:
            self._refinement.note(track.mark, track.looks)

    def _fixes(self, marks: Sequence[Mark]) -> list[Fix]:
        if not marks:
            return []
        squares = Squares.seen_by(self.solution.camera, marks)
        return [Fix(*row) for row in np.transpose(squares).tolist()]
