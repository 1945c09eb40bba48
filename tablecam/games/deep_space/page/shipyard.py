"""The shipyard's starting points, its form, and its verdict on a design."""

from collections.abc import Iterator, Mapping

from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.state import Battle
from tablecam.rules.forms import Input, Option, inputs_for
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Stat

DESIGNS: Mapping[str, Mapping[str, object]] = {
    **{hull.title: {"kind": kind, "civilian": False} for kind, hull in tables.MILITARY_HULLS.items()},
    **{hull.title: {"kind": kind, "civilian": True} for kind, hull in tables.CIVILIAN_HULLS.items()},
    **{hulls[1].title: {"kind": kind, "station_class": 1} for kind, hulls in tables.STATION_HULLS.items()},
    "Asteroid": {"kind": "asteroid", "length": 4, "width": 4},
}
_ANY_LENGTH = {"widget": "text", "help": 'In inches, or with a unit: "38 studs".'}
_FIELDS = (
    *("name", "length", "kind", "station_class", "civilian", "count", "dp", "armor", "weapons", "equipment"),
    *("crew", "pilot", "marines", "extra_cp", "squadron", "width"),
)
_WEAPON_FIELDS = ("kind", "mount", "count", "facing")


def design_inputs(state: Battle, unit: Craft) -> tuple[Input, ...]:
    if not unit.is_vessel:
        return inputs_for(Craft, ["name", "length", "width"], length=_ANY_LENGTH, width=_ANY_LENGTH)
    is_squad = state.microscale and unit.is_ship and unit.hull.size_class == 0
    applies = {
        "station_class": unit.is_station,
        "civilian": unit.is_ship,
        "count": is_squad or unit.count,
        "dp": unit.is_ship or unit.dp,
        "crew": unit.hull.crew or unit.crew,
        "pilot": unit.is_fighter or unit.pilot,
        "squadron": "comms" in unit.equipment or unit.squadron,
    }
    hull, most_armor = unit.hull, f"{unit.hull.max_armor_dice}D10"
    mount = {"default": "fixed"} if unit.is_fighter else {}
    weapon = inputs_for(Weapon, _WEAPON_FIELDS, kind={"options": tuple(_priced(tables.WEAPONS))}, mount=mount)
    return inputs_for(
        Craft,
        [name for name in _FIELDS if applies.get(name, True)],
        length=_ANY_LENGTH,
        width=_ANY_LENGTH,
        kind={"options": tuple(_hull_options(unit))},
        dp={"default": hull.max_dp, "help": f"{tables.DP_COST} CP each, up to {hull.max_dp}."},
        armor={"default": most_armor, "help": f"{tables.ARMOR_DIE_COST} CP a die, and {most_armor} at most."},
        weapons={"parts": weapon},
        equipment={"options": tuple(_priced(tables.EQUIPMENT))},
        crew={"default": hull.crew, "help": f"{tables.CREWMAN_COST} CP each, for {hull.crew} posts."},
        marines={"is_rare": True},
        extra_cp={"is_rare": True},
    )


def inspect_unit(state: Battle, unit: Craft) -> Inspection:
    cost, hull = building.cost(state, unit), unit.hull
    if not unit.is_vessel:
        return Inspection(facts={"cost": cost})
    stats = [Stat("Cost", f"{cost} CP")]
    for name, (used, room) in building.loads(unit).items():
        stats.append(Stat(name, f"{used}/{room}", "bad" if used > room else "plain"))
    stats.append(Stat("Class", f"{hull.size_class}" + (f" ({unit.studs} studs)" if unit.length else "")))
    facts = {"cost": cost, "class": hull.size_class, "hull_hp": hull.hp, "prices": building.price_list(unit)}
    return Inspection(tuple(stats), building.problems(state, unit), tuple(_notes(state, unit)), facts)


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


def _hull_options(craft: Craft) -> Iterator[Option]:
    ships = tables.CIVILIAN_HULLS if craft.civilian else tables.MILITARY_HULLS
    yield Option("", "By the model's length")
    yield from (Option(kind, f"{ship.title} (class {ship.size_class})") for kind, ship in ships.items())
    yield from (Option(kind, hulls[0].title) for kind, hulls in tables.STATION_HULLS.items())


def _priced(fittings: Mapping[str, tables.Fitting]) -> Iterator[Option]:
    for kind, fitting in fittings.items():
        pack = f" for {fitting.pack}" if isinstance(fitting, tables.Missile) and fitting.pack > 1 else ""
        yield Option(kind, f"{fitting.title}, {fitting.cost} CP{pack}")
