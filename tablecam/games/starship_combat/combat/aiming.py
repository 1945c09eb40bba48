"""A weapon laid on a target: arc, range band, scale, and the dice that they add up to."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import shapely

from tablecam.games.starship_combat.action_budget import action_penalty, actions_paid_for, unfit
from tablecam.games.starship_combat.codes import NO_DICE, DiePool, total, written
from tablecam.games.starship_combat.combat.shot import Shot
from tablecam.games.starship_combat.ship import BANDS, Arc, Ship, Weapon
from tablecam.games.starship_combat.state import Battle
from tablecam.geometry.hulls import EPSILON, off_bow_deg, wedge
from tablecam.geometry.plane import Pose
from tablecam.rules import shapes
from tablecam.rules.dice import Dice
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.verdicts import Modifier, Verdict
from tablecam.rules.wording import counted

_ARC_AXIS_DEG = {"front": 0, "left": 90, "aft": 180, "right": -90}
_SCALE_STEP = {"starfighter": 0, "capital": 1}


@dataclass(frozen=True)
class Aim:
    state: Battle
    attacker: Ship
    target: Ship
    weapon_index: int
    range: float
    error: float = 0.0
    range_is_agreed: bool = False
    """Settled by a tape or a roll-off, so that `error` bears only on the arc."""

    @property
    def weapon(self) -> Weapon:
        return self.attacker.weapons[self.weapon_index]

    @property
    def gunners_ready(self) -> int:
        gunners, fired = (
            self.attacker.gunners(self.weapon),
            self.attacker.this_round.shots_of(self.weapon_index),
        )
        return max(0, min(gunners, gunners * self.state.house_rules.shots_per_round - fired))

    @property
    def band(self) -> int:
        """0, 1 or 2. A shot past long range, if the players allow it, counts as long."""
        return sum(self.range > limit + EPSILON for limit in self.weapon.range.limits[:-1])

    @cached_property
    def verdict(self) -> Verdict:
        """What damage, arc and range say, whoever's turn it is."""
        doubts = list(self._doubts())
        refusal = next((doubt for doubt in doubts if not doubt.allows), None)
        return refusal or next(
            iter(doubts), Verdict("yes", f"{BANDS[self.band].capitalize()} range.", "Firing")
        )

    @cached_property
    def shot(self) -> Shot:
        """One gunner's shot."""
        codes = [code for _, code, _ in self._attack_terms()]
        against_smaller = self._scale_dice if self._size_gap < 0 else NO_DICE
        return Shot(
            attack_dice=Dice(sum(code.count for code in codes), 6, sum(code.bonus for code in codes)),
            difficulty=self.state.house_rules.band_difficulties[self.band],
            damage_dice=total(self.weapon.damage, against_smaller),
            evasion_dice=against_smaller,
            soak_dice=self._scale_dice if self._size_gap > 0 else NO_DICE,
            wild=self.state.wild_die,
        )

    @property
    def command(self) -> DiePool:
        return self.state.roll(self.attacker.command, action_penalty(self.state, self.attacker))

    @property
    def modifiers(self) -> list[Modifier]:
        found = [
            Modifier(label, f"+{written(code)}" if code.count >= 0 else f"−{-code.count}D", rule)
            for label, code, rule in self._attack_terms()
            if code != NO_DICE
        ]
        found.append(Modifier(f"Difficulty, {BANDS[self.band]} range", str(self.shot.difficulty), "Firing"))
        scale = written(self._scale_dice)
        if self._size_gap > 0:
            found.append(Modifier("Larger target, damage", f"−{scale}", "Scale"))
        if self._size_gap < 0:
            found.append(Modifier("Smaller target, difficulty and damage", f"+{scale}", "Scale"))
        return found

    def drawn(self, tone: Tone) -> tuple[Shape, ...]:
        """The three range bands, with the one that counts picked out."""
        limits = self.weapon.range.limits
        outline = partial(reach_shape, self.state, self.attacker, self.weapon.arc)
        others = (outline(limit, "faint", "") for band, limit in enumerate(limits) if band != self.band)
        return (*others, outline(limits[self.band], tone, f"{BANDS[self.band]} {limits[self.band]:g}"))

    @property
    def _size_gap(self) -> int:
        return _SCALE_STEP[self.target.scale] - _SCALE_STEP[self.attacker.scale]

    @property
    def _scale_dice(self) -> Dice:
        return Dice(self.state.house_rules.scale_dice)

    def _attack_terms(self) -> Iterator[tuple[str, Dice, str]]:
        """Each label, code and rule of the attack roll."""
        ship = self.attacker
        yield "Gunnery", ship.gunnery, "Firing"
        yield "Fire control", self.weapon.fire_control, "Firing"
        yield (
            f"{counted(actions_paid_for(ship), 'action')} this round",
            action_penalty(self.state, ship),
            "Actions",
        )
        yield "Ionized", Dice(-ship.markers.ionized * self.state.house_rules.ionized_penalty), "Markers"
        if self._size_gap > 0:
            yield "Larger target, attack", self._scale_dice, "Scale"

    def _doubts(self) -> Iterator[Verdict]:
        if self.attacker.id == self.target.id:
            yield Verdict("no", "A ship cannot fire at itself.", "Firing")
        if objection := unfit(self.state, self.attacker):
            yield objection
        if self.state.health(self.target).condition == "destroyed":
            yield Verdict("no", f"{self.target.name} is destroyed already.", "Damage")
        yield from self._arc_doubts()
        show, limits = self.state.length_unit.show, self.weapon.range.limits
        near = [limit for limit in limits if abs(self.range - limit) < self.error]
        if near and not self.range_is_agreed:
            yield Verdict("close", f"The range is on the limit of {show(near[0])}.", "Firing")
        elif self.range > limits[-1] + EPSILON:
            yield Verdict("no", f"Out of range: it reaches {show(limits[-1])}.", "Firing")

    def _arc_doubts(self) -> Iterator[Verdict]:
        arc = self.weapon.arc
        if arc == "turret":
            return
        off_axis_deg = off_bow_deg(_axis(self.attacker, arc), self.state.hull(self.target))
        outside_deg = off_axis_deg - self.state.house_rules.arc_deg / 2
        error_deg = math.degrees(
            math.atan2(self.error, math.dist(self.attacker.position, self.target.position))
        )
        if abs(outside_deg) < error_deg:
            yield Verdict("close", f"On the edge of the {arc} arc, so it may fire.", "Arcs")
        elif outside_deg > EPSILON:
            yield Verdict("no", f"{self.target.name} is {outside_deg:.1f}° outside the {arc} arc.", "Arcs")


def reach_shape(state: Battle, ship: Ship, arc: Arc, reach: float, tone: Tone, label: str) -> Shape:
    """All that lies within `reach` of the hull and in the arc."""
    all_round = shapely.buffer(state.hull(ship), reach, quad_segs=16)
    if arc == "turret":
        return shapes.outline(all_round, tone, label)
    past_reach = 2 * (reach + sum(state.model_size(ship)))
    quarter = wedge(_axis(ship, arc), state.house_rules.arc_deg / 2, past_reach)
    return shapes.outline(all_round & quarter, tone, label)


def _axis(ship: Ship, arc: Arc) -> Pose:
    return Pose(ship.position, ship.heading + _ARC_AXIS_DEG[arc])
