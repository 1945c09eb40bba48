"""What being docked allows: who can reach whom, whose computer serves, and what a hold can take."""

import math
from collections.abc import Iterator
from typing import Any, Self

from tablecam.games.deep_space import building
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import Headcount, Party, Text
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import sides, tables
from tablecam.rules.action import ActorAction, TargetAction, UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError


def alongside(state: Battle, craft: Craft) -> list[Craft]:
    """The vessels that it is docked with, directly or through one host. The host comes first."""
    host = state.host_of(craft) or craft
    if host.destroyed or craft.destroyed:
        return []
    return [each for each in (host, *guests(state, host)) if each.id != craft.id and each.is_vessel]


def guests(state: Battle, host: Craft) -> list[Craft]:
    return [each for each in state.units if each.docked_to == host.id != each.id and not each.destroyed]


def gap(state: Battle, craft: Craft, other: Craft) -> float:
    """The range between two craft. One that is docked is where its host is."""
    first, second = (state.host_of(each) or each for each in (craft, other))
    if first.at is None or second.at is None or first.map != second.map:
        return math.inf
    return ranging.range_between(state, first, second)


def airlocks(station: Craft) -> int:
    if station.kind == "mining-platform":
        return tables.PLATFORM_AIRLOCKS
    return station.station_class + tables.DOCK_AIRLOCKS_OVER_CLASS


def has_bar(craft: Craft) -> bool:
    return craft.kind == "spacedock" and craft.station_class >= tables.BAR_FROM_CLASS and not craft.is_wrecked


def has_computer(craft: Craft) -> bool:
    return craft.is_vessel and not (craft.is_fighter or craft.aboard.computer_lost or craft.destroyed)


def room(craft: Craft) -> int:
    """Free cargo space, in studs."""
    return max(0, craft.hull.cargo - building.cargo_used(craft))


def own_vessel(state: Battle, unit_id: str) -> Craft:
    """A vessel whose side may do business with it."""
    craft = vessel(state, unit_id)
    if craft.aboard.lent:
        raise RefusedError(f"{craft.name} is an NPC, handed over only for its defence.")
    return craft


def vessel(state: Battle, unit_id: str) -> Craft:
    craft = state.unit(unit_id)
    if craft.is_gone or not craft.is_vessel:
        raise RefusedError(f"{craft.name} is {'gone' if craft.is_gone else 'not a ship or a station'}.")
    return craft


class VesselAction(UnitAction[Battle, Craft]):
    def actor(self, state: Battle) -> Craft:
        return vessel(state, self.unit)


class BusinessAction(UnitAction[Battle, Craft]):
    def actor(self, state: Battle) -> Craft:
        return own_vessel(state, self.unit)


class AboardAction(ActorAction[Battle, Craft]):
    """What a side does aboard a vessel, whoever owns that."""

    side: Name
    vessel: Name

    def actor(self, state: Battle) -> Craft:
        return vessel(state, self.vessel)


class PartyAction(AboardAction):
    """So many figures of one party do it."""

    party: Text
    count: Headcount = 1

    @classmethod
    def by(cls, craft: Craft, party: Party, **fields: Any) -> Self:
        return cls(side=party.side, vessel=craft.id, party=party.label, count=party.count, **fields)


class TwoVesselAction(TargetAction[Battle, Craft]):
    def pair(self, state: Battle) -> tuple[Craft, Craft]:
        return vessel(state, self.unit), vessel(state, self.target)


def contact_objections(state: Battle, craft: Craft, other: Craft) -> Iterator[Objection]:
    if craft.id == other.id:
        yield impossible(f"Choose a vessel other than {craft.name}.")
    if not any(each.id == other.id for each in alongside(state, craft)):
        yield Objection(f"{craft.name} is not docked with {other.name}.", "Trade")


def business_objections(state: Battle, craft: Craft, port: Craft) -> Iterator[Objection]:
    """A station may be its own customer."""
    if craft.id != port.id:
        yield from contact_objections(state, craft, port)
    if port.is_wrecked:
        yield Objection(f"{port.name} is a wreck, and does no business.", "Trade")
    if craft.side in port.aboard.barred:
        yield Objection(f"{craft.side} has made trouble, and {port.name} is closed to it.", "NPCs")


def payment_objections(state: Battle, craft: Craft, other: Craft) -> Iterator[Objection]:
    """Money changes hands only if each party has a computer on a vessel that is docked here."""
    if sides.owner(state, craft) != sides.owner(state, other):
        yield from computer_objections(state, craft)
        yield from computer_objections(state, other)


def trade_objections(state: Battle, craft: Craft, port: Craft) -> Iterator[Objection]:
    yield from business_objections(state, craft, port)
    yield from payment_objections(state, craft, port)


def computer_objections(state: Battle, craft: Craft) -> Iterator[Objection]:
    side, here = sides.owner(state, craft), [craft, *alongside(state, craft)]
    if not any(has_computer(each) and sides.owner(state, each) == side for each in here):
        yield Objection(f"{craft.name} has no computer to pay or be paid through.", "Computers")


def airlock_objections(state: Battle, station: Craft) -> Iterator[Objection]:
    """Why one more vessel cannot dock."""
    if len(guests(state, station)) >= airlocks(station):
        yield Objection(f"Every airlock of {station.name} is taken.", "Airlocks")


def room_objections(craft: Craft, studs: int) -> Iterator[Objection]:
    if studs > room(craft):
        yield Objection(f"{craft.name} has no room for that much in its hold.", "Cargo")
