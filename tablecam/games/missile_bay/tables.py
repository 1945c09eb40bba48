"""The game's figures. Those that the source leaves open are marked as rulings in the manual."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tablecam.rules.dice import Dice

MissileKind = Literal["warhead", "seeker", "heavy", "boarding", "probe", "beacon", "escape-pod", "rescue-pod"]
BodyKind = Literal["asteroid", "planet", "star", "relay-station"]
Countermeasure = Literal["cannon", "tractor", "ecm"]
Skill = Literal["combat", "engineering", "piloting", "science"]

PHASES = 6
CHECK_DICE = Dice(2)


@dataclass(frozen=True)
class MissileType:
    name: str
    to_hit: Dice | None = None
    damage_dice: int = 0
    launch_difficulty: int = 11
    speed: int = 12
    seats: int = 0

    @property
    def hexes_a_phase(self) -> int:
        return self.speed // PHASES


MISSILES: Mapping[MissileKind, MissileType] = {
    "warhead": MissileType("Warhead", Dice(2), damage_dice=2),
    "seeker": MissileType("Seeker", Dice(3), damage_dice=1),
    "heavy": MissileType("Heavy missile", Dice(1), damage_dice=3),
    "boarding": MissileType("Boarding missile", Dice(2), seats=2),
    "probe": MissileType("Science probe"),
    "beacon": MissileType("Beacon"),
    "escape-pod": MissileType("Escape pod", launch_difficulty=8, speed=6, seats=2),
    "rescue-pod": MissileType("Rescue pod"),
}


@dataclass(frozen=True)
class Defence:
    name: str
    outcome: str
    skill: Skill
    difficulty: int
    range: int
    gun_energy: int = 0


DEFENCES: Mapping[Countermeasure, Defence] = {
    "cannon": Defence("Cannon", "Destroy", "combat", difficulty=12, range=12, gun_energy=1),
    "tractor": Defence("Tractor", "Hold", "engineering", difficulty=11, range=6),
    "ecm": Defence("ECM", "Steer", "science", difficulty=11, range=12),
}

LAUNCH_GUN_ENERGY = 1
REPAIR_DIFFICULTY = 11
SURVIVAL_DIFFICULTY = 8
DODGE_RESCUE_DIFFICULTY = 8
DODGE_CANNON_DIFFICULTY = 12

DAMAGE_DIE = Dice(1)
BREAKS_FROM = 4
"""A damage die of this or more breaks the modules that it reaches, and doubles the dice for their crew."""
CREW_DAMAGE = Dice(1)

USUAL_HULL_A_MODULE = 3
SHIP_CRASH_DAMAGE = Dice(2)
FIGHT_DIFFICULTY = 8
SPEED_CHANGE_A_ROUND = 1
