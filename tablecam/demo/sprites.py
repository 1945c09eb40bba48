"""Turns pieces and tags into patches of the camera's picture, with their shadows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tablecam.demo.bricks import STUD_RADIUS_MM, Colour, Piece, outward_normals, rectangle, shade
from tablecam.demo.camera import PICTURE, Box, SimulatedCamera
from tablecam.geometry.plane import Pose
from tablecam.vision.arrays import Floats, Picture

SHADOW_PER_MM = np.array([0.3, -0.38])
"""How far a point's shadow falls from it, for each millimetre of its height."""

_TO_LAMP = -SHADOW_PER_MM / np.hypot(*SHADOW_PER_MM)
_SAMPLES_PER_PX = 3
_FRACTION_BITS = 4
_SHADOW_BLUR_PX = 3
_SHADOW_DEPTH = 0.55
_INK, _PAPER = 24, 238
_TAG_CELLS, _CARD_CELLS = 6, 8


class Card(NamedTuple):
    """A printed tag, white margin and all, lying level at the middle of a model."""

    tag_id: int
    size_mm: float
    height_mm: float

    @property
    def outline_mm(self) -> Floats:
        half_mm = self.size_mm * _CARD_CELLS / _TAG_CELLS / 2
        return rectangle(-half_mm, half_mm, -half_mm, half_mm)


@dataclass(frozen=True, eq=False)
class Sprite:
    """What lies under it is multiplied by `shadow`, then by `clear`, and then `colour` is added."""

    box: Box
    colour: Picture
    clear: Picture
    shadow: Picture

    @classmethod
    def from_masks(cls, box: Box, colour: Picture, cover: Picture, shadow: Picture) -> "Sprite":
        clear, light = (cv2.cvtColor(cv2.bitwise_not(mask), cv2.COLOR_GRAY2BGR) for mask in (cover, shadow))
        return cls(box, colour, clear, light)


def paste(picture: Picture, box: Box, sprites: Sequence[Sprite]) -> None:
    """Draw sprites, lowest first, on a picture that covers `box`. Shadows fall on the table only."""
    patches = [
        (sprite, shared.within(sprite.box), shared.within(box))
        for sprite in sprites
        if not (shared := sprite.box.overlap(box)).is_empty
    ]
    for sprite, source, target in patches:
        picture[target] = cv2.multiply(picture[target], sprite.shadow[source], scale=1 / 255)
    for sprite, source, target in patches:
        behind = cv2.multiply(picture[target], sprite.clear[source], scale=1 / 255)
        picture[target] = cv2.add(behind, sprite.colour[source])


def draw_model(
    camera: SimulatedCamera, pose: Pose, pieces: Sequence[Piece], card: Card | None = None
) -> Sprite | None:
    """The sprite of a model, or None if it is out of the picture."""
    solids = sorted(pieces, key=lambda piece: piece.top_mm)
    if card:
        solids.append(Piece(card.outline_mm, card.height_mm, card.height_mm, (_PAPER,) * 3, studded=False))
    views = [_View.of(camera, pose, piece) for piece in solids]
    extent = np.concatenate([part for view in views for part in (view.bottom, view.top, view.shadow)])
    box = Box.around(extent).grown(3 * _SHADOW_BLUR_PX).overlap(PICTURE)
    if box.is_empty:
        return None
    painter = _Painter(camera, pose, box)
    for piece, view in zip(solids, views, strict=True):
        painter.paint_piece(piece, view)
    if card:
        painter.paint_tag(card)
    return painter.finish([view.shadow for view in views])


class _View(NamedTuple):
    """The pixels (N,2) of a piece's two faces, and of the corners of its shadow."""

    bottom: Floats
    top: Floats
    shadow: Floats

    @classmethod
    def of(cls, camera: SimulatedCamera, pose: Pose, piece: Piece) -> "_View":
        corners = _to_table(pose, np.concatenate([piece.outline_mm, piece.top_outline_mm]))
        heights = np.repeat([piece.bottom_mm, piece.top_mm], len(piece.outline_mm))
        bottom, top = np.split(camera.project(corners, heights), 2)
        return cls(bottom, top, camera.project(corners + heights[:, None] * SHADOW_PER_MM, 0))


class _Painter:
    """Paints from the lowest piece up, on a finer grid than the picture's so that edges come out smooth."""

    def __init__(self, camera: SimulatedCamera, pose: Pose, box: Box) -> None:
        self._camera, self._pose, self._box = camera, pose, box
        self._bgra = np.zeros((*(side * _SAMPLES_PER_PX for side in box.shape), 4), np.uint8)

    def paint_piece(self, piece: Piece, view: _View) -> None:
        bottom, top = self._samples(view.bottom), self._samples(view.top)
        facing = outward_normals(piece.outline_mm) @ _rotation(self._pose).T @ _TO_LAMP
        light = 0.62 + 0.2 * facing if piece.taper == 1 else 0.88 + 0.27 * facing
        walls = np.stack([bottom, np.roll(bottom, -1, axis=0), np.roll(top, -1, axis=0), top], axis=1)
        for wall, wall_light in zip(walls, light, strict=True):
            if cv2.contourArea(wall, oriented=True) < 0:
                self._fill(wall, shade(piece.colour, wall_light))
        self._fill(top, piece.colour)
        for start, end, lit in zip(top.tolist(), np.roll(top, -1, axis=0).tolist(), facing, strict=True):
            bevel = (*shade(piece.colour, 1.3 if lit > 0.2 else 0.55), 255)
            cv2.line(self._bgra, start, end, bevel, 2, shift=_FRACTION_BITS)
        self._paint_studs(piece)

    def paint_tag(self, card: Card) -> None:
        """Trace each sample's ray to the tag's plane, so that its edges are exact through the lens."""
        outline = self._camera.project(_to_table(self._pose, card.outline_mm * 0.9), card.height_mm)
        box = Box.around(outline).overlap(self._box)
        if box.is_empty:
            return
        # With texels as large as samples, linear interpolation gives each sample its share of ink.
        samples_per_mm = self._camera.px_per_mm(self._pose.at, card.height_mm) * _SAMPLES_PER_PX
        side = _TAG_CELLS * max(1, round(card.size_mm / _TAG_CELLS * samples_per_mm))
        dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100)
        ink = cv2.bitwise_not(dictionary.generateImageMarker(card.tag_id, side))
        ahead, port = _rotation(self._pose).T * side / card.size_mm
        axes = np.array([-port, -ahead])
        texel_from_table = np.column_stack([axes, (side - 1) / 2 - axes @ self._pose.at])
        texels = cv2.transform(self._camera.table_map(box, card.height_mm, _SAMPLES_PER_PX), texel_from_table)
        share = cv2.remap(ink, texels[..., 0], texels[..., 1], cv2.INTER_LINEAR)
        rows, columns = (
            slice(s.start * _SAMPLES_PER_PX, s.stop * _SAMPLES_PER_PX) for s in box.within(self._box)
        )
        darkening = cv2.convertScaleAbs(share, alpha=(_PAPER - _INK) / 255)
        patch = self._bgra[rows, columns]
        patch[:] = cv2.subtract(patch, cv2.merge([darkening, darkening, darkening, np.zeros_like(darkening)]))

    def finish(self, shadows: Sequence[Floats]) -> Sprite:
        bgra = cv2.resize(self._bgra, self._box.shape[::-1], interpolation=cv2.INTER_AREA)
        mask = np.zeros(self._box.shape, np.uint8)
        for corners in shadows:
            outline = cv2.convexHull(np.rint(corners - self._box[:2]).astype(np.int32))
            cv2.fillConvexPoly(mask, outline, (255 * _SHADOW_DEPTH,))
        shadow = cv2.GaussianBlur(mask, (0, 0), _SHADOW_BLUR_PX)
        colour = cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR)
        return Sprite.from_masks(self._box, colour, cv2.extractChannel(bgra, 3), shadow)

    def _paint_studs(self, piece: Piece) -> None:
        studs_mm = _to_table(self._pose, piece.studs_mm())
        if not len(studs_mm):
            return
        px_per_mm = self._camera.px_per_mm(self._pose.at, piece.top_mm)
        radius = round(STUD_RADIUS_MM * px_per_mm * _SAMPLES_PER_PX * 2**_FRACTION_BITS)
        # A shadow, a glint on the rim that faces the lamp, and the top.
        for towards_lamp_mm, light, scale in ((-1.2, 0.55, 1.0), (0.3, 1.45, 0.95), (-0.3, 1.06, 0.8)):
            centres = self._camera.project(studs_mm + towards_lamp_mm * _TO_LAMP, piece.top_mm)
            colour = (*shade(piece.colour, light), 255)
            for centre in self._samples(centres).tolist():
                cv2.circle(
                    self._bgra, centre, round(radius * scale), colour, cv2.FILLED, shift=_FRACTION_BITS
                )

    def _fill(self, outline: NDArray[np.int32], colour: Colour) -> None:
        cv2.fillConvexPoly(self._bgra, outline, (*colour, 255), shift=_FRACTION_BITS)

    def _samples(self, pixels: Floats) -> NDArray[np.int32]:
        samples = (pixels - self._box[:2] + 0.5) * _SAMPLES_PER_PX - 0.5
        return np.asarray(np.rint(samples * 2**_FRACTION_BITS), np.int32)


def _rotation(pose: Pose) -> Floats:
    cos, sin = math.cos(math.radians(pose.heading_deg)), math.sin(math.radians(pose.heading_deg))
    return np.array([[cos, -sin], [sin, cos]])


def _to_table(pose: Pose, local_mm: Floats) -> Floats:
    points: Floats = local_mm @ _rotation(pose).T + pose.at
    return points
