"""The picture as it would look from straight above, where every level tag is a square.

A raised tag is a square there too, only larger and further from the point below the camera.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import cv2
import numpy as np

from tablecam.vision.arrays import Picture, Points, as_pairs
from tablecam.vision.camera import Camera
from tablecam.vision.detection.light import grey, shrink
from tablecam.vision.detection.result import Box

ON_THE_TABLE = np.zeros(1)
"""The height of the plane that is shown."""

_MESH = 16  # the camera is asked about every so many pixels; it is smooth in between
_MOST_PIXELS = 6_000_000
_HALF_PIXEL = 0.5 + 0.5j


class Area(NamedTuple):
    """A rectangle on the table's plane, between two corners."""

    least_mm: complex
    greatest_mm: complex

    @classmethod
    def around(cls, places: Points, margin_mm: float = 0.0) -> Self:
        least, greatest = (complex(pick(places.real), pick(places.imag)) for pick in (np.min, np.max))
        return cls(least - margin_mm * (1 + 1j), greatest + margin_mm * (1 + 1j))

    @classmethod
    def shown(cls, camera: Camera, box: Box, least_px_per_mm: float) -> Self | None:
        """What `box` shows finely enough, if anything."""
        left, top, right, bottom = box
        pixels = np.linspace(left, right, 25) + 1j * np.linspace(top, bottom, 25)[:, None]
        places, across, down = camera.cast(pixels + np.array([0, 1, 1j])[:, None, None], ON_THE_TABLE)
        mm2_per_px = np.abs(((across - places).conj() * (down - places)).imag)
        fine = places[mm2_per_px * least_px_per_mm**2 < 1]
        return cls.around(fine) if len(fine) else None

    def holds(self, place_mm: complex) -> bool:
        least, greatest = self
        return least.real <= place_mm.real <= greatest.real and least.imag <= place_mm.imag <= greatest.imag

    def within(self, other: "Area") -> "Area | None":
        least = complex(*as_pairs(np.array([self.least_mm, other.least_mm])).max(axis=0))
        greatest = complex(*as_pairs(np.array([self.greatest_mm, other.greatest_mm])).min(axis=0))
        return Area(least, greatest) if least.real < greatest.real and least.imag < greatest.imag else None


@dataclass(frozen=True, eq=False)
class PlanView:
    values: Picture
    """Grey. Columns run along x and rows along y."""
    corner_mm: complex
    """The outer corner of the first pixel."""
    pixel_mm: float
    camera_mm: tuple[float, float, float]

    @classmethod
    def of(cls, picture: Picture, camera: Camera, area: Area, pixel_mm: float) -> Self:
        span = area.greatest_mm - area.least_mm
        pixel_mm = max(pixel_mm, math.sqrt(span.real * span.imag / _MOST_PIXELS))
        step_mm = _MESH * pixel_mm
        columns, rows = (math.ceil(along / step_mm) + 1 for along in (span.real, span.imag))
        mesh = area.least_mm + step_mm * (np.arange(columns) + 1j * np.arange(rows)[:, None])
        pixels = camera.project(mesh, ON_THE_TABLE)
        # A lens's model folds back on itself outside the picture.
        is_real = np.abs(camera.cast(pixels, ON_THE_TABLE) - mesh) < step_mm
        steps_px = np.abs(np.diff(pixels, axis=0))[is_real[1:]] / _MESH
        factor = max(1, round(float(np.median(steps_px)))) if len(steps_px) else 1

        size = np.array(picture.shape[1::-1])
        factor = min(factor, int(size.min()))
        pairs = np.where(is_real[..., None], as_pairs(pixels), -100 * size)
        start = np.clip(pairs.min(axis=(0, 1)) - 2 * factor, 0, size - factor).astype(int)
        end = np.maximum(pairs.max(axis=(0, 1)) + 2 * factor, start + factor).astype(int)
        source = shrink(grey(picture[start[1] : end[1], start[0] : end[0]]), factor)
        coarse = ((pairs - start + 0.5) / factor - 0.5).astype(np.float32)
        # Enlarging the mesh leaves half a step of flat border, which is cut off.
        inner = slice(_MESH // 2, -_MESH // 2)
        fine = cv2.resize(coarse, None, fx=_MESH, fy=_MESH)[inner, inner]
        values = cv2.remap(source, fine, None, cv2.INTER_LINEAR)
        return cls(values, area.least_mm, pixel_mm, camera.position_mm)

    def coarser(self, pixel_mm: float) -> Self:
        ratio = self.pixel_mm / pixel_mm
        smooth = cv2.GaussianBlur(self.values, (0, 0), 0.35 / ratio)
        return replace(self, values=cv2.resize(smooth, None, fx=ratio, fy=ratio), pixel_mm=pixel_mm)

    def places(self, pixels: Points) -> Points:
        return self.corner_mm + (pixels + _HALF_PIXEL) * self.pixel_mm

    def pixels(self, places: Points) -> Points:
        return (places - self.corner_mm) / self.pixel_mm - _HALF_PIXEL

    def slants(self, places: Points) -> Points:
        """How far a point seems to move on the plane as it rises by one."""
        x, y, height = self.camera_mm
        return (places - complex(x, y)) / height
