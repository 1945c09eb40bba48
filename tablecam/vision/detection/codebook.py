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
_PLAIN_EDGES = 12  # cell sides between black and white


class Guess(NamedTuple):
    likeness: float
    id: int
    corners: Floats
    """(4, 2), in the printed tag's own order."""
    inverted: bool


class Codebook:
    def __init__(self, name: str) -> None:
        dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{name}"))
        self.cells = dictionary.markerSize + 2
        """Cells along a side of the black square."""
        self.spare_bits = max(0, (dictionary.markerSize**2 - 16) // 9 - (name == "ARUCO_ORIGINAL"))
        """How many cells may be smudged. The short codes need every bit to tell them from clutter."""
        images = [dictionary.generateImageMarker(i, self.cells) for i in range(len(dictionary.bytesList))]
        self.ink: Floats = (np.array(images) == 0).astype(np.float32)
        """(ids, cells, cells): 1 where a tag is black."""
        edges = np.abs(np.diff(self.ink, axis=1)).sum(axis=(1, 2)) + np.abs(np.diff(self.ink, axis=2)).sum(
            axis=(1, 2)
        )
        self.plain_ids = frozenset(np.flatnonzero(edges <= _PLAIN_EDGES).tolist())
        """Codes that are little more than one white blob, which any black brick with a stud can imitate."""
        turned = np.stack([np.rot90(self.ink, -turns, axes=(1, 2)) for turns in range(4)], axis=1)
        self._codes = _standardise(-turned[..., 1:-1, 1:-1].reshape(4 * len(images), -1))
        across = (np.arange(-1, self.cells + 1) + 0.5) / self.cells - 0.5
        across[[0, -1]] *= 1 - 0.2 / self.cells  # margins may be trimmed, so look at their inner half
        self._cell_centres = np.stack([*np.meshgrid(across, across), np.ones((len(across),) * 2)])

    def guess(self, grey: Picture, outlines: Floats, *, mirrored: bool) -> list[Guess]:
        """The likeliest code for each of (N, 4, 2) outlines that has a border and a margin, best first."""
        if len(outlines) == 0:
            return []
        if mirrored:
            outlines = outlines[:, ::-1]
        cells = self._sample(grey, outlines)
        steps = _ring_steps(cells)
        contrast = np.median(steps, axis=1)
        agreement = (steps * np.sign(contrast)[:, None] > 0.2 * np.abs(contrast)[:, None]).mean(axis=1)
        bits = cells[:, 2:-2, 2:-2].reshape(len(cells), -1) * np.sign(contrast)[:, None]
        (framed,) = np.nonzero(
            (np.abs(contrast) >= _LEAST_CONTRAST)
            & (agreement >= _LEAST_RING_AGREEMENT)
            & (np.ptp(bits, axis=1) > 0.5 * np.abs(contrast))
        )
        guesses = []
        for i in framed:
            readings = [bits[i], _unshaded(cells[i])] if contrast[i] > 0 else [bits[i]]
            matches = [
                self.match(reading, outlines[i], inverted=bool(contrast[i] < 0)) for reading in readings
            ]
            guesses.append(max(matches, key=lambda guess: guess.likeness))
        likely = [guess for guess in guesses if guess.likeness >= _LEAST_LIKENESS]
        return sorted(likely, key=lambda guess: -guess.likeness)

    def match(self, whiteness: Floats, corners: Floats, *, inverted: bool) -> Guess:
        """The code that correlates best with the inner cells' `whiteness`, read row by row from `corners`."""
        likeness = self._codes @ _standardise(whiteness.reshape(1, -1))[0]
        best = int(likeness.argmax())
        tag_id, turns = divmod(best, 4)
        return Guess(float(likeness[best]), tag_id, corners[(np.arange(4) + turns) % 4], inverted)

    def _sample(self, grey: Picture, outlines: Floats) -> Floats:
        """(N, cells + 2, cells + 2) grey values at the centre of each cell, the margin included."""
        homographies = np.array([picture_from_tag(outline) for outline in outlines])
        x, y, w = (homographies @ self._cell_centres.reshape(3, -1)).astype(np.float32).transpose(1, 0, 2)
        w = np.maximum(w, 1e-3)
        values = cv2.remap(grey, x / w, y / w, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return values.astype(np.float32).reshape(-1, *self._cell_centres.shape[1:])


@cache
def codebook(name: str) -> Codebook:
    return Codebook(name)


def _ring_steps(cells: Floats) -> Floats:
    """(N, ring): how much lighter the margin is than the border cell beside it, all the way round."""
    across = cells[:, [0, -1], 1:-1] - cells[:, [1, -2], 1:-1]
    down = cells[:, 1:-1, [0, -1]] - cells[:, 1:-1, [1, -2]]
    return np.hstack([across.reshape(len(cells), -1), down.reshape(len(cells), -1)])


def _unshaded(cells: Floats) -> Floats:
    """The inner cells' values as shares of the paper's, where a shadow may cross the tag."""
    padded = cv2.copyMakeBorder(cells, 2, 2, 2, 2, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    return np.asarray(cells[2:-2, 2:-2] / (paper[4:-4, 4:-4] + 1), np.float32)


def _standardise(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9), np.float32)
