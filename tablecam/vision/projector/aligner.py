"""The course of aligning a projector: dark, dots, speckle, dark, and then drawing until it is bumped."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from tablecam.vision.arrays import Floats, Picture, Points, through
from tablecam.vision.camera import Camera
from tablecam.vision.detection.light import grey
from tablecam.vision.live.table_view import TableView
from tablecam.vision.live.top_down import Bounds
from tablecam.vision.observation import TrackedTag
from tablecam.vision.projector import lamp
from tablecam.vision.projector.alignment import Alignment
from tablecam.vision.projector.beacons import Beacons
from tablecam.vision.projector.dots import LEAST_DOTS, DotPattern, Match
from tablecam.vision.projector.light import Spots, added_light, find_spots, sample
from tablecam.vision.projector.throw import Dot, Throw, drawing_throw
from tablecam.vision.sources.frames import Frame

NO_CAMERA = "The projector is waiting for a live camera that sees the anchors."
NOT_SEEN = (
    "The camera cannot see the projector's dots. Aim the projector at the table, put this window on it, "
    "and dim the room's lights."
)

_DARK_S = 0.7  # Longer than a webcam's delay. A slower camera only costs the dots that the drawing hid.
_PATIENCE_S = 4.0
_CLEARING_PATIENCE_S = 8.0  # A page that has lost its connection goes dark within 6 s.
_OTHER_CAMERAS_S = 0.5
_BUMP_PATIENCE_S = 1.5
_WATCH_INTERVAL_S = 0.3
_RETRY_S = (2, 30)


class _Look(NamedTuple):
    picture: Picture
    time_s: float
    camera: Camera
    bounds: Bounds
    table_view: TableView


@dataclass(frozen=True)
class _Stage:
    dots: tuple[Dot, ...] = ()
    aligned: tuple[Alignment, Beacons] | None = None
    problem: str = ""


T = TypeVar("T")
_Steps = Generator[None, _Look, T]
"""Straight-line code that gets the camera's next frame from each `yield`."""


class Aligner:
    """The tracking thread calls `lets_through`. Any thread may call `throw`."""

    def __init__(self, size_px: tuple[int, int], on_change: Callable[[], None] = lambda: None) -> None:
        self.size_px = size_px
        self._on_change = on_change
        self._pattern = DotPattern(size_px)
        self._stage = _Stage(problem=NO_CAMERA)
        self._holds_frames = False
        self._failures = 0
        self._camera_name = ""
        self._steps: _Steps[None] | None = None

    def throw(self, tags: tuple[TrackedTag, ...]) -> Throw:
        stage = self._stage
        return (
            drawing_throw(*stage.aligned, tags) if stage.aligned else Throw(stage.dots, problem=stage.problem)
        )

    def lets_through(self, name: str, frame: Frame, table_view: TableView) -> bool:
        """Take in any camera's frame. False if it may show a pattern, and so must not be tracked."""
        working = [view for view in table_view.cameras if view.is_working and view.camera]
        if not working or table_view.bounds_mm is None:
            self._steps = None
            self._show(_Stage(problem=NO_CAMERA))
            return True
        if self._steps is None or self._camera_name not in [view.name for view in working]:
            # The camera with the widest view goes first, and the others get their turns if it fails.
            working.sort(key=lambda view: -len(view.tags_seen))
            self._camera_name = working[self._failures % len(working)].name
            self._steps = self._align_and_watch()
            next(self._steps)
        camera = next(view.camera for view in working if view.name == self._camera_name)
        if name == self._camera_name and camera:
            steps, self._steps = self._steps, None  # They start afresh if they end, or raise.
            if camera.size != frame.size_px:
                return True
            with suppress(StopIteration):
                steps.send(_Look(frame.pixels, frame.time_s, camera, table_view.bounds_mm, table_view))
                self._steps = steps
        return not self._holds_frames

    def _show(self, stage: _Stage) -> None:
        if stage != self._stage:
            self._stage = stage
            self._on_change()

    def _align_and_watch(self) -> _Steps[None]:
        self._show(_Stage())
        self._holds_frames = True
        dark = yield from _after(_DARK_S)
        dark = dark._replace(picture=grey(dark.picture))
        found = yield from self._read_dots(dark)
        if found is None:
            yield from self._rest_after_failing()
            return
        match, spots = found
        raised = lamp.raised_tags(dark.table_view.tags)
        lamps_mm, last_lit = None, spots.places[match.spots]
        strength = float(np.median(spots.strengths[match.spots]))
        if len(raised) >= lamp.LEAST_TAGS:
            speckle = lamp.Speckle(raised)
            lamps_mm = yield from self._read_speckle(speckle, match, dark, strength)
            last_lit = np.append(last_lit, speckle.places)
        yield from self._clear(dark, last_lit, strength)
        self._failures = 0
        alignment = Alignment(match.pixels_from_table, match.error_mm, lamps_mm)
        yield from self._watch(
            alignment, Beacons(match, self._pattern, spots, dark.picture, dark.camera), raised
        )

    def _read_dots(self, dark: _Look) -> _Steps[tuple[Match, Spots] | None]:
        pattern, found = self._pattern, None
        self._show(_Stage(tuple((dot.real, dot.imag, pattern.radius_px) for dot in pattern.dots.tolist())))
        while _age_s(look := (yield), dark) < _PATIENCE_S:
            spots = find_spots(added_light(look.picture, dark.picture), dark.camera, dark.bounds)
            # A projector that is switched off must not hold up the game each time that it is tried.
            self._holds_frames = len(spots.places) >= LEAST_DOTS / 2
            if match := pattern.match(spots.places):
                if found:  # The first frame may have been exposed while the picture changed.
                    return match, spots
                found = match, spots
        return found

    def _read_speckle(
        self, speckle: lamp.Speckle, match: Match, dark: _Look, strength: float
    ) -> _Steps[Floats | None]:
        self._holds_frames = True
        self._show(
            _Stage(_as_dots(speckle.places, lamp.SPECK_RADIUS_MM, match.pixels_from_table, self.size_px))
        )
        start = look = yield
        while _lit_share(look, dark, speckle.places, strength) < 0.15:
            if _age_s(look := (yield), start) > _PATIENCE_S:
                return None
        look = yield
        return speckle.lamps(grey(look.picture), dark.picture, dark.camera, strength)

    def _clear(self, dark: _Look, places: Points, strength: float) -> _Steps[None]:
        """Go dark, and hold frames back until the camera has seen that."""
        self._show(_Stage())
        start = look = yield
        while _lit_share(look, dark, places, strength) > 0.1 and _age_s(look, start) < _CLEARING_PATIENCE_S:
            look = yield
        if len(look.table_view.cameras) > 1:
            yield from _after(_OTHER_CAMERAS_S)
        yield  # That frame may have been exposed while the picture changed.
        self._holds_frames = False

    def _rest_after_failing(self) -> _Steps[None]:
        self._show(_Stage())
        yield from _after(_DARK_S)
        self._holds_frames = False
        self._show(_Stage(problem=NOT_SEEN))
        self._failures += 1
        soonest_s, latest_s = _RETRY_S
        yield from _after(min(soonest_s * self._failures, latest_s))

    def _watch(self, alignment: Alignment, beacons: Beacons, raised: list[TrackedTag]) -> _Steps[None]:
        """Draw, until there is reason to align again."""
        self._show(_Stage(aligned=(alignment, beacons)))
        last_right = yield from _after(_DARK_S)
        while True:
            look = yield from _after(_WATCH_INTERVAL_S)
            tags = look.table_view.tags
            can_now_tell = len(lamp.raised_tags(tags)) >= max(lamp.LEAST_TAGS, 2 * len(raised))
            wants_the_lamp = alignment.lamps_mm is None and can_now_tell
            shades = [alignment.shade(tag) for tag in tags]
            is_a_hand_at_work = any(tag.seen and not tag.resting for tag in tags)
            if is_a_hand_at_work or not (
                wants_the_lamp or beacons.show_a_bump(look.picture, look.camera, shades)
            ):
                last_right = look
            elif _age_s(look, last_right) >= _BUMP_PATIENCE_S:
                return


def _after(duration_s: float) -> _Steps[_Look]:
    start = yield
    while _age_s(look := (yield), start) < duration_s:
        pass
    return look


def _age_s(look: _Look, earlier: _Look) -> float:
    """A source's clock may start again, which must end a wait and not prolong it."""
    return abs(look.time_s - earlier.time_s)


def _lit_share(look: _Look, dark: _Look, places: Points, strength: float) -> float:
    """How many of these (N,) places are lit, beyond any change of exposure."""
    light = added_light(look.picture, dark.picture)
    return float((sample(light, dark.camera, places[None, :30_000]) > strength / 3).mean())


def _as_dots(
    places: Points, radius_mm: float, pixels_from_table: Floats, size_px: tuple[int, int]
) -> tuple[Dot, ...]:
    """Those that fall in the projector's picture, each as a round dot of the same area."""
    pixels, across, down = (
        through(pixels_from_table, places + step) for step in (0, radius_mm, 1j * radius_mm)
    )
    radii_px = np.sqrt(np.abs(((across - pixels).conj() * (down - pixels)).imag))
    dots = np.column_stack([pixels.real, pixels.imag, radii_px]).round(1)
    is_inside = ((dots[:, :2] > 0) & (dots[:, :2] < size_px)).all(axis=1)
    return tuple((x, y, radius) for x, y, radius in dots[is_inside].tolist())
