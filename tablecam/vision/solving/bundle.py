"""The least-squares problem: every reading of every tag by every camera, and what is expected of each.

The shared unknowns are the table's, then each camera's. A tag's rows are one for each of its own unknowns,
which compares it with what was stated, and then `READING_ROWS` for each camera that read it.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tablecam.vision.arrays import Floats, Indices, Points, as_points
from tablecam.vision.solving.evidence import Readings, TagEvidence, first_of
from tablecam.vision.solving.noise import Group
from tablecam.vision.solving.priors import VIEW_UNKNOWNS, Prior
from tablecam.vision.solving.projection import (
    HEADING,
    LEAN_X,
    LEAN_Y,
    LOG_SIZE,
    READING_ROWS,
    TAG_UNKNOWNS,
    Rays,
    X,
    Y,
    Z,
)
from tablecam.vision.solving.robust import NUDGE, Rows, TagResiduals
from tablecam.vision.solving.surface import SAG_TERMS, Surface

# The table's unknowns.
PRINT_SCALE = 0  # the log of printed over stated size
STAND_SCALE = 1  # the same again, for the stands' own sheet
SAG = slice(2, 2 + SAG_TERMS)
HEIGHT_OFFSET = SAG.stop  # what all the stands' stated heights leave out, such as a base
TABLE_UNKNOWNS = HEIGHT_OFFSET + 1

PRINT_SIGMA = 0.0015
"""A printer at 100% is about this near to true. One that shrinks the page is an outlier."""
LEAST_PARALLAX = 0.25
"""Between two views' slopes, for them to measure a height: 14 degrees. Errors grow as its inverse."""

_STAND_SHEET_SIGMA = 0.0005
_CUT_SIGMA = 3e-4  # how far one printed square's size is from that of its sheet
# How far from true a printed square is taken to be, by the number of readings. Many show their own scatter;
# with only a few, the lens would be bent to explain a curled corner.
PAPER_SIGMAS = (4, 6, 9, 14), (4e-3, 2e-3, 8e-4, _CUT_SIGMA)
_LEAN_SIGMA = math.radians(3)
_CURL_SIGMA = 0.008  # an anchor's slope, and its lift as a share of its side
_HEIGHT_SIGMAS_MM = (0, 200, 5000), (0.8, 1.2, 40)  # by height: bricks are exact, and a tape is not
_MEAN_SAG_SIGMAS = 0.6
_SURVEYED_AXIS_SIGMA_MM = 0.2
_HEIGHT_OFFSET_SIGMA_MM = 4.0
_UNKNOWN_HEIGHT_MM, _UNKNOWN_HEIGHT_SIGMA_MM = 50.0, 70.0
_LEAST_CENTRE_SIGMA_PX = 0.03
_SMALL_TAG_PX = 28
_DOUBTFUL_NOISE = 2.0
_OUTLIERS, _FEW_OUTLIERS, _NO_OUTLIERS = 2.0, 5.0, 1e4  # degrees of freedom of Student's t


@dataclass(frozen=True)
class TablePrior:
    surface: Surface
    zero_is_flat: bool = False
    """Whether a stand's height of 0 means that it lies on the table, rather than that nobody entered it."""
    print_sigma: float = PRINT_SIGMA
    paper_sigma: float = _CUT_SIGMA
    scale_error: float = 0.0
    """Of anchors' places that were surveyed, as a share. They all have it, so no fit can average it out."""


class Row(NamedTuple):
    sigma: float = math.inf
    group: Group = Group.FIXED
    tail_degrees: float = _NO_OUTLIERS
    mean: float = 0.0


class Bundle:
    def __init__(
        self, priors: Mapping[str, Prior], table: TablePrior, tags: Sequence[Readings], shared: Floats
    ) -> None:
        """`shared` is a first estimate, which says roughly where on the surface each tag is."""
        self._table, self._tags = table, tags
        self._views = [
            (prior, view_slice(i), [tag[name] for tag in tags if name in tag])
            for i, (name, prior) in enumerate(priors.items())
        ]
        # For each reading, in the order of the views: its tag, its turn among the tag's, and its view.
        self._tag_of, self._slot_of, self._view_of = np.array(
            [
                (number, list(tag).index(name), view)
                for view, name in enumerate(priors)
                for number, tag in enumerate(tags)
                if name in tag
            ]
        ).T
        self._is_anchor = np.array([first_of(tag).is_anchor for tag in tags])
        self._slots = max(map(len, tags))
        self.free: Indices = np.flatnonzero(
            np.r_[np.ones(TABLE_UNKNOWNS), *(p.sigma for p in priors.values())]
        )
        self.start, self.parallax = self._first_estimate(self.rays(shared[None]))
        """(T, TAG_UNKNOWNS) level tags, and (T,) how far apart the slopes of each one's rays are."""
        self.by_table = self._dependence_on_table(as_points(self.start))
        """(T, TAG_UNKNOWNS, TABLE_UNKNOWNS): how what is expected of a tag follows the table's unknowns."""
        self._lay_out_rows()
        self._lifts_mm, self._table_means = np.zeros(len(tags)), np.zeros(TABLE_UNKNOWNS)

    def expect_heights(self, heights_mm: Floats, sigmas_mm: Floats) -> None:
        """Replace the stated heights above the surface, by (T,) that are not outliers."""
        self._means[:, Z], self._tag_sigmas[:, Z] = heights_mm, sigmas_mm
        height_rows = np.arange(len(self._tags)) * self._tag_sigmas.shape[1] + Z
        self.rows.groups[height_rows], self.rows.tail_degrees[height_rows] = Group.FIXED, _NO_OUTLIERS

    def expect_scales(self, scales: Floats) -> None:
        """Paper curls upwards. A table sags, unless its tags are all so level that it must be flat."""
        self._lifts_mm = self._is_anchor * self._tag_sigmas[:, Z] * scales[Group.CURL]
        self._table_means[SAG] = _MEAN_SAG_SIGMAS * self._table_sigmas[SAG] * min(scales[Group.LEAN], 1) ** 2

    def rays(self, shared: Floats) -> Rays:
        by_view = [Rays.through(p.model, shared[:, own], seen) for p, own, seen in self._views if seen]
        return by_view[0] if len(by_view) == 1 else Rays(*map(np.hstack, zip(*by_view, strict=True)))

    def given(self, shared: Floats) -> TagResiduals:
        rays = self.rays(shared)
        expected = self._means + (self.by_table @ shared[:, :TABLE_UNKNOWNS].T).transpose(2, 0, 1)

        expected[..., Z] += self._lifts_mm

        def residuals(own: Floats) -> Floats:
            misfits = self._by_tag(rays.misfits_px(own[..., self._tag_of, :]))
            return np.asarray(np.concatenate([own - expected, misfits], axis=-1) / self._tag_sigmas)

        return residuals

    def shared_residuals(self, shared: Floats) -> Floats:
        of_table = (shared[:, :TABLE_UNKNOWNS] - self._table_means) / self._table_sigmas
        return np.hstack([of_table, *(prior.residuals(shared[:, own]) for prior, own, _ in self._views)])

    def by_shared(self, shared: Floats, own: Floats) -> Floats:
        # A reading depends on one camera only, so the same parameter of all cameras is nudged at once.
        nudges = NUDGE * np.tile(np.eye(VIEW_UNKNOWNS + 1, VIEW_UNKNOWNS, k=-1), len(self._views))
        nudged = shared + np.hstack([np.zeros((len(nudges), TABLE_UNKNOWNS)), nudges])
        misfits = self.rays(nudged).misfits_px(own[self._tag_of])
        by_views = np.zeros((len(own), self._slots, READING_ROWS, len(self._views), VIEW_UNKNOWNS))
        by_camera = (misfits[1:] - misfits[0]).transpose(1, 2, 0) / NUDGE
        by_views[self._tag_of, self._slot_of, :, self._view_of] = by_camera
        derivatives = np.zeros((*self._tag_sigmas.shape, len(shared)))
        derivatives[:, :TAG_UNKNOWNS, :TABLE_UNKNOWNS] = -self.by_table
        derivatives[:, TAG_UNKNOWNS:, TABLE_UNKNOWNS:] = by_views.reshape(len(own), -1, nudges.shape[1])
        return np.asarray(derivatives / self._tag_sigmas[..., None])

    def _by_tag(self, by_reading: Floats) -> Floats:
        """From (..., readings, READING_ROWS) to (..., T, slots * READING_ROWS)."""
        leading = by_reading.shape[:-2]
        by_tag = np.zeros((*leading, len(self._tags), self._slots, READING_ROWS))
        by_tag[..., self._tag_of, self._slot_of, :] = by_reading
        return by_tag.reshape(*leading, len(self._tags), -1)

    def _first_estimate(self, rays: Rays) -> tuple[Floats, Floats]:
        """Where rays from several directions come closest; or else at the stated height."""
        count = len(self._tags)
        share = (self._tag_of == np.arange(count)[:, None]) / np.bincount(self._tag_of)[:, None]
        slopes, on_floor = rays.slope[0], (rays.foot + rays.camera_height_mm * rays.slope)[0]
        spread = slopes - (share @ slopes)[self._tag_of]
        variance = share @ np.abs(spread) ** 2
        crossing_mm = share @ (spread.conj() * on_floor).real / np.maximum(variance, 1e-12)
        parallax = 2 * np.sqrt(variance)
        stated_mm = [first_of(tag).height_mm for tag in self._tags]
        heights_mm = np.where(parallax >= LEAST_PARALLAX, crossing_mm, stated_mm)
        depths = np.maximum(rays.camera_height_mm[0] - heights_mm[self._tag_of], 1)
        places, sides = share @ (rays.foot[0] + depths * slopes), depths * rays.scale[0]
        start = np.zeros((count, TAG_UNKNOWNS))
        start[:, X], start[:, Y], start[:, Z] = places.real, places.imag, heights_mm
        start[:, HEADING] = np.angle(share @ sides)
        start[:, LOG_SIZE] = np.log(share @ np.abs(sides) + 1e-9)
        return start, parallax

    def _dependence_on_table(self, places: Points) -> Floats:
        surface, by_table = self._table.surface, np.zeros((len(places), TAG_UNKNOWNS, TABLE_UNKNOWNS))
        slopes = surface.slopes(places)
        by_table[:, Z, SAG] = surface.rises(places)
        by_table[:, LEAN_X, SAG], by_table[:, LEAN_Y, SAG] = slopes.real, slopes.imag
        by_table[:, LOG_SIZE, PRINT_SCALE] = 1
        by_table[:, LOG_SIZE, STAND_SCALE] = ~self._is_anchor
        by_table[:, Z, HEIGHT_OFFSET] = [first_of(tag).height_mm != 0 for tag in self._tags]
        return by_table

    def _print_scale_row(self) -> Row:
        """The print may be far from true only if anchors whose places were typed can show it."""
        placed = [tag for tag in map(first_of, self._tags) if tag.is_anchor and tag.place is not None]
        if len(placed) >= 2 and not self._table.scale_error:
            return Row(self._table.print_sigma, Group.PRINT, _OUTLIERS)
        return Row(self._table.print_sigma)

    def _lay_out_rows(self) -> None:
        tag_rows, paper_sigma = [], self._table.paper_sigma
        for tag, parallax in zip(self._tags, self.parallax, strict=True):
            rows = _stated_rows(first_of(tag), self._table, is_triangulated=parallax >= LEAST_PARALLAX)
            for turn, reading in enumerate(tag.values()):
                # If every reading could be an outlier, a tag might be put at its stated place unseen.
                holds_the_tag = len(tag) == 1 or (turn == 0 and reading.place is not None)
                rows += _reading_rows(reading, paper_sigma, holds_the_tag=holds_the_tag)
            tag_rows += rows + [Row()] * (READING_ROWS * (self._slots - len(tag)))
        shared_rows = [
            self._print_scale_row(),
            Row(_STAND_SHEET_SIGMA, Group.PRINT, _OUTLIERS),
            *(Row(sag_mm, Group.SAG) for sag_mm in self._table.surface.usual_sag_mm),
            Row(_HEIGHT_OFFSET_SIGMA_MM, Group.HEIGHT_OFFSET),
        ]
        self._table_sigmas = np.array([row.sigma for row in shared_rows])
        for prior, _, _ in self._views:
            shared_rows += [
                Row(sigma, tail_degrees=_OUTLIERS if may_be_far_out else _NO_OUTLIERS)
                for sigma, may_be_far_out in zip(*prior.rows(), strict=True)
            ]
        sigmas, groups, degrees, means = map(np.array, zip(*tag_rows, *shared_rows, strict=True))
        used = np.isfinite(sigmas)
        self.rows = Rows(groups, degrees, used, np.where(used, sigmas, 1))
        self._tag_sigmas = self.rows.sigmas[: len(tag_rows)].reshape(len(self._tags), -1)
        self._means = means[: len(tag_rows)].reshape(len(self._tags), -1)[:, :TAG_UNKNOWNS]


def view_slice(number: int) -> slice:
    """Where a camera's unknowns are among the shared ones."""
    start = TABLE_UNKNOWNS + number * VIEW_UNKNOWNS
    return slice(start, start + VIEW_UNKNOWNS)


def height_sigma_mm(tag: TagEvidence) -> float:
    """Of a height that was stated without a slip."""
    return float(np.interp(tag.height_mm, *_HEIGHT_SIGMAS_MM))


def _stated_rows(tag: TagEvidence, table: TablePrior, *, is_triangulated: bool) -> list[Row]:
    rows = [Row()] * TAG_UNKNOWNS
    if tag.place is not None:
        rows[X], rows[Y] = _place_rows(tag, tag.place, table)
    if tag.size_mm:
        rows[LOG_SIZE] = Row(_CUT_SIGMA, mean=math.log(tag.size_mm))
    if tag.is_anchor and tag.size_mm:
        rows[Z] = Row(_CURL_SIGMA * tag.size_mm, Group.CURL, _OUTLIERS)
        rows[LEAN_X] = rows[LEAN_Y] = Row(_CURL_SIGMA, Group.CURL, _OUTLIERS)
        return rows
    rows[LEAN_X] = rows[LEAN_Y] = Row(_LEAN_SIGMA, Group.LEAN, _FEW_OUTLIERS)
    if not (tag.size_mm or is_triangulated):  # nothing can check its height
        rows[Z] = Row(height_sigma_mm(tag), Group.FIXED, _OUTLIERS, tag.height_mm)
    elif tag.height_mm or (table.zero_is_flat and tag.size_mm):
        rows[Z] = Row(height_sigma_mm(tag), Group.HEIGHTS, _OUTLIERS, tag.height_mm)
    else:
        rows[Z] = Row(_UNKNOWN_HEIGHT_SIGMA_MM, Group.FIXED, _FEW_OUTLIERS, _UNKNOWN_HEIGHT_MM)
    return rows


def _place_rows(tag: TagEvidence, place: complex, table: TablePrior) -> tuple[Row, Row]:
    sigma_mm = max(tag.place_sigma_mm, 0.02)
    # A stand is placed by another view, and may have moved since.
    row = Row(sigma_mm, Group.PLACES) if tag.is_anchor else Row(sigma_mm, tail_degrees=_OUTLIERS)
    on_axis = Row(_SURVEYED_AXIS_SIGMA_MM if table.scale_error else sigma_mm, Group.AXES)
    along_x, along_y = on_axis if tag.on_axes == 2 else row, on_axis if tag.on_axes else row
    return along_x._replace(mean=place.real), along_y._replace(mean=place.imag)


def _reading_rows(reading: TagEvidence, paper_sigma: float, *, holds_the_tag: bool) -> list[Row]:
    doubt = _DOUBTFUL_NOISE if reading.doubtful else 1.0
    centre = Row(doubt * math.hypot(2 * reading.noise_px, _LEAST_CENTRE_SIGMA_PX), Group.CENTRES, _OUTLIERS)
    if holds_the_tag:
        centre = Row(2 * centre.sigma)
    sigma_px = doubt * reading.side_px * math.hypot(reading.shape_sigma, paper_sigma)
    if reading.covered:  # its noise already allows for all that is amiss with it
        return [centre._replace(group=Group.FIXED)] * 2 + [Row(sigma_px, tail_degrees=_OUTLIERS)] * 4
    if reading.is_anchor:
        return [centre, centre, *[Row(sigma_px, Group.ANCHOR_SHAPES, _FEW_OUTLIERS)] * 4]
    size_group = Group.SMALL_SIZES if reading.side_px < _SMALL_TAG_PX else Group.STAND_SIZES
    shape = Row(sigma_px, Group.STAND_SHAPES, _FEW_OUTLIERS)
    return [centre, centre, Row(sigma_px, size_group, _OUTLIERS), shape, shape, shape]
