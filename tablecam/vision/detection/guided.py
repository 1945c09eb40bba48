"""Looking for the tags that should be on the table but were not read: partly covered, small or slanted.

A solved camera and a tag's size fix its shape anywhere in the picture, and few ids are missing at a time.
That is what lets a part of a tag be enough.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from tablecam.vision.arrays import Floats, Picture, as_pairs, as_points
from tablecam.vision.camera import Camera
from tablecam.vision.detection.claims import Claim, Claims
from tablecam.vision.detection.codebook import codebook
from tablecam.vision.detection.covered import Expectation, fit_covered, shape_covariance
from tablecam.vision.detection.plan_view import ON_THE_TABLE, Area, PlanView
from tablecam.vision.detection.proposals import CELL_PX, TILT_SIGMA, Proposal, propose
from tablecam.vision.detection.result import Box, Detection, is_inside
from tablecam.vision.detection.standards import ANYWHERE, PLACED, CoveredReading

_UNKNOWN_HEIGHTS_MM = (0, 160)  # up to about 16 bricks
_NEAREST_SHARE = 0.3  # of the camera's height: a tag typed as nearer to it than this is mistyped
_SIZE_SIGMA, _STRETCH_SIGMA = 0.03, 0.015  # for a miscounted brick, curled paper and a rough camera
_ALIKE_SIDES = 1.16  # one search for frames serves sizes within this ratio
_OVERSAMPLING = 1.25  # of the plan view, so that its coarser copies are smooth
_LEAST_CELL_PX = 1.6  # where the camera shows cells smaller than this, nothing can be read
_LEAST_PROPOSAL = 0.44  # tags that can be read score over 0.5
_FITS_FOR_A_TAG, _SPARE_FITS = 2, 3  # a bound on the time that clutter can take


@dataclass(frozen=True)
class MissingTag:
    id: int
    size_mm: float
    height_mm: float | None = None
    """None if it is not known. A brick too many or too few does no harm."""
    near_mm: complex | None = None
    """Where another view puts it, as x + iy. It is then sought only there, and less of it need show."""
    within_mm: float = 30.0

    def magnifications(self, camera: Camera) -> Floats:
        """(2,): the least and the most by which its height enlarges it on the table's plane."""
        heights_mm = np.array(_UNKNOWN_HEIGHTS_MM if self.height_mm is None else [self.height_mm] * 2)
        shares_below = np.maximum(1 - heights_mm / camera.position_mm[2], _NEAREST_SHARE)
        return np.asarray(1 / shares_below)


def find_missing(
    picture: Picture,
    camera: Camera,
    missing: Sequence[MissingTag],
    dictionary: str,
    known: Sequence[Detection] = (),
    table_area: Area | None = None,
) -> list[Detection]:
    """Those of the `missing` tags that the picture shows beyond doubt, away from the `known` ones.

    Name every listed tag that this picture lacks, since each is the others' rival.
    """
    return GuidedSearch(picture, camera, missing, dictionary, known=known, table_area=table_area).finish()


class _Sweep(NamedTuple):
    """One search for frames: where, at which apparent sizes, and for which ids."""

    area: Area
    pixel_mm: float
    sides_mm: list[float]
    ids: list[int]


class GuidedSearch:
    """`find_missing` in steps. Within a small `box` each is so short that a video need not wait."""

    def __init__(
        self,
        picture: Picture,
        camera: Camera,
        missing: Sequence[MissingTag],
        dictionary: str,
        *,
        known: Sequence[Detection] = (),
        table_area: Area | None = None,
        box: Box | None = None,
    ) -> None:
        self._picture, self._camera, self._book = picture, camera, codebook(dictionary)
        self._missing, self._known = {tag.id: tag for tag in missing}, known
        self._sides_mm = {tag.id: tag.size_mm * tag.magnifications(camera) for tag in missing}
        self._sweeps = list(self._plan(table_area, box or (0, 0, picture.shape[1], picture.shape[0])))
        self._views: dict[Area, PlanView] = {}
        self._proposals: list[Proposal] = []
        self._fits_left = _FITS_FOR_A_TAG * len(missing) + _SPARE_FITS
        self._claims = Claims()

    @property
    def found(self) -> list[Detection]:
        return [claim.reading.tag for claim in self._claims.upheld]

    def finish(self) -> list[Detection]:
        while self.step():
            pass
        return self.found

    def step(self) -> bool:
        """Do one sweep or one fit. False if there was none left to do."""
        if self._sweeps:
            self._sweep(self._sweeps.pop())
            return True
        while self._proposals and self._fits_left:
            if self._claims.leave_open(proposal := self._proposals.pop()):
                self._fits_left -= 1
                self._try(proposal)
                return True
        return False

    def _plan(self, table_area: Area | None, box: Box) -> Iterator[_Sweep]:
        @cache
        def readable_area(side_mm: int) -> Area | None:
            return Area.shown(self._camera, box, _LEAST_CELL_PX * self._book.cells / side_mm)

        # Sides are rounded up to a few millimetres, so that tags of one size share the work.
        areas = {i: readable_area(4 * math.ceil(most / 4)) for i, (_, most) in self._sides_mm.items()}
        readable = [tag for tag in self._missing.values() if areas[tag.id]]
        groups = [[tag] for tag in readable if tag.near_mm is not None]
        anywhere = [tag for tag in readable if tag.near_mm is None]
        for tags in filter(None, [*groups, anywhere]):
            sides_mm = {tag.id: self._sides_mm[tag.id] for tag in tags}
            smallest_mm = min(least for least, _ in sides_mm.values())
            area = areas[max(sides_mm, key=lambda tag_id: sides_mm[tag_id][1])]
            if (near_mm := tags[0].near_mm) is not None:
                bounds: Area | None = Area.around(np.array([near_mm]), tags[0].within_mm + tags[0].size_mm)
            else:
                bounds = table_area
            if area and bounds:
                area = area.within(self._as_raised(bounds, tags))
            if area:
                pixel_mm = smallest_mm / self._book.cells / CELL_PX / _OVERSAMPLING
                yield from (_Sweep(area, pixel_mm, *group) for group in _by_size(sides_mm))

    def _as_raised(self, area: Area, tags: Sequence[MissingTag]) -> Area:
        """Where tags that stand within `area` appear on the table's plane."""
        below_camera = complex(*self._camera.position_mm[:2])
        magnifications = np.concatenate([tag.magnifications(self._camera) for tag in tags])
        return Area.around(below_camera + np.outer(magnifications, np.array(area) - below_camera))

    def _sweep(self, sweep: _Sweep) -> None:
        if sweep.area not in self._views:
            self._views = {sweep.area: PlanView.of(self._picture, self._camera, sweep.area, sweep.pixel_mm)}
        corners = as_points(np.reshape([tag.corners for tag in self._known], (-1, 4, 2)))
        inks = {tag_id: self._book.ink[tag_id] for tag_id in sweep.ids}
        proposals = propose(
            self._views[sweep.area], sweep.sides_mm, inks, self._camera.cast(corners, ON_THE_TABLE)
        )
        self._proposals += [proposal for proposal in proposals if proposal.score >= _LEAST_PROPOSAL]
        self._proposals.sort(key=lambda proposal: proposal.score)

    def _try(self, proposal: Proposal, *, may_switch: bool = True) -> None:
        fit = fit_covered(self._picture, self._expectation(proposal), self._book.ink[proposal.id])
        standard = ANYWHERE if self._missing[proposal.id].near_mm is None else PLACED
        if fit is None or fit.evidence < standard.evidence / 2 or not is_inside(fit.corners, self._picture):
            return
        reading = CoveredReading.of(fit, proposal.id, self._book)
        rivals = [tag.id for tag in self._missing.values() if self._could_be(tag, proposal)]
        self._claims.add(Claim(proposal, reading, standard, rivals))
        # With the blur undone and the cover left out, the cells may spell another of the missing tags.
        leads = reading.leads[rivals]
        if may_switch and leads.min(initial=0) < 0:
            rival, quarters = divmod(int(leads.argmin()), 4)
            turned = proposal.forward * (-1j) ** quarters
            self._try(proposal._replace(id=rivals[rival], forward=turned), may_switch=False)

    def _could_be(self, tag: MissingTag, proposal: Proposal) -> bool:
        least_mm, most_mm = self._sides_mm[tag.id]
        if not least_mm / _ALIKE_SIDES < abs(proposal.forward) < most_mm * _ALIKE_SIDES:
            return False
        if tag.near_mm is None:
            return True
        return self._as_raised(Area.around(np.array([tag.near_mm]), tag.within_mm), [tag]).holds(
            proposal.centre
        )

    def _expectation(self, proposal: Proposal) -> Expectation:
        least_mm, most_mm = self._sides_mm[proposal.id]
        heading = proposal.forward / abs(proposal.forward)

        def in_tag_frame(vector: complex) -> Floats:
            """To the printed tag's right, and down it."""
            turned = vector / heading
            return np.array([-turned.imag, -turned.real])

        slant, tilt = in_tag_frame(proposal.slant), in_tag_frame(proposal.tilt)
        growth = math.log(abs(proposal.forward) / math.sqrt(least_mm * most_mm))
        size_sigma = math.hypot(_SIZE_SIGMA, math.log(most_mm / least_mm) / 3)
        return Expectation(
            corners=as_pairs(self._camera.project(proposal.corners, ON_THE_TABLE)),
            shape_covariance=shape_covariance(size_sigma, _STRETCH_SIGMA, TILT_SIGMA * slant),
            shape=(growth * np.eye(2) + np.outer(slant, tilt)).ravel(),
        )


def _by_size(sides_mm: Mapping[int, Floats]) -> Iterator[tuple[list[float], list[int]]]:
    """Groups of ids whose ranges of sides are alike, each with the one or two sides that are worth trying."""
    left = {tag_id: (float(least), float(most)) for tag_id, (least, most) in sides_mm.items()}
    while left:
        start = min(least for least, _ in left.values())
        ids = [tag_id for tag_id, (least, _) in left.items() if least <= start * _ALIKE_SIDES]
        end = min(start * _ALIKE_SIDES, max(left[tag_id][1] for tag_id in ids))
        shares = [0.25, 0.75] if end > start * _ALIKE_SIDES**0.5 else [0.5]
        yield [start + share * (end - start) for share in shares], ids
        for tag_id in ids:
            _, most = left.pop(tag_id)
            if most > end * (1 + _SIZE_SIGMA):
                left[tag_id] = (end, most)
