"""Building forces on the page: forms for a unit, and what the rules make of it as it is edited."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from tablecam.play.gamefile import ready_files
from tablecam.play.requests import require_rights
from tablecam.rules.common_actions import AddUnits, EditUnit
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, Unit
from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Viewer

_KEPT_BY_THE_PROGRAM = ("id", "stand", "stand_bound_for", "error", "tags")


class ForcesView(TypedDict):
    sides: dict[str, Inspection]
    units: dict[str, Inspection]
    templates: Mapping[str, Mapping[str, Any]]
    fleets: dict[str, str]


class FleetView(TypedDict):
    """A file's units, ready for an `add-units` action."""

    units: list[dict[str, Any]]
    sides: tuple[str, ...]


class DesignView(TypedDict):
    values: dict[str, Any]
    recorded: dict[str, Any]
    """An existing unit's values before these changes."""
    inputs: Sequence[Input]
    every_input: Sequence[Input]
    unit: Inspection
    side: Inspection | None


class SettingsView(TypedDict):
    values: dict[str, Any]
    inputs: Sequence[Input]
    corrections: Sequence[Input]


def forces_view(rules: AnyRules, state: AnyState, viewer: Viewer) -> ForcesView:
    fleets = ready_files(rules, "fleets")
    return {
        "sides": {side: rules.inspect_side(state, side) for side in state.all_sides},
        "units": {u.id: rules.inspect_unit(state, u) for u in state.units if viewer.commands(u.side)},
        "templates": rules.templates(state),
        "fleets": {name: document.get("name", name) for name, document in fleets.items()},
    }


def design(
    rules: AnyRules, state: AnyState, viewer: Viewer, side: str, unit_id: str | None, values: dict[str, Any]
) -> DesignView:
    """Try out a new unit, or changes to an existing one, without recording anything."""
    require_rights(viewer, state.unit(unit_id).side if unit_id else side)
    recorded = _editable_values(state.unit(unit_id)) if unit_id else {}
    if unit_id is None:
        state = AddUnits.parse({"side": side, "units": [values]}).resolve(state, Umpire())
    elif values:
        state = EditUnit(unit=unit_id, changes=values).resolve(state, Umpire())
    unit = state.units[-1] if unit_id is None else state.unit(unit_id)
    every_stat = [name for name in type(unit).model_fields if name not in _KEPT_BY_THE_PROGRAM]
    return {
        "values": _editable_values(unit),
        "recorded": recorded,
        "inputs": rules.design_inputs(state, unit),
        "every_input": inputs_for(type(unit), every_stat),
        "unit": rules.inspect_unit(state, unit),
        "side": rules.inspect_side(state, unit.side) if unit.side else None,
    }


def settings_view(rules: AnyRules, state: AnyState) -> SettingsView:
    """The host's form for the whole game: its house rules, and corrections to the turn."""
    settings = inputs_for(type(state), ["name", *rules.settings(state)])
    names = [field.name for field in settings]
    corrections = [name for name in ("turn", "result", "map_on_table") if name not in names]
    return {
        "values": state.model_dump(mode="json", include={*names, *corrections}),
        "inputs": settings,
        "corrections": inputs_for(type(state), corrections),
    }


def _editable_values(unit: Unit) -> dict[str, Any]:
    return unit.model_dump(mode="json", exclude=set(_KEPT_BY_THE_PROGRAM))
