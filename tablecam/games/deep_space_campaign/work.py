"""A piece of yard work: what it takes, what it costs, and how it is paid for."""

import math
from dataclasses import dataclass

from tablecam.games.deep_space import building
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import MISSILES
from tablecam.games.deep_space_campaign import market, ports, sides, stations, tables
from tablecam.games.deep_space_campaign.ledger import Ledger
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
        parts = [
            f"{price} credits" if price else "Free",
            f"takes {self.ore} of the dock's ore" if self.ore else "",
        ]
        return ", ".join(filter(None, parts))

    def settle(self, state: Battle, customer: Craft, port: Craft, umpire: Umpire) -> Battle:
        """Pay the port, and use up its ore and production."""
        umpire.say(f"{port.name} works on {customer.name}: {self.title}.")
        ledger = Ledger(umpire, "yard work", f"{self.title} at {port.name}")
        state = ledger.pay(state, customer.side, sides.owner(state, port), self.price(state, customer, port))
        return stations.work_ore(state, port.id, self.ore, ledger)


def open_yard(state: Battle, unit_id: str, dock_id: str, umpire: Umpire) -> tuple[Craft, Craft]:
    """The customer and the station, once it is clear that they can do business."""
    craft, dock = ports.own_vessel(state, unit_id), ports.vessel(state, dock_id)
    umpire.require(dock.is_station, f"{dock.name} is not a station.", "Yard work")
    ports.require_business(state, craft, dock, umpire)
    ports.require_computers(state, craft, dock, umpire)
    return craft, dock


def refitted(state: Battle, changed: Craft, umpire: Umpire) -> Battle:
    """The state with a changed design, which may break no limit that the old one kept."""
    old = state.find(changed.id)
    known = building.inspect_unit(state, old).problems if old else ()
    for problem in building.inspect_unit(state, changed).problems:
        umpire.require(problem in known, problem, "Building")
    return state.with_units(changed)


def building_work(state: Battle, craft: Craft, title: str) -> Work:
    """What a whole vessel takes to build, without its people."""
    weapons = sum(tables.ORE_BY_FITTING[weapon.kind] * building.packs(weapon) for weapon in craft.weapons)
    ore = (
        tables.ORE_BY_CLASS[craft.hull.size_class] + weapons + tables.ORE_FOR_EQUIPMENT * len(craft.equipment)
    )
    cp = sum(price for part, price in building.price_list(craft).items() if part not in ("minifigs", "gear"))
    return Work(title, ore * state.squad_size(craft), cp * state.squad_size(craft))


def rearming(craft: Craft) -> Work:
    """What it takes to replace every missile that was launched or lost."""
    stores = [(weapon, MISSILES[weapon.kind]) for weapon in craft.weapons if weapon.kind in MISSILES]
    spent = [
        (weapon.kind, math.ceil((weapon.used + weapon.lost) / missile.pack)) for weapon, missile in stores
    ]
    ore = sum(tables.ORE_BY_FITTING[kind] * packs for kind, packs in spent)
    return Work("new missiles", ore, sum(MISSILES[kind].cost * packs for kind, packs in spent))


def rearmed(craft: Craft) -> Craft:
    return craft.but(weapons=tuple(w.but(used=0, lost=0) if w.kind in MISSILES else w for w in craft.weapons))
