"""Brick-built starships. Plans are in fractions of the half length and half width, so they fit any size."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tablecam.demo.bricks import (
    BLACK,
    DARK_GREY,
    FLAME,
    GLASS,
    GREY,
    WHITE,
    YELLOW,
    Colour,
    Piece,
    both_sides,
    disc,
    plastic,
    rectangle,
    shade,
    symmetric,
)
from tablecam.demo.simulated_model import SimulatedModel
from tablecam.geometry.lengths import PLATE_MM, STUD_MM
from tablecam.geometry.plane import Point
from tablecam.vision.arrays import Floats

_TOP_DECK = 6
_LONGEST_FIGHTER_MM = 100
_STUDS_PER_DETAIL = 45


class Layer(NamedTuple):
    """Like parts at one height. Decks count from the keel, 0, up to the tag."""

    deck: float
    colour: Colour
    outlines: Iterable[Floats]
    studded: bool = True
    taper: float | Point = 1.0


def build_layers(stand: SimulatedModel, layers: Iterable[Layer], scale: Point = (1, 1)) -> Iterator[Piece]:
    """Pieces that hang below the stand's tag, squeezed together if it is low."""
    deck_mm = min(PLATE_MM, max(stand.tag_height_mm, 1) / (_TOP_DECK + 1))
    for layer in layers:
        top_mm = max(stand.tag_height_mm, 1) - (_TOP_DECK - layer.deck) * deck_mm
        bottom_mm = max(top_mm - 2 * deck_mm, 0)
        for outline in layer.outlines:
            yield Piece(outline * scale, bottom_mm, top_mm, layer.colour, layer.studded, layer.taper)


def ship(stand: SimulatedModel) -> Iterator[Piece]:
    colour = plastic(stand.colour)
    half_length, half_width = stand.length_mm / 2, stand.width_mm / 2
    if stand.length_mm <= _LONGEST_FIGHTER_MM:
        yield from build_layers(stand, _fighter(colour), (half_length, half_width))
        return
    plan = (_wedge, _hammerhead, _catamaran)[stand.tag_id % 3]
    hull = list(build_layers(stand, [*plan(colour), *_engines()], (half_length, half_width)))
    yield from hull
    yield from _details(hull, stand.tag_id)
    yield from build_layers(stand, _turrets(stand, colour))


def missile(stand: SimulatedModel) -> Iterator[Piece]:
    half_length = max(stand.length_mm / 2, stand.tag_size_mm * 1.2)
    colour = plastic(stand.colour)
    layers = [
        Layer(2, FLAME, [symmetric((-0.9, 0.5), (-1.15, 0.05))], studded=False),
        Layer(3, colour, [symmetric((-0.5, 0.6), (-0.95, 1.6))], studded=False),
        Layer(4, colour, [symmetric((1.05, 0.1), (0.75, 0.8))], studded=False),
        Layer(5, WHITE, [rectangle(-0.9, 0.75, -0.8, 0.8)], studded=False, taper=(1, 0.5)),
    ]
    return build_layers(stand, layers, (half_length, 8))


def _fighter(colour: Colour) -> list[Layer]:
    return [
        Layer(1, DARK_GREY, both_sides(rectangle(-0.5, 0.75, 0.84, 0.96)), studded=False),
        Layer(2, colour, [symmetric((0.75, 0.3), (-0.25, 1), (-0.85, 1))]),
        Layer(2.5, FLAME, both_sides(rectangle(-1.06, -0.9, 0.2, 0.45)), studded=False),
        Layer(3, DARK_GREY, both_sides(rectangle(-0.96, -0.4, 0.14, 0.5)), studded=False, taper=(1, 0.6)),
        Layer(4, colour, [symmetric((1, 0.12), (0.4, 0.4), (-0.7, 0.3))]),
        Layer(5, GLASS, [symmetric((0.88, 0.08), (0.6, 0.18), (0.3, 0.18))], studded=False, taper=0.7),
    ]


def _wedge(colour: Colour) -> list[Layer]:
    return [
        Layer(0, DARK_GREY, [symmetric((1, 0.14), (-0.68, 1), (-0.88, 1))]),
        Layer(1, colour, [symmetric((0.94, 0.1), (-0.68, 0.93), (-0.84, 0.93))]),
        Layer(2, GREY, [symmetric((0.72, 0.1), (-0.6, 0.62), (-0.84, 0.62))]),
        Layer(3, WHITE, both_sides(rectangle(-0.78, -0.5, 0.7, 0.82)), studded=False),
        Layer(4, WHITE, [symmetric((0.5, 0.1), (-0.4, 0.36), (-0.78, 0.36))]),
        Layer(5, colour, [rectangle(-0.72, -0.5, -0.44, 0.44)]),
        Layer(5.5, GLASS, [symmetric((0.9, 0.04), (0.76, 0.1))], studded=False, taper=0.7),
    ]


def _hammerhead(colour: Colour) -> list[Layer]:
    return [
        Layer(0, DARK_GREY, [rectangle(-0.85, 0.7, -0.52, 0.52)]),
        Layer(1, colour, both_sides([(0.2, 0.4), (-0.4, 1), (-0.84, 1), (-0.84, 0.4)])),
        Layer(2, colour, [symmetric((1, 0.3), (0.8, 0.85), (0.58, 0.85), (0.48, 0.4))]),
        Layer(2.5, WHITE, both_sides(rectangle(-0.8, -0.42, 0.7, 0.84)), studded=False),
        Layer(3, GREY, [symmetric((0.9, 0.2), (0.6, 0.38), (-0.86, 0.38))]),
        Layer(4, colour, [rectangle(-0.8, 0.55, -0.16, 0.16)]),
        Layer(5, GLASS, [symmetric((0.92, 0.1), (0.78, 0.22))], studded=False, taper=0.7),
    ]


def _catamaran(colour: Colour) -> list[Layer]:
    return [
        Layer(0, DARK_GREY, [rectangle(-0.62, -0.3, -0.9, 0.9), rectangle(0, 0.26, -0.9, 0.9)]),
        Layer(1, YELLOW, both_sides(rectangle(0.4, 0.68, 0.74, 0.82)), studded=False),
        Layer(2, colour, both_sides([(0.56, 0.68), (0.36, 1), (-0.8, 1), (-0.9, 0.58), (0.36, 0.58)])),
        Layer(3, WHITE, [symmetric((1, 0.12), (0.6, 0.44), (-0.86, 0.44))]),
        Layer(3.5, BLACK, both_sides(rectangle(-0.7, -0.45, 0.7, 0.88)), studded=False),
        Layer(4, colour, [symmetric((0.74, 0.12), (0.5, 0.24), (-0.8, 0.24))]),
        Layer(5, GLASS, [symmetric((0.94, 0.06), (0.78, 0.18))], studded=False, taper=0.7),
    ]


def _engines() -> list[Layer]:
    return [
        Layer(1.2, GLASS, both_sides(rectangle(-1.02, -0.9, 0.1, 0.34)), studded=False),
        Layer(3.4, DARK_GREY, both_sides(rectangle(-0.97, -0.8, 0.05, 0.4)), studded=False, taper=(1, 0.55)),
    ]


def _details(hull: list[Piece], seed: int) -> Iterator[Piece]:
    """Pairs of tiles and vents, which break up a large ship's bare decks."""
    random = np.random.default_rng(seed)
    for deck in hull:
        studs = deck.studs_mm()
        free = {(x, y) for x, y in studs.tolist() if y > STUD_MM}
        for x, y in random.permutation(sorted(free))[: len(free) // _STUDS_PER_DETAIL * 2].tolist():
            long, wide = int(random.integers(2, 6)), int(random.integers(1, 3))
            covered = {(x + i * STUD_MM, y + j * STUD_MM) for i in range(long) for j in range(wide)}
            if covered <= free:
                free -= covered
                tile = rectangle(0, long * STUD_MM, 0, wide * STUD_MM) + np.array([x, y]) - STUD_MM / 2
                colour = (DARK_GREY, GREY, shade(deck.colour, 0.75), WHITE)[random.integers(4)]
                for outline in both_sides(tile):
                    yield Piece(outline, deck.top_mm, deck.top_mm + 0.5, colour, studded=False)


def _turrets(stand: SimulatedModel, colour: Colour) -> Iterator[Layer]:
    """Twin guns along the spine, spaced out between the tag and each end."""
    spacing_mm = max(34, round(stand.length_mm / 11))
    for way in (1, -1):
        for distance_mm in range(
            round(stand.tag_size_mm * 2 / 3) + 12, round(stand.length_mm * 0.32), spacing_mm
        ):
            x = way * distance_mm
            barrels = both_sides(rectangle(min(x, x + way * 18), max(x, x + way * 18), 1.5, 4))
            yield Layer(5.6, BLACK, barrels, studded=False)
            yield Layer(5.8, DARK_GREY, [disc((x, 0), 8.5)], studded=False, taper=0.75)
            yield Layer(6, shade(colour, 1.15), [disc((x, 0), 3.2, 10)], studded=False)
