"""The table's top, which sags between its legs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tablecam.vision.arrays import Floats, Points

SAG_TERMS = 2
_USUAL_SAG_SHARES = np.array([2e-3, 5e-4])  # of the length and of the width: tables sag along their length
_LONGEST_SPAN_MM = 2500.0  # a longer table has more legs
_FURTHEST = 1.3  # half-lengths from the middle, beyond which a parabola says nothing


@dataclass(frozen=True)
class Surface:
    """One parabola along the anchors' rectangle and one across it. Both are zero at its corners."""

    middle: complex
    along: complex
    """The direction of the longer side."""
    half_length_mm: float
    half_width_mm: float

    @classmethod
    def spanning(cls, places: Points) -> Self:
        """The smallest rectangle around the anchors that has a side parallel to a line between two."""
        lines = (places[:, None] - places).ravel()
        directions = np.append(lines[lines != 0] / np.abs(lines[lines != 0]), 1)
        turned = places / directions[:, None]
        lengths, widths = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
        best = np.argmin(np.where(lengths >= widths, (lengths + 1) * (widths + 1), np.inf))
        corner = complex(turned[best].real.min(), turned[best].imag.min())
        half = complex(lengths[best], widths[best]) / 2
        along = complex(directions[best])
        return cls((corner + half) * along, along, max(half.real, 1), max(half.imag, 1))

    @classmethod
    def flat(cls) -> Self:
        return cls(0, 1, 1e-3, 1e-3)

    @property
    def usual_sag_mm(self) -> Floats:
        spans_mm = np.minimum([2 * self.half_length_mm, 2 * self.half_width_mm], _LONGEST_SPAN_MM)
        return np.asarray(_USUAL_SAG_SHARES * spans_mm)

    def rises(self, places: Points) -> Floats:
        """(N, SAG_TERMS): the surface's height at each place, for a millimetre of each sag."""
        return self._from_middle(places) ** 2 - 1

    def slopes(self, places: Points) -> Points:
        """(N, SAG_TERMS): its gradient."""
        per_mm = np.array([1 / self.half_length_mm, 1j / self.half_width_mm]) * self.along
        return np.asarray(2 * self._from_middle(places) * per_mm)

    def _from_middle(self, places: Points) -> Floats:
        offsets = (places - self.middle) / self.along
        shares = np.column_stack([offsets.real / self.half_length_mm, offsets.imag / self.half_width_mm])
        return np.asarray(np.clip(shares, -_FURTHEST, _FURTHEST))
