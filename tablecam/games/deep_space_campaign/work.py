"""A piece of yard work: what it takes, what it costs, and how it is paid for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tablecam.games.deep_space import building
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import MISSILES
from tablecam.games.deep_space_campaign import market, ports, sides, stations, tables
from tablecam.games.deep_space_campaign.ledger import Ledger, funds_objections
from tablecam.rules.legality import Objection
from tablecam.rules.umpire import Umpire


@dataclass(frozen=True)
class Work:
    title: str
    ore: int = 0
    cp: int = 0
    jobs: int = 0
    """Repairs, and whatever else has no CP cost of its own."""

    def price(self, state: Battle, customer: Craft, port: Craft) -> int:
        """A side pays nothing at its own station."""
        if sides.owner(state, port) == customer.side:
            return 0
        tariff = market.tariff(port)
        return math.ceil(self.cp * tariff.percent / 100) + self.jobs * tariff.job

    def quote(self, state: Battle, customer: Craft, port: Craft) -> str:
        price = self.price(state, customer, port)
        ore = f", takes {self.ore} of the dock's ore" if self.ore else ""
        return (f"{price} credits" if price else "Free") + ore

    def objections(self, state: Battle, customer: Craft, port: Craft) -> Iterator[Objection]:
        if not port.is_station:
            yield Objection(f"{port.name} is not a station.", "Yard work")
        yield from ports.trade_objections(state, customer, port)
        price = self.price(state, customer, port)
        yield from funds_objections(state, customer.side, sides.owner(state, port), price)
        yield from stations.production_objections(port, self.ore)

    def settle(self, state: Battle, customer: Craft, port: Craft, umpire: Umpire) -> Battle:
        """Pay the port, and use up its ore and production."""
        umpire.say(f"{port.name} works on {customer.name}: {self.title}.")
        ledger = Ledger(umpire, "yard work", f"{self.title} at {port.name}")
        state = ledger.pay(state, customer.side, sides.owner(state, port), self.price(state, customer, port))
        return stations.work_ore(state, port.id, self.ore, ledger)


def building_work(state: Battle, craft: Craft, title: str) -> Work:
    """What a whole vessel takes to build, without its people."""
    weapons = sum(tables.ORE_BY_FITTING[weapon.kind] * building.packs(weapon) for weapon in craft.weapons)
    equipment = tables.ORE_FOR_EQUIPMENT * len(craft.equipment)
    ore = tables.ORE_BY_CLASS[craft.hull.size_class] + weapons + equipment
    cp = sum(price for part, price in building.price_list(craft).items() if part not in ("minifigs", "gear"))
    return Work(title, ore * state.squad_size(craft), cp * state.squad_size(craft))


def rearming(craft: Craft) -> Work:
    """What it takes to replace every missile that was launched or lost."""
    stores = [(weapon, MISSILES[weapon.kind]) for weapon in craft.weapons if weapon.kind in MISSILES]
    spent = [(store.kind, math.ceil((store.used + store.lost) / missile.pack)) for store, missile in stores]
    ore = sum(tables.ORE_BY_FITTING[kind] * packs for kind, packs in spent)
    return Work("new missiles", ore, sum(MISSILES[kind].cost * packs for kind, packs in spent))


def rearmed(craft: Craft) -> Craft:
    return craft.but(weapons=tuple(w.but(used=0, lost=0) if w.kind in MISSILES else w for w in craft.weapons))
