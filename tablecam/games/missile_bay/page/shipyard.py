"""The shipyard's starting points, its form, and the check of a ship as built."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from tablecam.games.missile_bay.pieces import Character, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import USUAL_HULL_A_MODULE
from tablecam.rules.forms import Input, Option, inputs_for
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Stat

_SHIP_FIELDS = (
    *("name", "modules", "bays", "speed", "hull_limit", "gun_energy"),
    *("combat", "engineering", "piloting", "science", "crew", "length", "width"),
)
_CREW_FIELDS = ("name", "module", "hit_points", "combat", "piloting", "athletics")


def _ship(name: str, modules: list[str], bays: list[str], speed: int, posts: list[str]) -> dict[str, object]:
    roles = ("Gunner", "Pilot", "Engineer", "Marine")
    crew = [
        {
            "name": role,
            "module": post,
            "combat": 3 if role == "Marine" else 1,
            "piloting": 3 if role == "Pilot" else 1,
        }
        for role, post in zip(roles, posts, strict=False)
    ]
    skills = {"combat": 4, "engineering": 4, "piloting": 2, "science": 3}
    hull_limit = USUAL_HULL_A_MODULE * "".join(modules).count("#")
    return {
        "name": name,
        "modules": modules,
        "bays": bays,
        "speed": speed,
        "hull_limit": hull_limit,
        "crew": crew,
        **skills,
    }


TEMPLATES: Mapping[str, Mapping[str, object]] = {
    "Scout": _ship("Scout", [".#.", "###", "#.#"], ["B1"], 6, ["B1", "B2", "A3"]),
    "Frigate": _ship(
        "Frigate", ["..#..", ".###.", "#####", ".#.#."], ["A3", "E3"], 4, ["A3", "C1", "C3", "E3"]
    ),
    "Asteroid": {"name": "Asteroid", "kind": "asteroid"},
    "Planet": {"name": "Planet", "kind": "planet"},
    "Star": {"name": "Star", "kind": "star"},
    "Relay station": {"name": "Relay station", "kind": "relay-station"},
    "Spacewalker": {"name": "Spacewalker", "kind": "spacewalker"},
}


def design_inputs(state: Engagement, unit: Piece) -> tuple[Input, ...]:
    if not isinstance(unit, Ship):
        own = ["person", "dodges"] if isinstance(unit, Spacewalker) else ["kind"]
        return inputs_for(type(unit), ["name", *own, "length", "width"])
    form = {field.name: field for field in inputs_for(Ship, _SHIP_FIELDS)}
    # A bay that is misplaced stays in the list, so that it can be unticked.
    bays = dict.fromkeys([*unit.grid.outer_facing, *unit.bays])
    form["bays"] = replace(form["bays"], widget="choices", options=tuple(Option(bay, bay) for bay in bays))
    person = {field.name: field for field in inputs_for(Character, _CREW_FIELDS)}
    modules = (Option("", "The first"), *(Option(name, name) for name in unit.grid.cells))
    person["module"] = replace(person["module"], widget="choice", help="", options=modules)
    form["crew"] = replace(form["crew"], parts=tuple(person.values()))
    return tuple(form.values())


def inspect_ship(state: Engagement, unit: Piece) -> Inspection:
    if not isinstance(unit, Ship):
        return Inspection()
    notes = {
        "It has no hull limit, so damage will never wreck it.": unit.hull_limit is None,
        "No crew is listed, so no one aboard can be hurt, board or be overpowered.": not unit.crew,
        "Empty rows or columns at the grid's edge count as lanes.": _has_a_margin(unit),
    }
    stats = (Stat("Modules", str(len(unit.grid.cells))), Stat("Bays", ", ".join(unit.all_bays) or "none"))
    return Inspection(
        (*stats, Stat("Crew", str(len(unit.own_crew) or "not listed"))),
        tuple(_problems(unit)),
        tuple(note for note, applies in notes.items() if applies),
        {"modules": len(unit.grid.cells), "bays": unit.all_bays, "hull_hp": unit.hull_limit},
    )


def inspect_fleet(state: Engagement, side: str) -> Inspection:
    ships = [piece for piece in state.units_of(side) if isinstance(piece, Ship)]
    totals = {
        "ships": len(ships),
        "modules": sum(len(ship.grid.cells) for ship in ships),
        "bays": sum(len(ship.all_bays) for ship in ships),
    }
    return Inspection(
        tuple(Stat(name.capitalize(), str(total)) for name, total in totals.items()), facts=totals
    )


def _problems(ship: Ship) -> Iterator[str]:
    grid = ship.grid
    if not grid.cells:
        yield "It has no modules. Draw some."
    if not grid.is_one_piece:
        yield "Its modules are not all joined edge to edge."
    for bay in ship.all_bays:
        if bay not in grid.cells:
            yield f"The bay at {bay} is not on a module."
        elif bay not in grid.outer_facing:
            yield f"The bay at {bay} has no outer facing."
    for person in ship.crew:
        if person.module and person.module not in grid.cells:
            yield f"{person.name} is in {person.module}, which is not a module."


def _has_a_margin(ship: Ship) -> bool:
    cells = ship.grid.names
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    return bool(cells) and not ({0, len(ship.modules) - 1} <= rows and {0, ship.grid.width - 1} <= columns)
