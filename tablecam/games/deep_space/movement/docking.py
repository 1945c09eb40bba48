"""Docking and undocking."""

from collections.abc import Iterator

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.rulebook import Breach, Rule, enforce
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.steps import steps_between
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.games.deep_space_campaign import events
from tablecam.geometry.hulls import EPSILON
from tablecam.rules.action import Action
from tablecam.rules.state import Name, range_error
from tablecam.rules.umpire import RefusedError, Umpire

_CLEARANCE = 1


class Dock(Action[Battle]):
    unit: Name
    target: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft = state.unit(self.unit)
        enforce(umpire, *out_of_turn(state, craft))
        return dock(state, craft, state.unit(self.target), umpire)


class Undock(Action[Battle]):
    """Either party may cast off: `unit` is the one that does, and `guest` the one that comes out."""

    unit: Name
    guest: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, guest = state.unit(self.unit), state.unit(self.guest)
        if craft.id not in (guest.id, guest.docked_to):
            raise RefusedError(f"{guest.name} is not docked to {craft.name}.")
        enforce(umpire, *out_of_turn(state, craft))
        return undock(state, guest, umpire)


def keeps_pace(first: Craft, second: Craft) -> bool:
    """Equal speed, and the same course to the nearest step or both at rest."""
    return first.speed == second.speed and (not first.speed or not steps_between(first.course, second.course))


def bars_to_docking(state: Battle, craft: Craft, other: Craft, distance: float) -> Iterator[Breach]:
    yield from ranging.absences(state, craft, other)
    if craft.is_wrecked:
        yield Breach(f"{craft.name} is a wreck.", Rule.DAMAGE)
    if distance > tables.DOCKING_RANGE + EPSILON:
        yield Breach(f"They are {distance:.1f} in apart; the most is {tables.DOCKING_RANGE}.", Rule.DOCKING)
    if craft.speed != other.speed:
        yield Breach(f"Their speeds differ: {craft.speed:g} and {other.speed:g}.", Rule.DOCKING)
    elif not keeps_pace(craft, other):
        yield Breach("Their courses differ by a step or more.", Rule.DOCKING)
    if (guest := _guest_and_host(craft, other)[0]).this_turn.changed_dock:
        yield Breach(f"{guest.name} has undocked this turn.", Rule.DOCKING)


def dock(state: Battle, craft: Craft, other: Craft, umpire: Umpire) -> Battle:
    if craft.id == other.id or not (craft.is_vessel and other.is_vessel):
        raise RefusedError("It takes two ships or stations to dock.")
    if state.host_of(craft) or state.host_of(other):
        raise RefusedError("One of them is docked already. Undock it first, or dock to its host.")
    measured, error = ranging.range_between(state, craft, other), range_error(craft, other)
    distance = umpire.settle_range(measured, error, [tables.DOCKING_RANGE], state.length_unit)
    enforce(umpire, *bars_to_docking(state, craft, other, distance))
    guest, host = _guest_and_host(craft, other)
    umpire.say(f"{guest.name} is docked to {host.name}. Take its model off, or leave it alongside.")
    guests = [guest.noting(changed_dock=True), *(unit for unit in state.units if unit.docked_to == guest.id)]
    berthed = {
        "docked_to": host.id,
        "towed_by": "",
        "at": host.at,
        "course": host.course,
        "speed": host.speed,
    }
    host = host.but(towed_by="") if host.towed_by == guest.id else host
    state = state.with_units(host, *(unit.but(**berthed) for unit in guests))
    return events.docked(state, guest.id, host.id, umpire)


def bars_to_undocking(guest: Craft) -> Iterator[Breach]:
    if guest.this_turn.changed_dock:
        yield Breach(f"{guest.name} docked this turn.", Rule.DOCKING)


def undock(state: Battle, guest: Craft, umpire: Umpire) -> Battle:
    if not (host := state.host_of(guest)):
        raise RefusedError(f"{guest.name} is not docked.")
    enforce(umpire, *bars_to_undocking(guest))
    umpire.say(f"{guest.name} undocks from {host.name}.")
    alongside = host.pose.to_world((0, (host.width + guest.width) / 2 / state.scale + _CLEARANCE))
    shared = {field: getattr(host, field) for field in ("map", "heading", "course", "speed", "altitude")}
    guest = guest.but(docked_to="", at=alongside, stand=None, **shared).noting(changed_dock=True)
    return events.undocked(state.with_units(guest), guest.id, umpire)


def _guest_and_host(craft: Craft, other: Craft) -> tuple[Craft, Craft]:
    """A station is the host, or else the larger ship, or else the one that was approached."""
    guest, host = sorted((craft, other), key=lambda one: (one.is_station, one.hull.size_class))
    return guest, host
