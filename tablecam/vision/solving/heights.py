"""A tag's height, from what was stated and from how large it looks, either of which may be wrong.

A stated height is right, or a slip (a plate or a brick miscounted), or unrelated to the truth. A size is
read to its noise, or worse, or was itself stated wrongly. Each pair of these gives a Gaussian for the
height, so the whole is a mixture, whose median and spread are honest where one Gaussian's would not be.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from tablecam.vision.arrays import Flags, Floats

USUAL_SHARES = np.array([0.85, 0.12, 0.03])
"""Of stated heights that are right, slips, and unrelated."""

_SLIP_SIGMA_MM = 7.0
_UNRELATED_SIGMA_MM = 80.0
_SHARES_IF_NEVER_ENTERED = np.array([0.08, 0.02, 0.9])
_TRUST_IN_USUAL_SHARES = 12.0  # worth this many tags, since most slips are too slight for a size to show
_READING_SHARES, _READING_WIDENING = np.array([0.85, 0.14, 0.01]), np.array([1.0, 3.0, 3.0])
_WRONG_SIZE_SIGMAS_MM = np.array([0.0, 0.0, 300.0])
_QUANTILES = ndtri((np.arange(21) + 0.5) / 21)
_BELOW_THE_TABLE_MM = 5.0  # further down, a height is impossible


class HeightEvidence(NamedTuple):
    """(N,) heights above the table."""

    stated_mm: Floats
    stated_sigma_mm: Floats
    never_entered: Flags
    seen_mm: Floats
    seen_sigma_mm: Floats


def likeliest_heights(evidence: HeightEvidence, shares: Floats) -> tuple[Floats, Floats]:
    """(N,) heights, and how far from them the true ones lie 19 times in 20."""
    weights, means, sigmas = _mixture(evidence, shares)
    heights = (means[..., None] + sigmas[..., None] * _QUANTILES).reshape(len(means), -1)
    weights = weights.reshape(len(means), -1).repeat(len(_QUANTILES), axis=1)
    weights = weights * np.where(heights < -_BELOW_THE_TABLE_MM, 1e-6, 1)
    median = _quantile(heights, weights, 0.5)
    return median, _quantile(np.abs(heights - median[:, None]), weights, 0.95)


def learnt_shares(evidence: HeightEvidence) -> Floats:
    """`USUAL_SHARES` as they are on this table, by expectation-maximisation."""
    shares = USUAL_SHARES
    for _ in range(4):
        counts = _mixture(evidence, shares)[0][~evidence.never_entered].sum(axis=(0, 2))
        counts = counts + _TRUST_IN_USUAL_SHARES * USUAL_SHARES
        shares = counts / counts.sum()
    return shares


def _mixture(evidence: HeightEvidence, shares: Floats) -> tuple[Floats, Floats, Floats]:
    """(N, 3, 3) weights, means and standard errors, by kind of statement and kind of reading."""
    stated, seen = evidence.stated_mm[:, None, None], evidence.seen_mm[:, None, None]
    slips = np.array([0, _SLIP_SIGMA_MM, _UNRELATED_SIGMA_MM])
    stated_variance = (evidence.stated_sigma_mm[:, None] ** 2 + slips**2)[:, :, None]
    seen_variance = ((evidence.seen_sigma_mm[:, None] * _READING_WIDENING) ** 2 + _WRONG_SIZE_SIGMAS_MM**2)[
        :, None
    ]
    gap_variance = stated_variance + seen_variance
    likelihood = np.exp(-0.5 * (seen - stated) ** 2 / gap_variance) / np.sqrt(gap_variance) + 1e-300
    by_statement = np.where(evidence.never_entered[:, None], _SHARES_IF_NEVER_ENTERED, shares)
    weights = by_statement[:, :, None] * _READING_SHARES * likelihood
    pull = stated_variance / gap_variance
    total = weights.sum(axis=(1, 2), keepdims=True)
    return weights / total, stated + pull * (seen - stated), np.sqrt(pull * seen_variance)


def _quantile(values: Floats, weights: Floats, share: float) -> Floats:
    """Of each row."""
    order, rows = values.argsort(axis=1), np.arange(len(values))
    running = np.take_along_axis(weights, order, axis=1).cumsum(axis=1)
    return np.asarray(values[rows, order[rows, (running >= share * running[:, -1:]).argmax(axis=1)]])
