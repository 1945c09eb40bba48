"""Which parts of the picture differ from when they were last searched, judged on a thumbnail."""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.detection.light import grey
from tablecam.vision.detection.result import Box

_STEP_PX = 8  # the smallest readable tag still covers four samples
_LEAST_CHANGE = 16  # grey levels
_NOISE_MULTIPLE = 5  # of the mean change, in the quieter half of the picture
_LEAST_SAMPLES = 2
_SURROUNDINGS = np.ones((5, 5), np.uint8)
_SHADE = np.ones((7, 7), np.uint8)  # light that changes evenly over this much is no new object
_TILES = (10, 6)
_RETRIES = 2


class Changes:
    def __init__(self, picture: Picture) -> None:
        self._now = self._previous = self._at_last_take = _thumbnail(picture)
        self._searched = self._now.copy()
        self._changed, self._spoilt = np.zeros_like(self._now), np.zeros_like(self._now)
        self.changed_share = 0.0
        """How much of the picture waits to be searched."""

    def see(self, picture: Picture, sway: Floats | None = None) -> None:
        """`sway` is a (2, 3) map from steady pixels to this picture's."""
        self._previous, self._now = self._now, _thumbnail(picture, sway)
        self._changed = _differs(self._now, self._searched, forgive_shade=True) | self._spoilt
        self.changed_share = _share(self._changed)

    def spoil(self, pixel: tuple[float, float]) -> None:
        """Have this spot searched once it has settled, even if it looks just as it did."""
        column, row = (max(int(along // _STEP_PX), 1) for along in pixel)
        spot = np.s_[row - 1 : row + 2, column - 1 : column + 2]
        self._spoilt[spot] = 1

    def moving_share(self) -> float:
        """How much of the picture differs from the frame before."""
        return _share(_differs(self._now, self._previous))

    def take_boxes(self, margin_px: float, *, settled_only: bool) -> list[Box]:
        """Boxes around what changed, which now counts as searched.

        Settled parts have stayed the same since the last call. A moving arm is best left to pass.
        """
        due = self._changed
        if settled_only:
            moving = cv2.dilate(_differs(self._now, self._at_last_take), _SURROUNDINGS)
            due = _without_specks(cv2.subtract(due, moving))
        self._at_last_take = self._now
        taken = cv2.dilate(due, _SURROUNDINGS)
        cv2.copyTo(self._now, taken, self._searched)
        self._spoilt = cv2.subtract(self._spoilt, taken)
        width = 2 * math.ceil(margin_px / _STEP_PX) + 1
        around = cv2.dilate(due, np.ones((width, width), np.uint8))
        patches, _ = cv2.findContours(around, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = (np.multiply(cv2.boundingRect(patch), _STEP_PX).tolist() for patch in patches)
        return [(x, y, x + across + _STEP_PX, y + down + _STEP_PX) for x, y, across, down in boxes]


class Retries:
    """Tiles of the picture that are owed a harder look, the most recently changed first."""

    def __init__(self, picture: Picture) -> None:
        self._tile_px = np.divide(picture.shape[1::-1], _TILES)
        self._owed = np.full(_TILES, _RETRIES)
        self._changed_s = np.zeros(_TILES)

    def owe(self, box: Box, time_s: float) -> None:
        left, top, right, bottom = (np.array(box) // np.tile(self._tile_px, 2)).astype(int)
        tiles = np.s_[left : right + 1, top : bottom + 1]
        self._owed[tiles], self._changed_s[tiles] = _RETRIES, time_s

    def take(self, margin_px: float) -> Box | None:
        tile = np.unravel_index(np.lexsort((self._changed_s.ravel(), self._owed.ravel()))[-1], _TILES)
        if self._owed[tile] == 0:
            return None
        self._owed[tile] -= 1
        return box_around((np.add(tile, 0.5) * self._tile_px), self._tile_px / 2 + margin_px)


def box_around(centre: ArrayLike, reach_px: ArrayLike) -> Box:
    (left, top), (right, bottom) = np.subtract(centre, reach_px), np.add(centre, reach_px)
    return (int(left), int(top), int(right), int(bottom))


def _share(mask: Picture) -> float:
    return cv2.countNonZero(mask) / mask.size


def _thumbnail(picture: Picture, sway: Floats | None = None) -> Picture:
    """Reads a sixteenth of the pixels. Even turning them all grey would cost more than a frame may."""
    size = (max(picture.shape[1] // _STEP_PX, 1), max(picture.shape[0] // _STEP_PX, 1))
    if sway is None:
        return grey(cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR))
    across, down = np.divide(picture.shape[1::-1], size)
    steady_from_thumbnail = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return grey(
        cv2.warpAffine(picture, sway @ steady_from_thumbnail, size, None, flags, cv2.BORDER_REPLICATE)
    )


def _differs(now: Picture, before: Picture, *, forgive_shade: bool = False) -> Picture:
    """A mask of what differs by more than noise, flicker, a change of exposure or perhaps a shadow."""
    gain = (cv2.mean(now)[0] + 1) / (cv2.mean(before)[0] + 1)
    difference = cv2.absdiff(now, cv2.convertScaleAbs(before, alpha=gain))
    noise = np.sort(cv2.reduce(difference[::4], 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[0])[now.shape[1] // 4]
    threshold = min(max(_LEAST_CHANGE, _NOISE_MULTIPLE * float(noise)), 3 * _LEAST_CHANGE)
    mask = _without_specks(cv2.threshold(difference, threshold, 1, cv2.THRESH_BINARY)[1])
    if not (forgive_shade and cv2.countNonZero(mask)):
        return mask
    left, top, columns, rows = cv2.boundingRect(cv2.dilate(mask, _SHADE))
    part = np.s_[top : top + rows, left : left + columns]
    in_detail = cv2.absdiff(now[part], _relit(before[part], now[part]))
    mask[part] &= cv2.threshold(in_detail, threshold, 1, cv2.THRESH_BINARY)[1]
    return _without_specks(mask)


def _relit(before: Picture, now: Picture) -> Picture:
    """`before`, lit patch by patch as `now` is."""
    light_now, light_before = (cv2.blur(each.astype(np.float32) + 1, _SHADE.shape) for each in (now, before))
    return cv2.multiply(before, cv2.divide(light_now, light_before), dtype=cv2.CV_8U)


def _without_specks(mask: Picture) -> Picture:
    if not cv2.countNonZero(mask):
        return mask
    counts = cv2.boxFilter(mask, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return cv2.bitwise_and(mask, cv2.threshold(counts, _LEAST_SAMPLES - 1, 1, cv2.THRESH_BINARY)[1])
