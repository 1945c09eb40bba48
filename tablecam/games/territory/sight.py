"""Range and line of sight. Drawn terrain suggests an answer, and the players' own eyes overrule it."""

import math
from collections.abc import Iterator

import shapely
from shapely import Geometry

from tablecam.games.territory.ground import areas
from tablecam.games.territory.state import Piece, Sight, SightCall, Territory
from tablecam.games.territory.tables import STUDS_PER_INCH
from tablecam.geometry.hulls import nearest_points
from tablecam.geometry.plane import Point
from tablecam.rules import shapes
from tablecam.rules.action import Action
from tablecam.rules.shapes import Shape
from tablecam.rules.state import Name, range_error
from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import Measurement, Verdict

RULE = "Sight"

_CALLS_KEPT = 100
_LEANS_OVER_STUDS = STUDS_PER_INCH
"""An attacker this near to cover shoots over it."""


def body(state: Territory, piece: Piece) -> Geometry:
    """What ranges are measured to: a vehicle's outline, or a figure's centre whatever its base."""
    model = state.carrier(piece) or piece
    return state.hull(model) if model.is_vehicle else shapely.Point(model.position)


def gap(state: Territory, first: Piece, second: Piece) -> float:
    if not any(piece.is_vehicle or piece.aboard for piece in (first, second)):
        return math.dist(first.position, second.position)
    return float(shapely.distance(body(state, first), body(state, second)))


def gap_to_spot(state: Territory, piece: Piece, spot: Point) -> float:
    return shapely.Point(spot).distance(body(state, piece))


def within(state: Territory, piece: Piece, studs: float) -> shapely.Polygon:
    """Every place within that range of the piece."""
    return shapely.buffer(body(state, piece), studs, quad_segs=16)


def fielded_near(state: Territory, piece: Piece, studs: float) -> Iterator[Piece]:
    """A quick sieve: every other piece within that range, and perhaps a few just past it."""
    centre, radius = state.where(piece) or piece.position, studs + _radius(state, piece)
    for other in state.units:
        is_near = other.at and math.dist(other.at, centre) <= radius + _radius(state, other)
        if is_near and other.id != piece.id and state.is_fielded(other):
            yield other


def sight(state: Territory, attacker: Piece, target: Piece) -> Sight:
    return _called(state, attacker, target) or _from_terrain(state, attacker, target)[0]


def measure(state: Territory, piece: Piece, target: Piece | Point) -> Measurement:
    if isinstance(target, tuple):
        ends = nearest_points(body(state, piece), shapely.Point(target))
        return Measurement(math.dist(*ends), piece.error, ends)
    ends = nearest_points(body(state, piece), body(state, target))
    seen, in_the_way = _from_terrain(state, piece, target)
    source = "by the drawn terrain"
    if called := _called(state, piece, target):
        seen, in_the_way, source = called, [], "as the players called it"
    verdict = Verdict("no" if seen == "blocked" else "yes", f"{seen.capitalize()}, {source}.", RULE)
    evidence: tuple[Shape, ...] = tuple(
        shapes.outline(area, "bad" if seen == "blocked" else "warn") for area in in_the_way
    )
    return Measurement(math.dist(*ends), range_error(piece, target), ends, verdict, evidence)


class CallSight(Action[Territory]):
    """Say what one piece really sees of another. The call holds while both stay put."""

    unit: Name
    target: Name
    sight: Sight

    def acting_side(self, state: Territory) -> str:
        return ""

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        attacker, target = state.unit(self.unit), state.unit(self.target)
        call = SightCall(ends=_ends(state, attacker, target), sight=self.sight)
        others = [other for other in state.sight_calls if other.ends != call.ends]
        umpire.say(f"Sight from {attacker.name} to {target.name} is called {self.sight}.")
        return state.but(sight_calls=(*others[-_CALLS_KEPT:], call))


def _ends(state: Territory, attacker: Piece, target: Piece) -> tuple[Point, Point]:
    return (state.where(attacker) or attacker.position, state.where(target) or target.position)


def _called(state: Territory, attacker: Piece, target: Piece) -> Sight | None:
    ends = _ends(state, attacker, target)
    return next((call.sight for call in state.sight_calls if call.ends == ends), None)


def _from_terrain(state: Territory, attacker: Piece, target: Piece) -> tuple[Sight, list[Geometry]]:
    """The sight from centre to centre, and what is in the way."""
    start, end = _ends(state, attacker, target)
    eye, mark, line = shapely.Point(start), shapely.Point(end), shapely.LineString([start, end])
    solid = [area for area in areas(state, "wall", "building") if line.intersects(area)]
    solid = [area for area in solid if not eye.intersects(area)]
    between = [area for area in solid if not mark.intersects(area)]
    if between and not (attacker.roof_mm or target.roof_mm):
        return "blocked", between
    others = (unit for unit in fielded_near(state, attacker, line.length) if unit.id != target.id)
    low = [*areas(state, "cover"), *(state.hull(unit) for unit in others if unit.is_vehicle)]
    cover = solid + [area for area in low if line.intersects(area) and eye.distance(area) > _LEANS_OVER_STUDS]
    return ("cover" if cover else "clear"), cover


def _radius(state: Territory, piece: Piece) -> float:
    return math.hypot(piece.length, piece.width) / state.scale / 2
