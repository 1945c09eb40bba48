"""A tag as it appears in a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablecam.vision.arrays import Flags, Floats, Picture, as_points

UNIT_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], np.float32)
"""A tag's corners in ArUco's order, with y down: top left, top right, bottom right, bottom left."""

CORE_SHARE = 0.75
_COVERED_SIDES = 0.4  # no other tag can have its centre this near

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


@dataclass(frozen=True, eq=False)
class Detection:
    id: int
    corners: Floats
    """(4, 2) pixels: the black square's corners, in the printed tag's own order."""
    mirrored: bool = False
    inverted: bool = False
    """Printed white on black."""
    trimmed: bool = False
    """Its margin is cut away, or is not the white of its cells."""
    noise_px: float = 0.1
    """The standard error of the centre, along each axis."""
    blur_px: float = 1.0
    doubtful: bool = False
    """So small, blurred or shaded that clutter could look the same. It needs other evidence."""
    misfit: float = 0.0
    """What its pattern left unexplained, as a share of the contrast."""
    shaded: bool = False
    """It was fitted allowing for a shadow's edge."""
    covered_share: float = 0.0
    """How much of the black square is hidden. Above zero, its size and tilt are partly presumed."""

    @cached_property
    def core(self) -> Floats:
        """(4, 2) pixels: the corners of a square `CORE_SHARE` as large, which is what gets measured.

        The pattern's edges surround these points, whereas its outer corners are extrapolated.
        """
        return transform(CORE_SHARE * UNIT_SQUARE, self._picture_from_tag)

    @cached_property
    def centre(self) -> tuple[float, float]:
        x, y = self._picture_from_tag[:2, 2].tolist()
        return (x, y)

    @cached_property
    def side_px(self) -> float:
        return side_of(self.corners)

    @cached_property
    def _picture_from_tag(self) -> Floats:
        return picture_from_tag(self.corners)

    def covers(self, pixel: tuple[float, float]) -> bool:
        return math.dist(self.centre, pixel) < _COVERED_SIDES * self.side_px


def are_covered(pixels: Floats, tags: Sequence[Detection]) -> Flags:
    """(N,): whether any of the tags `covers` each of (N, 2) pixels."""
    centres = np.array([complex(*tag.centre) for tag in tags])
    reaches_px = _COVERED_SIDES * np.array([tag.side_px for tag in tags])
    return np.asarray((np.abs(as_points(pixels)[:, None] - centres) < reaches_px).any(axis=1))


def picture_from_tag(corners: Floats) -> Floats:
    """The (3, 3) homography that takes `UNIT_SQUARE` to `corners`."""
    return np.asarray(cv2.getPerspectiveTransform(UNIT_SQUARE, corners.astype(np.float32)), float)


def transform(points: Floats, homography: Floats) -> Floats:
    """(N, 2) points through a (3, 3) homography."""
    mapped: Floats = points @ homography[:, :2].T + homography[:, 2]
    return mapped[:, :2] / mapped[:, 2:]


def side_of(corners: Floats) -> float:
    """The side of a square with the same area."""
    return math.sqrt(cv2.contourArea(corners.astype(np.float32)))


def is_inside(pixels: Floats, picture: Picture) -> bool:
    return bool((pixels >= 0).all() and (pixels < picture.shape[1::-1]).all())
