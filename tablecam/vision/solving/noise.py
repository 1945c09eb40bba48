"""How untidy a table is. Each kind of residual has a scale on its stated noise, which the fit learns.

So level tags on a flat table are used to the full, and leaning ones on a sagging table are allowed for.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tablecam.vision.arrays import Floats


class Group(IntEnum):
    FIXED = 0
    AXES = 1
    """The coordinates of anchors that define the origin and the x axis."""
    PLACES = 2
    CENTRES = 3
    ANCHOR_SHAPES = 4
    STAND_SHAPES = 5
    STAND_SIZES = 6
    SMALL_SIZES = 7
    """Of tags so small that a thin margin blurs into their outer edge."""
    LEAN = 8
    CURL = 9
    HEIGHTS = 10
    SAG = 11
    PRINT = 12
    """The printer's scale. It opens wide, or a shrunken page would be blamed on places and heights."""
    HEIGHT_OFFSET = 13
    """Counts only towards errors: in a fit it would take up the bias of small tags' sizes."""


class Scale(NamedTuple):
    least: float
    usual: float
    most: float
    opening: float
    """While the cameras are still rough."""
    cautious: float
    """The least that is assumed for stating errors: a fit can look tidy by luck."""


GROUPS = {
    Group.FIXED: Scale(least=1, usual=1, most=1, opening=1, cautious=1),
    Group.AXES: Scale(least=0.2, usual=0.2, most=0.2, opening=0.2, cautious=1),
    Group.PLACES: Scale(least=1, usual=1.5, most=300, opening=4, cautious=1),
    Group.CENTRES: Scale(least=1, usual=2, most=12, opening=40, cautious=2),
    Group.ANCHOR_SHAPES: Scale(least=1, usual=2, most=100, opening=6, cautious=1),
    Group.STAND_SHAPES: Scale(least=1, usual=2, most=30, opening=5, cautious=1),
    Group.STAND_SIZES: Scale(least=1, usual=2, most=30, opening=5, cautious=1),
    Group.SMALL_SIZES: Scale(least=1, usual=3, most=30, opening=8, cautious=1.5),
    Group.LEAN: Scale(least=0.005, usual=1, most=3, opening=1, cautious=0.1),
    Group.CURL: Scale(least=0.02, usual=1, most=5, opening=1, cautious=0.2),
    Group.HEIGHTS: Scale(least=0.15, usual=1, most=60, opening=5, cautious=1),
    Group.SAG: Scale(least=0.02, usual=1, most=5, opening=1, cautious=0.5),
    Group.PRINT: Scale(least=1, usual=1, most=1, opening=30, cautious=1),
    Group.HEIGHT_OFFSET: Scale(least=0.02, usual=0.02, most=0.02, opening=0.02, cautious=1),
}
_LEAST, _USUAL, _MOST, OPENING_SCALES, CAUTIOUS_SCALES = np.array([GROUPS[group] for group in Group], float).T
_LOG_SPREAD = 1.6  # one table in three is over five times as tidy, or as untidy, as usual


def rescaled(scales: Floats, squares: Floats, freedom: Floats) -> Floats:
    """One Newton step to the likeliest scales, from each group's sum of squares and degrees of freedom."""
    slope = squares - freedom - np.log(scales / _USUAL) / _LOG_SPREAD**2
    curvature = squares + freedom + 1 / _LOG_SPREAD**2
    return np.asarray(np.clip(scales * np.exp(slope / curvature), _LEAST, _MOST))


def log_prior(scales: Floats) -> float:
    return -float((np.log(scales / _USUAL) ** 2).sum()) / (2 * _LOG_SPREAD**2)
