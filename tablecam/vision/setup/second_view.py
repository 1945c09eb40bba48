"""Whether two views measured a stand's height safely, and from where to take another if not."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from tablecam.vision.arrays import as_points
from tablecam.vision.solving.agreement import Agreed
from tablecam.vision.solving.bundle import PRINT_SCALE, STAND_SCALE
from tablecam.vision.solving.evidence import Readings, first_of
from tablecam.vision.solving.solution import Solution

Lack = Literal["unseen", "one view", "same direction", "moved"]

_WORST_HEIGHT_ERROR_MM = 10.0  # a brick: beyond that, counting bricks is better
_SIZE_SLACK, _SIZE_SIGMAS = 0.004, 3.5
_WORST_SIDE_ERROR_PX = 0.4
_ANOTHER_SIZE = 0.15  # printed sizes differ by a fifth or more
_STANDING_BACK_MM, _PHONE_HEIGHT_MM = 400.0, 900.0  # from the anchors, and above the table
_AMPLE_PARALLAX = 1.0
_SIDES = (-1j, 1j, -1, 1)


def lack_of(solution: Solution, tag: Readings, agreed: Agreed) -> Lack | None:
    placement = agreed.placement
    if len(tag) < 2:
        return "one view"
    if len(agreed.readings) < 2:
        return "moved" if all(reading.is_clear for reading in tag.values()) else "one view"
    if not placement.is_triangulated or placement.height_error_mm > _WORST_HEIGHT_ERROR_MM:
        return "same direction"
    # A stand that slid along the line between the cameras seems to be at another height, and of another size.
    if stated_mm := first_of(tag).size_mm:
        printed = solution.rig.shared[[PRINT_SCALE, STAND_SCALE]].sum()
        off_size = abs(math.log(placement.size_mm / stated_mm) - printed)
        # Several that slid would teach the fit that sizes are noisy, and so hide each other.
        largest_px = max(reading.side_px for reading in tag.values())
        noise = min(_SIZE_SIGMAS * placement.size_sigma, _WORST_SIDE_ERROR_PX / largest_px)
        if _SIZE_SLACK + noise < off_size < _ANOTHER_SIZE:
            return "moved"
    return None


def where_to_stand(solution: Solution, lacking: Sequence[Agreed]) -> complex:
    """The middle of the side from which these stands are nearest, and seen most differently."""
    surface = solution.rig.table.surface
    half = complex(surface.half_length_mm, surface.half_width_mm)
    targets = [(tag.placement.place, list(tag.readings)) for tag in lacking]

    def beside(side: complex) -> complex:
        reach = half + _STANDING_BACK_MM * (1 + 1j)
        return surface.middle + surface.along * complex(side.real * reach.real, side.imag * reach.imag)

    def worth(spot: complex) -> float:
        total = 0.0
        for place, names in targets or [(surface.middle, list(solution.cameras))]:
            positions = np.array([solution.cameras[name].position_mm for name in names])
            slopes = (place - as_points(positions)) / positions[:, 2]
            parallax = float(np.abs((place - spot) / _PHONE_HEIGHT_MM - slopes).min())
            total += min(parallax, _AMPLE_PARALLAX) / math.hypot(abs(place - spot), _PHONE_HEIGHT_MM)
        return total

    return max(map(beside, _SIDES), key=worth)
