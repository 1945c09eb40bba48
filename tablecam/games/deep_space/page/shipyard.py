"""The shipyard's starting points and its form."""

from collections.abc import Mapping
from dataclasses import replace

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.state import Battle
from tablecam.rules.forms import Input, Option, inputs_for


def templates() -> dict[str, Mapping[str, object]]:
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


def design_inputs(state: Battle, craft: Craft) -> list[Input]:
    if not craft.is_vessel:
        return [_input(craft, name) for name in ("name", "length", "width")]
    is_squad = state.microscale and craft.is_ship and craft.hull.size_class == 0
    wanted = {
        "name": True,
        "length": True,
        "kind": True,
        "station_class": craft.is_station,
        "civilian": craft.is_ship,
        "count": is_squad or bool(craft.count),
        "dp": craft.is_ship or bool(craft.dp),
        "armor": True,
        "weapons": True,
        "equipment": True,
        "crew": bool(craft.hull.crew or craft.crew),
        "pilot": craft.is_fighter or craft.pilot,
        "marines": True,
        "extra_cp": True,
        "squadron": "comms" in craft.equipment or bool(craft.squadron),
        "width": True,
    }
    return [_input(craft, name) for name, is_wanted in wanted.items() if is_wanted]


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
            return replace(plain, help=f"{tables.DP_COST} CP each. Blank for the most, {hull.max_dp}.")
        case "armor":
            return replace(
                plain, help=f"{tables.ARMOR_DIE_COST} CP a die. Blank for the most, {hull.max_armor_dice}D10."
            )
        case "crew":
            return replace(plain, help=f"{tables.CREWMAN_COST} CP each. Blank for a full crew, {hull.crew}.")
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
