"""The modifiers to an accuracy roll."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.steps import nearest, steps_between
from tablecam.games.deep_space.tables import Rule
from tablecam.geometry.plane import bearing_deg
from tablecam.rules.caching import once_per_state
from tablecam.rules.dice import Bonus

_INCHES_A_POINT_SLANTING = 24
_INCHES_A_POINT_CROSSING = 8
_MICROSCALE_ECM_AGAINST_MISSILES = -3


SENSORS = Bonus("Sensors", 1, Rule.SENSORS)


@dataclass(frozen=True)
class Sighting:
    """How a ship, with the help of its squadron, sees one target."""

    bonuses: tuple[Bonus, ...]
    sensors_used: tuple[str, ...] = ()
    pooled_bonus: int = 0
    """What pooling the squadron's sensors would add."""
    sensors_pooled: tuple[str, ...] = ()

    def plus(self, *bonuses: Bonus) -> Self:
        return replace(self, bonuses=(*self.bonuses, *bonuses))


def movement(state: Battle, attacker: Craft, target: Craft) -> Bonus:
    own_x, own_y = (0, 0) if state.options.own_velocity else attacker.velocity
    velocity = (target.velocity[0] - own_x, target.velocity[1] - own_y)
    speed = nearest(math.hypot(*velocity))
    if speed == 0:
        label = "Target stationary" if state.options.own_velocity else "No relative motion"
        return Bonus(label, 2, Rule.MOVEMENT)
    steps = steps_between(bearing_deg((0, 0), velocity), bearing_deg(target.position, attacker.position))
    label, value = (
        ("coming straight on", -1),
        ("closing at a slant", -(speed // _INCHES_A_POINT_SLANTING)),
        ("crossing", -(speed // _INCHES_A_POINT_CROSSING)),
        ("leaving at a slant", -(speed // _INCHES_A_POINT_SLANTING)),
        ("moving straight away", 2),
    )[steps]
    return Bonus(f"Target {label}, {speed} in a turn", value, Rule.MOVEMENT)


def jamming(state: Battle, target: Craft, *, against_missile: bool = False) -> Iterator[Bonus]:
    if target.has("ecm"):
        is_strong = against_missile and state.microscale
        yield Bonus("Target's ECM", _MICROSCALE_ECM_AGAINST_MISSILES if is_strong else -1, Rule.SENSORS)


def short_handed(attacker: Craft) -> Iterator[Bonus]:
    if attacker.crew_missing:
        yield Bonus(f"{attacker.crew_missing} crew missing", -attacker.crew_missing, Rule.CREW)


def has_sensors_for(craft: Craft, target: Craft) -> bool:
    return craft.has("sensors") and craft.this_turn.sensor_target in ("", target.id)


def squadron_of(state: Battle, craft: Craft) -> list[Craft]:
    """The ships that share their data with this one, itself first."""
    if not (craft.squadron and craft.has("comms")):
        return [craft]
    named = (other for other in state.units if other.squadron == craft.squadron and other.side == craft.side)
    linked = (other for other in named if other.map == craft.map and state.is_in_space(other))
    members = [other for other in linked if other.has("comms")][: tables.SQUADRON_SIZE]
    mates = [member for member in members if member.id != craft.id]
    return [craft, *mates] if len(mates) < len(members) else [craft]


@once_per_state
def sighting(state: Battle, attacker: Craft, target: Craft, *, use_sensors: bool = True) -> Sighting:
    """The movement and sensor modifiers of whichever member of the squadron has the best."""
    members = [member for member in squadron_of(state, attacker) if member.id != target.id] or [attacker]
    sensing = tuple(member.id for member in members if use_sensors and has_sensors_for(member, target))
    views = ((member, movement(state, member, target)) for member in members)
    spotter, motion = max(views, key=lambda view: view[1].value + (view[0].id in sensing))
    used = (spotter.id,) if spotter.id in sensing else ()
    bonuses = [motion, SENSORS] if used else [motion]
    if spotter.id != attacker.id:
        bonuses = [Bonus(f"{b.label} (from {spotter.name})", b.value, Rule.SQUADRONS) for b in bonuses]
    return Sighting(tuple(bonuses), used, len(sensing) - len(used), sensing)
