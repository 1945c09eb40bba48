"""The form that builds a unit, and what a unit and a force add up to."""

from dataclasses import replace

from tablecam.games.territory import building, command, field
from tablecam.games.territory.page.cards import gear_notes
from tablecam.games.territory.state import Piece, Territory
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Stat


def design_inputs(state: Territory, unit: Piece) -> list[Input]:
    own = ["vehicle_class", "aerial", "seats", "length", "width"] if unit.is_vehicle else ["radio"]
    # Gear that its role may not carry stays on the form, so that it can be taken off.
    stray = [name for name in ("radio", "aerial") if getattr(unit, name) and name not in own]
    inputs = inputs_for(Piece, ["name", "kind", *own, *stray, "weapons", "tech_level", *building.OWN_STATS])
    usual = building.house_profile(state, unit).model_dump(mode="json")
    return [replace(field, default=usual.get(field.name, field.default)) for field in inputs]


def inspect_unit(state: Territory, unit: Piece) -> Inspection:
    cost, in_command = building.price(state, unit), command.in_command(state, unit)
    stats = [Stat("Cost", f"{cost} CP"), Stat("Armor", str(building.profile(state, unit).armor))]
    if unit.is_vehicle:
        stats.append(Stat("Power", f"{building.power(unit)} of {state.limits.vehicle_power}"))
    if state.where(unit):
        stats.append(Stat("In command", "yes" if in_command else "no"))
    facts = {"cost": cost, "in_command": in_command}
    return Inspection(tuple(stats), tuple(building.problems(state, unit)), gear_notes(state, unit), facts)


def inspect_side(state: Territory, side: str) -> Inspection:
    cost, plates = building.force_price(state, side), field.holdings(state).of(side)
    stats = [Stat("Cost", f"{cost} of {state.limits.cp} CP")]
    for name, count, most in building.head_counts(state, side):
        stats.append(Stat(name.capitalize(), f"{count} of {most}"))
    if plates:
        stats.append(Stat("Plates", field.plate_names(plates)))
    is_led = any(piece.kind == "officer" for piece in state.units_of(side))
    notes = () if is_led else ("With no officer, every unit will hold position.",)
    facts = {"cost": cost, "plates": plates, "score": state.score(side)}
    return Inspection(tuple(stats), tuple(building.force_problems(state, side)), notes, facts)
