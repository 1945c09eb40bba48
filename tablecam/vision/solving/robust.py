"""Least squares for measurements whose noise is only roughly known, and some of which are plain wrong.

Residuals come in groups. Each group's noise is re-estimated as the fit goes, never below what was stated,
and heavy-tailed residuals follow Student's t. That reweighting between steps is why this is not scipy's.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tablecam.vision.arrays import Flags, Floats, Indices

FIXED_NOISE = 0
"""The group whose noise is taken as stated, such as priors."""

_TAIL_DEGREES = 2.0
_TRUST_IN_STATED_NOISE = 1.0  # worth this many residuals
_NUDGE = 1e-6
_STEP_SHARES = np.array([1, 0.5, 0.15, 0.03, 0])
_SETTLED_SIGMAS = 0.1
_MOST_STEPS = 30
_MOST_OPENING_STEPS = 12


@dataclass(frozen=True)
class Problem:
    residuals: Callable[[Floats], Floats]
    """From (K, P) parameters to (K, R) residuals, in stated standard errors."""
    groups: Indices
    heavy_tailed: Flags


@dataclass(frozen=True)
class Estimate:
    parameters: Floats
    covariance: Floats
    noise: Floats
    """(R,): each residual's noise over what was stated."""
    cost: float
    """The negative log likelihood, for comparing explanations of the same picture."""


def estimate(problem: Problem, start: Floats, free: Indices, *, near: bool = False) -> Estimate:
    """Adjust the `free` parameters. `near` says that `start` is an earlier estimate, not a guess."""
    parameters = start
    nudges = np.vstack([np.zeros(len(start)), _NUDGE * np.eye(len(start))[free]])
    # From a guess, large residuals say nothing about noise: taking them at face value would let priors win.
    opening, redundancy = not near, np.ones(len(problem.groups))
    for count in range(_MOST_STEPS):
        nudged = problem.residuals(parameters + nudges)
        residuals, jacobian = nudged[0], (nudged[1:] - nudged[0]) / _NUDGE
        noise = _group_noise(problem, residuals, redundancy)
        weights = _tail_weights(problem, residuals / noise) / (1 if opening else noise**2)
        covariance = _inverse((jacobian * weights) @ jacobian.T)
        redundancy = np.clip(1 - weights * (jacobian * (covariance @ jacobian)).sum(axis=0), 0, 1)
        gradient = jacobian @ (weights * residuals)
        trials = np.tile(parameters, (len(_STEP_SHARES), 1))
        trials[:, free] -= np.outer(_STEP_SHARES, covariance @ gradient)
        with np.errstate(all="ignore"):
            costs = np.nan_to_num(problem.residuals(trials) ** 2 @ weights, nan=np.inf)
        parameters = trials[costs.argmin()]
        settled = costs[-1] - costs.min() < _SETTLED_SIGMAS**2 * len(free)
        if settled and not opening:
            break
        opening = opening and not settled and count < _MOST_OPENING_STEPS
    whole = np.zeros((len(start), len(start)))
    whole[np.ix_(free, free)] = covariance
    return Estimate(parameters, whole, noise, _cost(problem, residuals / noise, noise))


def _tail_weights(problem: Problem, scaled: Floats) -> Floats:
    return np.where(problem.heavy_tailed, (_TAIL_DEGREES + 1) / (_TAIL_DEGREES + scaled**2), 1)


def _group_noise(problem: Problem, residuals: Floats, redundancy: Floats) -> Floats:
    freedom = np.bincount(problem.groups, redundancy) + _TRUST_IN_STATED_NOISE
    noise = np.ones(len(residuals))
    for _ in range(8):
        squares = np.bincount(problem.groups, _tail_weights(problem, residuals / noise) * residuals**2)
        by_group = np.sqrt(np.maximum((squares + _TRUST_IN_STATED_NOISE) / freedom, 1))
        by_group[FIXED_NOISE] = 1
        noise = by_group[problem.groups]
    return noise


def _cost(problem: Problem, scaled: Floats, noise: Floats) -> float:
    heavy = (_TAIL_DEGREES + 1) / 2 * np.log1p(scaled**2 / _TAIL_DEGREES)
    return float((np.where(problem.heavy_tailed, heavy, scaled**2 / 2) + np.log(noise)).sum())


def _inverse(normal: Floats) -> Floats:
    """Parameters differ in scale by many orders, so equilibrate. A trace of damping pins idle ones."""
    scale = 1 / np.sqrt(np.diag(normal) + 1e-12)
    scales = np.outer(scale, scale)
    return np.asarray(np.linalg.inv(normal * scales + 1e-11 * np.eye(len(normal))) * scales)
