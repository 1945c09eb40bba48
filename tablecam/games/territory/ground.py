"""Which kinds of terrain slow a piece, and which bar it."""

import shapely
from shapely import Geometry

from tablecam.games.territory.state import Piece, Territory
from tablecam.geometry.plane import Point
from tablecam.geometry.routes import Ground
from tablecam.rules.state import MAIN_MAP


def areas(state: Territory, *kinds: str) -> list[Geometry]:
    return [area.shape for area in state.terrain if area.map == MAIN_MAP and area.kind in kinds]


def barriers(state: Territory, piece: Piece) -> list[Geometry]:
    return areas(state, "wall", "building") if piece.is_vehicle else areas(state, "wall")


def is_barred(state: Territory, piece: Piece, point: Point) -> bool:
    return any(shapely.contains_xy(area, *point) for area in barriers(state, piece))


def is_in(state: Territory, kind: str, point: Point) -> bool:
    return any(shapely.intersects_xy(area, *point) for area in areas(state, kind))


def around(state: Territory, piece: Piece, radius: float) -> Ground:
    """The terrain within `radius` of a piece, as that piece finds it."""
    slow = areas(state, "rough", "building", "wall")
    return Ground.around(piece.position, radius, barriers(state, piece), slow)
