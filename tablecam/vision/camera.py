"""A solved camera: between pixels and the table.

A point P on the table is at R (P - position) in the camera's frame. The lens bends that ray to a point of
the image plane, and its pixel is `matrix * (point * exp(zoom) + centre)`.
"""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tablecam.vision.arrays import Floats, Points, as_pairs, as_points, through
from tablecam.vision.distortion import CalibratedDistortion, EstimatedDistortion
from tablecam.vision.lens import Lens

# A camera is a vector of parameters. Its position is given by a pivot on the table: AIM is where that appears
# and RANGE how large, so neither changes with ZOOM. From overhead, focal length and distance trade off, and
# this keeps that valley straight.
ROTATION = slice(0, 3)  # OpenCV's rotation vector
AIM = slice(3, 5)
RANGE = 5
ZOOM = 6  # the log of the focal length over the lens file's, or over a usual one
CENTRE = slice(7, 9)  # in focal lengths
DISTORTION = slice(9, 14)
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
        fisheye: bool = False,
    ) -> None:
        """`fisheye` is the kind of lens to estimate, if there is no lens file."""
        self.fisheye, self.pivot_mm = fisheye, pivot_mm
        self.size, self.lens, self.mirrored = size, lens and lens.for_size(*size), mirrored
        self._pivot = np.array([pivot_mm.real, pivot_mm.imag, 0])
        self._distortion = CalibratedDistortion(lens) if lens else EstimatedDistortion(fisheye=fisheye)
        self.diagonal_px = float(np.hypot(*size))
        if self.lens:
            self._matrix = np.array(self.lens.camera_matrix)
        else:
            focal, (x, y) = _USUAL_FOCAL_DIAGONALS * self.diagonal_px, np.subtract(size, 1) / 2
            self._matrix = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
        self._inverse_matrix = np.linalg.inv(self._matrix)

    def about(self, pivot_mm: complex) -> "CameraModel":
        """The same camera with another pivot, which should be in its view."""
        return CameraModel(
            self.size, self.lens, mirrored=self.mirrored, pivot_mm=pivot_mm, fisheye=self.fisheye
        )

    def as_lens(self, parameters: Floats) -> Lens:
        """The lens file, or the estimated lens in the form of one."""
        if self.lens:
            return self.lens
        assert isinstance(self._distortion, EstimatedDistortion)
        focal = float(self._matrix[0, 0] * np.exp(parameters[ZOOM]))
        centre = complex(through(self._matrix, as_points(parameters[CENTRE])))
        return Lens(
            width=self.size[0],
            height=self.size[1],
            model="fisheye" if self.fisheye else "pinhole",
            camera_matrix=((focal, 0, centre.real), (0, focal, centre.imag), (0, 0, 1)),
            dist_coeffs=self._distortion.coefficients(parameters[DISTORTION]),
        )

    def rays(self, parameters: Floats, pixels: Points) -> tuple[Points, Floats]:
        """(K, N) rays in the frames of (K, PARAMETERS) cameras, through (N,) pixels."""
        each = parameters.T[..., None]
        x, y = each[CENTRE]
        image = (through(self._inverse_matrix, pixels) - (x + 1j * y)) * np.exp(-each[ZOOM])
        sideways, forward = self._distortion.rays(image, each[DISTORTION])
        return -sideways.conj() if self.mirrored else sideways, forward

    def slopes(self, parameters: Floats, pixels: Points) -> tuple[Points, Floats]:
        """(K, N): how far those rays go sideways for each millimetre down; and the (K, 3) positions."""
        sideways, forward = self.rays(parameters, pixels)
        rotations, positions = self.poses(parameters)
        in_camera = np.stack([sideways.real, sideways.imag, forward], axis=1)
        x, y, z = (rotations.transpose(0, 2, 1) @ in_camera).swapaxes(0, 1)
        return (x + 1j * y) / np.maximum(-z, _HORIZON_SLOPE), positions

    def cast(self, parameters: Floats, pixels: Points, heights_mm: Floats) -> Points:
        """(K, N): where those rays meet the planes at (N,) heights. Rays that miss land very far away."""
        slopes, positions = self.slopes(parameters, pixels)
        places: Points = as_points(positions[:, None]) + (positions[:, 2:] - heights_mm) * slopes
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
    model: CameraModel
    parameters: Floats
    residual_homography: Floats = field(default_factory=lambda: np.eye(3))
    """A homography of the table, near the identity, that takes the anchors onto their stated places."""

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of its pictures."""
        return self.model.size

    @cached_property
    def position_mm(self) -> tuple[float, float, float]:
        x, y, z = self.model.poses(self.parameters[None])[1][0].tolist()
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
        places = self.model.cast(self.parameters[None], pixels.ravel(), heights).reshape(pixels.shape)
        return through(self.residual_homography, places) if landed else places

    def project(self, places: Points, heights_mm: Floats) -> Points:
        """The inverse of `cast`."""
        heights = np.broadcast_to(heights_mm, places.shape).ravel()
        unlanded = through(np.linalg.inv(self.residual_homography), places.ravel())
        return self.model.project(self.parameters, unlanded, heights).reshape(places.shape)
