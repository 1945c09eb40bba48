"""Firing a volley. Its dice are rolled now, and its damage waits on the target until the round ends."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.hex_fleets import combat, tables
from tablecam.games.hex_fleets.state import FIRE, MOST_POINTS, Battle, Ship
from tablecam.games.hex_fleets.tables import Weapon
from tablecam.games.hex_fleets.turns import TURNS
from tablecam.rules.action import Action
from tablecam.rules.events import Actor, Attacked, Damaged
from tablecam.rules.legality import Objection
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire


class Fire(Action[Battle]):
    unit: Name
    target: Name
    weapon: Weapon
    mounts: int = Field(1, ge=1, le=MOST_POINTS)

    def objections(self, state: Battle) -> Iterator[Objection]:
        attacker, target = state.unit(self.unit), state.unit(self.target)
        yield from TURNS.out_of_turn(state, "", FIRE)
        if state.turn.phase == FIRE and state.is_done_firing(attacker.side):
            yield Objection(f"{attacker.side} is done firing this round.", TURNS.rule)
        if attacker.is_friend_of(target):
            yield Objection(f"{target.name} is on your own side.", combat.RULE)
        yield from combat.hindrances(state, attacker, target, self.weapon, self.mounts)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        attacker, target = state.unit(self.unit), state.unit(self.target)
        distance = umpire.settle_range(
            state.distance(attacker.position, target.position),
            state.distance_error(attacker.error, target.error),
            tables.BAND_LIMITS[self.weapon],
            state.length_unit,
        )
        target = combat.raise_shields(target, umpire)
        volley = combat.Volley(
            combat.band_at(self.weapon, distance), self.mounts, combat.shield_chance(target)
        )
        weapon = f"a {self.weapon}" if self.mounts == 1 else f"{self.mounts} {tables.MOUNTS[self.weapon]}"
        attack = Attacked(
            unit=Actor.of(attacker),
            target=Actor.of(target),
            weapon=weapon,
            chance=volley.any_hit,
            range=state.length_unit.show(distance),
        )
        umpire.record(attack)
        fired = (*attacker.fired, *[self.weapon] * self.mounts)
        return state.with_units(attacker.but(fired=fired), self._strike(volley, target, umpire))

    def _strike(self, volley: combat.Volley, target: Ship, umpire: Umpire) -> Ship:
        effects = []
        for number in range(1, self.mounts + 1):
            label = (
                f"{self.weapon.capitalize()} {number} of {self.mounts}{combat.zero_note(tables.ATTACK_DIE)}"
            )
            effects.append(volley.effect(umpire.roll(label, tables.ATTACK_DIE), bool(target.shields_up)))
        faces = [umpire.roll("Critical hit", tables.CRITICAL_DIE) for effect in effects if effect.is_critical]
        criticals = [tables.CRITICALS[face - 1] for face in faces]
        points = sum(effect.shield_damage for effect in effects)
        target = target.but(
            under_fire=True,
            shield_hits=target.shield_hits + points,
            criticals=(*target.criticals, *criticals),
        )
        if not points:
            umpire.say("It misses.")
            return target
        left = max(0, target.left("shields") - target.shield_hits)
        umpire.record(Damaged(unit=Actor.of(target), amount=points, what="shield damage", left=left))
        if criticals:
            hits = "critical hits" if len(criticals) > 1 else "critical hit"
            what = f"{hits} on the {', '.join(dict.fromkeys(criticals))}"
            if "hyperdrive" in criticals:
                what += ", and will explode when the round ends"
            umpire.record(Damaged(unit=Actor.of(target), amount=len(criticals), what=what))
        return target
