"""Finding where the light comes from, which decides the pixels that fall on a raised tag.

Dots on the table cannot tell: lens shift and keystone correction give the same picture from many places.
So fine speckle is thrown around the raised tags. Each catches the part that was bound for its shadow, and
the lamp lies where the lines from the shadows through the tags meet.
"""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Picture, Points
from tablecam.vision.camera import Camera
from tablecam.vision.observation import TrackedTag
from tablecam.vision.projector.light import sample, square_grid

STEEPEST_SLOPE = 2.5
"""Sideways over downwards, for a ray 68 degrees from the vertical."""
LEAST_TAGS = 2
SPECK_RADIUS_MM = 4

_CARD_SHARE = 0.6  # From a tag's centre to just inside its white margin, in sides of its black square.
_RAISED_MM = (8, 200)
_MOST_TAGS = 8
_HIGHEST_LAMP_MM, _LOWEST_LAMP_MM = 3500, 500
_STEP_MM = 3  # How far a shadow may shift from one place that is tried for the lamp to the next.
_MOST_STEPS = 60
_LEAST_HEADROOM_LEVELS = 6
# Of summed correlations over the root of their number. By chance that spreads by about 0.15.
_CONVINCING, _AS_GOOD = 0.75, 0.1


def raised_tags(tags: Iterable[TrackedTag]) -> list[TrackedTag]:
    """Those that can tell where the lamp is, the tallest first."""
    lowest_mm, highest_mm = _RAISED_MM
    usable = [tag for tag in tags if tag.seen and tag.resting and lowest_mm <= tag.height_mm <= highest_mm]
    return sorted(usable, key=lambda tag: -tag.height_mm)[:_MOST_TAGS]


class Speckle:
    def __init__(self, tags: Sequence[TrackedTag]) -> None:
        self._tags = tags
        pitch_mm = 2 * SPECK_RADIUS_MM
        around_each = [
            (np.round(_place(tag) / pitch_mm) + square_grid(_reach_mm(tag) // pitch_mm + 1)).ravel()
            for tag in tags
        ]
        cells = np.unique(np.concatenate(around_each))
        self.places: Points = pitch_mm * cells[np.random.default_rng(0).random(len(cells)) < 0.5]
        """Where on the table each speck is aimed."""

    def lamps(self, lit: Picture, dark: Picture, camera: Camera, strength: float) -> Floats | None:
        """(K, 3) places that span those where the lamp may be. `strength` is the light's, as a logarithm."""
        exposure = float(np.median((lit[::16, ::16] + 1.0) / (dark[::16, ::16] + 1.0)))
        caught = [_caught(tag, lit, dark, camera, strength, exposure) for tag in self._tags]
        lit_tags = [(tag, share) for tag, share in zip(self._tags, caught, strict=True) if share.std() > 0.15]
        if len(lit_tags) < LEAST_TAGS:
            return None
        return _best_lamps([tag for tag, _ in lit_tags], [self._likeness(*each) for each in lit_tags])

    def _likeness(self, tag: TrackedTag, caught: Floats) -> Floats:
        """How well what a tag caught matches the speckle at each millimetre's offset from it."""
        reach_mm = _reach_mm(tag)
        aimed = np.zeros((2 * reach_mm + 1,) * 2, np.float32)
        for speck in np.round(self.places - _place(tag)) + complex(reach_mm, reach_mm):
            cv2.circle(aimed, (int(speck.real), int(speck.imag)), SPECK_RADIUS_MM, (1,), cv2.FILLED)
        likeness = cv2.matchTemplate(cv2.GaussianBlur(aimed, (0, 0), 1.5), caught, cv2.TM_CCOEFF_NORMED)
        # Widened, so that a peak is not lost between two steps, or to a height that is a little off.
        return np.asarray(cv2.dilate(likeness, np.ones((_STEP_MM, _STEP_MM), np.uint8)), np.float32)


def shadow_offsets(
    places: Points, heights_mm: Floats | float, lamps: Points, lamp_heights_mm: Floats
) -> Points:
    """From the foot of each raised point to where the ray through it meets the table."""
    return np.asarray((places - lamps) * heights_mm / np.maximum(lamp_heights_mm - heights_mm, 1))


def _caught(
    tag: TrackedTag, lit: Picture, dark: Picture, camera: Camera, strength: float, exposure: float
) -> Floats:
    """How fully each millimetre of a tag is lit, from 0 to 1. White paper has little room to brighten."""
    places = _place(tag) + square_grid(_half_card_mm(tag))
    now, before = (sample(picture, camera, places, tag.height_mm) for picture in (lit, dark))
    before = np.minimum(before * exposure, 255)
    headroom = np.minimum(before * math.expm1(strength), 255 - before)
    share = np.clip((now - before) / np.maximum(headroom, _LEAST_HEADROOM_LEVELS), 0, 1)
    is_telling = headroom >= _LEAST_HEADROOM_LEVELS
    return np.where(is_telling, share, share[is_telling].mean() if is_telling.any() else 0).astype(np.float32)


def _best_lamps(tags: Sequence[TrackedTag], likenesses: Sequence[Floats]) -> Floats | None:
    """Try every place for the lamp. If the tags stand close together, many heights do equally well."""
    middle, tallest_mm = np.mean([_place(tag) for tag in tags]), max(tag.height_mm for tag in tags)
    steps = min(math.ceil(STEEPEST_SLOPE * tallest_mm / _STEP_MM), _MOST_STEPS)
    slopes = square_grid(steps).ravel() * STEEPEST_SLOPE / steps
    best_at_each_height = []
    for height_mm in 1 / np.linspace(1 / _HIGHEST_LAMP_MM, 1 / _LOWEST_LAMP_MM, _MOST_STEPS // 2):
        lamps = middle - slopes * height_mm
        scores = sum(
            _looked_up(likeness, shadow_offsets(np.array(_place(tag)), tag.height_mm, lamps, height_mm))
            for tag, likeness in zip(tags, likenesses, strict=True)
        ) / np.sqrt(len(tags))
        best = lamps[np.argmax(scores)]
        best_at_each_height.append((np.max(scores), best.real, best.imag, height_mm))
    found = np.array(best_at_each_height)
    best_score = found[:, 0].max()
    return found[found[:, 0] >= best_score - _AS_GOOD, 1:] if best_score >= _CONVINCING else None


def _looked_up(likeness: Floats, offsets_mm: Points) -> Floats:
    last = len(likeness) - 1
    rows, columns = (np.rint(part + last / 2).astype(int) for part in (offsets_mm.imag, offsets_mm.real))
    is_inside = (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) <= last)
    return np.where(is_inside, likeness[rows.clip(0, last), columns.clip(0, last)], 0)


def _place(tag: TrackedTag) -> complex:
    return complex(tag.x_mm, tag.y_mm)


def _half_card_mm(tag: TrackedTag) -> int:
    return round(min(max(_CARD_SHARE * tag.apparent_size_mm, 10), 60))


def _reach_mm(tag: TrackedTag) -> int:
    return math.ceil(STEEPEST_SLOPE * tag.height_mm) + _half_card_mm(tag)
