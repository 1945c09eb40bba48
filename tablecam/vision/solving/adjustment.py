"""One joint fit of any number of cameras and of every tag that they read: a bundle adjustment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tablecam.vision.arrays import Floats, Points, as_points
from tablecam.vision.camera import Camera
from tablecam.vision.solving.bundle import (
    PAPER_SIGMAS,
    PRINT_SCALE,
    TABLE_UNKNOWNS,
    Bundle,
    TablePrior,
    view_slice,
)
from tablecam.vision.solving.evidence import Readings, Squares, first_of
from tablecam.vision.solving.noise import CAUTIOUS_SCALES, OPENING_SCALES
from tablecam.vision.solving.priors import Prior
from tablecam.vision.solving.robust import (
    Estimate,
    Linearised,
    NormalEquations,
    estimate,
    fit_tags,
    improbability,
    robust_weights,
)

_MOST_OPENING_STEPS, _MOST_STEPS, _TAG_STEPS = 8, 20, 3
_FIT_OPTIMISM = 1.5  # a fit's covariance leaves out errors that its tags share
_FLAT_SIZE = 0.008  # a tag that looks no larger than this is within a brick of the table, from 1.2 m


@dataclass(frozen=True, eq=False)
class Rig:
    """Cameras over a table, as well as they are known."""

    table: TablePrior
    priors: Mapping[str, Prior]
    """By the camera's name."""
    shared: Floats
    scales: Floats

    @classmethod
    def over(cls, table: TablePrior) -> Self:
        return cls(table, {}, np.zeros(TABLE_UNKNOWNS), OPENING_SCALES)

    def slice_of(self, name: str) -> slice:
        return view_slice(list(self.priors).index(name))

    def camera(self, name: str) -> Camera:
        return Camera(self.priors[name].model, self.shared[self.slice_of(name)])

    def with_camera(self, name: str, prior: Prior, parameters: Floats) -> Self:
        each = {other: self.shared[self.slice_of(other)] for other in self.priors} | {name: parameters}
        shared = np.concatenate([self.shared[:TABLE_UNKNOWNS], *each.values()])
        return replace(self, priors={**self.priors, name: prior}, shared=shared)

    def only(self, names: Sequence[str]) -> Self:
        each = [self.shared[self.slice_of(name)] for name in names]
        shared = np.concatenate([self.shared[:TABLE_UNKNOWNS], *each])
        return replace(self, priors={name: self.priors[name] for name in names}, shared=shared)

    def bundle(self, tags: Sequence[Readings]) -> Bundle:
        return Bundle(self.priors, self.table, tags, self.shared)


@dataclass(frozen=True, eq=False)
class Fit:
    rig: Rig
    tags: Sequence[Readings]
    own: Floats
    """(T, TAG_UNKNOWNS)."""
    bundle: Bundle

    @property
    def places(self) -> Points:
        return as_points(self.own)

    @cached_property
    def cost(self) -> float:
        """Minus the log of its probability, for comparing explanations of the same views."""
        lenses = sum(prior.cost for prior in self.rig.priors.values())
        return improbability(self.bundle, self._linearised, self.rig.scales) + lenses

    @property
    def typical_misfit(self) -> float:
        """In standard errors. Nine residuals in ten are smaller."""
        rows = self.bundle.rows
        misfits = np.abs(self._linearised.residuals) / self.rig.scales[rows.groups]
        return float(np.quantile(misfits[rows.used], 0.9))

    @cached_property
    def covariance(self) -> Floats:
        """Of the shared unknowns, with cautious assumptions."""
        covariance, free = np.zeros((len(self.rig.shared),) * 2), self.bundle.free
        covariance[np.ix_(free, free)] = _FIT_OPTIMISM**2 * self.normal.shared_covariance
        return covariance

    @cached_property
    def normal(self) -> NormalEquations:
        scales = np.maximum(self.rig.scales, CAUTIOUS_SCALES)
        weights = robust_weights(self.bundle.rows, self._linearised.residuals, scales)
        return NormalEquations(self._linearised, weights)

    @cached_property
    def _linearised(self) -> Linearised:
        return Linearised(self.bundle, self.rig.shared, self.own)


def adjust_roughly(rig: Rig, tags: Sequence[Readings]) -> Fit:
    """The first steps from guessed cameras, with generous noise."""
    rig = replace(rig, table=replace(rig.table, zero_is_flat=False), scales=OPENING_SCALES)
    return _fit(rig, tags, _MOST_OPENING_STEPS, learn_noise=False)


def adjust(rig: Rig, tags: Sequence[Readings], most_steps: int = _MOST_STEPS) -> Fit:
    """The best fit near `rig`."""
    rig = replace(rig, table=replace(rig.table, zero_is_flat=_zero_is_flat(rig, tags)))
    return _fit(rig, tags, most_steps, learn_noise=True)


def _fit(rig: Rig, tags: Sequence[Readings], most_steps: int, *, learn_noise: bool) -> Fit:
    paper_sigma = float(np.interp(sum(map(len, tags)), *PAPER_SIGMAS))
    rig = replace(rig, table=replace(rig.table, paper_sigma=paper_sigma))
    bundle = rig.bundle(tags)
    bundle.expect_scales(rig.scales)
    with np.errstate(all="ignore"):  # a trial step may take a camera anywhere
        own = fit_tags(bundle, Estimate(rig.shared, bundle.start, rig.scales), _TAG_STEPS)
        best = estimate(bundle, Estimate(rig.shared, own, rig.scales), most_steps, learn_noise=learn_noise)
    return Fit(replace(rig, shared=best.shared, scales=best.scales), tags, best.own, bundle)


def _zero_is_flat(rig: Rig, tags: Sequence[Readings]) -> bool:
    """Whether most stands with a height of 0 look no larger than the anchors' print would on the table."""
    excesses: list[float] = []
    for name in rig.priors:
        at_zero = [tag[name] for tag in tags if name in tag and first_of(tag).has_no_height]
        if at_zero:
            sides_mm = np.abs(Squares.seen_by(rig.camera(name), at_zero).forward)
            excesses += np.log(sides_mm / np.array([tag.size_mm for tag in at_zero])).tolist()
    return bool(excesses) and bool(np.median(excesses) - rig.shared[PRINT_SCALE] < _FLAT_SIZE)
