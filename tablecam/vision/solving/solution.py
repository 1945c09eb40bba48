"""Fitted cameras, ready to measure with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Points, as_pairs, through
from tablecam.vision.camera import Camera
from tablecam.vision.solving.adjustment import Fit, Rig
from tablecam.vision.solving.bundle import PRINT_SCALE, SAG, STAND_SCALE, TABLE_UNKNOWNS
from tablecam.vision.solving.evidence import Readings, Squares, TagEvidence, first_of, heights_of, places_of
from tablecam.vision.solving.heights import USUAL_SHARES
from tablecam.vision.solving.priors import EDGE_BIAS
from tablecam.vision.table import in_a_line


@dataclass(frozen=True, eq=False)
class SolvedCamera:
    """One camera's part of a solution."""

    camera: Camera
    misfit_mm: float
    anchor_scale: float
    stand_scale: float
    """The logs of printed over stated sizes."""

    def size_errors(self, tags: Sequence[TagEvidence], squares: Squares) -> Floats:
        """(N,) logs of apparent over expected size, with the printer's scale allowed for; 0 if unknown."""
        sizes_mm = np.array([tag.size_mm or np.nan for tag in tags])
        printed = np.where([tag.is_anchor for tag in tags], self.anchor_scale, self.stand_scale)
        edge_bias = self.camera.parameters[EDGE_BIAS] / np.array([tag.side_px for tag in tags])
        return np.asarray(np.nan_to_num(np.log(np.abs(squares.forward) / sizes_mm) - printed - edge_bias))


@dataclass(frozen=True, eq=False)
class Solution:
    rig: Rig
    covariance: Floats
    """Of the rig's shared unknowns."""
    cameras: Mapping[str, Camera]
    landing: Floats
    """A homography of the table, near the identity, that is applied to whatever the rig measures."""
    misfit_mm: float
    """How far the furthest anchor was seen from its stated place."""
    height_shares: Floats = field(default_factory=lambda: USUAL_SHARES)

    @classmethod
    def of(cls, fit: Fit) -> Self:
        """Real lenses never quite fit their model, and a lone camera has no other to check it. So its
        anchors are taken to their stated places. Several cameras are a better witness than the tape."""
        rig, firsts = fit.rig, [first_of(tag) for tag in fit.tags]
        which = [i for i, tag in enumerate(firsts) if tag.is_anchor and tag.place is not None]
        stated, seen = places_of([firsts[i] for i in which]), fit.places[which]
        landing: Floats = np.eye(3)
        if len(rig.priors) == 1 and len(which) >= 3:
            (name,) = rig.priors
            surface_mm = rig.table.surface.rises(seen) @ rig.shared[SAG]
            anchors = [replace(firsts[i], height_mm=z) for i, z in zip(which, surface_mm, strict=True)]
            seen = Squares.seen_by(rig.camera(name), anchors).centre
            landing = _homography(seen, stated)
        cameras = {name: replace(rig.camera(name), residual_homography=landing) for name in rig.priors}
        return cls(rig, fit.covariance, cameras, landing, float(np.abs(seen - stated).max(initial=0)))

    def view(self, name: str) -> SolvedCamera:
        printer, sheet = self.rig.shared[[PRINT_SCALE, STAND_SCALE]].tolist()
        return SolvedCamera(self.cameras[name], self.misfit_mm, printer, printer + sheet)

    def with_moved(self, name: str, camera: Camera) -> Self:
        """A camera was bumped, and found again."""
        rig = self.rig.with_camera(name, self.rig.priors[name], camera.parameters)
        return replace(self, rig=rig, cameras={**self.cameras, name: camera})

    def only(self, names: Sequence[str]) -> Self:
        kept = np.r_[:TABLE_UNKNOWNS, *map(self.rig.slice_of, names)]
        cameras = {name: self.cameras[name] for name in names}
        return replace(
            self, rig=self.rig.only(names), covariance=self.covariance[np.ix_(kept, kept)], cameras=cameras
        )

    def as_fitted(self, tag: Readings) -> Readings:
        """A tag with no stated place, as the rig's own cameras would have read it.

        Since the fit, a bumped camera may have been given a residual homography of its own.
        """
        fitted = {name: replace(reading, place=None) for name, reading in tag.items()}
        for name, reading in fitted.items():
            camera, heights_mm = self.cameras[name], heights_of([reading])
            if camera.residual_homography is not self.landing:
                places = through(np.linalg.inv(self.landing), camera.cast(reading.core, heights_mm))
                fitted[name] = replace(reading, core=self.rig.camera(name).project(places, heights_mm))
        return fitted


def landed(camera: Camera, tags: Sequence[TagEvidence]) -> Camera:
    """The camera with a residual homography that takes tags to their places, or as near as one can."""
    if len(tags) < 3:
        return camera
    seen = Squares.seen_by(replace(camera, residual_homography=np.eye(3)), tags).centre
    return replace(camera, residual_homography=_homography(seen, places_of(tags)))


def _homography(points: Points, targets: Points) -> Floats:
    """Or an affine map, if the targets do not fix a homography; or the identity, if they fix neither."""
    source, target = as_pairs(points), as_pairs(targets)
    places = target.tolist()
    if in_a_line(places):
        return np.eye(3)
    # It takes four places of which no three are in a line: not one line and a single place off it.
    if len(places) > 3 and not any(in_a_line(places[:i] + places[i + 1 :]) for i in range(len(places))):
        homography = cv2.findHomography(source, target)[0]
        if homography is not None:
            return np.asarray(homography, float)
    affine = np.linalg.lstsq(np.column_stack([source, np.ones(len(source))]), target, rcond=None)[0]
    return np.vstack([affine.T, [0, 0, 1]])
