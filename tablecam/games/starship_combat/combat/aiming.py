"""A weapon laid on a target: arc, range band, scale, and the dice that they add up to."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tablecam.games.starship_combat.action_budget import action_penalty, actions_paid_for, unfit
from tablecam.games.starship_combat.codes import NO_DICE, added, total
from tablecam.games.starship_combat.combat.shot import Shot, Volley
from tablecam.games.starship_combat.ship import BANDS, Ship, Weapon
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import Rule
from tablecam.geometry.hulls import off_bow_deg
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Limit, Objection, Verdict, arc_objections, within
from tablecam.rules.state import range_error
from tablecam.rules.wording import counted

_SCALE_STEP = {"starfighter": 0, "capital": 1}


@dataclass(frozen=True)
class Aim:
    state: Battle
    attacker: Ship
    target: Ship
    weapon_index: int
    range: float

    @classmethod
    def of(cls, state: Battle, attacker: Ship, target: Ship, weapon_index: int) -> "Aim":
        return cls(state, attacker, target, weapon_index, state.range_between(attacker, target))

    @property
    def weapon(self) -> Weapon:
        return self.attacker.weapons[self.weapon_index]

    @property
    def error(self) -> float:
        return range_error(self.attacker, self.target)

    @property
    def gunners_ready(self) -> int:
        return self.state.gunners_ready(self.attacker, self.weapon_index)

    @property
    def band(self) -> int:
        """0, 1 or 2. A shot past long range, if the players allow it, counts as long."""
        return sum(within(self.range, 0, limit) == "no" for limit in self.weapon.range.limits[:-1])

    @property
    def size_gap(self) -> int:
        """1 against a larger target, -1 against a smaller one."""
        return _SCALE_STEP[self.target.scale] - _SCALE_STEP[self.attacker.scale]

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict.of(self.objections(), Rule.FIRING)

    def objections(self) -> Iterator[Objection]:
        """What damage, arc and range say, whoever's turn it is."""
        if self.attacker.id == self.target.id:
            yield Objection("A ship cannot fire at itself.", Rule.FIRING)
        yield from unfit(self.state, self.attacker)
        if not self.state.is_in_play(self.target):
            condition = self.state.health(self.target).condition
            yield Objection(f"{self.target.name} is {condition} already.", Rule.DAMAGE)
        yield from self.arc_objections()
        *inner_limits, longest = self.weapon.range.limits
        unit = self.state.length_unit
        yield from Limit(self.range, self.error, longest, unit, Rule.FIRING, "Out of range").objections()
        for band, limit in zip(BANDS, inner_limits, strict=False):
            if within(self.range, self.error, limit) == "close":
                yield Objection(f"Too close to call: on the edge of {band} range.", Rule.FIRING, "close")

    @cached_property
    def shot(self) -> Shot:
        """One gunner's shot."""
        scale_dice = Dice(self.state.house_rules.scale_dice)
        against_smaller = scale_dice if self.size_gap < 0 else NO_DICE
        return Shot(
            attack_dice=added(*(code for _, code, _ in self.attack_terms())),
            difficulty=self.state.house_rules.band_difficulties[self.band],
            damage_dice=total(self.weapon.damage, against_smaller),
            evasion_dice=against_smaller,
            soak_dice=scale_dice if self.size_gap > 0 else NO_DICE,
            wild=self.state.wild_die,
        )

    def volley(self, gunners: int, *, combined: bool, to_attack: Dice = NO_DICE) -> Volley:
        if not combined or gunners == 1:
            return Volley(self.shot, gunners)
        house = self.state.house_rules
        command = self.state.roll(self.attacker.command, action_penalty(self.state, self.attacker))
        difficulty, bonus = house.command_difficulty(gunners), house.combined_bonus(gunners)
        return Volley(self.shot, gunners, command, difficulty, bonus, to_attack)

    def attack_terms(self) -> Iterator[tuple[str, Dice, Rule]]:
        """Each label, code and rule of the attack roll."""
        ship, house = self.attacker, self.state.house_rules
        yield "Gunnery", ship.gunnery, Rule.FIRING
        yield "Fire control", self.weapon.fire_control, Rule.FIRING
        actions = counted(actions_paid_for(ship), "action")
        yield f"{actions} this round", action_penalty(self.state, ship), Rule.ACTIONS
        yield "Ionized", Dice(-ship.markers.ionized * house.ionized_penalty), Rule.MARKERS
        if self.size_gap > 0:
            yield "Larger target, attack", Dice(house.scale_dice), Rule.SCALE

    def arc_objections(self) -> Iterator[Objection]:
        if (arc := self.weapon.arc) == "turret":
            return
        off_axis_deg = off_bow_deg(self.attacker.axis_of(arc), self.state.hull(self.target))
        outside_deg = off_axis_deg - self.state.house_rules.arc_deg / 2
        between_centres = math.dist(self.attacker.position, self.target.position)
        error_deg = math.degrees(math.atan2(self.error, between_centres))
        yield from arc_objections(outside_deg, error_deg, f"{arc} arc", Rule.ARCS)
