"""Firing a weapon, from the command roll to the damage."""

from dataclasses import replace

from pydantic import Field

from tablecam.errors import InputError
from tablecam.games.starship_combat.action_budget import after_skill_roll, declaring, out_of_turn
from tablecam.games.starship_combat.codes import written
from tablecam.games.starship_combat.combat.aiming import Aim
from tablecam.games.starship_combat.combat.damage import damaged
from tablecam.games.starship_combat.outcome import ended_if_decided
from tablecam.games.starship_combat.ship import MAX_GUNNERS, MAX_WEAPONS, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.state import Name, range_error
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Verdict, enforce
from tablecam.rules.wording import counted

_FATES = {
    "crippled": "is crippled, beyond repair. Time for the escape pods.",
    "disabled": "is disabled, and troops can take it.",
    "destroyed": "blows up.",
}


class Fire(Action[Battle]):
    """One action: some of one weapon's gunners fire at one target."""

    unit: Name
    target: Name
    weapon: int = Field(0, ge=0, lt=MAX_WEAPONS)
    gunners: int = Field(1, ge=1, le=MAX_GUNNERS)
    combined: bool = True
    attack_dice: int = Field(0, ge=0, le=MAX_GUNNERS)
    attack_pips: int = Field(0, ge=0, le=MAX_GUNNERS)
    """With `attack_dice`, the part of the combined bonus that goes to the attack instead of the damage."""
    declare: int = Field(0, ge=0, le=MAX_ACTIONS)
    """The ship's actions this round, if it has yet to roll."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        aim = self._aim(state, umpire)
        enforce(umpire, objection_in_play(aim, self.gunners), aim.verdict)
        umpire.say(
            f"{aim.attacker.name} fires {self.gunners} × {aim.weapon.kind} at {aim.target.name}, "
            f"{state.length_unit.show(aim.range)} away."
        )
        as_one = self.combined and self.gunners > 1 and self._command_passes(aim, umpire)
        if as_one:
            bonus = state.house_rules.combined_bonus(self.gunners)
            points = aim.shot.combined(bonus, Dice(self.attack_dice, 6, self.attack_pips)).fire(umpire)
        else:
            points = aim.shot.fire_singly(umpire, self.gunners)
        state = state.with_units(self._after_firing(aim.attacker))
        if points is None:
            return state
        spreads = not as_one and self.gunners > 1
        hit = damaged(state.house_rules, aim.target, points, ion=aim.weapon.is_ion, spreads=spreads)
        _report(umpire, aim, hit, points)
        return ended_if_decided(state.with_units(hit), umpire)

    def _aim(self, state: Battle, umpire: Umpire) -> Aim:
        attacker, target = state.unit(self.unit), state.unit(self.target)
        if self.weapon >= len(attacker.weapons):
            raise RefusedError(f"{attacker.name} no longer has that weapon.")
        if attacker.id == target.id or attacker.map != target.map:
            raise RefusedError("The target must be another ship on the same map.")
        if self.declare and not attacker.this_round.has_rolled:
            attacker = declaring(attacker, self.declare)
        aim = aim_at(state, attacker, target, self.weapon)
        if not aim.verdict.allows:
            return aim
        settled = umpire.settle_range(aim.range, aim.error, aim.weapon.range.limits, state.length_unit)
        return replace(aim, range=settled, range_is_agreed=True)

    def _command_passes(self, aim: Aim, umpire: Umpire) -> bool:
        house = aim.state.house_rules
        bonus, difficulty = house.combined_bonus(self.gunners), house.command_difficulty(self.gunners)
        if self.attack_dice > bonus.count or self.attack_pips > bonus.bonus:
            raise InputError(
                f"{self.gunners} gunners have only {written(bonus)} to share. Give the attack less."
            )
        rolled = aim.command.make(umpire, f"Command, need {difficulty}+")
        outcome = f"they fire as one, +{written(bonus)}" if rolled >= difficulty else "they fire singly"
        umpire.say(f"Command {rolled} against {difficulty}: {outcome}.")
        return rolled >= difficulty

    def _after_firing(self, ship: Ship) -> Ship:
        fired = [ship.this_round.shots_of(index) for index in range(len(ship.weapons))]
        fired[self.weapon] += self.gunners
        return after_skill_roll(ship.but(this_round=ship.this_round.but(fired=tuple(fired))))


def aim_at(state: Battle, attacker: Ship, target: Ship, weapon_index: int) -> Aim:
    gap = state.range_between(attacker, target)
    return Aim(state, attacker, target, weapon_index, gap, range_error(attacker, target))


def objection_in_play(aim: Aim, gunners: int) -> Verdict | None:
    """Why the shot may not be fired at this point of the battle, wherever the ships are."""
    if objection := out_of_turn(aim.state, aim.attacker):
        return objection
    if aim.attacker.side and aim.attacker.side == aim.target.side:
        return Verdict("no", f"{aim.target.name} is on the same side.", "Firing")
    if not aim.gunners_ready:
        return Verdict("no", "These guns have fired this round.", "Firing")
    if gunners > aim.gunners_ready:
        return Verdict("no", f"Only {counted(aim.gunners_ready, 'gunner')} can still fire.", "Firing")
    return None


def _report(umpire: Umpire, aim: Aim, hit: Ship, points: int) -> None:
    before, after = aim.state.health(aim.target), aim.state.health(hit)
    kind, left = ("system", after.system_left) if aim.weapon.is_ion else ("hull", after.hull_left)
    if lost := hit.fighters_lost - aim.target.fighters_lost:
        umpire.say(f"{hit.name} takes {points} {kind} damage and loses {counted(lost, 'fighter')}.")
    else:
        umpire.say(f"{hit.name} takes {points} {kind} damage, with {left} left.")
    if after.condition != before.condition and after.condition in _FATES:
        umpire.say(f"{hit.name} {_FATES[after.condition]}")
