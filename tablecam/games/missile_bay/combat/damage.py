"""What damage dice do to modules, crew and hull, and what is left when something is destroyed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from tablecam.games.missile_bay.pieces import MOST_DAMAGE, Character, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import BREAKS_FROM, CREW_DAMAGE, DAMAGE_DIE
from tablecam.rules.dice import Distribution
from tablecam.rules.events import Actor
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
    damaged = ship
    for face, modules in zip(faces, blast, strict=False):
        damaged = _blast_modules(damaged, modules, face, umpire)
    damaged = damage_hull(damaged, hull_damage(faces, [bool(modules) for modules in blast]), umpire)
    return with_losses(state, ship, damaged, umpire)


def damage_hull(ship: Ship, points: int, umpire: Umpire) -> Ship:
    ship = ship.but(hull_damage=min(MOST_DAMAGE, ship.hull_damage + points))
    left = ship.hull_left if ship.hull_limit and not ship.is_wreck else None
    umpire.record_damage(ship, points, "hull damage", left=left)
    return ship


def with_losses(state: Engagement, before: Ship, ship: Ship, umpire: Umpire) -> Engagement:
    """The game with `ship` in it, which may just have been wrecked, or lost the last of its crew."""
    if ship.is_wreck and not before.is_wreck:
        umpire.record_loss(ship, "is wrecked")
        wreck = ship.but(crew=(), speed=0, next_speed=None)
        return set_adrift(state.with_units(wreck), ship, ship.crew, umpire)
    if before.is_manned and not ship.is_manned:
        umpire.record_loss(ship, "has no crew left, and is out of the fight")
    return state.with_units(ship)


def shoot_down(state: Engagement, missile: Missile, umpire: Umpire) -> Engagement:
    """Any damage destroys a missile, a probe or a pod, but not a beacon."""
    if missile.kind == "beacon":
        umpire.say(f"{missile.name} is unharmed.")
        return state
    umpire.record_loss(missile, "is destroyed")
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


def person_as_actor(ship: Ship, person: Character) -> Actor:
    name = ship.name_of(person)
    return Actor(id=f"{name} on {ship.id}", name=name, side=ship.side_of(person), map=ship.map, at=ship.at)


def wound(ship: Ship, place: int, points: int, umpire: Umpire) -> Ship:
    person = ship.crew[place].hurt(points)
    umpire.record_damage(person_as_actor(ship, person), points, left=person.hit_points_left or None)
    if not person.is_fit:
        umpire.say(f"{ship.name_of(person)} is down.")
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
