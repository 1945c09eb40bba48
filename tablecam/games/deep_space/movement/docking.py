"""Joining two craft: docking, and towing by tractor beam."""

import math
from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement import edges
from tablecam.games.deep_space.movement.moves import carry_along
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space.steps import steps_between
from tablecam.games.deep_space.tables import Rule
from tablecam.geometry.hulls import nearest_points
from tablecam.geometry.plane import advance, bearing_deg
from tablecam.rules.action import TargetAction, UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Length, Name
from tablecam.rules.umpire import Umpire

_CLEARANCE = 1
_RINGS_TRIED = 4


class Dock(TargetAction[Battle, Craft]):
    def objections_for(self, state: Battle, craft: Craft, other: Craft) -> Iterator[Objection]:
        if craft.id == other.id or not (craft.is_vessel and other.is_vessel):
            yield impossible("It takes two ships or stations to dock.")
        if state.host_of(craft) or state.host_of(other):
            yield impossible("One of them is docked already. Undock it first, or dock to its host.")
        yield from out_of_turn(state, craft.side)
        yield from ranging.meeting_objections(state, craft, other)
        if craft.is_wrecked:
            yield Objection(f"{craft.name} is a wreck.", Rule.DAMAGE)
        gap = ranging.measure_range(state, craft, other)
        yield from gap.limit(tables.DOCKING_RANGE, Rule.DOCKING).objections()
        if craft.speed != other.speed:
            yield Objection(f"Their speeds differ: {craft.speed:g} and {other.speed:g}.", Rule.DOCKING)
        elif not keeps_pace(craft, other):
            yield Objection("Their courses differ by a step or more.", Rule.DOCKING)
        guest, host = _guest_and_host(craft, other)
        if guest.this_turn.changed_dock:
            yield Objection(f"{guest.name} has undocked this turn.", Rule.DOCKING)
        yield from state.docking_objections(host)

    def apply_to(self, state: Battle, craft: Craft, other: Craft, umpire: Umpire) -> Battle:
        guest, host = _guest_and_host(craft, other)
        umpire.say(f"{guest.name} is docked to {host.name}. Take its model off, or leave it alongside.")
        its_own_guests = (unit for unit in state.units if unit.docked_to == guest.id)
        guests = [guest.noting(changed_dock=True), *its_own_guests]
        host = host.but(towed_by="") if host.towed_by == guest.id else host
        state = state.with_units(host, *(berthed(unit, host) for unit in guests))
        return state.after_docking(guest.id, host.id, umpire)


class Undock(UnitAction[Battle, Craft]):
    """Either party may cast off: `unit` is the one that does, and `guest` the one that comes out."""

    guest: Name

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        guest = state.unit(self.guest)
        if not state.host_of(guest):
            yield impossible(f"{guest.name} is not docked.")
        if craft.id not in (guest.id, guest.docked_to):
            yield impossible(f"{guest.name} is not docked to {craft.name}.")
        yield from out_of_turn(state, craft.side)
        if guest.this_turn.changed_dock:
            yield Objection(f"{guest.name} docked this turn.", Rule.DOCKING)
        yield from state.undocking_objections(guest)

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        guest = state.unit(self.guest)
        host = state.unit(guest.docked_to)
        umpire.say(f"{guest.name} undocks from {host.name}.")
        state = state.with_units(alongside(state, guest, host).noting(changed_dock=True))
        return state.after_undocking(guest.id, umpire)


def keeps_pace(first: Craft, second: Craft) -> bool:
    """Equal speed, and the same course to the nearest step or both at rest."""
    return first.speed == second.speed and (not first.speed or not steps_between(first.course, second.course))


def berthed(guest: Craft, host: Craft) -> Craft:
    motion = host.model_dump(include={"map", "at", "course", "speed", "altitude"})
    return guest.but(**motion, docked_to=host.id, towed_by="")


def alongside(state: Battle, guest: Craft, host: Craft) -> Craft:
    """The guest, out in space and keeping pace, in the nearest spot where its model has room to stand."""
    guest = berthed(guest, host).but(docked_to="", heading=host.heading, stand=None)
    taken = state.taken_ground(guest)
    beside = (host.width + guest.width) / 2 / state.scale + _CLEARANCE
    in_line = (host.length + guest.length) / 2 / state.scale + _CLEARANCE
    offsets = [(0, beside), (0, -beside), (-in_line, 0), (in_line, 0)]
    spots = [(ring * ahead, ring * left) for ring in range(1, _RINGS_TRIED + 1) for ahead, left in offsets]
    placed = [guest.but(at=host.pose.to_world(spot)) for spot in spots]
    on_the_table_first = sorted(placed, key=lambda craft: edges.is_off_table(state, craft))
    return min(on_the_table_first, key=lambda craft: state.is_crowded(craft, taken, _CLEARANCE / 2))


def _guest_and_host(craft: Craft, other: Craft) -> tuple[Craft, Craft]:
    """A station is the host, or else the larger ship, or else the one that was approached."""
    guest, host = sorted((craft, other), key=lambda one: (one.is_station, one.hull.size_class))
    return guest, host


class Tractor(TargetAction[Battle, Craft]):
    """Take something in tow. If it keeps pace already, pull it closer too."""

    pull: Length = Field(0, le=tables.TRACTOR_RANGE, title="Pull it closer by")

    def objections_for(self, state: Battle, ship: Craft, load: Craft) -> Iterator[Objection]:
        if ship.id == load.id or ship in state.carried_by(load):
            yield impossible(f"{ship.name} cannot tow itself, nor what it is carried by.")
        yield from out_of_turn(state, ship.side)
        yield from ranging.meeting_objections(state, ship, load)
        if not ship.has("tractor-beam"):
            yield Objection(f"{ship.name} has no working tractor beam.", Rule.TRACTOR)
        if ship.this_turn.used_tractor:
            yield Objection(f"{ship.name} has used its tractor beam this turn.", Rule.TRACTOR)
        gap = ranging.measure(state, ship, load)
        yield from gap.limit(tables.TRACTOR_RANGE, Rule.TRACTOR).objections()
        yield from gap.sight_objections()
        can_resist = load.side != ship.side and not load.is_wrecked and load.towed_by != ship.id
        if can_resist and load.is_station:
            yield Objection(f"{load.name} deflects all but friendly beams.", Rule.TRACTOR)
        elif can_resist and load.speed:
            yield Objection("A beam catches only friends, wrecks and things at rest.", Rule.TRACTOR)

    def apply_to(self, state: Battle, ship: Craft, load: Craft, umpire: Umpire) -> Battle:
        ship = ship.noting(used_tractor=True)
        held = load.but(towed_by=ship.id, course=ship.course, speed=ship.speed)
        if keeps_pace(ship, load):
            held = _pulled(state, ship, held, self.pull, umpire)
        elif load.hull.size_class > ship.hull.size_class and not ship.is_station:
            umpire.say(f"{ship.name} catches the larger {load.name}, and takes on its speed and course.")
            ship, held = ship.but(course=load.course, speed=load.speed), load.but(towed_by=ship.id)
        else:
            umpire.say(f"{ship.name} catches {load.name}, which takes on its speed and course.")
        return carry_along(state.with_units(ship, held), load, held)


class Release(TargetAction[Battle, Craft]):
    def objections_for(self, state: Battle, ship: Craft, load: Craft) -> Iterator[Objection]:
        if load.towed_by != ship.id:
            yield impossible(f"{ship.name} is not towing {load.name}.")
        yield from out_of_turn(state, ship.side)

    def apply_to(self, state: Battle, ship: Craft, load: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{ship.name} lets go of {load.name}.")
        return state.with_units(load.but(towed_by="", speed=0.0 if load.is_station else load.speed))


def _pulled(state: Battle, ship: Craft, load: Craft, wanted: float, umpire: Umpire) -> Craft:
    near, far = nearest_points(state.hull(ship), state.hull(load))
    distance = min(wanted, math.dist(near, far))
    pulling = f", and pulls it {distance:.1f} in closer" if distance else ""
    umpire.say(f"{ship.name} has {load.name} in tow{pulling}.")
    return load.but(at=advance(load.position, bearing_deg(far, near), distance))
