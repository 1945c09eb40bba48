"""Tags as evidence about the camera."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from tablecam.vision.arrays import Flags, Floats, Points, as_pairs, as_points
from tablecam.vision.camera import Camera, CameraModel
from tablecam.vision.detection.result import CORE_SHARE, Detection
from tablecam.vision.lens import Lens
from tablecam.vision.table import Anchor, Table, TagSpec, in_a_line

SIGMAS_IN_95 = 2.45
"""The radius that holds 19 in 20 of a round Gaussian."""

CORE = CORE_SHARE * np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j]) / 2
"""The core of a tag of side 1 at the origin, heading along +x."""

_ANCHOR_VOTES = 3
_LEAST_NOISE_PX = 0.01  # aliasing and compression, which a pattern's residual does not show
_SHAPE_NOISE = 1.5  # a side's standard error, over the centre's


@dataclass(frozen=True, eq=False)
class TagEvidence:
    """One reading of a tag in a picture, and what the table says of it."""

    id: int
    core: Points
    """(4,) pixels."""
    side_px: float
    noise_px: float
    blur_px: float = 0.0
    height_mm: float = 0.0
    size_mm: float | None = None
    place: complex | None = None
    place_sigma_mm: float = 0.0
    on_axes: int = 0
    """2 for the anchor that defines the origin, and 1 for the one that defines the x axis."""
    is_anchor: bool = False
    is_listed: bool = False
    doubtful: bool = False
    covered: bool = False
    """Partly hidden, so that its shape is partly presumed."""
    misfit: float = 0.0
    """What its pattern left unexplained, as a share of the contrast."""

    @classmethod
    def of(cls, tag: Detection) -> Self:
        return cls(
            tag.id,
            as_points(tag.core),
            tag.side_px,
            tag.noise_px,
            tag.blur_px,
            doubtful=tag.doubtful,
            covered=tag.covered_share > 0,
            misfit=tag.misfit,
        )

    def as_listed_in(self, table: Table) -> "TagEvidence":
        """With what the table says of this id. An unlisted tag lies on the table, and has no known size."""
        reading = partial(
            TagEvidence,
            self.id,
            self.core,
            self.side_px,
            self.noise_px,
            self.blur_px,
            doubtful=self.doubtful,
            covered=self.covered,
            misfit=self.misfit,
        )
        spec = table.spec_of(self.id)
        if spec is None:
            return reading()
        listed = partial(reading, size_mm=spec.size and spec.size * table.print_scale, is_listed=True)
        if isinstance(spec, TagSpec):
            return listed(height_mm=spec.height)
        sigma_mm = (spec.surveyed_error or table.anchor_error) / SIGMAS_IN_95
        place, on_axes = complex(*spec.at), _on_axes(table, spec)
        return listed(place=place, place_sigma_mm=sigma_mm, on_axes=on_axes, is_anchor=True)

    @property
    def is_clear(self) -> bool:
        """Read whole, and beyond doubt."""
        return not (self.doubtful or self.covered)

    @property
    def has_no_height(self) -> bool:
        """A stand whose size can tell its height, and which either lies flat or was never given one."""
        return bool(self.size_mm) and not (self.height_mm or self.is_anchor)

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


Readings = Mapping[str, TagEvidence]
"""One tag in one place, by the name of each camera that read it there."""


@dataclass(frozen=True)
class View:
    """The tags in one picture, and what is known of its camera."""

    size: tuple[int, int]
    tags: Sequence[TagEvidence]
    lens: Lens | None = None
    mirrored: bool = False
    camera_height_mm: float | None = None

    @property
    def ids(self) -> frozenset[int]:
        return frozenset(tag.id for tag in self.tags)

    def as_listed_in(self, table: Table) -> "View":
        return replace(self, tags=[tag.as_listed_in(table) for tag in self.tags])

    def models(self, pivot_mm: complex) -> list[CameraModel]:
        """The likeliest first. A lens file may have been made with the camera's mirroring on or off."""
        model = partial(CameraModel, self.size, mirrored=self.mirrored, pivot_mm=pivot_mm)
        if self.lens is None:
            return [model(), model(fisheye=True)]
        return [model(self.lens), model(_flipped(self.lens))] if self.mirrored else [model(self.lens)]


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
    def seen_by(cls, camera: Camera, readings: Sequence[TagEvidence]) -> Self:
        return cls.through(camera.cast(cores_of(readings), heights_of(readings)[:, None]))


def evidence_of(
    tags: Sequence[Detection], table: Table, skip: Container[Detection] = ()
) -> dict[Detection, TagEvidence]:
    """Any dark frame around a light mosaic reads as white on black, so such a tag must be listed and clear,
    unless the anchors are printed that way too."""
    anchor_ids = {anchor.id for anchor in table.anchors}
    all_inverted = sum(tag.inverted for tag in tags if tag.id in anchor_ids) >= 3
    readings = {tag: TagEvidence.of(tag).as_listed_in(table) for tag in tags if tag not in skip}
    return {
        tag: reading
        for tag, reading in readings.items()
        if all_inverted or not tag.inverted or (reading.is_listed and not reading.doubtful)
    }


def support(readings: Sequence[TagEvidence], agree: Flags) -> int:
    """The votes of those that agree. Anchors count for more than stands, which are moved in squadrons."""
    return sum(_ANCHOR_VOTES if reading.is_anchor else 1 for reading in compress(readings, agree))


def lie_in_a_line(placed: Sequence[TagEvidence]) -> bool:
    return in_a_line(as_pairs(places_of(placed)).tolist())


def first_of(tag: Readings) -> TagEvidence:
    return next(iter(tag.values()))


def cores_of(readings: Sequence[TagEvidence]) -> Points:
    return np.array([reading.core for reading in readings], complex).reshape(-1, 4)


def heights_of(readings: Sequence[TagEvidence]) -> Floats:
    return np.array([reading.height_mm for reading in readings], float)


def places_of(readings: Sequence[TagEvidence]) -> Points:
    return np.array([reading.place for reading in readings], complex)


def _on_axes(table: Table, anchor: Anchor) -> int:
    """People measure from their first anchor and along the line to the second, so those zeros are exact."""
    first, second, *_ = table.anchors
    if first.at != (0, 0) or second.at[1] != 0:
        return 0
    return {first.id: 2, second.id: 1}.get(anchor.id, 0)


def _flipped(lens: Lens) -> Lens:
    (fx, skew, cx), *other_rows = lens.camera_matrix
    odd_in_x = (3, 8, 9) if lens.model == "pinhole" else ()
    return lens.but(
        camera_matrix=((fx, -skew, lens.width - 1 - cx), *other_rows),
        dist_coeffs=tuple(-k if i in odd_in_x else k for i, k in enumerate(lens.dist_coeffs)),
    )
