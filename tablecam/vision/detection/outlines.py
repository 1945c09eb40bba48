"""Four-sided patches that might be tags. Generous on purpose: reading sorts them out."""

import math

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.detection.light import shrink

_SMALLEST_SIDE_PX = 9
_SMALLEST_SHRUNK_SIDE_PX = 14
_LONGEST_OUTLINE_PX = 1200  # anything larger is found in a shrunk copy
_MOST_OUTLINES = 12_000
_MOST_THOROUGH_PIXELS = 4_000_000  # a larger picture gets the full treatment once it is halved


def find_outlines(grey: Picture, *, thorough: bool) -> Floats:
    """(N, 4, 2) corners, clockwise on screen, of dark patches and of light ones, at every scale."""
    found: list[Floats] = [np.empty((0, 4, 2), np.float32)]
    factor, step, smallest_px = 1, 2 if thorough else 4, _SMALLEST_SIDE_PX
    owes_effort = thorough
    while min(grey.shape) >= 1.5 * smallest_px:
        masks = [_below_mean(grey, window_px=11, share=0.08, least=6)]
        if thorough:
            masks.append(_below_paper(grey))
        if owes_effort and grey.size <= _MOST_THOROUGH_PIXELS:
            # Dim pictures need smoothing, tiny tags a narrow window, and soft ones a wide one.
            masks += [
                _below_mean(cv2.GaussianBlur(grey, (3, 3), 0), window_px=11, share=0.02, least=3),
                _below_mean(grey, window_px=5, share=0.03, least=4),
                _below_mean(grey, window_px=31, share=0.1, least=6),
            ]
            owes_effort = False
        found += [(_quads(dark, smallest_px) + 0.5) * factor - 0.5 for dark in masks]
        grey, factor, smallest_px = shrink(grey, step), factor * step, _SMALLEST_SHRUNK_SIDE_PX
    return np.concatenate(found)[-_MOST_OUTLINES:]


def _below_mean(grey: Picture, window_px: int, share: float, least: int) -> Picture:
    """What is darker than its window by a `share` of the window's mean, and by at `least` so many levels."""
    mean = cv2.blur(grey, (window_px, window_px))
    limit = cv2.min(cv2.convertScaleAbs(mean, alpha=1 - share), cv2.addWeighted(mean, 1, mean, 0, -least))
    return cv2.compare(grey, limit, cv2.CMP_LT)


def _below_paper(grey: Picture) -> Picture:
    """A closing fills in the ink but keeps the edge of a shadow, so ink is found on both sides of one."""
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8))
    return cv2.compare(grey, cv2.addWeighted(paper, 0.75, paper, 0, -4), cv2.CMP_LT)


def _quads(dark: Picture, smallest_px: int) -> Floats:
    contours, _ = cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    shortest_px = 3 * smallest_px
    of_fair_length = (contour for contour in contours if shortest_px <= len(contour) <= _LONGEST_OUTLINE_PX)
    quads = [quad for contour in of_fair_length if (quad := _quad_around(contour, smallest_px))]
    corners = np.array([polygon for polygon, _ in quads], np.float32).reshape(-1, 4, 2)
    growths = np.array([growth for _, growth in quads], np.float32)[:, None, None]
    centres = corners.sum(axis=1, keepdims=True) / 4
    return np.asarray(centres + (corners - centres) * growths)


def _quad_around(contour: Picture, smallest_px: int) -> tuple[Picture, float] | None:
    """Its four corners, and the factor by which they must be spread to enclose the patch."""
    _, _, width_px, height_px = cv2.boundingRect(contour)
    if (width_px - 1) * (height_px - 1) < smallest_px**2:  # A hull costs ten times as much as a box.
        return None
    hull = cv2.convexHull(contour)
    if (area := cv2.contourArea(hull)) < smallest_px**2:
        return None
    perimeter = cv2.arcLength(hull, closed=True)
    is_sliver = area < perimeter**2 / 36
    is_ragged = len(contour) > 2 * perimeter
    if is_sliver or is_ragged:
        return None
    polygon = cv2.approxPolyDP(hull, 0.06 * perimeter, closed=True)
    if len(polygon) != 4 or (polygon_area := cv2.contourArea(polygon)) < 0.78 * area:
        return None
    # Blur rounds the corners off. A contour runs through dark pixels: inside a patch, outside a hole.
    signed_area = cv2.contourArea(contour, oriented=True)
    side = math.sqrt(area) + (-1.0 if signed_area > 0 else 1.0)
    return polygon, side / math.sqrt(polygon_area)
