"""Fitting a tag's pattern to a picture in which part of it may be hidden.

Each sample shows either the blurred pattern or something else. The fit alternates between judging which,
and a Gauss-Newton step on the samples that show the pattern. A part of a tag says little about its shape,
so the shape stays near the one that the caller expects.
"""

import math
from typing import NamedTuple

import numpy as np

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.detection.light import GAMMA
from tablecam.vision.detection.patch import PER_CELL, Patch, grid_for
from tablecam.vision.detection.result import UNIT_SQUARE, is_inside, picture_from_tag, side_of, transform

_MOST_STEPS, _SETTLED_SIDES = 12, 0.003
_FURTHEST_SIDES = 0.35  # from where it started
_USUAL_BLUR_PX = 1.0
_MOST_DRAWN = 400
_LEAST_CONTRAST = 12 / 255
_PALEST_INK = 0.55  # of the paper's value; two shades of plastic are seldom as far apart as ink and paper

# The spread is a sample's standard deviation as a share of the contrast. It starts wide, so that the fit
# can feel its way, and narrows to what the picture's noise allows.
_OPENING_SPREAD, _NARROWING, _LEAST_SPREAD, _MOST_SPREAD = 0.25, 0.7, 0.045, 0.13
_CLUTTER_SPREAD = 0.4  # anything matches a pattern about this well
_EDGE_SLACK_CELLS = 0.6  # times the spread: how far an edge may lie from the pattern's
_COVER_LIKELIHOOD = 0.05  # of any value under a cover, against 1 for a perfect match in the open
_COVER_BLUR_CELLS = 0.35  # covers come in patches, not in single samples
_TELLING_SIDE_PX = 18  # a smaller tag has too few pixels for each edge to count in full

# The parameters. The first six are an affine warp of the tag's own frame; from _BLACK on they are light.
_SHAPE, _SHIFT = [0, 1, 3, 4], [2, 5]
_LOG_BLUR, _BLACK, _CONTRAST, _BLEED, _LIGHT_SLOPE, _SURROUNDINGS = 6, 7, 8, 9, slice(10, 12), slice(12, 16)
_USUAL = np.array([0] * 8 + [1, 0, 0, 0] + [-0.4] * 4, float)
_SIGMAS = np.array([1] * 6 + [0.25, 10, 10, 0.04, 0.1, 0.1] + [0.3] * 4)


class Expectation(NamedTuple):
    """Where a fit starts, and what it believes of the tag's shape."""

    corners: Floats
    """(4, 2) pixels."""
    shape_covariance: Floats
    """(4, 4), of the entries of a 2 x 2 warp of the tag's own frame."""
    shape: Floats = np.zeros(4)
    """How far `corners` are already warped from the likeliest shape."""
    blur_px: float = _USUAL_BLUR_PX


def shape_covariance(size_sigma: float, stretch_sigma: float, lean: Floats) -> Floats:
    """Any turn is allowed. A tilt moves each point along the line of sight: (2,) `lean` is how far a usual
    tilt moves one that lies a side away from the centre."""
    growth, turn = np.array([1, 0, 0, 1]), np.array([0, -1, 1, 0])
    by_tilt = np.kron(np.outer(lean, lean), np.eye(2))
    by_size = size_sigma**2 * np.outer(growth, growth)
    return np.asarray(by_size + np.outer(turn, turn) + stretch_sigma**2 * np.eye(4) + by_tilt)


def fit_covered(picture: Picture, expected: Expectation, ink: Floats) -> "CoveredFit | None":
    """Align the (cells, cells) pattern `ink` with whatever shows of it. None if nothing does."""
    side_px = side_of(expected.corners)
    if side_px < len(ink) or not is_inside(expected.corners.mean(axis=0), picture):
        return None
    fit = CoveredFit(picture, expected, ink)
    for _ in range(_MOST_STEPS):
        if not fit.is_ink_on_paper:
            return None
        corners_before, spread_before = fit.corners, fit.spread
        fit.step()
        if np.abs(fit.corners - expected.corners).max() > _FURTHEST_SIDES * side_px:
            return None
        has_settled = np.abs(fit.corners - corners_before).max() < _SETTLED_SIDES * side_px
        if has_settled and fit.spread > 0.9 * spread_before:
            break
    return fit if fit.is_ink_on_paper else None


class CoveredFit:
    """A pattern's pose, blur and lighting, and which samples show it."""

    def __init__(self, picture: Picture, expected: Expectation, ink: Floats) -> None:
        self.corners, self.spread = expected.corners, _OPENING_SPREAD
        self._ink, self._grid = ink, grid_for(len(ink))
        self._patch, self._windows = Patch(picture, self.corners, self._grid), self._grid.windows(ink)
        self._homography = homography = picture_from_tag(self.corners)
        px_per_tag = homography[:2, :2] - np.outer(homography[:2, 2], homography[2, :2])
        self._samples_per_px = np.linalg.inv(px_per_tag) * self._grid.per_side
        # Samples closer together than about two pixels share their noise.
        self._independent_share = min(0.25 / abs(np.linalg.det(self._samples_per_px)), 0.3)
        self._expected_blur_px = max(expected.blur_px, 0.6 * self._patch.factor)
        self._precision = np.diag(_SIGMAS**-2.0)
        self._precision[np.ix_(_SHAPE, _SHAPE)] = np.linalg.inv(expected.shape_covariance)
        self._normal, self._parameters = self._precision, _USUAL.copy()
        self._parameters[_SHAPE] = expected.shape

        blur = self._kernels()[0]
        self._beyond = self._grid.beyond(blur)
        # Take the black and the white from a quarter of the way into the values where each should be.
        by_inkiness = self._patch.sample(homography)[np.argsort(self._windows @ blur)]
        third = len(by_inkiness) // 3
        black = float(np.sort(by_inkiness[-third:])[third // 4]) ** GAMMA
        white = float(np.sort(by_inkiness[:third])[-third // 4]) ** GAMMA
        self._light_unit = max(white - black, 1e-6)
        self._parameters[_BLACK] = black / self._light_unit
        if self.is_ink_on_paper:
            self._compare()

    @property
    def is_ink_on_paper(self) -> bool:
        black, white = self._black_and_white()
        return white - black > _LEAST_CONTRAST and black < _PALEST_INK * white

    @property
    def blur_px(self) -> float:
        return self._expected_blur_px * math.exp(self._parameters[_LOG_BLUR])

    @property
    def noise_px(self) -> float:
        """The standard error of the centre along each axis, if the hidden samples were rightly judged."""
        return math.sqrt(np.linalg.inv(self._normal)[_SHIFT, _SHIFT].mean()) * side_of(self.corners)

    @property
    def covered_share(self) -> float:
        return 1 - float(self._in_the_open[self._grid.in_square].mean())

    @property
    def evidence(self) -> float:
        """The share of the pattern's edges that the picture bears out, times how much more closely than
        clutter would. About 2 for a whole, sharp tag; a plain black or white patch bears out nothing."""
        edge_share = float(self._steepness @ self._weights / self._steepness.sum())
        smallness = math.sqrt(min(1, side_of(self.corners) / _TELLING_SIDE_PX))
        return edge_share * math.log(_CLUTTER_SPREAD / self.spread) * smallness

    @property
    def oddness(self) -> float:
        """How far its shape is from the expected one, in standard deviations."""
        shape = self._parameters[_SHAPE]
        return math.sqrt(shape @ self._precision[np.ix_(_SHAPE, _SHAPE)] @ shape)

    def support(self, inks: Floats) -> Floats:
        """(...): how many cells' worth of the picture agree with each of (..., cells, cells) patterns."""
        lone_cells = self._grid.lone_cells(self._kernels()[0])
        inner = np.flatnonzero(lone_cells.sum(axis=0) > 0.1)
        lone_cells, weights = lone_cells[:, inner], self._weights[inner]
        changes = (inks - self._ink)[..., 1:-1, 1:-1].reshape(-1, len(lone_cells))
        # In a large dictionary, only the patterns that differ least where the tag shows are worth drawing.
        differences = (changes @ ((lone_cells * weights) @ lone_cells.T) * changes).sum(axis=1)
        nearest = np.argsort(differences)[:_MOST_DRAWN]
        light = self._light[inner] - np.float32(self._parameters[_CONTRAST]) * (changes[nearest] @ lone_cells)
        black, white = self._black_and_white()
        misfits = (self._values[inner] - self._encoded(light)) / ((white - black) * self._sigmas[inner])
        agreement = np.log1p(_bell(misfits) / _COVER_LIKELIHOOD) / math.log1p(1 / _COVER_LIKELIHOOD)
        drawn = agreement.sum(axis=1) / PER_CELL**2
        support = np.full(len(changes), drawn.min())
        support[nearest] = drawn
        return support.reshape(inks.shape[:-2])

    def step(self) -> None:
        weighted = self._jacobian * (self._weights * self._independent_share / self._sigmas**2)
        self._normal = weighted @ self._jacobian.T + self._precision
        pull = weighted @ self._residuals - self._precision @ (self._parameters - _USUAL)
        change = np.linalg.solve(self._normal, pull)
        change[_LOG_BLUR] = min(max(change[_LOG_BLUR], -0.3), 0.3)
        self._parameters += change
        self._homography = self._homography @ (np.eye(3) + np.append(change[:6], [0, 0, 0]).reshape(3, 3))
        self.corners = transform(UNIT_SQUARE, self._homography)

        # With half the samples hidden, the best quarter of all reaches the median of those in the open.
        misfits = np.abs(self._residuals / self._sigmas)
        quarter = len(misfits) // 4
        measured = self.spread * float(np.partition(misfits, quarter)[quarter]) / 0.45
        self.spread = max(min(max(measured, _LEAST_SPREAD), _MOST_SPREAD), _NARROWING * self.spread)
        if self.is_ink_on_paper:
            self._compare()

    def _compare(self) -> None:
        """Sample the picture, draw the pattern, and judge each sample. All in shares of the contrast."""
        x, y = self._grid.x, self._grid.y
        ink, dx, dy, widening = self._kernels() @ self._windows.T
        paper = 1 - ink
        terms = np.empty((len(_USUAL), len(x)), np.float32)
        terms[:_BLACK] = dx * x, dx * y, dx, dy * x, dy * y, dy, -widening
        terms[:_BLACK] *= self._parameters[_CONTRAST]
        terms[_BLACK], terms[_CONTRAST], terms[_BLEED] = 1, paper, ink * paper
        terms[_LIGHT_SLOPE], terms[_SURROUNDINGS] = (paper * x, paper * y), self._beyond
        self._light = self._parameters[_BLACK:].astype(np.float32) @ terms[_BLACK:]
        drawn, (black, white) = self._encoded(self._light), self._black_and_white()
        value_per_light = drawn / (GAMMA * np.maximum(self._light, 0.03))
        self._jacobian = terms * (value_per_light / (white - black))
        self._values = self._patch.sample(self._homography)
        self._residuals = (self._values - drawn) / (white - black)
        self._steepness = (self._jacobian[_SHIFT] ** 2).sum(axis=0)
        self._sigmas = self.spread * np.sqrt(1 + (_EDGE_SLACK_CELLS / len(self._ink)) ** 2 * self._steepness)

        matches = _bell(self._residuals / self._sigmas)
        # A sample is in the open if over 60% of its neighbours match, and hidden if under 30% do.
        self._in_the_open = np.clip(self._grid.smooth(matches, _COVER_BLUR_CELLS) / 0.3 - 1, 0, 1)
        self._weights = self._in_the_open * matches / (matches + 2 * _COVER_LIKELIHOOD)

    def _kernels(self) -> Floats:
        """(4, kernel): the blur, which foreshortening stretches in the tag's frame; its slopes along the
        tag's axes; and its change with log blur."""
        offsets = self._grid.kernel_offsets
        covariance = self.blur_px**2 * self._samples_per_px @ self._samples_per_px.T + 0.1 * np.eye(2)
        pulls = np.linalg.inv(covariance).astype(np.float32) @ offsets
        squares = (pulls * offsets).sum(axis=0)
        blur = _bell(np.sqrt(squares))
        blur /= blur.sum()
        slopes = blur * pulls * self._grid.per_side
        return np.array([blur, *slopes, blur * (squares - blur @ squares)], np.float32)

    def _encoded(self, light: Floats) -> Floats:
        return np.asarray((np.maximum(light, 1e-3) * self._light_unit) ** (1 / GAMMA))

    def _black_and_white(self) -> tuple[float, float]:
        black, contrast = (max(float(self._parameters[term]), 0) for term in (_BLACK, _CONTRAST))
        return (black * self._light_unit) ** (1 / GAMMA), ((black + contrast) * self._light_unit) ** (
            1 / GAMMA
        )


def _bell(sigmas: Floats) -> Floats:
    return np.asarray(np.exp(-0.5 * np.minimum(sigmas * sigmas, 50)))
