"""Which parts of the picture differ from when they were last searched, judged on a thumbnail."""

import cv2
import numpy as np

from tablecam.vision.arrays import Picture
from tablecam.vision.detection.detector import Box
from tablecam.vision.detection.light import grey

_STEP_PX = 8  # the smallest readable tag still covers four samples
_LEAST_CHANGE = 16  # grey levels
_NOISE_MULTIPLE = 5  # of the mean change, in the quieter half of the picture
_LEAST_SAMPLES = 2
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_SURROUNDINGS = np.ones((7, 7), np.uint8)
_TILES = (8, 5)
_RETRIES = 2


class Changes:
    def __init__(self, picture: Picture) -> None:
        self._previous = _thumbnail(picture)
        self._searched = self._previous.copy()
        self._changed = self._moving = np.zeros_like(self._searched)
        self._retries_owed = np.full(_TILES[::-1], _RETRIES)
        self.changed_share = 0.0
        """How much of the picture waits to be searched."""

    def see(self, picture: Picture) -> None:
        now = _thumbnail(picture)
        self._changed = _differs(now, self._searched)
        self.changed_share = cv2.countNonZero(self._changed) / now.size
        if self.changed_share:
            self._moving = _differs(now, self._previous)
        self._previous = now

    def take_boxes(self, margin_px: float, *, settled_only: bool) -> list[Box]:
        """Boxes around what changed, which now counts as searched. A moving arm is best left to pass."""
        if not self.changed_share:
            return []
        due = self._changed
        if settled_only:
            due = cv2.subtract(due, cv2.dilate(self._moving, _SURROUNDINGS))
            due = _without_specks(due)
        if not cv2.countNonZero(due):
            return []
        cv2.copyTo(self._previous, cv2.dilate(due, _NEIGHBOURS), self._searched)
        self._retries_owed[cv2.resize(due.astype(np.float32), _TILES, interpolation=cv2.INTER_AREA) > 0] = (
            _RETRIES
        )
        width = 2 * int(np.ceil(margin_px / _STEP_PX)) + 1
        patches, _ = cv2.findContours(
            cv2.dilate(due, np.ones((width, width), np.uint8)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        boxes = (np.multiply(cv2.boundingRect(patch), _STEP_PX).tolist() for patch in patches)
        return [(x, y, x + across + _STEP_PX, y + down + _STEP_PX) for x, y, across, down in boxes]

    def take_retry(self, margin_px: float) -> Box | None:
        """The next tile that is owed a harder look since it last changed."""
        row, column = np.unravel_index(self._retries_owed.argmax(), self._retries_owed.shape)
        if self._retries_owed[row, column] == 0:
            return None
        self._retries_owed[row, column] -= 1
        tile = np.divide(self._searched.shape[::-1], _TILES) * _STEP_PX
        left, top = (tile * (column, row) - margin_px).astype(int).tolist()
        right, bottom = (tile * (column + 1, row + 1) + margin_px).astype(int).tolist()
        return (left, top, right, bottom)


def _thumbnail(picture: Picture) -> Picture:
    """Reads only a sixteenth of the pixels; even converting them all to grey would cost more than a frame may."""
    size = (max(picture.shape[1] // _STEP_PX, 1), max(picture.shape[0] // _STEP_PX, 1))
    return grey(cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR))


def _differs(now: Picture, before: Picture) -> Picture:
    """A mask of what differs by more than noise, flicker or a change of exposure."""
    gain = (cv2.mean(now)[0] + 1) / (cv2.mean(before)[0] + 1)
    difference = cv2.absdiff(now, cv2.convertScaleAbs(before, alpha=gain))
    noise = np.sort(cv2.reduce(difference[::4], 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[0])[now.shape[1] // 4]
    threshold = min(max(_LEAST_CHANGE, _NOISE_MULTIPLE * float(noise)), 3 * _LEAST_CHANGE)
    return _without_specks(cv2.threshold(difference, threshold, 1, cv2.THRESH_BINARY)[1])


def _without_specks(mask: Picture) -> Picture:
    if not cv2.countNonZero(mask):
        return mask
    counts = cv2.boxFilter(mask, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return cv2.bitwise_and(mask, cv2.threshold(counts, _LEAST_SAMPLES - 1, 1, cv2.THRESH_BINARY)[1])
