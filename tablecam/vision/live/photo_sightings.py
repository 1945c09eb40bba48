"""What players' photos have shown of the table so far."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tablecam.geometry.plane import turn_deg
from tablecam.vision.arrays import Picture
from tablecam.vision.camera import Camera
from tablecam.vision.live.top_down import Bounds, Rectifier, TablePicture, Viewpoints, pixels_in_view
from tablecam.vision.observation import Observation, TrackedTag
from tablecam.vision.photo import locate_photo
from tablecam.vision.table import Table


class _Sighting(NamedTuple):
    tag: TrackedTag
    camera: Camera
    height_mm: float


class PhotoSightings:
    """Each tag stays where the last photo that showed it put it, so close-ups add up to a whole table."""

    def __init__(self, table: Table) -> None:
        self.photo: Picture | None = None
        self.observation = Observation()
        """Of the newest photo alone."""
        self.picture: TablePicture | None = None
        self._table = table
        self._sightings: dict[int, _Sighting] = {}
        self._mosaic: Picture | None = None

    @property
    def tags(self) -> dict[int, TrackedTag]:
        return {tag_id: sighting.tag for tag_id, sighting in self._sightings.items()}

    def add(self, bgr: Picture, observation: Observation) -> None:
        """Take in a photo that `locate_photo` has placed."""
        if (camera := observation.camera) is None:
            return
        self.photo, self.observation = bgr, observation
        for tag_id, sighting in self._sightings.items():
            if _is_in_view(sighting, camera):
                self._sightings[tag_id] = sighting._replace(tag=replace(sighting.tag, seen=False))
        for tag in observation.tags:
            earlier = self._sightings.get(tag.id)
            if earlier and _confirms(tag, earlier.tag):
                self._sightings[tag.id] = earlier._replace(tag=replace(earlier.tag, seen=True))
            else:
                self._sightings[tag.id] = _Sighting(tag, camera, self._height_mm(tag.id))

    def draw_newest(self) -> None:
        """Lay the newest photo over the picture that the earlier ones made."""
        if (bgr := self.photo) is None or (camera := self.observation.camera) is None:
            return
        bounds = Bounds.around(self._table)
        mosaic = self._mosaic = Rectifier(camera, bounds).draw(bgr, over=self._mosaic)
        self.picture = TablePicture(
            lambda: mosaic, Viewpoints(bounds, [camera.position_mm], np.zeros((1, 1), int))
        )

    def forget(self, tag_ids: Iterable[int]) -> None:
        for tag_id in tag_ids:
            self._sightings.pop(tag_id, None)

    def forget_in_view_of(self, camera: Camera) -> None:
        self.forget([tag_id for tag_id, sighting in self._sightings.items() if _is_in_view(sighting, camera)])

    def set_tags(self, table: Table) -> None:
        """Take the same table with other tags: a stand's height is often given only after its photo."""
        self._table = table
        lifted = [
            tag_id for tag_id, seen in self._sightings.items() if seen.height_mm != self._height_mm(tag_id)
        ]
        for tag_id in lifted:
            self._sightings[tag_id] = _at_height(self._sightings[tag_id], self._height_mm(tag_id))
        if lifted and self.photo is not None:
            self._place_again(self.photo)

    def _place_again(self, photo: Picture) -> None:
        """Known heights also tell more about the phone's lens, and clear warnings about wrong ones."""
        observation = locate_photo(photo, self._table, self.tags.values())
        if (camera := observation.camera) is not None:
            self.observation = observation
            for tag in observation.tags:
                if tag.id in self._sightings:
                    self._sightings[tag.id] = _Sighting(tag, camera, self._height_mm(tag.id))

    def _height_mm(self, tag_id: int) -> float:
        return next((spec.height for spec in self._table.tags if spec.id == tag_id), 0.0)


def _confirms(tag: TrackedTag, earlier: TrackedTag) -> bool:
    """A photo that is no sharper than an earlier one, and agrees with it, must not make a stand creep."""
    return (
        earlier.error_mm <= tag.error_mm
        and math.dist((tag.x_mm, tag.y_mm), (earlier.x_mm, earlier.y_mm)) <= tag.error_mm
        and abs(turn_deg(earlier.heading_deg, tag.heading_deg)) <= max(tag.heading_error_deg, 1.0)
    )


def _is_in_view(sighting: _Sighting, camera: Camera) -> bool:
    x, y = pixels_in_view(camera, np.array([(sighting.tag.x_mm, sighting.tag.y_mm, 0.0)]))[0]
    return bool(0 <= x < camera.size[0] and 0 <= y < camera.size[1])


def _at_height(sighting: _Sighting, height_mm: float) -> _Sighting:
    """The same ray, met at another height."""
    tag, camera = sighting.tag, sighting.camera
    x_mm, y_mm, z_mm = camera.position_mm
    share = (z_mm - height_mm) / (z_mm - sighting.height_mm)
    moved = replace(
        tag,
        x_mm=x_mm + share * (tag.x_mm - x_mm),
        y_mm=y_mm + share * (tag.y_mm - y_mm),
        apparent_size_mm=share * tag.apparent_size_mm,
    )
    return _Sighting(moved, camera, height_mm)
