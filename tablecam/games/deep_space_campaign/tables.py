"""The figures of boarding and trade, as data. Distances are inches, prices are credits (CP)."""

from typing import Literal

from tablecam.games.deep_space import tables as battle
from tablecam.rules.dice import Dice
from tablecam.rules.minifigs import EXAMPLE_BLADE, Profile, Weapon, basic_trooper

Commodity = Literal["ore", "food", "alcohol"]
COMMODITIES: tuple[Commodity, ...] = ("ore", "food", "alcohol")
Affiliation = Literal["military", "pirate", "businessman", "merchant"]
FigureKind = Literal["crewman", "marine", "pilot", "mechanik", "trooper"]

_TROOPER = basic_trooper(tech_level=6)  # The level at which a trooper has a marine's armor.
SPECIALTY_COST = 1
"""Of a jetpack, of hacking, and of a Mechanik's trade."""
FIGURES: dict[FigureKind, Profile] = {
    "crewman": Profile(
        skill=Dice(1, 6, -2), armor=Dice(0, 6, battle.CREWMAN_ARMOR), cost=battle.CREWMAN_COST
    ),
    "marine": Profile(skill=Dice(1, 6, 2), armor=Dice(0, 6, battle.MARINE_ARMOR), cost=battle.MARINE_COST),
    "pilot": Profile(skill=Dice(1, 6, 2), armor=Dice(0, 6, battle.PILOT_ARMOR), cost=battle.PILOT_COST),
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

SAFE_IMPACT_SPEED = 10
IMPACT_DAMAGE = Dice(4)
INTERIOR_FROM_CLASS = 2
INTERIOR_ARMOR = Dice(2)
FEWEST_ENGINE_BLOCKS = 6
MECHANIK_NEEDS = 4

THEFT_DICE, HACKING_DICE = Dice(2), Dice(3)
CREDITS_PER_PIP = 10

PRODUCTION_PER_MISSING_CREWMAN = 2
PRODUCTION_PER_CRATE = 2
BOTTLES_PER_CRATE = 10
PLATFORM_AIRLOCKS = 1
DOCK_AIRLOCKS_OVER_CLASS = 2
BAR_FROM_CLASS = 1
ASTEROID_REACH = 6

SELLS_AT: dict[str, dict[str, int]] = {
    "mining-platform": {"ore": 1},
    "spacedock": {"food": 3, "alcohol": 3},
}
BUYS_AT: dict[str, dict[str, int]] = {"mining-platform": {"food": 5}, "spacedock": {"ore": 2}}
BUSINESSMAN_ORE_PRICE = 3
BLACK_MARKET_PRICE = 7
JOB_PRICE = 5
"""For each point or subsystem repaired, and for any job that has no price of its own."""

SCANNER_RANGE = 18
SCANNER_NEEDS = 3

ORE_BY_CLASS = (10, 20, 30, 40, 50)
ORE_FOR_EQUIPMENT = 4
ORE_FOR_SMALL_GOODS = 1
"""A personal weapon, a piece of personal equipment, a unit of food or a bottle."""
ORE_BY_FITTING: dict[str, int] = {
    **{kind: 3 if missile.is_large else 1 for kind, missile in battle.MISSILES.items()},
    **dict.fromkeys(("chaingun", "laser"), 3),
    **dict.fromkeys(("railgun", "particle-beam"), 4),
    **dict.fromkeys((*battle.EQUIPMENT, *battle.LAUNCHERS), ORE_FOR_EQUIPMENT),
}

JUMP_MARGIN = 5
LANDING_RANGE = 12
QUIET_ROUNDS = 2
"""After this many rounds with no attack, the player who defends an NPC hands it back."""
