"""Shields, volleys and critical hits. `Volley.effect` serves both the odds and the dice."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pydantic import Field

from tablecam.games.hex_fleets import tables
from tablecam.games.hex_fleets.state import FIRE, MOST_POINTS, Battle, Ship
from tablecam.games.hex_fleets.tables import BAND_LIMITS, BANDS, CLASSES, MOUNTS, Band, Critical, Weapon
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Verdict, enforce
from tablecam.rules.wording import counted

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


def band_at(weapon: Weapon, distance: float) -> Band | None:
    return next(
        (band for band, limit in zip(BANDS, BAND_LIMITS[weapon], strict=True) if distance <= limit), None
    )


class Effect(NamedTuple):
    shield_damage: int = 0
    is_critical: bool = False


@dataclass(frozen=True)
class Volley:
    """Some mounts of one weapon, fired at one range. Each rolls its own die."""

    band: Band
    mounts: int
    shield_chance: float

    def effect(self, face: int, shields_up: bool) -> Effect:
        hits = tables.LOWEST_HIT <= face <= self.band.highest_hit
        if face == tables.CRITICAL_FACE or (hits and not shields_up):
            return Effect(tables.CRITICAL_SHIELD_DAMAGE, is_critical=True)
        return Effect(self.band.shield_damage if hits else 0)

    @property
    def hit(self) -> float:
        return sum(self.effect(face, True).shield_damage > 0 for face in _FACES) / len(_FACES)

    @property
    def critical(self) -> float:
        return sum(chance * self._critical(up) for chance, up in self._shield_states)

    @property
    def explode(self) -> float:
        fatal = tables.CRITICALS.count("hyperdrive") / len(tables.CRITICALS)
        return sum(
            chance * (1 - (1 - self._critical(up) * fatal) ** self.mounts)
            for chance, up in self._shield_states
        )

    @cached_property
    def shield_damage(self) -> Distribution:
        return Distribution.mixture(
            (chance, self._one_mounts_damage(up).times(self.mounts)) for chance, up in self._shield_states
        )

    @property
    def _shield_states(self) -> list[tuple[float, bool]]:
        return [(self.shield_chance, True), (1 - self.shield_chance, False)]

    def _critical(self, shields_up: bool) -> float:
        return sum(self.effect(face, shields_up).is_critical for face in _FACES) / len(_FACES)

    def _one_mounts_damage(self, shields_up: bool) -> Distribution:
        damages = (self.effect(face, shields_up).shield_damage for face in _FACES)
        return Distribution.mixture((1 / len(_FACES), Distribution.constant(points)) for points in damages)


def mount_veto(attacker: Ship, weapon: Weapon, mounts: int) -> Verdict | None:
    """Why the attacker cannot fire that many mounts at anyone."""
    ready = attacker.mounts_ready(weapon)
    if not attacker.left(MOUNTS[weapon]):
        return Verdict("no", f"{attacker.name} has no {MOUNTS[weapon]}.", "Weapons")
    if not ready:
        return Verdict("no", f"{attacker.name} has fired its {MOUNTS[weapon]} this round.", "Weapons")
    if mounts > ready:
        return Verdict(
            "no", f"{attacker.name} has only {counted(ready, f'{weapon} mount')} to fire.", "Weapons"
        )
    if attacker.returned:
        return Verdict("no", f"{attacker.name} came back from hyperspace this round.", "Hyperdrive")
    return None


def aim_veto(state: Battle, attacker: Ship, target: Ship, weapon: Weapon) -> Verdict | None:
    """Why the weapon cannot bear on this target, range apart."""
    if absent := next((ship for ship in (attacker, target) if ship.is_away), None):
        return Verdict("no", f"{absent.name} is not on the table.", "Weapons")
    if attacker.id == target.id:
        return Verdict("no", "A ship cannot fire at itself.", "Weapons")
    if fires_ahead_only(attacker, weapon) and not state.in_one_hex(attacker.position, target.position):
        off_bow_deg = abs(state.off_bow_deg(attacker.pose, target.position))
        if off_bow_deg > tables.FRONT_HALF_ANGLE_DEG:
            reason = f"{target.name} is {off_bow_deg:.0f}° off the bow, and these fire to the front only."
            return Verdict("no", reason, "Weapons")
    return None


def range_veto(weapon: Weapon, distance: float) -> Verdict | None:
    if band_at(weapon, distance):
        return None
    return Verdict("no", f"Out of range: a {weapon} reaches {BAND_LIMITS[weapon][-1]} hexes.", "Weapons")


def turn_veto(state: Battle, attacker: Ship, target: Ship) -> Verdict | None:
    if attacker.is_friend_of(target):
        return Verdict("no", f"{target.name} is on your own side.", "Weapons")
    if state.turn.phase != FIRE:
        return Verdict("no", "Fire comes once every side has moved.", "The round")
    if attacker.side in state.done_firing:
        return Verdict("no", f"{attacker.side} is done firing this round.", "The round")
    return None


def targets_of(state: Battle, attacker: Ship) -> list[Ship]:
    """The enemies that it could fire something at, if it were time to."""
    if not attacker.is_present:
        return []
    weapons = [weapon for weapon in MOUNTS if not mount_veto(attacker, weapon, 1)]
    return [
        target
        for target in state.enemies_of(attacker)
        if any(
            band_at(weapon, state.distance(attacker.position, target.position))
            and not aim_veto(state, attacker, target, weapon)
            for weapon in weapons
        )
    ]


class Fire(Action[Battle]):
    """Roll a volley now. Its damage waits on the target until the round ends."""

    unit: Name
    target: Name
    weapon: Weapon
    mounts: int = Field(1, ge=1, le=MOST_POINTS)

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        attacker, target = state.unit(self.unit), state.unit(self.target)
        if attacker.id == target.id:
            raise RefusedError("A ship cannot fire at itself.")
        enforce(
            umpire,
            turn_veto(state, attacker, target),
            mount_veto(attacker, self.weapon, self.mounts),
            aim_veto(state, attacker, target, self.weapon),
        )
        distance = umpire.settle_range(
            state.distance(attacker.position, target.position),
            state.distance_error(attacker.error, target.error),
            BAND_LIMITS[self.weapon],
            state.length_unit,
        )
        enforce(umpire, range_veto(self.weapon, distance))
        target = raise_shields(target, umpire)
        volley = Volley(band_at(self.weapon, distance) or BANDS[-1], self.mounts, shield_chance(target))
        umpire.say(
            f"{attacker.name} fires {self.mounts} × {self.weapon} at {target.name}, {volley.band.name} range."
        )
        fired = (*attacker.fired, *[self.weapon] * self.mounts)
        return state.with_units(attacker.but(fired=fired), self._strike(volley, target, umpire))

    def _strike(self, volley: Volley, target: Ship, umpire: Umpire) -> Ship:
        label = f"{self.weapon.capitalize()} {{}} of {self.mounts}{zero_note(tables.ATTACK_DIE)}"
        faces = [umpire.roll(label.format(number + 1), tables.ATTACK_DIE) for number in range(self.mounts)]
        effects = [volley.effect(face, bool(target.shields_up)) for face in faces]
        criticals = [_roll_critical(umpire) for effect in effects if effect.is_critical]
        points = sum(effect.shield_damage for effect in effects)
        hits = sum(effect.shield_damage > 0 for effect in effects)
        umpire.say(f"{hits} of {self.mounts} hit: {describe_hits(points, criticals)}." if hits else "No hit.")
        return target.but(
            under_fire=True,
            shield_hits=target.shield_hits + points,
            criticals=(*target.criticals, *criticals),
        )


def _roll_critical(umpire: Umpire) -> Critical:
    return tables.CRITICALS[umpire.roll("Critical hit", tables.CRITICAL_DIE) - 1]


def describe_hits(shield_points: int, criticals: Sequence[Critical]) -> str:
    named = (
        f"critical on the {hit}" + (" (it will explode)" if hit == "hyperdrive" else "") for hit in criticals
    )
    return ", ".join([f"shields −{shield_points}", *named])


def take_hits(ship: Ship, umpire: Umpire) -> Ship:
    """The round's fire takes effect."""
    if ship.is_doomed:
        umpire.say(f"{ship.name} explodes.")
        return ship.but(exploded=True)
    if ship.shield_hits or ship.criticals:
        umpire.say(f"{ship.name}: {describe_hits(ship.shield_hits, ship.criticals)}.")
    for system in ship.criticals:
        if system != "hyperdrive":
            ship = ship.changed_by(system, -1)
    return ship.changed_by("shields", -ship.shield_hits)
