"""The cameras and the tags on the table, kept consistent with each other from frame to frame."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving.adjustment import adjust
from tablecam.vision.solving.agreement import place_agreed
from tablecam.vision.solving.evidence import SIGMAS_IN_95, Readings, TagEvidence, View, first_of
from tablecam.vision.solving.solution import Solution
from tablecam.vision.solving.strays import DECISIVE_COST
from tablecam.vision.solving.views import Solved, empty_rig, join, solve_alone
from tablecam.vision.table import Table
from tablecam.vision.tracking.anchor_positions import AnchorPositions
from tablecam.vision.tracking.camera_tracks import CameraTracks
from tablecam.vision.tracking.diagnosis import diagnose
from tablecam.vision.tracking.fused_tag import FusedTag
from tablecam.vision.tracking.refinement import Refinement
from tablecam.vision.tracking.track import Track

_HEIGHT_STEP_MM = 0.3  # a smaller change of a tag's height is not worth casting its tracks anew
_SEARCH_MARGIN_MM = 10.0
_ANCHORS_TO_HOLD_A_CAMERA = 3


class TrackedTable:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.cameras: dict[str, CameraTracks] = {}
        """Those that have been solved, by name."""
        self._solution: Solution | None = None
        self._views: dict[str, View] = {}
        """As each camera was last solved from scratch."""
        self._tags: dict[int, FusedTag] = {}
        self._heights_mm: dict[int, float] = {}
        """Above the anchors' plane, where each stand last rested."""
        self._measured_mm: dict[int, float] = {}
        """Above the table, where two cameras last saw each stand."""
        self._awaiting_frames: set[int] = set()
        self._refinement = Refinement()
        self._diagnosis: list[str] | None = None

    def solve(self, name: str, view: View, time_s: float, known: Iterable[TrackedTag] = ()) -> None:
        """Solve one camera from scratch, and fit the others to it. Raises `InputError` if that cannot be."""
        stated = replace(view, tags=[self._as_stated(reading) for reading in view.tags])
        # A lone camera that has lost its anchors has nothing to go by but what it saw itself.
        landmarks = [*known, *(self.report() if self.cameras.keys() - {name} else ())]
        alone = solve_alone(self._table, empty_rig(self._table), name, stated, landmarks)
        others = [other for other in self.cameras if other != name]
        if self._solution and others:
            tags = [*self._placed_tags(others), *self._resting_stands(others)]
            solved = join([(self._solution.rig.only(others), tags), (alone.rig, alone.tags)])
        else:
            solved = Solved.checked(alone)
        self._adopt(name, view, solved, time_s)

    def see(self, name: str, view: View, time_s: float) -> bool:
        """Take in a camera's tags. False, with nothing taken, if it is unclear where that camera is."""
        tracks = self.cameras.get(name)
        if not (tracks and self._solution):
            return False
        before = tracks.solved.camera
        is_same_kind = (before.size, before.model.mirrored) == (view.size, view.mirrored)
        camera = tracks.see(view.tags, time_s) if is_same_kind else None
        if camera is None:
            return False
        if camera is not before:
            self._solution = self._solution.with_moved(name, camera)
            self._refinement.camera_moved(name, time_s)
        return True

    def lose_sight(self, name: str, time_s: float) -> None:
        if name in self.cameras:
            self.cameras[name].lose_sight(time_s)
            self.fuse()

    def tick(self, name: str, time_s: float) -> bool:
        """End a working camera's frame. True if anything changed."""
        tracks = self.cameras[name]
        tracks.seen_s = time_s
        tracks.changed |= self._awaiting_frames
        settled = [track for track in tracks.settle(time_s) if track.reading.is_anchor]
        if anchors := settled or tracks.uncovered_anchors():
            self._consider_anchors(name, anchors, time_s)
        has_changed = self.fuse() or bool(anchors)
        if not self._refinement.is_due(time_s):
            return has_changed
        self._refine(time_s)
        return True

    def remove(self, name: str) -> None:
        """Forget a camera, and the tags that only it has seen."""
        if self._solution and (tracks := self.cameras.pop(name, None)):
            self._refinement.forget_camera(name)
            self._solution = self._solution.only(list(self.cameras)) if self.cameras else None
            self.fuse(tracks.tracks)

    def set_tags(self, table: Table) -> None:
        """Place anew the tags whose size or height `table` has changed."""
        before, self._table, self._diagnosis = self._table, table, None
        for tag_id, tag in self._tags.items():
            if table.spec_of(tag_id) != before.spec_of(tag_id):
                self._heights_mm.pop(tag_id, None)
                self._measured_mm.pop(tag_id, None)
                self._refinement.forget_tag(tag_id)
                tag.show_at_once()
                for tracks in self.cameras.values():
                    tracks.relist(tag_id, table)
        self.fuse()

    def seen_elsewhere(self, name: str) -> dict[int, tuple[complex, float]]:
        """The resting tags that only other cameras see: each one's place, and how far off that may be."""
        if len(self.cameras) < 2:
            return {}
        own = self.cameras[name].tracks
        return {
            tag_id: (tag.placement.place, _SEARCH_MARGIN_MM + 2 * tag.placement.error_mm)
            for tag_id, tag in self._tags.items()
            if tag.seen and tag.resting and tag.placement and not (tag_id in own and own[tag_id].seen)
        }

    def report(self) -> tuple[TrackedTag, ...]:
        return tuple(tag.report() for _, tag in sorted(self._tags.items()))

    def warnings(self) -> tuple[str, ...]:
        if self._solution is None:
            return ()
        if self._diagnosis is None:
            resting = [
                (self._stated(tag.readings), tag.placement)
                for tag in self._tags.values()
                if tag.resting and tag.placement and tag.readings
            ]
            self._diagnosis = diagnose(self._table, self._solution, self._views, resting, set(self._tags))
        off_place = {
            track.reading.id: advice.anchor_off_place(
                track.reading.id, mm, was_nudged=not c.homes.is_stray(track.reading.id)
            )
            for c in self.cameras.values()
            for track in c.tracks.values()
            if track.reading.is_anchor and track.resting and (mm := c.homes.nudge_mm(track))
        }
        twice = {tag_id for tracks in self.cameras.values() for tag_id in tracks.identities.duplicates}
        twice |= {tag_id for tag_id, tag in self._tags.items() if tag.is_contested}
        return (*off_place.values(), *map(advice.duplicate, sorted(twice)), *self._diagnosis)

    def _adopt(self, name: str, view: View, solved: Solved, time_s: float) -> None:
        solution, self._views[name] = solved.solution, view
        self._refinement.forget_camera(name)
        tracks = self.cameras.setdefault(name, CameraTracks(solution.view(name), self._heights_mm, time_s))
        errors_mm = {tag.id: tag.error_mm for tag in self.report()}
        tracks.homes, tracks.seen_s = AnchorPositions(), time_s
        tracks.adopt(solution.view(name), view.tags, errors_mm, time_s)
        for anchor in (first_of(tag) for tag in solved.fit.tags if name in tag):
            if anchor.is_anchor and anchor.id in tracks.tracks:
                tracks.homes.add(tracks.tracks[anchor.id])
        for each in self.cameras.values():
            if solved.stray_id in each.tracks:
                each.homes.add_stray(each.tracks[solved.stray_id].reading)
        self._take_solution(solution, time_s)

    def _refine(self, time_s: float) -> None:
        assert self._solution
        for tag in self._tags.values():
            if tag.resting:
                self._refinement.note(self._stated(tag.readings), news=0)
        fit = self._refinement.refine(self._solution, self._placed_tags(list(self.cameras)))
        self._take_solution(Solved.of(fit).solution, time_s)

    def _take_solution(self, solution: Solution, time_s: float) -> None:
        self._solution = solution
        for name, tracks in self.cameras.items():
            tracks.recast(solution.view(name))
        self.fuse(self._tags, place_all=True)
        self._refinement.wait(time_s)

    def fuse(self, also: Iterable[int] = (), *, place_all: bool = False) -> bool:
        """Bring up to date the tags whose tracks have changed. True if there were any."""
        changed = set(also).union(*(tracks.changed for tracks in self.cameras.values()))
        for tracks in self.cameras.values():
            tracks.changed.clear()
        due = []
        for tag_id in sorted(changed):
            tag = self._tags.get(tag_id) or self._tags.setdefault(tag_id, FusedTag(tag_id, self.cameras))
            needs_placing = bool(tag.tracks) and tag.update()
            if tag.readings and (needs_placing or (place_all and tag.resting)):
                due.append(tag)
            elif not (tag.tracks and tag.placement):
                del self._tags[tag_id]
        self._awaiting_frames = {i for i in changed & self._tags.keys() if self._tags[i].awaits_a_frame}
        if due:
            self._place(due)
        return bool(changed)

    def _place(self, tags: list[FusedTag]) -> None:
        assert self._solution
        self._diagnosis = None
        results = place_agreed(self._solution, [self._stated(tag.readings) for tag in tags])
        for tag, agreed in zip(tags, results, strict=True):
            tag.take(agreed)
            placement = agreed.placement
            if not tag.resting or first_of(agreed.readings).is_anchor:
                continue
            self._refinement.note(agreed.readings, news=1 / min(t.looks for t in tag.tracks.values()))
            if placement.is_triangulated:
                self._measured_mm[tag.id] = placement.above_table_mm
            if abs(placement.height_mm - first_of(tag.readings).height_mm) > _HEIGHT_STEP_MM:
                self._heights_mm[tag.id] = placement.height_mm
        for tracks in self.cameras.values():
            tracks.take_heights()
        for tag in tags:
            tag.note_fixes()

    def _stated(self, tag: Readings) -> Readings:
        """A track's reading has the height that it is cast at. The solver wants the one that was stated."""
        if len(tag) > 1:
            return {name: reading.as_listed_in(self._table) for name, reading in tag.items()}
        return {name: self._as_stated(reading) for name, reading in tag.items()}

    def _as_stated(self, reading: TagEvidence) -> TagEvidence:
        """For one camera, a height that two have measured goes before the table's."""
        listed = reading.as_listed_in(self._table)
        measured_mm = self._measured_mm.get(reading.id)
        return listed if measured_mm is None else replace(listed, height_mm=measured_mm)

    def _resting_stands(self, names: list[str]) -> list[Readings]:
        stands = [tag for tag in self._tags.values() if tag.resting]
        clear = [
            {n: r for n, r in tag.readings.items() if n in names and not (r.is_anchor or r.doubtful)}
            for tag in stands
        ]
        return [self._stated(tag) for tag in clear if tag]

    def _placed_tags(self, names: list[str]) -> list[Readings]:
        """What ties these cameras to the table: the anchors and, for one that has too few, its stands."""
        anchors: dict[int, dict[str, TagEvidence]] = defaultdict(dict)
        stands: list[Readings] = []
        for name in names:
            tracks = self.cameras[name]
            own = tracks.homes.evidence(tracks.tracks.values())
            for reading in own:
                anchors[reading.id][name] = reading
            if len(own) < _ANCHORS_TO_HOLD_A_CAMERA:
                stands += [{name: self._as_landmark(t)} for t in tracks.resting if not t.reading.is_anchor]
        # A camera that has not seen an anchor since it was nudged has it at another place than the rest do.
        return [*(part for tag in anchors.values() for part in _by_place(tag)), *stands]

    def _as_landmark(self, track: Track) -> TagEvidence:
        placement = self._tags[track.reading.id].placement if track.reading.id in self._tags else None
        error_mm = placement.error_mm if placement else track.reading.size_mm or track.reading.side_px
        return replace(track.reading, place=track.fix.place, place_sigma_mm=error_mm / SIGMAS_IN_95)

    def _consider_anchors(self, name: str, settled: list[Track], time_s: float) -> None:
        """An anchor has come to rest. Solve again if it is a newcomer, or lies better than it did."""
        self._refinement.hurry()
        tracks = self.cameras[name]
        newcomers = [track for track in settled if track.reading.id not in tracks.homes]
        is_nudged = any(tracks.homes.nudge_mm(track) for track in settled)
        if not (newcomers or (is_nudged and self._anchors_fit_better_now(name))):
            return
        view = replace(
            self._views[name], tags=[track.reading for track in tracks.tracks.values() if track.seen]
        )
        try:
            self.solve(name, view, time_s)
        except InputError:
            for track in newcomers:
                tracks.homes.add_stray(track.reading)

    def _anchors_fit_better_now(self, name: str) -> bool:
        """Whether anchors have moved onto their stated places, as they do while being laid."""
        assert self._solution
        tracks, rig = self.cameras[name], self._solution.rig.only([name])
        now = [track.reading for track in tracks.resting]
        before = [tracks.homes.as_at_home(tracks.solved.camera, track) for track in tracks.resting]
        cost_now, cost_before = (
            adjust(rig, [{name: self._as_stated(reading)} for reading in readings]).cost
            for readings in (now, before)
        )
        return cost_now + DECISIVE_COST < cost_before


def _by_place(anchor: Readings) -> list[Readings]:
    parts: dict[complex | None, dict[str, TagEvidence]] = defaultdict(dict)
    for name, reading in anchor.items():
        parts[reading.place][name] = reading
    return list(parts.values())
