"""Least squares for measurements whose noise is only roughly known, and some of which are plain wrong.

Some unknowns are shared (the cameras) and the rest belong to one tag each. Tags are eliminated from the
normal equations one by one (the Schur complement), so the work grows only linearly with their number.
Residuals follow Student's t and come in groups, and each group's noise is re-estimated as the fit goes.
That reweighting between steps is why this is not scipy's.

Shapes: T tags with L unknowns and M rows each; G shared unknowns with Q rows of their own; K trial values.
Where all rows are in one vector, the tags' come first.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from tablecam.vision.arrays import Flags, Floats, Indices
from tablecam.vision.solving.noise import GROUPS, log_prior, rescaled

NUDGE = 1e-6
"""The step of numerical derivatives."""

_WIDE_NUDGE = 1e-4  # for second derivatives
_STEP_SHARES = np.array([1, 0.35, 0.08, 0])
_OWN_STEP_SHARES = np.array([1, 0.3, 0])
_MOST_SIGMAS = 10.0
_STEPS_PER_BIAS = 2
_PROBE_SIGMAS = 0.01
_SETTLED_COST = 0.3  # a step that gains less moves no unknown by as much as its standard error
_SETTLED_SCALE = 0.1  # in the log of a group's noise

TagResiduals = Callable[[Floats], Floats]
"""From the tags' (..., K, T, L) unknowns to their (..., K, T, M) residuals, in stated standard errors."""


class Rows(NamedTuple):
    """(T * M + Q,) facts about the residuals."""

    groups: Indices
    tail_degrees: Floats
    """Of Student's t. The fewer, the less an outlier pulls."""
    used: Flags
    sigmas: Floats
    """The stated standard errors."""

    def of_tags(self, shape: tuple[int, ...]) -> "Rows":
        """The tags' rows, as (T, M)."""
        facts: list[Any] = [each[: shape[0] * shape[1]].reshape(shape) for each in self]
        return Rows(*facts)

    def after(self, count: int) -> "Rows":
        facts: list[Any] = [each[count:] for each in self]
        return Rows(*facts)


class Problem(Protocol):
    rows: Rows
    free: Indices
    """The shared unknowns that may change."""

    def given(self, shared: Floats) -> TagResiduals:
        """The tags' residuals for (K, G) shared unknowns."""

    def expect_scales(self, scales: Floats) -> None:
        """Some expectations depend on how untidy the table is."""

    def shared_residuals(self, shared: Floats) -> Floats:
        """(K, Q)."""

    def by_shared(self, shared: Floats, own: Floats) -> Floats:
        """(T, M, G) derivatives of the tags' residuals."""


class Estimate(NamedTuple):
    shared: Floats
    own: Floats
    """(T, L)."""
    scales: Floats
    """Each group's noise over what was stated."""


class Linearised:
    """A problem's residuals and derivatives at one estimate."""

    def __init__(self, problem: Problem, shared: Floats, own: Floats) -> None:
        self.tag_residuals, self.by_own = _by_own(problem.given(shared[None]), own)
        self.by_shared = problem.by_shared(shared, own)[..., problem.free]
        nudged = problem.shared_residuals(shared + NUDGE * np.eye(len(shared) + 1, len(shared), k=-1))
        self.prior_by_shared = (nudged[1:] - nudged[0]).T[:, problem.free] / NUDGE
        self.residuals = np.append(self.tag_residuals, nudged[0])


class NormalEquations:
    def __init__(self, at: Linearised, weights: Floats) -> None:
        self._at, self._weights = at, weights
        self.tag_weights = weights[: at.tag_residuals.size].reshape(at.tag_residuals.shape)
        self.own_covariance, self.own_gain = _own_gain(at.by_own, self.tag_weights)
        """(T, L, L) were the shared unknowns exact, and (T, L, M) from residuals to a tag's step back."""
        self.own_by_shared = -self.own_gain @ at.by_shared
        """(T, L, free): how each tag's best fit follows the shared unknowns."""
        self.reduced = at.by_shared + at.by_own @ self.own_by_shared
        """(T, M, free): the residuals' derivatives with the tags following."""

    @cached_property
    def _jacobian(self) -> Floats:
        return np.vstack([self.reduced.reshape(-1, self.reduced.shape[-1]), self._at.prior_by_shared])

    @cached_property
    def shared_covariance(self) -> Floats:
        return inverse((self._jacobian.T * self._weights) @ self._jacobian)

    def shared_step(self, other_gradient: Floats) -> Floats:
        gradient = (self._weights * self._at.residuals) @ self._jacobian + other_gradient
        return np.asarray(-self.shared_covariance @ gradient)

    def redundancy(self) -> Floats:
        """For each row, the share of an error in it that would show in its residual."""
        absorbed = self._weights * ((self._jacobian @ self.shared_covariance) * self._jacobian).sum(axis=1)
        by_own = (self._at.by_own * self.own_gain.swapaxes(1, 2)).sum(axis=2).ravel()
        absorbed[: len(by_own)] += by_own
        return np.asarray(np.clip(1 - absorbed, 0, 1))

    def log_volume(self) -> float:
        """Of the values that fit about as well as the best."""
        own, shared = np.linalg.slogdet(self.own_covariance)[1], np.linalg.slogdet(self.shared_covariance)[1]
        unknowns = self.own_covariance[..., 0].size + len(self.shared_covariance)
        return float(own.sum() + shared + unknowns * np.log(2 * np.pi)) / 2


def estimate(problem: Problem, start: Estimate, most_steps: int, *, learn_noise: bool = True) -> Estimate:
    """Fit all the unknowns by Gauss-Newton steps with reweighting."""
    (shared, own, scales), rows = start, problem.rows
    bias: Floats = np.zeros(len(problem.free))
    for step in range(most_steps):
        at = Linearised(problem, shared, own)
        weights = robust_weights(rows, at.residuals, scales)
        normal = NormalEquations(at, weights)
        if step % _STEPS_PER_BIAS == 0:
            bias = _volume_gradient(problem, shared, own, normal)
        shared, own, gain = _best_step(problem, Estimate(shared, own, scales), at, normal, bias)
        before = scales
        # Until the fit is near, its residuals say nothing about noise.
        if learn_noise and gain < len(weights):
            residuals = _all_residuals(problem, shared, own)
            scales = _learnt_scales(rows, residuals, scales, normal.redundancy())
            problem.expect_scales(scales)
        if gain < _SETTLED_COST and np.abs(np.log(scales / before)).max() < _SETTLED_SCALE:
            break
    return Estimate(shared, own, scales)


def fit_tags(problem: Problem, start: Estimate, most_steps: int) -> Floats:
    """(T, L): fit each tag's own unknowns, and hold the rest."""
    residuals_of, own = problem.given(start.shared[None]), start.own
    for step in range(most_steps):
        residuals, by_own = _by_own(residuals_of, own)
        rows = problem.rows.of_tags(residuals.shape)
        # A tag starts level, so at first its shape is far out without being an outlier.
        weights = robust_weights(rows, residuals * (step > 0), start.scales)
        full_step = -(_own_gain(by_own, weights)[1] @ residuals[..., None])[..., 0]
        trials = own + _STEP_SHARES[:, None, None] * full_step
        costs = _costs(rows, residuals_of(trials[:, None])[:, 0], start.scales).sum(axis=2)
        own = trials[costs.argmin(axis=0), np.arange(len(own))]
        if step and (costs[-1] - costs.min(axis=0)).max() < _SETTLED_COST:
            break
    return own


def robust_weights(rows: Rows, residuals: Floats, scales: Floats) -> Floats:
    variances, degrees = scales[rows.groups] ** 2, rows.tail_degrees
    return np.asarray(rows.used * (degrees + 1) / (degrees * variances + residuals**2))


def improbability(problem: Problem, at: Linearised, scales: Floats) -> float:
    """Minus the log of the evidence (by Laplace's method), for comparing explanations of the same views."""
    rows = problem.rows
    widths = np.sqrt(2 * np.pi) * rows.sigmas * scales[rows.groups]
    misfit = _costs(rows, at.residuals, scales) + rows.used * np.log(widths)
    normal = NormalEquations(at, robust_weights(rows, at.residuals, scales))
    return float(misfit.sum()) - normal.log_volume() - log_prior(scales)


def inverse(normal: Floats) -> Floats:
    """Of (..., N, N). Unknowns differ in scale by many orders, so equilibrate. Damping pins idle ones."""
    scale = 1 / np.sqrt(np.diagonal(normal, axis1=-2, axis2=-1) + 1e-12)
    scales = scale[..., :, None] * scale[..., None, :]
    return np.asarray(np.linalg.inv(normal * scales + 1e-11 * np.eye(normal.shape[-1])) * scales)


def _by_own(residuals_of: TagResiduals, own: Floats) -> tuple[Floats, Floats]:
    """(T, M) residuals and their (T, M, L) derivatives. Tags are independent, so all are nudged at once."""
    count = own.shape[1]
    nudged = residuals_of(own + NUDGE * np.eye(count + 1, count, k=-1)[:, None, None])[:, 0]
    return nudged[0], np.ascontiguousarray((nudged[1:] - nudged[0]).transpose(1, 2, 0)) / NUDGE


def _own_gain(by_own: Floats, weights: Floats) -> tuple[Floats, Floats]:
    weighted = by_own.swapaxes(1, 2) * weights[:, None]
    covariance = inverse(weighted @ by_own)
    return covariance, covariance @ weighted


def _volume_gradient(problem: Problem, shared: Floats, own: Floats, normal: NormalEquations) -> Floats:
    """The gradient that integrates the tags' unknowns out (by Laplace's method), rather than maximising.

    Without it each tag would pull the cameras to wherever its own height and lean come out least unusual.
    From overhead, that is a focal length of nothing.
    """
    variances, axes = np.linalg.eigh(normal.shared_covariance)
    lengths = _PROBE_SIGMAS * np.sqrt(np.clip(variances, 1e-18, 1))
    steps = np.vstack([np.zeros(len(axes)), (axes * lengths).T])
    probes = np.tile(shared, (len(steps), 1))
    probes[:, problem.free] += steps
    followed = own + (normal.own_by_shared @ steps.T).transpose(2, 0, 1)
    count = own.shape[1]
    nudged = problem.given(probes)(followed + _WIDE_NUDGE * np.eye(count + 1, count, k=-1)[:, None, None])
    by_own = (nudged[1:] - nudged[0]) / _WIDE_NUDGE
    slopes = np.einsum("lktm,tlm->k", by_own[:, 1:] - by_own[:, :1], normal.own_gain) / lengths
    return np.asarray(np.nan_to_num(axes @ slopes))


def _best_step(
    problem: Problem, start: Estimate, at: Linearised, normal: NormalEquations, bias: Floats
) -> tuple[Floats, Floats, float]:
    """Try shorter steps too, and let each tag choose its own. Returns the unknowns and the fall in cost."""
    steps = np.outer(_STEP_SHARES, normal.shared_step(bias))
    shared = np.tile(start.shared, (len(steps), 1))
    shared[:, problem.free] += steps
    residuals_of = problem.given(shared)
    followed = start.own + (normal.own_by_shared @ steps.T).transpose(2, 0, 1)
    # Tags are far more precise than cameras are known, so they correct for the curvature of the path too.
    own_steps = -(normal.own_gain @ residuals_of(followed)[..., None])[..., 0]
    own = followed + _OWN_STEP_SHARES[:, None, None, None] * own_steps

    tag_rows = problem.rows.of_tags(at.tag_residuals.shape)
    prior_rows = problem.rows.after(at.tag_residuals.size)
    tag_costs = _costs(tag_rows, residuals_of(own), start.scales).sum(axis=-1)
    prior_costs = _costs(prior_rows, problem.shared_residuals(shared), start.scales).sum(axis=-1)
    totals = tag_costs.min(axis=0).sum(axis=1) + prior_costs + steps @ bias
    best = int(totals.argmin())
    gain = tag_costs[-1, -1].sum() + prior_costs[-1] - totals[best]
    return shared[best], own[tag_costs[:, best].argmin(axis=0), best, np.arange(len(start.own))], float(gain)


def _all_residuals(problem: Problem, shared: Floats, own: Floats) -> Floats:
    return np.append(problem.given(shared[None])(own[None]), problem.shared_residuals(shared[None]))


def _costs(rows: Rows, residuals: Floats, scales: Floats) -> Floats:
    degrees = rows.tail_degrees
    costs = (rows.used * (degrees + 1) / 2) * np.log1p(residuals**2 / (degrees * scales[rows.groups] ** 2))
    return np.asarray(np.fmin(costs, 1e30))  # also in place of NaN


def _learnt_scales(rows: Rows, residuals: Floats, scales: Floats, redundancy: Floats) -> Floats:
    freedom = np.bincount(rows.groups, redundancy * rows.used, len(GROUPS)).astype(float)
    for _ in range(2):
        squares = robust_weights(rows, residuals, scales) * residuals**2
        # What is left in a row that the fit could absorb whole is not noise: the fit has yet to settle.
        squares = np.minimum(squares, _MOST_SIGMAS**2 * redundancy)
        scales = rescaled(scales, np.bincount(rows.groups, squares, len(GROUPS)).astype(float), freedom)
    return scales
