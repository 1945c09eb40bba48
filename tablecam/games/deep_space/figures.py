"""The minifigs who may be aboard, and their weapons. Prices are CP."""

from typing import Literal

from tablecam.games.deep_space import tables
from tablecam.rules.dice import Dice
from tablecam.rules.minifigs import EXAMPLE_BLADE, Profile, Weapon, basic_trooper

FigureKind = Literal["crewman", "marine", "pilot", "mechanik", "trooper"]

_TROOPER = basic_trooper(tech_level=6)  # The level at which a trooper has a marine's armor.
SPECIALTY_COST = 1
"""Of a jetpack, of hacking, and of a Mechanik's trade."""
FIGURES: dict[FigureKind, Profile] = {
    "crewman": Profile(
        skill=Dice(1, 6, -2), armor=Dice(0, 6, tables.CREWMAN_ARMOR), cost=tables.CREWMAN_COST
    ),
    "marine": Profile(skill=Dice(1, 6, 2), armor=Dice(0, 6, tables.MARINE_ARMOR), cost=tables.MARINE_COST),
    "pilot": Profile(skill=Dice(1, 6, 2), armor=Dice(0, 6, tables.PILOT_ARMOR), cost=tables.PILOT_COST),
    "mechanik": _TROOPER.but(cost=_TROOPER.cost + SPECIALTY_COST),
    "trooper": _TROOPER,
}
NAVIGATORS: tuple[FigureKind, ...] = ("crewman", "marine")
REGULARS: tuple[FigureKind, ...] = ("mechanik", "trooper")

# Only the pistol's price follows from the source. The rest is made up, and the names say so.
GYRO_PISTOL = Weapon(name="Example gyro pistol", range_inches=8, usage=3, damage=Dice(2, 6, 1), cost=4)
GYRO_RIFLE = Weapon(
    name="Example gyro rifle", range_inches=14, usage=3, damage=Dice(2, 6, 3), hands=2, cost=6
)
BARE_HANDS = Weapon(name="Bare hands", usage=3, damage=Dice(1), hands=0)
PERSONAL_WEAPONS = (GYRO_PISTOL, GYRO_RIFLE, EXAMPLE_BLADE)
