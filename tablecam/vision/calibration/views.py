"""Finding a board's corners in a picture, however the board was printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Indices, Picture
from tablecam.vision.calibration.board import Board
from tablecam.vision.pictures import shrink

_FEWEST_TAGS = 4
_FEWEST_CORNERS = 8
_THINNEST_VIEW = 0.15  # width over length of the corners found; a single row fixes nothing
_SEARCH_SIDE_PX = 2000
_SAME_VIEW_SHARE = 0.015  # of the picture's diagonal
_SUBPIXEL_STOP = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 40, 0.005)


@dataclass(frozen=True, eq=False)
class View:
    """The board in one picture."""

    name: str
    size_px: tuple[int, int]
    pixels: Floats
    """(N, 2)"""
    points: Floats
    """(N, 3): the same corners on the board, in squares."""
    quirks: tuple[str, ...] = ()
    """How the board differs from the one that was expected."""

    def distance_to(self, other: "View") -> float:
        """How far the board has moved between two views, as a share of the picture's diagonal."""
        homography = cv2.findHomography(other.points[:, :2], other.pixels)[0]
        there = cv2.perspectiveTransform(self.points[None, :, :2], homography)[0]
        return float(np.linalg.norm(there - self.pixels, axis=1).mean() / np.hypot(*self.size_px))

    def repeats(self, others: Sequence["View"]) -> bool:
        return any(self.distance_to(other) < _SAME_VIEW_SHARE for other in others)


class _Tags(NamedTuple):
    corners: Floats
    """(N, 4, 2)"""
    ids: Indices


class _Look(NamedTuple):
    inverted: bool
    mirrored: bool

    def undo(self, grey: Picture) -> Picture:
        grey = cv2.flip(grey, 1) if self.mirrored else grey
        return cv2.bitwise_not(grey) if self.inverted else grey


class BoardFinder:
    def __init__(self, board: Board) -> None:
        self._board = replace(board, square_mm=1.0)
        self._layouts = {layout: layout.to_opencv() for layout in _layouts(self._board)}
        self._looks = [_Look(inverted, mirrored) for mirrored in (False, True) for inverted in (False, True)]
        self._detector = cv2.aruco.ArucoDetector(self._layouts[self._board].getDictionary())

    def find(self, bgr: Picture, name: str) -> View | None:
        grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
        for look in self._looks:
            if view := self._find_plain(look.undo(grey), name):
                # The next picture most likely has the same look.
                self._looks = [look, *(other for other in self._looks if other != look)]
                pixels = view.pixels * (-1, 1) + (grey.shape[1] - 1, 0) if look.mirrored else view.pixels
                quirks = ("printed white on black",) * look.inverted + ("seen mirrored",) * look.mirrored
                return replace(view, pixels=pixels, quirks=view.quirks + quirks)
        return None

    def _find_plain(self, grey: Picture, name: str) -> View | None:
        tags = self._find_tags(grey)
        if len(tags.ids) < _FEWEST_TAGS:
            return None
        layout = min(self._layouts, key=lambda layout: _misfit_px(self._layouts[layout], tags))
        board = self._layouts[layout]
        pixels, ids, _, _ = cv2.aruco.CharucoDetector(board).detectBoard(
            grey, markerCorners=list(tags.corners[:, None]), markerIds=tags.ids[:, None]
        )
        if ids is None or len(ids) < _FEWEST_CORNERS:
            return None
        points = np.asarray(board.getChessboardCorners(), np.float64).reshape(-1, 3)[ids.ravel().astype(int)]
        length, width = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[:2]
        if width < _THINNEST_VIEW * length:
            return None
        pixels = _refine(grey, np.asarray(pixels, np.float32), tags, layout.marker_ratio)
        return View(name, (grey.shape[1], grey.shape[0]), pixels, points, self._quirks(layout))

    def _find_tags(self, grey: Picture) -> _Tags:
        """The board's tags; an id that shows twice, as on a screen in view, is left out."""
        small = shrink(grey, _SEARCH_SIDE_PX)
        quads, found, _ = self._detector.detectMarkers(small)
        ids = np.empty(0, np.int32) if found is None else np.asarray(found, np.int32).ravel()
        corners = (np.reshape(quads, (-1, 4, 2)) + 0.5) * (grey.shape[1] / small.shape[1]) - 0.5
        usable = (ids < self._board.tag_count) & (np.bincount(ids)[ids] == 1)
        return _Tags(corners[usable].astype(np.float32), ids[usable])

    def _quirks(self, layout: Board) -> tuple[str, ...]:
        legacy = ("in the layout of OpenCV before 4.6",) * layout.legacy
        return legacy + (f"{layout.columns}x{layout.rows} squares",) * (layout.rows != self._board.rows)


def most_varied(views: Sequence[View], most: int) -> list[View]:
    """Up to `most` views, each as unlike the others as can be. Near repeats would fake a good fit."""
    remaining = sorted(views, key=lambda view: -len(view.pixels))
    gaps = np.full(len(remaining), np.inf)
    chosen: list[View] = []
    while len(chosen) < most and gaps.size and gaps.max() >= _SAME_VIEW_SHARE:
        chosen.append(remaining[int(gaps.argmax())])
        gaps = np.minimum(gaps, [view.distance_to(chosen[-1]) for view in remaining])
    return [view for view in views if view in chosen]


def _layouts(board: Board) -> Iterator[Board]:
    """People count squares either way round, and an even number of rows comes in two layouts."""
    for layout in (board, replace(board, columns=board.rows, rows=board.columns)):
        yield layout
        if layout.rows % 2 == 0:
            yield replace(layout, legacy=True)


def _misfit_px(board: cv2.aruco.CharucoBoard, tags: _Tags) -> float:
    """How badly one flat board of this layout explains where the tags are."""
    points = np.reshape(board.getObjPoints(), (-1, 4, 3))[tags.ids, :, :2].reshape(1, -1, 2)
    pixels = tags.corners.reshape(1, -1, 2)
    homography = cv2.findHomography(points, pixels)[0]
    if homography is None:
        return np.inf
    return float(np.linalg.norm(cv2.perspectiveTransform(points, homography) - pixels, axis=2).mean())


def _refine(grey: Picture, pixels: Floats, tags: _Tags, marker_ratio: float) -> Floats:
    """Some OpenCV versions leave these corners half a pixel off. The window stops short of the tags."""
    sides_px = np.linalg.norm(tags.corners - np.roll(tags.corners, 1, axis=1), axis=2)
    margin_px = np.median(sides_px.min(axis=1)) * (1 / marker_ratio - 1) / 2
    reach = int(np.clip(0.8 * margin_px, 2, 12))
    start = np.clip(pixels.reshape(-1, 1, 2), 0, np.subtract(grey.shape[::-1], 1)).astype(np.float32)
    return (
        cv2.cornerSubPix(grey, start, (reach, reach), (-1, -1), _SUBPIXEL_STOP).reshape(-1, 2).astype(float)
    )
