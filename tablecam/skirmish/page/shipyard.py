"""The form that builds a unit, and what a unit and a force add up to."""

from collections.abc import Mapping
from dataclasses import replace

from tablecam.rules.forms import Input, choice, inputs_for
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Stat
from tablecam.rules.wording import counted
from tablecam.skirmish import building
from tablecam.skirmish.page.wording import move_in_words
from tablecam.skirmish.rulebook.checks import warnings_about
from tablecam.skirmish.state import Fighter, Skirmish


def templates(state: Skirmish) -> Mapping[str, Mapping[str, object]]:
    book = state.book
    return {
        _priced(profile.name, book.cost_of(key)): {"name": profile.name, "profile": key}
        for key, profile in book.profiles.items()
    }


def design_inputs(state: Skirmish, unit: Fighter) -> list[Input]:
    book = state.book
    profiles = {key: _priced(profile.name, book.cost_of(key)) for key, profile in book.profiles.items()}
    # An option that its profile may not have stays on the form, so that it can be taken off.
    keys = (*state.profile(unit).options, *unit.options)
    options = {key: _priced(book.weapons[key].name, book.weapons[key].cost) for key in keys}
    sizes = inputs_for(Fighter, ["length", "width"])
    return [
        *inputs_for(Fighter, ["name"]),
        choice("profile", "Profile", profiles),
        *([choice("options", "Extra weapons", options, many=True)] if options else []),
        *(replace(size, help="0 for its profile's base.", is_rare=True) for size in sizes),
    ]


def inspect_unit(state: Skirmish, unit: Fighter) -> Inspection:
    profile, cost = state.profile(unit), state.cost(unit)
    stats = (
        Stat("Cost", counted(cost, "point")),
        Stat("Move", move_in_words(state.book, profile)),
        Stat("Wounds", str(profile.total_wounds)),
    )
    weapons = ", ".join(state.book.weapons[key].name for key in state.weapons_of(unit))
    notes = (profile.text, f"Armed with: {weapons}." if weapons else "", *warnings_about(state.book, profile))
    facts = {"cost": cost, "wounds": profile.total_wounds}
    return Inspection(stats, tuple(building.unit_problems(state, unit)), tuple(filter(None, notes)), facts)


def inspect_side(state: Skirmish, side: str) -> Inspection:
    cost, budget = building.force_cost(state, side), state.points_allowed
    spent = counted(cost, "point") if budget is None else f"{cost} of {budget} points"
    return Inspection(
        (Stat("Cost", spent),), tuple(building.force_problems(state, side)), facts={"cost": cost}
    )


def _priced(name: str, cost: int) -> str:
    return f"{name} ({cost})" if cost else name
