"""Skill checks and to-hit rolls, and who aboard is free to make them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tablecam.games.missile_bay.pieces import Ship
from tablecam.games.missile_bay.tables import CHECK_DICE
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection
from tablecam.rules.umpire import Umpire, roll_instruction


@dataclass(frozen=True)
class Attempt:
    """A roll against a difficulty, which a pilot may then dodge. It gives both the odds and the outcome."""

    dice: Dice
    difficulty: int
    dodger_piloting: int | None = None
    dodge_difficulty: int | None = None
    """By default the pilot must match the attempt's own total."""

    @property
    def chance(self) -> float:
        totals = self.dice.distribution
        if self.dodger_piloting is None:
            return totals.chance_at_least(self.difficulty)
        passes = ((total, chance) for total, chance in totals if total >= self.difficulty)
        return sum(chance * (1 - self._dodge(total).chance) for total, chance in passes)

    @property
    def instruction(self) -> str:
        return roll_instruction(1, self.dice, self.difficulty).removeprefix("1 × ")

    def passes(self, label: str, umpire: Umpire) -> bool:
        return self.roll(label, umpire) == "passed"

    def roll(self, label: str, umpire: Umpire) -> Literal["failed", "dodged", "passed"]:
        if self.dodger_piloting is None or self.difficulty > self.dice.highest:
            return "passed" if umpire.count_hits(label, 1, self.dice, self.difficulty) else "failed"
        total = umpire.roll(f"{label}, {self.difficulty} or more", self.dice)
        if total < self.difficulty:
            return "failed"
        return "dodged" if self._dodge(total).passes("Piloting, to dodge", umpire) else "passed"

    def _dodge(self, total: int) -> "Attempt":
        return skill_check(self.dodger_piloting or 0, self.dodge_difficulty or total)


def skill_check(skill: int, difficulty: int) -> Attempt:
    return Attempt(CHECK_DICE.plus(skill), difficulty)


def free_hands(ship: Ship, module: str | None = None) -> list[int]:
    """The places in `ship.crew` of those who can still act this phase, anywhere or in one module."""
    free = ((place, person) for place, person in ship.own_crew.items() if person.can_act)
    return [place for place, person in free if module in (None, ship.module_of(person))]


def crew_objections(ship: Ship, gun_energy: int = 0) -> Iterator[Objection]:
    """Why the ship cannot do a job that takes someone's action, and perhaps gun energy."""
    if ship.is_wreck:
        yield Objection(f"{ship.name} is a wreck.", "Damage")
    elif ship.tracks_crew and not free_hands(ship):
        yield Objection(f"No one aboard {ship.name} is free to act this phase.", "Crew")
    if ship.gun_energy < gun_energy:
        yield Objection(f"{ship.name} has no gun energy.", "Gun energy")


def with_action_spent(ship: Ship, module: str | None = None) -> Ship:
    """Someone in the module does the job, or else whoever is least needed where they stand."""
    posts = (*ship.all_bays, *ship.broken)
    spare = sorted(free_hands(ship), key=lambda place: ship.module_of(ship.crew[place]) in posts)
    hands = (free_hands(ship, module) if module else []) or spare
    return ship.with_person(hands[0], ship.crew[hands[0]].but(acted=True)) if hands else ship
