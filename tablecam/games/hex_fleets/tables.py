"""The game's figures. Those that the source leaves open are marked as rulings in the manual."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tablecam.rules.dice import Dice

Kind = Literal["destroyer", "cruiser", "carrier", "fighter", "freighter", "dock", "space-station"]
Weapon = Literal["torpedo", "pulsar"]
System = Literal["shields", "engines", "crew", "torpedoes", "pulsars", "generator"]
Critical = Literal["torpedoes", "pulsars", "generator", "hyperdrive", "engines", "crew"]


@dataclass(frozen=True)
class ShipClass:
    movement: Dice
    shields: int
    """Also the sides of the die that raises them."""
    torpedoes: int
    pulsars: int
    engines: int = 4
    crew: int = 4
    generator: int = 1
    repairs_fleet: bool = False


STATIONARY = Dice(0)

CLASSES: Mapping[Kind, ShipClass] = {
    "destroyer": ShipClass(Dice(1, 10), shields=10, torpedoes=1, pulsars=1),
    "cruiser": ShipClass(Dice(1, 6), shields=10, torpedoes=2, pulsars=2),
    "carrier": ShipClass(Dice(1, 4), shields=10, torpedoes=4, pulsars=4),
    "fighter": ShipClass(Dice(1, 10), shields=4, torpedoes=0, pulsars=2),
    "freighter": ShipClass(Dice(1, 4), shields=6, torpedoes=0, pulsars=2, repairs_fleet=True),
    "dock": ShipClass(STATIONARY, shields=10, torpedoes=0, pulsars=0, engines=0, repairs_fleet=True),
    "space-station": ShipClass(STATIONARY, shields=10, torpedoes=0, pulsars=2, engines=0, repairs_fleet=True),
}


class Band(NamedTuple):
    name: str
    highest_hit: int
    """The attack die hits from 2 up to this."""
    shield_damage: int


BANDS = (Band("short", 9, 3), Band("medium", 6, 2), Band("long", 3, 1))
BAND_LIMITS: Mapping[Weapon, tuple[int, int, int]] = {"torpedo": (6, 12, 18), "pulsar": (4, 8, 12)}
MOUNTS: Mapping[Weapon, System] = {"torpedo": "torpedoes", "pulsar": "pulsars"}
FRONT_HALF_ANGLE_DEG = 90

ATTACK_DIE = Dice(1, 10)
LOWEST_HIT = 2
CRITICAL_FACE = 10
"""The face that a ten-sided die shows as 0."""
CRITICAL_SHIELD_DAMAGE = 1

CRITICAL_DIE = Dice(1, 6)
CRITICALS: tuple[Critical, ...] = ("torpedoes", "pulsars", "generator", "hyperdrive", "engines", "crew")
"""By the critical die's face, from 1. A hit on the hyperdrive blows the ship up."""

HYPERDRIVE_DIE = Dice(1, 4)
MOST_ROUNDS_AWAY = 4
"""With that of the jump. It gives three tries to come back, and time to mend all of a ship's shields."""
FLEET_REPAIR_DIE = Dice(1, 10)
SYSTEMS: tuple[System, ...] = ("shields", "engines", "crew", "torpedoes", "pulsars", "generator")
REPAIR_ORDER: tuple[System, ...] = ("crew", "generator", "shields", "pulsars", "torpedoes", "engines")
"""What is mended first when the player does not choose."""
