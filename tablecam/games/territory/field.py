"""The field's plates, and who holds each."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product
from string import ascii_uppercase

import shapely

from tablecam.games.territory.state import Piece, Plate, Territory
from tablecam.games.territory.tables import FIELD_STUDS, PLATE_STUDS, PLATES_ACROSS
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point
from tablecam.rules.caching import once_per_state

STRADDLE_STUDS = 1.0
FIELD = shapely.box(0, 0, FIELD_STUDS, FIELD_STUDS)
PLATES: tuple[Plate, ...] = tuple(product(range(PLATES_ACROSS), range(PLATES_ACROSS)))


def plate_name(plate: Plate) -> str:
    return f"{ascii_uppercase[plate[0]]}{plate[1] + 1}"


def plate_names(plates: list[Plate]) -> str:
    return ", ".join(map(plate_name, sorted(plates)))


def place_name(point: Point) -> str:
    plate = plate_at(point)
    return plate_name(plate) if plate else "off the field"


def plate_square(plate: Plate) -> shapely.Polygon:
    x, y = plate[0] * PLATE_STUDS, plate[1] * PLATE_STUDS
    return shapely.box(x, y, x + PLATE_STUDS, y + PLATE_STUDS)


def plate_centre(plate: Plate) -> Point:
    return ((plate[0] + 0.5) * PLATE_STUDS, (plate[1] + 0.5) * PLATE_STUDS)


def plate_at(point: Point) -> Plate | None:
    if not all(0 <= along <= FIELD_STUDS for along in point):
        return None
    column, row = (min(math.floor(along / PLATE_STUDS), PLATES_ACROSS - 1) for along in point)
    return (column, row)


def gap_to_line(point: Point) -> float:
    """The distance to the nearest line between two plates."""
    return min(_nearest_line(along)[1] for along in point)


def plates_under(piece: Piece) -> list[Plate]:
    """One plate, up to four under a figure that straddles, or none off the field."""
    plate = plate_at(piece.position)
    if plate is None:
        return []
    if piece.is_vehicle or piece.straddles is False:
        return [plate]
    within = STRADDLE_STUDS - EPSILON
    if piece.straddles:
        within = max(within, gap_to_line(piece.position))
    columns, rows = (
        (line - 1, line) if gap <= within else (index,)
        for index, (line, gap) in zip(plate, map(_nearest_line, piece.position), strict=True)
    )
    return list(product(columns, rows))


@dataclass(frozen=True)
class Holdings:
    occupied: dict[Plate, str]
    """The side that holds each plate by standing on it."""
    surrounded: dict[Plate, str]
    denied: list[Plate]
    """Plates that a figure stands on, or that are surrounded, and that nobody holds."""

    def of(self, side: str) -> list[Plate]:
        return sorted(plate for plate, holder in (self.occupied | self.surrounded).items() if holder == side)


@once_per_state
def holdings(state: Territory) -> Holdings:
    return holdings_of(state.fielded)


def holdings_of(fielded: Iterable[Piece]) -> Holdings:
    present: defaultdict[Plate, set[str]] = defaultdict(set)
    claims: dict[Plate, str] = {}
    with_figures: set[Plate] = set()
    for piece in fielded:
        plates = plates_under(piece) if piece.side else []
        for plate in plates:
            present[plate].add(piece.side)
        if not piece.is_vehicle:
            with_figures.update(plates)
            if len(plates) == 1:
                claims[plates[0]] = piece.side
    occupied = {plate: side for plate, side in claims.items() if present[plate] == {side}}
    empty = (plate for plate in PLATES if plate not in with_figures)
    ringed = {plate: side for plate in empty if (side := _ringed_by(plate, occupied))}
    surrounded = {plate: side for plate, side in ringed.items() if present[plate] <= {side}}
    denied = (with_figures | ringed.keys()) - occupied.keys() - surrounded.keys()
    return Holdings(occupied, surrounded, sorted(denied))


def _nearest_line(along: float) -> tuple[int, float]:
    """The nearest inner line's number and distance. The field's rim lies between no two plates."""
    line = min(max(round(along / PLATE_STUDS), 1), PLATES_ACROSS - 1)
    return line, abs(along - line * PLATE_STUDS)


@cache
def neighbours(plate: Plate) -> list[Plate]:
    column, row = plate
    beside = ((column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1))
    return [other for other in beside if min(other) >= 0 and max(other) < PLATES_ACROSS]


def _ringed_by(plate: Plate, occupied: dict[Plate, str]) -> str | None:
    holders = {occupied.get(other) for other in neighbours(plate)}
    return holders.pop() if len(holders) == 1 else None
