"""A missile's attack in its target's hex: to hit, where, and what its dice do to modules, crew and hull."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from tablecam.games.missile_bay.checks import Attempt
from tablecam.games.missile_bay.modules import Face, ModuleGrid
from tablecam.games.missile_bay.pieces import MOST_DAMAGE, Character, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement, HitLocation
from tablecam.games.missile_bay.tables import BREAKS_FROM, CHECK_DICE, CREW_DAMAGE, DAMAGE_DIE
from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.events import Actor
from tablecam.rules.umpire import Umpire

Locations = tuple[tuple[float, str | None], ...]
"""The chance of each location roll, from the lowest, and the module that it finds: none in an empty lane."""


class Prospect(NamedTuple):
    hit: float
    mean_damage: float = 0.0

    @property
    def worth(self) -> float:
        """Hull damage first. The chance to hit ranks the shots that do none."""
        return self.mean_damage + self.hit / 100


def face_attacked(state: Engagement, missile: Missile, ship: Ship) -> Face:
    # Seen from the ship, the missile lies back along its own heading.
    to_port_deg = round((missile.heading - ship.heading) % 360 - 180, 6)
    if abs(to_port_deg) <= state.end_arc_deg:
        return "bow"
    if abs(to_port_deg) >= 180 - state.end_arc_deg:
        return "stern"
    return "port" if to_port_deg > 0 else "starboard"


def picked_module(missile: Missile, ship: Ship) -> str | None:
    return missile.aim if missile.pilots and missile.aim in ship.grid.cells else None


def to_hit(missile: Missile, target: Ship | Missile) -> Attempt:
    dice = missile.hit_dice or Dice(0)
    if isinstance(target, Missile):
        return Attempt(dice, target.type.speed, target.piloting)
    # Picking a module takes one passenger's action, so it takes a second to go on piloting.
    pilots = missile.pilots[:-1] if picked_module(missile, target) else missile.pilots
    helm = target.piloting if target.dodging and target.is_manned and target.side != missile.side else None
    return Attempt(dice.plus(pilots[0].piloting if pilots else 0), target.speed, helm)


@dataclass(frozen=True)
class Strike:
    """It gives both the odds and the outcome."""

    state: Engagement
    missile: Missile
    ship: Ship

    @property
    def face(self) -> Face:
        return face_attacked(self.state, self.missile, self.ship)

    @cached_property
    def locations(self) -> Locations:
        if picked := picked_module(self.missile, self.ship):
            return ((1.0, picked),)
        return _locations(self.ship.grid, self.face, self.state.hit_location)

    @property
    def location_chance(self) -> float:
        return min(1.0, sum(chance for chance, module in self.locations if module))

    @property
    def prospect(self) -> Prospect:
        chance = to_hit(self.missile, self.ship).chance
        return Prospect(chance * self.location_chance, chance * self._damage_once_hit.mean)

    @property
    def hull_damage(self) -> Distribution:
        """Misses count as 0."""
        return self._damage_once_hit.or_zero(to_hit(self.missile, self.ship).chance)

    @property
    def _damage_once_hit(self) -> Distribution:
        return _hull_damage(self.ship.grid, self.locations, self.missile.type.damage_dice)

    def resolve(self, umpire: Umpire) -> Engagement:
        state, missile, ship = self.state, self.missile, self.ship
        attempt = to_hit(missile, ship)
        if missile.type.damage_dice:
            record_attack(state, missile, ship, self.prospect.hit, umpire)
        outcome = attempt.roll(f"{missile.name} at {ship.name}", umpire)
        if attempt.dodger_piloting is not None and outcome != "failed":
            ship = ship.but(dodging=False)
            state = state.with_units(ship)
        if outcome != "passed":
            failure = "is dodged by" if outcome == "dodged" else "misses"
            return _chase(state, missile, f"{failure} {ship.name}", umpire)
        struck = picked_module(missile, ship) or self._roll_location(umpire)
        if struck is None:
            return _chase(state, missile, f"finds no module of {ship.name} in its lane", umpire)
        verb = "hits" if missile.type.damage_dice else "docks with"
        umpire.say(f"{missile.name} {verb} {ship.name} in {struck}, from the {self.face}.")
        state = state.without_units(missile.id)
        if missile.type.damage_dice:
            return detonate(state, ship, struck, missile.type.damage_dice, umpire)
        return state.with_units(_board(missile, ship, struck, umpire))

    def _roll_location(self, umpire: Umpire) -> str | None:
        roll = umpire.roll(f"Hit location, {self.face} of {self.ship.name}", CHECK_DICE)
        _, module = self.locations[roll - CHECK_DICE.lowest]
        return module


@lru_cache(maxsize=256)
def _locations(grid: ModuleGrid, face: Face, table: tuple[HitLocation, ...]) -> Locations:
    modules = {row.roll: grid.first_in_lane(face, row.lane) for row in table}
    return tuple((chance, modules.get(roll)) for roll, chance in CHECK_DICE.distribution)


@lru_cache(maxsize=256)
def _hull_damage(grid: ModuleGrid, locations: Locations, dice: int) -> Distribution:
    def damage_in(module: str | None) -> Distribution:
        if module is None:
            return Distribution.constant(0)
        return hull_damage_distribution(dice, tuple(map(bool, grid.blast(module))))

    return Distribution.mixture((chance, damage_in(module)) for chance, module in locations)


def prospect(state: Engagement, missile: Missile, target: Piece) -> Prospect:
    """Of the missile's next attack on any kind of target."""
    if isinstance(target, Ship) and missile.hit_dice:
        return Strike(state, missile, target).prospect
    if isinstance(target, Missile) and missile.type.damage_dice:
        return Prospect(to_hit(missile, target).chance)
    return Prospect(float(target.kind == "relay-station" and missile.type.damage_dice > 0))


def record_attack(state: Engagement, missile: Missile, target: Piece, chance: float, umpire: Umpire) -> None:
    """The ship that launched it gets the credit, but the attack comes from where the missile is."""
    launcher = state.find(missile.launcher) or missile
    attacker = missile.but(id=launcher.id, name=launcher.name)
    umpire.record_attack(attacker, target, f"a {missile.type.name.lower()}", chance, verb="guides")


def intercept(state: Engagement, missile: Missile, target: Missile, umpire: Umpire) -> Engagement:
    attempt = to_hit(missile, target)
    record_attack(state, missile, target, 0 if target.kind == "beacon" else attempt.chance, umpire)
    if not attempt.passes(f"{missile.name} at {target.name}", umpire):
        return _chase(state, missile, f"misses {target.name}", umpire)
    umpire.say(f"{missile.name} hits {target.name}.")
    return shoot_down(state.without_units(missile.id), target, umpire)


def _chase(state: Engagement, missile: Missile, what_happened: str, umpire: Umpire) -> Engagement:
    umpire.say(f"{missile.name} {what_happened}, and chases.")
    return state.with_units(missile.but(chasing=True))


def _board(missile: Missile, ship: Ship, module: str, umpire: Umpire) -> Ship:
    picker = missile.pilots[-1] if picked_module(missile, ship) else None
    for person in missile.passengers:
        side = person.side or missile.side
        if side != missile.side:
            umpire.say(f"{person.name} is taken prisoner.")
            continue
        umpire.say(f"{person.name} {'comes aboard' if side == ship.side else 'boards'}.")
        aboard = person.rested().but(module=module, side="" if side == ship.side else side)
        ship = ship.but(crew=(*ship.crew, aboard.but(acted=person is picker)))
    return ship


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
