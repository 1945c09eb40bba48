"""The array types of the vision code. Docstrings give the shapes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Picture = NDArray[Any]
"""8-bit pixels: (rows, columns, 3) in BGR order, or (rows, columns) of grey."""
Points = NDArray[np.complexfloating[Any, Any]]
"""Points in a plane as x + iy, so that turning and scaling are one multiplication."""


def as_points(pairs: ArrayLike) -> Points:
    """(..., 2) coordinates as (...) points."""
    coordinates = np.asarray(pairs, float)
    return np.asarray(coordinates[..., 0] + 1j * coordinates[..., 1])


def as_pairs(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def through(homography: Floats, points: Points) -> Points:
    """Points mapped by a (3, 3) homography."""
    across, down, shift = homography[0] + 1j * homography[1]
    depth = homography[2, 0] * points.real + homography[2, 1] * points.imag + homography[2, 2]
    mapped: Points = (across * points.real + down * points.imag + shift) / depth
    return mapped
