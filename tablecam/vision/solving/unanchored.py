"""A camera from the tags' own sizes and shapes, before any of them has a place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tablecam.vision.camera import AIM, POSE, ROTATION, CameraModel
from tablecam.vision.solving import guesses
from tablecam.vision.solving.adjustment import Prior, adjust
from tablecam.vision.solving.evidence import Squares, TagEvidence
from tablecam.vision.solving.solution import Solution

_FREE_TO_TURN_RADIANS = 1.0
_FREE_TO_SLIDE = 1.0  # focal lengths


def solve_unanchored(optics: CameraModel, marks: Sequence[TagEvidence], prior: Prior) -> Solution | None:
    """True in scale and shape, with an arbitrary origin and direction. None if no sized tag gives a start."""
    marks = [replace(mark, place=None) for mark in marks]
    fits = []
    for start in guesses.from_shapes(optics, marks, prior):
        # Nothing in the picture fixes the origin or the direction, so a loose prior does.
        mean, sigma = prior.mean.copy(), prior.sigma.copy()
        mean[POSE], sigma[ROTATION], sigma[AIM] = start[POSE], _FREE_TO_TURN_RADIANS, _FREE_TO_SLIDE
        fits.append(adjust(optics, marks, replace(prior, mean=mean, sigma=sigma), start))
    if not fits:
        return None
    solution = Solution.of(optics, marks, prior, min(fits, key=lambda fit: fit.cost))
    is_square = np.median(np.abs(Squares.seen_by(solution.camera, marks).stretch)) < 0.05
    return solution if is_square else None
