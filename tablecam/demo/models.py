"""The pieces of each kind of model."""

from collections.abc import Callable, Iterator

import numpy as np

from tablecam.demo.bricks import (
    BLACK,
    BROWN,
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
from tablecam.demo.ships import Layer, build_layers, missile, ship
from tablecam.demo.simulated_model import SimulatedModel
from tablecam.geometry.lengths import BRICK_MM
from tablecam.geometry.plane import advance
from tablecam.rules.views import ModelKind


def pieces_of(stand: SimulatedModel) -> list[Piece]:
    return list(_BUILDERS[stand.model](stand))


def _station(stand: SimulatedModel) -> Iterator[Piece]:
    colour = plastic(stand.colour)
    pods = [advance((0, 0), angle, 0.74) for angle in range(45, 360, 90)]
    layers = [
        Layer(0, DARK_GREY, [rectangle(-1, 1, -0.14, 0.14), rectangle(-0.14, 0.14, -1, 1)]),
        Layer(1, YELLOW, [rectangle(0.9, 1, -0.2, 0.2), rectangle(-1, -0.9, -0.2, 0.2)], studded=False),
        Layer(1, shade(GLASS, 0.55), both_sides(rectangle(-0.3, 0.3, 0.84, 1)), studded=False),
        Layer(2, GREY, [disc((0, 0), 0.8, 8)]),
        Layer(3, colour, [disc(at, 0.24) for at in pods]),
        Layer(4, colour, [disc((0, 0), 0.58, 8)]),
        Layer(5, GLASS, [disc(at, 0.11) for at in pods], studded=False, taper=0.5),
        Layer(5, WHITE, [disc((0, 0), 0.4, 8)]),
    ]
    return build_layers(stand, layers, (stand.length_mm / 2, stand.width_mm / 2))


def _vehicle(stand: SimulatedModel) -> Iterator[Piece]:
    colour = plastic(stand.colour)
    wheels = [side for x in (-0.6, 0.55) for side in both_sides(rectangle(x - 0.22, x + 0.22, 0.7, 1.06))]
    layers = [
        Layer(0, BLACK, wheels, studded=False, taper=(0.8, 1)),
        Layer(1, DARK_GREY, [rectangle(-1, 1, -0.7, 0.7)], studded=False),
        Layer(2, colour, [symmetric((0.94, 0.62), (0.75, 0.84), (-0.94, 0.84))]),
        Layer(3, YELLOW, both_sides(rectangle(0.88, 0.98, 0.35, 0.6)), studded=False),
        Layer(3, FLAME, both_sides(rectangle(-0.99, -0.91, 0.5, 0.76)), studded=False),
        Layer(4, GLASS, [rectangle(0.3, 0.68, -0.66, 0.66)], studded=False, taper=0.8),
        Layer(5, shade(colour, 0.8), [rectangle(-0.7, 0.5, -0.62, 0.62)]),
    ]
    # The body shows all round the tag, however small the vehicle is on record.
    half_size = (
        max(stand.length_mm / 2, stand.tag_size_mm * 1.2),
        max(stand.width_mm / 2, stand.tag_size_mm * 0.9),
    )
    return build_layers(stand, layers, half_size)


def _figure(stand: SimulatedModel) -> Iterator[Piece]:
    """A minifig on a small plate, just behind a tag that is framed in its side's colour."""
    colour = plastic(stand.colour)
    edge = stand.tag_size_mm * 2 / 3
    floor_mm = min(stand.tag_height_mm, BRICK_MM)
    yield Piece(rectangle(-edge - 4, edge + 4, -edge - 4, edge + 4), 0, floor_mm, colour, studded=False)
    yield Piece(rectangle(-edge - 28, -edge - 4, -16, 16), 0, floor_mm, WHITE)
    yield Piece(rectangle(-edge, edge, -edge, edge), 0, stand.tag_height_mm, DARK_GREY, studded=False)
    for part in _minifig(colour):
        outline = part.outline_mm - (edge + 18, 0)
        yield Piece(
            outline, floor_mm + part.bottom_mm, floor_mm + part.top_mm, part.colour, False, part.taper
        )


def _minifig(colour: Colour) -> Iterator[Piece]:
    for leg in both_sides(rectangle(-4, 4, 0.4, 8)):
        yield Piece(leg, 0, 16, BLACK)
    for hand in both_sides(disc((7, 10), 2.6, 8)):
        yield Piece(hand, 18, 22, YELLOW)
    yield Piece(rectangle(3, 14, -11.5, -8.5), 21, 24, BLACK)
    for arm in both_sides(rectangle(-3, 5, 7.5, 12)):
        yield Piece(arm, 20, 27, shade(colour, 1.25))
    yield Piece(rectangle(-4, 4, -8, 8), 16, 29, shade(colour, 1.15), taper=(1, 0.8))
    yield Piece(disc((0, 0), 5.2), 29, 38, YELLOW)
    yield Piece(disc((0, 0), 2.5, 8), 38, 40, shade(YELLOW, 1.3))


def _rock(stand: SimulatedModel) -> Iterator[Piece]:
    random = np.random.default_rng(stand.tag_id)
    layers = [Layer(0, shade(DARK_GREY, 0.85), [disc((0, 0), 0.92, 9)], taper=0.9)]
    for deck in np.linspace(1, 5, 12):
        at = advance((0, 0), random.uniform(0, 360), 0.68 - deck * 0.08)
        colour = shade((DARK_GREY, GREY, BROWN, DARK_GREY)[random.integers(4)], random.uniform(0.8, 1))
        crag = disc(at, random.uniform(0.28, 0.42), int(random.integers(5, 8)))
        layers.append(Layer(float(deck), colour, [crag], taper=0.72))
    return build_layers(stand, layers, (stand.length_mm / 2, stand.width_mm / 2))


_BUILDERS: dict[ModelKind, Callable[[SimulatedModel], Iterator[Piece]]] = {
    "ship": ship,
    "station": _station,
    "figure": _figure,
    "vehicle": _vehicle,
    "missile": missile,
    "rock": _rock,
}
