"""What one camera makes of the tags from frame to frame: which rest, which move, and whether it did."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tablecam.vision.camera import Camera
from tablecam.vision.solving.evidence import Squares, TagEvidence, heights_of
from tablecam.vision.solving.solution import SolvedCamera
from tablecam.vision.table import Table
from tablecam.vision.tracking.anchor_positions import AnchorPositions
from tablecam.vision.tracking.bump import relocalise
from tablecam.vision.tracking.identity import Identities
from tablecam.vision.tracking.track import Fix, Track

_FORGET_UNLISTED_S = 60.0


class CameraTracks:
    def __init__(self, solved: SolvedCamera, heights_mm: Mapping[int, float], time_s: float) -> None:
        """Each tag is cast onto the plane at its entry in `heights_mm`, or else at its stated height."""
        self.solved = solved
        self.tracks: dict[int, Track] = {}
        self.identities = Identities(self.tracks)
        self.homes = AnchorPositions()
        self.changed: set[int] = set()
        """The ids of tracks that have changed. Whoever reads it clears it."""
        self.seen_s = -math.inf
        """When its last frame came."""
        self._heights_mm, self.first_s = heights_mm, time_s
        self._raised: dict[TagEvidence, TagEvidence] = {}
        self._taken: set[TagEvidence] = set()

    @property
    def resting(self) -> list[Track]:
        return [track for track in self.tracks.values() if track.resting]

    def adopt(
        self,
        solved: SolvedCamera,
        readings: Sequence[TagEvidence],
        errors_mm: Mapping[int, float],
        time_s: float,
    ) -> None:
        """Take a camera that was solved from scratch. Tags within their errors of their places stayed."""
        self.solved, readings = solved, self._at_known_heights(readings)
        chosen = [tag for tag in self.identities.choose(readings, solved) if tag.id in self.tracks]
        stayed = [
            tag
            for tag, fix in zip(chosen, self._fixes(chosen), strict=True)
            if abs(fix.place - self.tracks[tag.id].fix.place) < math.sqrt(2) * errors_mm.get(tag.id, 0)
        ]
        self._rebase(stayed)
        self._take(self.identities.choose(readings, solved), time_s)

    def see(self, readings: Sequence[TagEvidence], time_s: float) -> Camera | None:
        """Take in the tags in view, and return the camera that saw them: the same, or a moved one.

        None, with nothing taken, if it is unclear where the camera is.
        """
        readings = self._at_known_heights(readings)
        chosen = self.identities.choose(readings, self.solved)
        if not chosen or not self._taken.issuperset(chosen):
            relocalisation = relocalise(self.solved, self.tracks, chosen)
            if relocalisation is None:
                return None
            if relocalisation.stayed:
                self.solved = relocalisation.solution
                self.homes.camera_moved()
                self._rebase(relocalisation.stayed)
                chosen = self.identities.choose(readings, self.solved)
        self._take(chosen, time_s)
        return self.solved.camera

    def lose_sight(self, time_s: float) -> None:
        self._take([], time_s)

    def settle(self, time_s: float) -> list[Track]:
        """The tracks that have just come to rest."""
        settled = [track for track in self.tracks.values() if track.settle(time_s)]
        self.changed.update(track.reading.id for track in settled)
        return settled

    def uncovered_anchors(self) -> list[Track]:
        """Those that were hidden when the camera was solved, and have just shown again where they lay."""
        news = (self.tracks.get(tag_id) for tag_id in self.changed if tag_id not in self.homes)
        return [t for t in news if t and t.reading.is_anchor and t.reading.is_clear and t.seen and t.resting]

    def recast(self, solved: SolvedCamera) -> None:
        """The same camera is better known: every track keeps its pixels, and gets a new place."""
        self.solved = solved
        self._recast(list(self.tracks.values()))

    def take_heights(self) -> None:
        """Cast anew the tracks whose entry in the heights has changed."""
        lifted = [
            track
            for tag_id, track in self.tracks.items()
            if self._heights_mm.get(tag_id, track.reading.height_mm) != track.reading.height_mm
        ]
        for track in lifted:
            track.reading = replace(track.reading, height_mm=self._heights_mm[track.reading.id])
        self._recast(lifted)

    def relist(self, tag_id: int, table: Table) -> None:
        """The table now gives this tag another size or height."""
        if track := self.tracks.get(tag_id):
            reading = track.reading.as_listed_in(table)
            track.restart(reading, *self._fixes([reading]))
            self.changed.add(tag_id)

    def _at_known_heights(self, readings: Sequence[TagEvidence]) -> list[TagEvidence]:
        """A reading stays the same object for as long as it and its height are unchanged."""
        before, self._raised = self._raised, {}
        for reading in readings:
            raised, height_mm = (
                before.get(reading, reading),
                self._heights_mm.get(reading.id, reading.height_mm),
            )
            if raised.height_mm != height_mm:
                was_taken, raised = raised in self._taken, replace(reading, height_mm=height_mm)
                if was_taken:
                    self._taken.add(raised)
            self._raised[reading] = raised
        return list(self._raised.values())

    def _recast(self, tracks: list[Track]) -> None:
        for track, fix in zip(tracks, self._fixes([track.reading for track in tracks]), strict=True):
            self.homes.shift(track, fix.place)
            track.recast(fix)

    def _rebase(self, stayed: Sequence[TagEvidence]) -> None:
        """The camera has moved: every track keeps its place, and gets new pixels."""
        tracks = list(self.tracks.values())
        cores = np.array([track.fix.core for track in tracks], complex).reshape(-1, 4)
        pixels = self.solved.camera.project(cores, heights_of([track.reading for track in tracks])[:, None])
        for track, core in zip(tracks, pixels, strict=True):
            track.reading = replace(track.reading, core=core)
        for reading, fix in zip(stayed, self._fixes(stayed), strict=True):
            self.tracks[reading.id].carry_over(reading, fix)
        self._taken = set()

    def _take(self, readings: list[TagEvidence], time_s: float) -> None:
        fresh, is_first_sight = [tag for tag in readings if tag not in self._taken], time_s == self.first_s
        for reading, fix in zip(fresh, self._fixes(fresh), strict=True):
            if track := self.tracks.get(reading.id):
                track.look(reading, fix, time_s)
            else:
                self.tracks[reading.id] = Track(reading, fix, time_s, time_s, resting=is_first_sight)
            self.changed.add(reading.id)
        self._taken, in_view = set(readings), {reading.id for reading in readings}
        for tag_id, track in list(self.tracks.items()):
            if track.seen or tag_id in in_view:
                track.seen_s = time_s
            if track.seen != (tag_id in in_view):
                track.seen = not track.seen
                self.changed.add(tag_id)
            if time_s - track.seen_s > _FORGET_UNLISTED_S and not track.reading.is_listed:
                del self.tracks[tag_id]
                self.changed.add(tag_id)

    def _fixes(self, readings: Sequence[TagEvidence]) -> list[Fix]:
        if not readings:
            return []
        return [Fix(*row) for row in np.transpose(Squares.seen_by(self.solved.camera, readings)).tolist()]
