"""Starting points for a ship, the form that builds one, and what its design adds up to."""

from collections.abc import Mapping
from dataclasses import replace

from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import stats_of

_SAME_SIZE_CM = 0.5
_SELDOM_TYPED = ("maneuverability", "piloting", "commander", "tactics", "troops")

_LASERS = {"kind": "laser", "count": 2, "fire_control": "2D", "damage": "5D", "range": [5, 12, 25]}
_FIGHTER = {"scale": "starfighter", "hull": "2D", "space": 10, "troops": False, "weapons": [_LASERS]}
_BATTERY = {"kind": "cannon", "arc": "turret", "count": 6, "fire_control": "2D", "damage": "5D"}

_OWN_DESIGNS: Mapping[str, Mapping[str, object]] = {
    "Capital ship": {"real_length_m": 300, "hull": "4D", "shields": "2D", "weapons": [_BATTERY]},
    "Fighter wing": {**_FIGHTER, "fighters": 6},
    "Starfighter": _FIGHTER,
}
# The source gives these sizes, and one ship's codes. Everything else is for the players to type.
_FROM_THE_SOURCE: Mapping[str, Mapping[str, object]] = {
    "Star Destroyer": {"real_length_m": 1600, "hull": "7D+1", "shields": "2D+2", "space": 6},
    "MC80 cruiser": {"real_length_m": 1200},
    "Dungeon ship": {"real_length_m": 764},
    "Nebulon-B frigate": {"real_length_m": 300},
    "Corellian corvette": {"real_length_m": 150},
    "YT-1300": {"scale": "starfighter", "length": 1.5, "width": 1.5},
    "World Devastator": {"real_length_m": 3200},
    "Sovereign class": {"real_length_m": 15_000},
    "Eclipse class": {"real_length_m": 17_500},
}
DESIGNS = {
    **_OWN_DESIGNS,
    **{f"{name} (unarmed)": {"name": name, **design} for name, design in _FROM_THE_SOURCE.items()},
}


def design_inputs(state: Battle, unit: Ship) -> list[Input]:
    is_wing = unit.scale == "starfighter" or unit.fighters > 1
    size = ["fighters" if is_wing else "real_length_m", "length", "width"]
    usual = ["name", "scale", *size, "hull", "shields", "space", "gunnery", "command", "weapons"]
    rare = (replace(field, is_rare=True) for field in inputs_for(Ship, _SELDOM_TYPED))
    return [*inputs_for(Ship, usual), *rare]


def inspect_unit(state: Battle, unit: Ship) -> Inspection:
    health, (length, width) = state.health(unit), state.model_size(unit)
    each, hull, system = " each" if unit.fighters > 1 else "", health.hull_full, health.system_full
    size = f"{length:.1f} × {width:.1f} cm"
    stats = stats_of({"Hull points": f"{hull}{each}", "System points": f"{system}{each}", "Size": size})
    is_capital_wing = unit.fighters > 1 and unit.scale == "capital"
    problems = ("Only starfighters share a base as a wing.",) if is_capital_wing else ()
    left = {"hull_left": health.hull_left, "system_left": health.system_left}
    facts = {"hull_hp": hull, "system_hp": system, **left, "condition": health.condition, "length": length}
    return Inspection(stats, problems, _size_notes(state, unit, length), facts)


def inspect_side(state: Battle, side: str) -> Inspection:
    ships = state.units_of(side)
    hull = sum(state.health(ship).hull_full * ship.fighters for ship in ships)
    guns = sum(weapon.count * ship.fighters for ship in ships for weapon in ship.weapons)
    stats = stats_of({"Units": len(ships), "Hull points": hull, "Guns": guns})
    return Inspection(stats, facts={"hull_hp": hull, "guns": guns})


def _size_notes(state: Battle, ship: Ship, length: float) -> tuple[str, ...]:
    if not length:
        return ("Give it a real length or a model's length, or it is measured as a point.",)
    proper = state.length_by_the_rules(ship)
    if ship.scale == "capital" and proper and abs(length - proper) > _SAME_SIZE_CM:
        return (f"To scale it would be {proper:.1f} cm long. Ranges use the model as it is.",)
    return ()
