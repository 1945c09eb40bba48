"""One tag's place in the picture, and when it deserves another look."""

import math
from dataclasses import dataclass

from tablecam.vision.detection import Detection
from tablecam.vision.tracking.probes import Probe

_NOISY_SHARE = 1e-3  # of a tag's side; at this noise, averaging is worth its cost
_MOST_LOOKS = 8
_SOILED_RATIO, _SOILED_PX = 1.5, 0.005
_BACK_OFF_S, _LONGEST_WAIT_S = 0.1, 1.0
_MISSED_S = 4.0


@dataclass(eq=False)
class Watch:
    tag: Detection
    probe: Probe
    found_s: float
    fitted_s: float
    looks: int = 1
    """Since its probe last stirred."""
    lost_s: float | None = None
    cleanest_px: float = math.inf
    """The least noise that earlier fits had at this place."""
    was_sure: bool = False
    """Whether an earlier fit was beyond doubt."""

    @property
    def in_view(self) -> bool:
        return self.lost_s is None

    @property
    def is_noisy(self) -> bool:
        noise_px = self.tag.noise_px / math.sqrt(self.looks)
        return (
            not self.tag.doubtful and self.looks < _MOST_LOOKS and noise_px > _NOISY_SHARE * self.tag.side_px
        )

    def lost_for_s(self, time_s: float) -> float:
        return 0.0 if self.lost_s is None else time_s - self.lost_s

    def is_missed(self, time_s: float) -> bool:
        """Lost lately, and not mere clutter."""
        return 0 < self.lost_for_s(time_s) < _MISSED_S and (self.was_sure or not self.tag.doubtful)

    def may_have_cleared(self, time_s: float) -> bool:
        """A tag that fits worse than it did is partly covered, and its probe may miss the uncovering."""
        is_soiled = self.tag.noise_px > _SOILED_RATIO * self.cleanest_px + _SOILED_PX
        return is_soiled and time_s - self.fitted_s >= min(_BACK_OFF_S * self.looks, _LONGEST_WAIT_S)

    def renew(self, tag: Detection, probe: Probe) -> None:
        is_same_place = math.dist(tag.centre, self.tag.centre) < tag.side_px / 4
        self.cleanest_px = min(self.cleanest_px, self.tag.noise_px) if is_same_place else math.inf
        self.was_sure |= not self.tag.doubtful
        self.tag, self.probe, self.lost_s = tag, probe, None
