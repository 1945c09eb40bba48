"""A solved camera: between pixels and the table."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tablecam.vision.arrays import Floats, Points, as_pairs, as_points, through
from tablecam.vision.distortion import CalibratedDistortion, EstimatedDistortion
from tablecam.vision.lens import Lens

# A camera is a vector of parameters. AIM is where the pivot appears and RANGE how large, so neither changes
# with ZOOM: from overhead, focal length and distance trade off, and this keeps that valley straight.
ROTATION, AIM, RANGE, ZOOM, CENTRE, DISTORTION = slice(0, 3), slice(3, 5), 5, 6, slice(7, 9), slice(9, 14)
POSE = slice(0, 6)
PARAMETERS = 14

_USUAL_FOCAL_DIAGONALS = 0.65  # a 75 degree view
_HORIZON_SLOPE = 1e-3
_FURTHEST_HEIGHTS = 100


class CameraModel:
    """What is fixed about a camera: its picture size, its lens file if any, and whether it mirrors."""

    def __init__(
        self,
        size: tuple[int, int],
        lens: Lens | None = None,
        *,
        mirrored: bool = False,
        pivot_mm: complex = 0,
    ) -> None:
        self.size, self.lens, self.mirrored = size, lens and lens.for_size(*size), mirrored
        self._pivot = np.array([pivot_mm.real, pivot_mm.imag, 0])
        self._distortion = CalibratedDistortion(lens) if lens else EstimatedDistortion()
        self.diagonal_px = float(np.hypot(*size))
        if self.lens:
            self._matrix = np.array(self.lens.camera_matrix)
        else:
            focal, (x, y) = _USUAL_FOCAL_DIAGONALS * self.diagonal_px, np.subtract(size, 1) / 2
            self._matrix = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
        self._inverse_matrix = np.linalg.inv(self._matrix)

    def rays(self, parameters: Floats, pixels: Points) -> tuple[Points, Floats]:
        """(K, N) rays in the frames of (K, PARAMETERS) cameras, through (N,) pixels."""
        each = parameters.T[..., None]
        x, y = each[CENTRE]
        image = (through(self._inverse_matrix, pixels) - (x + 1j * y)) * np.exp(-each[ZOOM])
        sideways, forward = self._distortion.rays(image, each[DISTORTION])
        return -sideways.conj() if self.mirrored else sideways, forward

    def cast(self, parameters: Floats, pixels: Points, heights_mm: Floats) -> Points:
        """(K, N): where those rays meet the planes at (N,) heights. Rays that miss land very far away."""
        sideways, forward = self.rays(parameters, pixels)
        rotations, positions = self.poses(parameters)
        in_camera = np.stack([sideways.real, sideways.imag, forward], axis=1)
        x, y, z = (rotations.transpose(0, 2, 1) @ in_camera).swapaxes(0, 1)
        reach = (positions[:, 2:] - heights_mm) / np.maximum(-z, _HORIZON_SLOPE)
        places: Points = as_points(positions[:, None]) + reach * (x + 1j * y)
        return places

    def project(self, parameters: Floats, places: Points, heights_mm: Floats) -> Points:
        """(N,) pixels of (N,) places, for one camera."""
        (rotation,), (position,) = self.poses(parameters[None])
        x, y, z = rotation @ (np.stack([places.real, places.imag, heights_mm]) - position[:, None])
        image = self._distortion.image((-x if self.mirrored else x) + 1j * y, z, parameters[DISTORTION])
        return through(self._matrix, image * np.exp(parameters[ZOOM]) + complex(*parameters[CENTRE]))

    def poses(self, parameters: Floats) -> tuple[Floats, Floats]:
        """(K, 3, 3) rotations from table to camera, and the cameras' (K, 3) positions over the table."""
        rotations = np.array([cv2.Rodrigues(row)[0] for row in parameters[:, ROTATION]])
        towards_pivot = np.column_stack([parameters[:, AIM], np.exp(parameters[:, ZOOM])])
        pivots = towards_pivot * np.exp(parameters[:, [RANGE]])
        return rotations, self._pivot - (pivots[:, None] @ rotations)[:, 0]

    def posed(self, parameters: Floats, rvec: ArrayLike, tvec: ArrayLike) -> Floats | None:
        """`parameters` with OpenCV's pose. None if that camera is under the table or looks away."""
        rotation, translation = np.ravel(rvec), np.ravel(tvec)
        matrix = cv2.Rodrigues(rotation)[0]
        pivot = matrix @ self._pivot + translation
        if not (pivot[2] > 0 and (matrix.T @ translation)[2] < 0):
            return None
        distance = pivot[2] / np.exp(parameters[ZOOM])
        return np.array([*rotation, *pivot[:2] / distance, np.log(distance), *parameters[ZOOM:]])


@dataclass(frozen=True, eq=False)
class Camera:
    optics: CameraModel
    parameters: Floats
    residual_homography: Floats = field(default_factory=lambda: np.eye(3))
    """A homography of the table, near the identity, that takes the anchors onto their stated places."""

    @cached_property
    def position_mm(self) -> tuple[float, float, float]:
        x, y, z = self.optics.poses(self.parameters[None])[1][0].tolist()
        return (x, y, z)

    def table_from_pixels(self, pixels: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """(N, 2) places of (N, 2) pixels, at one height or (N,). NaN for a pixel above the horizon."""
        places = self.cast(as_points(np.reshape(pixels, (-1, 2))), np.asarray(height_mm, float), landed=False)
        *foot, height = self.position_mm
        in_reach = np.abs(places - complex(*foot)) < _FURTHEST_HEIGHTS * height
        return np.where(in_reach[:, None], as_pairs(through(self.residual_homography, places)), np.nan)

    def pixels_from_table(self, points_mm: ArrayLike) -> Floats:
        """(N, 2) pixels of (N, 3) points: x, y and height."""
        points = np.reshape(np.asarray(points_mm, float), (-1, 3))
        return as_pairs(self.project(as_points(points), points[:, 2]))

    def cast(self, pixels: Points, heights_mm: Floats, *, landed: bool = True) -> Points:
        """The places of pixels of any shape, at heights that broadcast to it."""
        heights = np.broadcast_to(heights_mm, pixels.shape).ravel()
        places = self.optics.cast(self.parameters[None], pixels.ravel(), heights).reshape(pixels.shape)
        return through(self.residual_homography, places) if landed else places

    def project(self, places: Points, heights_mm: Floats) -> Points:
        """The inverse of `cast`."""
        heights = np.broadcast_to(heights_mm, places.shape).ravel()
        unlanded = through(np.linalg.inv(self.residual_homography), places.ravel())
        return self.optics.project(self.parameters, unlanded, heights).reshape(places.shape)
