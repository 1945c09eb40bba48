"""Where each anchor belongs, and which have left."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tablecam.vision.solving.adjustment import adjust
from tablecam.vision.solving.anchoring import DECISIVE_COST, Anchoring
from tablecam.vision.solving.evidence import SIGMAS_IN_95, Squares, TagEvidence, heights_of
from tablecam.vision.solving.solution import Solution
from tablecam.vision.tracking.track import Track

_NUDGE_MM = 1.5


class AnchorPositions:
    """An anchor's home is where the camera first saw it; of a stray one, only its stated place is known."""

    def __init__(self, anchoring: Anchoring) -> None:
        anchors, camera = anchoring.solution.anchors, anchoring.solution.camera
        seen_at = Squares.seen_by(camera, anchors).centre.tolist()
        self._places: dict[int, complex] = {
            mark.id: place for mark, place in zip(anchors, seen_at, strict=True)
        }
        self._stray_ids: set[int] = set()
        if anchoring.stray:
            self.add_stray(anchoring.stray)

    def __contains__(self, tag_id: int) -> bool:
        return tag_id in self._places

    def add_stray(self, anchor: TagEvidence) -> None:
        self._places[anchor.id] = anchor.place or 0j
        self._stray_ids.add(anchor.id)

    def nudge_mm(self, track: Track) -> float:
        """How far an anchor lies from its home; 0 if that is too little to tell, or it is no anchor."""
        if track.mark.id not in self._places:
            return 0.0
        distance_mm = abs(track.fix.place - self._places[track.mark.id])
        pixel_mm = abs(track.fix.forward) / track.mark.side_px
        unknown_mm = (track.error_mm or 0.0) if track.mark.id in self._stray_ids else 0.0
        return distance_mm if distance_mm > max(_NUDGE_MM, pixel_mm, unknown_mm) else 0.0

    def shift(self, track: Track, new_place: complex) -> None:
        """The camera was refined, and sees this track elsewhere."""
        if track.mark.id in self._places and not self.nudge_mm(track):
            self._places[track.mark.id] = new_place

    def evidence(self, tracks: Iterable[Track]) -> list[TagEvidence]:
        """The anchors' marks. One that was nudged still holds the table, at its new place."""
        return [
            replace(track.mark, place=track.fix.place, place_sigma_mm=(track.error_mm or 0.0) / SIGMAS_IN_95)
            if self.nudge_mm(track)
            else track.mark
            for track in tracks
            if track.mark.id in self._places
        ]

    def fit_better_now(self, solution: Solution, tracks: Sequence[Track]) -> bool:
        """Whether anchors have moved onto their stated places, as they do while being laid."""
        now = [track.mark for track in tracks]
        before = [self._at_home(solution, track) if self.nudge_mm(track) else track.mark for track in tracks]
        camera = solution.camera
        cost_now, cost_before = (
            adjust(camera.optics, marks, solution.prior, camera.parameters).cost for marks in (now, before)
        )
        return cost_now + DECISIVE_COST < cost_before

    def _at_home(self, solution: Solution, track: Track) -> TagEvidence:
        core = track.fix._replace(place=self._places[track.mark.id]).core
        return replace(track.mark, core=solution.camera.project(core, heights_of([track.mark])))
