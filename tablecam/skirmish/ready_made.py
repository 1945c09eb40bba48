"""The fleets and the demo that any rules file has: its own forces, or else one made from its profiles."""

from itertools import count, cycle, islice
from typing import Any

from tablecam.rules.state import MapPlacement, numbered
from tablecam.rules.tabletop.length_units import LENGTH_UNITS
from tablecam.skirmish.rulebook.schema import Force, Recruit, Rulebook

_UNITS_IN_A_MADE_FORCE = 4
_MOST_IN_A_DEMO_FORCE = 12
_MOST_IN_A_RANK = 6
_RANK_PITCH_MM = 140
"""Room for a tagged stand, and for a hand between two."""
_APART_MM = (300, 1100)
_TAG_HEIGHT_MM = {"figure": 3.2}
_RAISED_TAG_MM = 28.8
_UNUSED_TAG = 17
"""LEGO parts imitate it."""

_Document = dict[str, Any]


def fleets(book: Rulebook) -> dict[str, _Document]:
    return {
        key.replace("/", "-"): {"name": force.name, "units": _units(book, force, [])}
        for key, force in _forces(book).items()
    }


def demo(book: Rulebook) -> _Document:
    """The first two forces face each other across the middle of the table, and red has the first turn."""
    unit_mm, (length_mm, depth_mm) = LENGTH_UNITS[book.measure_in].mm, MapPlacement().size_mm
    red, blue = islice(cycle(_forces(book).values()), 2)
    tag_ids = (tag_id for tag_id in count(10) if tag_id != _UNUSED_TAG)
    units: list[_Document] = []
    for side, force, outwards in (("red", red, -1), ("blue", blue, 1)):
        recruits = _units(book, force, [unit["name"] for unit in units], side)[:_MOST_IN_A_DEMO_FORCE]
        for place, unit in enumerate(recruits):
            rank, file = divmod(place, _MOST_IN_A_RANK)
            in_its_rank = min(_MOST_IN_A_RANK, len(recruits) - rank * _MOST_IN_A_RANK)
            x_mm = length_mm / 2 + outwards * (_apart_mm(book) / 2 + rank * _RANK_PITCH_MM)
            y_mm = depth_mm / 2 + outwards * (file - (in_its_rank - 1) / 2) * _RANK_PITCH_MM
            height_mm = _TAG_HEIGHT_MM.get(book.profiles[unit["profile"]].looks_like, _RAISED_TAG_MM)
            unit |= {
                "side": side,
                "at": [round(x_mm / unit_mm, 3), round(y_mm / unit_mm, 3)],
                "heading": 90 + 90 * outwards,
                "tags": [{"id": next(tag_ids), "height_mm": height_mm}],
            }
        units += recruits
    return {
        "name": book.demo.name or book.title,
        "turn": {"round": 1, "phase": "battle", "side": "red", "order": ["red", "blue"]},
        "terrain": [area.model_dump(mode="json") for area in book.demo.terrain],
        "units": units,
    }


def _forces(book: Rulebook) -> dict[str, Force]:
    return book.forces or {"patrol": _made_force(book)}


def _made_force(book: Rulebook) -> Force:
    """One of each armed profile in turn, for as long as the budget lasts."""
    armed = [key for key, profile in book.profiles.items() if profile.weapons] or list(book.profiles)
    chosen: list[str] = []
    for key in armed * _UNITS_IN_A_MADE_FORCE:
        cost = sum(map(book.cost_of, [*chosen, key]))
        is_allowed = chosen.count(key) != book.profiles[key].most
        if (
            is_allowed
            and len(chosen) < _UNITS_IN_A_MADE_FORCE
            and (book.budget is None or cost <= book.budget)
        ):
            chosen.append(key)
    return Force(name="Patrol", units=tuple(Recruit(profile=key) for key in chosen or armed[:1]))


def _units(book: Rulebook, force: Force, names_taken: list[str], side: str = "") -> list[_Document]:
    units = []
    for recruit in force.units:
        usual_name = f"{side.capitalize()} {book.profiles[recruit.profile].name}".strip()[:55]
        name = numbered(recruit.name or usual_name, names_taken)
        names_taken = [*names_taken, name]
        units.append({"name": name, "profile": recruit.profile, "options": list(recruit.options)})
    return units


def _apart_mm(book: Rulebook) -> float:
    """Unless the file says, near enough for the first move to bring a shot."""
    longest_range = max((weapon.reach for weapon in book.weapons.values()), default=0)
    longest_move = max(profile.move for profile in book.profiles.values())
    apart = longest_range + longest_move / 2 if book.demo.apart is None else book.demo.apart
    least_mm, most_mm = _APART_MM
    return min(max(apart * LENGTH_UNITS[book.measure_in].mm, least_mm), most_mm)
