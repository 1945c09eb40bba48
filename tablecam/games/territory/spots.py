"""Choosing where to put a piece down: out of a vehicle, on arrival, or as a reinforcement."""

import math
from collections.abc import Iterable
from itertools import product

import shapely

from tablecam.games.territory import command, field, ground, sight
from tablecam.games.territory.state import Piece, Plate, Territory
from tablecam.geometry.plane import Point

_OFFSETS_STUDS = sorted(product((0, -6, 6, -12, 12), repeat=2), key=lambda offset: math.hypot(*offset))
"""A grid over a plate, from its middle outwards, that keeps clear of its lines."""
_FINGER_ROOM_STUDS = 2


def spots_on(plate: Plate) -> list[Point]:
    x, y = field.plate_centre(plate)
    return [(x + across, y + up) for across, up in _OFFSETS_STUDS]


def is_open(state: Territory, piece: Piece, spot: Point) -> bool:
    return field.plate_at(spot) is not None and not ground.is_barred(state, piece, spot)


def is_free(state: Territory, piece: Piece, spot: Point) -> bool:
    """Whether its model fits there. The rules let models overlap, but a real table does not."""
    room = min(state.model_size(piece)) / 2 + _FINGER_ROOM_STUDS
    others = sight.fielded_near(state, piece.but(at=spot, aboard=""), room)
    return all(shapely.Point(spot).distance(state.hull(other)) > room for other in others)


def best_spot(state: Territory, piece: Piece, spots: Iterable[Point]) -> Point:
    """The first of the spots that do best by each of these tests, the most important first."""

    def merit(spot: Point) -> tuple[bool, bool, int, bool, bool]:
        placed = piece.but(at=spot, aboard="", dead=False)
        return (
            is_open(state, piece, spot),
            is_free(state, piece, spot),
            command.count_in_command(state, placed),
            field.gap_to_line(spot) > field.STRADDLE_STUDS,
            not ground.is_in(state, "building", spot),
        )

    return max(spots, key=merit)
