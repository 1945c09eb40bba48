"""What a station does for a vessel, and at what price: repairs, refits, new hulls and refurbished wrecks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Literal

from pydantic import Field

from tablecam.games.deep_space import building
from tablecam.games.deep_space import tables as battle
from tablecam.games.deep_space.craft import MAX_DP, Craft, Weapon
from tablecam.games.deep_space.movement import docking
from tablecam.games.deep_space.records import Text
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import MISSILES, EquipmentKind, Facing, Mount, Rule, WeaponKind
from tablecam.games.deep_space_campaign import market, ports, repairs, sides, stations, tables
from tablecam.games.deep_space_campaign.ledger import Ledger, funds_objections
from tablecam.games.deep_space_campaign.repairs import Fault
from tablecam.rules.action import PairAction
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection, within
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.wording import look_up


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


class DockAction(PairAction[Battle, Craft]):
    dock: Name

    def pair(self, state: Battle) -> tuple[Craft, Craft]:
        return ports.own_vessel(state, self.unit), ports.vessel(state, self.dock)


class YardAction(DockAction):
    """Each order says what comes out of the yard, and what work that takes. This checks it and bills it."""

    TAKES_A_SPACEDOCK: ClassVar[bool] = True

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        """The changed vessel, or a new one. It refuses an order that makes no sense for `craft`."""
        raise NotImplementedError

    def objections_for(self, state: Battle, craft: Craft, dock: Craft) -> Iterator[Objection]:
        product, job = self.product(state, craft)
        if craft.is_wrecked and not isinstance(self, Refurbish):
            yield Objection(f"{craft.name} is a wreck. Refurbish it first.", "Salvage")
        if self.TAKES_A_SPACEDOCK and dock.kind != "spacedock":
            yield Objection(f"{dock.name} is not a spacedock.", "Yard work")
        old = state.find(product.id)
        if product.docked_to == dock.id and not (old and old.docked_to == dock.id):
            yield from ports.airlock_objections(state, dock)
        # A new design may break no limit that the old one kept.
        known = building.problems(state, old) if old else ()
        broken = (problem for problem in building.problems(state, product) if problem not in known)
        yield from (Objection(problem, Rule.BUILDING) for problem in broken)
        # As it will be, so that a computer that is reconnected can pay for that.
        after = state.with_units(product)
        yield from job.objections(after, after.unit(craft.id), after.unit(dock.id))

    def apply_to(self, state: Battle, craft: Craft, dock: Craft, umpire: Umpire) -> Battle:
        product, job = self.product(state, craft)
        return job.settle(state.with_units(product), product, dock, umpire)


class Repair(YardAction):
    TAKES_A_SPACEDOCK: ClassVar[bool] = False

    faults: tuple[Text, ...] = Field(min_length=1, max_length=100)

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        chosen = [repairs.find_fault(craft, label) for label in dict.fromkeys(self.faults)]
        return _mended(craft, chosen), Work("repairs", jobs=sum(fault.jobs for fault in chosen))


class Rearm(YardAction):
    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        if not rearming(craft).cp:
            raise RefusedError(f"{craft.name} has all its missiles.")
        return rearmed(craft), rearming(craft)


class FitWeapon(YardAction):
    kind: WeaponKind = Field("laser", title="Weapon")
    mount: Mount = "turret"
    count: int = Field(1, ge=1, le=100, title="How many")
    facing: Facing = "forward"

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        weapon = Weapon.parse(self.model_dump(include={"kind", "mount", "count", "facing"}))
        packs = building.packs(weapon) * state.strength(craft)
        ore, cp = tables.ORE_BY_FITTING[self.kind] * packs, battle.WEAPONS[self.kind].cost * packs
        return _armed(craft, weapon), Work(f"{self.count} × {weapon.title}", ore, cp)


class FitEquipment(YardAction):
    kind: EquipmentKind = Field("sensors", title="Equipment")

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        fitting, ships = battle.EQUIPMENT[self.kind], state.strength(craft)
        job = Work(fitting.title, tables.ORE_FOR_EQUIPMENT * ships, fitting.cost * ships)
        return craft.but(equipment=(*craft.equipment, self.kind)), job


class Remount(YardAction):
    """Move one weapon to another mount, or take it off."""

    row: int = Field(0, ge=0, title="Weapon")
    mount: Literal[Mount, "off"] = Field("fixed", title="New mount")
    facing: Facing = "forward"

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        if self.row >= len(craft.weapons):
            raise RefusedError(f"{craft.name} has no weapon {self.row + 1}.")
        weapon = craft.weapons[self.row]
        missile = battle.MISSILES.get(weapon.kind)
        count = min(weapon.count, missile.pack if missile else 1)
        if self.mount != "off" and weapon.working - (weapon.used if missile else 0) < count:
            raise RefusedError(f"{craft.name} has no {weapon.title.lower()} left there to move.")
        left = weapon.count - count
        remainder = weapon.but(count=left, lost=min(weapon.lost, left), used=min(weapon.used, left))
        rest = [remainder] if left else []
        changed = craft.but(weapons=(*craft.weapons[: self.row], *rest, *craft.weapons[self.row + 1 :]))
        if self.mount != "off":
            moved = {"kind": weapon.kind, "mount": self.mount, "count": count, "facing": self.facing}
            changed = _armed(changed, Weapon.parse(moved))
        verb = "removed" if self.mount == "off" else "moved"
        return changed, Work(f"{weapon.title} {verb}", jobs=1)


class RemoveEquipment(YardAction):
    kind: EquipmentKind = Field(title="Equipment")

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        title = battle.EQUIPMENT[self.kind].title
        if self.kind not in craft.equipment:
            raise RefusedError(f"{craft.name} has no {title.lower()}.")
        kept = repairs.without_one(craft.equipment, self.kind)
        lost = repairs.without_one(craft.equipment_lost, self.kind)
        return craft.but(equipment=kept, equipment_lost=lost), Work(f"{title} removed", jobs=1)


class Upgrade(YardAction):
    more_dp: int = Field(0, ge=0, le=24, title="More drive points")
    more_armor: int = Field(0, ge=0, le=5, title="More armor dice")

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        if not self.more_dp + self.more_armor:
            raise RefusedError("Choose some drive points or armor dice to add.")
        armor = Dice(craft.armor_dice.count + self.more_armor, 10)
        cp = battle.DP_COST * self.more_dp + battle.ARMOR_DIE_COST * self.more_armor
        job = Work("an upgrade", tables.ORE_FOR_EQUIPMENT * state.strength(craft), cp * state.strength(craft))
        return craft.but(dp=craft.drive_points + self.more_dp, armor=armor), job


class BuildVessel(YardAction):
    """A bare hull with no crew, docked at the yard. Weapons and equipment are fitted afterwards."""

    name: Name = Field("New ship", min_length=1)
    hull: Name = "Shuttle"
    dp: int | None = Field(None, ge=0, le=MAX_DP, title="Drive points", description="Blank for the most.")
    armor_dice: int | None = Field(None, ge=0, le=5, title="Armor dice", description="Blank for the most.")

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        hull, name = look_up(self.hull, bare_hulls(), "There is no hull called"), state.free_name(self.name)
        armor = None if self.armor_dice is None else Dice(self.armor_dice, 10)
        built = hull.but(id=name, name=name, side=craft.side, dp=self.dp, armor=armor)
        job = building_work(state, built, f"a new {built.hull.title.lower()}")
        return docking.berthed(built, state.unit(self.dock)), job


class Refurbish(YardAction):
    """Put a wreck back into service, for what it took to build."""

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        dock = state.unit(self.dock)
        if not craft.is_wrecked or craft.id == dock.id:
            raise RefusedError(f"{craft.name} is not a wreck that {dock.name} can work on.")
        whole = _mended(rearmed(craft), repairs.faults(craft))
        whole = whole.but(ships_lost=0, stand=None).with_aboard(bounty_paid=False)
        whole = whole if state.host_of(dock) else docking.berthed(whole, dock)
        return whole, building_work(state, whole, "refurbishing")

    def objections_for(self, state: Battle, wreck: Craft, dock: Craft) -> Iterator[Objection]:
        if not is_at_the_yard(state, wreck, dock):
            tow = f"Tow {wreck.name} to within {battle.DOCKING_RANGE} in of {dock.name}, and stop there."
            yield Objection(tow, "Salvage")
        yield from super().objections_for(state, wreck, dock)


@cache
def bare_hulls() -> dict[str, Craft]:
    """All that a spacedock can build, by title."""
    bare = Craft(id="Hull", name="Hull", crew=0)
    civilian = (bare.but(kind=kind, civilian=True) for kind in battle.CIVILIAN_HULLS)
    military = (bare.but(kind=kind) for kind in battle.MILITARY_HULLS)
    ships = {ship.hull.title: ship for ship in (*civilian, *military)}
    stations = (bare.but(kind=kind, station_class=size) for kind in battle.STATION_HULLS for size in range(5))
    return ships | {f"{each.hull.title}, class {each.station_class}": each for each in stations}


def is_at_the_yard(state: Battle, wreck: Craft, dock: Craft) -> bool:
    is_near = within(ports.gap(state, wreck, dock), 0, battle.DOCKING_RANGE) == "yes"
    return is_near and not (state.tug_of(wreck) or wreck).speed


def _mended(craft: Craft, faults: list[Fault]) -> Craft:
    for fault in faults:
        craft = fault.mended(craft, fault.count)
    return craft


def _armed(craft: Craft, weapon: Weapon) -> Craft:
    """A weapon joins the row of its like, if there is one."""
    for row, known in enumerate(craft.weapons):
        if known.but(count=weapon.count, lost=0, used=0) == weapon:
            return craft.with_weapon(row, known.but(count=known.count + weapon.count))
    return craft.but(weapons=(*craft.weapons, weapon))
