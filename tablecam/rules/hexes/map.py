"""The state of a game played in hexes, on a printed mat or on a bare table where a hex is a set length."""

import math
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import shapely
from pydantic import Field, TypeAdapter, ValidationError

from tablecam.geometry.hexes import Hex, nearest_line
from tablecam.geometry.plane import Point, Pose, advance, bearing_deg, turn_deg
from tablecam.rules.legality import Limit
from tablecam.rules.state import MAX_DISTANCE, LengthUnit, State, Unit

USUAL_HEX_MM = 50.0
ON_A_LINE_WITHIN = 0.07
"""A stand whose centre is this near a line, in hexes, could be read as in either hex."""

_DIGITS = 9
"""Distances are rounded to this, so that floating point never decides a limit."""

_Coordinate = Annotated[int, Field(ge=-MAX_DISTANCE // 2, le=MAX_DISTANCE // 2)]
_AXIAL = TypeAdapter(tuple[_Coordinate, _Coordinate])


class _Hexes(LengthUnit):
    def show(self, length: float) -> str:
        return hexes(length)


class HexUnit(Unit):
    """In a game file, `hex = [q, r]` stands for `at`."""

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        if "hex" in data:
            if data.get("at") is not None:
                raise ValueError("both 'hex' and 'at' are given. Keep one.")
            data["at"] = _parse_hex(data.pop("hex")).centre
        return super().expand_shorthand(data)


H = TypeVar("H", bound=HexUnit)


class HexState(State[H], Generic[H]):
    """Every question of distance goes through here, so the rules read the same with a grid or without."""

    LENGTH_UNIT: ClassVar[LengthUnit] = _Hexes("hex", USUAL_HEX_MM, decimals=0, plural="hexes")
    FACINGS: ClassVar[int] = 6
    FACING_PULL_DEG: ClassVar[float] = 30
    """On a grid, a heading this near one of the evenly spaced facings is taken to be that facing."""

    grid: bool = Field(True, title="Play on a hex grid", description="Off: ranges are straight distances.")

    @property
    def length_unit(self) -> LengthUnit:
        return self.LENGTH_UNIT if self.grid else self.LENGTH_UNIT._replace(decimals=1)

    def centre(self, point: Point) -> Point:
        """The point that the rules measure from."""
        return Hex.containing(point).centre if self.grid else point

    def snap(self, pose: Pose) -> Pose:
        step_deg = 360 / self.FACINGS
        facing_deg = round(pose.heading_deg / step_deg) * step_deg
        pulled = self.grid and abs(turn_deg(pose.heading_deg, facing_deg)) <= self.FACING_PULL_DEG
        return Pose(self.centre(pose.at), (facing_deg if pulled else pose.heading_deg) % 360)

    def across_the_line(self, point: Point, error: float = 0.0) -> Hex | None:
        """The other hex that a stand could be in, if it sits on a line."""
        gap, across = nearest_line(point)
        return across if self.grid and gap < max(ON_A_LINE_WITHIN, error) else None

    def distance(self, start: Point, end: Point) -> float:
        if self.grid:
            return Hex.containing(start).steps_to(Hex.containing(end))
        return round(math.dist(start, end), _DIGITS)

    def distance_error(self, *errors: float) -> float:
        """How far a distance between points with these errors may be off. Counted hexes are exact."""
        return 0.0 if self.grid else math.hypot(*errors)

    def range_limit(self, unit: H, target: H, most: int, rule: str) -> Limit:
        distance, error = (
            self.distance(unit.position, target.position),
            self.distance_error(unit.error, target.error),
        )
        return Limit(distance, error, most, self.length_unit, rule, "Out of range")

    def in_one_hex(self, first: Point, second: Point) -> bool:
        return self.distance(first, second) <= 0.5

    def off_bow_deg(self, pose: Pose, point: Point) -> float:
        """The turn from a heading to a point, centre to centre. Positive is to port."""
        bearing = bearing_deg(self.centre(pose.at), self.centre(point))
        return round(turn_deg(pose.heading_deg, bearing), _DIGITS)

    def step_towards(self, start: Point, goal: Point) -> Point:
        if self.grid:
            return Hex.containing(start).step_towards(Hex.containing(goal)).centre
        return goal if self.distance(start, goal) <= 1 else advance(start, bearing_deg(start, goal), 1)

    def route(self, start: Point, goal: Point, most_steps: int) -> list[Point]:
        """The steps of the most direct route, without the start."""
        points = [self.centre(start)]
        while len(points) <= most_steps and self.distance(points[-1], goal) > 0:
            points.append(self.step_towards(points[-1], goal))
        return points[1:]

    def region(self, point: Point, radius: int) -> shapely.Polygon:
        """Everywhere within `radius`, for drawing. A radius of 0 is one hex."""
        if self.grid:
            return Hex.containing(point).region(radius)
        return shapely.Point(point).buffer(radius or 0.5)

    def place_name(self, point: Point) -> str:
        return f"hex {Hex.containing(point)}" if self.grid else ""

    def at_place(self, preposition: str, point: Point) -> str:
        """The end of a sentence, as in ` to hex 3, 1`. Empty on a bare table."""
        return f" {preposition} {self.place_name(point)}" if self.grid else ""

    def is_on_table(self, point: Point, inside_by: float = -0.5) -> bool:
        """By default a model may overhang the edge, so long as some of its hex is on the table."""
        return self.edge_margin(point) > inside_by


AnyHexState = HexState[Any]


def hexes(count: float) -> str:
    """`1 hex`, `3 hexes`, `2.4 hexes`."""
    return f"{round(count, 1):g} {'hex' if round(count, 1) == 1 else 'hexes'}"


def _parse_hex(value: object) -> Hex:
    if isinstance(value, list | tuple) and not any(isinstance(number, bool) for number in value):
        with suppress(ValidationError):
            return Hex(*_AXIAL.validate_python(value))
    raise ValueError(f"hex should be two whole numbers, like [3, -1], not {value!r:.40}.")
