"""Choosing a force for a side that has none."""

from random import Random

from tablecam.errors import TablecamError
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.rules.common_actions import AddUnits
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState
from tablecam.rules.tactics import Plan
from tablecam.rules.umpire import Umpire


def pick_a_force(rules: AnyRules, state: AnyState, side: str) -> Plan | None:
    """The legal ready fleet whose points are nearest those of the strongest other side."""
    assert rules.turns
    points = rules.turns.points
    to_match = max((points(state, other) for other in state.all_sides if other != side), default=0)
    choices = []
    for name in ready_files(rules, "fleets"):
        fleet = ready_game(rules, "fleets", name)
        action = AddUnits(side=side, units=tuple(fleet.unit_document(unit) for unit in fleet.units))
        try:
            joined = action.resolve(state, Umpire(Random(0)))
        except TablecamError:
            continue
        is_illegal = bool(rules.inspect_side(joined, side).problems)
        gap = abs(points(joined, side) - to_match) if to_match else 0
        choices.append(((is_illegal, gap), Plan((action,), reason=f"It brings {fleet.name or name}.")))
    return min(choices, key=lambda choice: choice[0])[1] if choices else None
