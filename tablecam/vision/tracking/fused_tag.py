"""One tag, as all the cameras together have it."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import replace

from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving.agreement import Agreed, with_rival_in_error
from tablecam.vision.solving.evidence import TagEvidence
from tablecam.vision.solving.placement import Placement
from tablecam.vision.tracking.camera_tracks import CameraTracks
from tablecam.vision.tracking.track import Fix, Track

_DRIFT_MM, _DRIFT_RADIANS = 0.15, math.radians(0.2)  # of a track's average, that is worth placing anew
_CORRECTION_MM, _CORRECTION_RADIANS = 0.5, math.radians(0.5)  # the least that is shown of a resting stand
_SIZE_NOISE = 0.02  # a moving tag that looks larger by more than this has been lifted


class FusedTag:
    """A resting tag is placed by all the cameras that have seen it there. A moving one follows one camera."""

    def __init__(self, tag_id: int, cameras: Mapping[str, CameraTracks]) -> None:
        self.id, self._cameras = tag_id, cameras
        self.placement: Placement | None = None
        self.seen = self.resting = False
        self.is_contested = False
        """Whether two cameras see it clearly in different places."""
        self._sources: dict[str, Track] = {}
        """The tracks that are of the tag in its present place, most trusted first."""
        self._fixes_placed: dict[str, Fix] = {}
        self._moved_s = -math.inf
        self._at_rest: Placement | None = None
        self._shown: Placement | None = None
        self._report: TrackedTag | None = None

    @property
    def tracks(self) -> dict[str, Track]:
        return {name: c.tracks[self.id] for name, c in self._cameras.items() if self.id in c.tracks}

    @property
    def readings(self) -> dict[str, TagEvidence]:
        return {name: track.reading for name, track in self._sources.items()}

    @property
    def awaits_a_frame(self) -> bool:
        """Whether some camera that saw it has sent no frame since it moved."""
        return any(t.seen and self._cameras[name].seen_s < self._moved_s for name, t in self.tracks.items())

    def update(self) -> bool:
        """Take in what has happened to its tracks. True if it needs placing."""
        tracks, self._report = self.tracks, None
        self._sources = {name: track for name, track in self._sources.items() if tracks.get(name) is track}
        current = {n: t for n, t in tracks.items() if t.seen and self._cameras[n].seen_s >= self._moved_s}
        if mover := self._mover(tracks, current):
            self._follow(mover, tracks[mover])
            return self.placement is None
        was_resting = self.resting
        self.resting = self.resting or any(t.resting for t in (*self._sources.values(), *current.values()))
        if self.resting:
            joining = {name: track for name, track in current.items() if track.resting}
            in_view_first = sorted((self._sources | joining).items(), key=lambda source: not source[1].seen)
            self._sources = {name: track for name, track in in_view_first if track.resting}
        self.seen = any(track.seen for track in self._sources.values()) or bool(current)
        self.is_contested &= len(current) > 1
        if self.resting and not was_resting:
            self._shown = None
        return bool(self._sources) and self.resting and (not was_resting or self._has_drifted())

    def take(self, agreed: Agreed) -> None:
        """Where `readings` put it."""
        sources, self._report = self._sources, None
        had_one_place = self.placement is not None and len(self._fixes_placed) < len(sources)
        self._fixes_placed = {name: track.fix for name, track in sources.items()}
        self._sources = {name: sources[name] for name in agreed.readings}
        is_rival_in_view = any(track.seen for name, track in sources.items() if name not in agreed.readings)
        self.is_contested = is_rival_in_view and agreed.rival_mm > agreed.placement.size_mm
        is_unclear = is_rival_in_view and not (had_one_place and self.is_contested)
        self.placement = self._at_rest = with_rival_in_error(agreed) if is_unclear else agreed.placement

    def show_at_once(self) -> None:
        self._shown, self._fixes_placed = None, {}

    def report(self) -> TrackedTag:
        """What is shown stays exactly the same until the estimate has left it well behind."""
        if self._report is None:
            assert self.placement
            best, shown, tracks = self.placement, self._shown, self._sources or self.tracks
            if shown is None or _is_well_behind(shown, best):
                shown = self._shown = best
            doubt_mm = max(self._cameras[name].identities.duplicates.get(self.id, 0.0) for name in tracks)
            error_mm = (
                math.hypot(best.error_mm, max(_CORRECTION_MM, abs(best.place - shown.place))) + doubt_mm
            )
            turn_error = math.hypot(best.heading_error_radians, _CORRECTION_RADIANS)
            sharpest = max((track.reading for track in tracks.values()), key=lambda reading: reading.side_px)
            self._report = replace(
                replace(best, place=shown.place, heading=shown.heading).as_tag(sharpest),
                error_mm=math.ceil(10 * error_mm) / 10,
                heading_error_deg=round(math.degrees(turn_error), 1),
                seen=self.seen,
                resting=self.resting,
            )
        return self._report

    def _mover(self, tracks: Mapping[str, Track], current: Mapping[str, Track]) -> str | None:
        """The camera that has seen it move since the last update, if any has."""
        moved = [
            name for name, track in current.items() if not track.resting and track.moved_s > self._moved_s
        ]
        if of_sources := [name for name in moved if name in self._sources]:
            return of_sources[0]
        # To any other camera it also seems to move when it is merely uncovered, or is a duplicate.
        if self.resting and any(name in current for name in self._sources):
            return None
        return next((name for name in moved if not self._is_still_there(tracks[name])), None)

    def _is_still_there(self, track: Track) -> bool:
        if not (self.resting and self.placement):
            return False
        is_near = abs(track.fix.place - self.placement.place) < 2 * self.placement.error_mm
        turn = abs(cmath.phase(track.fix.forward / self.placement.heading))
        return (
            is_near
            and turn < 2 * abs(track.fix.stretch) + self.placement.heading_error_radians + _DRIFT_RADIANS
        )

    def _follow(self, name: str, track: Track) -> None:
        """Quickly, as if it were level and as high as it last was."""
        self._sources, self._fixes_placed, self._moved_s = {name: track}, {}, track.moved_s
        self.seen, self.resting, self.is_contested, self._shown = True, False, False, None
        if (before := self._at_rest) is None:
            return
        place, forward, stretch = track.fix
        *foot, camera_height_mm = self._cameras[name].solved.camera.position_mm
        reach_mm = abs(place - complex(*foot))
        lift_share = max(abs(1 - before.size_mm / abs(forward)) - _SIZE_NOISE - abs(stretch), 0)
        height_share = before.height_error_mm / max(camera_height_mm - before.height_mm, 1)
        self.placement = replace(
            before,
            place=place,
            heading=forward / abs(forward),
            size_mm=abs(forward),
            error_mm=math.hypot(before.error_mm, reach_mm * height_share, 1.5 * reach_mm * lift_share),
            heading_error_radians=math.hypot(before.heading_error_radians, 2 * abs(stretch)),
            is_triangulated=False,
        )

    def _has_drifted(self) -> bool:
        for name, track in self._sources.items():
            placed = self._fixes_placed.get(name)
            if placed is None or abs(track.fix.place - placed.place) > _DRIFT_MM:
                return True
            if track.fix.turn_to(placed) > _DRIFT_RADIANS:
                return True
        return False

    def note_fixes(self) -> None:
        """Its tracks were cast anew, which is no drift."""
        tracks = self.tracks
        self._fixes_placed = {name: tracks[name].fix for name in self._fixes_placed if name in tracks}


def _is_well_behind(shown: Placement, best: Placement) -> bool:
    has_shifted = abs(best.place - shown.place) > max(_CORRECTION_MM, best.error_mm / 3)
    turn = abs(cmath.phase(best.heading / shown.heading))
    return has_shifted or turn > max(_CORRECTION_RADIANS, best.heading_error_radians)
