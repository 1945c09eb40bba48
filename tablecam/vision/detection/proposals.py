"""Places in a plan view where a missing tag might lie, even if part of it is hidden.

Every tag has the same frame: a black border in a white margin. So the view is searched once for frames of
each size, and only around the best of those are the missing tags' own patterns tried.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.vision.arrays import Floats, Points
from tablecam.vision.detection.light import shrink
from tablecam.vision.detection.plan_view import PlanView

CELL_PX = 2.0
"""The resolution at which frames are sought."""
TILT_SIGMA = 0.09
"""In radians about each axis: tags on LEGO stands lean by up to ten degrees."""
_SQUARE = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j]) / 2  # the corners of a tag that heads along +x

_TURNS = 6  # in a right angle
_MARGIN_CELLS = 0.7  # of a printed margin of one cell, this much usually survives the scissors
_NOISE_LEVELS = 3.0  # grey levels of detail that mean nothing
_LEAST_FRAME_SCORE = 0.18  # a frame that is half hidden scores about 0.25
# The effort grows with the area that is searched, up to a limit.
_PIXELS_FOR_A_PEAK, _FEWEST_PEAKS, _MOST_PEAKS = 300, 40, 600
_PEAKS_FOR_A_FRAME, _FEWEST_FRAMES = 15, 4
_COVER_SHARE = 0.35  # of a pattern, that may be left out on one side
_COVER_PENALTY = 0.9  # since a part of a pattern is easier to match than the whole

# The poses that are tried around a frame.
_SHIFTS_CELLS = np.array([complex(x, y) for x, y in product((-0.35, 0, 0.35), repeat=2)])
_NUDGES_RADIANS = np.radians([-6, 0, 6])
_TILTS = 1.4 * TILT_SIGMA * np.array([0, *np.exp(2j * np.pi * np.arange(6) / 6)])


class Proposal(NamedTuple):
    """A pose on the table's plane."""

    score: float
    """How well light and dark agree with the pattern, up to about 1."""
    id: int
    centre: complex
    forward: complex
    """As long as a side, along the heading."""
    tilt: complex
    """The direction in which the tag rises, as long as its slope."""
    slant: complex
    """How far a point seems to move on the plane as it rises by one."""

    @property
    def corners(self) -> Points:
        return self.centre + _tilted(self.forward * _SQUARE, self.tilt, self.slant)


def propose(
    view: PlanView, sides_mm: Sequence[float], inks: Mapping[int, Floats], taken: Points
) -> list[Proposal]:
    """The likeliest of the patterns `inks` at each likely frame, trying sides that are all much alike.

    `taken` is (N, 4): the corners of tags that have been read already.
    """
    stack, side_mm = np.array(list(inks.values())), float(np.mean(sides_mm))
    cells = stack.shape[1]
    pixel_mm = side_mm / cells / CELL_PX
    if pixel_mm < view.pixel_mm or side_mm > min(view.values.shape) * view.pixel_mm:
        return []
    view = view.coarser(pixel_mm)
    tones = _light_or_dark(view.values.astype(np.float32))
    centres, angles = _peaks(tones, cells, view.pixels(taken))
    if len(centres) == 0:
        return []
    local = _sample_points(cells)
    shifts = CELL_PX * _SHIFTS_CELLS
    turns = np.exp(1j * (angles[:, None] + _NUDGES_RADIANS))

    # A straight edge can outscore half a frame, until the hidden part may be left out.
    samples = _sample(tones, centres[:, None] + shifts, cells * CELL_PX * turns[..., None] * local)
    by_frame = (samples @ _frame_patterns(cells).T).reshape(len(centres), -1).max(axis=1)
    likeliest = np.argsort(-by_frame)[: max(len(centres) // _PEAKS_FOR_A_FRAME, _FEWEST_FRAMES)]
    centres, turns = centres[likeliest], turns[likeliest]

    slants = view.slants(view.places(centres))
    forwards = turns[:, :, None] * np.array(sides_mm)
    level = forwards[..., None, None] / view.pixel_mm * local
    offsets = _tilted(level, _TILTS[:, None], slants.reshape(-1, 1, 1, 1, 1))
    samples = _sample(tones, centres[:, None] + shifts, offsets.reshape(len(centres), -1, len(local)))
    patterns = _patterns(stack)
    ids, proposals = list(inks), []
    for frame, poses in enumerate(samples.reshape(len(centres), -1, len(local))):
        scores = poses @ patterns.reshape(-1, len(local)).T
        best = int(scores.argmax())
        choices = (len(shifts), *offsets.shape[1:-1], *patterns.shape[:-1])
        shift, turn, side, tilt, tag, quarter, _ = map(int, np.unravel_index(best, choices))
        centre = complex(view.places(centres[frame] + shifts[shift]))
        forward = forwards[frame, turn, side] * 1j**quarter
        proposals.append(
            Proposal(float(scores.flat[best]), ids[tag], centre, forward, _TILTS[tilt], slants[frame])
        )
    return proposals


def _tilted(level: Points, tilt: Points | complex, slant: Points | complex) -> Points:
    return level + slant * (level * np.conj(tilt)).real


def _sample(tones: Floats, centres: Points, offsets: Points) -> Floats:
    """(frames * C * O, samples), around (frames, C) centres at (frames, O, samples) offsets."""
    points = centres.astype(np.complex64)[:, :, None, None] + offsets.astype(np.complex64)[:, None]
    pairs = points.view(np.float32).reshape(centres.size, -1, 2)  # OpenCV allows 32,766 columns
    values = cv2.remap(tones, pairs, None, cv2.INTER_LINEAR)
    return np.asarray(values, np.float32).reshape(-1, offsets.shape[-1])


def _light_or_dark(values: Floats) -> Floats:
    """From about -1 to 1: how a pixel compares with those within a cell or so, whatever the lighting."""
    detail = cv2.subtract(values, cv2.blur(values, (5, 5)))
    size = np.abs(detail)
    scale = cv2.addWeighted(size, 0.7, cv2.blur(size, (7, 7)), 0.5, _NOISE_LEVELS)
    return np.asarray(cv2.divide(detail, scale), np.float32)


def _peaks(tones: Floats, cells: int, taken: Points) -> tuple[Points, Floats]:
    """The centres and angles at which a whole frame fits best."""
    responses = [cv2.filter2D(tones, -1, kernel) for kernel in _frame_kernels(cells)]
    best = np.maximum.reduce(responses)
    for corners in taken:
        cv2.fillConvexPoly(best, np.rint([corners.real, corners.imag]).T.astype(np.int32), 0)
    is_peak = (best >= cv2.dilate(best, np.ones((3, 3), np.uint8))) & (best > _LEAST_FRAME_SCORE)
    rows, columns = np.nonzero(is_peak)
    count = min(max(tones.size // _PIXELS_FOR_A_PEAK, _FEWEST_PEAKS), _MOST_PEAKS)
    likeliest = np.argsort(-best[rows, columns])[:count]
    rows, columns = rows[likeliest], columns[likeliest]
    turns = np.argmax([response[rows, columns] for response in responses], axis=0)
    return columns + 1j * rows, turns * (math.pi / 2 / _TURNS)


@cache
def _frame_kernels(cells: int) -> list[Floats]:
    fine, reach = 4, math.floor((cells / 2 + _MARGIN_CELLS) * CELL_PX * math.sqrt(2))
    along = ((np.arange((2 * reach + 1) * fine) + 0.5) / fine - reach - 0.5) / CELL_PX
    kernels = []
    for turn in range(_TURNS):
        points = (along + 1j * along[:, None]) * np.exp(-0.5j * math.pi * turn / _TURNS)
        outside_cells = np.maximum(np.abs(points.real), np.abs(points.imag)) - cells / 2
        margin = (outside_cells > 0) & (outside_cells < _MARGIN_CELLS)
        border = (outside_cells < 0) & (outside_cells > -1)
        kernel = shrink(margin / margin.mean() - border / border.mean(), fine)
        kernels.append((kernel / (2 * kernel.size)).astype(np.float32))
    return kernels


@cache
def _sample_points(cells: int) -> Points:
    """Row by row, the middle of each cell and of the margin around them, in a tag that heads along +x."""
    along = np.array([-_MARGIN_CELLS / 2, *np.arange(cells) + 0.5, cells + _MARGIN_CELLS / 2]) / cells - 0.5
    return np.asarray(-along[:, None] - 1j * along).ravel()


@cache
def _frame_patterns(cells: int) -> Floats:
    """(covers, samples): the margin and the border alone."""
    frame = np.pad(np.pad(np.zeros((cells - 2,) * 2), 1, constant_values=-1), 1, constant_values=0.7)
    return _partly_covered(frame.ravel(), cells)


def _patterns(inks: Floats) -> Floats:
    """(tags, 4, covers, samples): what `_light_or_dark` makes of each pattern, turned by each right angle."""
    paper = np.pad(1 - inks, ((0, 0), (1, 1), (1, 1)), constant_values=1)
    around = np.array(
        [cv2.GaussianBlur(each, (3, 3), 0.8, borderType=cv2.BORDER_REPLICATE) for each in paper]
    )
    tones = np.sign(paper - 0.5) * np.sqrt(np.abs(paper - around))
    turned = np.stack([np.rot90(tones, quarter, axes=(1, 2)) for quarter in range(4)], axis=1)
    return _partly_covered(turned.reshape(len(inks), 4, -1), inks.shape[1])


def _partly_covered(patterns: Floats, cells: int) -> Floats:
    """(..., covers, samples): each pattern whole, and with a part left out on each of eight sides."""
    towards = (_sample_points(cells) * np.exp(2j * np.pi * np.arange(8) / 8)[:, None]).real
    shown = towards <= np.quantile(towards, 1 - _COVER_SHARE, axis=1, keepdims=True) + 1e-6
    parts = patterns[..., None, :] * np.vstack([np.ones(shown.shape[1]), shown])
    parts /= np.abs(parts).sum(axis=-1, keepdims=True)
    parts[..., 1:, :] *= _COVER_PENALTY
    return np.asarray(parts, np.float32)
