"""Firing a weapon, from the command roll to the damage."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import Field

from tablecam.games.starship_combat.action_budget import after_skill_roll, untimely
from tablecam.games.starship_combat.codes import written
from tablecam.games.starship_combat.combat.aiming import Aim
from tablecam.games.starship_combat.combat.damage import damaged
from tablecam.games.starship_combat.combat.shot import Volley
from tablecam.games.starship_combat.ship import MAX_GUNNERS, MAX_WEAPONS, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Rule
from tablecam.rules.action import TargetAction
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

_FATES = {
    "crippled": "is crippled, beyond repair",
    "disabled": "is disabled, and troops can take it",
    "destroyed": "blows up",
}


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
        return after_skill_roll(ship.noting(fired=tuple(fired)))


def _record_harm(umpire: Umpire, aim: Aim, hit: Ship, points: int) -> None:
    before, after = aim.state.health(aim.target), aim.state.health(hit)
    what, left = ("system", after.system_left) if aim.weapon.is_ion else ("hull", after.hull_left)
    fate = _FATES.get(after.condition) if after.condition != before.condition else None
    fighters_lost = hit.fighters_lost - aim.target.fighters_lost
    what += f" damage and loses {counted(fighters_lost, 'fighter')}" if fighters_lost else " damage"
    umpire.record_damage(hit, points, what, left=None if fate or fighters_lost else left)
    if fate:
        umpire.record_loss(hit, fate)
