"""The table's picture as seen from straight above, which is all that players get of the camera's."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.geometry.plane import Point
from tablecam.vision.arrays import Floats, Indices, Picture
from tablecam.vision.camera import Camera
from tablecam.vision.pictures import encode_jpeg, shrink
from tablecam.vision.table import Table

_LONGEST_SIDE_PX = 1440
_MARGIN_SHARE = 0.04
_MESH_STEP_PX = 8
_MOST_SOURCE_SIDE_PX = 2560  # Sampling a much finer picture than the result would alias.
_GLANCED_SIDE_PX = 800
_OUT_OF_VIEW_PX = -1e4
_ROUND_TRIP_MM = 5.0
_NOTICEABLE_GREY_LEVELS = 12
_NOTICEABLE_SHIFT_PX = 0.5
_BACKGROUND = 20

_Map = tuple[Floats, Floats]
"""For each pixel of a result, the x and the y at which to sample its source."""


class Bounds(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, table: Table) -> "Bounds":
        """The anchors, and a margin."""
        places = np.array([anchor.at for anchor in table.anchors])
        margin = max(anchor.size for anchor in table.anchors) + _MARGIN_SHARE * np.ptp(places, axis=0).max()
        return cls(
            *np.floor(places.min(axis=0) - margin).tolist(), *np.ceil(places.max(axis=0) + margin).tolist()
        )

    def mesh(self, columns: int, rows: int) -> Floats:
        """The centres of so many equal cells, (rows * columns, 3), row by row from the top."""
        xs = self.x0 + (np.arange(columns) + 0.5) / columns * (self.x1 - self.x0)
        ys = self.y1 - (np.arange(rows) + 0.5) / rows * (self.y1 - self.y0)
        return np.stack(np.meshgrid(xs, ys, [0.0]), axis=-1).reshape(-1, 3)


def pixels_in_view(camera: Camera, points_mm: Floats) -> Floats:
    """Pixels (N, 2) of points (N, 3) on the table; NaN for those that the camera cannot see.

    A lens model folds points behind the camera, or far to its side, back into the picture.
    """
    with np.errstate(all="ignore"):
        pixels = camera.pixels_from_table(points_mm)
        back_mm = camera.table_from_pixels(np.nan_to_num(pixels, posinf=0, neginf=0))
        returns = np.linalg.norm(back_mm - points_mm[:, :2], axis=1) < _ROUND_TRIP_MM
    return np.where(returns[:, None], pixels, np.nan)


class Rectifier:
    """Redraws one camera's pictures from above. The lens is applied to a coarse mesh, and interpolated."""

    def __init__(self, camera: Camera, bounds: Bounds) -> None:
        self.camera, self.bounds = camera, bounds
        extent = np.array([bounds.x1 - bounds.x0, bounds.y1 - bounds.y0])
        cells = np.ceil(extent / extent.max() * _LONGEST_SIDE_PX / _MESH_STEP_PX)
        columns, rows = int(cells[0]), int(cells[1])
        self.size_px = (columns * _MESH_STEP_PX, rows * _MESH_STEP_PX)
        # One more cell all round, since interpolation stops at the outermost cells' centres.
        dx, dy = extent / cells
        padded = Bounds(bounds.x0 - dx, bounds.y0 - dy, bounds.x1 + dx, bounds.y1 + dy)
        pixels = pixels_in_view(camera, padded.mesh(columns + 2, rows + 2))
        self._mesh = pixels.reshape(rows + 2, columns + 2, 2).astype(np.float32)
        self._maps: dict[tuple[int, ...], _Map] = {}

    @cached_property
    def px_per_mm(self) -> Floats:
        """How finely the camera sees each cell of the mesh; 0 for those that it does not see."""
        down, across = (np.asarray(np.gradient(self._mesh, axis=axis)) for axis in (0, 1))
        cell_areas_px = np.abs(across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0])
        cell_mm = (self.bounds.x1 - self.bounds.x0) / self.size_px[0] * _MESH_STEP_PX
        is_inside = ((self._mesh >= 0) & (self._mesh < np.subtract(self.camera.size, 1))).all(axis=-1)
        # Shrunk by a cell, so that no seam runs along the very edge of a picture.
        is_inside = cv2.erode(np.asarray(is_inside, np.uint8), np.ones((3, 3), np.uint8)) > 0
        detail = np.where(is_inside, np.sqrt(np.nan_to_num(cell_areas_px)) / cell_mm, 0)
        return np.ascontiguousarray(detail[1:-1, 1:-1], np.float32)

    def suits(self, camera: Camera) -> bool:
        """Whether a newer estimate of the camera would draw the same picture."""
        if camera is self.camera or camera.size != self.camera.size:
            return camera is self.camera
        probes = self.bounds.mesh(3, 3)
        shifts = np.abs(camera.pixels_from_table(probes) - self.camera.pixels_from_table(probes))
        return not (shifts > _NOTICEABLE_SHIFT_PX).any()

    def draw(self, bgr: Picture, over: Picture | None = None) -> Picture:
        """The picture from above. What the camera does not see comes from `over`, or is left dark."""
        source = shrink(bgr, _MOST_SOURCE_SIDE_PX)
        if bgr.shape not in self._maps:
            step = _MESH_STEP_PX
            fine = cv2.resize(self._mesh_for(source, bgr), None, fx=step, fy=step)
            self._maps[bgr.shape] = _as_map(np.asarray(fine[step:-step, step:-step], np.float32))
        canvas = np.full((*self.size_px[::-1], 3), _BACKGROUND, np.uint8) if over is None else over.copy()
        return _sample(source, self._maps[bgr.shape], canvas)

    def thumbnail(self, picture: Picture) -> Picture:
        """A small, grey and nearly noiseless `draw`, for telling whether anything has changed."""
        step = max(1, max(picture.shape) // _GLANCED_SIDE_PX)
        sparse = picture[::step, ::step, 1] if picture.ndim == 3 else picture[::step, ::step]
        source = cv2.resize(sparse, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        canvas = np.zeros(self._mesh.shape[:2], np.uint8)
        return _sample(source, _as_map(self._mesh_for(source, picture)), canvas)

    def _mesh_for(self, resized: Picture, original: Picture) -> Floats:
        scale = np.divide(resized.shape[1::-1], original.shape[1::-1]).astype(np.float32)
        return (self._mesh + 0.5) * scale - 0.5


def look_different(thumbnail: Picture, other: Picture) -> bool:
    return bool(cv2.absdiff(thumbnail, other).max() > _NOTICEABLE_GREY_LEVELS)


class Viewpoints:
    """Where each part of a picture of the table was taken from."""

    def __init__(
        self, bounds: Bounds, positions_mm: Sequence[tuple[float, float, float]], chosen: Indices
    ) -> None:
        """`chosen` is a grid over `bounds`, from the top, of indices into `positions_mm`."""
        self._bounds, self._positions_mm, self._chosen = bounds, positions_mm, chosen

    def at(self, place_mm: Point) -> tuple[float, float, float]:
        x0, y0, x1, y1 = self._bounds
        shares = ((y1 - place_mm[1]) / (y1 - y0), (place_mm[0] - x0) / (x1 - x0))
        row, column = (
            min(max(int(share * count), 0), count - 1)
            for share, count in zip(shares, self._chosen.shape, strict=True)
        )
        return self._positions_mm[int(self._chosen[row, column])]


class TablePicture:
    """One picture of the table, drawn and encoded when it is first asked for, and only once."""

    def __init__(self, draw: Callable[[], Picture], viewpoints: Viewpoints) -> None:
        self.viewpoints = viewpoints
        self._draw = draw
        self._jpeg: bytes | None = None
        self._encoding = threading.Lock()

    def jpeg(self) -> bytes:
        with self._encoding:
            if self._jpeg is None:
                self._jpeg = encode_jpeg(self._draw())
            return self._jpeg


def _as_map(mesh: Floats) -> _Map:
    mesh = np.clip(np.nan_to_num(mesh, nan=_OUT_OF_VIEW_PX), _OUT_OF_VIEW_PX, -_OUT_OF_VIEW_PX)
    return (mesh[..., 0].copy(), mesh[..., 1].copy())


def _sample(source: Picture, places: _Map, canvas: Picture) -> Picture:
    return cv2.remap(source, *places, cv2.INTER_LINEAR, canvas, cv2.BORDER_TRANSPARENT)
