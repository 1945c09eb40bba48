"""OpenCV's own detector as a second opinion: a tag that it reads, and the pattern bears out, is kept."""

from functools import cache

import cv2
import numpy as np

from tablecam.vision.arrays import Picture
from tablecam.vision.detection.codebook import Guess
from tablecam.vision.detection.light import grey
from tablecam.vision.detection.result import Detection

_SURROUNDINGS_SIDES = 1.2


def guesses(values: Picture, dictionary: str, *, mirrored: bool) -> list[Guess]:
    """What OpenCV reads in a grey picture."""
    outlines, ids, _ = _detector(dictionary).detectMarkers(cv2.flip(values, 1) if mirrored else values)
    corners = np.array(outlines, np.float32).reshape(-1, 4, 2)
    if mirrored:
        corners[..., 0] = values.shape[1] - 1 - corners[..., 0]
    return [Guess(1.0, int(np.ravel(ids)[i]), outline) for i, outline in enumerate(corners)]


def reads(picture: Picture, tag: Detection, dictionary: str) -> bool:
    """Whether OpenCV reads the same id in the same place."""
    reach_px = _SURROUNDINGS_SIDES * np.ptp(tag.corners, axis=0).max()
    left, top = origin = np.maximum(np.subtract(tag.centre, reach_px), 0).astype(int)
    right, bottom = np.add(tag.centre, reach_px).astype(int)
    values = grey(picture[top:bottom, left:right])
    return any(
        guess.id == tag.id and tag.covers(tuple(guess.corners.mean(axis=0) + origin))
        for guess in guesses(~values if tag.inverted else values, dictionary, mirrored=tag.mirrored)
    )


@cache
def _detector(dictionary: str) -> cv2.aruco.ArucoDetector:
    return cv2.aruco.ArucoDetector(
        cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{dictionary}"))
    )
