"""A player's hand: it reaches in, carries a stand and withdraws."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.demo.bricks import Colour, colour_of, shade
from tablecam.demo.camera import PICTURE, Box, SimulatedCamera
from tablecam.demo.simulated_model import SimulatedModel
from tablecam.demo.sprites import SHADOW_PER_MM, Sprite
from tablecam.geometry.plane import Point, Pose, advance, turn_deg

_REACH_S, _LINGER_S, _WITHDRAW_S = 0.2, 0.15, 0.25
_SHORTEST_CARRY_S, _LONGEST_CARRY_S = 0.15, 0.6
_SPEED_MM_PER_S = 700
_SKIN, _SLEEVE = colour_of("#d9a583"), colour_of("#44566e")


@dataclass(frozen=True)
class Carry:
    """One stand's way from `start` to `end`. The hand takes hold of it at `grip_s`."""

    start: Pose
    end: Pose
    grip_s: float
    arm_deg: float

    @classmethod
    def begin(cls, start: Pose, end: Pose, now_s: float, size_mm: Point) -> "Carry":
        """The arm comes over the nearer long edge, slanting in from the middle, away from the anchors."""
        slant_deg = 14 if start.at[0] > size_mm[0] / 2 else -14
        arm_deg = 270 - slant_deg if start.at[1] < size_mm[1] / 2 else 90 + slant_deg
        return cls(start, end, now_s + _REACH_S, arm_deg)

    def redirected(self, end: Pose, now_s: float) -> "Carry":
        return replace(self, start=self.pose(now_s), end=end, grip_s=max(now_s, self.grip_s))

    @property
    def arrival_s(self) -> float:
        duration_s = math.dist(self.start.at, self.end.at) / _SPEED_MM_PER_S
        return self.grip_s + min(max(duration_s, _SHORTEST_CARRY_S), _LONGEST_CARRY_S)

    @property
    def finish_s(self) -> float:
        return self.arrival_s + _LINGER_S + _WITHDRAW_S

    def pose(self, now_s: float) -> Pose:
        if now_s >= self.arrival_s:
            return self.end
        # Fastest at first, so that a drag, which redirects it all the time, does not lag.
        done = 1 - (1 - max(now_s - self.grip_s, 0) / (self.arrival_s - self.grip_s)) ** 2
        (x0, y0), (x1, y1) = self.start.at, self.end.at
        heading_deg = self.start.heading_deg + done * turn_deg(self.start.heading_deg, self.end.heading_deg)
        return Pose((x0 + done * (x1 - x0), y0 + done * (y1 - y0)), heading_deg)

    def withdrawn(self, now_s: float) -> float:
        """0 while the hand holds the stand, 1 when it is away."""
        return max((self.grip_s - now_s) / _REACH_S, 1 - (self.finish_s - now_s) / _WITHDRAW_S, 0)


class _Limb(NamedTuple):
    """A rounded bar. Its ends are (towards the elbow, sideways, up) from the fingertips, in millimetres."""

    start: tuple[float, float, float]
    end: tuple[float, float, float]
    width_mm: float
    colour: Colour = _SKIN


_LIMBS = [
    _Limb((58, -44, 8), (84, -36, 30), 15),
    _Limb((34, -40, 6), (76, -24, 34), 17),
    _Limb((10, -30, 2), (40, -24, 26), 17),
    _Limb((40, -24, 26), (76, -8, 36), 19),
    _Limb((0, -12, 0), (34, -6, 28), 17),
    _Limb((34, -6, 28), (74, 10, 38), 19),
    _Limb((8, 26, 0), (50, 44, 14), 19),
    _Limb((50, 44, 14), (112, 18, 34), 25),
    _Limb((96, -8, 38), (122, -4, 42), 70),
    _Limb((130, -2, 44), (230, 0, 62), 54),
    _Limb((240, 0, 64), (560, 0, 110), 76, _SLEEVE),
    _Limb((560, 0, 110), (1100, 0, 150), 88, _SLEEVE),
]


def draw_hand(
    camera: SimulatedCamera, stand: SimulatedModel, arm_deg: float, withdrawn: float
) -> Sprite | None:
    """The sprite of a hand that pinches `stand` beside its tag, or None if it is out of the picture."""
    fingertips = Pose(advance(stand.at_mm, arm_deg, stand.tag_size_mm + 16 + 400 * withdrawn**2), arm_deg)
    ends = [end for limb in _LIMBS for end in (limb.start, limb.end)]
    points_mm = np.array([fingertips.to_world(end[:2]) for end in ends])
    heights_mm = np.array([end[2] for end in ends]) + stand.tag_height_mm
    pixels = camera.project(points_mm, heights_mm)
    shadow_pixels = camera.project(points_mm + heights_mm[:, None] * SHADOW_PER_MM, 0)
    px_per_mm = camera.px_per_mm(stand.at_mm, stand.tag_height_mm + 60)
    box = (
        Box.around(np.concatenate([pixels, shadow_pixels])).grown(round(50 * px_per_mm) + 12).overlap(PICTURE)
    )
    if box.is_empty:
        return None

    colour = np.zeros((*box.shape, 3), np.uint8)
    cover, shadow = np.zeros((2, *box.shape), np.uint8)
    bars, shadows = (
        np.rint(p - box[:2]).astype(int).reshape(-1, 2, 2).tolist() for p in (pixels, shadow_pixels)
    )
    for limb, bar, (start, end) in zip(_LIMBS, bars, shadows, strict=True):
        cv2.line(cover, bar[0], bar[1], (255,), round(limb.width_mm * px_per_mm))
        cv2.line(shadow, start, end, (95,), round(limb.width_mm * px_per_mm))
    for material in (_SKIN, _SLEEVE):
        # Ever narrower and lighter strokes make the limbs look round.
        for width, light in ((1.0, 0.72), (0.84, 0.86), (0.62, 0.96), (0.32, 1.03)):
            for limb, (start, end) in zip(_LIMBS, bars, strict=True):
                if limb.colour == material:
                    cv2.line(
                        colour,
                        start,
                        end,
                        shade(material, light),
                        max(round(limb.width_mm * px_per_mm * width), 1),
                    )
    return Sprite.from_masks(
        box, cv2.blur(colour, (5, 5)), cv2.blur(cover, (5, 5)), cv2.blur(shadow, (21, 21))
    )
