"""The sensor: keeps the picture, repaints only what changed, and adds blur and noise."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.demo.camera import PICTURE, Box
from tablecam.demo.sprites import Sprite, paste
from tablecam.vision.arrays import Picture

DOUBLED = 64

_BLUR_PX = 0.6
_BLUR_REACH_PX = 2
_NOISE_LEVELS = 5
_NOISE_SHIFTS = 100_000


class Light(NamedTuple):
    """A projector's light, at each pixel of the camera's."""

    added: Picture
    """How much brighter a surface becomes, with `DOUBLED` for twice its level."""
    darkest_level: int
    """No surface reflects it worse than one of this grey level."""

    def falling_on(self, picture: Picture) -> Picture:
        surface = cv2.max(picture, (self.darkest_level,) * 3) if self.darkest_level else picture
        return cv2.add(picture, cv2.multiply(surface, self.added, scale=1 / DOUBLED))


class Canvas:
    def __init__(self, background: Picture) -> None:
        self._background = background
        self._clean = _blurred(background)
        self._shown: set[Sprite] = set()
        self._random = np.random.default_rng(0)
        # Each frame reads one long run of noise from another place, which is far cheaper than making more.
        self._noise = self._random.integers(
            _NOISE_LEVELS, size=background.size + _NOISE_SHIFTS, dtype=np.uint8
        )

    def expose(self, sprites: Sequence[Sprite], light: Light | None = None) -> Picture:
        """A new frame that shows `sprites`, lowest first."""
        for box in _merged(sprite.box for sprite in self._shown.symmetric_difference(sprites)):
            self._repaint(box, sprites)
        self._shown = set(sprites)
        shift = self._random.integers(_NOISE_SHIFTS)
        scene = self._clean if light is None else light.falling_on(self._clean)
        return cv2.add(scene, self._noise[shift : shift + scene.size].reshape(scene.shape))

    def _repaint(self, box: Box, sprites: Sequence[Sprite]) -> None:
        changed = box.grown(_BLUR_REACH_PX).overlap(PICTURE)
        needed = changed.grown(_BLUR_REACH_PX).overlap(PICTURE)
        patch = self._background[needed.within(PICTURE)].copy()
        paste(patch, needed, sprites)
        self._clean[changed.within(PICTURE)] = _blurred(patch)[changed.within(needed)]


def vignetted(picture: Picture) -> Picture:
    """Darker towards the corners, as through a cheap lens."""
    x, y = np.meshgrid(np.linspace(-1, 1, 48), np.linspace(-0.56, 0.56, 27))
    light = cv2.cvtColor((255 * (1 - 0.22 * (x**2 + y**2))).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    return cv2.multiply(picture, cv2.resize(light, PICTURE.shape[::-1]), scale=1 / 255)


def _blurred(picture: Picture) -> Picture:
    return cv2.GaussianBlur(picture, (2 * _BLUR_REACH_PX + 1,) * 2, _BLUR_PX)


def _merged(boxes: Iterable[Box]) -> list[Box]:
    """Fewer boxes that cover the same: a moving sprite's old and new places mostly coincide."""
    merged: list[Box] = []
    for box in boxes:
        for other in [other for other in merged if not other.overlap(box).is_empty]:
            merged.remove(other)
            box = box.union(other)
        merged.append(box)
    return merged
