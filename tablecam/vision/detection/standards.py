"""How well a pattern must fit to be believed. The easier a code is to imitate, the higher the standard."""

from typing import NamedTuple

import numpy as np

from tablecam.vision.detection.codebook import Codebook
from tablecam.vision.detection.pattern import PatternFit
from tablecam.vision.detection.result import side_of

_ALLOWANCE_PENALTY = 1.5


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
_FAIR = Standard(misfit=0.18, cell_error=0.45, blur_cells=0.48, cell_px=1.9)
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
