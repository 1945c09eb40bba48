"""Range, line of sight and the shot that they allow. The players' own eyes overrule the drawn terrain."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from tablecam.games.territory import building, command
from tablecam.games.territory.ground import areas
from tablecam.games.territory.state import Piece, Sight, Territory
from tablecam.games.territory.tables import STUDS_PER_INCH, Rule, Weapon
from tablecam.geometry.plane import Point
from tablecam.geometry.routes import Array
from tablecam.rules.caching import once_per_state
from tablecam.rules.dice import Bonus
from tablecam.rules.legality import Limit, Objection, Verdict
from tablecam.rules.minifigs import Attack
from tablecam.rules.state import range_error

_LEANS_OVER_STUDS = STUDS_PER_INCH
"""An attacker this near to cover shoots over it."""
_JUST_ARRIVED = Bonus("Target has just arrived", -1, Rule.DEPLOYMENT)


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
    return state.range_between(first, second)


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


@dataclass(frozen=True)
class Shot:
    state: Territory
    attacker: Piece
    target: Piece
    weapon_index: int

    @property
    def weapon(self) -> Weapon:
        return self.attacker.weapons[self.weapon_index]

    @cached_property
    def range(self) -> float:
        return gap(self.state, self.attacker, self.target)

    @cached_property
    def seen(self) -> Sight:
        return sight(self.state, self.attacker, self.target)

    @cached_property
    def attack(self) -> Attack:
        return self.attack_if(self.seen)

    def attack_if(self, seen: Sight) -> Attack:
        state, modifiers = self.state, []
        if seen == "cover":
            modifiers.append(Bonus("Cover", state.cover_modifier, Rule.SIGHT))
        if building.is_short_of_a_hand(self.attacker, self.weapon):
            modifiers.append(Bonus("Radio in one hand", state.one_hand_modifier, Rule.ATTACKING))
        if state.is_deploying:
            modifiers.append(_JUST_ARRIVED)
        skill, armor = building.skill(state, self.attacker), building.profile(state, self.target).armor
        return Attack(skill, self.weapon, armor, tuple(modifiers), state.criticals)

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict.of(self.objections(), Rule.ATTACKING)

    def objections(self) -> Iterator[Objection]:
        """What range and sight say, whoever's turn it is."""
        state, attacker, target = self.state, self.attacker, self.target
        error, subject = range_error(attacker, target), f"from {attacker.name} to {target.name}"
        reach, unit = self.weapon.reach_studs, state.length_unit
        yield from Limit(self.range, error, reach, unit, Rule.ATTACKING, "Out of range", subject).objections()
        for piece in (attacker, target):
            if state.is_out(piece):
                yield Objection(f"{piece.name} is out of the fight.", Rule.ATTACKING)
            if vehicle := state.carrier(piece):
                yield Objection(f"{piece.name} is inside {vehicle.name}.", Rule.VEHICLES)
        if state.lacks_crew(attacker):
            yield Objection("No one is aboard to fire.", Rule.VEHICLES)
        needs_orders = not (state.fire_out_of_command or state.is_deploying)
        if needs_orders and not command.in_command(state, attacker):
            yield Objection(f"{attacker.name} is out of command.", Rule.COMMAND)
        if self.seen == "blocked":
            yield Objection("Sight is blocked.", Rule.SIGHT)


def shots(state: Territory, attacker: Piece, target: Piece) -> list[Shot]:
    return [Shot(state, attacker, target, index) for index in range(len(attacker.weapons))]


def best_shot(state: Territory, attacker: Piece, target: Piece) -> Shot | None:
    possible = [shot for shot in shots(state, attacker, target) if shot.verdict.allows]
    return max(possible, key=lambda shot: shot.attack.kill_chance, default=None)


def shots_left(state: Territory, attacker: Piece) -> Iterator[Shot]:
    """Each shot at an enemy that range and sight allow, with the weapons that it has yet to use."""
    for index in attacker.weapons_left:
        for enemy in enemies_near(state, attacker, attacker.weapons[index].reach_studs):
            if (shot := Shot(state, attacker, enemy, index)).verdict.allows:
                yield shot
