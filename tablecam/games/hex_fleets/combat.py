"""Shields, volleys and critical hits. `Volley.effect` serves both the odds and the dice."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from tablecam.games.hex_fleets import tables
from tablecam.games.hex_fleets.state import Battle, Ship
from tablecam.games.hex_fleets.tables import BAND_LIMITS, BANDS, CLASSES, MOUNTS, Band, Weapon
from tablecam.geometry.plane import Point, Pose
from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.legality import Objection, allow, arc_objections, impossible
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

RULE = "Weapons"

_FACES = range(tables.ATTACK_DIE.lowest, tables.ATTACK_DIE.highest + 1)


def shield_chance(ship: Ship) -> float:
    """The chance that the shields are up for this round's fire."""
    if ship.shields_up is not None:
        return float(ship.shields_up)
    return min(1.0, ship.left("shields") / CLASSES[ship.kind].shields) if ship.generator else 0.0


def raise_shields(ship: Ship, umpire: Umpire) -> Ship:
    """Roll once a round. A foregone result is not rolled."""
    if (chance := shield_chance(ship)) in (0, 1):
        return ship.but(shields_up=bool(chance))
    points, die = ship.left("shields"), Dice(1, CLASSES[ship.kind].shields)
    roll = umpire.roll(f"{ship.name}'s shields, {points} or less{zero_note(die)}", die)
    umpire.say(f"{ship.name}'s shields {'go up' if roll <= points else 'stay down'} ({roll}).")
    return ship.but(shields_up=roll <= points)


def zero_note(dice: Dice) -> str:
    return " (a 0 is 10)" if dice.sides == 10 else ""


def fires_ahead_only(ship: Ship, weapon: Weapon) -> bool:
    return weapon == "torpedo" or ship.kind == "fighter"


def outside_arc_deg(state: Battle, ship: Ship, weapon: Weapon, pose: Pose, target: Point) -> float:
    """0 if the weapon bears on the target, with the ship at that pose."""
    if not fires_ahead_only(ship, weapon) or state.in_one_hex(pose.at, target):
        return 0
    return max(0, abs(state.off_bow_deg(pose, target)) - tables.FRONT_HALF_ANGLE_DEG)


def band_at(weapon: Weapon, distance: float) -> Band:
    """An overruled shot from out of range counts as a long one."""
    bands = (band for band, limit in zip(BANDS, BAND_LIMITS[weapon], strict=True) if distance <= limit)
    return next(bands, BANDS[-1])


class Effect(NamedTuple):
    shield_damage: int = 0
    is_critical: bool = False


@dataclass(frozen=True)
class Volley:
    """Some mounts of one weapon, fired at one range. Each rolls its own die."""

    band: Band
    mounts: int
    shield_chance: float

    @classmethod
    def at(cls, target: Ship, weapon: Weapon, distance: float, mounts: int) -> Self:
        return cls(band_at(weapon, distance), mounts, shield_chance(target))

    def effect(self, face: int, shields_up: bool) -> Effect:
        hits = tables.LOWEST_HIT <= face <= self.band.highest_hit
        if face == tables.CRITICAL_FACE or (hits and not shields_up):
            return Effect(tables.CRITICAL_SHIELD_DAMAGE, is_critical=True)
        return Effect(self.band.shield_damage if hits else 0)

    @property
    def hit(self) -> float:
        return sum(self.effect(face, True).shield_damage > 0 for face in _FACES) / len(_FACES)

    @property
    def any_hit(self) -> float:
        return 1 - (1 - self.hit) ** self.mounts

    @property
    def critical(self) -> float:
        return sum(chance * self._critical(up) for chance, up in self._shield_states)

    @property
    def explode(self) -> float:
        fatal = tables.CRITICALS.count("hyperdrive") / len(tables.CRITICALS)
        survivals = ((chance, 1 - self._critical(up) * fatal) for chance, up in self._shield_states)
        return sum(chance * (1 - of_one_shot**self.mounts) for chance, of_one_shot in survivals)

    def worth(self, target: Ship) -> float:
        """An explosion outweighs any shield damage, which only breaks ties."""
        shield_damage = self.mounts * self.hit * self.band.shield_damage
        return 0 if target.is_doomed else self.explode + shield_damage / 1000

    @cached_property
    def shield_damage(self) -> Distribution:
        by_state = ((chance, self._one_mounts_damage(up)) for chance, up in self._shield_states)
        return Distribution.mixture((chance, damage.times(self.mounts)) for chance, damage in by_state)

    @property
    def _shield_states(self) -> list[tuple[float, bool]]:
        return [(self.shield_chance, True), (1 - self.shield_chance, False)]

    def _critical(self, shields_up: bool) -> float:
        return sum(self.effect(face, shields_up).is_critical for face in _FACES) / len(_FACES)

    def _one_mounts_damage(self, shields_up: bool) -> Distribution:
        damages = (self.effect(face, shields_up).shield_damage for face in _FACES)
        return Distribution.mixture((1 / len(_FACES), Distribution.constant(points)) for points in damages)


def hindrances(
    state: Battle, attacker: Ship, target: Ship, weapon: Weapon, mounts: int
) -> Iterator[Objection]:
    """What stands in the way of a volley, whatever the phase."""
    if attacker.id == target.id:
        yield impossible("A ship cannot fire at itself.", RULE)
    ready = attacker.mounts_ready(weapon)
    if not attacker.left(MOUNTS[weapon]):
        yield Objection(f"{attacker.name} has no {MOUNTS[weapon]}.", RULE)
    elif not ready:
        yield Objection(f"{attacker.name} has fired its {MOUNTS[weapon]} this round.", RULE)
    elif mounts > ready:
        yield Objection(f"{attacker.name} has only {counted(ready, f'{weapon} mount')} to fire.", RULE)
    if attacker.returned:
        yield Objection(f"{attacker.name} came back from hyperspace this round.", "Hyperdrive")
    for ship in (attacker, target):
        if ship.is_away:
            yield Objection(f"{ship.name} is not on the table.", RULE)
    *inner_edges, furthest = (state.range_limit(attacker, target, most, RULE) for most in BAND_LIMITS[weapon])
    yield from furthest.objections()
    outside_deg = outside_arc_deg(state, attacker, weapon, attacker.pose, target.position)
    yield from arc_objections(outside_deg, 0, "front arc", RULE)
    for edge in inner_edges:
        if edge.answer == "close":
            yield Objection(f"At the edge of a range band, {edge.unit.show(edge.most)}.", RULE, "close")


def can_fire_at(state: Battle, attacker: Ship, target: Ship) -> bool:
    ready = (weapon for weapon in MOUNTS if attacker.mounts_ready(weapon))
    return any(allow(hindrances(state, attacker, target, weapon, 1)) for weapon in ready)


def has_a_shot(state: Battle, ship: Ship) -> bool:
    is_armed = ship.is_present and any(map(ship.mounts_ready, MOUNTS))
    return is_armed and any(can_fire_at(state, ship, target) for target in state.enemies_of(ship))


def is_threatened(state: Battle, ship: Ship) -> bool:
    return ship.is_present and any(can_fire_at(state, enemy, ship) for enemy in state.enemies_of(ship))


def take_hits(ship: Ship, umpire: Umpire) -> Ship:
    """The round's fire takes effect."""
    if ship.is_doomed:
        umpire.record_loss(ship, "explodes")
        return ship.but(exploded=True)
    for system in ship.criticals:
        if system != "hyperdrive":
            ship = ship.changed_by(system, -1)
    return ship.changed_by("shields", -ship.shield_hits)
