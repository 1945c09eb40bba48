"""One joint fit of the camera to every tag: anchors have a place, stands a size, and all of them are square.

Corners are cast onto each tag's own plane, where its position and heading drop out in closed form. So only
the camera's few parameters are left to estimate, however many tags there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tablecam.vision.arrays import Flags, Floats, Indices, as_pairs
from tablecam.vision.camera import CENTRE, DISTORTION, PARAMETERS, POSE, ZOOM, CameraModel
from tablecam.vision.solving.evidence import Squares, TagEvidence, cores_of, heights_of, places_of
from tablecam.vision.solving.robust import FIXED_NOISE, Estimate, Problem, estimate

# After the camera's parameters: the log of the printer's scale, the same again for the stands' own sheet,
# and how many pixels too large every square looks.
PRINT_SCALE, STAND_SCALE, EDGE_BIAS = range(PARAMETERS, PARAMETERS + 3)
UNKNOWNS = PARAMETERS + 3
LENS = slice(ZOOM, PARAMETERS)

_PLACES, _ANCHOR_SHAPES, _STAND_SIZES, _STAND_SHAPES, _UNLISTED_SHAPES = range(1, 6)
_CAMERA_HEIGHT_SIGMA = 0.02
# How far from true a printed square is taken to be, by the number of tags. Many tags show their own scatter;
# with only a few, the lens would be bent to explain a curled corner.
_PAPER_SIGMAS = (4, 6, 9, 14), (1e-2, 5e-3, 1.5e-3, 3e-4)


@dataclass(frozen=True)
class Prior:
    """What is expected of the unknowns before looking."""

    mean: Floats
    sigma: Floats
    """Zero holds an unknown at its mean, and infinity leaves it free."""
    camera_height_mm: float | None = None
    earlier_lens: tuple[Floats, Floats] | None = None
    """The mean and covariance of the `LENS` parameters, from before the camera was moved."""

    @classmethod
    def about(cls, optics: CameraModel, camera_height_mm: float | None = None) -> "Prior":
        mean, sigma = np.zeros(UNKNOWNS), np.zeros(UNKNOWNS)
        sigma[POSE] = np.inf
        sigma[[PRINT_SCALE, STAND_SCALE, EDGE_BIAS]] = 0.005, 0.001, 0.03
        if optics.lens:
            sigma[ZOOM] = 0.001
            return cls(mean, sigma)
        sigma[ZOOM], sigma[CENTRE], sigma[DISTORTION] = 0.35, 0.012, (0.12, 0.04, 0.025, 5e-4, 5e-4)
        mean[DISTORTION.start] = -0.05
        return cls(mean, sigma, camera_height_mm)

    @classmethod
    def of_pose(cls, parameters: Floats, zoom_sigma: float = 0.0) -> "Prior":
        """The lens is as in `parameters`, and only the pose is open."""
        sigma = np.zeros(UNKNOWNS)
        sigma[POSE], sigma[ZOOM] = np.inf, zoom_sigma
        return cls(parameters, sigma)

    def after_a_move(self, optics: CameraModel, parameters: Floats, covariance: Floats) -> "Prior":
        """The camera is elsewhere, perhaps refocused, with the lens that `parameters` describe."""
        if optics.lens:
            return Prior(np.where(np.arange(UNKNOWNS) == ZOOM, parameters, self.mean), self.sigma)
        # The same stands are about to be counted again, so the earlier fit counts half.
        return Prior(self.mean, self.sigma, earlier_lens=(parameters[LENS], 2 * covariance[LENS, LENS]))


def adjust(
    optics: CameraModel, marks: Sequence[TagEvidence], prior: Prior, start: Floats, *, near: bool = False
) -> Estimate:
    """Fit the camera to the places, sizes and squareness of `marks`."""
    blocks: list[_Block] = [_Priors(optics, prior), _Places(marks), _Shapes(marks)]
    return _fit(optics, marks, blocks, prior, start, near=near)


def adjust_to_places(
    optics: CameraModel, marks: Sequence[TagEvidence], prior: Prior, start: Floats
) -> Estimate:
    """Fit the camera to the places of `marks` alone, any of which may have moved."""
    blocks: list[_Block] = [_Priors(optics, prior), _Places(marks, anchors_may_stray=True)]
    return _fit(optics, marks, blocks, prior, start, near=True)


def size_errors(marks: Sequence[TagEvidence], squares: Squares, parameters: Floats) -> Floats:
    """(..., N) logs of apparent over expected size, for (..., UNKNOWNS) parameters. NaN for unknown sizes."""
    return _Shapes(marks).size_errors(squares, parameters)


class _Block(Protocol):
    """Some rows of the problem."""

    groups: Indices
    heavy_tailed: Flags

    def residuals(self, parameters: Floats, squares: Squares) -> Floats: ...


class _Priors(_Block):
    def __init__(self, optics: CameraModel, prior: Prior) -> None:
        self._optics, self._belief = optics, prior
        (self._held,) = np.nonzero((prior.sigma > 0) & np.isfinite(prior.sigma))
        # Printers shrink pages, pictures get cropped, fisheyes exist, and a typed height may be a wild guess.
        heavy = np.isin(self._held, np.r_[PRINT_SCALE, STAND_SCALE, CENTRE, DISTORTION.start]).tolist()
        heavy += [True] * bool(prior.camera_height_mm)
        if prior.earlier_lens:
            self._whiten_lens = np.linalg.inv(np.linalg.cholesky(prior.earlier_lens[1])).T
            heavy += [False] * len(self._whiten_lens)
        self.heavy_tailed, self.groups = np.array(heavy, bool), np.full(len(heavy), FIXED_NOISE)

    def residuals(self, parameters: Floats, squares: Squares) -> Floats:
        prior = self._belief
        rows = [(parameters - prior.mean)[:, self._held] / prior.sigma[self._held]]
        if prior.camera_height_mm:
            heights = self._optics.poses(parameters)[1][:, 2:]
            rows.append((heights / prior.camera_height_mm - 1) / _CAMERA_HEIGHT_SIGMA)
        if prior.earlier_lens:
            rows.append((parameters[:, LENS] - prior.earlier_lens[0]) @ self._whiten_lens)
        return np.hstack(rows)


class _Places(_Block):
    def __init__(self, marks: Sequence[TagEvidence], *, anchors_may_stray: bool = False) -> None:
        self._which = [i for i, mark in enumerate(marks) if mark.place is not None]
        placed = [marks[i] for i in self._which]
        self._places = places_of(placed)
        self._sigmas = np.array([max(mark.place_sigma_mm, 0.02) for mark in placed])
        self.heavy_tailed = np.array([anchors_may_stray or not m.is_anchor for m in placed], bool).repeat(2)
        self.groups = np.full(2 * len(placed), _PLACES)

    def residuals(self, parameters: Floats, squares: Squares) -> Floats:
        errors = (squares.centre[:, self._which] - self._places) / self._sigmas
        return as_pairs(errors).reshape(len(parameters), -1)


class _Shapes(_Block):
    def __init__(self, marks: Sequence[TagEvidence]) -> None:
        self._sizes = np.array([mark.size_mm or np.nan for mark in marks])
        self._sized = np.isfinite(self._sizes)
        self._is_stand = np.array([not mark.is_anchor for mark in marks])
        self._sides_px = np.array([mark.side_px for mark in marks])
        paper_sigma = np.interp(len(marks), *_PAPER_SIGMAS)
        self._sigmas = np.hypot([mark.shape_sigma for mark in marks], paper_sigma)
        size_groups = np.where(self._is_stand, _STAND_SIZES, _ANCHOR_SHAPES)[self._sized]
        shape_groups = np.where(self._is_stand, _STAND_SHAPES, _ANCHOR_SHAPES)
        shape_groups[~self._sized] = _UNLISTED_SHAPES
        self.groups = np.concatenate([size_groups, shape_groups, shape_groups])
        self.heavy_tailed = np.ones(len(self.groups), bool)

    def size_errors(self, squares: Squares, parameters: Floats) -> Floats:
        each = parameters.T[..., None]
        expected = each[PRINT_SCALE] + each[STAND_SCALE] * self._is_stand + each[EDGE_BIAS] / self._sides_px
        return np.asarray(np.log(np.abs(squares.forward) / self._sizes) - expected)

    def residuals(self, parameters: Floats, squares: Squares) -> Floats:
        sizes, stretch = self.size_errors(squares, parameters) / self._sigmas, squares.stretch / self._sigmas
        return np.hstack([sizes[:, self._sized], stretch.real, stretch.imag])


def _fit(
    optics: CameraModel,
    marks: Sequence[TagEvidence],
    blocks: list[_Block],
    prior: Prior,
    start: Floats,
    *,
    near: bool,
) -> Estimate:
    pixels, heights = cores_of(marks).ravel(), heights_of(marks).repeat(4)

    def residuals(parameters: Floats) -> Floats:
        squares = Squares.through(optics.cast(parameters, pixels, heights).reshape(len(parameters), -1, 4))
        return np.hstack([block.residuals(parameters, squares) for block in blocks])

    groups = np.concatenate([block.groups for block in blocks])
    heavy_tailed = np.concatenate([block.heavy_tailed for block in blocks])
    return estimate(Problem(residuals, groups, heavy_tailed), start, np.flatnonzero(prior.sigma), near=near)
