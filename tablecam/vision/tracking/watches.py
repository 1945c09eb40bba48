"""Following the tags that have been found, from one frame to the next."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from tablecam.vision.arrays import Flags, Picture, Points, as_points
from tablecam.vision.detection import Detection, Detector
from tablecam.vision.detection.standards import FOLLOWED, PLACED
from tablecam.vision.tracking.probes import Probe, Probes, Readings
from tablecam.vision.tracking.sway import Sway
from tablecam.vision.tracking.watch import Watch

_JUMP_DIAGONALS = 0.004  # how far the whole picture is sought when most tags have gone
_MOST_SWAY_STEPS, _SWAY_STEP_PX = 4, 0.6
_RETURN_INTERVAL_S = 0.15  # between fits of a lost tag whose probe thinks that it is back
_SAME_LOOK, _COVERED_LOOK = 0.65, 0.4  # correlations with how a tag looked
_UNMOVED_PX, _UNMOVED_SIGMAS = 0.35, 4.0  # for a covered tag's corners
_NEARLY_WHOLE = 0.15  # as a covered share
_CLEAN_MISFIT, _SQUEEZED = 0.06, 0.05
_FORGET_S = 60.0


class Stir(Enum):
    NONE = auto()
    SOME = auto()
    JOLT = auto()
    """Most tags went at once."""


class Watches:
    def __init__(self, detector: Detector, picture: Picture, time_s: float) -> None:
        self.detector, self.picture, self.time_s = detector, picture, time_s
        self.anchor_ids: frozenset[int] = frozenset()
        self.sway = Sway(picture.shape, time_s)
        self._watches: list[Watch] = []
        self._probes: Probes | None = None

    def __iter__(self) -> Iterator[Watch]:
        return iter(self._watches)

    @property
    def tags(self) -> list[Detection]:
        """Those in view, in steady pixels."""
        return [watch.tag for watch in self._watches if watch.in_view]

    def tags_in_picture(self) -> list[Detection]:
        return [self.sway.in_picture(tag) for tag in self.tags]

    def add(self, tags: Iterable[Detection]) -> None:
        """Take in tags that were found in the present picture."""
        for tag in tags:
            same_id = [watch for watch in self._watches if watch.tag.id == tag.id]
            replaceable = [watch for watch in same_id if not watch.in_view or watch.tag.covers(tag.centre)]
            watch = min(replaceable, key=lambda watch: math.dist(watch.tag.centre, tag.centre), default=None)
            if watch is None:
                watch = Watch(tag, Probe.of(self.picture, tag), 0j, self.time_s, self.time_s)
                self._watches.append(watch)
            self._renew(watch, tag)
            watch.found_s, watch.fitted_s, watch.looks = self.time_s, self.time_s, 1
            if not (tag.doubtful or tag.covered_share):
                # A whole tag overrules a part that was taken for the same id somewhere else.
                guesses = [other for other in same_id if other.in_view and other.tag.covered_share]
                self._watches = [other for other in self._watches if other not in guesses]

    def forget_the_hopeless(self) -> None:
        """Those that are long lost, and lost clutter that was taken for a tag which is in plain view."""
        sure_ids = {tag.id for tag in self.tags if not tag.doubtful}
        kept = [
            watch
            for watch in self._watches
            if watch.lost_for_s(self.time_s) < _FORGET_S
            and (watch.in_view or watch.is_sure or watch.tag.id not in sure_ids)
        ]
        if kept != self._watches:
            self._watches, self._probes = kept, None

    def check(self) -> Stir:
        """Measure again the tags that stirred or came back."""
        if not self._watches:
            return Stir.NONE
        watches = list(self._watches)
        probes = self._probes = self._probes or Probes(
            [w.probe for w in watches], self.picture, self._sway_shifts()
        )
        is_settled = not (
            self.sway.has_come_to_stay(self.time_s) or any(w.held_s is not None for w in watches)
        )
        if is_settled and all(w.lost_s is None for w in watches) and probes.find_nothing_new(self.picture):
            return Stir.NONE
        in_view, readings = np.array([watch.in_view for watch in watches]), probes.read(self.picture)
        still = readings.are_still(probes.shifts, 0)
        if is_settled and np.where(in_view, still, ~readings.present).all():
            probes.allow_for_noise(readings)
            return Stir.NONE
        # One or two tags that stir are no sway.
        if np.count_nonzero(in_view & ~still) > min(2, np.count_nonzero(in_view) / 2):
            readings = self._follow_sway(probes, readings, in_view)
        if _most_have_gone(readings, in_view):
            return Stir.JOLT

        still = readings.are_still(probes.shifts, self.sway.tolerance_px)
        if is_rebased := self._is_more_than_sway(in_view & readings.clean, still):
            self.end_sway()
            still[:] = False
        for index in np.flatnonzero(~(in_view & still) | [watch.held_s is not None for watch in watches]):
            watch, shift = watches[index], readings.shifts[index] if readings.present[index] else None
            may_be_covered = not (readings.clean[index] or is_rebased)
            if still[index] or (may_be_covered and self._shows_in_part(watch)):
                watch.hold(self.time_s, is_whole=bool(still[index]))
            elif watch.in_view:
                watch.looks, was_whole = 0, watch.held_s is None and not watch.is_covered
                if not self.refit(watch, shift):
                    watch.lost_s, watch.was_lost_whole = self.time_s, was_whole
            elif shift is not None and self.time_s - watch.fitted_s >= _RETURN_INTERVAL_S:
                self.refit(watch, shift)
        return Stir.SOME

    def _is_more_than_sway(self, clear: Flags, still: Flags) -> bool:
        """Whether the camera must be solved again: it went far, or has stayed, or the anchors disagree."""
        anchors = clear & self._are_anchors()
        most_disagree = np.count_nonzero(anchors & ~still) > max(1, np.count_nonzero(anchors) / 2)
        is_wrong = most_disagree and self.sway.furthest_px > 0
        return bool(is_wrong or self.sway.is_too_far or self.sway.has_come_to_stay(self.time_s))

    def _shows_in_part(self, watch: Watch) -> bool:
        may_hold = watch.is_sure and not watch.is_held_too_long(self.time_s)
        return may_hold and watch.probe.shows_in_part(self.picture, self._expected_shift(watch))

    def _expected_shift(self, watch: Watch) -> complex:
        return self._sway_at(watch.tag) - watch.probe_sway

    def end_sway(self) -> None:
        """Take the picture as it now lies for the steady one. Each tag must then be measured anew."""
        for watch in self._watches:
            watch.probe_sway -= self._sway_at(watch.tag)
            watch.tag = self.sway.in_picture(watch.tag)
        self.sway, self._probes = Sway(self.picture.shape, self.time_s), None

    def refit(self, watch: Watch, probe_shift: complex | None = None) -> bool:
        """Measure a tag again, whole or partly covered: where its probe found it, or else close by."""
        watch.fitted_s, watch.looks = self.time_s, watch.looks + 1
        watch.held_s, tag = None, self.sway.in_picture(watch.tag)
        for shift, may_be_whole in (
            self._likely_shifts(watch) if probe_shift is None else [(probe_shift, True)]
        ):
            moved = watch.probe.centre + shift - complex(*tag.centre)
            start = replace(tag, corners=np.add(tag.corners, (moved.real, moved.imag)))
            if fitted := self._fit(watch, start, may_be_whole=may_be_whole):
                self._renew(watch, fitted)
                return True
        return False

    def _likely_shifts(self, watch: Watch) -> Iterator[tuple[complex, bool]]:
        """Where to fit it, each with whether it may be whole there."""
        expected = self._expected_shift(watch)
        shift, likeness = watch.probe.seek(self.picture, expected, round(watch.tag.side_px))
        if likeness > _SAME_LOOK:
            yield shift, True
        elif likeness > _COVERED_LOOK and abs(shift - expected) < watch.tag.side_px / 3:
            yield shift, watch.is_covered

    def _fit(self, watch: Watch, start: Detection, *, may_be_whole: bool) -> Detection | None:
        standard = FOLLOWED if watch.in_view else PLACED
        if not watch.is_covered:
            whole = self.detector.refit(self.picture, start) if may_be_whole else None
            if (whole and not (whole.doubtful or _is_squeezed(whole, start))) or not watch.is_sure:
                return whole
            return self.detector.follow(self.picture, start, standard) or whole
        part = self.detector.follow(self.picture, start, standard)
        if part and part.covered_share > _NEARLY_WHOLE:
            return part
        whole = self.detector.refit(self.picture, part or start)
        return whole if whole and not whole.doubtful else part

    def _renew(self, watch: Watch, in_picture: Detection) -> None:
        tag, watch.is_covered = self.sway.steadied(in_picture), in_picture.covered_share > 0
        if watch.is_covered and not watch.tag.doubtful:
            moved_px = np.linalg.norm(tag.corners - watch.tag.corners, axis=1).mean()
            if moved_px < _UNMOVED_PX + _UNMOVED_SIGMAS * tag.noise_px:
                tag = watch.tag  # It is where it was, and was measured at least as well then.
        watch.renew(tag, Probe.of(self.picture, in_picture), self._sway_at(tag))
        self._probes = None

    def _follow_sway(self, probes: Probes, readings: Readings, in_view: Flags) -> Readings:
        if _most_have_gone(readings, in_view):
            reach_px = math.ceil(_JUMP_DIAGONALS * math.hypot(*self.picture.shape[:2]))
            if (jump := probes.shared_jump(self.picture, reach_px)) is None:
                return readings
            probes.aim(self.picture, probes.shifts + jump)
            readings = probes.read(self.picture)
        centres, probe_sways = self._centres(), np.array([watch.probe_sway for watch in self._watches])
        are_anchors = self._are_anchors()
        for _ in range(_MOST_SWAY_STEPS):
            usable, before = in_view & readings.present & (readings.allowed_px < _SWAY_STEP_PX), probes.shifts
            self.sway.fit(
                centres[usable], (readings.shifts + probe_sways)[usable], are_anchors[usable], self.time_s
            )
            probes.aim(self.picture, self.sway.shifts(centres) - probe_sways)
            # A probe measures well only within a pixel of where it is read.
            if np.abs(probes.shifts - before).max() < _SWAY_STEP_PX:
                break
            readings = probes.read(self.picture)
        return readings

    def _sway_at(self, tag: Detection) -> complex:
        return complex(self.sway.shifts(np.array(complex(*tag.centre)))) if self.sway.furthest_px else 0j

    def _sway_shifts(self) -> Points:
        return self.sway.shifts(self._centres()) - [watch.probe_sway for watch in self._watches]

    def _centres(self) -> Points:
        return np.array([complex(*watch.tag.centre) for watch in self._watches])

    def _are_anchors(self) -> Flags:
        return np.array([watch.tag.id in self.anchor_ids for watch in self._watches])


def _is_squeezed(tag: Detection, before: Detection) -> bool:
    """A cover over one edge, or a bad blur, pulls a fit of the whole pattern out of shape."""
    sides, sides_before = (np.diff(as_points(each.corners)[[0, 1, 2, 3, 0]]) for each in (tag, before))
    changes = sides / sides_before
    turn = changes.mean() / abs(changes.mean())
    return tag.misfit > _CLEAN_MISFIT and bool(np.abs(changes - turn).max() > _SQUEEZED)


def _most_have_gone(readings: Readings, in_view: Flags) -> bool:
    return bool(np.count_nonzero(in_view & ~readings.present) > max(2, np.count_nonzero(in_view) / 2))
