"""A plan's reason, in a sentence for the players."""

import math
from typing import Any

from tablecam.rules.state import AnyState, Unit
from tablecam.rules.tactics import Plan, Tactics

_ENEMIES_WEIGHED = 12


def reason_for(tactics: Tactics[Any, Any], state: AnyState, unit_id: str, plan: Plan) -> str:
    unit, target = state.find(unit_id), state.find(plan.target)
    if plan.reason or unit is None:
        return plan.reason
    if target:
        return f"{target.name} is {unit.name}'s best target."
    if unit.at is None:
        return f"{unit.name} takes its place."
    return _for_a_move(tactics, state, unit, plan)


def _for_a_move(tactics: Tactics[Any, Any], state: AnyState, unit: Unit, move: Plan) -> str:
    moved = tactics.moved(state, unit, move)
    future = state.with_units(moved)
    enemies = tactics.enemies(future, moved)[:_ENEMIES_WEIGHED]
    where = "From there" if move.actions else "Where it stands,"
    if best := tactics.rules.best_of(future, [(moved, enemy) for enemy in enemies]):
        odds, _, target = best
        shot = f"a shot at {target.name}: {odds.chances[-1].value:.0%}" if odds.chances else "a shot"
        return f"{where} {unit.name} has {shot}."
    if not enemies:
        return f"{unit.name} has no enemy in sight."
    nearest = enemies[0]
    if math.dist(moved.position, nearest.position) < math.dist(unit.position, nearest.position):
        return f"{unit.name} closes on {nearest.name}."
    if not tactics.rules.best_of(future, [(enemy, moved) for enemy in enemies]):
        return f"{where} no enemy has a shot at {unit.name}."
    return f"{unit.name} is best placed there for its next turn."
