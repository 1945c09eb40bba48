"""The camera and the tags on the table, kept consistent with each other from frame to frame."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving.anchoring import Anchoring, anchor_camera
from tablecam.vision.solving.evidence import Squares, TagEvidence, heights_of
from tablecam.vision.solving.solution import Solution
from tablecam.vision.table import Table
from tablecam.vision.tracking.anchor_positions import AnchorPositions
from tablecam.vision.tracking.bump import relocalise
from tablecam.vision.tracking.diagnosis import diagnose
from tablecam.vision.tracking.identity import Identities
from tablecam.vision.tracking.refinement import Refinement
from tablecam.vision.tracking.track import Fix, Track

_FORGET_UNLISTED_S = 60.0


class TrackedTable:
    solution: Solution
    _homes: AnchorPositions
    _refinement: Refinement

    def __init__(
        self, table: Table, anchoring: Anchoring, marks: Sequence[TagEvidence], time_s: float
    ) -> None:
        self._table, self._first_s = table, time_s
        self._tracks: dict[int, Track] = {}
        self._identities = Identities(self._tracks)
        self._taken: set[TagEvidence] = set()
        self._diagnosed: object = None
        self._diagnosis: list[str] = []
        self.adopt(anchoring, marks, time_s)

    def adopt(self, anchoring: Anchoring, marks: Sequence[TagEvidence], time_s: float) -> None:
        """Take a camera that was solved from scratch. Tags near their old places have not moved."""
        self._start_over(anchoring, time_s)
        chosen = self._identities.choose(marks, self.solution)
        errors_mm, stayed = self.solution.errors_mm(chosen), []
        for mark, fix, error_mm in zip(chosen, self._fixes(chosen), errors_mm, strict=True):
            track = self._tracks.get(mark.id)
            if track and abs(fix.place - track.fix.place) < math.hypot(error_mm, track.error_mm or 0.0):
                stayed.append(mark)
        self._rebase(stayed)
        self._take(self._identities.choose(marks, self.solution), time_s)

    def see(self, marks: Sequence[TagEvidence], time_s: float) -> bool:
        """Take in the tags in view. False, with nothing taken, if it is unclear where the camera is."""
        chosen = self._identities.choose(marks, self.solution)
        if not chosen or not self._taken.issuperset(chosen):
            relocalisation = relocalise(self.solution, self._tracks, chosen)
            if relocalisation is None:
                return False
            if relocalisation.stayed:
                self.solution = relocalisation.solution
                self._refinement.camera_moved(time_s)
                self._rebase(relocalisation.stayed)
                chosen = self._identities.choose(marks, self.solution)
        self._take(chosen, time_s)
        return True

    def lose_sight(self, time_s: float) -> None:
        self._take([], time_s)

    def tick(self, time_s: float) -> bool:
        """Do what comes with time alone. True if anything changed."""
        settled = [track for track in self._tracks.values() if track.settle(time_s)]
        for track in settled:
            self._refinement.note(track)
        if anchors := [track for track in settled if track.mark.is_anchor]:
            self._consider_anchors(anchors, time_s)
        if not self._refinement.is_due(time_s):
            return bool(settled)
        anchor_marks = self._homes.evidence(self._tracks.values())
        self._recast(self._refinement.refine(self.solution, anchor_marks, time_s))
        return True

    def set_tags(self, table: Table) -> None:
        """Place anew the tags whose size or height `table` has changed."""
        self._table = table
        for track in self._tracks.values():
            old, new = track.mark, track.mark.as_listed_in(table)
            if (new.size_mm, new.height_mm, new.is_listed) != (old.size_mm, old.height_mm, old.is_listed):
                track.restart(new, *self._fixes([new]))
                self._refinement.forget(new.id)
                self._refinement.note(track)

    def report(self) -> tuple[TrackedTag, ...]:
        if due := [track for track in self._tracks.values() if track.error_mm is None]:
            errors_mm = self.solution.errors_mm([track.mark for track in due]).tolist()
            for track, error_mm in zip(due, errors_mm, strict=True):
                track.error_mm = error_mm
        doubts_mm = self._identities.duplicates
        return tuple(track.report(doubts_mm.get(i, 0.0)) for i, track in sorted(self._tracks.items()))

    def warnings(self) -> tuple[str, ...]:
        resting = [track for track in self._tracks.values() if track.resting]
        about = (self.solution, self._table, [(t.mark.id, t.moved_s, t.mark.doubtful) for t in resting])
        if about != self._diagnosed:
            marks = [track.mark for track in resting]
            self._diagnosed = about
            self._diagnosis = diagnose(self._table, self.solution, marks, set(self._tracks))
        return (
            *(advice.anchor_nudged(t.mark.id, mm) for t in resting if (mm := self._homes.nudge_mm(t))),
            *(advice.duplicate(tag_id) for tag_id in sorted(self._identities.duplicates)),
            *self._diagnosis,
        )

    def _start_over(self, anchoring: Anchoring, time_s: float) -> None:
        self.solution = anchoring.solution
        self._homes, self._refinement = AnchorPositions(anchoring), Refinement(time_s)

    def _consider_anchors(self, settled: list[Track], time_s: float) -> None:
        """An anchor has come to rest. Solve again if it is a newcomer, or lies better than it did."""
        self._refinement.hurry()
        resting = [track for track in self._tracks.values() if track.resting]
        newcomers = [track for track in settled if track.mark.id not in self._homes]
        is_nudged = any(self._homes.nudge_mm(track) for track in settled)
        if not (newcomers or (is_nudged and self._homes.fit_better_now(self.solution, resting))):
            return
        optics, marks = self.solution.camera.optics, [track.mark for track in resting]
        try:
            anchoring = anchor_camera(self._table, optics.size, marks, mirrored=optics.mirrored)
        except InputError:
            for track in newcomers:
                self._homes.add_stray(track.mark)
            return
        self._recast(anchoring.solution)
        self._start_over(anchoring, time_s)
        for track in resting:
            self._refinement.note(track)

    def _rebase(self, stayed: Sequence[TagEvidence]) -> None:
        """The camera has moved: every track keeps its place, and gets new pixels."""
        tracks = list(self._tracks.values())
        cores = np.array([track.fix.core for track in tracks]).reshape(-1, 4)
        pixels = self.solution.camera.project(cores, heights_of([track.mark for track in tracks])[:, None])
        for track, core in zip(tracks, pixels, strict=True):
            track.mark = replace(track.mark, core=core)
        for mark, fix in zip(stayed, self._fixes(stayed), strict=True):
            self._tracks[mark.id].carry_over(mark, fix)
        self._taken = set()

    def _recast(self, solution: Solution) -> None:
        """The same camera is better known: every track keeps its pixels, and gets a new place."""
        self.solution, tracks = solution, list(self._tracks.values())
        for track, fix in zip(tracks, self._fixes([track.mark for track in tracks]), strict=True):
            self._homes.shift(track, fix.place)
            track.recast(fix)

    def _take(self, marks: list[TagEvidence], time_s: float) -> None:
        fresh, is_first_sight = [mark for mark in marks if mark not in self._taken], time_s == self._first_s
        for mark, fix in zip(fresh, self._fixes(fresh), strict=True):
            if track := self._tracks.get(mark.id):
                track.look(mark, fix, time_s)
            else:
                track = self._tracks[mark.id] = Track(mark, fix, time_s, time_s, resting=is_first_sight)
            self._refinement.note(track)
        self._taken, in_view = set(marks), {mark.id for mark in marks}
        for tag_id, track in list(self._tracks.items()):
            if track.seen or tag_id in in_view:
                track.seen_s = time_s
            track.seen = tag_id in in_view
            if time_s - track.seen_s > _FORGET_UNLISTED_S and not track.mark.is_listed:
                del self._tracks[tag_id]

    def _fixes(self, marks: Sequence[TagEvidence]) -> list[Fix]:
        if not marks:
            return []
        return [Fix(*row) for row in np.transpose(Squares.seen_by(self.solution.camera, marks)).tolist()]
