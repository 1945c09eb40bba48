"""Where each anchor belongs in one camera's view, and which have left."""

from collections.abc import Iterable
from dataclasses import replace

from tablecam.vision.camera import Camera
from tablecam.vision.solving.evidence import SIGMAS_IN_95, TagEvidence, heights_of
from tablecam.vision.tracking.track import Track

_NUDGE_MM = 1.5
_SURE_NUDGE_MM = 4.0  # after a bump or during a sway, the table's far corners are known less exactly
_NUDGE_IN_NOISE = 25  # a sway is modelled worst at those corners, far worse than a reading's noise says
_NUDGED_ERROR_MM = 1.5  # of the place that the camera gives a nudged anchor
_STRAY_ERROR_MM = 4.0  # an anchor that is put back by tape gets no nearer than this for certain


class AnchorPositions:
    """An anchor's home is where the camera first saw it; of a stray one, only its stated place is known."""

    def __init__(self) -> None:
        self._places: dict[int, complex] = {}
        self._stray_ids: set[int] = set()
        self._least_nudge_mm = _NUDGE_MM

    def __contains__(self, tag_id: int) -> bool:
        return tag_id in self._places

    def add(self, track: Track) -> None:
        self._places[track.reading.id] = track.fix.place

    def add_stray(self, anchor: TagEvidence) -> None:
        self._places[anchor.id] = anchor.place or 0j
        self._stray_ids.add(anchor.id)

    def camera_moved(self) -> None:
        self._least_nudge_mm = _SURE_NUDGE_MM

    def is_stray(self, tag_id: int) -> bool:
        return tag_id in self._stray_ids

    def nudge_mm(self, track: Track) -> float:
        """How far an anchor lies from its home; 0 if that is too little to tell, or it is no anchor."""
        if track.reading.id not in self._places:
            return 0.0
        distance_mm = abs(track.fix.place - self._places[track.reading.id])
        pixel_mm = abs(track.fix.forward) / track.reading.side_px
        least_mm = _STRAY_ERROR_MM if self.is_stray(track.reading.id) else self._least_nudge_mm
        unsure_mm = min(_NUDGE_IN_NOISE * track.reading.noise_px * pixel_mm, _SURE_NUDGE_MM)
        return distance_mm if distance_mm > max(least_mm, pixel_mm, unsure_mm) else 0.0

    def shift(self, track: Track, new_place: complex) -> None:
        """The camera was refined, and sees this track elsewhere."""
        tag_id = track.reading.id
        if tag_id in self._places and not (self.is_stray(tag_id) and self.nudge_mm(track)):
            self._places[tag_id] += new_place - track.fix.place

    def evidence(self, tracks: Iterable[Track]) -> list[TagEvidence]:
        """The anchors' readings. One that was nudged still holds the table, at its new place."""
        sigma_mm = _NUDGED_ERROR_MM / SIGMAS_IN_95
        return [
            replace(track.reading, place=track.fix.place, place_sigma_mm=sigma_mm, on_axes=0)
            if self.nudge_mm(track)
            else track.reading
            for track in tracks
            if track.reading.id in self._places
        ]

    def as_at_home(self, camera: Camera, track: Track) -> TagEvidence:
        """The track's reading, had it not been nudged."""
        if not self.nudge_mm(track):
            return track.reading
        core = track.fix._replace(place=self._places[track.reading.id]).core
        return replace(track.reading, core=camera.project(core, heights_of([track.reading])))
