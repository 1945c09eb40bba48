"""One tag's place in the picture, and when it deserves another look."""

import math
from dataclasses import dataclass

from tablecam.vision.detection import Detection
from tablecam.vision.tracking.probes import Probe

_NOISY_SHARE = 1e-3  # of a tag's side; at this noise, averaging is worth its cost
_MOST_LOOKS = 8
_WORSE_FIT_RATIO, _WORSE_FIT_PX = 1.5, 0.005
_BACK_OFF_S, _LONGEST_WAIT_S = 0.1, 1.0
_MISSED_S = 4.0
_LONGEST_HOLD_S = 0.6


@dataclass(eq=False)
class Watch:
    tag: Detection
    """In steady pixels."""
    probe: Probe
    probe_sway: complex
    """How far the sway had shifted it when the probe was taken."""
    found_s: float
    fitted_s: float
    looks: int = 1
    """Since its probe last stirred."""
    lost_s: float | None = None
    is_covered: bool = False
    """Partly, when it was last fitted. `tag` may be a better measurement from before that."""
    held_s: float | None = None
    """Since when only its probe has vouched for it, by the part that shows."""
    was_lost_whole: bool = False
    """It went from one frame to the next, as a tag does that jumps. One under an arm goes bit by bit."""
    cleanest_px: float = math.inf
    """The least noise that earlier fits had at this place."""
    was_sure: bool = False
    """Whether an earlier fit was beyond doubt."""

    @property
    def in_view(self) -> bool:
        return self.lost_s is None

    @property
    def is_sure(self) -> bool:
        """Not mere clutter."""
        return self.was_sure or not self.tag.doubtful

    @property
    def is_noisy(self) -> bool:
        if self.tag.doubtful or self.is_covered or self.looks >= _MOST_LOOKS:
            return False
        return self.tag.noise_px / math.sqrt(self.looks) > _NOISY_SHARE * self.tag.side_px

    def lost_for_s(self, time_s: float) -> float:
        return 0.0 if self.lost_s is None else time_s - self.lost_s

    def is_missed(self, time_s: float) -> bool:
        return 0 < self.lost_for_s(time_s) < _MISSED_S and self.is_sure

    def may_have_cleared(self, time_s: float) -> bool:
        """A tag that fits worse than it did has a cover at its edge, whose going its probe may miss."""
        fits_worse = self.tag.noise_px > _WORSE_FIT_RATIO * self.cleanest_px + _WORSE_FIT_PX
        is_due = time_s - self.fitted_s >= min(_BACK_OFF_S * self.looks, _LONGEST_WAIT_S)
        return fits_worse and is_due and not self.is_covered and self.looks < _MOST_LOOKS

    def hold(self, time_s: float, *, is_whole: bool) -> None:
        """Its probe finds it where it was, so it is in view with no new fit."""
        self.lost_s = None
        if is_whole:
            self.held_s = None
        elif self.held_s is None:
            self.held_s = time_s

    def is_held_too_long(self, time_s: float) -> bool:
        """A cover that stays deserves a fit, which also tells it from a slight nudge."""
        return self.held_s is not None and time_s - self.held_s >= _LONGEST_HOLD_S

    def renew(self, tag: Detection, probe: Probe, probe_sway: complex) -> None:
        is_same_place = math.dist(tag.centre, self.tag.centre) < tag.side_px / 4
        self.cleanest_px = min(self.cleanest_px, self.tag.noise_px) if is_same_place else math.inf
        self.was_sure = self.is_sure
        self.tag, self.probe, self.probe_sway, self.lost_s = tag, probe, probe_sway, None
