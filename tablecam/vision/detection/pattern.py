"""Fitting a blurred copy of a tag's whole pattern to the picture.

The picture is resampled on a grid in the tag's own frame, where a blurred pattern is a product of three
small matrices. Each Gauss-Newton step solves for the homography, the blur and the lighting together.
"""

import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from scipy.special import ndtr

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.detection.codebook import Guess
from tablecam.vision.detection.light import grey, linear_light, shrink
from tablecam.vision.detection.result import UNIT_SQUARE, picture_from_tag, side_of, transform

_MOST_STEPS = 10
_MARGIN_CELLS = 0.5  # margins are often cut thin, so whatever lies beyond this is fitted too
_SETTLED_PX = 0.04
_HOPELESS_MISFIT = 0.3
_BLUR_RANGE_CELLS = (0.05, 0.6)
_OPENING_BLUR_CELLS = 0.2  # a sharp pattern cannot feel its way from a rough outline
_LARGEST_CELL_PX = 16  # larger tags are shrunk first
_SHADE_CELLS = 0.6
_STEEP_SHADE = 0.25  # change of log light over one cell
_INK_REFLECTANCE = 0.08

# The terms of a step, in order.
_WARP, _BLUR, _INK, _PAPER, _BLEED = slice(0, 8), 8, 9, 10, 11
_LIGHT_SLOPE, _SURROUNDINGS = slice(12, 14), slice(14, 18)
_TERMS = 18


@dataclass(frozen=True)
class PatternFit:
    corners: Floats
    inverted: bool
    blur_px: float
    noise_px: float
    misfit: float
    """The root mean square of what the pattern does not explain, as a share of its contrast."""
    shaded: bool
    trimmed: bool
    ink: Floats
    """(cells, cells): how black each cell is with the blur undone, from about 0 to 1."""
    cell_errors: Floats
    """(cells, cells): how far that is from the pattern."""


class _Grid:
    """Sample points over a tag and, unless `trimmed`, half a cell of its margin. Its side is the unit."""

    def __init__(self, cells: int, per_cell: int, trimmed: bool) -> None:
        self.size = cells * per_cell + (0 if trimmed else per_cell)
        self.per_cell = per_cell
        self.spacing = 1 / (cells * per_cell)
        along = (np.arange(self.size) - (self.size - 1) / 2) * self.spacing
        self.x, self.y = (axis.ravel().astype(np.float32) for axis in np.meshgrid(along, along))
        self.tag_from_grid = np.array([[self.spacing, 0, along[0]], [0, self.spacing, along[0]], [0, 0, 1]])
        margin = 0 if trimmed else _MARGIN_CELLS
        edges = np.array([-margin, *range(cells + 1), cells + margin]) / cells - 0.5
        self._past_edge = (along[:, None] - edges).astype(np.float32)

    def profiles(self, blur: float) -> tuple[Floats, Floats, Floats, Floats]:
        """Each cell's blurred profile along one axis, (size, cells); its slope; its change with log blur;
        and (2, size), the reach of whatever lies beyond the margin on either side."""
        z = self._past_edge / blur
        step = ndtr(z)
        bell = np.exp(-0.5 * np.minimum(z * z, 40)) / math.sqrt(2 * math.pi)
        stacked = np.array([step, bell / blur, -z * bell])
        profile, slope, widening = stacked[..., 1:-2] - stacked[..., 2:-1]
        return profile, slope, widening, np.array([1 - step[:, 0], step[:, -1]])


_grid = cache(_Grid)


def fit_pattern(picture: Picture, guess: Guess, ink: Floats, *, shaded: bool = False) -> PatternFit | None:
    """Refine the guess's corners so that the (cells, cells) pattern `ink` matches. None if it is not there.

    `shaded` allows for the edge of a shadow across the tag, at some cost in precision and in rigour.
    """
    corners = guess.corners
    cell_px = side_of(corners) / len(ink)
    factor = math.ceil(cell_px / _LARGEST_CELL_PX)
    left, top = np.maximum(corners.min(axis=0) - 2 * cell_px - 2, 0).astype(int)
    right, bottom = np.maximum(corners.max(axis=0) + 2 * cell_px + 3, 0).astype(int)
    crop = picture[top:bottom, left:right]
    if cell_px < 1 or min(crop.shape[:2]) < len(ink) * factor:
        return None
    origin = np.array([left, top]) + (factor - 1) / 2
    light = linear_light(shrink(grey(crop), factor))
    blur_px = guess.blur_px or max(1.0, _OPENING_BLUR_CELLS * cell_px)
    start = guess._replace(corners=(corners - origin) / factor, blur_px=max(blur_px / factor, 0.5))
    fit = _fit(light, start, ink, shaded=shaded)
    if fit is None:
        return None
    corners = fit.corners * factor + origin
    return replace(fit, corners=corners, blur_px=fit.blur_px * factor, noise_px=fit.noise_px * factor)


def _fit(light: Floats, guess: Guess, ink: Floats, *, shaded: bool) -> PatternFit | None:
    corners, blur_px = guess.corners, guess.blur_px
    cells, side_px = len(ink), side_of(corners)
    grid = _grid(cells, 4 if side_px < 4.5 * cells else 6 if side_px < 9 * cells else 8, guess.trimmed)
    spacing_px = grid.spacing * side_px
    if spacing_px > 1.1:
        light = np.asarray(cv2.GaussianBlur(light, (0, 0), 0.5 * spacing_px), np.float32)
    homography = picture_from_tag(corners)
    # Foreshortening makes the same blur wider, in the tag's frame, along one axis.
    px_per_tag = homography[:2, :2] - np.outer(homography[:2, 2], homography[2, :2])
    tags_per_px = np.linalg.norm(np.linalg.inv(px_per_tag), axis=1)
    least_px, most_px = (share * side_px / cells for share in _BLUR_RANGE_CELLS)
    for count in range(_MOST_STEPS):
        blur_px = min(max(blur_px, least_px, 0.45 * spacing_px), most_px)
        samples = _resample(light, homography, grid)
        step = _Step(grid, ink, samples, blur_px * tags_per_px, shaded=shaded, inverted=guess.inverted)
        if step.misfit > _HOPELESS_MISFIT * (1 if count else 1.5):
            return None
        homography = homography @ step.warp
        blur_px *= math.exp(step.log_blur)
        before, corners = corners, transform(UNIT_SQUARE, homography)
        if np.abs(corners - guess.corners).max() > 0.3 * side_px:
            return None
        if np.abs(corners - before).max() < _SETTLED_PX and (count or abs(step.log_blur) < 0.1):
            break
    # Samples closer than a pixel share their noise, and compression spreads it further.
    noise_px = step.noise() * side_px * max(1.0, 2 / spacing_px)
    inverted, extra = step.contrast < 0, step.extra_ink()
    return PatternFit(
        corners, inverted, blur_px, noise_px, step.misfit, shaded, guess.trimmed, ink + extra, np.abs(extra)
    )


def _resample(light: Floats, homography: Floats, grid: _Grid) -> Floats:
    patch = cv2.warpPerspective(
        light,
        homography @ grid.tag_from_grid,
        (grid.size, grid.size),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return np.asarray(patch, np.float32).ravel()


def _lighting(grid: _Grid, samples: Floats, paper: Floats) -> tuple[Floats, Floats]:
    """The light on each sample, judged by the paper near it, and a weight that is low at a shadow's edge."""

    def near(values: Floats) -> Floats:
        square = values.reshape(grid.size, grid.size)
        blurred = cv2.GaussianBlur(square, (grid.size - 1,) * 2, _SHADE_CELLS * grid.per_cell)
        return np.asarray(blurred, np.float32).ravel()

    weights = paper**4 + 1e-6
    total = near(weights * (paper + _INK_REFLECTANCE * (1 - paper)))
    light = np.maximum(near(weights * samples) / total, 1e-4)
    # A black cell must not pass for a shaded white one: no shadow is deeper than the margin's deepest.
    square = light.reshape(grid.size, grid.size)
    light = np.maximum(light, min(square[[0, -1]].min(), square[:, [0, -1]].min()))
    down, across = np.gradient(np.log(light).reshape(grid.size, grid.size), 1 / grid.per_cell)
    trust = 1 / np.sqrt(1 + (down**2 + across**2).ravel() / _STEEP_SHADE**2)
    return light, trust / np.sqrt(np.mean(trust**2))


class _Step:
    """One linear least-squares fit of the samples, about the present alignment."""

    def __init__(
        self, grid: _Grid, ink: Floats, samples: Floats, blur: Floats, *, shaded: bool, inverted: bool
    ) -> None:
        self._across, self._down = grid.profiles(float(blur[0])), grid.profiles(float(blur[1]))
        terms = self._terms(grid, ink)
        if shaded:
            light, trust = _lighting(grid, samples, terms[_INK] if inverted else 1 - terms[_INK])
            samples, terms = samples / light * trust, terms * trust
        self._normal = (terms @ terms.T).astype(float) + 1e-3 * np.eye(_TERMS)
        weights = np.linalg.solve(self._normal, terms @ samples)
        self._residual = samples - weights.astype(np.float32) @ terms
        self.contrast = float(-weights[_INK]) or 1e-9
        self.misfit = math.sqrt(self._residual @ self._residual / len(samples)) / abs(self.contrast)
        self.log_blur = min(max(weights[_BLUR] / -self.contrast, -0.5), 0.5)
        self.warp = np.eye(3) + np.append(weights[_WARP] / self.contrast, 0).reshape(3, 3)

    def noise(self) -> float:
        """The standard error of the centre, in tag sides, were the samples independent."""
        return self.misfit * math.sqrt(1 / self._normal[2, 2] + 1 / self._normal[5, 5]) / math.sqrt(2)

    def extra_ink(self) -> Floats:
        """(cells, cells): the ink that each cell would need beyond the pattern's to explain the residual."""
        across, down = self._across[0], self._down[0]
        spread = down.T @ self._residual.reshape(len(down), -1) @ across
        extra: Floats = np.linalg.solve(across.T @ across, np.linalg.solve(down.T @ down, spread).T).T
        return extra / -self.contrast

    def _terms(self, grid: _Grid, ink: Floats) -> Floats:
        across, across_slope, across_widening, across_beyond = self._across
        down, down_slope, down_widening, down_beyond = self._down
        rows, x, y = down @ ink, grid.x, grid.y
        pattern = (rows @ across.T).ravel()
        dx, dy = (rows @ across_slope.T).ravel(), (down_slope @ ink @ across.T).ravel()
        terms = np.empty((_TERMS, grid.size**2), np.float32)
        terms[:6] = dx * x, dx * y, dx, dy * x, dy * y, dy
        outward = terms[0] + terms[4]
        terms[6:8] = -outward * x, -outward * y
        terms[_BLUR] = (rows @ across_widening.T + down_widening @ ink @ across.T).ravel()
        terms[_INK], terms[_PAPER] = pattern, 1
        # Spreading ink, clipped highlights and an unknown gamma all shift every edge the same way.
        terms[_BLEED] = pattern * (1 - pattern)
        terms[_LIGHT_SLOPE] = (1 - pattern) * x, (1 - pattern) * y
        surroundings = terms[_SURROUNDINGS].reshape(4, grid.size, grid.size)
        surroundings[:2], surroundings[2:] = across_beyond[:, None, :], down_beyond[:, :, None]
        return terms
