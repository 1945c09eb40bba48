"""The figures of Brikwars: Deep Space, and the names of its rules. Distances are inches, prices are CP."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from tablecam.rules.dice import Dice

ShipKind = Literal["drone", "fighter", "corvette", "destroyer", "cruiser", "battleship"]
StationKind = Literal["mining-platform", "spacedock"]
MissileKind = Literal[
    "rocket", "anti-fighter-missile", "anti-capital-torpedo", "anti-capital-missile", "mine"
]
Kind = Literal[ShipKind, StationKind, MissileKind, "asteroid", "minifig"]
GunKind = Literal["chaingun", "laser", "particle-beam", "railgun"]
LauncherKind = Literal["small-launcher", "large-launcher"]
WeaponKind = Literal[GunKind, MissileKind, LauncherKind]
EquipmentKind = Literal["sensors", "ecm", "comms", "tractor-beam", "customs-scanner"]
Mount = Literal["turret", "fixed", "hold"]
Facing = Literal["forward", "left", "right", "aft"]


class Rule(StrEnum):
    BUILDING = "Building"
    DEPLOYMENT = "Deployment"
    TURN = "The turn"
    THRUST = "Thrust"
    COURSE = "Course changes"
    BOW = "Swinging the bow"
    BANKING = "Banking DP"
    SPEED = "Speed limits"
    DRIFT = "Drift"
    WITHDRAWAL = "Leaving the table"
    STAND = "Judging a stand"
    ALTITUDE = "Altitude"
    DOCKING = "Docking"
    TRACTOR = "Tractor beams"
    RANGE = "Range"
    SIGHT = "Line of sight"
    TO_HIT = "To hit"
    MOVEMENT = "Movement modifier"
    SENSORS = "Sensors and ECM"
    CREW = "Crew and pilots"
    FIXED = "Fixed guns"
    COMPONENTS = "Components"
    DAMAGE = "Damage"
    RETURN_FIRE = "Return fire"
    SQUADRONS = "Squadrons"
    LAUNCH = "Launching"
    FLIGHT = "Missile flight"
    FUSE = "Proximity detectors"
    DRONES = "Loaded drones"
    MICROSCALE = "Microscale"


@dataclass(frozen=True)
class Hull:
    title: str
    size_class: int
    base_cost: int
    max_dp: int
    max_armor_dice: int
    silhouette: int
    hp: int
    hull_points: int
    power: int
    cargo: int
    crew: int
    production: int = 0


# fmt: off
MILITARY_HULLS: dict[str, Hull] = {
    #                                   class cost DP armor sil. HP hull power cargo crew
    "drone":      Hull("Drone",            0,  10, 10,  1,   8,  1,  10,   3,   40,  0),
    "fighter":    Hull("Fighter",          0,  15, 24,  2,   8,  2,  12,   6,    0,  1),
    "corvette":   Hull("Corvette",         1,  30, 20,  3,   7,  3,  18,  12,   80,  2),
    "destroyer":  Hull("Destroyer",        2,  45, 18,  4,   6,  4,  30,  20,  120,  4),
    "cruiser":    Hull("Cruiser",          3,  55, 16,  5,   5,  5,  40,  30,  160,  6),
    "battleship": Hull("Battleship",       4,  75, 14,  5,   4,  6,  50,  36,  200,  8),
}
CIVILIAN_HULLS: dict[str, Hull] = {
    "drone":      Hull("Cargo drone",      0,   5, 10,  1,   8,  1,   6,   3,   40,  0),
    "fighter":    Hull("Shuttle",          0,  10, 18,  1,   8,  2,   8,   3,   60,  1),
    "corvette":   Hull("Cutter",           1,  20, 18,  2,   7,  3,  10,   8,  100,  2),
    "destroyer":  Hull("Light freighter",  2,  35, 16,  3,   6,  4,  20,  10,  140,  3),
    "cruiser":    Hull("Heavy freighter",  3,  45, 14,  4,   5,  5,  25,  20,  180,  4),
    "battleship": Hull("Superfreighter",   4,  60, 12,  5,   4,  6,  35,  20,  220,  6),
}
_MINING_PLATFORMS = (
    Hull("Mining platform", 0, 10, 0, 2, 7, 2, 12,  6,  60, 1, production=10),
    Hull("Mining platform", 1, 20, 0, 3, 6, 3, 18, 12, 100, 2, production=20),
    Hull("Mining platform", 2, 35, 0, 4, 5, 4, 30, 20, 140, 3, production=30),
    Hull("Mining platform", 3, 45, 0, 5, 4, 5, 40, 30, 180, 4, production=40),
    Hull("Mining platform", 4, 60, 0, 5, 4, 6, 50, 36, 220, 5, production=50),
)
# fmt: on
STATION_HULLS: dict[str, tuple[Hull, ...]] = {
    "mining-platform": _MINING_PLATFORMS,
    "spacedock": tuple(
        replace(platform, title="Spacedock", base_cost=cost)
        for platform, cost in zip(_MINING_PLATFORMS, (20, 35, 50, 60, 75), strict=True)
    ),
}
SHIP_KIND_BY_CLASS = ("fighter", "corvette", "destroyer", "cruiser", "battleship")

CLASS_STUDS = ((0, 30), (31, 50), (51, 70), (71, 99), (100, math.inf))
MICROSCALE_CLASS_STUDS = ((1, 5), (6, 12), (12, 20), (20, 30), (30, math.inf))
CLASS_LEEWAY_STUDS = 3


@dataclass(frozen=True)
class Fitting:
    """Anything that is bought and mounted on a hull."""

    title: str
    cost: int
    hull_points: int


@dataclass(frozen=True)
class Gun(Fitting):
    power: int
    accuracy: Dice
    damage: Dice
    range: float


@dataclass(frozen=True)
class Missile(Fitting):
    """Cost, hull points and volume are those of one pack."""

    dp: int
    fuel: int
    accuracy: Dice
    damage: Dice
    volume: int
    is_large: bool = True
    is_guided: bool = True
    blast_radius: int = 0
    fuse_range: int = 0
    """How near a passer-by must come to its proximity detector. 0 if it has none."""
    silhouette: int = 10
    pack: int = 1


GUNS: dict[str, Gun] = {
    "chaingun": Gun("Chaingun", 6, 1, power=1, accuracy=Dice(3), damage=Dice(0, 6, 1), range=36),
    "laser": Gun("Laser", 10, 3, power=3, accuracy=Dice(2), damage=Dice(2, 6, 3), range=36),
    "particle-beam": Gun(
        "Particle beam", 14, 5, power=4, accuracy=Dice(1, 6, 2), damage=Dice(4, 6, 4), range=48
    ),
    "railgun": Gun("Railgun", 16, 6, power=4, accuracy=Dice(1), damage=Dice(6), range=math.inf),
}
# fmt: off
MISSILES: dict[str, Missile] = {
    "rocket": Missile(
        "Rocket", 5, 2, dp=18, fuel=36, accuracy=Dice(2, 6, -2), damage=Dice(3),
        volume=8, is_large=False, is_guided=False, pack=5,
    ),
    "anti-fighter-missile": Missile(
        "Anti-fighter missile", 4, 1, dp=48, fuel=60, accuracy=Dice(2, 6, 2), damage=Dice(4),
        volume=4, is_large=False, blast_radius=6, fuse_range=4,
    ),
    "anti-capital-torpedo": Missile(
        "Anti-capital torpedo", 8, 2, dp=18, fuel=36, accuracy=Dice(2, 6, -2), damage=Dice(6),
        volume=12, is_guided=False, blast_radius=10, fuse_range=4,
    ),
    "anti-capital-missile": Missile(
        "Anti-capital missile", 10, 3, dp=36, fuel=72, accuracy=Dice(2), damage=Dice(6, 10),
        volume=16, blast_radius=12, fuse_range=4,
    ),
    "mine": Missile(
        "Mine", 5, 4, dp=10, fuel=30, accuracy=Dice(0), damage=Dice(5, 10),
        volume=18, blast_radius=12, fuse_range=8, silhouette=9,
    ),
}
# fmt: on
LAUNCHERS: dict[str, Fitting] = {
    "small-launcher": Fitting("Small launcher", 10, 1),
    "large-launcher": Fitting("Large launcher", 12, 2),
}
WEAPONS: dict[str, Fitting] = {**GUNS, **MISSILES, **LAUNCHERS}
EQUIPMENT: dict[str, Fitting] = {
    "sensors": Fitting("Sensors", 8, 2),
    "ecm": Fitting("ECM", 8, 2),
    "comms": Fitting("Comms array", 12, 4),
    "tractor-beam": Fitting("Tractor beam", 10, 4),
    "customs-scanner": Fitting("Customs scanner", 5, 1),
}
FACING_DEG: dict[str, int] = {"forward": 0, "left": 90, "aft": 180, "right": -90}

MINIFIG_SILHOUETTE = 9
JETPACK_DP = 10
OTHER_HULLS: dict[str, Hull] = {
    **{kind: Hull(m.title, -1, 0, m.dp, 0, m.silhouette, 1, 0, 0, 0, 0) for kind, m in MISSILES.items()},
    "minifig": Hull("Minifig", 0, 0, JETPACK_DP, 0, MINIFIG_SILHOUETTE, 1, 0, 0, 0, 0),
    "asteroid": Hull("Asteroid", 5, 0, 0, 0, 0, 1, 0, 0, 0, 0),
}
"""What is on the map but is not built in a shipyard. Its class only ranks it for tractor beams."""

ARMOR_DIE_COST = 3
DP_COST = 2
CREWMAN_COST, MARINE_COST, PILOT_COST = 4, 10, 10
CREWMAN_ARMOR, MARINE_ARMOR, PILOT_ARMOR = 4, 7, 7
PILOT_BONUS = 2
BERTHS_PER_CLASS = 4
MINIFIG_VOLUME = 8
SQUAD_SIZE = 4
SQUADRON_SIZE = 3

SAFE_SPEED = 60
DRONE_SPEED = 30
STEPS_A_TURN, FIGHTER_STEPS_A_TURN = 5, 6
OVERSPEED_HULL_DAMAGE = Dice(5, 10)
OVERSPEED_CREW_DAMAGE = Dice(2)
WRECK_CREW_DAMAGE = Dice(2, 6, 2)
DOCKING_RANGE = 12
TRACTOR_RANGE = 24
INCHES_PER_ALTITUDE = 2
DP_PER_CLIMB = 2
FIXED_ARC_DEG = 22.5
LAUNCH_ARC_DEG = 45
