"""The simulated webcam's geometry. It shares no code with the tracker, so it can serve as its truth."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import cv2
import numpy as np

from tablecam.geometry.plane import Point
from tablecam.vision.arrays import Floats, Picture

WIDTH_PX, HEIGHT_PX = 1920, 1080
FOCAL_PX = 1400.0
CENTRE_PX = ((WIDTH_PX - 1) / 2, (HEIGHT_PX - 1) / 2)
BARREL_K1 = -0.05

_TILT_DEG, _ROLL_DEG = 11.0, 0.7
_VIEW_MARGIN_MM = 80.0
_MAP_STEP = 8
_MAX_RADIUS_SQUARED = 1.5  # Far outside the picture, the distortion polynomial would fold back into it.


class Box(NamedTuple):
    """Whole pixels, with `x1` and `y1` just outside."""

    x0: int
    y0: int
    x1: int
    y1: int

    @classmethod
    def around(cls, pixels: Floats) -> Self:
        (x0, y0), (x1, y1) = np.floor(pixels.min(axis=0)), np.ceil(pixels.max(axis=0))
        return cls(int(x0), int(y0), int(x1) + 1, int(y1) + 1)

    @property
    def shape(self) -> tuple[int, int]:
        return (self.y1 - self.y0, self.x1 - self.x0)

    @property
    def is_empty(self) -> bool:
        return self.x1 <= self.x0 or self.y1 <= self.y0

    def grown(self, by_px: int) -> "Box":
        return Box(self.x0 - by_px, self.y0 - by_px, self.x1 + by_px, self.y1 + by_px)

    def overlap(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def union(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def within(self, outer: "Box") -> tuple[slice, slice]:
        """The index of this box in an image that covers `outer`."""
        return (slice(self.y0 - outer.y0, self.y1 - outer.y0), slice(self.x0 - outer.x0, self.x1 - outer.x0))


PICTURE = Box(0, 0, WIDTH_PX, HEIGHT_PX)


@dataclass(frozen=True, eq=False)
class SimulatedCamera:
    camera_from_table: Floats
    position_mm: Floats

    @classmethod
    def over(cls, size_mm: Point) -> "SimulatedCamera":
        """A camera on a boom, a little to the near side, just high enough to see the whole table."""
        tilt, _ = cv2.Rodrigues(np.radians([180 - _TILT_DEG, 0, 0]))
        roll, _ = cv2.Rodrigues(np.radians([0, 0, _ROLL_DEG]))
        rotation = np.asarray(roll @ tilt, np.float64)
        aim = np.array([size_mm[0] / 2, size_mm[1] * 0.46, 0])
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.add(size_mm, 2 * _VIEW_MARGIN_MM)
        distance_mm = float(max(size_mm))
        for _ in range(8):
            camera = cls(rotation, aim - distance_mm * rotation[2])
            offsets = camera.project(corners - _VIEW_MARGIN_MM, 0) - CENTRE_PX
            distance_mm *= float(np.abs(offsets / CENTRE_PX).max())
        return camera

    def project(self, points_mm: Floats, height_mm: float | Floats) -> Floats:
        """The pixels (N,2) of table points (N,2) that are `height_mm` up."""
        points = np.column_stack([points_mm, np.broadcast_to(height_mm, len(points_mm))])
        rays = (points - self.position_mm) @ self.camera_from_table.T
        ideal = rays[:, :2] / rays[:, 2:]
        radius_squared = np.minimum((ideal**2).sum(axis=1, keepdims=True), _MAX_RADIUS_SQUARED)
        pixels: Floats = ideal * (1 + BARREL_K1 * radius_squared) * FOCAL_PX + CENTRE_PX
        return pixels

    def px_per_mm(self, at_mm: Point, height_mm: float = 0) -> float:
        depth_mm = (np.array([*at_mm, height_mm]) - self.position_mm) @ self.camera_from_table[2]
        return FOCAL_PX / float(depth_mm)

    def table_map(self, box: Box, height_mm: float = 0, samples_per_px: int = 1) -> Floats:
        """The table point (rows, columns, 2) that each sample of `box` sees on a level plane.

        Rays are traced on a coarse grid and interpolated, which is right to a hundredth of a pixel.
        """
        rows, columns = (side * samples_per_px for side in box.shape)
        step_px = _MAP_STEP / samples_per_px
        xs = box.x0 - 0.5 + (np.arange(-1, math.ceil(columns / _MAP_STEP) + 1) + 0.5) * step_px
        ys = box.y0 - 0.5 + (np.arange(-1, math.ceil(rows / _MAP_STEP) + 1) + 0.5) * step_px
        coarse = self._trace(np.stack(np.meshgrid(xs, ys), axis=-1), height_mm).astype(np.float32)
        fine: Picture = cv2.resize(coarse, None, fx=_MAP_STEP, fy=_MAP_STEP, interpolation=cv2.INTER_LINEAR)
        return fine[_MAP_STEP : _MAP_STEP + rows, _MAP_STEP : _MAP_STEP + columns]

    def _trace(self, pixels: Floats, height_mm: float) -> Floats:
        distorted = ideal = (pixels - CENTRE_PX) / FOCAL_PX
        for _ in range(5):
            ideal = distorted / (1 + BARREL_K1 * (ideal**2).sum(axis=-1, keepdims=True))
        rays = ideal @ self.camera_from_table[:2] + self.camera_from_table[2]
        reach = (height_mm - self.position_mm[2]) / rays[..., 2:]
        points: Floats = self.position_mm[:2] + reach * rays[..., :2]
        return points
