"""What every game's state has. A game file is this same data, so each field here is a public key."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import BeforeValidator, Field, StringConstraints, ValidationInfo, model_validator
from shapely import Geometry, Polygon, distance

from tablecam.errors import InputError, suggestion
from tablecam.geometry import hulls
from tablecam.geometry.lengths import INCH_MM, Millimetres, parse_length
from tablecam.geometry.plane import Point, Pose, rotate
from tablecam.model import Model, normalise_key

MAX_UNITS = 500
MAX_SIDES = 12
MAX_DISTANCE = 1_000_000
MAIN_MAP = "main"
SET_UP = "set-up"
"""The phase in which every game starts: forces are built, and units are placed freely."""


def _in_game_units(value: object, info: ValidationInfo) -> float:
    return parse_length(value, (info.context or {}).get("unit_mm", 1.0))


Coordinate = Annotated[float, Field(ge=-MAX_DISTANCE, le=MAX_DISTANCE), BeforeValidator(_in_game_units)]
Length = Annotated[float, Field(ge=0, le=MAX_DISTANCE), BeforeValidator(_in_game_units)]
"""A length in the game's unit, which may be typed as text with any unit."""
Position = tuple[Coordinate, Coordinate]
Heading = Annotated[float, Field(ge=-3600, le=3600)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=60)]
_TableSide = Annotated[Millimetres, Field(gt=0, le=200_000)]
_Extent = Annotated[float, Field(ge=0.001, le=MAX_DISTANCE)]
TableSize = tuple[_TableSide, _TableSide]
_OnTable = Annotated[Millimetres, Field(ge=-MAX_DISTANCE, le=MAX_DISTANCE)]
OpponentLevel = Literal["easy", "hard"]
StandPose = tuple[_OnTable, _OnTable, Heading]


class LengthUnit(NamedTuple):
    symbol: str
    mm: float
    decimals: int = 1
    plural: str = ""
    """Only for a symbol that is a word."""

    def show(self, length: float) -> str:
        return f"{length:.{self.decimals}f} {self.symbol}"


class TagMount(Model):
    """A tag, and where it sits on its model. All physical."""

    id: int = Field(ge=0, le=9999, title="Tag number")
    size_mm: Millimetres = Field(36, ge=4, le=1000, title="Black square (mm)")
    height_mm: Millimetres = Field(0, ge=0, le=2000, title="Height above the table (mm)")
    ahead_mm: Millimetres = Field(0, ge=-5000, le=5000, title="Ahead of the model's centre (mm)")
    left_mm: Millimetres = Field(0, ge=-5000, le=5000, title="Left of the model's centre (mm)")
    rotation_deg: Heading = Field(0, title="Turned left of the bow (degrees)")


class Unit(Model):
    """Anything on the map. A game adds its own fields in a subclass."""

    id: Name = ""
    """Stays the same through renaming. It defaults to the first name."""
    name: Name = Field(min_length=1)
    side: Name = ""
    """Empty for a neutral unit, which any player may handle."""
    map: Name = MAIN_MAP
    at: Position | None = Field(None, title="Position")
    """The centre on record, in game distances. `None` until the unit is deployed."""
    heading: Heading = 0
    length: Length = Field(0, title="Model's length")
    width: Length = Field(0, title="Model's width")
    tags: tuple[TagMount, ...] = Field((), max_length=8)
    stand: StandPose | None = None
    """Where the camera saw the model (x mm, y mm, heading) when `at` was recorded. Kept by the camera."""
    stand_bound_for: StandPose | None = None
    """An earlier place on record that the model had not reached by then. Kept by the camera."""
    error: float = Field(0, ge=0, le=MAX_DISTANCE)
    """How far off the record may have any part of the model, in game distances. Kept by the camera."""

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        if "tag" in data and "tags" not in data:
            data["tags"] = [data.pop("tag")]
        if isinstance(data.get("tags"), list):
            data["tags"] = [{"id": tag} if isinstance(tag, int | str) else tag for tag in data["tags"]]
        if not data.get("id") and isinstance(data.get("name"), str):
            data["id"] = data["name"]
        return data

    @property
    def position(self) -> Point:
        if self.at is None:
            raise InputError(
                f"{self.name} has no position yet. Place it on the map, or give it `at = [x, y]`."
            )
        return self.at

    @property
    def pose(self) -> Pose:
        return Pose(self.position, self.heading)

    def placed(self, pose: Pose) -> Self:
        return self.but(at=pose.at, heading=pose.heading_deg)

    def is_friend_of(self, other: "Unit") -> bool:
        """Neutral units are no one's friends."""
        return bool(self.side) and self.side == other.side

    def with_defaults(self, *names: str) -> Self:
        return self.but(**{name: type(self).model_fields[name].default for name in names})

    def as_built(self) -> Self:
        """As a fleet file keeps it: with no damage and no trace of a turn."""
        return self


class Terrain(Model):
    """An area drawn on the map. The game says which kinds there are and what they do."""

    id: Name
    kind: Name
    outline: tuple[Position, ...] = Field(min_length=3, max_length=200)
    map: Name = MAIN_MAP

    @model_validator(mode="after")
    def _encloses_an_area(self) -> Self:
        if not Polygon(self.outline).is_valid:
            raise ValueError("the outline crosses itself or encloses nothing. List its corners in order.")
        return self

    @property
    def shape(self) -> Polygon:
        return hulls.polygon(self.outline)


class Turn(Model):
    round: int = Field(0, ge=0, le=1_000_000)
    phase: Name = SET_UP
    side: Name = ""
    """Whose turn it is. Empty when all sides act at once."""
    order: tuple[Name, ...] = Field((), max_length=MAX_SIDES, title="Order of play")
    done: tuple[Name, ...] = Field((), max_length=MAX_SIDES, title="Done with this phase")
    """The sides that have finished a phase in which all act at once."""
    ready_to_stop: tuple[Name, ...] = Field((), max_length=MAX_SIDES)
    """The sides that have asked, in this round, to stop and count points."""
    quiet_rounds: int = Field(0, ge=0, le=1_000_000, title="Rounds since anyone was harmed")
    """How many rounds have ended since anyone was harmed."""


class MapPlacement(Model):
    """How the game's map lies on the physical table."""

    size_mm: TableSize = (1700, 1000)
    origin_mm: tuple[_OnTable, _OnTable] = (0, 0)
    rotation_deg: Heading = 0


class QuickBattle(Model):
    """What a quick battle keeps, so that it can be fitted to any table and know its models as they arrive."""

    size: tuple[_Extent, _Extent]
    """The part of the map that must lie on the table, in game distances."""
    middle: Position
    scale: float = Field(ge=0.001, le=1000)
    """The one that it was drawn up for. A smaller table gets a smaller one."""
    awaited_tags: tuple[int, ...] = Field((), max_length=MAX_UNITS)
    """The named tags that no camera has seen yet."""


U = TypeVar("U", bound=Unit)


class State(Model, Generic[U]):
    """A whole game at one moment. A game subclasses it to add options and records."""

    LENGTH_UNIT: ClassVar[LengthUnit] = LengthUnit("in", INCH_MM)

    rules: str
    name: Name = ""
    scale: Length = Field(1, ge=0.001, le=1000, title="Table length of one game unit")
    layout: MapPlacement = MapPlacement()
    sides: tuple[Name, ...] = Field((), max_length=MAX_SIDES)
    """Sides with no unit yet. `all_sides` adds the rest."""
    map_on_table: Name = MAIN_MAP
    turn: Turn = Turn()
    result: str = Field("", max_length=500)
    """How the game ended. Empty while it goes on."""
    winners: tuple[Name, ...] = Field((), max_length=MAX_SIDES)
    """Who won, once there is a `result`. Empty for a draw."""
    conceded: tuple[Name, ...] = ()
    computer: dict[Name, OpponentLevel] = Field(default_factory=dict, max_length=MAX_SIDES)
    """The sides that the computer plays, and how well."""
    quick: QuickBattle | None = None
    terrain: tuple[Terrain, ...] = Field((), max_length=200)
    units: tuple[U, ...] = Field((), max_length=MAX_UNITS)

    @classmethod
    def parse(cls, data: object, source: str = "", **context: object) -> Self:
        return super().parse(data, source, **{"unit_mm": cls.LENGTH_UNIT.mm, **context})

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        if twice := _repeated(unit.id for unit in self.units):
            first_at, second_at, *_ = (n for n, unit in enumerate(self.units, 1) if unit.id == twice[0])
            raise ValueError(
                f"units #{first_at} and #{second_at}: two units are called '{twice[0]}'. "
                "Give each its own name."
            )
        if tags := _repeated(tag.id for unit in self.units for tag in unit.tags):
            owners = [unit.name for unit in self.units for tag in unit.tags if tag.id == tags[0]]
            raise ValueError(f"tag {tags[0]} is on both {owners[0]} and {owners[1]}. Give each its own.")
        if len(self.all_sides) > MAX_SIDES:
            raise ValueError(f"a game has at most {MAX_SIDES} sides.")
        if spellings := _repeated(map(normalise_key, self.all_sides)):
            first, second, *_ = (side for side in self.all_sides if normalise_key(side) == spellings[0])
            raise ValueError(f"one side is spelt both '{first}' and '{second}'. Keep one spelling.")
        return self

    def document(self) -> dict[str, Any]:
        """This state as plain JSON data, which `parse` reads back."""
        return self.model_dump(mode="json")

    def rules_document(self) -> dict[str, Any]:
        """The keys by which another game file is read under the same rules."""
        return {"rules": self.rules}

    def unit_document(self, unit: U, **dump_options: Any) -> dict[str, Any]:
        """A unit as plain data that another game of these rules reads the same way."""
        return unit.model_dump(mode="json", **dump_options)

    @property
    def all_sides(self) -> tuple[str, ...]:
        return tuple(side for side in dict.fromkeys([*self.sides, *(u.side for u in self.units)]) if side)

    @property
    def turn_order(self) -> tuple[str, ...]:
        """The order on record, and then any side that has joined since."""
        sides = self.all_sides
        return tuple(side for side in dict.fromkeys([*self.turn.order, *sides]) if side in sides)

    @property
    def in_set_up(self) -> bool:
        return self.turn.phase == SET_UP

    @property
    def is_laying_out(self) -> bool:
        """Whether a quick battle's models are being put down on the places that were chosen for them."""
        return self.quick is not None and self.in_set_up

    @property
    def computer_sides(self) -> dict[str, OpponentLevel]:
        """`computer`, for the sides that there are, however it spells them."""
        levels = {normalise_key(side): level for side, level in self.computer.items()}
        sides = self.all_sides if levels else ()
        return {side: levels[normalise_key(side)] for side in sides if normalise_key(side) in levels}

    def sides_of_people(self, sides: Iterable[str]) -> list[str]:
        """`sides`, with the computer's turned into the neutral side, for which any player may act."""
        return ["" if side in self.computer_sides else side for side in sides]

    @property
    def winning_sides(self) -> tuple[str, ...]:
        """`winners`, also for a game that only says `red wins` in its result, as the first release's did."""
        if self.winners or not self.result:
            return self.winners if self.result else ()
        return tuple(side for side in self.all_sides if self.result.startswith(f"{side} wins"))

    def find(self, unit_id: str | None) -> U | None:
        return next((unit for unit in self.units if unit.id == unit_id), None)

    def unit(self, id_or_name: str) -> U:
        found = self.find(id_or_name) or next(
            (u for u in self.units if normalise_key(u.name) == normalise_key(id_or_name)), None
        )
        if found is None:
            names = (unit.name for unit in self.units)
            raise InputError(f"There is no unit called {id_or_name!r:.62}. {suggestion(id_or_name, names)}")
        return found

    def units_of(self, side: str) -> list[U]:
        return [unit for unit in self.units if unit.side == side]

    def with_units(self, *changed: U) -> Self:
        """This state with units replaced by id. A new id is added at the end."""
        by_id = {unit.id: unit for unit in (*self.units, *changed)}
        return self.but(units=tuple(by_id.values()))

    def without_units(self, *unit_ids: str) -> Self:
        return self.but(units=tuple(unit for unit in self.units if unit.id not in unit_ids))

    def free_name(self, wanted: str) -> str:
        """`wanted`, numbered if a unit has it already as its name or id."""
        return numbered(wanted, {word for unit in self.units for word in (unit.id, unit.name)})

    @property
    def length_unit(self) -> LengthUnit:
        return self.LENGTH_UNIT

    @property
    def mm_per_unit(self) -> float:
        """The physical length of one game unit on this table."""
        return self.scale * self.length_unit.mm

    def model_size(self, unit: U) -> tuple[float, float]:
        """Length and width in game distances. Models do not shrink with the table's scale."""
        return unit.length / self.scale, unit.width / self.scale

    def place_name(self, point: Point) -> str:
        """What players call a place, as in `hex 12, 6`. Empty on a table with no such names."""
        return ""

    def hull(self, unit: U) -> Geometry:
        return hulls.hull(unit.pose, *self.model_size(unit))

    def outline(self, unit: U) -> Geometry:
        """What ranges are measured to."""
        return self.hull(unit)

    def range_between(self, first: U, second: U) -> float:
        return float(distance(self.outline(first), self.outline(second)))

    def game_from_table(self, pose_mm: Pose) -> Pose:
        x_mm, y_mm = Pose(self.layout.origin_mm, self.layout.rotation_deg).to_local(pose_mm.at)
        heading_deg = (pose_mm.heading_deg - self.layout.rotation_deg) % 360
        return Pose((x_mm / self.mm_per_unit, y_mm / self.mm_per_unit), heading_deg)

    def table_from_game(self, pose: Pose) -> Pose:
        x, y = rotate(pose.at, self.layout.rotation_deg)
        origin_x_mm, origin_y_mm = self.layout.origin_mm
        at_mm = (origin_x_mm + x * self.mm_per_unit, origin_y_mm + y * self.mm_per_unit)
        return Pose(at_mm, (pose.heading_deg + self.layout.rotation_deg) % 360)

    @property
    def table_corners(self) -> list[Point]:
        """The physical table's outline, in game distances."""
        width_mm, depth_mm = self.layout.size_mm
        corners_mm = ((0.0, 0.0), (width_mm, 0.0), (width_mm, depth_mm), (0.0, depth_mm))
        return [self.game_from_table(Pose(corner, 0)).at for corner in corners_mm]

    @property
    def table_centre(self) -> Point:
        width_mm, depth_mm = self.layout.size_mm
        return self.game_from_table(Pose((width_mm / 2, depth_mm / 2), 0)).at

    def edge_margin(self, at: Point) -> float:
        """How far inside the table's edge a point is, in game distances. Negative outside."""
        x_mm, y_mm = self.table_from_game(Pose(at, 0)).at
        width_mm, depth_mm = self.layout.size_mm
        return min(x_mm, y_mm, width_mm - x_mm, depth_mm - y_mm) / self.mm_per_unit

    def same_place_in(self, refitted: Self, at: Point, heading_deg: float = 0) -> Pose:
        """Where a place on the table is, once the map has been laid differently."""
        return refitted.game_from_table(self.table_from_game(Pose(at, heading_deg)))

    def stretched(self, factor: float) -> Self:
        """This state with every position, and its error, multiplied by `factor`."""

        def times(at: Point) -> Point:
            return (at[0] * factor, at[1] * factor)

        units = (unit.but(at=unit.at and times(unit.at), error=unit.error * factor) for unit in self.units)
        terrain = (area.but(outline=tuple(map(times, area.outline))) for area in self.terrain)
        return self.but(units=tuple(units), terrain=tuple(terrain))

    def fitted(self, meant_by_tapped: Mapping[Point, Point]) -> Self:
        """This state with its map shifted, turned and scaled so that tapped points become the ones meant."""
        on_table = [complex(*self.table_from_game(Pose(tapped, 0)).at) for tapped in meant_by_tapped]
        meant = [complex(*point) for point in meant_by_tapped.values()]
        if len(set(meant)) < 2:
            raise InputError("Tap at least two different points.")
        # As complex numbers, the best similarity is a straight-line fit: table = gain * game + origin.
        table_mean, meant_mean = sum(on_table) / len(meant), sum(meant) / len(meant)
        spread = sum(abs(point - meant_mean) ** 2 for point in meant)
        pairs = zip(on_table, meant, strict=True)
        gain = sum((table - table_mean) * (game - meant_mean).conjugate() for table, game in pairs) / spread
        origin = table_mean - gain * meant_mean
        rotation_deg = math.degrees(math.atan2(gain.imag, gain.real))
        layout = self.layout.but(origin_mm=(origin.real, origin.imag), rotation_deg=rotation_deg)
        return self.but(layout=layout, scale=abs(gain) / self.length_unit.mm)


AnyState = State[Any]
S = TypeVar("S", bound=AnyState)


def range_error(first: Unit, second: Unit) -> float:
    """How far a range between two units may be off."""
    return math.hypot(first.error, second.error)


def bearing_error_deg(first: Unit, second: Unit) -> float:
    """How far the bearing from one unit to another may be off."""
    return math.degrees(math.atan2(range_error(first, second), math.dist(first.position, second.position)))


def numbered(wanted: str, taken: Iterable[str]) -> str:
    """`wanted` if it is free, else `wanted 2`, `wanted 3`, ... A name that ends in a number counts on."""
    used, has_a_number = set(taken), re.fullmatch(r"(.+) ([1-9][0-9]{0,2})", wanted)
    stem, first = (has_a_number[1], int(has_a_number[2]) + 1) if has_a_number else (wanted, 2)
    candidates = (wanted, *(f"{stem[:55]} {number}" for number in range(first, first + len(used) + 1)))
    return next(name for name in candidates if name not in used)


_Key = TypeVar("_Key")


def _repeated(keys: Iterable[_Key]) -> list[_Key]:
    return [key for key, count in Counter(keys).items() if count > 1]
