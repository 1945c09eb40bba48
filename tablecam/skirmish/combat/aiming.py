"""What bears on an attack: range, arc and sight, and the modifiers of bands, cover, conditions and ticks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import shapely

from tablecam.geometry import hulls
from tablecam.geometry.plane import Point
from tablecam.rules.legality import Limit, Objection, arc_objections, impossible
from tablecam.rules.state import Terrain
from tablecam.skirmish.combat.volley import Check, Volley
from tablecam.skirmish.rulebook.amounts import Amount, Throw
from tablecam.skirmish.rulebook.checks import missing_stat
from tablecam.skirmish.rulebook.names import in_words, key_of
from tablecam.skirmish.rulebook.schema import Band, Effect, Modifier, Reroll, Weapon
from tablecam.skirmish.state import Fighter, Skirmish

RULE = "Weapons"


class Influence(NamedTuple):
    """A modifier that applies to this attack."""

    label: str
    step: int
    add: int
    reroll: Reroll | None
    rule: str
    spends: str = ""


class Aim(NamedTuple):
    state: Skirmish
    attacker: Fighter
    target: Fighter
    key: str

    @property
    def weapon(self) -> Weapon:
        return self.state.book.weapons[self.key]

    @property
    def lacking_stat(self) -> str:
        """Why the weapon's rolls cannot be made between these two. Empty if they can."""
        for owner, unit in (("attacker", self.attacker), ("target", self.target)):
            if stat := missing_stat(self.weapon, owner, self.state.profile(unit)):
                return f"{unit.name} has no {stat}, which {self.weapon.name} needs."
        return ""

    def hindrances(self) -> Iterator[Objection]:
        """Why it cannot fire, whoever's turn it is."""
        state, attacker, target, key = self
        weapon, gap = self.weapon, state.gap(attacker, target)
        if attacker.id == target.id or attacker.map != target.map:
            yield impossible(f"{target.name} is no target for {attacker.name}.", RULE)
        if reason := self.lacking_stat:
            yield impossible(reason, RULE)
        if key not in state.weapons_of(attacker):
            yield impossible(f"{attacker.name} has no {weapon.name}.", RULE)
        yield from disarmed(state, attacker, weapon)
        if not state.wounds_left(target):
            yield impossible(f"{target.name} is out of the fight.", RULE)
        subject = f"from {attacker.name} to {target.name}"
        yield from Limit(
            gap.length, gap.error, weapon.reach, state.length_unit, RULE, "Out of range", subject
        ).objections()
        if weapon.arc < 360:
            outside_deg, error_deg = state.outside_arc(attacker, target, weapon.arc, weapon.facing)
            yield from arc_objections(outside_deg, error_deg, f"arc of its {weapon.name}", RULE)
        sight = state.sight(attacker, target) if weapon.needs_sight else None
        if sight and sight.answer == "no":
            yield Objection(f"Terrain hides {target.name}.", "Line of sight")
        elif sight and sight.answer == "close":
            yield Objection("Too close to call: the line of sight grazes terrain.", "Line of sight", "close")

    def influences(self, band: Band, cover: Terrain | None) -> list[Influence]:
        found = []
        if band.modifier and self.weapon.steps:
            label = band.name or f"Within {self.state.length_unit.show(band.up_to)}"
            found.append(Influence(label, 0, band.modifier, None, RULE))
        if cover and (effect := self.state.kind_of(cover).cover):
            found += self._influence(f"Cover from {cover.id}", effect, "Terrain")
        for key, modifier in self.state.book.modifiers.items():
            is_on = self._holds(modifier.when) if modifier.when else key in self.attacker.ticked
            spent = sum(influence.spends == modifier.spends for influence in found)
            spent += self.weapon.spends == modifier.spends
            if is_on and self.may_use(modifier, spent):
                found += self._influence(modifier.name, modifier, "Modifiers", modifier.spends)
        return found

    def may_use(self, modifier: Modifier, spent: int = 0) -> bool:
        if modifier.weapons and self.key not in modifier.weapons:
            return False
        return not modifier.spends or self.state.count(self.attacker, modifier.spends) > spent

    def volley(self, influences: Sequence[Influence], weapons: int | None = None) -> Volley:
        checks = []
        for index, step in enumerate(self.weapon.steps):
            on_this = [influence for influence in influences if influence.step == index]
            roll = self._thrown(step.roll) + Throw(bonus=sum(influence.add for influence in on_this))
            reroll = _combined({step.reroll, *(influence.reroll for influence in on_this)})
            name = step.name or f"Step {index + 1}"
            checks.append(Check(name, roll, step.comparison, self._thrown(step.threshold), reroll))
        weapons = weapons or self.state.weapons_of(self.attacker)[self.key]
        return Volley(
            weapons, self._thrown(self.weapon.shots), tuple(checks), self._thrown(self.weapon.damage)
        )

    def _influence(self, label: str, effect: Effect, rule: str, spends: str = "") -> list[Influence]:
        """Empty if this weapon has no such step."""
        steps = enumerate(self.weapon.steps)
        meant = [index for index, step in steps if effect.step in ("", key_of(step.name))]
        return [Influence(label, index, effect.add, effect.reroll, rule, spends) for index in meant[:1]]

    def _holds(self, occasion: str) -> bool:
        owner, _, condition = occasion.partition(".")
        unit = self.attacker if owner == "attacker" else self.target
        built_in = {"moved": unit.has_moved, "still": not unit.has_moved, "wounded": unit.damage > 0}
        return condition in unit.conditions or built_in.get(condition, False)

    def _thrown(self, amount: Amount) -> Throw:
        throw = amount.throw
        for term in amount.stats:
            unit = self.attacker if term.owner == "attacker" else self.target
            stat = self.state.profile(unit).stats[term.stat].throw
            throw += stat if term.sign > 0 else -stat
        return throw


def disarmed(state: Skirmish, unit: Fighter, weapon: Weapon) -> Iterator[Objection]:
    """Why it cannot use a weapon on anyone."""
    if not state.wounds_left(unit):
        yield Objection(f"{unit.name} is out of the fight.", RULE)
    for condition in state.conditions_of(unit):
        if not condition.can_attack:
            yield Objection(f"{unit.name} is {condition.name}, and cannot attack.", "Conditions")
    if weapon.spends and state.count(unit, weapon.spends) < 1:
        yield Objection(f"{unit.name} has no {in_words(weapon.spends).lower()} left.", "Counters")


def cover_for(state: Skirmish, attacker: Fighter, target: Fighter) -> Terrain | None:
    areas = [area for area in state.terrain if area.map == target.map]
    return cover_between(state, areas, attacker.position, target.position)


def cover_between(state: Skirmish, areas: Sequence[Terrain], origin: Point, target: Point) -> Terrain | None:
    """The strongest that holds the target, or that lies between them and does not hold the attacker."""
    strengths = []
    for area in areas:
        if effect := state.kind_of(area).cover:
            outline = hulls.polygon(area.outline)
            is_between = not shapely.contains_xy(outline, *origin) and crosses(outline, origin, target)
            if is_between or shapely.contains_xy(outline, *target):
                strengths.append((abs(effect.add), area))
    return max(strengths, key=lambda pair: pair[0])[1] if strengths else None


def crosses(outline: shapely.Polygon, start: Point, end: Point) -> bool:
    return bool(outline.intersects(shapely.linestrings([start, end])))


def _combined(rerolls: set[Reroll | None]) -> Reroll | None:
    """No roll is made more than twice. Re-rolls of the failed and of the passed cancel out."""
    if ("failed" in rerolls) != ("passed" in rerolls):
        return "failed" if "failed" in rerolls else "passed"
    return "ones" if "ones" in rerolls else None
