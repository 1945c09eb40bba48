"""The lens models that a calibration chooses from, behind one face."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import cv2
import numpy as np

from tablecam.vision.arrays import Floats
from tablecam.vision.calibration.views import View

_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 1e-7)
_FISHEYE_FOCAL_GUESSES = (0.45, 0.3, 0.8)  # in picture widths
_PLAUSIBLE_RMS_PX = 3.0
_STILL = np.zeros(3)


class LensModel(NamedTuple):
    model: Literal["pinhole", "fisheye"]
    matrix: Floats
    coefficients: Floats

    def pixels_from_camera(self, points: Floats) -> Floats:
        project = cv2.fisheye.projectPoints if self.model == "fisheye" else cv2.projectPoints
        return np.reshape(project(points[None], _STILL, _STILL, self.matrix, self.coefficients)[0], (-1, 2))

    def rays_from_pixels(self, pixels: Floats) -> Floats:
        """(N, 2): x and y at a depth of 1."""
        undistort = cv2.fisheye.undistortPoints if self.model == "fisheye" else cv2.undistortPoints
        return np.reshape(undistort(pixels[:, None], self.matrix, self.coefficients), (-1, 2))

    def place(self, view: View) -> Floats:
        """The board's corners (N, 3) in the camera's frame, in the pose that fits the view best."""
        if self.model == "fisheye":
            _, turn, shift = cv2.solvePnP(
                view.points, self.rays_from_pixels(view.pixels), np.eye(3), np.zeros(4)
            )
        else:
            _, turn, shift = cv2.solvePnP(view.points, view.pixels, self.matrix, self.coefficients)
        return np.asarray(view.points @ cv2.Rodrigues(turn)[0].T + shift.ravel())

    def error_px(self, view: View) -> float:
        """The root mean square by which this lens misses the view's corners."""
        try:
            misses = self.pixels_from_camera(self.place(view)) - view.pixels
        except cv2.error:
            return np.inf
        return float(np.nan_to_num(np.sqrt((misses**2).sum(axis=1).mean()), nan=np.inf))

    def reaches_corners(self, size_px: tuple[int, int]) -> bool:
        """Whether rays spread out to the picture's corners. A polynomial may turn back before them."""
        angles = np.radians(np.arange(89.0))
        rays = np.column_stack([np.sin(angles), np.zeros_like(angles), np.cos(angles)])
        radii_px = self.pixels_from_camera(rays)[:, 0] - self.matrix[0, 2]
        spreading = np.logical_and.accumulate(np.diff(radii_px) > 0)
        return bool(spreading.all() or radii_px[spreading.sum()] >= np.hypot(*size_px) / 2)


class Family(NamedTuple):
    """A model with some of its terms held at zero."""

    model: Literal["pinhole", "fisheye"]
    flags: int

    def fit(self, views: Sequence[View]) -> LensModel | None:
        if self.model == "pinhole":
            return self._fit_pinhole(views)
        # OpenCV's fisheye fit goes astray, or gives up, unless it starts near the focal length.
        fits = []
        for guess in _FISHEYE_FOCAL_GUESSES:
            fits.append(self._fit_fisheye(views, guess))
            if fits[-1][0] < _PLAUSIBLE_RMS_PX:
                break
        return min(fits, key=lambda fit: fit[0])[1]

    def _fit_pinhole(self, views: Sequence[View]) -> LensModel | None:
        points = [view.points.astype(np.float32) for view in views]
        pixels = [view.pixels.astype(np.float32) for view in views]
        try:
            _, matrix, coefficients, _, _ = cv2.calibrateCamera(
                points, pixels, views[0].size_px, np.eye(3), np.zeros(5), flags=self.flags, criteria=_STOP
            )
        except cv2.error:
            return None
        return LensModel("pinhole", np.asarray(matrix, float), np.ravel(coefficients).astype(float))

    def _fit_fisheye(self, views: Sequence[View], focal_share: float) -> tuple[float, LensModel | None]:
        width, height = views[0].size_px
        focal = focal_share * max(width, height)
        start = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
        points, pixels = [view.points[None] for view in views], [view.pixels[None] for view in views]
        try:
            rms_px, matrix, coefficients, _, _ = cv2.fisheye.calibrate(
                points, pixels, (width, height), start, np.zeros(4), flags=self.flags, criteria=_STOP
            )
        except cv2.error:
            return np.inf, None
        if not np.isfinite(rms_px):
            return np.inf, None
        return rms_px, LensModel("fisheye", np.asarray(matrix, float), np.ravel(coefficients).astype(float))


_RADIAL = cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K3
_FISHEYE = (
    cv2.fisheye.CALIB_USE_INTRINSIC_GUESS | cv2.fisheye.CALIB_RECOMPUTE_EXTRINSIC | cv2.fisheye.CALIB_FIX_SKEW
)
FULL_PINHOLE = Family("pinhole", 0)
FULL_FISHEYE = Family("fisheye", _FISHEYE)
FAMILIES = (
    Family("pinhole", _RADIAL | cv2.CALIB_FIX_K2 | cv2.CALIB_FIX_ASPECT_RATIO),
    Family("pinhole", _RADIAL),
    Family("pinhole", cv2.CALIB_FIX_K3),
    FULL_PINHOLE,
    Family("fisheye", _FISHEYE | cv2.fisheye.CALIB_FIX_K3 | cv2.fisheye.CALIB_FIX_K4),
    FULL_FISHEYE,
)
"""In order of preference: the plainer a model, the better it behaves where the board has not been."""
