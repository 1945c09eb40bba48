"""Angles in steps of 45 degrees, and rounding as players do it."""

import math

from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import turn_deg

STEP_DEG = 45


def nearest(value: float) -> int:
    """The nearest whole number. A half rounds up."""
    return math.floor(value + 0.5 + EPSILON)


def steps_between(from_deg: float, to_deg: float) -> int:
    return nearest(abs(turn_deg(from_deg, to_deg)) / STEP_DEG)


def bend_steps(bend_deg: float) -> int:
    """Any bend at all counts as a step."""
    return max(1, nearest(abs(bend_deg) / STEP_DEG)) if bend_deg else 0


def step_edges(heading_deg: float) -> list[float]:
    """The directions, in [0, 360), at which the steps from a heading change."""
    return [(heading_deg + STEP_DEG * (step + 0.5)) % 360 for step in range(360 // STEP_DEG)]
