"""A simulated projector, and its light on the table. It shares no code with the aligner, so it is its truth.

A model catches the light as a prism up to its tag's height, and casts a shadow. Hands cast none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from tablecam.demo.camera import PICTURE, Box, SimulatedCamera
from tablecam.demo.canvas import DOUBLED, Light
from tablecam.demo.models import pieces_of
from tablecam.demo.simulated_model import SimulatedModel
from tablecam.demo.sprites import Card
from tablecam.geometry.plane import Point
from tablecam.vision.arrays import Floats, Picture

_GAMMA = 2.2
_DEFOCUS_PX = 0.9
_PINCUSHION = 0.003  # How far the picture's corners are out of place, over their distance from its centre.
_OVERSHOOT_MM = 60


@dataclass(frozen=True, eq=False)
class SimulatedProjector:
    position_mm: Floats
    projector_from_table: Floats
    focal_px: float
    shift_px: Floats
    """Where its axis meets its picture, which a projector's lens puts off centre."""
    size_px: tuple[int, int]
    brightness: float
    """Its white, over the room's own light."""
    darkest_level: int = 0
    """Raises the dark mat's share of its light, which is otherwise less than any real mat's."""

    @classmethod
    def covering(
        cls,
        size_mm: Point,
        position_mm: tuple[float, float, float],
        roll_deg: float = 0,
        brightness: float = 8,
        size_px: tuple[int, int] = (1920, 1080),
    ) -> Self:
        """Aimed at the middle of a table, and zoomed and shifted until its picture just covers it."""
        position = np.array(position_mm, float)
        forward = np.array([size_mm[0] / 2, size_mm[1] / 2, 0]) - position
        forward /= np.linalg.norm(forward)
        down = np.cross(forward, (1, 0, 0))
        down /= np.linalg.norm(down)
        roll = cv2.Rodrigues(np.radians([0, 0, roll_deg]))[0]
        rotation = np.asarray(roll @ np.array([np.cross(down, forward), down, forward]), float)
        corners = (
            np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.add(size_mm, 2 * _OVERSHOOT_MM) - _OVERSHOOT_MM
        )
        rays = (np.column_stack([corners, np.zeros(4)]) - position) @ rotation.T
        slopes = rays[:, :2] / rays[:, 2:]
        focal_px = float((size_px / np.ptp(slopes, axis=0)).min())
        shift_px = np.divide(size_px, 2) - focal_px * (slopes.min(axis=0) + slopes.max(axis=0)) / 2
        return cls(position, rotation, focal_px, shift_px, size_px, brightness)

    def bumped(self, turn_deg: tuple[float, float, float]) -> Self:
        """Turned about its own x, y and z."""
        turn = cv2.Rodrigues(np.radians(turn_deg))[0]
        return replace(self, projector_from_table=turn @ self.projector_from_table)

    def pixels_of(self, points_mm: Floats, height_mm: float = 0) -> Floats:
        """The pixels (..., 2) that light table points (..., 2). They count from the picture's corner."""
        rotation = self.projector_from_table.astype(points_mm.dtype)
        rays = points_mm @ rotation[:, :2].T + rotation @ ((0, 0, height_mm) - self.position_mm)
        ideal = rays[..., :2] / np.maximum(rays[..., 2:], 1) * self.focal_px + self.shift_px
        centre = np.divide(self.size_px, 2)
        outwards = np.minimum(((ideal - centre) ** 2).sum(axis=-1, keepdims=True) / (centre**2).sum(), 2)
        return np.asarray(centre + (ideal - centre) * (1 - _PINCUSHION * outwards))


class Beam:
    """One projector's light, as one camera sees it."""

    def __init__(self, projector: SimulatedProjector, camera: SimulatedCamera) -> None:
        self.projector, self._camera = projector, camera
        self.picture: Picture | None = None
        self._on_the_table = self._pixels_seen(PICTURE, 0)
        added = projector.brightness * (np.arange(256) / 255) ** _GAMMA
        self._gain_of_level = (
            np.clip(DOUBLED * ((1 + added) ** (1 / _GAMMA) - 1), 0, 255).round().astype(np.uint8)
        )
        self._gains: Picture = np.empty(0, np.uint8)
        self._light = self._gains
        self._stands: Sequence[SimulatedModel] = ()

    def light(self, picture: Picture, stands: Sequence[SimulatedModel]) -> Light:
        if picture is not self.picture or stands != self._stands:
            self._shine(picture, stands)
        return Light(self._light, self.projector.darkest_level)

    def _shine(self, picture: Picture, stands: Sequence[SimulatedModel]) -> None:
        if picture is not self.picture:
            self._gains = cv2.GaussianBlur(cv2.LUT(picture, self._gain_of_level), (5, 5), _DEFOCUS_PX)
        self.picture, self._stands = picture, stands
        self._light = self._cast(self._on_the_table)
        outlines = [(_outline_mm(stand), stand.tag_height_mm) for stand in stands]
        for outline_mm, height_mm in outlines:
            self._darken(outline_mm, height_mm)
        for outline_mm, height_mm in sorted(outlines, key=lambda each: each[1]):
            self._light_the_top(outline_mm, height_mm)

    def _darken(self, outline_mm: Floats, height_mm: float) -> None:
        """A model's shadow, and its walls."""
        *foot_mm, lamp_height_mm = self.projector.position_mm
        shadow_mm = foot_mm + (outline_mm - foot_mm) * lamp_height_mm / (lamp_height_mm - height_mm)
        base = self._camera.project(outline_mm, 0)
        for far_end in (self._camera.project(shadow_mm, 0), self._camera.project(outline_mm, height_mm)):
            cv2.fillConvexPoly(self._light, _hull(np.vstack([base, far_end])), (0, 0, 0))

    def _light_the_top(self, outline_mm: Floats, height_mm: float) -> None:
        top = self._camera.project(outline_mm, height_mm)
        box = Box.around(top).overlap(PICTURE)
        if not box.is_empty:
            is_top = np.zeros(box.shape, np.uint8)
            cv2.fillConvexPoly(is_top, _hull(top - box[:2]), (1,))
            lit = self._cast(self._pixels_seen(box, height_mm))
            self._light[box.within(PICTURE)][is_top > 0] = lit[is_top > 0]

    def _pixels_seen(self, box: Box, height_mm: float) -> Floats:
        """For each of the camera's pixels, the index of the projector's that lights it on a level plane."""
        pixels = self.projector.pixels_of(self._camera.table_map(box, height_mm), height_mm)
        return np.asarray(np.clip(pixels - 0.5, -10, 30_000), np.float32)

    def _cast(self, pixels: Floats) -> Picture:
        columns, rows = cv2.split(pixels)
        return cv2.remap(self._gains, columns, rows, cv2.INTER_LINEAR)


def _outline_mm(stand: SimulatedModel) -> Floats:
    card = Card(stand.tag_id, stand.tag_size_mm, stand.tag_height_mm)
    corners = np.vstack([card.outline_mm, *(piece.outline_mm for piece in pieces_of(stand))])
    return np.array(
        [stand.pose.to_world(corner) for corner in cv2.convexHull(corners.astype(np.float32))[:, 0]]
    )


def _hull(pixels: Floats) -> Picture:
    return cv2.convexHull(np.rint(pixels).astype(np.int32))
