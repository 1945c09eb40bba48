"""Tags as evidence about the camera."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from tablecam.vision.arrays import Flags, Floats, Points, as_pairs, as_points
from tablecam.vision.camera import Camera
from tablecam.vision.detection.result import CORE_SHARE, Detection
from tablecam.vision.table import Table, TagSpec, in_a_line

SIGMAS_IN_95 = 2.45
"""The radius that holds 19 in 20 of a round Gaussian."""

CORE = CORE_SHARE * np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j]) / 2
"""The core of a tag of side 1 at the origin, heading along +x."""

_ANCHOR_VOTES = 3
_LEAST_NOISE_PX = 0.01  # aliasing and compression, which a pattern's residual does not show
_SHAPE_NOISE = 1.5  # a side's standard error, over the centre's


@dataclass(frozen=True, eq=False)
class TagEvidence:
    """A level square in the picture, and what else is known of it."""

    id: int
    core: Points
    """(4,) pixels."""
    side_px: float
    noise_px: float
    height_mm: float = 0.0
    size_mm: float | None = None
    place: complex | None = None
    place_sigma_mm: float = 0.0
    is_anchor: bool = False
    is_listed: bool = False
    doubtful: bool = False

    @classmethod
    def of(cls, tag: Detection) -> Self:
        return cls(tag.id, as_points(tag.core), tag.side_px, tag.noise_px, doubtful=tag.doubtful)

    def as_listed_in(self, table: Table) -> "TagEvidence":
        """With what the table says of this id. An unlisted tag lies on the table, and has no known size."""
        mark = TagEvidence(self.id, self.core, self.side_px, self.noise_px, doubtful=self.doubtful)
        spec = table.spec_of(self.id)
        if spec is None:
            return mark
        mark = replace(mark, size_mm=spec.size and spec.size * table.print_scale, is_listed=True)
        if isinstance(spec, TagSpec):
            return replace(mark, height_mm=spec.height)
        sigma_mm = table.anchor_error / SIGMAS_IN_95
        return replace(mark, place=complex(*spec.at), place_sigma_mm=sigma_mm, is_anchor=True)

    @property
    def centre(self) -> complex:
        return complex(self.core.sum() / 4)

    @property
    def centre_sigma_px(self) -> float:
        return self.noise_px + _LEAST_NOISE_PX

    @property
    def shape_sigma(self) -> float:
        """The standard error of its relative size and of its heading in radians."""
        return _SHAPE_NOISE * self.centre_sigma_px / self.side_px


class Squares(NamedTuple):
    """The squares nearest to quadrilaterals on the table."""

    centre: Points
    forward: Points
    """As long as a side, and pointing along the heading."""
    stretch: Points
    """Zero for a true square; 0.01 for one that is 1% too long along x and 1% too short along y."""

    @classmethod
    def through(cls, cores: Points) -> Self:
        """From (..., 4) core corners."""
        weights = CORE / (np.abs(CORE) ** 2).sum()
        forward = cores @ weights.conj() + 1e-12
        return cls(cores.mean(axis=-1), forward, cores @ weights / forward.conj())

    @classmethod
    def seen_by(cls, camera: Camera, marks: Sequence[TagEvidence]) -> Self:
        return cls.through(camera.cast(cores_of(marks), heights_of(marks)[:, None]))


def marks_of(
    tags: Sequence[Detection], table: Table, skip: Container[Detection] = ()
) -> dict[Detection, TagEvidence]:
    """Any dark frame around a light mosaic reads as white on black, so such a tag must be listed and clear,
    unless the anchors are printed that way too."""
    anchor_ids = {anchor.id for anchor in table.anchors}
    all_inverted = sum(tag.inverted for tag in tags if tag.id in anchor_ids) >= 3
    marks = {tag: TagEvidence.of(tag).as_listed_in(table) for tag in tags if tag not in skip}
    return {
        tag: mark
        for tag, mark in marks.items()
        if all_inverted or not tag.inverted or (mark.is_listed and not mark.doubtful)
    }


def support(marks: Sequence[TagEvidence], agree: Flags) -> int:
    """The votes of the marks that agree. Anchors count for more than stands, which are moved in squadrons."""
    return sum(_ANCHOR_VOTES if mark.is_anchor else 1 for mark in compress(marks, agree))


def lie_in_a_line(placed: Sequence[TagEvidence]) -> bool:
    return in_a_line(as_pairs(places_of(placed)).tolist())


def cores_of(marks: Sequence[TagEvidence]) -> Points:
    return np.array([mark.core for mark in marks], complex).reshape(-1, 4)


def heights_of(marks: Sequence[TagEvidence]) -> Floats:
    return np.array([mark.height_mm for mark in marks], float)


def places_of(marks: Sequence[TagEvidence]) -> Points:
    return np.array([mark.place for mark in marks], complex)
