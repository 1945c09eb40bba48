"""A known lens's pose from tags of known place: quick enough for every frame of a shaking camera."""

from collections.abc import Sequence

import numpy as np

from tablecam.vision.arrays import Floats, as_pairs
from tablecam.vision.camera import POSE, ZOOM, CameraModel
from tablecam.vision.solving.evidence import TagEvidence, cores_of, heights_of, places_of
from tablecam.vision.solving.robust import NUDGE, inverse

_MOST_STEPS = 15
_TAIL_DEGREES = 2.0
_SETTLED_SIGMAS = 0.1


def resect(model: CameraModel, tags: Sequence[TagEvidence], start: Floats, zoom_sigma: float = 0.0) -> Floats:
    """The parameters that put most tags on their places. Any may have moved. `zoom_sigma` frees the focus."""
    free = np.r_[POSE, ZOOM] if zoom_sigma else np.r_[POSE]
    nudges = np.vstack([np.zeros(len(start)), NUDGE * np.eye(len(start))[free]])
    pixels, heights_mm, places = cores_of(tags).ravel(), heights_of(tags).repeat(4), places_of(tags)
    sigmas_mm = np.array([max(tag.place_sigma_mm, 0.02) for tag in tags])
    zoom_weight = np.where(free == ZOOM, 1 / (zoom_sigma or 1) ** 2, 0)
    parameters = start.copy()
    for _ in range(_MOST_STEPS):
        centres = model.cast(parameters + nudges, pixels, heights_mm).reshape(len(nudges), -1, 4).mean(axis=2)
        misfits = (centres - places) / sigmas_mm
        squares = np.abs(misfits[0]) ** 2
        variance = max(float(np.median(squares)) / 2, 1)
        weights = ((_TAIL_DEGREES + 2) / (_TAIL_DEGREES * variance + squares)).repeat(2)
        jacobian = as_pairs((misfits[1:] - misfits[0]) / NUDGE).reshape(len(free), -1)
        gradient = (
            jacobian @ (weights * as_pairs(misfits[0]).ravel()) + zoom_weight * (parameters - start)[free]
        )
        step = inverse((jacobian * weights) @ jacobian.T + np.diag(zoom_weight)) @ gradient
        if not (np.abs(step) < 1).all():  # the tags do not fix a pose
            break
        parameters[free] -= step
        if step @ gradient < _SETTLED_SIGMAS**2 * len(free):
            break
    return parameters
