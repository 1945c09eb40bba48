"""Range and line of sight. Drawn terrain suggests an answer, and the players' own eyes overrule it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from tablecam.games.territory.ground import Array, areas
from tablecam.games.territory.state import Piece, Sight, Territory
from tablecam.games.territory.tables import STUDS_PER_INCH
from tablecam.geometry.plane import Point
from tablecam.rules.caching import once_per_state

_LEANS_OVER_STUDS = STUDS_PER_INCH
"""An attacker this near to cover shoots over it."""


class _Models(NamedTuple):
    """The pieces on the field, laid out so that each question about them is one pass of numpy's."""

    pieces: list[Piece]
    centres: Array
    radii: Array
    vehicle_ids: list[str]
    vehicle_hulls: shapely.STRtree


def gap(state: Territory, first: Piece, second: Piece) -> float:
    if not any(piece.is_vehicle or piece.aboard for piece in (first, second)):
        return math.dist(first.position, second.position)
    return float(shapely.distance(state.outline(first), state.outline(second)))


def within(state: Territory, piece: Piece, studs: float) -> shapely.Polygon:
    """Every place within that range of the piece."""
    return shapely.buffer(state.outline(piece), studs, quad_segs=16)


def fielded_near(state: Territory, piece: Piece, studs: float) -> Iterator[Piece]:
    """A quick sieve: every other piece within that range, nearest first, and perhaps a few just past it."""
    models = _models(state)
    gaps = np.hypot(*(models.centres - _place(state, piece)).T) - models.radii - _radius(state, piece)
    near = np.flatnonzero(gaps <= studs + piece.error)
    others = (models.pieces[index] for index in near[np.argsort(gaps[near], kind="stable")].tolist())
    return (other for other in others if other.id != piece.id)


def enemies_near(state: Territory, piece: Piece, studs: float) -> Iterator[Piece]:
    return (other for other in fielded_near(state, piece, studs) if other.side not in ("", piece.side))


def sight(state: Territory, attacker: Piece, target: Piece) -> Sight:
    return as_called(state, attacker, target) or by_terrain(state, attacker, target)[0]


def ends_of_sight(state: Territory, attacker: Piece, target: Piece) -> tuple[Point, Point]:
    return _place(state, attacker), _place(state, target)


def as_called(state: Territory, attacker: Piece, target: Piece) -> Sight | None:
    ends = ends_of_sight(state, attacker, target)
    return next((call.sight for call in state.sight_calls if call.ends == ends), None)


def by_terrain(state: Territory, attacker: Piece, target: Piece) -> tuple[Sight, list[Geometry]]:
    """The sight from centre to centre, and what is in the way."""
    start, end = ends_of_sight(state, attacker, target)
    line, models = shapely.LineString([start, end]), _models(state)
    solid = [area for area in areas(state, "wall", "building") if line.intersects(area)]
    solid = [area for area in solid if not shapely.intersects_xy(area, *start)]
    between = [area for area in solid if not shapely.intersects_xy(area, *end)]
    if between and not (attacker.roof_mm or target.roof_mm):
        return "blocked", between
    low = [area for area in areas(state, "cover") if line.intersects(area)]
    for index in models.vehicle_hulls.query(line, "intersects"):
        if models.vehicle_ids[index] not in (attacker.id, target.id):
            low.append(models.vehicle_hulls.geometries[index])
    cover = solid + [area for area in low if shapely.Point(start).distance(area) > _LEANS_OVER_STUDS]
    return ("cover" if cover else "clear"), cover


@once_per_state
def _models(state: Territory) -> _Models:
    pieces = state.fielded
    vehicles = [piece for piece in pieces if piece.is_vehicle]
    return _Models(
        pieces,
        centres=np.array([piece.position for piece in pieces], dtype=np.float64).reshape(-1, 2),
        radii=np.array([_radius(state, piece) for piece in pieces]),
        vehicle_ids=[vehicle.id for vehicle in vehicles],
        vehicle_hulls=shapely.STRtree([state.hull(vehicle) for vehicle in vehicles]),
    )


def _place(state: Territory, piece: Piece) -> Point:
    return state.where(piece) or piece.position


def _radius(state: Territory, piece: Piece) -> float:
    return math.hypot(piece.length, piece.width) / state.scale / 2
