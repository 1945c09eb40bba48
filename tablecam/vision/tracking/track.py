"""One tag over time: averaged while it rests, followed when it moves, remembered when covered."""

import cmath
import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tablecam.vision.arrays import Points
from tablecam.vision.solving.evidence import CORE, TagEvidence

REST_S = 0.4
"""How long a stand must stay put to count as resting."""
HIDDEN_REST_S = 2.0
"""How long one that was covered on its way must stay so, to rest where it was last seen."""

# Half of the smallest nudge that must show, unless the measurement is too noisy for that.
_MOVE_MM, _MOVE_PX, _TURN_RADIANS, _NOISE_SIGMAS = 1.0, 0.5, math.radians(1.0), 3.5
_MOST_PULL_SIDES = 0.1
_MOST_LOOKS = 16  # a longer memory would hide a slow creep


class Fix(NamedTuple):
    """A reading cast onto the table."""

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
    reading: TagEvidence
    """The mean of its looks since it last moved, in the present camera's pixels."""
    fix: Fix
    moved_s: float
    seen_s: float
    looks: int = 1
    seen: bool = True
    resting: bool = True
    pinned: complex = field(init=False)
    """Its place before any averaging, which would follow a slowly sagging camera and hide it."""

    def __post_init__(self) -> None:
        self.pinned = self.fix.place

    def look(self, reading: TagEvidence, fix: Fix, time_s: float) -> None:
        """Take in a new measurement by an unmoved camera."""
        if self._has_moved(reading, fix):
            self.restart(reading, fix)
            self.moved_s, self.resting = time_s, False
            return
        is_doubt_gone = self.reading.doubtful and not reading.doubtful
        is_uncovered = self.reading.covered and reading.is_clear
        if is_doubt_gone or is_uncovered:  # A cover may have pulled the earlier fits aside.
            self.restart(reading, fix)
            return
        sharper = (
            self.reading.centre_sigma_px / max(reading.centre_sigma_px, self._pull_px(reading, fix) / 3)
        ) ** 2
        share = sharper / (self.looks + sharper)
        self.looks = min(self.looks + 1, _MOST_LOOKS)
        core = self.reading.core + share * (reading.core - self.reading.core)
        noise_px = self.reading.noise_px + share * (reading.noise_px - self.reading.noise_px)
        self.reading = replace(self.reading, core=core, noise_px=noise_px)
        self.fix = Fix(*(old + share * (new - old) for old, new in zip(self.fix, fix, strict=True)))

    def restart(self, reading: TagEvidence, fix: Fix) -> None:
        """Start a new average."""
        self.reading, self.looks = reading, 1
        self.recast(fix)

    def carry_over(self, reading: TagEvidence, fix: Fix) -> None:
        """The camera has changed and the tag has kept its place, so `fix` says where that place now seems."""
        if self.fix.turn_to(fix) < 2 * _TURN_RADIANS:
            self.reading, self.looks = reading, 1
            self.recast(fix)

    def recast(self, fix: Fix) -> None:
        self.fix, self.pinned = fix, fix.place

    def settle(self, time_s: float) -> bool:
        """Come to rest if it has stayed put, or hidden, for long enough. True if it just did."""
        if self.resting or time_s - self.moved_s < REST_S:
            return False
        if not self.seen:
            if self.reading.is_anchor or time_s - self.seen_s < HIDDEN_REST_S:
                return False
            # It may have been in the air, so it says nothing about the camera or its own height.
            self.reading = replace(self.reading, doubtful=True)
        self.resting = True
        return True

    def _has_moved(self, reading: TagEvidence, fix: Fix) -> bool:
        noise_px = max(reading.centre_sigma_px, self.reading.centre_sigma_px)
        allowed_px = _NOISE_SIGMAS * noise_px + self._pull_px(reading, fix)
        shift_mm = abs(fix.place - self.fix.place)
        shift_px = shift_mm * reading.side_px / abs(fix.forward)
        allowed_turn = max(_TURN_RADIANS, allowed_px * reading.shape_sigma / reading.centre_sigma_px)
        has_shifted = shift_mm > _MOVE_MM and shift_px > max(_MOVE_PX, allowed_px)
        return has_shifted or self.fix.turn_to(fix) > allowed_turn

    def _pull_px(self, reading: TagEvidence, fix: Fix) -> float:
        """A finger over one edge pulls a fit aside, and gives itself away by changing the tag's shape."""
        growth = abs(abs(fix.forward) / abs(self.fix.forward) - 1)
        return min(growth + abs(fix.stretch - self.fix.stretch), _MOST_PULL_SIDES) * reading.side_px
