"""The scenario's figures, and house stats for what it leaves to the BrikWars rulebook."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Literal

from pydantic import Field

from tablecam.model import Model, normalise_key
from tablecam.rules import minifigs
from tablecam.rules.dice import Dice
from tablecam.rules.minifigs import Profile

STUDS_PER_INCH = 4
PLATE_STUDS = 32
PLATES_ACROSS = 6
FIELD_STUDS = PLATE_STUDS * PLATES_ACROSS

RADIO_CP = 1
AERIAL_CP = 10
HOUSE_TECH_LEVEL = 5
"""The tech level that the house stats are written for."""

TroopKind = Literal["trooper", "scout", "mechanic", "medic", "pilot"]
Kind = Literal[TroopKind, "officer", "vehicle"]


class Rule(StrEnum):
    """The headings of the game's page in the manual."""

    FIELD = "The field"
    FORCES = "Forces"
    DEPLOYMENT = "Deployment"
    COMMAND = "Command"
    MOVING = "Moving"
    TERRAIN = "Terrain"
    SIGHT = "Sight"
    ROOFS = "Roofs"
    ATTACKING = "Attacking"
    VEHICLES = "Vehicles"
    PLATES = "Holding plates"
    REINFORCEMENTS = "Reinforcements"
    TURNS = "Turns and scoring"


class Limits(Model):
    """The most that one side may bring."""

    cp: int = Field(150, ge=0, le=100_000, title="Budget (CP)")
    tech_level: int = Field(5, ge=0, le=20)
    troops: int = Field(10, ge=0, le=100)
    officers: int = Field(1, ge=0, le=100)
    vehicles: int = Field(1, ge=0, le=100)
    vehicle_class: int = Field(4, ge=0, le=20)
    vehicle_power: int = Field(4, ge=0, le=100, title="Power for a vehicle's weapons")


class VehicleProfile(Profile):
    seats: int = Field(ge=0, le=100)


def _figure(move_inches: int, skill: str, armor: str, cost: int) -> Profile:
    return Profile(move_inches=move_inches, skill=Dice.parse(skill), armor=Dice.parse(armor), cost=cost)


def _vehicle(move_inches: int, armor: str, cost: int, seats: int) -> VehicleProfile:
    return VehicleProfile(move_inches=move_inches, armor=Dice.parse(armor), cost=cost, seats=seats)


class HouseStats(Model):
    """Only the trooper is the rulebook's. The rest are made up, for players to replace."""

    trooper: Profile = minifigs.basic_trooper(HOUSE_TECH_LEVEL)
    scout: Profile = _figure(8, "1D6+1", "5", 8)
    mechanic: Profile = _figure(5, "1D6", "7", 7)
    medic: Profile = _figure(6, "1D6", "6", 7)
    pilot: Profile = _figure(5, "1D6+1", "5", 7)
    officer: Profile = _figure(7, "1D6+3", "2D6+3", 15)
    vehicle_class_1: VehicleProfile = _vehicle(14, "2D6", 8, seats=1)
    vehicle_class_2: VehicleProfile = _vehicle(12, "2D6+3", 12, seats=2)
    vehicle_class_3: VehicleProfile = _vehicle(10, "3D6+2", 16, seats=4)
    vehicle_class_4: VehicleProfile = _vehicle(8, "4D6", 20, seats=6)

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        """A file need only give the stats that it changes."""
        for role, changes in data.items():
            if role in cls.model_fields and isinstance(changes, Mapping):
                given = {normalise_key(str(key)) for key in changes}
                usual = {key: value for key, value in cls.model_fields[role].default if key not in given}
                data[role] = {**usual, **changes}
        return data

    def vehicle(self, vehicle_class: int) -> VehicleProfile:
        by_class = (self.vehicle_class_1, self.vehicle_class_2, self.vehicle_class_3, self.vehicle_class_4)
        return by_class[min(vehicle_class, len(by_class)) - 1]


class Weapon(minifigs.Weapon):
    power: int = Field(0, ge=0, le=100, description="Only for a vehicle's weapon.")

    @property
    def reach_studs(self) -> float:
        return self.reach_inches * STUDS_PER_INCH


EXAMPLE_WEAPONS = (
    *(Weapon(**dict(weapon)) for weapon in minifigs.EXAMPLE_WEAPONS),
    Weapon(name="Example machine gun", range_inches=12, damage=Dice(2, 6, 2), hands=0, cost=7, power=2),
    Weapon(name="Example cannon", range_inches=16, usage=4, damage=Dice(4, 6, 2), hands=0, cost=14, power=4),
)

TERRAIN_KINDS = {"building": "Building", "wall": "Wall", "cover": "Cover", "rough": "Rough"}
