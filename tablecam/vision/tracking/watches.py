"""Following the tags that have been found, from one frame to the next."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from tablecam.vision.arrays import Flags, Picture, Points
from tablecam.vision.detection import Detection, Detector
from tablecam.vision.detection.standards import FOLLOWED, PLACED
from tablecam.vision.tracking.probes import Probe, Probes, Readings
from tablecam.vision.tracking.sway import Sway
from tablecam.vision.tracking.watch import Watch

_JUMP_DIAGONALS = 0.004  # how far the whole picture is sought when most tags have gone
_MOST_SWAY_STEPS, _SWAY_STEP_PX = 4, 0.6
_RETURN_INTERVAL_S = 0.15  # between fits of a lost tag whose probe thinks that it is back
_SAME_LOOK, _COVERED_LOOK = 0.6, 0.2  # correlations with how a tag looked
_UNMOVED_PX, _UNMOVED_SIGMAS = 0.35, 4.0  # for a covered tag's corners
_NEARLY_WHOLE = 0.15  # as a covered share
_FORGET_S = 60.0


class Watches:
    def __init__(self, detector: Detector, picture: Picture, time_s: float) -> None:
        self.detector, self.picture, self.time_s = detector, picture, time_s
        self.anchor_ids: frozenset[int] = frozenset()
        self.sway = Sway(picture.shape, time_s)
        self._watches: list[Watch] = []
        self._probes: Probes | None = None
        self._expected: Points = np.zeros(0, complex)
        """The shift that the sway gives each probe, while `_probes` stands."""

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

    def forget_the_long_lost(self) -> None:
        kept = [watch for watch in self._watches if watch.lost_for_s(self.time_s) < _FORGET_S]
        if kept != self._watches:
            self._watches, self._probes = kept, None

    def check(self) -> bool | None:
        """Measure again the tags that stirred or came back. True if none did; None if most have gone."""
        if not self._watches:
            return True
        if self._probes is None:
            self._probes, self._expected = (
                Probes([watch.probe for watch in self._watches]),
                self._sway_shifts(),
            )
        in_view = np.array([watch.in_view for watch in self._watches])
        readings = self._probes.read(self.picture, self._expected)
        if np.where(in_view, readings.are_still(self._expected, 0), ~readings.present).all():
            if not self.sway.has_come_to_stay(self.time_s):
                return True
        else:
            readings = self._follow_sway(self._probes, readings, in_view)
        if _most_have_gone(readings, in_view):
            return None

        still = readings.are_still(self._expected, self.sway.tolerance_px)
        anchors = in_view & readings.present & self._are_anchors()
        anchors_disagree = np.count_nonzero(anchors & ~still) > max(1, np.count_nonzero(anchors) / 2)
        if (
            self.sway.is_too_far
            or self.sway.has_come_to_stay(self.time_s)
            or (anchors_disagree and self.sway.furthest_px)
        ):
            self.end_sway()
            still[:] = False
        for watch, is_present, is_still, shift in zip(
            list(self._watches), readings.present, still, readings.shifts, strict=True
        ):
            if watch.in_view and not is_still:
                watch.looks = 0
                if not self.refit(watch, shift if is_present else None):
                    watch.lost_s = self.time_s
            elif not watch.in_view and is_present and self.time_s - watch.fitted_s >= _RETURN_INTERVAL_S:
                self.refit(watch, shift)
        return False

    def end_sway(self) -> None:
        """Take the picture as it now lies for the steady one. Each tag must then be measured anew."""
        for watch in self._watches:
            watch.probe_sway -= self._sway_at(watch.tag)
            watch.tag = self.sway.in_picture(watch.tag)
        self.sway, self._probes = Sway(self.picture.shape, self.time_s), None

    def refit(self, watch: Watch, probe_shift: complex | None = None) -> bool:
        """Measure a tag again, whole or partly covered: where its probe found it, or else close by."""
        watch.fitted_s, watch.looks = self.time_s, watch.looks + 1
        expected, tag = self._sway_at(watch.tag) - watch.probe_sway, self.sway.in_picture(watch.tag)
        for shift in self._likely_shifts(watch, expected) if probe_shift is None else [probe_shift]:
            moved = watch.probe.centre + shift - complex(*tag.centre)
            if fitted := self._fit(
                watch, replace(tag, corners=np.add(tag.corners, (moved.real, moved.imag)))
            ):
                self._renew(watch, fitted)
                return True
        return False

    def _likely_shifts(self, watch: Watch, expected: complex) -> Iterator[complex]:
        shift, likeness = watch.probe.seek(self.picture, expected, round(watch.tag.side_px))
        if likeness > _SAME_LOOK:
            yield shift
        is_tried = likeness > _SAME_LOOK and abs(shift - expected) < 1
        if not is_tried and watch.probe.seek(self.picture, expected, 0)[1] > _COVERED_LOOK:
            yield expected

    def _fit(self, watch: Watch, start: Detection) -> Detection | None:
        standard = FOLLOWED if watch.in_view else PLACED
        if not watch.is_covered:
            whole = self.detector.refit(self.picture, start)
            if (whole and not whole.doubtful) or not watch.is_sure:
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
            if (jump := probes.shared_jump(self.picture, self._expected, reach_px)) is None:
                return readings
            readings = probes.read(self.picture, self._expected + jump)
        centres, probe_sways = self._centres(), np.array([watch.probe_sway for watch in self._watches])
        for _ in range(_MOST_SWAY_STEPS):
            usable, before = in_view & readings.present, self._expected
            shifts = (readings.shifts + probe_sways)[usable]
            self.sway.fit(centres[usable], shifts, self._are_anchors()[usable], self.time_s)
            self._expected = self.sway.shifts(centres) - probe_sways
            # A probe measures well only within a pixel of where it is read.
            if np.abs(self._expected - before).max() < _SWAY_STEP_PX:
                break
            readings = probes.read(self.picture, self._expected)
        return readings

    def _sway_at(self, tag: Detection) -> complex:
        return complex(self.sway.shifts(np.array(complex(*tag.centre)))) if self.sway.furthest_px else 0j

    def _sway_shifts(self) -> Points:
        return self.sway.shifts(self._centres()) - [watch.probe_sway for watch in self._watches]

    def _centres(self) -> Points:
        return np.array([complex(*watch.tag.centre) for watch in self._watches])

    def _are_anchors(self) -> Flags:
        return np.array([watch.tag.id in self.anchor_ids for watch in self._watches])


def _most_have_gone(readings: Readings, in_view: Flags) -> bool:
    return np.count_nonzero(in_view & ~readings.present) > max(2, np.count_nonzero(in_view) / 2)
