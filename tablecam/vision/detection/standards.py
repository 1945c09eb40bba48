"""How well a pattern must fit to be believed. The easier a code is to imitate, the higher the standard."""

import math
from collections.abc import Collection
from typing import NamedTuple, Self

import cv2
import numpy as np

from tablecam.vision.arrays import Floats
from tablecam.vision.detection.codebook import Codebook
from tablecam.vision.detection.covered import CoveredFit
from tablecam.vision.detection.pattern import PatternFit
from tablecam.vision.detection.result import Detection, side_of

_ALLOWANCE_PENALTY = 1.5
_MOST_ODDNESS = 3.5  # standard deviations from the expected shape
_PLAIN_CODE_CREDIT = 0.7  # of its evidence, since a corner of a white line can pass for a part of it
# With little evidence, each e-fold of ids beyond a few costs one more cell of lead.
_FEW_TRIED, _LEAD_FOR_LUCK, _AMPLE_EVIDENCE = 3, 1.0, 1.3
_COVERED_NOISE_FACTOR = 1.6  # measured on renders: a cover's edge pulls a fit more than noise does
_LEAST_COVERED_SHARE = 0.01  # marks a tag that was read this way for being small or slanted


class Standard(NamedTuple):
    """The worst that a fit may be."""

    misfit: float
    cell_error: float
    blur_cells: float
    cell_px: float
    smudged_cells: int = 0
    may_be_shaded: bool = True
    may_be_trimmed: bool = True

    def is_met(self, fit: PatternFit) -> bool:
        cell_px = side_of(fit.corners) / len(fit.ink)
        return bool(
            fair_misfit(fit) <= self.misfit
            and np.count_nonzero(fit.cell_errors > self.cell_error) <= self.smudged_cells
            and fit.blur_px <= self.blur_cells * cell_px
            and cell_px >= self.cell_px
            and (self.may_be_shaded or not fit.shaded)
            and (self.may_be_trimmed or not fit.trimmed)
        )


class Standards(NamedTuple):
    sure: tuple[Standard, ...]
    """Any one of these is enough."""
    seconded: Standard
    """Enough if OpenCV's detector reads the same id there."""
    plausible: Standard
    """Enough for a doubtful reading of an expected id."""


_STRICT = Standard(
    misfit=0.1, cell_error=0.2, blur_cells=0.36, cell_px=2.8, may_be_shaded=False, may_be_trimmed=False
)
_SHARP = Standard(misfit=0.14, cell_error=0.3, blur_cells=0.34, cell_px=2.3, may_be_trimmed=False)
_SOFT = _SHARP._replace(cell_error=0.22, blur_cells=0.42)  # blur hides a wrong cell
_FAIR = Standard(misfit=0.16, cell_error=0.45, blur_cells=0.48, cell_px=1.9)
_PLAUSIBLE = Standard(misfit=0.22, cell_error=0.45, blur_cells=0.55, cell_px=1.7)
_LENIENT = Standard(misfit=0.25, cell_error=0.6, blur_cells=0.55, cell_px=1.5)


def standards_for(tag_id: int, book: Codebook) -> Standards:
    sharp, soft, plausible, lenient = (
        standard._replace(smudged_cells=book.spare_bits) for standard in (_SHARP, _SOFT, _PLAUSIBLE, _LENIENT)
    )
    if tag_id in book.plain_ids:
        return Standards((_STRICT,), _FAIR._replace(misfit=0.14, cell_error=0.3), plausible)
    if book.is_long:
        return Standards((sharp, soft, _PLAUSIBLE), lenient, plausible)
    return Standards((sharp, soft), lenient if book.spare_bits else _FAIR, plausible)


def fair_misfit(fit: PatternFit) -> float:
    """Free to choose its lighting, or to ignore the margin, a fit always looks better than it is."""
    return fit.misfit * _ALLOWANCE_PENALTY ** (fit.shaded + fit.trimmed)


class CoveredReading(NamedTuple):
    """A fit that allows for a cover, with what speaks for it."""

    tag: Detection
    evidence: float
    leads: Floats
    """(ids, 4): by how many cells it beats each code at each right angle. Infinite for itself."""

    @classmethod
    def of(cls, fit: CoveredFit, tag_id: int, book: Codebook) -> Self:
        support = fit.support(book.turned_ink)
        leads = support[tag_id, 0] - support
        leads[tag_id, 0] = np.inf
        evidence = fit.evidence * (_PLAIN_CODE_CREDIT if tag_id in book.plain_ids else 1)
        tag = Detection(
            tag_id,
            fit.corners,
            mirrored=cv2.contourArea(fit.corners.astype(np.float32), oriented=True) < 0,
            noise_px=_COVERED_NOISE_FACTOR * fit.noise_px,
            blur_px=fit.blur_px,
            covered_share=max(fit.covered_share, _LEAST_COVERED_SHARE),
        )
        return cls(tag, evidence if fit.oddness <= _MOST_ODDNESS else 0.0, leads)


class CoveredStandard(NamedTuple):
    """The least that must show of a partly covered tag."""

    evidence: float
    lead_over_rivals: float
    """Over its own other headings, and over the other listed tags that could be there."""
    lead_over_all: float
    """Over every code. It is below zero, since a dark cover can pass for ink and so favour a stranger."""

    def is_met(self, reading: CoveredReading, rivals: Collection[int] = (), *, tried: int = 1) -> bool:
        """`tried` is how many ids were tried at its place. Among many, one may fit by luck."""
        may_be_luck = tried > _FEW_TRIED and reading.evidence < _AMPLE_EVIDENCE
        luck = _LEAD_FOR_LUCK * math.log(tried / _FEW_TRIED) if may_be_luck else 0
        return bool(
            reading.evidence >= self.evidence
            and reading.leads[[reading.tag.id, *rivals]].min() >= self.lead_over_rivals + luck
            and reading.leads.min() >= self.lead_over_all
        )


ANYWHERE = CoveredStandard(evidence=0.9, lead_over_rivals=1.2, lead_over_all=-0.4)
"""For a missing tag that could be anywhere on the table."""
PLACED = CoveredStandard(evidence=0.7, lead_over_rivals=0.7, lead_over_all=-1.0)
"""For one that another view puts about here."""
FOLLOWED = CoveredStandard(evidence=0.6, lead_over_rivals=0.0, lead_over_all=-1.5)
"""For one that was here a moment ago."""
