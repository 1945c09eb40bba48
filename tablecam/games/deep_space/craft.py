"""One thing in space: a ship, a station, a missile in flight, an asteroid or a minifig."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.records import Aboard
from tablecam.games.deep_space.tables import EquipmentKind, Facing, Hull, Kind, Mount, WeaponKind
from tablecam.geometry.lengths import INCH_MM, STUD_MM, parse_length
from tablecam.geometry.plane import Point, advance
from tablecam.model import Model, normalise_key
from tablecam.rules.dice import Dice
from tablecam.rules.state import MAX_DISTANCE, MAX_SIDES, MAX_UNITS, Heading, Length, Name, Unit

MAX_SPEED = 1000
MAX_DP = 200
MAX_BANKED_DP = 6 * MAX_SPEED
MAX_ALTITUDE = 100_000
MAX_CLIMB = 100

Count = Annotated[int, Field(ge=0, le=10_000)]

_KIND_BY_CIVILIAN_NAME = {normalise_key(hull.title): kind for kind, hull in tables.CIVILIAN_HULLS.items()}
_DESIGN_FIELDS = (
    *Unit.model_fields,
    *("kind", "civilian", "station_class", "dp", "armor", "equipment", "crew", "pilot", "marines"),
    *("extra_cp", "count", "squadron", "returns_fire", "shoots_missiles"),
)


class Weapon(Model):
    """Guns, launchers or missiles that are alike and mounted alike."""

    kind: WeaponKind = Field("laser", title="Weapon")
    mount: Mount = Field("turret", description="Missiles are fixed to hardpoints, or kept in the hold.")
    count: int = Field(1, ge=1, le=100, title="How many")
    facing: Facing = Field("forward", description="Of a launcher or a hardpoint.")
    lost: Count = 0
    """Shot away."""
    used: Count = 0
    """Guns fired this round, or missiles launched."""

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        is_gun = normalise_key(str(data.get("kind", "laser"))) in map(normalise_key, tables.GUNS)
        if not is_gun and normalise_key(str(data.get("mount", "turret"))) in ("turret", "hardpoint"):
            data["mount"] = "fixed"
        return data

    @property
    def title(self) -> str:
        return tables.WEAPONS[self.kind].title

    @property
    def label(self) -> str:
        """What it is and where it sits: `Laser (turret)`, `Rocket (forward)`."""
        is_placed_by_mount = self.kind in tables.GUNS or self.mount == "hold"
        return f"{self.title} ({self.mount if is_placed_by_mount else self.facing})"

    @property
    def working(self) -> int:
        return max(0, self.count - self.lost)


class TurnRecord(Model):
    """What a craft has done since its side's turn began."""

    start_speed: Length | None = None
    """Set by its first leg."""
    flown: Length = 0
    dp_spent: int = Field(0, ge=0)
    bow_steps: int = Field(0, ge=0)
    course_steps: int = Field(0, ge=0)
    moved: bool = False
    """Its path is closed: no thrust can lengthen it now."""
    fired: bool = False
    """On its own turn, which rules out return fire."""
    held_fire: bool = False
    """Its turn ended with its guns ready and nothing fired, so its standing order to return fire applies."""
    rockets_fired: int = Field(0, ge=0)
    sensor_target: Name = ""
    tried_joint_fire: bool = False
    changed_dock: bool = False
    used_tractor: bool = False


class Craft(Unit):
    kind: Kind = Field("corvette", title="Hull")
    civilian: bool = False
    station_class: int = Field(0, ge=0, le=4, title="Class")
    """Game files may call it `class`."""
    dp: int | None = Field(None, ge=0, le=MAX_DP, title="Drive points", description="Blank for the most.")
    armor: Dice | None = Field(None, description="Such as 3D10. Blank for the most.")
    weapons: tuple[Weapon, ...] = Field((), max_length=30)
    equipment: tuple[EquipmentKind, ...] = Field((), max_length=30)
    crew: Count | None = Field(None, title="Crewmen", description="Blank for a full crew.")
    pilot: bool = Field(False, title="Fighter pilot")
    marines: Count = 0
    extra_cp: int = Field(0, ge=0, le=100_000, title="Points spent on personal gear")
    count: int | None = Field(None, ge=1, le=100, title="Ships in the squad, or missiles in the salvo")
    squadron: Name = Field("", description="Up to three ships with comms arrays and one squadron name.")
    returns_fire: bool = Field(True, title="Return fire at the first attacker")
    shoots_missiles: bool = Field(True, title="Chainguns fire at incoming missiles")
    aboard: Aboard = Aboard()

    course: Heading = 0
    speed: Length = Field(0, le=MAX_SPEED)
    banked_dp: int = Field(0, ge=0, le=MAX_BANKED_DP, title="Banked drive points")
    altitude: int = Field(0, ge=-MAX_ALTITUDE, le=MAX_ALTITUDE)
    climb: int = Field(0, ge=-MAX_CLIMB, le=MAX_CLIMB, title="Climb a turn")
    docked_to: Name = ""
    towed_by: Name = ""
    this_turn: TurnRecord = TurnRecord()

    damage: Count = Field(0, title="Hit points lost")
    destroyed: bool = False
    turns_away: Count = Field(0, title="Turns in a row that it has ended away from the battle")
    withdrawn: bool = False
    engine_lost: bool = False
    equipment_lost: tuple[EquipmentKind, ...] = Field((), max_length=30)
    consoles_lost: Count = 0
    crew_lost: Count = 0
    marines_lost: Count = 0
    ships_lost: Count = Field(0, title="Ships lost from the squad")
    iff_codes: tuple[Name, ...] = Field((), max_length=MAX_SIDES, title="Captured IFF codes (sides)")

    target: Name = ""
    """What a missile, or a loaded drone, is flying at."""
    launcher: Name = ""
    """A missile is unarmed until this ship is outside its blast radius. Then this is cleared."""
    aim: int = Field(0, ge=-2000, le=10, title="Accuracy modifier from the launcher")
    fuel_used: Length = 0
    fuse_tested: tuple[Name, ...] = Field((), max_length=MAX_UNITS)
    """The passers-by that have been tested this turn."""

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        data = sized_by_length(super().expand_shorthand(data))
        if "class" in data and "station_class" not in data:
            data["station_class"] = data.pop("class")
        if data.get("armor") == "":
            data["armor"] = None
        data.setdefault("course", data.get("heading", 0))
        data["kind"] = data.get("kind") or "corvette"
        if civilian_kind := _KIND_BY_CIVILIAN_NAME.get(normalise_key(str(data["kind"]))):
            data.update(kind=civilian_kind, civilian=True)
        is_fighter = normalise_key(str(data["kind"])) == "fighter" and not data.get("civilian")
        if is_fighter and isinstance(data.get("weapons"), list):
            data["weapons"] = [_fixed_by_default(row) for row in data["weapons"]]
        return data

    @model_validator(mode="after")
    def _speed_is_whole(self) -> Self:
        if not self.is_missile and self.speed != int(self.speed):
            raise ValueError(f"a ship's speed is a whole number of inches, not {self.speed:g}.")
        return self

    @property
    def hull(self) -> Hull:
        if self.is_station:
            return tables.STATION_HULLS[self.kind][self.station_class]
        ships = tables.CIVILIAN_HULLS if self.civilian else tables.MILITARY_HULLS
        return ships.get(self.kind) or tables.OTHER_HULLS[self.kind]

    @property
    def is_ship(self) -> bool:
        return self.kind in tables.MILITARY_HULLS

    @property
    def is_station(self) -> bool:
        return self.kind in tables.STATION_HULLS

    @property
    def is_vessel(self) -> bool:
        return self.is_ship or self.is_station

    @property
    def is_missile(self) -> bool:
        return self.kind in tables.MISSILES

    @property
    def warhead(self) -> tables.Missile:
        """Only a missile has one."""
        return tables.MISSILES[self.kind]

    @property
    def is_flown_by_program(self) -> bool:
        return self.is_missile or (self.kind == "drone" and bool(self.target))

    @property
    def is_military(self) -> bool:
        return self.is_ship and not self.civilian

    @property
    def is_fighter(self) -> bool:
        return self.kind == "fighter" and not self.civilian

    @property
    def studs(self) -> int:
        """The model's longest axis."""
        return _studs(max(self.length, self.width))

    @property
    def drive_points(self) -> int:
        return self.hull.max_dp if self.dp is None else self.dp

    @property
    def steps_a_turn(self) -> int:
        """How far the bow may swing in one turn, and the course likewise."""
        return tables.FIGHTER_STEPS_A_TURN if self.kind == "fighter" else tables.STEPS_A_TURN

    @property
    def armor_dice(self) -> Dice:
        return Dice(self.hull.max_armor_dice, 10) if self.armor is None else self.armor

    @property
    def hp(self) -> int:
        return 0 if self.destroyed else max(0, self.hull.hp - self.damage)

    @property
    def is_wrecked(self) -> bool:
        """True of a destroyed craft too."""
        return self.hp == 0

    @property
    def is_gone(self) -> bool:
        return self.destroyed or self.withdrawn

    @property
    def is_afloat(self) -> bool:
        """Whether it is a ship or a station that is still in the fight."""
        return self.is_vessel and not self.is_wrecked and not self.withdrawn

    @property
    def crew_hired(self) -> int:
        """A fighter pilot is one of them."""
        return max(int(self.pilot), self.hull.crew if self.crew is None else self.crew)

    @property
    def crew_aboard(self) -> int:
        return max(0, self.crew_hired - self.crew_lost) + self.aboard.stand_ins

    @property
    def marines_aboard(self) -> int:
        return max(0, self.marines - self.marines_lost)

    @property
    def crew_missing(self) -> int:
        """Posts that are not manned, for want of a crewman or of a console."""
        return min(self.hull.crew, max(0, self.hull.crew - self.crew_aboard) + self.consoles_lost)

    @property
    def pilot_bonus(self) -> int:
        return tables.PILOT_BONUS if self.pilot and self.is_fighter and self.crew_aboard else 0

    @property
    def velocity(self) -> Point:
        return advance((0, 0), self.course, self.speed)

    def has(self, equipment: EquipmentKind) -> bool:
        """Whether it carries one that works."""
        return not self.is_wrecked and self.equipment.count(equipment) > self.equipment_lost.count(equipment)

    def noting(self, **deeds: object) -> Self:
        """This craft with its record of the turn brought up to date."""
        return self.but(this_turn=self.this_turn.but(**deeds))

    def with_aboard(self, **changes: object) -> Self:
        return self.but(aboard=self.aboard.but(**changes))

    def as_built(self) -> Self:
        in_play = (name for name in type(self).model_fields if name not in _DESIGN_FIELDS)
        weapons = tuple(weapon.but(lost=0, used=0) for weapon in self.weapons)
        return self.with_defaults(*in_play).but(weapons=weapons, aboard=self.aboard.as_built())

    def with_weapon(self, row: int, weapon: Weapon) -> Self:
        return self.but(weapons=(*self.weapons[:row], weapon, *self.weapons[row + 1 :]))


def _studs(length: float) -> int:
    return round(length * INCH_MM / STUD_MM)


def sized_by_length(data: dict[str, Any], *, microscale: bool = False) -> dict[str, Any]:
    """A unit as a file has it, with a hull or a station's class that is left out taken from its length."""
    if not data.get("length"):
        return data
    longest_axis = max(parse_length(data.get(axis) or 0, INCH_MM) for axis in ("length", "width"))
    studs = _studs(min(longest_axis, MAX_DISTANCE))
    spans = tables.MICROSCALE_CLASS_STUDS if microscale else tables.CLASS_STUDS
    size_class = sum(studs > longest for _, longest in spans)
    if not data.get("kind"):
        return {**data, "kind": tables.SHIP_KIND_BY_CLASS[size_class]}
    is_station = normalise_key(str(data["kind"])) in map(normalise_key, tables.STATION_HULLS)
    is_open = is_station and not data.keys() & {"class", "station_class"}
    return {**data, "station_class": size_class} if is_open else data


def _fixed_by_default(row: object) -> object:
    if isinstance(row, dict) and "mount" not in (normalise_key(str(key)) for key in row):
        return {**row, "mount": "fixed"}
    return row
