"""Buildings, walls, woods and marsh for the baseplates."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.demo.bricks import (
    BROWN,
    DARK_GREY,
    GLASS,
    GREY,
    TAN,
    WHITE,
    Piece,
    colour_of,
    disc,
    rectangle,
    shade,
)
from tablecam.demo.simulated_model import SimulatedModel
from tablecam.geometry.lengths import BRICK_MM, PLATE_MM
from tablecam.geometry.plane import Point, Pose

_ROOFS = [colour_of(code) for code in ("#a8372a", "#3f5c7d", "#7a4a30")]
_LEAVES, _REEDS, _WATER = (colour_of(code) for code in ("#1f6a38", "#77803f", "#4a8fb5"))
_TREE_PITCH_MM = 50
_MOST_PARTS_ACROSS = 6


class Plot(NamedTuple):
    """An area to build on. `building`, `wall` and `cover` look as named; any other kind is marsh."""

    kind: str
    outline_mm: Sequence[Point]


def invented_plots(size_mm: Point, stands: Sequence[SimulatedModel]) -> list[Plot]:
    """A few buildings and trees, clear of the middle roads, the anchors and the stands."""
    random = np.random.default_rng(5)
    taken = [(stand.at_mm, max(stand.length_mm / 2, 50.0)) for stand in stands]
    taken += [((x, y), 130.0) for x, y in product((0, size_mm[0]), (0, size_mm[1]))]
    plots: list[Plot] = []
    for kind, per_m2, radius_mm in (("building", 3, 100.0), ("cover", 7, 36.0)):
        most = len(plots) + round(per_m2 * size_mm[0] * size_mm[1] / 1e6)
        for x, y in random.uniform(radius_mm, np.subtract(size_mm, radius_mm), (80, 2)).tolist():
            on_road = min(abs(x - size_mm[0] / 2), abs(y - size_mm[1] / 2)) < radius_mm + 64
            is_clear = all(math.dist((x, y), at) > radius_mm + other_mm for at, other_mm in taken)
            if len(plots) < most and is_clear and not on_road:
                outline = rectangle(-0.8, 0.8, -0.6, 0.6) * radius_mm + (x, y)
                plots.append(Plot(kind, outline.tolist()))
                taken.append(((x, y), radius_mm))
    return plots


def build_on(plot: Plot, style: int) -> tuple[Pose, list[Piece]]:
    """A model that fills the smallest rectangle around the plot."""
    centre, (length_mm, width_mm), angle_deg = cv2.minAreaRect(np.array(plot.outline_mm, np.float32))
    pose = Pose((centre[0], centre[1]), angle_deg + 90 * (width_mm > length_mm))
    x, y = max(length_mm, width_mm, 8) / 2, max(min(length_mm, width_mm), 8) / 2
    if plot.kind == "building" and y >= 32:
        return pose, list(_building(x - 8, y - 8, style))
    if plot.kind in ("building", "wall"):
        return pose, [Piece(rectangle(-x, x, -y, y), 0, 3 * BRICK_MM, GREY)]
    return pose, list(_wood(x, y) if plot.kind == "cover" else _marsh(x, y))


def _building(x: float, y: float, style: int) -> Iterator[Piece]:
    """On a pavement, a house with a pitched roof or a block with a flat one. `x` and `y` are half sides."""
    walls = rectangle(-x, x, -y, y)
    courses = 4 + style % 3
    eaves_mm = PLATE_MM + courses * BRICK_MM
    yield Piece(rectangle(-x - 8, x + 8, -y - 8, y + 8), 0, PLATE_MM, GREY)
    for course in range(courses):
        bottom_mm = PLATE_MM + course * BRICK_MM
        colour = GLASS if course == 2 else (TAN, WHITE)[style % 2]
        yield Piece(walls, bottom_mm, bottom_mm + BRICK_MM, colour, studded=False)
    if style % 2 == 0:
        yield Piece(walls, eaves_mm, eaves_mm + 3, shade(TAN, 0.9))
        yield Piece(rectangle(-x + 8, -8, 0, y - 8), eaves_mm, eaves_mm + 14, DARK_GREY)
        yield Piece(rectangle(8, x - 8, -y + 8, -8), eaves_mm, eaves_mm + 8, GLASS, studded=False, taper=0.7)
        return
    for row in range(5):
        slope = rectangle(-x - 4, x + 4, -y - 4, y + 4) * (1, 1 - row / 5)
        bottom_mm, taper = eaves_mm + row * 7, (1, max((4 - row) / (5 - row), 0.2))
        yield Piece(slope, bottom_mm, bottom_mm + 7, _ROOFS[style // 2 % 3], studded=False, taper=taper)
    yield Piece(rectangle(8, 24, 8, 24), eaves_mm + 25, eaves_mm + 44, GREY)


def _wood(x: float, y: float) -> Iterator[Piece]:
    for at in _scattered(x, y):
        yield Piece(disc(at, 5), 0, 14, BROWN, studded=False)
        for tier in range(4):
            bottom_mm, colour = 14 + 12 * tier, shade(_LEAVES, 1 + tier / 20)
            yield Piece(
                disc(at, 24 - 6 * tier, 9), bottom_mm, bottom_mm + 12, colour, studded=False, taper=0.5
            )


def _marsh(x: float, y: float) -> Iterator[Piece]:
    yield Piece(rectangle(-x, x, -y, y), 0, PLATE_MM, _REEDS)
    for index, at in enumerate(_scattered(x, y)):
        if index % 3 != 1:
            yield Piece(disc(at, 14 + 4 * (index % 3), 8), PLATE_MM, PLATE_MM + 1, _WATER, studded=False)


def _scattered(x: float, y: float) -> Iterator[Point]:
    """Points on a loose grid over a rectangle with these half sides."""
    random = np.random.default_rng(2)
    columns, rows = (min(max(round(2 * half / _TREE_PITCH_MM), 1), _MOST_PARTS_ACROSS) for half in (x, y))
    for column, row in product(range(columns), range(rows)):
        across, along = random.uniform(0.38, 0.62, 2).tolist()
        yield (x * (2 * (column + across) / columns - 1), y * (2 * (row + along) / rows - 1))
