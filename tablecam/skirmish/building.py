"""What makes a unit or a force legal."""

from collections import Counter
from collections.abc import Iterator

from tablecam.skirmish.state import Fighter, Skirmish


def force_cost(state: Skirmish, side: str) -> int:
    return sum(map(state.cost, state.units_of(side)))


def unit_problems(state: Skirmish, unit: Fighter) -> Iterator[str]:
    profile = state.profile(unit)
    for key in unit.options:
        if key not in profile.options:
            yield f"{state.book.weapons[key].name} is not an option for {profile.name}."


def force_problems(state: Skirmish, side: str) -> Iterator[str]:
    cost, budget = force_cost(state, side), state.points_allowed
    if budget is not None and cost > budget:
        yield f"{side} costs {cost} points, and the budget is {budget}."
    for key, count in Counter(unit.profile for unit in state.units_of(side)).items():
        profile = state.book.profiles[key]
        if profile.most and count > profile.most:
            yield f"{side} has {count} × {profile.name}, and the limit is {profile.most}."
