"""A dictionary's patterns, and which of them an outline most resembles."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.detection.result import picture_from_tag

_LEAST_LIKENESS = 0.7
_LEAST_CONTRAST = 6  # grey levels between the border and the margin
_LEAST_RING_AGREEMENT = 0.85
_MARGIN_DEPTH_CELLS, _TRIMMED_DEPTH_CELLS = 0.38, 0.1
_PLAIN_EDGES = 12  # cell sides between black and white


class Guess(NamedTuple):
    likeness: float
    id: int
    corners: Floats
    """(4, 2), in the printed tag's own order."""
    inverted: bool = False
    trimmed: bool = False
    """Its margin is cut away, or is not the white of its cells."""
    blur_px: float = 0.0
    """Zero if it is not known yet."""


class Codebook:
    def __init__(self, name: str) -> None:
        dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{name}"))
        self.cells = dictionary.markerSize + 2
        """Cells along a side of the black square."""
        self.spare_bits = max(0, (dictionary.markerSize**2 - 16) // 9 - (name == "ARUCO_ORIGINAL"))
        """How many cells may be smudged. The short codes need every bit to tell them from clutter."""
        images = [dictionary.generateImageMarker(i, self.cells) for i in range(len(dictionary.bytesList))]
        self.is_long = dictionary.markerSize >= 6
        """Clutter does not spell so many bits by chance."""
        self.ink: Floats = (np.array(images) == 0).astype(np.float32)
        """(ids, cells, cells): 1 where a tag is black."""
        edges = sum(np.abs(np.diff(self.ink, axis=axis)).sum(axis=(1, 2)) for axis in (1, 2))
        self.plain_ids = frozenset(np.flatnonzero(edges <= _PLAIN_EDGES).tolist())
        """Codes that are little more than one white blob, which any black brick with a stud can imitate."""
        self.turned_ink = np.stack([np.rot90(self.ink, -turns, axes=(1, 2)) for turns in range(4)], axis=1)
        """(ids, 4, cells, cells): turned clockwise by each right angle."""
        self._codes = _standardise(-self.turned_ink[..., 1:-1, 1:-1].reshape(4 * len(images), -1))
        depths = np.array([_MARGIN_DEPTH_CELLS, _TRIMMED_DEPTH_CELLS])
        in_cells = np.array([*-depths, *np.arange(self.cells) + 0.5, *self.cells + depths[::-1]])
        along = in_cells / self.cells - 0.5
        self._sample_points = np.stack([*np.meshgrid(along, along), np.ones((len(along),) * 2)])

    def guess(self, grey: Picture, outlines: Floats, *, mirrored: bool) -> list[Guess]:
        """The likeliest code for each of (N, 4, 2) outlines that has a border and a margin, best first."""
        if len(outlines) == 0:
            return []
        if mirrored:
            outlines = outlines[:, ::-1]
        samples = self._sample(grey, outlines)
        with_margin = np.delete(np.delete(samples, [1, -2], axis=1), [1, -2], axis=2)
        with_sliver = samples[:, 1:-1, 1:-1]
        contrast, sliver_contrast = _frame_contrast(with_margin), _frame_contrast(with_sliver)
        trimmed = sliver_contrast > 1.2 * np.abs(contrast)
        guesses = []
        for i in np.flatnonzero(trimmed | (contrast != 0)):
            cells = with_sliver[i] if trimmed[i] else with_margin[i]
            inverted = not trimmed[i] and contrast[i] < 0
            readings = (-bits if inverted else bits for bits in (cells[2:-2, 2:-2], _unshaded(cells)))
            best = max((self.match(bits, outlines[i]) for bits in readings), key=lambda guess: guess.likeness)
            if best.likeness >= _LEAST_LIKENESS:
                guesses.append(best._replace(inverted=bool(inverted), trimmed=bool(trimmed[i])))
        return sorted(guesses, key=lambda guess: -guess.likeness)

    def match(self, whiteness: Floats, corners: Floats) -> Guess:
        """The code that correlates best with the inner cells' `whiteness`, read row by row from `corners`."""
        likeness = self._codes @ _standardise(whiteness.reshape(1, -1))[0]
        best = int(likeness.argmax())
        tag_id, turns = divmod(best, 4)
        return Guess(float(likeness[best]), tag_id, corners[(np.arange(4) + turns) % 4])

    def _sample(self, grey: Picture, outlines: Floats) -> Floats:
        """(N, cells + 4, cells + 4) values: at each cell's centre, and at two depths in the margin."""
        homographies = np.array([picture_from_tag(outline) for outline in outlines])
        x, y, w = (homographies @ self._sample_points.reshape(3, -1)).astype(np.float32).transpose(1, 0, 2)
        w = np.maximum(w, 1e-3)
        values = cv2.remap(grey, x / w, y / w, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return values.astype(np.float32).reshape(-1, *self._sample_points.shape[1:])


@cache
def codebook(name: str) -> Codebook:
    return Codebook(name)


def _frame_contrast(cells: Floats) -> Floats:
    """(N,): how much lighter the margin is than the border. 0 unless that holds all round a pattern."""
    across = cells[:, [0, -1], 1:-1] - cells[:, [1, -2], 1:-1]
    down = cells[:, 1:-1, [0, -1]] - cells[:, 1:-1, [1, -2]]
    steps = np.hstack([across.reshape(len(cells), -1), down.reshape(len(cells), -1)])
    contrast = np.sort(steps, axis=1)[:, steps.shape[1] // 2]
    agreement = (steps * contrast[:, None] > 0.2 * contrast[:, None] ** 2).mean(axis=1)
    has_pattern = np.ptp(cells[:, 2:-2, 2:-2], axis=(1, 2)) > 0.5 * np.abs(contrast)
    is_framed = (np.abs(contrast) >= _LEAST_CONTRAST) & (agreement >= _LEAST_RING_AGREEMENT)
    return np.where(is_framed & has_pattern, contrast, 0)


def _unshaded(cells: Floats) -> Floats:
    """The inner cells' values as shares of the paper's, where a shadow may cross the tag."""
    padded = cv2.copyMakeBorder(cells, 2, 2, 2, 2, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    return np.asarray(cells[2:-2, 2:-2] / (paper[4:-4, 4:-4] + 1), np.float32)


def _standardise(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9), np.float32)
