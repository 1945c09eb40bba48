"""Synthetic tables with known answers. OpenCV does the projecting, not the tracker's own model."""

import math
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Self

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.lens import Lens
from tablecam.vision.table import Table

GAMMA = 2.2
INK, PAPER, TABLE = 0.05, 0.75, 0.2


@dataclass(frozen=True)
class Tag:
    id: int
    x_mm: float
    y_mm: float
    heading_deg: float = 0.0
    size_mm: float = 36.0
    height_mm: float = 0.0
    inverted: bool = False
    lean: complex = 0
    """The direction on the table in which it rises, as long as its slope."""
    curl_mm: float = 0.0
    """How far its left and right edges are lifted."""
    margin_cells: float = 1.0

    def points(self, local: Floats) -> Floats:
        """(N, 3) from (N, 2) in sides, x to the printed tag's right and y down."""
        angle = math.radians(self.heading_deg)
        right, down = (math.sin(angle), -math.cos(angle)), (-math.cos(angle), -math.sin(angle))
        level = self.size_mm * local @ np.array([right, down])
        uphill = np.array([self.lean.real, self.lean.imag])
        rises_mm = level @ uphill
        places = np.add((self.x_mm, self.y_mm), level) - np.outer(rises_mm, uphill) / 2
        return np.column_stack([places, self.height_mm + rises_mm + self.curl_mm * (2 * local[:, 0]) ** 2])


@dataclass(frozen=True)
class Plate:
    """A flat piece of plastic: a hull under a tag, or a wing over one."""

    outline: tuple[tuple[float, float], ...]
    """In the frame of `tag`, as for `Tag.points`."""
    tag: Tag
    lift_mm: float
    reflectance: float

    @property
    def height_mm(self) -> float:
        return self.tag.height_mm + self.lift_mm


@dataclass(frozen=True)
class Viewpoint:
    position_mm: tuple[float, float, float]
    target_mm: tuple[float, float]
    size: tuple[int, int] = (960, 540)
    focal_px: float = 690.0
    distortion: tuple[float, ...] = (-0.12, 0.04, 3e-4, -2e-4)
    fisheye: bool = False
    roll_deg: float = 1.0

    @property
    def lens(self) -> Lens:
        (width, height), focal = self.size, self.focal_px
        return Lens(
            width=width,
            height=height,
            model="fisheye" if self.fisheye else "pinhole",
            camera_matrix=((focal, 0, 0.503 * width), (0, focal, 0.496 * height), (0, 0, 1)),
            dist_coeffs=self.distortion,
        )

    def project(self, points_mm: Floats) -> Floats:
        forward = np.subtract((*self.target_mm, 0), self.position_mm)
        forward = forward / np.linalg.norm(forward)
        right = np.cross(
            forward, (math.sin(math.radians(self.roll_deg)), math.cos(math.radians(self.roll_deg)), 0)
        )
        right /= np.linalg.norm(right)
        in_camera = (points_mm - self.position_mm) @ np.array([right, np.cross(forward, right), forward]).T
        project = cv2.fisheye.projectPoints if self.fisheye else cv2.projectPoints
        matrix, origin = np.array(self.lens.camera_matrix), np.zeros(3)
        pixels = project(in_camera[:, None], origin, origin, matrix, np.array(self.distortion))[0]
        return np.asarray(pixels, float).reshape(-1, 2)


@dataclass(frozen=True)
class Scene:
    anchors: tuple[Tag, ...]
    stands: tuple[Tag, ...]
    view: Viewpoint
    dictionary: str = "4X4_100"
    blur_px: float = 0.8
    noise: float = 2.0
    light: float = 1.0
    shadow: tuple[float, float] | None = None
    """Right of a slanting edge through this pixel, the light is a fifth."""
    covered: frozenset[int] = field(default_factory=frozenset)
    plates: tuple[Plate, ...] = ()

    def table(self, *, lens: bool = False, **settings: object) -> Table:
        anchors = [{"id": a.id, "at": (a.x_mm, a.y_mm), "size": a.size_mm} for a in self.anchors]
        tags = [{"id": s.id, "size": s.size_mm, "height": s.height_mm} for s in self.stands]
        fields = {"dictionary": self.dictionary, "anchors": anchors, "tags": tags}
        return Table.parse(fields | {"lens": self.view.lens if lens else None} | settings)

    def tag(self, tag_id: int) -> Tag:
        return next(tag for tag in (*self.anchors, *self.stands) if tag.id == tag_id)

    def pixel_of(self, tag_id: int) -> tuple[float, float]:
        x, y = self.view.project(self.tag(tag_id).points(np.zeros((1, 2))))[0]
        return (x, y)

    def moved(self, tag_id: int, x_mm: float = 0, y_mm: float = 0, turn_deg: float = 0) -> Self:
        old = self.tag(tag_id)
        new = replace(old, x_mm=old.x_mm + x_mm, y_mm=old.y_mm + y_mm, heading_deg=old.heading_deg + turn_deg)
        anchors, stands = (
            tuple(new if tag is old else tag for tag in tags) for tags in (self.anchors, self.stands)
        )
        return replace(self, anchors=anchors, stands=stands)

    def covering(self, *ids: int) -> Self:
        return replace(self, covered=frozenset(ids))

    def picture(self, seed: int = 0) -> Picture:
        """BGR. Each seed gives the same scene with other noise."""
        clean = _clean_picture(self)
        start = seed * 7919 % clean.size
        grain = _grain(clean.size, self.noise)[start : start + clean.size].reshape(clean.shape)
        return cv2.cvtColor(cv2.add(clean, grain, dtype=cv2.CV_8U), cv2.COLOR_GRAY2BGR)


def usual_scene(stands: int = 12, seed: int = 1, width_mm: float = 800, depth_mm: float = 420) -> Scene:
    """Stands of mixed sizes and heights under a webcam nearly overhead, at 0.85 pixels a millimetre."""
    random = np.random.default_rng(seed)
    corners = [(0, 0), (width_mm, 0), (width_mm, depth_mm), (0, depth_mm)]
    anchors = tuple(Tag(i, x, y, random.uniform(0, 360), 60.0) for i, (x, y) in enumerate(corners))
    columns = math.ceil(math.sqrt(1.3 * stands))
    rows = math.ceil(stands / columns)
    tags = []
    for i in range(stands):
        x = width_mm * (0.1 + 0.8 * (i % columns + random.uniform(0.42, 0.58)) / columns)
        y = depth_mm * (i // columns + random.uniform(0.45, 0.55)) / rows
        size, height = (36.0, 24.0, 36.0)[i % 3], 3.2 * int(random.integers(1, 24))
        tags.append(Tag(10 + i, x, y, random.uniform(0, 360), size, height))
    scale = width_mm / 800
    view = Viewpoint(
        (0.52 * width_mm, 0.38 * depth_mm, width_mm),
        (width_mm / 2, depth_mm / 2),
        size=(round(960 * scale), round(540 * scale)),
        focal_px=690 * scale,
    )
    return Scene(anchors, tuple(tags), view)


@lru_cache(maxsize=8)
def _clean_picture(scene: Scene) -> Picture:
    light = np.full(scene.view.size[::-1], TABLE, np.float32)
    for thing in sorted((*scene.anchors, *scene.stands, *scene.plates), key=lambda thing: thing.height_mm):
        if isinstance(thing, Plate):
            pixels = scene.view.project(thing.tag.points(np.array(thing.outline)))
            cv2.fillPoly(light, [np.rint(pixels).astype(np.int32)], thing.reflectance)
        elif thing.id not in scene.covered:
            _draw(light, thing, scene)
    if scene.shadow:
        rows, columns = np.indices(light.shape, np.float32)
        past_edge = columns - scene.shadow[0] + 0.4 * (rows - scene.shadow[1])
        light *= 1 - 0.8 * np.clip(past_edge / 4 + 0.5, 0, 1)
    blurred = cv2.GaussianBlur(light, (0, 0), scene.blur_px)
    return cv2.convertScaleAbs(cv2.pow(blurred * scene.light, 1 / GAMMA), alpha=255)


@lru_cache(maxsize=4)
def _grain(count: int, sigma: float) -> Picture:
    return np.rint(np.random.default_rng(0).standard_normal(2 * count, np.float32) * sigma).astype(np.int16)


def _draw(light: Floats, tag: Tag, scene: Scene) -> None:
    """A cubic from pixels to the tag's frame is exact enough over one tag, whatever the lens."""
    local = np.mgrid[-0.75:0.75:6j, -0.75:0.75:6j].reshape(2, -1).T
    pixels = scene.view.project(tag.points(local))
    centre, reach = pixels.mean(axis=0), np.ptp(pixels, axis=0).max()
    left, top = np.maximum(pixels.min(axis=0), 0).astype(int)
    right, bottom = np.minimum(pixels.max(axis=0), scene.view.size).astype(int)
    if right <= left or bottom <= top or reach > max(scene.view.size):
        return
    weights = np.linalg.lstsq(
        np.polynomial.polynomial.polyvander2d(*((pixels - centre) / reach).T, (3, 3)), local, 1e-7
    )[0]
    xs = (np.arange(2 * left, 2 * right) / 2 - 0.25 - centre[0]) / reach
    ys = (np.arange(2 * top, 2 * bottom) / 2 - 0.25 - centre[1]) / reach
    pattern = _pattern(scene.dictionary, tag.id)
    cells, texels = len(pattern) - 2, max(2, round(reach / len(pattern)))
    texture = (
        np.where(pattern != tag.inverted, PAPER, INK).astype(np.float32).repeat(texels, 0).repeat(texels, 1)
    )
    u, v = (
        (np.polynomial.polynomial.polygrid2d(xs, ys, axis.reshape(4, 4)).T * cells + len(pattern) / 2)
        * texels
        - 0.5
        for axis in weights.T
    )
    from_edge_texels = np.minimum(np.arange(len(texture)), np.arange(len(texture))[::-1])
    uncut = np.clip(from_edge_texels + 1 - (1 - tag.margin_cells) * texels, 0, 1).astype(np.float32)
    paper = np.outer(uncut, uncut)
    opaque = cv2.merge([texture * paper, paper])
    fine = cv2.remap(opaque, u.astype(np.float32), v.astype(np.float32), cv2.INTER_LINEAR)
    patch = cv2.resize(fine, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
    light[top:bottom, left:right] = light[top:bottom, left:right] * (1 - patch[..., 1]) + patch[..., 0]


@cache
def _pattern(dictionary: str, tag_id: int) -> Picture:
    """True for paper, with a margin of one cell."""
    codes = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{dictionary}"))
    return np.pad(codes.generateImageMarker(tag_id, codes.markerSize + 2) > 0, 1, constant_values=True)
