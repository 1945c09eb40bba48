"""Miniatures on round or rectangular bases, with the ranges, arcs and lines of sight between them."""

import math
from typing import Annotated, Any, NamedTuple, TypeVar

import shapely
from pydantic import Field
from shapely import Geometry

from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, Pose, advance, bearing_deg, turn_deg
from tablecam.geometry.sight import free_line
from tablecam.model import Model
from tablecam.rules.legality import Answer
from tablecam.rules.state import Name, State, Terrain, Unit, bearing_error_deg

MAX_COUNTERS = 12
MAX_COUNT = 100_000

Count = Annotated[int, Field(ge=-MAX_COUNT, le=MAX_COUNT)]


class Counter(Model):
    name: Name = Field("Wounds", min_length=1)
    value: Count = 0


class Miniature(Unit):
    counters: tuple[Counter, ...] = Field((), max_length=MAX_COUNTERS)

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        if isinstance(data.get("counters"), dict):
            data["counters"] = [{"name": name, "value": value} for name, value in data["counters"].items()]
        return super().expand_shorthand(data)


M = TypeVar("M", bound=Miniature)


class Gap(NamedTuple):
    length: float
    error: float
    ends: tuple[Point, Point]


class Sight(NamedTuple):
    answer: Answer
    line: tuple[Point, Point] | None
    """A free line between the two, if there is one."""


class Tabletop(State[M]):
    """A game fills in the four facts at the top."""

    @property
    def ranges_from_centres(self) -> bool:
        return False

    def is_round(self, unit: M) -> bool:
        return False

    def blocks_sight(self, area: Terrain) -> bool:
        return False

    def counts(self, unit: M) -> dict[str, int]:
        return {counter.name: counter.value for counter in unit.counters}

    def model_size(self, unit: M) -> tuple[float, float]:
        length, width = self.base_size(unit)
        if self.is_round(unit):
            length = width = max(length, width)
        return length / self.scale, width / self.scale

    def base_size(self, unit: M) -> tuple[float, float]:
        return unit.length, unit.width

    def hull(self, unit: M) -> Geometry:
        if self.is_round(unit):
            return hulls.disc(unit.position, self.model_size(unit)[0] / 2)
        return super().hull(unit)

    def gap(self, unit: M, target: M | Point) -> Gap:
        """The range between two bases, or from one to a spot."""
        own_core, own_radius = self._core(unit)
        core, radius = self._core(target)
        start, end = hulls.nearest_points(own_core, core)
        between_cores, way_deg = math.dist(start, end), bearing_deg(start, end)
        length = max(0.0, between_cores - own_radius - radius)
        start = advance(start, way_deg, min(own_radius, between_cores))
        error = math.hypot(unit.error, 0 if isinstance(target, tuple) else target.error)
        return Gap(length, error, (start, advance(start, way_deg, length)))

    def outside_arc(self, unit: M, target: M, width_deg: float, facing_deg: float) -> tuple[float, float]:
        """By how many degrees all of the target lies outside an arc (negative inside), and the error."""
        axis = Pose(unit.position, unit.heading + facing_deg)
        core, radius = self._core(target)
        apart = math.dist(unit.position, target.position)
        if apart <= radius:
            off_axis_deg = 0.0
        elif radius:
            to_centre_deg = abs(turn_deg(axis.heading_deg, bearing_deg(unit.position, target.position)))
            off_axis_deg = max(0.0, to_centre_deg - math.degrees(math.asin(radius / apart)))
        else:
            off_axis_deg = hulls.off_bow_deg(axis, core)
        return off_axis_deg - width_deg / 2, bearing_error_deg(unit, target)

    def reach_area(self, unit: M, reach: float, width_deg: float = 360, facing_deg: float = 0) -> Geometry:
        """All that lies within a range of the unit, and in an arc whose point is its centre."""
        core, radius = self._core(unit)
        ring = shapely.buffer(core, reach + radius, quad_segs=16)
        if width_deg == 360:
            return ring
        past_ring = 2 * (reach + sum(self.model_size(unit)))
        return ring & hulls.wedge(Pose(unit.position, unit.heading + facing_deg), width_deg / 2, past_ring)

    def sight(self, unit: M, target: M | Point) -> Sight | None:
        """Whether any line joins the two bases, or `None` on a map where nothing blocks sight.

        An area in which either has its centre blocks nothing, so units see into and out of a wood.
        """
        areas = [area for area in self.terrain if area.map == unit.map and self.blocks_sight(area)]
        if not areas:
            return None
        if isinstance(target, tuple):
            seen, centre, error = hulls.disc(target, 0), target, unit.error
        else:
            seen, centre, error = self.hull(target), target.position, math.hypot(unit.error, target.error)
        outlines = (area.shape for area in areas)
        walls = [
            wall
            for wall in outlines
            if not (shapely.contains_xy(wall, *unit.position) or shapely.contains_xy(wall, *centre))
        ]
        line = free_line(self.hull(unit), seen, walls)
        if error:
            # Would the answer change if the walls stood off by the camera's error?
            shifted = [wall.buffer(error if line else -error, join_style="mitre") for wall in walls]
            if bool(free_line(self.hull(unit), seen, shifted)) != bool(line):
                return Sight("close", line)
        return Sight("yes" if line else "no", line)

    def _core(self, thing: M | Point) -> tuple[Geometry, float]:
        """What ranges run from: a shape, and a radius round it. So a round base is measured exactly."""
        if isinstance(thing, tuple):
            return hulls.disc(thing, 0), 0
        if self.ranges_from_centres:
            return hulls.disc(thing.position, 0), 0
        if self.is_round(thing):
            return hulls.disc(thing.position, 0), self.model_size(thing)[0] / 2
        return self.hull(thing), 0


AnyTabletop = Tabletop[Any]
