"""How far a reading lies, in pixels, from the picture of a tag of given place, height, heading and lean.

A tag is small, so its picture is an affine image of a square: a centre, a size, a turn and a stretch. With
points as x + iy, any linear map is `w -> a * w + b * conj(w)`: `a` scales and turns, and `b` stretches.
The reading is cast onto the level plane through the tag's middle, which needs the lens in one direction
only. The tag is projected onto that plane from the camera, and the difference is taken back to pixels.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from tablecam.vision.arrays import Floats, Points, as_points
from tablecam.vision.camera import CameraModel
from tablecam.vision.solving.evidence import CORE, TagEvidence, cores_of
from tablecam.vision.solving.priors import EDGE_BIAS

# A tag's own unknowns. Its lean is the sine of its slope, along x and along y.
X, Y, Z, HEADING, LEAN_X, LEAN_Y, LOG_SIZE = range(7)
TAG_UNKNOWNS = 7

# The residuals of one reading.
CENTRE_ROWS, SIZE_ROW, TURN_ROW, STRETCH_ROWS = slice(0, 2), 2, 3, slice(4, 6)
READING_ROWS = 6

_SCALE_WEIGHTS = CORE.conj() / (np.abs(CORE) ** 2).sum()
_LEAST_DEPTH_MM = 1.0


class Rays(NamedTuple):
    """(K, N) for K trial cameras and N readings. Slopes are millimetres sideways for each one down."""

    foot: Points
    camera_height_mm: Floats
    slope: Points
    """Of the ray through the tag's middle."""
    scale: Points
    stretch: Points
    """With `scale`, the map from the tag's own frame to slopes."""
    px_scale: Points
    px_stretch: Points
    """With `px_scale`, the map from slopes to pixels, turned so that the tag heads along +x."""
    edge_bias_px: Floats

    @classmethod
    def through(cls, model: CameraModel, parameters: Floats, readings: Sequence[TagEvidence]) -> Self:
        pixels = cores_of(readings)
        flat_slopes, positions = model.slopes(parameters, pixels.ravel())
        slopes = flat_slopes.reshape(len(parameters), -1, 4)
        scale, stretch = slopes @ _SCALE_WEIGHTS, slopes @ _SCALE_WEIGHTS.conj()
        upright = pixels if model.mirrored else pixels.conj()  # a picture's y points down
        upright = upright * np.exp(-1j * np.angle(upright @ _SCALE_WEIGHTS))[:, None]
        in_px, stretch_px = upright @ _SCALE_WEIGHTS, upright @ _SCALE_WEIGHTS.conj()
        determinant = np.maximum(np.abs(scale) ** 2 - np.abs(stretch) ** 2, 1e-18)
        for_each = np.ones(len(readings))
        return cls(
            foot=as_points(positions[:, None]) * for_each,
            camera_height_mm=positions[:, 2:] * for_each,
            slope=slopes.sum(axis=2) / 4,
            scale=scale,
            stretch=stretch,
            px_scale=(in_px * scale.conj() - stretch_px * stretch.conj()) / determinant,
            px_stretch=(stretch_px * scale - in_px * stretch) / determinant,
            edge_bias_px=parameters[:, [EDGE_BIAS]] * for_each,
        )

    def misfits_px(self, tags: Floats) -> Floats:
        """(..., K, N, READING_ROWS) for the (..., K, N, TAG_UNKNOWNS) tags that were read."""
        depth = np.maximum(self.camera_height_mm - tags[..., Z], _LEAST_DEPTH_MM)
        lean = tags[..., LEAN_X] + 1j * tags[..., LEAN_Y]
        side = np.exp(np.minimum(tags[..., LOG_SIZE], 20) + 1j * tags[..., HEADING]) / depth
        # A point that the lean raises seems further out along its ray, and the slope foreshortens the tag.
        shift = (self.slope - lean / 2) / 2
        off_centre = (tags[..., X] + 1j * tags[..., Y] - self.foot) / depth - self.slope
        off_scale = side * (1 + shift * lean.conj()) - self.scale
        off_stretch = side.conj() * shift * lean - self.stretch
        misfits = np.empty((*off_centre.shape, 3), complex)
        misfits[..., 0] = self.px_scale * off_centre + self.px_stretch * off_centre.conj()
        misfits[..., 1] = self.px_scale * off_scale + self.px_stretch * off_stretch.conj() + self.edge_bias_px
        misfits[..., 2] = self.px_scale * off_stretch + self.px_stretch * off_scale.conj()
        return misfits.view(float)


def headings(tags: Floats) -> Points:
    """(N,) directions in which (N, TAG_UNKNOWNS) leaning tags point, seen from straight above."""
    level, lean = np.exp(1j * tags[:, HEADING]), tags[:, LEAN_X] + 1j * tags[:, LEAN_Y]
    from_above = level - lean / 2 * (lean.conj() * level).real
    return np.asarray(from_above / np.abs(from_above))
