"""One side's player. It is shown the game and names its next action; whoever asked then sends that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

from tablecam.computer.forces import pick_a_force
from tablecam.computer.levels import LEVELS, LevelName
from tablecam.errors import InputError, TablecamError
from tablecam.rules.action import AnyAction
from tablecam.rules.legality import Objection
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, Unit
from tablecam.rules.tactics import Plan, Tactics
from tablecam.rules.umpire import Tape

COMPUTER_NAME = "Computer"
"""The author of its log entries."""
AS_MEASURED: tuple[Tape, ...] = ("as-measured",) * 20
"""The computer holds no tape, so it takes the camera's figure in a close call. No action has this many."""

_MOST_PLANS_OF_A_KIND = 40
"""For one unit in one turn: more than any has weapons, so it only stops a faulty hook from looping."""
_MOST_DUTIES_A_UNIT = 20
_STAGES = ("orders first", "move", "attack", "orders last")


class StuckError(TablecamError):
    """The game waits for the computer, and it finds nothing legal to do."""


@dataclass(frozen=True)
class Step:
    action: AnyAction
    plan: Plan
    unit_id: str = ""


def tactics_of(rules: AnyRules) -> Tactics[Any, Any]:
    if rules.turns is None or rules.tactics_type is None:
        raise InputError(f"The computer cannot play {rules.title}.")
    return rules.tactics_type(rules)


class Player:
    """It remembers which units have acted in the present turn. After an undo, make a new one."""

    def __init__(self, rules: AnyRules, side: str, level: LevelName, random: Random) -> None:
        self.rules, self.side, self.tactics = rules, side, tactics_of(rules)
        assert rules.turns
        self._turns = rules.turns
        self._level = LEVELS[level](self.tactics, random)
        self._turn: object = None
        self._plans_made: Counter[tuple[str, str]] = Counter()
        self._finished: set[tuple[str, str]] = set()
        self._steps_ahead: list[Step] = []

    def next_step(self, whole_state: AnyState) -> Step | None:
        """`None` while it has nothing to do. Each step that it gives is taken as sent."""
        if whole_state.result:
            return None
        state = self.tactics.as_seen_by(whole_state, self.side)
        if (turn := (state.turn.round, state.turn.phase, state.turn.side)) != self._turn:
            self._turn, self._plans_made, self._finished, self._steps_ahead = turn, Counter(), set(), []
        if step := self._duty(state) or self._rest_of_the_plan(state):
            return step
        if not self._turns.has_begun(state):
            return self._set_up(state)
        if self.side not in self._turns.sides_to_act(state):
            return None
        return self._units_step(state) or self._end_turn(state)

    def best_move(self, whole_state: AnyState, unit_id: str) -> Plan | None:
        """What it would do with one unit, for a player who asks for advice."""
        state = self.tactics.as_seen_by(whole_state, self.side)
        unit = state.unit(unit_id)
        if unit.at is None:
            return _first_legal(state, self.tactics.deployments(state, unit))
        return _first_legal(state, self._level.moves(state, unit))

    def _duty(self, state: AnyState) -> Step | None:
        if (duty := self.tactics.duty(state, self.side)) is None:
            return None
        if self._plans_made["", "duty"] > _MOST_DUTIES_A_UNIT * len(state.units):
            raise StuckError(f"The computer keeps being asked the same thing for {self.side}.")
        self._plans_made["", "duty"] += 1
        return self._begin(_first_legal(state, [duty]))

    def _rest_of_the_plan(self, state: AnyState) -> Step | None:
        if self._steps_ahead and _is_legal(state, self._steps_ahead[0].action):
            return self._steps_ahead.pop(0)
        self._steps_ahead = []
        return None

    def _set_up(self, state: AnyState) -> Step | None:
        if not state.in_set_up:
            return None
        if not state.units_of(self.side):
            return self._begin(pick_a_force(self.rules, state, self.side))
        for unit in state.units_of(self.side):
            is_waiting = unit.at is None and self.rules.presence(state, unit).on_map
            if is_waiting and (plan := _first_legal(state, self.tactics.deployments(state, unit))):
                return self._begin(plan, unit.id)
        return None

    def _units_step(self, state: AnyState) -> Step | None:
        for unit in self.tactics.units_to_play(state, self.side):
            for stage in _STAGES:
                key = (unit.id, stage)
                if key in self._finished:
                    continue
                plan = _first_legal(state, self._ranked(state, unit, stage))
                self._plans_made[key] += 1
                step = self._begin(plan, unit.id)
                if step is None or stage == "move" or self._plans_made[key] == _MOST_PLANS_OF_A_KIND:
                    self._finished.add(key)
                if step:
                    return step
        return None

    def _ranked(self, state: AnyState, unit: Unit, stage: str) -> list[Plan]:
        if stage == "move":
            return self._level.moves(state, unit)
        if stage == "attack":
            return self._level.attacks(state, unit, made=self._plans_made[unit.id, stage])
        return self._level.orders(state, unit)

    def _end_turn(self, state: AnyState) -> Step:
        action = self._turns.EndTurn.of(state, self.side)
        if not (verdict := action.verdict(state)).allows:
            raise StuckError(f"The computer cannot end {self.side}'s turn. {verdict.reason}")
        return Step(action, Plan((action,), reason="It has nothing more to do."))

    def _begin(self, plan: Plan | None, unit_id: str = "") -> Step | None:
        if plan is None or not plan.actions:
            return None
        first, *later = (Step(action, plan, unit_id) for action in plan.actions)
        self._steps_ahead = [*later, *self._steps_ahead]
        return first


def _first_legal(state: AnyState, plans: Iterable[Plan]) -> Plan | None:
    return next((plan for plan in plans if not plan.actions or _is_legal(state, plan.actions[0])), None)


def _is_legal(state: AnyState, action: AnyAction) -> bool:
    try:
        return all(map(_passes_as_measured, action.objections(state)))
    except InputError:  # An earlier step of its plan has removed a unit that it names.
        return False


def _passes_as_measured(objection: Objection) -> bool:
    if limit := objection.limit:
        return limit.taped(limit.length).answer == "yes"
    return objection.kind == "close"
