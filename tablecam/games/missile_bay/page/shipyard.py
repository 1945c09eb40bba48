"""The shipyard's starting points, its form, and the check of a ship as built."""

from collections.abc import Iterator, Mapping
from typing import get_args

from tablecam.games.missile_bay.pieces import Character, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import USUAL_HULL_A_MODULE, BodyKind
from tablecam.rules.forms import Input, Option, inputs_for
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import stats_of
from tablecam.rules.wording import those_that_apply, titled

_SHIP_FIELDS = (
    *("name", "modules", "bays", "speed", "hull_limit", "gun_energy"),
    *("combat", "engineering", "piloting", "science", "crew", "length", "width"),
)
_CREW_FIELDS = ("name", "module", "hit_points", "combat", "piloting", "athletics")


_CREW = (
    {"name": "Gunner", "combat": 1, "piloting": 1},
    {"name": "Pilot", "combat": 1, "piloting": 3},
    {"name": "Engineer", "combat": 1, "piloting": 1},
    {"name": "Marine", "combat": 3, "piloting": 1},
)
_SKILLS = {"combat": 4, "engineering": 4, "piloting": 2, "science": 3}


def _ship(modules: list[str], bays: list[str], speed: int, posts: list[str]) -> dict[str, object]:
    crew = [{**person, "module": post} for person, post in zip(_CREW, posts, strict=False)]
    hull = USUAL_HULL_A_MODULE * "".join(modules).count("#")
    return {"modules": modules, "bays": bays, "speed": speed, "hull_limit": hull, "crew": crew, **_SKILLS}


DESIGNS: Mapping[str, Mapping[str, object]] = {
    "Scout": _ship([".#.", "###", "#.#"], ["B1"], 6, ["B1", "B2", "A3"]),
    "Frigate": _ship(["..#..", ".###.", "#####", ".#.#."], ["A3", "E3"], 4, ["A3", "C1", "C3", "E3"]),
    **{titled(kind): {"kind": kind} for kind in (*get_args(BodyKind), "spacewalker")},
}


def design_inputs(state: Engagement, unit: Piece) -> tuple[Input, ...]:
    if not isinstance(unit, Ship):
        own = ["person", "dodges"] if isinstance(unit, Spacewalker) else ["kind"]
        return inputs_for(type(unit), ["name", *own, "length", "width"])
    # A bay that is misplaced stays in the list, so that it can be unticked.
    bays = tuple(Option(bay, bay) for bay in dict.fromkeys([*unit.grid.outer_facing, *unit.bays]))
    modules = (Option("", "The first"), *(Option(name, name) for name in unit.grid.cells))
    person = inputs_for(Character, _CREW_FIELDS, module={"widget": "choice", "help": "", "options": modules})
    return inputs_for(Ship, _SHIP_FIELDS, bays={"widget": "choices", "options": bays}, crew={"parts": person})


def inspect_unit(state: Engagement, unit: Piece) -> Inspection:
    if not isinstance(unit, Ship):
        return Inspection()
    notes = {
        "It has no hull limit, so damage will never wreck it.": unit.hull_limit is None,
        "No crew is listed, so no one aboard can be hurt, board or be overpowered.": not unit.crew,
        "Empty rows or columns at the grid's edge count as lanes.": _has_a_margin(unit),
    }
    modules, bays, crew = len(unit.grid.cells), unit.all_bays, len(unit.own_crew) or "not listed"
    stats = stats_of({"Modules": modules, "Bays": ", ".join(bays) or "none", "Crew": crew})
    facts = {"modules": modules, "bays": bays, "hull_hp": unit.hull_limit}
    return Inspection(stats, tuple(_problems(unit)), those_that_apply(notes), facts)


def inspect_side(state: Engagement, side: str) -> Inspection:
    ships = [piece for piece in state.units_of(side) if isinstance(piece, Ship)]
    modules, bays = sum(len(ship.grid.cells) for ship in ships), sum(len(ship.all_bays) for ship in ships)
    totals = {"ships": len(ships), "modules": modules, "bays": bays}
    return Inspection(stats_of(totals), facts=totals)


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
