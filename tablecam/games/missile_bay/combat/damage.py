"""What damage dice do to modules, crew and hull, and what is left when something is destroyed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from tablecam.games.missile_bay.pieces import MOST_DAMAGE, Character, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import BREAKS_FROM, CREW_DAMAGE, DAMAGE_DIE
from tablecam.rules.dice import Distribution
from tablecam.rules.umpire import Umpire


def hull_damage(faces: Iterable[int], finds_a_module: Sequence[bool]) -> int:
    """Highest first, a die that reaches a module adds its value, and any other adds 1."""
    dice = zip(sorted(faces, reverse=True), finds_a_module, strict=False)
    return sum(face if found else 1 for face, found in dice)


@cache
def hull_damage_distribution(dice: int, finds_a_module: tuple[bool, ...]) -> Distribution:
    throws = product(range(1, DAMAGE_DIE.sides + 1), repeat=dice)
    ways = Counter(hull_damage(faces, finds_a_module) for faces in throws)
    return Distribution.mixture((n / ways.total(), Distribution.constant(total)) for total, n in ways.items())


def detonate(state: Engagement, ship: Ship, struck: str, dice: int, umpire: Umpire) -> Engagement:
    thrown = (umpire.roll(f"Damage die {number + 1} of {dice}", DAMAGE_DIE) for number in range(dice))
    faces, blast = sorted(thrown, reverse=True), ship.grid.blast(struck)
    for face, modules in zip(faces, blast, strict=False):
        ship = _blast_modules(ship, modules, face, umpire)
    return damage_hull(state, ship, hull_damage(faces, [bool(modules) for modules in blast]), umpire)


def damage_hull(state: Engagement, ship: Ship, points: int, umpire: Umpire) -> Engagement:
    ship = ship.but(hull_damage=min(MOST_DAMAGE, ship.hull_damage + points))
    umpire.say(f"{ship.name} takes {points} hull damage, {ship.hull_damage} in all.")
    if not ship.is_wreck:
        return state.with_units(ship)
    umpire.say(f"{ship.name} is wrecked.")
    return set_adrift(state.with_units(ship.but(crew=(), speed=0, next_speed=None)), ship, ship.crew, umpire)


def shoot_down(state: Engagement, missile: Missile, umpire: Umpire) -> Engagement:
    """Any damage destroys a missile, a probe or a pod, but not a beacon."""
    if missile.kind == "beacon":
        umpire.say(f"{missile.name} is unharmed.")
        return state
    umpire.say(f"{missile.name} is destroyed.")
    return set_adrift(state.without_units(missile.id), missile, missile.passengers, umpire)


def set_adrift(state: Engagement, carrier: Piece, people: Iterable[Character], umpire: Umpire) -> Engagement:
    """Those who are still fit float in the carrier's hex, where a rescue pod can fetch them."""
    for person in people:
        if person.is_fit:
            name, side = state.free_name(person.name), person.side or carrier.side
            adrift = person.rested().but(side="", module="")
            walker = Spacewalker(kind="spacewalker", name=name, side=side, person=adrift)
            state = state.with_units(walker.but(at=carrier.at, map=carrier.map))
            umpire.say(f"{name} is adrift.")
    return state


def wound(ship: Ship, place: int, points: int, umpire: Umpire) -> Ship:
    person = ship.crew[place].hurt(points)
    umpire.say(f"{ship.name_of(person)} takes {points} damage{'' if person.is_fit else ' and is down'}.")
    return ship.with_person(place, person)


def _blast_modules(ship: Ship, modules: list[str], face: int, umpire: Umpire) -> Ship:
    breaks = face >= BREAKS_FROM
    if breaks and modules:
        umpire.say(f"A {face} breaks {', '.join(modules)}.")
        ship = ship.but(broken=tuple(dict.fromkeys([*ship.broken, *modules])))
    for place, person in enumerate(ship.crew):
        if person.is_fit and ship.module_of(person) in modules:
            points = umpire.roll(f"Damage to {ship.name_of(person)}", CREW_DAMAGE.times(2 if breaks else 1))
            ship = wound(ship, place, points, umpire)
    return ship
