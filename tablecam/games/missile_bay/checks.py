"""Skill checks and to-hit rolls, and who aboard is free to make them."""

from dataclasses import dataclass
from typing import Literal

from tablecam.games.missile_bay.pieces import Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import CHECK_DICE
from tablecam.rules.dice import Dice
from tablecam.rules.umpire import Umpire, roll_instruction
from tablecam.rules.verdicts import Verdict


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


def turn_veto(state: Engagement) -> Verdict | None:
    if state.is_under_way:
        return None
    return Verdict("no", "The game is over." if state.result else "The game has not started.", "The round")


def free_hands(ship: Ship, module: str | None = None) -> list[int]:
    """The places in `ship.crew` of those who can still act this phase, anywhere or in one module."""
    free = ((place, person) for place, person in ship.own_crew.items() if person.can_act)
    return [place for place, person in free if module in (None, ship.module_of(person))]


def crew_veto(ship: Ship) -> Verdict | None:
    if ship.is_wreck:
        return Verdict("no", f"{ship.name} is a wreck.", "Damage")
    if ship.tracks_crew and not free_hands(ship):
        return Verdict("no", f"No one aboard {ship.name} is free to act this phase.", "Crew")
    return None


def energy_veto(ship: Ship, needed: int) -> Verdict | None:
    return (
        Verdict("no", f"{ship.name} has no gun energy.", "Gun energy") if ship.gun_energy < needed else None
    )


def with_action_spent(ship: Ship, module: str | None = None) -> Ship:
    """Someone in the module does the job, or else whoever is least needed where they stand."""
    posts = (*ship.all_bays, *ship.broken)
    spare = sorted(free_hands(ship), key=lambda place: ship.module_of(ship.crew[place]) in posts)
    hands = (free_hands(ship, module) if module else []) or spare
    return ship.with_person(hands[0], ship.crew[hands[0]].but(acted=True)) if hands else ship
