"""One simulated table, rendered once, and a camera that shows whatever a test tells it to."""

import time
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from tablecam.demo import SimulatedModel, SimulatedTable
from tablecam.vision.sources import Frame

SIZE_MM = (1200, 800)
STANDS = tuple(
    SimulatedModel(tag_id, 36, 40, at, heading, 130, 64, "#ff6b5e")
    for tag_id, at, heading in [
        (10, (200, 200), 0),
        (11, (420, 180), 90),
        (12, (230, 420), 200),
        (13, (480, 440), 45),
        (14, (950, 600), 180),
        (15, (340, 310), 0),
    ]
)
MOVED_TO = (350, 330)
TABLE = SimulatedTable(SIZE_MM, STANDS).table.but(lens=None, anchor_error=1.0)


@cache
def picture(moved=False):
    stands = (*STANDS[:-1], replace(STANDS[-1], at_mm=MOVED_TO)) if moved else STANDS
    return SimulatedTable(SIZE_MM, stands, "wood").render()


def close_up(bgr):
    """Another camera, turned and zoomed to the near left: one anchor, and all stands but 14."""
    lens = SimulatedTable(SIZE_MM).table.lens
    matrix, coefficients = np.array(lens.camera_matrix), np.array(lens.dist_coeffs)
    aim = np.linalg.solve(matrix, [600, 740, 1])
    turn = cv2.Rodrigues(np.cross(aim / np.linalg.norm(aim), [0, 0, 1]))[0]
    focal_px = 1.4 * matrix[0, 0]
    zoomed = np.array([[focal_px, 0, 639.5], [0, focal_px, 479.5], [0, 0, 1]])
    maps = cv2.initUndistortRectifyMap(matrix, coefficients, turn, zoomed, (1280, 960), cv2.CV_32F)
    return cv2.remap(bgr, *maps, cv2.INTER_CUBIC)


def blurred(bgr):
    return cv2.GaussianBlur(bgr, (0, 0), 2.5)


class StagedCamera:
    """Its clock runs fast, so that stands come to rest at once."""

    def __init__(self, bgr):
        self.bgr, self.status, self.closed, self.frames = bgr, "", False, 0

    def next_frame(self, timeout_s):
        if self.status:
            return time.sleep(0.01)
        self.frames += 1
        return Frame(self.bgr, self.frames * 0.3)

    def close(self):
        self.closed = True
