"""Laying a weapon on a target (arc, range band and scale), and firing it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import Field

from tablecam.games.starship_combat import turns
from tablecam.games.starship_combat.codes import NO_DICE, added, written
from tablecam.games.starship_combat.combat.shot import Shot, Volley
from tablecam.games.starship_combat.ship import BANDS, MAX_GUNNERS, MAX_WEAPONS, Ship, Weapon, damaged
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Rule
from tablecam.games.starship_combat.turns import action_penalty, actions_paid_for, unfit, untimely
from tablecam.geometry.hulls import off_bow_deg
from tablecam.rules.action import TargetAction
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Limit, Objection, Verdict, arc_objections, impossible, within
from tablecam.rules.state import bearing_error_deg, range_error
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

_SCALE_STEP = {"starfighter": 0, "capital": 1}
_FATES = {
    "crippled": "is crippled, beyond repair",
    "disabled": "is disabled, and troops can take it",
    "destroyed": "blows up",
}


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
            damage=self.state.roll(self.weapon.damage, against_smaller),
            evasion=self.state.roll(against_smaller),
            soak=self.state.roll(scale_dice if self.size_gap > 0 else NO_DICE),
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
        error_deg = bearing_error_deg(self.attacker, self.target)
        yield from arc_objections(outside_deg, error_deg, f"{arc} arc", Rule.ARCS)


class Fire(TargetAction[Battle, Ship]):
    """One action: some of one weapon's gunners fire at one target."""

    weapon: int = Field(0, ge=0, lt=MAX_WEAPONS)
    gunners: int = Field(1, ge=1, le=MAX_GUNNERS)
    combined: bool = True
    attack_dice: int = Field(0, ge=0, le=MAX_GUNNERS)
    attack_pips: int = Field(0, ge=0, le=MAX_GUNNERS)
    """With `attack_dice`, the part of the combined bonus that goes to the attack instead of the damage."""
    declare: int = Field(0, ge=0, le=MAX_ACTIONS)
    """The ship's actions this round, if it has yet to roll."""

    @classmethod
    def of(cls, aim: Aim, volley: Volley, declare: int = 0) -> "Fire":
        return cls(
            unit=aim.attacker.id,
            target=aim.target.id,
            weapon=aim.weapon_index,
            gunners=volley.gunners,
            combined=volley.command is not None,
            attack_dice=volley.to_attack.count,
            attack_pips=volley.to_attack.bonus,
            declare=declare,
        )

    def objections_for(self, state: Battle, attacker: Ship, target: Ship) -> Iterator[Objection]:
        if self.weapon >= len(attacker.weapons):
            yield impossible(f"{attacker.name} no longer has that weapon.", Rule.FIRING)
        if not state.share_a_map(attacker, target):
            yield impossible("The target must be another ship on the same map.", Rule.FIRING)
        aim = self._aim(state, attacker, target)
        volley = self._volley(aim)
        if min(volley.bonus.count - volley.to_attack.count, volley.bonus.bonus - volley.to_attack.bonus) < 0:
            reason = f"{self.gunners} gunners have only {written(volley.bonus)} to share."
            yield impossible(f"{reason} Give the attack less.", Rule.COMBINED_FIRE)
        yield from untimely(state, attacker)
        if attacker.is_friend_of(target):
            yield Objection(f"{target.name} is on the same side.", Rule.FIRING)
        if not aim.gunners_ready:
            yield Objection("These guns have fired this round.", Rule.FIRING)
        elif self.gunners > aim.gunners_ready:
            yield Objection(f"Only {counted(aim.gunners_ready, 'gunner')} can still fire.", Rule.FIRING)
        yield from aim.objections()

    def apply_to(self, state: Battle, attacker: Ship, target: Ship, umpire: Umpire) -> Battle:
        aim, unit = self._aim(state, attacker, target), state.length_unit
        aim = replace(aim, range=umpire.settle_range(aim.range, aim.error, aim.weapon.range.limits, unit))
        volley = self._volley(aim)
        weapon = f"{self.gunners} × {aim.weapon.kind}"
        umpire.record_attack(attacker, target, weapon, volley.harm_chance, unit.show(aim.range))
        points, is_one_shot = volley.fire(umpire)
        hit = damaged(state.house_rules, aim.target, points, ion=aim.weapon.is_ion, spreads=not is_one_shot)
        if points:
            _record_harm(umpire, aim, hit, points)
        return state.with_units(self._after_firing(aim.attacker), hit)

    def _aim(self, state: Battle, attacker: Ship, target: Ship) -> Aim:
        if self.declare and not attacker.this_round.has_rolled:
            attacker = attacker.noting(declared=self.declare)
        return Aim.of(state, attacker, target, self.weapon)

    def _volley(self, aim: Aim) -> Volley:
        to_attack = Dice(self.attack_dice, 6, self.attack_pips)
        return aim.volley(self.gunners, combined=self.combined, to_attack=to_attack)

    def _after_firing(self, ship: Ship) -> Ship:
        fired = [ship.this_round.shots_of(index) for index in range(len(ship.weapons))]
        fired[self.weapon] += self.gunners
        return turns.after_skill_roll(ship.noting(fired=tuple(fired)))


def _record_harm(umpire: Umpire, aim: Aim, hit: Ship, points: int) -> None:
    before, after = aim.state.health(aim.target), aim.state.health(hit)
    what, left = ("system", after.system_left) if aim.weapon.is_ion else ("hull", after.hull_left)
    fate = _FATES.get(after.condition) if after.condition != before.condition else None
    fighters_lost = hit.fighters_lost - aim.target.fighters_lost
    what += f" damage and loses {counted(fighters_lost, 'fighter')}" if fighters_lost else " damage"
    umpire.record_damage(hit, points, what, left=None if fate or fighters_lost else left)
    if fate:
        umpire.record_loss(hit, fate)
