"""What a station does for a vessel: repairs, refits, new hulls, and wrecks put back into service."""

from functools import cache
from typing import Literal

from pydantic import Field

from tablecam.errors import InputError, suggestion
from tablecam.games.deep_space import building
from tablecam.games.deep_space import tables as battle
from tablecam.games.deep_space.craft import MAX_DP, Craft, Weapon
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import EquipmentKind, Facing, Mount, WeaponKind
from tablecam.games.deep_space_campaign import ports, repairs, sides, tables, work
from tablecam.games.deep_space_campaign.records import Text
from tablecam.games.deep_space_campaign.work import Work
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire


class _YardOrder(Action[Battle]):
    unit: Name
    dock: Name

    def _open(self, state: Battle, umpire: Umpire) -> tuple[Craft, Craft]:
        craft, dock = work.open_yard(state, self.unit, self.dock, umpire)
        umpire.require(not craft.is_wrecked, f"{craft.name} is a wreck. Refurbish it first.", "Salvage")
        return craft, dock

    def _refit(self, state: Battle, changed: Craft, job: Work, umpire: Umpire) -> Battle:
        dock = state.unit(self.dock)
        umpire.require(dock.kind == "spacedock", f"{dock.name} is not a spacedock.", "Yard work")
        return job.settle(work.refitted(state, changed, umpire), changed, dock, umpire)


class Repair(_YardOrder):
    faults: tuple[Text, ...] = Field(min_length=1, max_length=100)

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft = ports.own_vessel(state, self.unit)
        chosen = [repairs.find_fault(craft, label) for label in dict.fromkeys(self.faults)]
        umpire.require(not craft.is_wrecked, f"{craft.name} is a wreck. Refurbish it first.", "Salvage")
        for fault in chosen:
            craft = fault.mended(craft, fault.count)
        # Mended first, so that a computer that is reconnected can pay for that.
        state = state.with_units(craft)
        craft, dock = self._open(state, umpire)
        return Work("repairs", jobs=sum(fault.jobs for fault in chosen)).settle(state, craft, dock, umpire)


class Rearm(_YardOrder):
    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, _ = self._open(state, umpire)
        if not work.rearming(craft).cp:
            raise RefusedError(f"{craft.name} has all its missiles.")
        return self._refit(state, work.rearmed(craft), work.rearming(craft), umpire)


class FitWeapon(_YardOrder):
    kind: WeaponKind = Field("laser", title="Weapon")
    mount: Mount = "turret"
    count: int = Field(1, ge=1, le=100, title="How many")
    facing: Facing = "forward"

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, _ = self._open(state, umpire)
        weapon = Weapon.parse(self.model_dump(include={"kind", "mount", "count", "facing"}))
        packs = building.packs(weapon) * state.strength(craft)
        ore, cp = tables.ORE_BY_FITTING[self.kind] * packs, battle.WEAPONS[self.kind].cost * packs
        return self._refit(
            state, _armed(craft, weapon), Work(f"{self.count} × {weapon.title}", ore, cp), umpire
        )


class FitEquipment(_YardOrder):
    kind: EquipmentKind = Field("sensors", title="Equipment")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, _ = self._open(state, umpire)
        fitting, ships = battle.EQUIPMENT[self.kind], state.strength(craft)
        job = Work(fitting.title, tables.ORE_FOR_EQUIPMENT * ships, fitting.cost * ships)
        return self._refit(state, craft.but(equipment=(*craft.equipment, self.kind)), job, umpire)


class Remount(_YardOrder):
    """Move one weapon to another mount, or take it off."""

    row: int = Field(0, ge=0, title="Weapon")
    mount: Literal[Mount, "off"] = Field("fixed", title="New mount")
    facing: Facing = "forward"

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, _ = self._open(state, umpire)
        if self.row >= len(craft.weapons):
            raise RefusedError(f"{craft.name} has no weapon {self.row + 1}.")
        weapon = craft.weapons[self.row]
        missile = battle.MISSILES.get(weapon.kind)
        count = min(weapon.count, missile.pack if missile else 1)
        if self.mount != "off" and weapon.working - (weapon.used if missile else 0) < count:
            raise RefusedError(f"{craft.name} has no {weapon.title.lower()} left there to move.")
        left = weapon.count - count
        rest = [weapon.but(count=left, lost=min(weapon.lost, left), used=min(weapon.used, left))] * (left > 0)
        changed = craft.but(weapons=(*craft.weapons[: self.row], *rest, *craft.weapons[self.row + 1 :]))
        if self.mount != "off":
            moved = {"kind": weapon.kind, "mount": self.mount, "count": count, "facing": self.facing}
            changed = _armed(changed, Weapon.parse(moved))
        verb = "removed" if self.mount == "off" else "moved"
        return self._refit(state, changed, Work(f"{weapon.title} {verb}", jobs=1), umpire)


class RemoveEquipment(_YardOrder):
    kind: EquipmentKind = Field(title="Equipment")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, _ = self._open(state, umpire)
        title = battle.EQUIPMENT[self.kind].title
        if self.kind not in craft.equipment:
            raise RefusedError(f"{craft.name} has no {title.lower()}.")
        kept, lost = (
            repairs.without_one(kinds, self.kind) for kinds in (craft.equipment, craft.equipment_lost)
        )
        return self._refit(
            state, craft.but(equipment=kept, equipment_lost=lost), Work(f"{title} removed", jobs=1), umpire
        )


class Upgrade(_YardOrder):
    more_dp: int = Field(0, ge=0, le=24, title="More drive points")
    more_armor: int = Field(0, ge=0, le=5, title="More armor dice")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, _ = self._open(state, umpire)
        if not self.more_dp + self.more_armor:
            raise RefusedError("Choose some drive points or armor dice to add.")
        armor = Dice(craft.armor_dice.count + self.more_armor, 10)
        cp = battle.DP_COST * self.more_dp + battle.ARMOR_DIE_COST * self.more_armor
        job = Work("an upgrade", tables.ORE_FOR_EQUIPMENT * state.strength(craft), cp * state.strength(craft))
        return self._refit(state, craft.but(dp=craft.drive_points + self.more_dp, armor=armor), job, umpire)


class BuildVessel(_YardOrder):
    """A bare hull with no crew, docked at the yard. Weapons and equipment are fitted afterwards."""

    name: Name = Field("New ship", min_length=1)
    hull: Name = "Shuttle"
    dp: int | None = Field(None, ge=0, le=MAX_DP, title="Drive points", description="Blank for the most.")
    armor_dice: int | None = Field(None, ge=0, le=5, title="Armor dice", description="Blank for the most.")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        customer, dock = self._open(state, umpire)
        hulls = bare_hulls()
        if self.hull not in hulls:
            raise InputError(f"There is no hull called {self.hull!r}. {suggestion(self.hull, hulls)}")
        name, armor = (
            state.free_name(self.name),
            None if self.armor_dice is None else Dice(self.armor_dice, 10),
        )
        hull = hulls[self.hull].but(id=name, name=name, side=customer.side, dp=self.dp, armor=armor)
        hull = _berthed(hull, dock)
        ports.require_airlocks(state.with_units(hull), dock, umpire)
        return self._refit(
            state, hull, work.building_work(state, hull, f"a new {hull.hull.title.lower()}"), umpire
        )


class Refurbish(_YardOrder):
    """Put a wreck back into service, for what it took to build."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        wreck, dock = ports.own_vessel(state, self.unit), ports.vessel(state, self.dock)
        if not wreck.is_wrecked or wreck.id == dock.id:
            raise RefusedError(f"{wreck.name} is not a wreck that {dock.name} can work on.")
        too_far = f"Tow {wreck.name} to within {battle.DOCKING_RANGE} in of {dock.name}, and stop there."
        umpire.require(is_at_the_yard(state, wreck, dock), too_far, "Salvage")
        whole = work.rearmed(wreck)
        for fault in repairs.faults(wreck):
            whole = fault.mended(whole, fault.count)
        whole = _berthed(whole, dock) if state.host_of(dock) is None else whole
        state = sides.with_aboard(state.with_units(whole.but(ships_lost=0)), wreck.id, bounty_paid=False)
        whole, _ = self._open(state, umpire)
        ports.require_airlocks(state, dock, umpire)
        return self._refit(state, whole, work.building_work(state, whole, "refurbishing"), umpire)


@cache
def bare_hulls() -> dict[str, Craft]:
    """All that a spacedock can build, by title."""
    bare = Craft(id="Hull", name="Hull", crew=0)
    hulls = [
        *(bare.but(kind=kind, civilian=True) for kind in battle.CIVILIAN_HULLS),
        *(bare.but(kind=kind) for kind in battle.MILITARY_HULLS),
        *(bare.but(kind=kind, station_class=size) for kind in battle.STATION_HULLS for size in range(5)),
    ]
    return {each.hull.title + f", class {each.station_class}" * each.is_station: each for each in hulls}


def is_at_the_yard(state: Battle, wreck: Craft, dock: Craft) -> bool:
    return not (state.tug_of(wreck) or wreck).speed and ports.gap(state, wreck, dock) <= battle.DOCKING_RANGE


def _berthed(craft: Craft, dock: Craft) -> Craft:
    place = {"map": dock.map, "at": dock.at, "speed": dock.speed, "course": dock.course}
    return craft.but(**place, altitude=dock.altitude, docked_to=dock.id, towed_by="", stand=None)


def _armed(craft: Craft, weapon: Weapon) -> Craft:
    """A weapon joins the row of its like, if there is one."""
    for row, known in enumerate(craft.weapons):
        if known.but(count=weapon.count, lost=0, used=0) == weapon:
            return craft.with_weapon(row, known.but(count=known.count + weapon.count))
    return craft.but(weapons=(*craft.weapons, weapon))
