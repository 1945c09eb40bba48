"""Minifig combat: the core of BrikWars 2001, by Mike Rayhawk. It knows no game that uses it.

Distances are the rulebook's inches. Each game says how long one is on its map.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Field

from tablecam.errors import InputError
from tablecam.geometry.lengths import INCH_MM, parse_length
from tablecam.model import Model
from tablecam.rules.dice import Bonus, Dice, open_ended
from tablecam.rules.legality import Verdict
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire, roll_instruction
from tablecam.rules.verdicts import Chance, Histogram, Modifier, Odds
from tablecam.rules.views import Sheet, Stat

HANDS = 2
RULE = "Minifig combat"
_CLOSE_COMBAT_INCHES = 1.0
_MAX_NEED = 200
"""With criticals a higher number would take a run of sixes that no one will ever roll."""


def _in_inches(value: object) -> float:
    if isinstance(value, str) and "stud" in value.lower():
        raise InputError(f"Give {value!r:.40} in inches: games differ on how many studs make one.")
    return parse_length(value, INCH_MM)


Inches = Annotated[float, Field(ge=0, le=1000), BeforeValidator(_in_inches)]


class Profile(Model):
    """What a figure can do, and what it costs."""

    move_inches: Inches = Field(5, title="Move (inches)")
    skill: Dice = Field(Dice(1), title="Skill", description="Dice, such as 1D6+2.")
    armor: Dice = Field(title="Armor", description="A number or dice.")
    cost: int = Field(ge=0, le=10_000, title="Cost (CP)")


def basic_trooper(tech_level: int) -> Profile:
    return Profile(armor=Dice(0, bonus=tech_level + 1), cost=tech_level + 1)


class Weapon(Model):
    """Players type in their own weapons, from whichever rulebook they use."""

    name: Name = Field(min_length=1)
    range_inches: Inches = Field(0, title="Range (inches)", description="0 for close combat.")
    usage: int = Field(3, ge=0, le=50, title="Usage rating", description="Skill must roll this or more.")
    damage: Dice = Field(Dice(1), title="Damage", description="Dice, such as 1D6+2.")
    hands: int = Field(1, ge=0, le=HANDS)
    cost: int = Field(0, ge=0, le=10_000, title="Cost (CP)")

    @property
    def reach_inches(self) -> float:
        return self.range_inches or _CLOSE_COMBAT_INCHES


# Made up to get a first game going. They are not the rulebook's weapons, and their names say so.
EXAMPLE_BLADE = Weapon(name="Example blade", usage=2, damage=Dice(1, 6, 3), cost=2)
EXAMPLE_PISTOL = Weapon(name="Example pistol", range_inches=6, usage=3, damage=Dice(1, 6, 3), cost=3)
EXAMPLE_RIFLE = Weapon(name="Example rifle", range_inches=12, usage=3, damage=Dice(2, 6, 1), hands=2, cost=5)
EXAMPLE_BAZOOKA = Weapon(name="Example bazooka", range_inches=10, usage=4, damage=Dice(4), hands=2, cost=9)
EXAMPLE_WEAPONS = (EXAMPLE_BLADE, EXAMPLE_PISTOL, EXAMPLE_RIFLE, EXAMPLE_BAZOOKA)


@dataclass(frozen=True)
class Outcome:
    """How an attack went. After a miss, damage and armor were not rolled and are 0."""

    hit: bool
    damage: int = 0
    armor: int = 0

    @property
    def kills(self) -> bool:
        return self.hit and self.damage > self.armor


@dataclass(frozen=True)
class Attack:
    """One weapon used once. The odds and the resolution both come from this description."""

    skill: Dice
    weapon: Weapon
    armor: Dice
    modifiers: tuple[Bonus, ...] = ()
    criticals: bool = False
    """On the Skill roll, all ones fail, and each die that shows its highest face adds another."""

    @property
    def need(self) -> int:
        """What the Skill roll must total, its own bonus included."""
        return self.weapon.usage - sum(modifier.value for modifier in self.modifiers)

    @property
    def hit_chance(self) -> float:
        if not self._rolls_criticals:
            return self.skill.distribution.chance_at_least(self.need)
        count, sides = self.skill.count, self.skill.sides
        need = self.need - self.skill.bonus
        if need <= count:
            return 1 - (1 / sides) ** count
        return open_ended(sides, need).times(count).chance_at_least(need) if need <= _MAX_NEED else 0.0

    @cached_property
    def kill_chance(self) -> float:
        """The chance to hit and then beat the armor."""
        return self.hit_chance * self.weapon.damage.distribution.chance_above(self.armor.distribution)

    def odds(self, verdict: Verdict, kill_word: str = "Kill", target: str = "it") -> Odds:
        """The odds as the page shows them. A game adds its evidence and `fire` with `dataclasses.replace`."""
        hit, kill = (self.hit_chance, self.kill_chance) if verdict.allows else (0.0, 0.0)
        damage = self.weapon.damage.distribution
        to_hit = roll_instruction(1, self.skill, self.need) if self.skill.count else f"Skill {self.skill}"
        modifiers = [Modifier("Usage rating", f"{self.weapon.usage}+", RULE)]
        modifiers.append(Modifier("Skill", str(self.skill), RULE))
        modifiers += [Modifier.of(bonus) for bonus in self.modifiers]
        if self._rolls_criticals:
            modifiers.append(Modifier("Criticals", f"1 fails, {self.skill.sides} adds a die", RULE))
        return Odds(
            self.weapon.name,
            verdict,
            (Chance("Hit", hit), Chance(kill_word, kill)),
            worth=kill,
            to_roll=f"{to_hit}, then {self.weapon.damage} over armor {self.armor}",
            stats=(Stat("Damage", str(self.weapon.damage)), Stat("Armor", str(self.armor))),
            modifiers=tuple(modifiers),
            histogram=Histogram.of("Damage", damage, mark=self.armor.distribution.mean),
            facts={"hit": hit, "kill": kill},
            headline=f"to {kill_word.lower()} {target}",
            note=f"It hits {hit:.0%} of the time" if verdict.allows else "",
        )

    def resolve(self, umpire: Umpire, attacker: str, target: str) -> Outcome:
        """Roll to hit, then damage and armor, and log it. What a kill does is for the game to say."""
        if not self._roll_to_hit(umpire, f"{attacker} to hit"):
            umpire.say(f"{attacker} misses {target} with {self.weapon.name}.")
            return Outcome(hit=False)
        damage = umpire.roll("Damage", self.weapon.damage)
        armor = umpire.roll(f"{target}'s armor", self.armor)
        umpire.say(
            f"{attacker} hits {target} with {self.weapon.name}: {damage} damage against armor {armor}."
        )
        return Outcome(True, damage, armor)

    @property
    def _rolls_criticals(self) -> bool:
        return self.criticals and self.skill.count > 0

    def _roll_to_hit(self, umpire: Umpire, label: str) -> bool:
        if not self._rolls_criticals:
            return bool(umpire.count_hits(label, 1, self.skill, self.need))
        die, need = Dice(1, self.skill.sides), self.need - self.skill.bonus
        faces = [umpire.roll(label, die) for _ in range(self.skill.count)]
        if max(faces) == 1:
            umpire.say("A natural 1 fails.")
            return False
        while sum(faces) < need <= _MAX_NEED and len(faces) < self.skill.count + faces.count(die.sides):
            faces.append(umpire.roll(f"A {die.sides} adds a die", die))
        return sum(faces) >= need


def weapon_sheet(weapons: tuple[Weapon, ...]) -> Sheet:
    """Weapons as a stat card lists them."""
    rows = tuple(
        (
            weapon.name,
            f'{weapon.range_inches:g}"' if weapon.range_inches else "close",
            f"{weapon.usage}+",
            str(weapon.damage),
            str(weapon.hands or "–"),
        )
        for weapon in weapons
    )
    return Sheet("Weapons", ("Weapon", "Range", "Use", "Damage", "Hands"), rows)
