"""The pattern that aligns a projector: scattered dots, each known by where its neighbours lie.

One frame is enough, so the camera's delay does not matter. Any part of the pattern will do, at any angle,
and mirrored too. Round dots have no border and no corners, so they are nothing like a tag.
"""

import math
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial import KDTree

from tablecam.vision.arrays import Floats, Indices, Points, as_pairs, through

LEAST_DOTS = 16
_DOTS = 240
_RADIUS = 0.006  # of the picture's mean side
_CLOSEST = 0.6  # of the mean spacing; any more, and the dots would settle into a lattice that repeats
_TOLERANCE = 0.25  # of the mean spacing
_NEIGHBOURS = 8
_SEEDS = 8
_GUESSES_A_SEED = 2
_GROWTH = 1.7
_LEAST_SINE = 0.4  # Three dots that are more nearly in a line fix no map.
_ON_THE_TABLE_MM = 4.0  # A dot further than this from the fit has fallen on a model.


class Match(NamedTuple):
    pixels_from_table: Floats
    spots: Indices
    dots: Indices
    """The dot that made each of `spots`."""
    error_mm: float
    """19 in 20 of those spots lie within this of where the homography has them."""


class DotPattern:
    def __init__(self, size_px: tuple[int, int]) -> None:
        width, height = size_px
        self.radius_px = _RADIUS * math.sqrt(width * height)
        self._spacing_px = math.sqrt(width * height / _DOTS)
        self.dots = _scattered(size_px, _CLOSEST * self._spacing_px, margin_px=3 * self.radius_px)
        self._tree = KDTree(as_pairs(self.dots))
        around = np.asarray(self._tree.query(as_pairs(self.dots), _NEIGHBOURS + 1)[1])
        pairs = np.array(list(permutations(range(1, _NEIGHBOURS + 1), 2)))
        self._origins = np.repeat(self.dots, len(pairs))
        self._arms = self.dots[around[:, pairs]].reshape(-1, 2) - self._origins[:, None]
        """From each dot to every two of its neighbours."""

    def match(self, places: Points) -> Match | None:
        """Which dots made the spots at these (N,) places on the table, if most of them are dots."""
        if len(places) < LEAST_DOTS:
            return None
        middle = complex(np.median(places.real), np.median(places.imag))
        inner_half = np.argsort(np.abs(places - middle))[: len(places) // 2]
        for seed in inner_half[:: math.ceil(len(inner_half) / _SEEDS)]:
            outwards = np.argsort(np.abs(places - places[seed]))
            for guess in self._guesses(places[outwards[: _NEIGHBOURS + 2]]):
                match = self._grown(places, outwards, guess)
                if match and len(match.spots) >= max(LEAST_DOTS, len(places) / 3):
                    return match
        return None

    def _guesses(self, cluster: Points) -> Iterator[Points]:
        """The likeliest pixels of a spot and its neighbours. Over so short a way, perspective is affine."""
        offsets = cluster - cluster[0]
        first = offsets[1]
        second = next(
            (each for each in offsets[2:] if abs(np.sin(np.angle(each / first))) > _LEAST_SINE), None
        )
        if second is None:
            return
        in_arms = np.linalg.solve(as_pairs(np.array([first, second])).T, as_pairs(offsets).T)
        guesses = self._origins[:, None] + self._arms @ in_arms
        scores = np.maximum(0, 1 - self._nearest(guesses)[0]).sum(axis=1)
        yield from guesses[np.argsort(-scores)[:_GUESSES_A_SEED]]

    def _grown(self, places: Points, outwards: Indices, pixels: Points) -> Match | None:
        """Fit the spots that are matched, reach a little further with that fit, and so on to the edge."""
        while True:
            gaps, dots = self._nearest(pixels)
            spots, dots = outwards[: len(pixels)][gaps < 1], dots[gaps < 1]
            if len(set(dots)) < max(6, len(pixels) / 3):
                return None
            table_from_pixels, agree = cv2.findHomography(
                as_pairs(self.dots[dots]), as_pairs(places[spots]), cv2.RANSAC, _ON_THE_TABLE_MM
            )
            if table_from_pixels is None or np.linalg.matrix_rank(table_from_pixels) < 3:
                return None
            if len(pixels) == len(places):
                return self._refitted(places, spots[agree.ravel() > 0], dots[agree.ravel() > 0])
            reached = places[outwards[: math.ceil(_GROWTH * len(pixels))]]
            pixels = through(np.linalg.inv(table_from_pixels), reached)

    def _refitted(self, places: Points, spots: Indices, dots: Indices) -> Match | None:
        table_from_pixels, _ = cv2.findHomography(as_pairs(self.dots[dots]), as_pairs(places[spots]))
        if table_from_pixels is None:
            return None
        misses_mm = np.abs(through(table_from_pixels.astype(float), self.dots[dots]) - places[spots])
        pixels_from_table = np.linalg.inv(table_from_pixels)
        # A browser draws only where the third coordinate is positive.
        lit = places[spots].mean()
        pixels_from_table /= pixels_from_table[2] @ (lit.real, lit.imag, 1)
        return Match(pixels_from_table, spots, dots, float(np.percentile(misses_mm, 95)))

    def _nearest(self, pixels: Points) -> tuple[Floats, Indices]:
        """The gap from each pixel to the nearest dot, in tolerances, and that dot."""
        tolerance_px = _TOLERANCE * self._spacing_px
        gaps_px, dots = self._tree.query(np.nan_to_num(as_pairs(pixels)), distance_upper_bound=tolerance_px)
        return np.asarray(gaps_px) / tolerance_px, np.asarray(dots)


def _scattered(size_px: tuple[int, int], closest_px: float, margin_px: float) -> Points:
    tries = np.random.default_rng(0).uniform(margin_px, np.subtract(size_px, margin_px), (10 * _DOTS, 2))
    dots = np.empty(0, complex)
    for x, y in tries.round():
        if len(dots) < _DOTS and not (np.abs(dots - complex(x, y)) < closest_px).any():
            dots = np.append(dots, complex(x, y))
    return dots
