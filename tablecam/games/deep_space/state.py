"""A whole battle: its craft, the house rules, whose turn it is, and the hooks that a campaign fills in."""

import math
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field
from shapely import Geometry, dwithin

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft, Weapon, sized_by_length
from tablecam.games.deep_space.records import Books, Campaign
from tablecam.geometry import hulls
from tablecam.model import RARE, Model, normalise_key
from tablecam.rules.legality import Objection
from tablecam.rules.state import Length, State
from tablecam.rules.turns import Turns
from tablecam.rules.umpire import Umpire

Ranges = Literal["models", "scaled-hulls", "centres"]


class Options(Model):
    """House rules."""

    swings_cost: bool = Field(False, title="Swinging the bow costs drive points, as turning does")
    altitude: bool = Field(False, title="Play with altitude")
    own_velocity: bool = Field(False, title="Aim by the target's own velocity, not the relative one")
    overkill_on_any_blow: bool = Field(False, title="Overkill destroys a ship on any blow")
    ranges: Ranges = Field(
        "models",
        title="Measure ranges between",
        description="Scaled hulls shrink with the table's scale; models are as large as they stand.",
    )
    tolerance: Length = Field(0.5, ge=0.05, le=6, title="How far off a stand may be put down")


class Battle(State[Craft]):
    budget: int = Field(0, ge=0, le=1_000_000, title="Points (CP) for a side", description="0 for no limit.")
    max_start_speed: int = Field(30, ge=0, le=tables.SAFE_SPEED, title="Highest starting speed")
    deploy_gap: Length = Field(0, title="Least range to an enemy at deployment", json_schema_extra=RARE)
    last_round: int = Field(0, ge=0, le=1000, description="Then points decide. 0 for no limit.")
    last_fleet_wins: bool = Field(True, title="End the game when one fleet is left", json_schema_extra=RARE)
    microscale: bool = Field(False, title="Microscale (tiny models)", json_schema_extra=RARE)
    options: Options = Field(Options(), title="House rules", json_schema_extra=RARE)
    campaign: Campaign = Field(Campaign(), title="Campaign", json_schema_extra=RARE)
    books: Books = Books()
    has_attacked: bool = False
    """Whether the side whose turn it is has made an attack, which opens the way for return fire."""

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        data = super().expand_shorthand(data)
        if data.get("microscale") is True and isinstance(units := data.get("units"), list):
            data["units"] = [_sized_for_microscale(unit) for unit in units]
        return data

    @property
    def tolerance(self) -> float:
        """How far off a stand may be, in game distances."""
        return self.options.tolerance / self.scale

    def is_in_space(self, craft: Craft) -> bool:
        """Whether it is out on its map: deployed, in one piece or wrecked, and not docked."""
        return craft.at is not None and not craft.is_gone and self.host_of(craft) is None

    def in_space(self, map_name: str) -> list[Craft]:
        return [craft for craft in self.units if craft.map == map_name and self.is_in_space(craft)]

    def host_of(self, craft: Craft) -> Craft | None:
        """What it is docked to."""
        return self._partner(craft, craft.docked_to)

    def tug_of(self, craft: Craft) -> Craft | None:
        tug = self._partner(craft, craft.towed_by)
        return tug if tug and tug.has("tractor-beam") and tug.map == craft.map else None

    def target_of(self, craft: Craft) -> Craft | None:
        """What a missile or a loaded drone is flying at. A ship that docks leads it to its host."""
        target = self._partner(craft, craft.target)
        target = target and (self.host_of(target) or target)
        return target if target and target.map == craft.map else None

    def launcher_of(self, missile: Craft) -> Craft | None:
        """The ship that a missile has yet to get clear of."""
        launcher = self._partner(missile, missile.launcher)
        return launcher if launcher and launcher.map == missile.map else None

    def carried_by(self, craft: Craft) -> list[Craft]:
        """Everything docked to it or in its tow, and whatever those carry."""
        loads = (u for u in self.units if u.at and (u.docked_to or u.towed_by) and not u.destroyed)
        held = [(load, carrier) for load in loads if (carrier := self.host_of(load) or self.tug_of(load))]
        carried = {craft.id: craft}
        while more := [load for load, carrier in held if load.id not in carried and carrier.id in carried]:
            carried.update((unit.id, unit) for unit in more)
        return list(carried.values())[1:]

    def enemies_of(self, craft: Craft) -> list[Craft]:
        """Other sides' vessels that are out on its map and still in the fight, nearest first."""
        harmless = ("", craft.side, *self.conceded)
        opposed = (other for other in self.units if other.side not in harmless and other.map == craft.map)
        enemies = [other for other in opposed if craft.side and other.is_afloat and self.is_in_space(other)]
        return sorted(enemies, key=lambda enemy: math.dist(enemy.position, craft.at or (0, 0)))

    def _partner(self, craft: Craft, partner_id: str) -> Craft | None:
        partner = self.find(partner_id) if partner_id and partner_id != craft.id else None
        return partner if partner and partner.at is not None and not partner.is_gone else None

    def squad_size(self, craft: Craft) -> int:
        """How many ships or missiles one stand began with."""
        if craft.is_missile:
            return craft.count or 1
        if not (self.microscale and craft.is_ship and craft.hull.size_class == 0):
            return 1
        return craft.count or (tables.SQUAD_SIZE if craft.is_military else 1)

    def strength(self, craft: Craft) -> int:
        """How many of them are left."""
        return max(1, self.squad_size(craft) - craft.ships_lost)

    def ready(self, craft: Craft, weapon: Weapon) -> int:
        """How many of these guns have yet to fire this round, or of these missiles are left."""
        return max(0, weapon.count * self.strength(craft) - weapon.lost - weapon.used)

    def model_size(self, unit: Craft) -> tuple[float, float]:
        return super().model_size(unit) if self.options.ranges == "models" else (unit.length, unit.width)

    def outline(self, unit: Craft) -> Geometry:
        """What ranges and arcs are measured to. It is always the hull that blocks sight lines."""
        return hulls.hull(unit.pose, 0, 0) if self.options.ranges == "centres" else self.hull(unit)

    def footprint(self, craft: Craft) -> Geometry:
        """The room that its model takes on the table, whatever ranges are measured to."""
        return hulls.hull(craft.pose, *super().model_size(craft))

    def taken_ground(self, craft: Craft) -> list[Geometry]:
        """Where other models and terrain leave no room for this one's."""
        others = (c for c in self.in_space(craft.map) if c.id != craft.id and not c.is_missile)
        terrain = (area.shape for area in self.terrain if area.map == craft.map)
        return [*map(self.footprint, others), *terrain]

    def is_crowded(self, craft: Craft, taken: list[Geometry], clearance: float = 0) -> bool:
        return bool(dwithin(taken, self.footprint(craft), clearance).any())

    # Hooks for a game that is built on the battle. By default nothing comes of them.

    def stands_by(self, ship: Craft, victim: Craft) -> bool:
        """Whether a ship's standing order answers an attack on `victim`."""
        return ship.side == victim.side

    def docking_objections(self, host: Craft) -> Iterator[Objection]:
        return iter(())

    def undocking_objections(self, guest: Craft) -> Iterator[Objection]:
        return iter(())

    def after_attack(self, target_id: str, by_side: str, umpire: Umpire) -> "Battle":
        return self

    def after_wreck(self, unit_id: str, by_side: str, umpire: Umpire) -> "Battle":
        return self

    def after_destruction(self, unit_id: str, by_side: str, umpire: Umpire) -> "Battle":
        return self

    def after_docking(self, guest_id: str, host_id: str, umpire: Umpire) -> "Battle":
        return self

    def after_undocking(self, guest_id: str, umpire: Umpire) -> "Battle":
        return self


out_of_turn = Turns[Battle, Craft]().out_of_turn
"""Timing needs none of the battle's hooks, and those import the actions that ask about it."""


def _sized_for_microscale(unit: object) -> object:
    if not isinstance(unit, dict):
        return unit  # It will be refused, with the cause.
    tidy = {normalise_key(str(key)): value for key, value in unit.items()}
    has_a_key_twice = len(tidy) < len(unit)
    return unit if has_a_key_twice else sized_by_length(tidy, microscale=True)


def is_its_turn(state: Battle, craft: Craft) -> bool:
    return not any(out_of_turn(state, craft.side))


def turns_until(state: Battle, side: str) -> int:
    """How many turns pass before a side's own. The neutrals have theirs at the end of the round."""
    order = [*state.turn_order, ""]
    now, then = (order.index(one) if one in order else 0 for one in (state.turn.side, side))
    return (then - now) % len(order)


def plays_later_this_round(state: Battle, side: str) -> bool:
    return 0 < turns_until(state, side) < turns_until(state, "")
