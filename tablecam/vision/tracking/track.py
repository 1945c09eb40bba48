"""One tag over time: averaged while it rests, followed when it moves, remembered when covered."""

import cmath
import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tablecam.vision.arrays import Points
from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving.evidence import CORE, TagEvidence

REST_S = 0.4
"""How long a stand must stay put to count as resting."""
HIDDEN_REST_S = 2.0
"""How long one that was covered on its way must stay so, to rest where it was last seen."""

# Half of the smallest nudge that must show, unless the measurement is too noisy for that.
_MOVE_MM, _MOVE_PX, _TURN_RADIANS, _NOISE_SIGMAS = 1.0, 0.5, math.radians(1.0), 3.5
_MOST_PULL_SIDES = 0.1
_MOST_LOOKS = 16  # a longer memory would hide a slow creep
_CORRECTION_MM, _CORRECTION_RADIANS = 0.5, math.radians(0.5)


class Fix(NamedTuple):
    """A mark cast onto the table."""

    place: complex
    forward: complex
    """As long as the tag's side, along its heading."""
    stretch: complex

    @property
    def core(self) -> Points:
        square = self.forward * CORE
        core: Points = self.place + square + self.stretch * square.conj()
        return core

    def turn_to(self, other: "Fix") -> float:
        return abs(cmath.phase(other.forward / self.forward))


@dataclass(eq=False)
class Track:
    mark: TagEvidence
    """The mean of its looks since it last moved, in the present camera's pixels."""
    fix: Fix
    moved_s: float
    seen_s: float
    looks: int = 1
    seen: bool = True
    resting: bool = True
    error_mm: float | None = None
    """Of `fix`. None when it is due to be worked out again."""
    pinned: complex = field(init=False)
    """Its place before any averaging, which would follow a slowly sagging camera and hide it."""
    _shown: Fix | None = None

    def __post_init__(self) -> None:
        self.pinned = self.fix.place

    def look(self, mark: TagEvidence, fix: Fix, time_s: float) -> None:
        """Take in a new measurement by an unmoved camera."""
        if self._has_moved(mark, fix):
            self.restart(mark, fix)
            self.moved_s, self.resting = time_s, False
            return
        sharper = (self.mark.centre_sigma_px / max(mark.centre_sigma_px, self._pull_px(mark, fix) / 3)) ** 2
        share = sharper / (self.looks + sharper)
        self.looks = min(self.looks + 1, _MOST_LOOKS)
        core = self.mark.core + share * (mark.core - self.mark.core)
        noise_px = self.mark.noise_px + share * (mark.noise_px - self.mark.noise_px)
        doubtful = mark.doubtful and self.mark.doubtful
        self.mark = replace(self.mark, core=core, noise_px=noise_px, doubtful=doubtful)
        self.fix = Fix(*(old + share * (new - old) for old, new in zip(self.fix, fix, strict=True)))

    def restart(self, mark: TagEvidence, fix: Fix) -> None:
        """Start a new average, and show it at once."""
        self.mark, self.looks, self._shown = mark, 1, None
        self.recast(fix)

    def carry_over(self, mark: TagEvidence, fix: Fix) -> None:
        """The camera has changed and the tag has kept its place, so `fix` says where that place now seems."""
        if self.fix.turn_to(fix) < 2 * _TURN_RADIANS:
            self.mark, self.looks = mark, 1
            self.recast(fix)

    def recast(self, fix: Fix) -> None:
        self.fix, self.pinned, self.error_mm = fix, fix.place, None

    def settle(self, time_s: float) -> bool:
        """Come to rest if it has stayed put, or hidden, for long enough. True if it just did."""
        if self.resting or time_s - self.moved_s < REST_S:
            return False
        if not self.seen:
            if self.mark.is_anchor or time_s - self.seen_s < HIDDEN_REST_S:
                return False
            # It may have been in the air, so it says nothing about the camera or its own height.
            self.mark = replace(self.mark, doubtful=True)
        self.resting, self._shown = True, None
        return True

    def report(self, doubt_mm: float = 0.0) -> TrackedTag:
        """What is shown stays exactly the same until the estimate has left it well behind."""
        error_mm = self.error_mm or 0.0
        if (
            self._shown is None
            or abs(self.fix.place - self._shown.place) > max(_CORRECTION_MM, error_mm / 2)
            or self.fix.turn_to(self._shown) > max(_CORRECTION_RADIANS, 3 * self.mark.shape_sigma)
        ):
            self._shown = self.fix
        place, forward, _ = self._shown
        lag_mm = max(_CORRECTION_MM, abs(self.fix.place - place))
        turn_error = math.hypot(2 * self.mark.shape_sigma, _CORRECTION_RADIANS)
        return TrackedTag(
            id=self.mark.id,
            x_mm=place.real,
            y_mm=place.imag,
            heading_deg=math.degrees(cmath.phase(forward)) % 360,
            error_mm=math.ceil(10 * (math.hypot(error_mm, lag_mm) + doubt_mm)) / 10,
            seen=self.seen,
            resting=self.resting,
            side_px=round(self.mark.side_px),
            apparent_size_mm=abs(forward),
            heading_error_deg=round(math.degrees(turn_error), 1),
        )

    def _has_moved(self, mark: TagEvidence, fix: Fix) -> bool:
        noise_px = max(mark.centre_sigma_px, self.mark.centre_sigma_px)
        allowed_px = _NOISE_SIGMAS * noise_px + self._pull_px(mark, fix)
        shift_mm = abs(fix.place - self.fix.place)
        shift_px = shift_mm * mark.side_px / abs(fix.forward)
        allowed_turn = max(_TURN_RADIANS, allowed_px * mark.shape_sigma / mark.centre_sigma_px)
        has_shifted = shift_mm > _MOVE_MM and shift_px > max(_MOVE_PX, allowed_px)
        return has_shifted or self.fix.turn_to(fix) > allowed_turn

    def _pull_px(self, mark: TagEvidence, fix: Fix) -> float:
        """A finger over one edge pulls a fit aside, and gives itself away by changing the tag's shape."""
        growth = abs(abs(fix.forward) / abs(self.fix.forward) - 1)
        return min(growth + abs(fix.stretch - self.fix.stretch), _MOST_PULL_SIDES) * mark.side_px
