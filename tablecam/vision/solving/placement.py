"""Measuring tags with cameras that are known, and how far to trust each measurement."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tablecam.vision.arrays import Flags, Floats, as_points, through
from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving.bundle import (
    LEAST_PARALLAX,
    PRINT_SCALE,
    SAG,
    STAND_SCALE,
    TABLE_UNKNOWNS,
    height_sigma_mm,
)
from tablecam.vision.solving.evidence import Readings, TagEvidence, first_of
from tablecam.vision.solving.heights import HeightEvidence, learnt_shares, likeliest_heights
from tablecam.vision.solving.noise import CAUTIOUS_SCALES, Group
from tablecam.vision.solving.projection import (
    CENTRE_ROWS,
    HEADING,
    LOG_SIZE,
    READING_ROWS,
    SIZE_ROW,
    TAG_UNKNOWNS,
    TURN_ROW,
    Z,
    headings,
)
from tablecam.vision.solving.robust import Estimate, Linearised, NormalEquations, fit_tags
from tablecam.vision.solving.solution import Solution

_ANY_HEIGHT_MM, _EXACT_HEIGHT_MM = 1000.0, 0.01  # standard errors that free a height, and that hold it
_MOST_STEPS = 6
_UNMODELLED_SIGMA_PX = 0.2  # no lens quite fits its model
_SAME_PLACE_PX, _SAME_HEADING_RADIANS, _SIGMAS = 1.0, math.radians(2), 4.0
_LOWEST_MM = -10.0
_SHEET_NOISE = 1e-3  # a smaller departure of the stands' shared size means nothing


@dataclass(frozen=True)
class Placement:
    """One tag on the table. Errors hold 19 times in 20."""

    place: complex
    heading: complex
    """Of length 1."""
    height_mm: float
    """Above the anchors' plane."""
    above_table_mm: float
    """Above the sagging surface under it."""
    size_mm: float
    """How large it looks at that height."""
    size_sigma: float
    """The standard error of that, as a share."""
    error_mm: float
    heading_error_radians: float
    height_error_mm: float
    seen_height_mm: float
    """Above the table, by the pictures alone."""
    seen_height_sigma_mm: float
    is_triangulated: bool
    """Whether views from directions far enough apart measured its height."""
    views_disagree: bool
    """Whether its readings cannot all be of one tag in one place."""

    def as_tag(self, reading: TagEvidence) -> TrackedTag:
        return TrackedTag(
            id=reading.id,
            x_mm=self.place.real,
            y_mm=self.place.imag,
            heading_deg=math.degrees(cmath.phase(self.heading)) % 360,
            error_mm=self.error_mm,
            side_px=round(reading.side_px),
            apparent_size_mm=self.size_mm,
            heading_error_deg=math.degrees(self.heading_error_radians),
            height_mm=self.height_mm,
            height_error_mm=self.height_error_mm,
            height_measured=self.is_triangulated,
        )


def place(solution: Solution, tags: Sequence[Readings]) -> list[Placement]:
    """Each tag by its own readings. Stated places are left out, so an anchor is put where it is seen."""
    if not tags:
        return []
    with np.errstate(all="ignore"):
        return _Placing(solution, tags).placements()


def with_learnt_slips(solution: Solution, tags: Sequence[Readings]) -> Solution:
    """The solution, knowing how often the heights on this table were stated wrongly."""
    stands = [tag for tag in tags if first_of(tag).size_mm and not first_of(tag).is_anchor]
    if not stands:
        return solution
    with np.errstate(all="ignore"):
        return replace(solution, height_shares=learnt_shares(_Placing(solution, stands).evidence))


class _Placing:
    """First each height is left free, to see what the pictures say. Then it is held at its likeliest."""

    def __init__(self, solution: Solution, tags: Sequence[Readings]) -> None:
        self._solution, self._rig, self._tags = solution, solution.rig, tags
        self._firsts = [first_of(tag) for tag in tags]
        self._bundle = self._rig.bundle([solution.as_fitted(tag) for tag in tags])
        self._covariance = solution.covariance[np.ix_(self._bundle.free, self._bundle.free)]
        self._is_triangulated = self._bundle.parallax >= LEAST_PARALLAX
        self._is_anchor = np.array([tag.is_anchor for tag in self._firsts])
        self._is_sized = np.array([tag.size_mm is not None for tag in self._firsts])
        self._base_mm = self._bundle.by_table[:, Z] @ self._rig.shared[:TABLE_UNKNOWNS]

        stated_mm = np.array([tag.height_mm for tag in self._firsts])
        self._own = self._bundle.start
        self._free, normal = self._fit(stated_mm, np.full(len(tags), _ANY_HEIGHT_MM))
        self._free_normal = normal
        above_by_shared = normal.own_by_shared[:, Z].copy()
        above_by_shared[:, :TABLE_UNKNOWNS] -= self._bundle.by_table[:, Z]
        shared_variance = ((above_by_shared @ self._covariance) * above_by_shared).sum(axis=1)
        self.evidence = HeightEvidence(
            stated_mm=stated_mm,
            stated_sigma_mm=self._stated_sigmas_mm(self._rig.scales),
            never_entered=np.array(
                [t.has_no_height and not self._rig.table.zero_is_flat for t in self._firsts]
            ),
            seen_mm=self._own[:, Z] - self._base_mm,
            seen_sigma_mm=np.sqrt(normal.own_covariance[:, Z, Z] + shared_variance),
        )

    def placements(self) -> list[Placement]:
        disagree = self._views_disagree()
        above_mm, height_errors_mm = self._heights()
        at, normal = self._fit(above_mm, np.where(self._is_triangulated, _ANY_HEIGHT_MM, _EXACT_HEIGHT_MM))
        by_shared = normal.own_by_shared
        covariance = normal.own_covariance + by_shared @ self._covariance @ by_shared.swapaxes(1, 2)

        fitted, landing = as_points(self._own), self._solution.landing
        places = through(landing, fitted)
        pointing = through(landing, fitted + headings(self._own)) - places
        sizes_mm, size_sigmas = self._sizes_mm(at)
        pixel_mm = sizes_mm / [max(reading.side_px for reading in tag.values()) for tag in self._tags]
        along_ray = normal.own_covariance[:, :2, Z] / normal.own_covariance[:, Z, Z, None]
        along_ray *= np.where(self._is_triangulated, 0, height_errors_mm / 1.96)[:, None]
        spread = covariance[:, :2, :2] + along_ray[:, :, None] * along_ray[:, None, :]
        spread += np.square(_UNMODELLED_SIGMA_PX * pixel_mm)[:, None, None] * np.eye(2)
        errors_mm = np.hypot(radius_95(spread), 1.5 * np.abs(places - fitted))
        errors_mm = np.hypot(errors_mm, self._rig.table.scale_error * np.abs(places))
        height_errors_mm = np.hypot(
            2 * np.sqrt(covariance[:, Z, Z]), np.where(self._is_triangulated, 0, height_errors_mm)
        )
        columns = (
            places,
            pointing / np.abs(pointing),
            self._own[:, Z],
            self._own[:, Z] - self._bundle.by_table[:, Z, SAG] @ self._rig.shared[SAG],
            sizes_mm,
            size_sigmas,
            errors_mm,
            2.5 * np.sqrt(covariance[:, HEADING, HEADING]),
            height_errors_mm,
            self.evidence.seen_mm,
            self.evidence.seen_sigma_mm,
            self._is_triangulated,
            disagree,
        )
        return [Placement(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]

    def _fit(self, heights_mm: Floats, sigmas_mm: Floats) -> tuple[Linearised, NormalEquations]:
        """Fit the tags anew. The normal equations take every reading at its cautious face value."""
        rig, bundle = self._rig, self._bundle
        bundle.expect_heights(heights_mm, sigmas_mm)
        start = np.where((sigmas_mm < _ANY_HEIGHT_MM)[:, None], bundle.start, self._own)
        self._own = fit_tags(bundle, Estimate(rig.shared, start, rig.scales), _MOST_STEPS)
        at = Linearised(bundle, rig.shared, self._own)
        scales = np.maximum(rig.scales, CAUTIOUS_SCALES)[bundle.rows.groups]
        return at, NormalEquations(at, bundle.rows.used / scales**2)

    def _stated_sigmas_mm(self, scales: Floats) -> Floats:
        of_stands = np.array([height_sigma_mm(tag) for tag in self._firsts]) * min(scales[Group.HEIGHTS], 1)
        of_anchors = np.array([0.008 * (tag.size_mm or 0) for tag in self._firsts]) * scales[Group.CURL]
        return np.asarray(np.where(self._is_anchor, of_anchors, of_stands))

    def _heights(self) -> tuple[Floats, Floats]:
        """(T,) heights above the table, and their errors."""
        evidence, shares = self.evidence, self._solution.height_shares
        likeliest_mm, errors_mm = likeliest_heights(evidence, shares)
        cautious_mm = self._stated_sigmas_mm(np.maximum(self._rig.scales, CAUTIOUS_SCALES))
        # When all stands look too large or small alike, their sheet or their heights may be to blame.
        printer, sheet = self._rig.shared[[PRINT_SCALE, STAND_SCALE]]
        sheet = max(min(abs(sheet), abs(printer + sheet)) - _SHEET_NOISE, 0)
        sheet_mm = 1.3 * sheet * max(camera.position_mm[2] for camera in self._solution.cameras.values())
        errors_mm = np.hypot(np.maximum(errors_mm, 2 * cautious_mm), sheet_mm)
        as_stated = self._is_anchor | ~self._is_sized
        likeliest_mm = np.where(as_stated, evidence.stated_mm, likeliest_mm)
        return likeliest_mm, np.where(as_stated, 2 * cautious_mm, errors_mm)

    def _readings(self, tag_rows: Floats) -> Floats:
        """From (T, M) to (T, slots, READING_ROWS)."""
        return tag_rows[:, TAG_UNKNOWNS:].reshape(len(tag_rows), -1, READING_ROWS)

    def _in_pixels(self, at: Linearised) -> tuple[Floats, Floats, Floats]:
        """Each reading's misfits and standard errors, and its side; infinite where there is no reading."""
        rows, count = self._bundle.rows, at.tag_residuals.size
        stated = rows.sigmas[:count].reshape(at.tag_residuals.shape)
        sigmas = np.where(rows.used, rows.sigmas * self._rig.scales[rows.groups], np.inf)[:count]
        misfits = self._readings(at.tag_residuals * stated)
        sides = np.full(misfits.shape[:2], np.inf)
        for row, tag in zip(sides, self._tags, strict=True):
            row[: len(tag)] = [reading.side_px for reading in tag.values()]
        return misfits, self._readings(sigmas.reshape(stated.shape)), sides

    def _sizes_mm(self, at: Linearised) -> tuple[Floats, Floats]:
        misfits, sigmas, sides = self._in_pixels(at)
        weights = np.nan_to_num(sides / sigmas[..., SIZE_ROW]) ** 2
        too_large = (weights * misfits[..., SIZE_ROW] / sides).sum(axis=1) / weights.sum(axis=1)
        return np.exp(self._own[:, LOG_SIZE]) / np.maximum(1 + too_large, 0.01), weights.sum(axis=1) ** -0.5

    def _views_disagree(self) -> Flags:
        misfits, sigmas, sides = self._in_pixels(self._free)
        reduced = self._free_normal.reduced
        stated = self._bundle.rows.sigmas[: self._free.tag_residuals.size].reshape(reduced.shape[:2])
        by_cameras = self._readings(np.sqrt(((reduced @ self._covariance) * reduced).sum(axis=2)) * stated)
        beyond_noise = np.abs(misfits) - _SIGMAS * np.hypot(sigmas, by_cameras)
        is_apart = beyond_noise[..., CENTRE_ROWS].max(axis=(1, 2)) > _SAME_PLACE_PX
        is_turned = (beyond_noise[..., TURN_ROW] > _SAME_HEADING_RADIANS * sides).any(axis=1)
        is_underground = self._is_triangulated & (self.evidence.seen_mm < _LOWEST_MM)
        has_several = np.array([len(tag) > 1 for tag in self._tags])
        return np.asarray(has_several & (is_apart | is_turned | is_underground))


def radius_95(covariances: Floats) -> Floats:
    """(N,) from (N, 2, 2). Exact for a thin ellipse (1.96 sigma) and for a circle (2.45 sigma)."""
    minor, major = np.linalg.eigvalsh(np.nan_to_num(covariances, nan=1e12)).T
    return np.asarray(np.sqrt(1.96**2 * major + (2.45**2 - 1.96**2) * minor))
