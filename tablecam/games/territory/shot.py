"""One attack, described: what this scenario adds to minifig combat."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tablecam.games.territory import building, command, sight
from tablecam.games.territory.state import Piece, Sight, Territory
from tablecam.games.territory.tables import Rule, Weapon
from tablecam.rules.legality import Limit, Objection, Verdict
from tablecam.rules.minifigs import Attack, SkillModifier
from tablecam.rules.state import range_error

_JUST_ARRIVED = SkillModifier("Target has just arrived", -1, Rule.DEPLOYMENT)


@dataclass(frozen=True)
class Shot:
    state: Territory
    attacker: Piece
    target: Piece
    weapon_index: int

    @property
    def weapon(self) -> Weapon:
        return self.attacker.weapons[self.weapon_index]

    @cached_property
    def range(self) -> float:
        return sight.gap(self.state, self.attacker, self.target)

    @cached_property
    def seen(self) -> Sight:
        return sight.sight(self.state, self.attacker, self.target)

    @cached_property
    def attack(self) -> Attack:
        return self.attack_if(self.seen)

    def attack_if(self, seen: Sight) -> Attack:
        state, modifiers = self.state, []
        if seen == "cover":
            modifiers.append(SkillModifier("Cover", state.cover_modifier, Rule.SIGHT))
        if building.is_short_of_a_hand(self.attacker, self.weapon):
            modifiers.append(SkillModifier("Radio in one hand", state.one_hand_modifier, Rule.ATTACKING))
        if state.is_deploying:
            modifiers.append(_JUST_ARRIVED)
        skill, armor = building.skill(state, self.attacker), building.profile(state, self.target).armor
        return Attack(skill, self.weapon, armor, tuple(modifiers), state.criticals)

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict.of(self.objections(), Rule.ATTACKING)

    def objections(self) -> Iterator[Objection]:
        """What range and sight say, whoever's turn it is."""
        state, attacker, target = self.state, self.attacker, self.target
        error, subject = range_error(attacker, target), f"from {attacker.name} to {target.name}"
        reach, unit = self.weapon.reach_studs, state.length_unit
        yield from Limit(self.range, error, reach, unit, Rule.ATTACKING, "Out of range", subject).objections()
        for piece in (attacker, target):
            if state.is_out(piece):
                yield Objection(f"{piece.name} is out of the fight.", Rule.ATTACKING)
            if vehicle := state.carrier(piece):
                yield Objection(f"{piece.name} is inside {vehicle.name}.", Rule.VEHICLES)
        if state.lacks_crew(attacker):
            yield Objection("No one is aboard to fire.", Rule.VEHICLES)
        needs_orders = not (state.fire_out_of_command or state.is_deploying)
        if needs_orders and not command.in_command(state, attacker):
            yield Objection(f"{attacker.name} is out of command.", Rule.COMMAND)
        if self.seen == "blocked":
            yield Objection("Sight is blocked.", Rule.SIGHT)


def shots(state: Territory, attacker: Piece, target: Piece) -> list[Shot]:
    return [Shot(state, attacker, target, index) for index in range(len(attacker.weapons))]


def best_shot(state: Territory, attacker: Piece, target: Piece) -> Shot | None:
    possible = [shot for shot in shots(state, attacker, target) if shot.verdict.allows]
    return max(possible, key=lambda shot: shot.attack.kill_chance, default=None)


def shots_left(state: Territory, attacker: Piece) -> Iterator[Shot]:
    """Each shot at an enemy that range and sight allow, with the weapons that it has yet to use."""
    for index in attacker.weapons_left:
        for enemy in sight.enemies_near(state, attacker, attacker.weapons[index].reach_studs):
            if (shot := Shot(state, attacker, enemy, index)).verdict.allows:
                yield shot
