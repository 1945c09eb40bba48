"""The form that builds a unit, and what a unit and a force add up to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from tablecam.games.territory import building, command, field
from tablecam.games.territory.page.cards import gear_notes
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import TroopKind
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import stats_of

_FIGURE = {"length": 4, "width": 4, "weapons": ["Example pistol"]}


def _vehicle(vehicle_class: int, length: int, width: int, **gear: object) -> dict[str, object]:
    return {"kind": "vehicle", "vehicle_class": vehicle_class, "length": length, "width": width, **gear}


DESIGNS: Mapping[str, Mapping[str, object]] = {
    "Officer": {**_FIGURE, "kind": "officer", "radio": True},
    **{kind.capitalize(): {**_FIGURE, "kind": kind} for kind in get_args(TroopKind)},
    "Rifleman": {**_FIGURE, "weapons": ["Example rifle"]},
    "Tank hunter": {**_FIGURE, "weapons": ["Example bazooka"]},
    "Bike": _vehicle(1, 6, 3),
    "Gun car": _vehicle(2, 10, 6, weapons=["Example machine gun"]),
    "Signals truck": _vehicle(3, 14, 6, aerial=True),
    "Tank": _vehicle(4, 16, 10, weapons=["Example cannon"]),
}


def design_inputs(state: Territory, unit: Piece) -> list[Input]:
    own = ["vehicle_class", "aerial", "seats", "length", "width"] if unit.is_vehicle else ["radio"]
    # Gear that its role may not carry stays on the form, so that it can be taken off.
    stray = [name for name in ("radio", "aerial") if getattr(unit, name) and name not in own]
    inputs = inputs_for(Piece, ["name", "kind", *own, *stray, "weapons", "tech_level", *building.OWN_STATS])
    usual = building.house_profile(state, unit).model_dump(mode="json")
    return [replace(field, default=usual.get(field.name, field.default)) for field in inputs]


def inspect_unit(state: Territory, unit: Piece) -> Inspection:
    cost, in_command = building.price(state, unit), command.in_command(state, unit)
    stats = {"Cost": f"{cost} CP", "Armor": building.profile(state, unit).armor}
    if unit.is_vehicle:
        stats["Power"] = f"{building.power(unit)} of {state.limits.vehicle_power}"
    if state.where(unit):
        stats["In command"] = "yes" if in_command else "no"
    facts, notes = {"cost": cost, "in_command": in_command}, tuple(gear_notes(state, unit))
    return Inspection(stats_of(stats), tuple(building.problems(state, unit)), notes, facts)


def inspect_side(state: Territory, side: str) -> Inspection:
    cost, plates = building.force_price(state, side), field.holdings(state).of(side)
    stats = {"Cost": f"{cost} of {state.limits.cp} CP"}
    stats |= {name: f"{count} of {most}" for name, count, most in building.head_counts(state, side)}
    if plates:
        stats["Plates"] = field.plate_names(plates)
    is_led = any(piece.kind == "officer" for piece in state.units_of(side))
    notes = () if is_led else ("With no officer, every unit will hold position.",)
    facts = {"cost": cost, "plates": plates, "score": state.score(side)}
    return Inspection(stats_of(stats), tuple(building.force_problems(state, side)), notes, facts)
