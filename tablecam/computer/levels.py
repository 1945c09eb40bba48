"""How each level ranks a unit's plans, best first. None of them looks at legality or takes an action."""

from random import Random
from typing import Any, Literal

from tablecam.rules.state import AnyState, OpponentLevel, Unit
from tablecam.rules.tactics import Plan, Tactics

LevelName = Literal["random", "easy", "hard"]
FIRST_BATTLE_LEVEL: OpponentLevel = "easy"
"""For an opponent whose level no one chose: its player has probably never read the rules."""


class Level:
    def __init__(self, tactics: Tactics[Any, Any], random: Random) -> None:
        self.tactics, self.random = tactics, random

    def moves(self, state: AnyState, unit: Unit) -> list[Plan]:
        raise NotImplementedError

    def attacks(self, state: AnyState, unit: Unit, made: int) -> list[Plan]:
        """`made` is how many the unit has made this turn."""
        raise NotImplementedError

    def orders(self, state: AnyState, unit: Unit) -> list[Plan]:
        return []

    def _every_move(self, state: AnyState, unit: Unit) -> list[Plan]:
        sampled, goal = list(self.tactics.moves(state, unit, self.random)), self.tactics.goal(state, unit)
        return [*self.tactics.moves_towards(state, unit, goal), *sampled] if sampled and goal else sampled


class RandomLevel(Level):
    """A random legal move and then a random legal shot: the baseline that the others are measured by."""

    def moves(self, state: AnyState, unit: Unit) -> list[Plan]:
        return self._shuffled(list(self.tactics.moves(state, unit, self.random)))

    def attacks(self, state: AnyState, unit: Unit, made: int) -> list[Plan]:
        return [] if made else self._shuffled(list(self.tactics.attacks(state, unit)))

    def _shuffled(self, plans: list[Plan]) -> list[Plan]:
        return self.random.sample(plans, len(plans))


class EasyLevel(Level):
    """Closes on the nearest enemy or objective, and takes every best shot."""

    def moves(self, state: AnyState, unit: Unit) -> list[Plan]:
        goal = self.tactics.goal(state, unit) or unit.position
        return sorted(
            self._every_move(state, unit), key=lambda move: self.tactics.gap_to_goal(state, unit, move, goal)
        )

    def attacks(self, state: AnyState, unit: Unit, made: int) -> list[Plan]:
        useful = (attack for attack in self.tactics.attacks(state, unit) if attack.worth > 0)
        return sorted(useful, key=lambda attack: -attack.worth)


class HardLevel(Level):
    """Goes by what the game's tactics say each plan is worth."""

    def moves(self, state: AnyState, unit: Unit) -> list[Plan]:
        return sorted(
            self._every_move(state, unit), key=lambda move: -self.tactics.move_worth(state, unit, move)
        )

    def attacks(self, state: AnyState, unit: Unit, made: int) -> list[Plan]:
        attacks = self.tactics.attacks(state, unit)
        return _worthwhile([(self.tactics.attack_worth(state, unit, attack), attack) for attack in attacks])

    def orders(self, state: AnyState, unit: Unit) -> list[Plan]:
        return _worthwhile([(order.worth, order) for order in self.tactics.orders(state, unit)])


LEVELS: dict[LevelName, type[Level]] = {"random": RandomLevel, "easy": EasyLevel, "hard": HardLevel}


def _worthwhile(weighed: list[tuple[float, Plan]]) -> list[Plan]:
    return [plan for worth, plan in sorted(weighed, key=lambda pair: -pair[0]) if worth > 0]
