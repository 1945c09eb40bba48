"""Crossing slow and barred ground: what a path costs, the cheapest way round, and how far a move can get.

All three rest on `Ground._costs_along`, so the region that is drawn and the verdict on a move agree.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry

from tablecam.geometry.hulls import EPSILON, vertices
from tablecam.geometry.plane import Point

Array = NDArray[np.float64]

_SLOW_COST = 2.0
_BARRED_COST = 1e9
_CLEARANCE = 0.05
"""Routes turn this far outside a corner, so that rounding never puts them inside."""
_MOST_CORNERS = 32
"""The search for a route costs the square of this."""
_RAYS = 96
_PAST_CORNER_RAD = 1e-4
_REFINEMENTS = 3
_SMOOTH_RIM = 0.25
"""With these four, the rim of a drawn region lies within 0.1 of the truth, in the map's unit."""


@dataclass(frozen=True)
class Route:
    points: tuple[Point, ...]
    cost: float
    """Its length, with slow ground counted double. Infinite if something bars the way."""

    @property
    def length(self) -> float:
        return sum(math.dist(*leg) for leg in pairwise(self.points))

    @property
    def charge(self) -> float:
        """Its cost, or its plain length if it is barred and the players let it through."""
        return self.cost if math.isfinite(self.cost) else self.length

    @property
    def end(self) -> Point:
        return self.points[-1]

    def then(self, onward: "Route") -> "Route":
        return Route((*self.points, *onward.points[1:]), self.cost + onward.cost)


@dataclass(frozen=True, eq=False)
class Ground:
    """The terrain within `radius` of a start."""

    start: Point
    radius: float
    barred: Geometry
    slow: Geometry
    """Barred ground is part of it."""
    edges: Array
    """Shape (edges, 2 ends, 2): each area's own, since their union's can be many times as many."""

    @classmethod
    def around(
        cls, start: Point, radius: float, barred: Sequence[Geometry], slow: Sequence[Geometry]
    ) -> "Ground":
        """Each of the `barred` areas must be among the `slow` ones too."""
        here = shapely.Point(start)
        # Whoever stands in a barrier has to be able to climb out of it.
        barred = [area for area in barred if not shapely.contains(area, here)]
        barred, slow = ([area for area in kind if here.distance(area) <= radius] for kind in (barred, slow))
        edges = [edge for area in slow for edge in pairwise(vertices(area))]
        barred_ground, slow_ground = shapely.union_all(barred), shapely.union_all(slow)
        shapely.prepare([barred_ground, slow_ground])
        return cls(start, radius, barred_ground, slow_ground, np.array(edges).reshape(-1, 2, 2))

    def through(self, points: tuple[Point, ...]) -> Route:
        """Straight legs from the start through each point."""
        path = (self.start, *points)
        cost = sum(float(self._costs(np.array(start), np.array([end]))[0]) for start, end in pairwise(path))
        return Route(path, cost)

    def cheapest(self, end: Point) -> Route:
        """The cheapest way that turns only at terrain's corners."""
        straight = self.through((end,))
        if straight.cost <= straight.length + EPSILON:
            return straight
        stops = self._stops
        last_legs = self._costs(np.array(end), np.array([stop.end for stop in stops]))
        best = stops[int(np.argmin(np.array([stop.cost for stop in stops]) + last_legs))]
        return self.through((*best.points[1:], end))

    def costs_to(self, ends: list[Point]) -> list[float]:
        """What the cheapest way to each of many places costs."""
        by_stop = [stop.cost + self._costs(np.array(stop.end), np.array(ends)) for stop in self._stops]
        return [float(cost) for cost in np.min(by_stop, axis=0)]

    def within(self, allowance: float) -> Geometry:
        """Every place that costs at most `allowance` to reach."""
        fans = [self._fan(stop.end, allowance - stop.cost) for stop in self._stops if stop.cost < allowance]
        return shapely.union_all(fans).simplify(_CLEARANCE / 5)

    @cached_property
    def _stops(self) -> list[Route]:
        """The cheapest route to the start and to each corner near it, by Dijkstra's method."""
        grown = shapely.buffer([self.barred, self.slow], _CLEARANCE, join_style="mitre")
        corners = np.unique(shapely.get_coordinates(grown).round(6), axis=0)
        gaps = np.linalg.norm(corners - self.start, axis=1)
        nearest = np.argsort(gaps)[: min(_MOST_CORNERS, int((gaps <= self.radius).sum()))]
        places = np.vstack([self.start, corners[nearest]])
        waiting, settled = {0: Route((self.start,), 0.0)}, {}
        while waiting:
            index = min(waiting, key=lambda each: waiting[each].cost)
            route = settled[index] = waiting.pop(index)
            for other, cost in enumerate((route.cost + self._costs(places[index], places)).tolist()):
                if other not in settled and cost < (waiting[other].cost if other in waiting else self.radius):
                    x, y = places[other].tolist()
                    waiting[other] = Route((*route.points, (x, y)), cost)
        return list(settled.values())

    def _fan(self, centre: Point, allowance: float) -> Geometry:
        """What straight legs from `centre` reach. Extra rays graze each corner, to keep shadows sharp."""
        origin = np.array(centre)
        corners = self.edges[:, 0] - origin
        corners = corners[np.linalg.norm(corners, axis=1) <= allowance]
        to_corners = np.arctan2(corners[:, 1], corners[:, 0])
        all_round = np.linspace(-math.pi, math.pi, _RAYS, endpoint=False)
        angles = np.concatenate([all_round, to_corners - _PAST_CORNER_RAD, to_corners + _PAST_CORNER_RAD])
        angles = np.sort(angles % math.tau)
        reaches = self._reaches(origin, angles, allowance)
        # Where slow ground bends the rim between two rays, a third goes between them.
        for _ in range(_REFINEMENTS):
            gaps = np.diff(angles, append=angles[0] + math.tau)
            grazes_a_corner = gaps <= 10 * _PAST_CORNER_RAD
            is_bent = (np.abs(np.roll(reaches, -1) - reaches) > _SMOOTH_RIM) & ~grazes_a_corner
            if not is_bent.any():
                break
            between, after = (angles + gaps / 2)[is_bent], np.flatnonzero(is_bent) + 1
            reaches = np.insert(reaches, after, self._reaches(origin, between, allowance))
            angles = np.insert(angles, after, between)
        return shapely.Polygon(origin + _directions(angles) * reaches[:, None]).buffer(0)

    def _reaches(self, origin: Array, angles: Array, allowance: float) -> Array:
        """How far `allowance` gets along each ray."""
        fractions, costs = self._costs_along(origin, origin + allowance * _directions(angles))
        reached = [np.interp(allowance, cost, along) for along, cost in zip(fractions, costs, strict=True)]
        return allowance * np.array(reached, dtype=np.float64)

    def _costs(self, origin: Array, ends: Array) -> Array:
        costs = self._costs_along(origin, ends)[1][:, -1]
        is_open = costs <= _SLOW_COST * np.linalg.norm(ends - origin, axis=1) + _CLEARANCE
        return np.where(is_open, costs, math.inf)

    def _costs_along(self, origin: Array, ends: Array) -> tuple[Array, Array]:
        """For each leg to `ends` (N, 2): the fractions where the ground changes, and the cost so far."""
        legs = (ends - origin)[:, None]
        to_edges, edges = self.edges[:, 0] - origin, self.edges[:, 1] - self.edges[:, 0]
        with np.errstate(divide="ignore", invalid="ignore"):
            along_leg = _cross(to_edges, edges) / _cross(legs, edges)
            along_edge = _cross(to_edges, legs) / _cross(legs, edges)
        crosses = (along_leg > 0) & (along_leg < 1) & (along_edge >= 0) & (along_edge <= 1)
        crossings = np.sort(np.where(crosses, along_leg, 1.0), axis=1)[:, : crosses.sum(axis=1).max()]
        fractions = np.hstack([np.zeros((len(ends), 1)), crossings, np.ones((len(ends), 1))])
        middles = origin + legs * ((fractions[:, :-1] + fractions[:, 1:]) / 2)[..., None]
        x, y = middles[..., 0], middles[..., 1]
        rates = np.where(shapely.contains_xy(self.slow, x, y), _SLOW_COST, 1.0)
        rates[shapely.contains_xy(self.barred, x, y)] = _BARRED_COST
        stretches = np.diff(fractions) * np.linalg.norm(legs, axis=2) * rates
        return fractions, np.hstack([fractions[:, :1], stretches.cumsum(axis=1)])


def _directions(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
