"""What a ship's fire would be worth from a place where it might be. The computer weighs moves by it."""

from dataclasses import dataclass, field, replace

from tablecam.games.starship_combat.combat.aiming import Aim
from tablecam.games.starship_combat.combat.shot import Volley, ways_to_fire
from tablecam.games.starship_combat.ship import RoundRecord, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS
from tablecam.geometry.plane import Pose
from tablecam.rules.caching import once_per_state

_WORTH_UNARMED = 10
"""An unarmed ship must still be beaten. It counts like one gun of 3D."""
_ON_THE_SLOWER_TRACK = 0.5
"""Hull and system damage do not add up, so harm to whichever has further to go may well be wasted."""


def best_volley(aim: Aim, gunners: int) -> Volley:
    return max(ways_to_fire(aim.volley(gunners, combined=True)), key=lambda volley: volley.mean_damage)


def harm_worth(state: Battle, target: Ship, damage: float, *, ion: bool) -> float:
    """The share of the target's firepower that this much damage goes towards silencing."""
    health = state.health(target)
    needed, by_the_other_track = health.to_knock_out(ion=ion), health.to_knock_out(ion=not ion)
    discount = _ON_THE_SLOWER_TRACK if needed > by_the_other_track else 1
    fresh_fighter = health.system_full if ion else health.hull_full - health.crippled_at
    needed += (target.fighters_left - 1) * fresh_fighter
    firepower = sum(target.gunners(gun) * gun.damage.mean for gun in target.weapons)
    return discount * min(1, damage / max(1, needed)) * (firepower + _WORTH_UNARMED)


@dataclass
class Forecast:
    state: Battle
    _worths: dict[tuple[str, int, str, int, int], float] = field(default_factory=dict)
    """By attacker, weapon, target, range band and actions: all that a volley depends on."""

    _bearing: dict[tuple[str, Pose, str, Pose], list[Aim]] = field(default_factory=dict)

    def best_round(self, ship: Ship, enemies: list[Ship], actions_before: int) -> tuple[float, int]:
        """The worth of its fire after so many other actions, and how many batteries to fire for that."""
        aims = [aim for enemy in enemies for aim in self._aims(ship, enemy)]
        choices = [(0.0, 0)]
        for count in range(1, min(len({aim.weapon_index for aim in aims}), MAX_ACTIONS - actions_before) + 1):
            by_weapon: dict[int, float] = {}
            for aim in aims:
                worth = self._worth(aim, actions_before + count)
                by_weapon[aim.weapon_index] = max(worth, by_weapon.get(aim.weapon_index, 0))
            choices.append((sum(sorted(by_weapon.values())[-count:]), count))
        return max(choices, key=lambda choice: choice[0])

    def _aims(self, ship: Ship, enemy: Ship) -> list[Aim]:
        """Of the weapons that bear."""
        key = (ship.id, ship.pose, enemy.id, enemy.pose)
        if key not in self._bearing:
            gap = self.state.range_between(ship, enemy)
            in_range = (index for index, weapon in enumerate(ship.weapons) if gap <= weapon.range.long)
            aims = (Aim(self.state, ship, enemy, index, gap) for index in in_range)
            self._bearing[key] = [aim for aim in aims if not any(aim.arc_objections())]
        return self._bearing[key]

    def _worth(self, aim: Aim, actions: int) -> float:
        key = (aim.attacker.id, aim.weapon_index, aim.target.id, aim.band, actions)
        if key not in self._worths:
            aim = replace(aim, attacker=aim.attacker.but(this_round=RoundRecord(declared=actions)))
            damage = best_volley(aim, aim.gunners_ready).mean_damage
            self._worths[key] = harm_worth(self.state, aim.target, damage, ion=aim.weapon.is_ion)
        return self._worths[key]


forecast = once_per_state(Forecast)
