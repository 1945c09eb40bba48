"""The figures of boarding and trade, as data. Distances are inches, prices are credits (CP)."""

from tablecam.games.deep_space import tables as battle
from tablecam.rules.dice import Dice

SAFE_IMPACT_SPEED = 10
IMPACT_DAMAGE = Dice(4)
INTERIOR_FROM_CLASS = 2
INTERIOR_ARMOR = Dice(2)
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
