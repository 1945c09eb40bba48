"""Starting points for the adjustment, from OpenCV's pose solvers."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Points, as_pairs
from tablecam.vision.camera import DISTORTION, ZOOM, Camera, CameraModel
from tablecam.vision.solving.evidence import CORE, Squares, TagEvidence, cores_of, heights_of, places_of
from tablecam.vision.solving.priors import Prior

_WIDE_LENS = (-0.35, -0.25)  # the log of its zoom, and its k1
_NO_BEND = np.zeros(4)


def from_places(placed: Sequence[TagEvidence], prior: Prior) -> Iterator[Floats]:
    """Cameras that put three or more sized readings near their places, whichever way each is turned."""
    model = prior.model
    places, sizes = places_of(placed), np.array([reading.size_mm for reading in placed])
    for parameters in _lenses(prior):
        rays = _flat_rays(model, parameters, cores_of(placed))
        centres = np.column_stack([as_pairs(rays.mean(axis=1)), np.ones(len(placed))])
        affine = np.linalg.lstsq(centres, places, rcond=None)[0]
        forward = Squares.through(affine[0] * rays.real + affine[1] * rays.imag).forward
        # Headings by an affine map are rough, but each pose makes them better.
        for _ in range(3):
            cores = places[:, None] + (sizes * forward / np.abs(forward))[:, None] * CORE
            posed = _pose(model, parameters, _in_space(cores.ravel(), heights_of(placed).repeat(4)), rays)
            if posed is None:
                break
            parameters = posed
            cast = model.cast(posed[None], cores_of(placed).ravel(), heights_of(placed).repeat(4))
            forward = Squares.through(cast.reshape(-1, 4)).forward
        else:
            yield parameters


def from_shapes(readings: Sequence[TagEvidence], prior: Prior) -> Iterator[Floats]:
    """For each lens tried, the pose of one tag at the origin that best explains the sizes of the rest."""
    model, sized = prior.model, [reading for reading in readings if reading.size_mm]
    pixels, heights = cores_of(sized).ravel(), heights_of(sized).repeat(4)
    sizes = np.array([reading.size_mm for reading in sized])
    largest = sorted(sized, key=lambda reading: -reading.side_px)[:4]
    for parameters in _lenses(prior):
        poses = [pose for reading in largest for pose in _poses_of(model, parameters, reading)]
        if poses:
            cast = model.cast(np.array(poses), pixels, heights)
            squares = Squares.through(cast.reshape(len(poses), -1, 4))
            errors = np.abs(np.log(np.abs(squares.forward) / sizes)) + np.abs(squares.stretch)
            yield poses[errors.sum(axis=1).argmin()]


def by_consensus(
    model: CameraModel, parameters: Floats, placed: Sequence[TagEvidence], within_px: float
) -> Floats | None:
    """The pose, for the same lens, that puts most of four or more readings on their places."""
    points = _in_space(places_of(placed), heights_of(placed))
    rays = as_pairs(_flat_rays(model, parameters, cores_of(placed)).mean(axis=1))
    tolerance = within_px / model.diagonal_px
    try:
        found, rotation, shift, _ = cv2.solvePnPRansac(
            points, rays, np.eye(3), _NO_BEND, reprojectionError=tolerance, flags=cv2.SOLVEPNP_SQPNP
        )
    except cv2.error:  # the points are degenerate
        return None
    return model.posed(parameters, rotation, shift) if found else None


def in_another_frame(camera: Camera, model: CameraModel, turn: complex, shift: complex) -> Floats | None:
    """The same camera with `model`, over a table whose places are `place * turn + shift`."""
    (rotation,), (position,) = camera.model.poses(camera.parameters[None])
    rotation = rotation @ np.array([[turn.real, turn.imag, 0], [-turn.imag, turn.real, 0], [0, 0, 1]])
    foot = complex(*position[:2]) * turn + shift
    translation = -rotation @ (foot.real, foot.imag, position[2])
    return model.posed(camera.parameters, cv2.Rodrigues(rotation)[0], translation)


def _lenses(prior: Prior) -> Iterator[Floats]:
    yield prior.mean.copy()
    if not (prior.model.lens or prior.model.fisheye):
        wide = prior.mean.copy()
        wide[ZOOM], wide[DISTORTION.start] = _WIDE_LENS
        yield wide


def _flat_rays(model: CameraModel, parameters: Floats, pixels: Points) -> Points:
    """Pixels as an ideal pinhole of focal length 1 would see them."""
    sideways, forward = model.rays(parameters[None], pixels.ravel())
    return np.reshape(sideways / np.maximum(forward, 0.05), pixels.shape)


def _in_space(places: Points, heights_mm: Floats) -> Floats:
    return np.column_stack([as_pairs(places), heights_mm])


def _poses_of(model: CameraModel, parameters: Floats, reading: TagEvidence) -> Iterator[Floats]:
    """The two cameras that one square allows, with the square above the origin."""
    corners = _in_space(CORE * (reading.size_mm or 0), np.zeros(4))
    rays = as_pairs(_flat_rays(model, parameters, reading.core))
    _, rotations, shifts, _ = cv2.solvePnPGeneric(corners, rays, np.eye(3), _NO_BEND, flags=cv2.SOLVEPNP_IPPE)
    for rotation, shift in zip(rotations, shifts, strict=True):
        lowered = shift.ravel() - reading.height_mm * cv2.Rodrigues(rotation)[0][:, 2]
        if (posed := model.posed(parameters, rotation, lowered)) is not None:
            yield posed


def _pose(model: CameraModel, parameters: Floats, points: Floats, rays: Points) -> Floats | None:
    try:
        found, rotation, shift = cv2.solvePnP(
            points, as_pairs(rays.ravel()), np.eye(3), _NO_BEND, flags=cv2.SOLVEPNP_SQPNP
        )
    except cv2.error:  # the points are degenerate
        return None
    return model.posed(parameters, rotation, shift) if found else None
