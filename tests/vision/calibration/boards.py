"""Pictures of a board through a known lens, traced ray by ray."""

from functools import cache

import cv2
import numpy as np

from tablecam.vision.calibration.board import OWN_BOARD
from tablecam.vision.lens import Lens

WEBCAM = Lens(
    width=800,
    height=600,
    camera_matrix=((700, 0, 408), (0, 700, 293), (0, 0, 1)),
    dist_coeffs=(-0.16, 0.07, 0, 0, 0),
)
FISHEYE = Lens(
    width=800,
    height=600,
    model="fisheye",
    camera_matrix=((380, 0, 396), (0, 380, 305), (0, 0, 1)),
    dist_coeffs=(-0.03, 0.006, 0, 0),
)
_SQUARE_PX = 40


def rays(lens, pixels):
    """Unit vectors (N, 3) in the camera's frame."""
    undistort = cv2.fisheye.undistortPoints if lens.model == "fisheye" else cv2.undistortPoints
    flat = undistort(np.float64(pixels)[:, None], np.array(lens.camera_matrix), np.array(lens.dist_coeffs))
    directions = np.column_stack([flat.reshape(-1, 2), np.ones(len(pixels))])
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def worst_miss_px(lens, truth):
    """How far the two lenses' rays part over the inner picture, once the camera is turned to suit."""
    shares = np.stack(np.meshgrid(np.linspace(0.1, 0.9, 9), np.linspace(0.1, 0.9, 9)), axis=-1).reshape(-1, 2)
    found, true = (rays(one, shares * (truth.width, truth.height)) for one in (lens, truth))
    left, _, right = np.linalg.svd(found.T @ true)
    return np.linalg.norm(found @ left @ right - true, axis=1).max() * truth.camera_matrix[0][0]


@cache
def _every_ray(lens):
    pixels = np.stack(np.meshgrid(np.arange(lens.width), np.arange(lens.height)), axis=-1)
    return rays(lens, pixels.reshape(-1, 2)).reshape(lens.height, lens.width, 3).astype(np.float32)


def photograph(lens, aim, tilt, board=OWN_BOARD, facing_lens=True):
    """`aim` is the board's centre as shares of the picture; `tilt` is a rotation vector."""
    size = (board.columns * _SQUARE_PX, board.rows * _SQUARE_PX)
    paper = cv2.GaussianBlur(board.to_opencv().generateImage(size), (0, 0), 0.7)
    direction = rays(lens, [np.multiply(aim, (lens.width, lens.height))])[0]
    centre = direction * lens.camera_matrix[0][0] * size[1] / 290
    turn = (
        cv2.Rodrigues(np.cross([0, 0, 1.0], direction) * facing_lens)[0] @ cv2.Rodrigues(np.float64(tilt))[0]
    )
    on_paper = _every_ray(lens) @ np.linalg.inv(np.column_stack([turn[:, :2], centre])).T.astype(np.float32)
    places = on_paper[..., :2] / np.maximum(on_paper[..., 2:], 1e-6) + (np.float32(size) - 1) / 2
    places = np.clip(places, -9, 9999)
    grey = cv2.remap(paper, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderValue=255)
    grey = cv2.GaussianBlur(grey * 0.75 + 25, (0, 0), 0.6) + np.random.default_rng(0).normal(
        0, 1.5, grey.shape
    )
    return cv2.cvtColor(grey.astype(np.uint8), cv2.COLOR_GRAY2BGR)


@cache
def tour(lens, board=OWN_BOARD):
    """Twelve tilted views, all over the picture."""
    random = np.random.default_rng(1)
    aims = [(x, y) for y in (0.2, 0.5, 0.8) for x in (0.14, 0.38, 0.62, 0.86)]
    return [photograph(lens, aim, random.uniform(-0.5, 0.5, 3), board) for aim in aims]
