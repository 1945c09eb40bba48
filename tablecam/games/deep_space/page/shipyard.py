"""The shipyard's starting points, its form, and its verdict on a design."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.state import Battle
from tablecam.rules.forms import Input, Option, inputs_for
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Stat


def templates(state: Battle) -> Mapping[str, Mapping[str, object]]:
    ships = {
        hull.title: {"name": hull.title, "kind": kind, "civilian": hulls is tables.CIVILIAN_HULLS}
        for hulls in (tables.MILITARY_HULLS, tables.CIVILIAN_HULLS)
        for kind, hull in hulls.items()
    }
    stations = {
        hulls[1].title: {"name": hulls[1].title, "kind": kind, "station_class": 1}
        for kind, hulls in tables.STATION_HULLS.items()
    }
    return {
        **ships,
        **stations,
        "Asteroid": {"name": "Asteroid", "kind": "asteroid", "length": 4, "width": 4},
    }


def design_inputs(state: Battle, unit: Craft) -> list[Input]:
    if not unit.is_vessel:
        return [_input(unit, name) for name in ("name", "length", "width")]
    is_squad = state.microscale and unit.is_ship and unit.hull.size_class == 0
    wanted = {
        "name": True,
        "length": True,
        "kind": True,
        "station_class": unit.is_station,
        "civilian": unit.is_ship,
        "count": is_squad or bool(unit.count),
        "dp": unit.is_ship or bool(unit.dp),
        "armor": True,
        "weapons": True,
        "equipment": True,
        "crew": bool(unit.hull.crew or unit.crew),
        "pilot": unit.is_fighter or unit.pilot,
        "marines": True,
        "extra_cp": True,
        "squadron": "comms" in unit.equipment or bool(unit.squadron),
        "width": True,
    }
    return [_input(unit, name) for name, is_wanted in wanted.items() if is_wanted]


def inspect_unit(state: Battle, craft: Craft) -> Inspection:
    cost, hull = building.cost(state, craft), craft.hull
    if not craft.is_vessel:
        return Inspection(facts={"cost": cost})
    stats = [Stat("Cost", f"{cost} CP")]
    for name, (used, room) in building.loads(craft).items():
        stats.append(Stat(name, f"{used}/{room}", "bad" if used > room else "plain"))
    stats.append(Stat("Class", f"{hull.size_class}" + (f" ({craft.studs} studs)" if craft.length else "")))
    facts = {"cost": cost, "class": hull.size_class, "hull_hp": hull.hp, "prices": building.price_list(craft)}
    return Inspection(tuple(stats), building.problems(state, craft), tuple(_notes(state, craft)), facts)


def inspect_side(state: Battle, side: str) -> Inspection:
    problems = tuple(building.fleet_problems(state, side))
    facts = {"cost": building.fleet_cost(state, side)}
    return Inspection((spending(state, side, "Fleet"),), problems, facts=facts)


def spending(state: Battle, side: str, label: str) -> Stat:
    cost = building.fleet_cost(state, side)
    spent = f"{cost}/{state.budget} CP" if state.budget else f"{cost} CP"
    return Stat(label, spent, "bad" if building.is_over_budget(state, side) else "plain")


def _notes(state: Battle, craft: Craft) -> Iterator[str]:
    parts = " + ".join(f"{part} {price}" for part, price in building.price_list(craft).items() if price)
    squad = state.squad_size(craft)
    yield f"Cost: {parts}" + (f", for each of {squad} ships." if squad > 1 else ".")
    if craft.crew_missing:
        yield f"Short of {craft.crew_missing} crew: −{craft.crew_missing} to hit."
    for weapon in craft.weapons:
        is_stored = weapon.mount == "hold" and weapon.kind in tables.MISSILES
        if is_stored and craft.kind != "drone" and not building.launchers_for(craft, weapon.kind):
            yield f"{weapon.title}: only cargo, since no launcher can fire it from the hold."


def _input(craft: Craft, name: str) -> Input:
    (plain,) = inputs_for(Craft, [name])
    hull = craft.hull
    match name:
        case "length" | "width":
            return replace(plain, widget="text", help='In inches, or with a unit: "38 studs".')
        case "kind":
            ships = tables.CIVILIAN_HULLS if craft.civilian else tables.MILITARY_HULLS
            options = (
                Option("", "By the model's length"),
                *(Option(kind, f"{ship.title} (class {ship.size_class})") for kind, ship in ships.items()),
                *(Option(kind, hulls[0].title) for kind, hulls in tables.STATION_HULLS.items()),
            )
            return replace(plain, options=options)
        case "dp":
            return replace(plain, default=hull.max_dp, help=f"{tables.DP_COST} CP each, up to {hull.max_dp}.")
        case "armor":
            most = f"{hull.max_armor_dice}D10"
            return replace(plain, default=most, help=f"{tables.ARMOR_DIE_COST} CP a die, and {most} at most.")
        case "crew":
            return replace(
                plain, default=hull.crew, help=f"{tables.CREWMAN_COST} CP each, for {hull.crew} posts."
            )
        case "marines" | "extra_cp":
            return replace(plain, is_rare=True)
        case "equipment":
            return replace(plain, options=_priced(tables.EQUIPMENT))
        case "weapons":
            kind, mount, *rest = inputs_for(Weapon, ["kind", "mount", "count", "facing"])
            mount = replace(mount, default="fixed") if craft.is_fighter else mount
            return replace(plain, parts=(replace(kind, options=_priced(tables.WEAPONS)), mount, *rest))
    return plain


def _priced(fittings: Mapping[str, tables.Fitting]) -> tuple[Option, ...]:
    def label(fitting: tables.Fitting) -> str:
        pack = f" for {fitting.pack}" if isinstance(fitting, tables.Missile) and fitting.pack > 1 else ""
        return f"{fitting.title}, {fitting.cost} CP{pack}"

    return tuple(Option(kind, label(fitting)) for kind, fitting in fittings.items())
