"""Attacks: what this scenario adds to minifig combat."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import Field

from tablecam.games.territory import building, command, movement, sight, turns, vehicles
from tablecam.games.territory.ranges import RangeCheck
from tablecam.games.territory.state import MAX_WEAPONS, Piece, Sight, Territory
from tablecam.games.territory.tables import STUDS_PER_INCH, Weapon
from tablecam.rules import shapes
from tablecam.rules.action import Action, AnyAction
from tablecam.rules.dice import Dice
from tablecam.rules.minifigs import Attack, SkillModifier
from tablecam.rules.state import Name, range_error
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Odds, Verdict, enforce
from tablecam.rules.views import Offer

RULE = "Attacking"
ARRIVAL_MODIFIER = SkillModifier("Target has just arrived", -1, "Deployment")


def reach(weapon: Weapon) -> float:
    return weapon.reach_inches * STUDS_PER_INCH


def skill(state: Territory, piece: Piece) -> Dice:
    """A vehicle shoots with the Skill of a pilot aboard, if that is better than its own."""
    pilots = [rider for rider in state.passengers(piece) if rider.kind == "pilot"]
    skills = (building.profile(state, each).skill for each in (piece, *pilots))
    return max(skills, key=lambda dice: dice.lowest + dice.highest)


def weapons_left(piece: Piece) -> list[int]:
    """A figure attacks once a turn, and a vehicle once with each weapon."""
    if piece.spent or (piece.fired and not piece.is_vehicle):
        return []
    return [index for index in range(len(piece.weapons)) if index not in piece.fired]


@dataclass(frozen=True)
class Shot:
    state: Territory
    attacker: Piece
    target: Piece
    weapon_index: int
    on_arrival: bool = False

    @classmethod
    def ordered(
        cls, state: Territory, unit: str, target: str, weapon: int, *, on_arrival: bool = False
    ) -> "Shot":
        """The shot that an action names, unless it is impossible."""
        shot = cls(state, state.unit(unit), state.unit(target), weapon, on_arrival)
        if weapon >= len(shot.attacker.weapons):
            raise RefusedError(f"{shot.attacker.name} has no such weapon.")
        for piece in (shot.attacker, shot.target):
            if not state.is_fielded(piece):
                raise RefusedError(f"{piece.name} is not standing on the field.")
        if shot.attacker.id == shot.target.id:
            raise RefusedError("Choose another unit as the target.")
        return shot

    @property
    def weapon(self) -> Weapon:
        return self.attacker.weapons[self.weapon_index]

    @cached_property
    def range(self) -> float:
        return sight.gap(self.state, self.attacker, self.target)

    @cached_property
    def seen(self) -> Sight:
        return sight.sight(self.state, self.attacker, self.target)

    @property
    def attack(self) -> Attack:
        armor = building.profile(self.state, self.target).armor
        attacker_skill = skill(self.state, self.attacker)
        return Attack(attacker_skill, self.weapon, armor, tuple(self._modifiers()), self.state.criticals)

    @cached_property
    def verdict(self) -> Verdict:
        """Whether range and sight allow it, whoever's turn it is."""
        in_range = self._range_check.verdict
        return (self._obstacle() or in_range) if in_range.allows else in_range

    def odds(self, fire: AnyAction | None = None, objection: Verdict | None = None) -> Odds:
        """The chances stay on show under an `objection` about the turn, to help in planning."""
        odds = self.attack.odds(self.verdict, "Destroy" if self.target.is_vehicle else "Kill")
        ring = sight.within(self.state, self.attacker, reach(self.weapon))
        verb = "Fire" if self.weapon.range_inches else "Strike"
        return replace(
            odds,
            verdict=(objection or self.verdict) if self.verdict.allows else self.verdict,
            shapes=(shapes.outline(ring, self.verdict.tone, dashed=True),),
            fire=Offer(verb, fire, rank="main", rolls_dice=True, asks_first=False) if fire else None,
            facts={**odds.facts, "range": self.range, "sight": self.seen},
        )

    def resolve(self, umpire: Umpire) -> Territory:
        state, target = self.state, self.target
        enforce(umpire, self._obstacle())
        self._range_check.enforce(umpire)
        if not self.attack.resolve(umpire, self.attacker.name, target.name).kills:
            return state
        umpire.say(f"{target.name} is {'destroyed' if target.is_vehicle else 'killed'}.")
        state = vehicles.emptied(state, target, umpire).with_units(target.raised_to(0).but(dead=True))
        if target.kind == "officer" and not command.officers(state, target.side):
            umpire.say(f"With no officer, {target.side} holds position.")
        return turns.ended_if_one_stands(state, umpire)

    def _modifiers(self) -> Iterator[SkillModifier]:
        if self.seen == "cover":
            yield SkillModifier("Cover", self.state.cover_modifier, sight.RULE)
        if building.is_short_of_a_hand(self.attacker, self.weapon):
            yield SkillModifier("Radio in one hand", self.state.one_hand_modifier, RULE)
        if self.on_arrival:
            yield ARRIVAL_MODIFIER

    def _obstacle(self) -> Verdict | None:
        for piece in (self.attacker, self.target):
            if piece.dead:
                return Verdict("no", f"{piece.name} is out of the fight.", RULE)
            if vehicle := self.state.carrier(piece):
                return Verdict("no", f"{piece.name} is inside {vehicle.name}.", vehicles.RULE)
        if movement.lacks_crew(self.state, self.attacker):
            return Verdict("no", "No one is aboard to fire.", vehicles.RULE)
        if not (
            self.state.fire_out_of_command or self.on_arrival or command.in_command(self.state, self.attacker)
        ):
            return Verdict("no", f"{self.attacker.name} is out of command.", command.RULE)
        return Verdict("no", "Sight is blocked.", sight.RULE) if self.seen == "blocked" else None

    @property
    def _range_check(self) -> RangeCheck:
        subject = f"from {self.attacker.name} to {self.target.name}"
        error = range_error(self.attacker, self.target)
        return RangeCheck(subject, self.range, error, reach(self.weapon), RULE, "Out of range")


def shots(state: Territory, attacker: Piece, target: Piece, *, on_arrival: bool = False) -> list[Shot]:
    return [Shot(state, attacker, target, index, on_arrival) for index in range(len(attacker.weapons))]


def best_shot(state: Territory, attacker: Piece, target: Piece, *, on_arrival: bool = False) -> Shot | None:
    possible = [shot for shot in shots(state, attacker, target, on_arrival=on_arrival) if shot.verdict.allows]
    return max(possible, key=lambda shot: shot.attack.kill_chance, default=None)


def shots_left(state: Territory, attacker: Piece) -> Iterator[Shot]:
    """Each shot at an enemy that range and sight allow, with the weapons that it has yet to use."""
    for index in weapons_left(attacker):
        for enemy in sight.fielded_near(state, attacker, reach(attacker.weapons[index])):
            shot = Shot(state, attacker, enemy, index)
            if enemy.side not in ("", attacker.side) and shot.verdict.allows:
                yield shot


def objection(shot: Shot) -> Verdict | None:
    """Why the turn forbids this shot."""
    if untimely := turns.out_of_turn(shot.state, shot.attacker.side):
        return untimely
    if shot.attacker.side and shot.attacker.side == shot.target.side:
        return Verdict("no", f"{shot.target.name} is on its own side.", RULE)
    if shot.weapon_index not in weapons_left(shot.attacker):
        used = "used its whole turn" if shot.attacker.spent else "attacked already"
        return Verdict("no", f"{shot.attacker.name} has {used}.", RULE)
    return None


class Fire(Action[Territory]):
    unit: Name
    target: Name
    weapon: int = Field(0, ge=0, lt=MAX_WEAPONS)

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        shot = Shot.ordered(state, self.unit, self.target, self.weapon)
        enforce(umpire, objection(shot))
        fired = tuple(sorted({*shot.attacker.fired, self.weapon}))[-MAX_WEAPONS:]
        return shot.resolve(umpire).with_units(shot.attacker.but(fired=fired))
