"""A game of Territory at one moment. These fields are the game file's keys."""

from collections import defaultdict
from typing import Annotated, Any, ClassVar, Literal, Self

import shapely
from pydantic import Field, model_validator

from tablecam.games.territory import tables
from tablecam.games.territory.tables import HouseStats, Kind, Limits, Weapon
from tablecam.geometry.lengths import STUD_MM, Millimetres
from tablecam.geometry.plane import Point
from tablecam.model import RARE, Model, normalise_key
from tablecam.rules.caching import once_per_state
from tablecam.rules.dice import Dice
from tablecam.rules.minifigs import Inches
from tablecam.rules.state import MAIN_MAP, Length, LengthUnit, MapPlacement, Name, Position, State, Unit
from tablecam.rules.wording import look_up, same_name

DEPLOYING = "deploy"
MAX_WEAPONS = 8
MAX_WAYPOINTS = 12
MAX_SCORE = 1_000_000
MAX_ROOF_MM = 1000
MAX_TERRAIN_CORNERS = 400

Plate = tuple[int, int]
"""A column and a row, counted from 0."""
Sight = Literal["clear", "cover", "blocked"]

_PlateIndex = Annotated[int, Field(ge=0, lt=tables.PLATES_ACROSS)]
_HOUSE_STAT = Field(description="Leave empty for the house stat.", json_schema_extra=RARE)
_Penalty = Annotated[int, Field(ge=-20, le=0, json_schema_extra=RARE)]


class Piece(Unit):
    """A figure or a vehicle."""

    kind: Kind = Field("trooper", title="Role")
    tech_level: int = Field(tables.HOUSE_TECH_LEVEL, ge=0, le=20, json_schema_extra=RARE)
    radio: bool = Field(False, description="1 CP and one hand, for a plate more of command range.")
    vehicle_class: int = Field(2, ge=1, le=20, title="Class")
    aerial: bool = Field(False, description="10 CP, instead of weapons. It relays the officer's orders.")
    weapons: tuple[Weapon, ...] = Field((), max_length=MAX_WEAPONS)
    move_inches: Annotated[Inches | None, _HOUSE_STAT] = Field(None, title="Move (inches)")
    skill: Annotated[Dice | None, _HOUSE_STAT] = None
    armor: Annotated[Dice | None, _HOUSE_STAT] = None
    cost: Annotated[int | None, _HOUSE_STAT] = Field(None, ge=0, le=10_000, title="Cost without gear (CP)")
    seats: Annotated[int | None, _HOUSE_STAT] = Field(None, ge=0, le=100)

    aboard: Name = Field("", description="The vehicle that it rides in.")
    got_out_of: Name = Field("", title="Got out of", description="The vehicle that it left this turn.")
    dead: bool = False
    moved: Length = Field(0, title="Studs moved this turn")
    waypoints: tuple[Position, ...] = Field((), max_length=MAX_WAYPOINTS, title="Its next move goes via")
    fired: tuple[int, ...] = Field((), max_length=MAX_WEAPONS, title="Weapons fired this turn, from 0")
    spent: bool = Field(False, title="Has used its whole turn")
    straddles: bool | None = Field(None, description="The players' call. Leave empty to measure it.")
    roof_mm: Millimetres = Field(0, ge=0, le=MAX_ROOF_MM, title="Height of its roof (mm)")
    misplaced: bool = Field(
        False,
        title="Needs its place corrected",
        description="Its place was read at the wrong height, and may be put right.",
    )

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        if "class" in data and "vehicle_class" not in data:
            data["vehicle_class"] = data.pop("class")
        if isinstance(data.get("weapons"), list):
            data["weapons"] = [_example(each) if isinstance(each, str) else each for each in data["weapons"]]
        return super().expand_shorthand(data)

    @property
    def is_vehicle(self) -> bool:
        return self.kind == "vehicle"

    @property
    def is_troop(self) -> bool:
        return self.kind not in ("officer", "vehicle")

    @property
    def has_acted(self) -> bool:
        return bool(self.moved or self.fired or self.spent)

    @property
    def weapons_left(self) -> list[int]:
        """A figure attacks once a turn, and a vehicle once with each weapon."""
        if self.spent or (self.fired and not self.is_vehicle):
            return []
        return [index for index in range(len(self.weapons)) if index not in self.fired]

    def rested(self) -> Self:
        return self.but(moved=0, waypoints=(), fired=(), spent=False, got_out_of="", misplaced=False)

    def as_built(self) -> Self:
        return self.rested().raised_to(0).with_defaults("dead", "aboard", "straddles")

    def put_at(self, at: Point, heading_deg: float) -> Self:
        """The piece in a new place, which ends any plan or call made at the old one."""
        return self.but(at=at, heading=heading_deg % 360, waypoints=(), straddles=None, misplaced=False)

    def raised_to(self, roof_mm: float) -> Self:
        """The piece on a roof, or at 0 on the ground. Its tags rise with it, for the camera to allow for."""
        rise_mm = roof_mm - self.roof_mm
        tags = tuple(tag.but(height_mm=max(0.0, round(tag.height_mm + rise_mm, 3))) for tag in self.tags)
        return self.but(roof_mm=roof_mm, tags=tags)


def _example(name: str) -> Weapon:
    examples = {weapon.name: weapon for weapon in tables.EXAMPLE_WEAPONS}
    return look_up(name, examples, "Give its stats in braces, as there is no example weapon called")


class Arrival(Model):
    """The unit whose plate was rolled last."""

    unit: Name
    plate: tuple[_PlateIndex, _PlateIndex]
    landed: bool = False
    """Its owner has chosen its spot, so enemies may fire."""
    done: tuple[Name, ...] = ()
    """The enemy units that have fired or held their fire."""


class SightCall(Model):
    """What the players saw from one spot to another. It holds for whoever stands there."""

    ends: tuple[Position, Position]
    sight: Sight


class Ending(Model):
    """Limits agreed on the day. 0 is no limit. A round that has begun is played out."""

    rounds: int = Field(8, ge=0, le=1000)
    minutes: int = Field(0, ge=0, le=10_000)
    points: int = Field(0, ge=0, le=MAX_SCORE)


class Territory(State[Piece]):
    LENGTH_UNIT: ClassVar[LengthUnit] = LengthUnit("studs", STUD_MM)

    layout: MapPlacement = MapPlacement(size_mm=(tables.FIELD_STUDS * STUD_MM, tables.FIELD_STUDS * STUD_MM))
    ending: Ending = Field(Ending(), title="End after (0 for no limit)")
    limits: Limits = Field(Limits(), title="Force limits", json_schema_extra=RARE)
    house: HouseStats = Field(HouseStats(), title="House stats at tech level 5", json_schema_extra=RARE)
    criticals: bool = Field(False, description="On Skill, a natural 1 fails and a 6 adds a die.")
    cover_modifier: _Penalty = Field(-2, title="Skill against a target in cover")
    one_hand_modifier: _Penalty = Field(-2, title="Skill with a radio and a two-handed weapon")
    fire_out_of_command: bool = Field(True, title="Units out of command may still attack")
    vehicles_need_crew: bool = Field(False, title="Vehicles need a figure aboard to move or attack")

    scores: dict[Name, Annotated[int, Field(ge=0, le=MAX_SCORE)]] = Field(default_factory=dict)
    arrival: Arrival | None = None
    sight_calls: tuple[SightCall, ...] = Field((), max_length=200)
    last_round: bool = False
    seconds_played: float = Field(0, ge=0)
    turn_began_s: float = Field(0, ge=0)
    last_roof_bricks: float = Field(6, ge=0, le=100)

    @model_validator(mode="after")
    def _terrain_is_quick_to_cross(self) -> Self:
        if sum(len(area.outline) for area in self.terrain) > MAX_TERRAIN_CORNERS:
            raise ValueError(f"terrain has at most {MAX_TERRAIN_CORNERS} corners in all. Simplify some.")
        return self

    @property
    def is_deploying(self) -> bool:
        return self.turn.phase == DEPLOYING

    @property
    def in_battle(self) -> bool:
        return not (self.in_set_up or self.is_deploying or self.result)

    def score(self, side: str) -> int:
        return sum(points for name, points in self.scores.items() if same_name(name, side))

    def with_score(self, side: str, points: int) -> Self:
        others = {name: kept for name, kept in self.scores.items() if not same_name(name, side)}
        return self.but(scores={**others, side: min(max(points, 0), MAX_SCORE)})

    def is_out(self, piece: Piece) -> bool:
        return piece.dead or piece.side in self.conceded

    def carrier(self, piece: Piece) -> Piece | None:
        """The vehicle that a living figure rides in."""
        if not piece.aboard or piece.is_vehicle or piece.dead:
            return None
        return _vehicles_by_name(self).get((piece.side, normalise_key(piece.aboard)))

    def passengers(self, vehicle: Piece) -> list[Piece]:
        return _riders_by_vehicle(self).get(vehicle.id, []) if vehicle.is_vehicle else []

    def lacks_crew(self, piece: Piece) -> bool:
        return piece.is_vehicle and self.vehicles_need_crew and not self.passengers(piece)

    def outline(self, unit: Piece) -> shapely.Geometry:
        """What ranges are measured to: a vehicle's hull, or a figure's centre whatever its base."""
        model = self.carrier(unit) or unit
        return self.hull(model) if model.is_vehicle else shapely.Point(model.position)

    def where(self, piece: Piece) -> Point | None:
        """A living piece's place on the battle's map. A passenger's is its vehicle's."""
        model = self.carrier(piece) or piece
        return None if self.is_out(piece) or model.map != MAIN_MAP else model.at

    def is_fielded(self, piece: Piece) -> bool:
        """Whether its own model stands on the map: alive, deployed and in no vehicle."""
        return self.carrier(piece) is None and self.where(piece) is not None

    @property
    def fielded(self) -> list[Piece]:
        return [unit for unit in self.units if self.is_fielded(unit)]


@once_per_state
def _vehicles_by_name(state: Territory) -> dict[tuple[str, str], Piece]:
    """By side and name or id. Of two that share a name, the first counts."""
    whole = (unit for unit in reversed(state.units) if unit.is_vehicle and not unit.dead)
    return {(unit.side, normalise_key(name)): unit for unit in whole for name in (unit.id, unit.name)}


@once_per_state
def _riders_by_vehicle(state: Territory) -> dict[str, list[Piece]]:
    riders = defaultdict(list)
    for unit in state.units:
        if vehicle := state.carrier(unit):
            riders[vehicle.id].append(unit)
    return riders
