"""The picture around one tag, sampled on a grid in the tag's own frame, whose unit is the tag's side."""

from functools import cache, cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.detection.light import GAMMA, linear_light, shrink
from tablecam.vision.detection.result import side_of

PER_CELL = 4
"""Samples along a cell."""
_MARGIN = 2  # samples outside the black square: half a cell, as margins are often cut thin
_KERNEL_REACH = 6  # samples


class Grid:
    def __init__(self, cells: int) -> None:
        self._cells = cells
        self.per_side = cells * PER_CELL
        self.size = self.per_side + 2 * _MARGIN
        along = (np.arange(self.size) - (self.size - 1) / 2) / self.per_side
        self.x, self.y = (axis.ravel().astype(np.float32) for axis in np.meshgrid(along, along))
        self.in_square = np.maximum(np.abs(self.x), np.abs(self.y)) < 0.5
        spacing = 1 / self.per_side
        self.tag_from_grid = np.array([[spacing, 0, along[0]], [0, spacing, along[0]], [0, 0, 1]])
        reach = np.arange(-_KERNEL_REACH, _KERNEL_REACH + 1, dtype=np.float32)
        self.kernel_offsets = np.array([axis.ravel() for axis in np.meshgrid(reach, reach)])
        """(2, kernel) samples."""

    def windows(self, ink: Floats) -> Floats:
        """(samples, kernel): the sharp pattern around each sample, so that blurring it is one product."""
        return _windows(np.pad(_enlarged(ink), _MARGIN + _KERNEL_REACH))

    def beyond(self, kernel: Floats) -> Floats:
        """(4, samples): how much of whatever lies beyond each side's margin is blurred into each sample."""
        return np.asarray(self._beyond_windows @ kernel)

    def lone_cells(self, kernel: Floats) -> Floats:
        """(inner cells, samples): each inner cell alone, blurred."""
        reach = (self._cells - 3) * PER_CELL
        dot = np.pad(_enlarged(np.ones((1, 1), np.float32)), reach + PER_CELL + _MARGIN)
        blurred = cv2.filter2D(dot, -1, kernel.reshape(2 * _KERNEL_REACH + 1, -1))
        views = sliding_window_view(blurred, (self.size, self.size))[::-PER_CELL, ::-PER_CELL]
        return np.asarray(views, np.float32).reshape(-1, self.size**2)

    def smooth(self, values: Floats, cells: float) -> Floats:
        square = values.astype(np.float32).reshape(self.size, self.size)
        return np.asarray(cv2.GaussianBlur(square, (0, 0), cells * PER_CELL), np.float32).ravel()

    @cached_property
    def _beyond_windows(self) -> Floats:
        above = np.zeros((self.size + 2 * _KERNEL_REACH,) * 2, np.float32)
        above[:_KERNEL_REACH] = 1
        return np.array([_windows(np.rot90(above, turns)) for turns in range(4)])


grid_for = cache(Grid)


class Patch:
    def __init__(self, picture: Picture, corners: Floats, grid: Grid) -> None:
        side_px, self._grid = side_of(corners), grid
        self.factor = factor = max(1, round(side_px / grid.per_side))
        """By how much it is shrunk, so that no detail falls between samples."""
        left, top = np.maximum(corners.min(axis=0) - side_px / 2 - factor, 0).astype(int)
        right, bottom = (corners.max(axis=0) + side_px / 2 + 2 * factor).astype(int)
        self._light = shrink(linear_light(picture[top:bottom, left:right]), factor)
        x, y = (np.array([left, top]) + (factor - 1) / 2) / factor
        self._from_picture = np.array([[1 / factor, 0, -x], [0, 1 / factor, -y], [0, 0, 1]])

    def sample(self, picture_from_tag: Floats) -> Floats:
        """(samples,) from 0 to 1, gamma-encoded again so that noise is about as strong in ink as in paper."""
        light = cv2.warpPerspective(
            self._light,
            self._from_picture @ picture_from_tag @ self._grid.tag_from_grid,
            (self._grid.size, self._grid.size),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(light, np.float32).ravel() ** (1 / GAMMA)


def _enlarged(cells: Floats) -> Floats:
    return cells.repeat(PER_CELL, axis=0).repeat(PER_CELL, axis=1)


def _windows(fine: Floats) -> Floats:
    width = 2 * _KERNEL_REACH + 1
    return sliding_window_view(fine, (width, width)).reshape(-1, width**2)
