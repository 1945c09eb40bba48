"""The shipyard's starting points and its form."""

from collections.abc import Mapping
from dataclasses import replace

from tablecam.games.missile_bay.pieces import Character, Piece, Ship, Spacewalker
from tablecam.rules.forms import Input, Option, inputs_for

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
    hull_limit = 3 * "".join(modules).count("#")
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


def design_inputs(piece: Piece) -> tuple[Input, ...]:
    if not isinstance(piece, Ship):
        own = ["person", "dodges"] if isinstance(piece, Spacewalker) else ["kind"]
        return inputs_for(type(piece), ["name", *own, "length", "width"])
    form = {field.name: field for field in inputs_for(Ship, _SHIP_FIELDS)}
    # A bay that is misplaced stays in the list, so that it can be unticked.
    bays = dict.fromkeys([*piece.grid.outer_facing, *piece.bays])
    form["bays"] = replace(form["bays"], widget="choices", options=tuple(Option(bay, bay) for bay in bays))
    person = {field.name: field for field in inputs_for(Character, _CREW_FIELDS)}
    modules = (Option("", "The first"), *(Option(name, name) for name in piece.grid.cells))
    person["module"] = replace(person["module"], widget="choice", help="", options=modules)
    form["crew"] = replace(form["crew"], parts=tuple(person.values()))
    return tuple(form.values())
