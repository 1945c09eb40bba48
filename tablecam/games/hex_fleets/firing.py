"""Firing a volley. Its dice are rolled now, and its damage waits on the target until the round ends."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.hex_fleets import combat, tables
from tablecam.games.hex_fleets.state import FIRE, MOST_POINTS, Battle, Ship
from tablecam.games.hex_fleets.tables import Weapon
from tablecam.games.hex_fleets.turns import TURNS
from tablecam.rules.action import TargetAction
from tablecam.rules.legality import Objection
from tablecam.rules.umpire import Umpire


class Fire(TargetAction[Battle, Ship]):
    weapon: Weapon
    mounts: int = Field(1, ge=1, le=MOST_POINTS)

    def objections_for(self, state: Battle, attacker: Ship, target: Ship) -> Iterator[Objection]:
        yield from TURNS.out_of_turn(state, "", FIRE)
        if state.turn.phase == FIRE and state.is_done_firing(attacker.side):
            yield Objection(f"{attacker.side} is done firing this round.", TURNS.rule)
        if attacker.is_friend_of(target):
            yield Objection(f"{target.name} is on your own side.", combat.RULE)
        yield from combat.hindrances(state, attacker, target, self.weapon, self.mounts)

    def apply_to(self, state: Battle, attacker: Ship, target: Ship, umpire: Umpire) -> Battle:
        limits = tables.BAND_LIMITS[self.weapon]
        gap = state.range_limit(attacker, target, limits[-1], combat.RULE)
        distance = umpire.settle_range(gap.length, gap.error, limits, gap.unit)
        target = combat.raise_shields(target, umpire)
        volley = combat.Volley.at(target, self.weapon, distance, self.mounts)
        weapon = f"a {self.weapon}" if self.mounts == 1 else f"{self.mounts} {tables.MOUNTS[self.weapon]}"
        umpire.record_attack(attacker, target, weapon, volley.any_hit, gap.unit.show(distance))
        fired = (*attacker.fired, *[self.weapon] * self.mounts)
        return state.with_units(attacker.but(fired=fired), self._strike(volley, target, umpire))

    def _strike(self, volley: combat.Volley, target: Ship, umpire: Umpire) -> Ship:
        effects, note = [], combat.zero_note(tables.ATTACK_DIE)
        for number in range(1, self.mounts + 1):
            label = f"{self.weapon.capitalize()} {number} of {self.mounts}{note}"
            effects.append(volley.effect(umpire.roll(label, tables.ATTACK_DIE), bool(target.shields_up)))
        faces = [umpire.roll("Critical hit", tables.CRITICAL_DIE) for effect in effects if effect.is_critical]
        criticals = [tables.CRITICALS[face - 1] for face in faces]
        points = sum(effect.shield_damage for effect in effects)
        shield_hits, all_criticals = target.shield_hits + points, (*target.criticals, *criticals)
        target = target.but(under_fire=True, shield_hits=shield_hits, criticals=all_criticals)
        if not points:
            umpire.say("It misses.")
            return target
        umpire.record_damage(target, points, "shield damage", target.shields_after_hits)
        if criticals:
            hits = "critical hits" if len(criticals) > 1 else "critical hit"
            what = f"{hits} on the {', '.join(dict.fromkeys(criticals))}"
            if "hyperdrive" in criticals:
                what += ", and will explode when the round ends"
            umpire.record_damage(target, len(criticals), what)
        return target
