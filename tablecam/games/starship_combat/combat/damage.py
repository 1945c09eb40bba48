"""Hull and system points, and what becomes of a ship as it loses them."""

from dataclasses import dataclass
from typing import Literal

from tablecam.games.starship_combat.codes import total
from tablecam.games.starship_combat.ship import MAX_TALLY, Ship
from tablecam.games.starship_combat.tables import ROUNDS_AWAY_TO_WITHDRAW, HouseRules

Condition = Literal["fighting", "disabled", "crippled", "destroyed", "withdrawn"]


@dataclass(frozen=True)
class Health:
    """A ship's hit points. In a wing, those of the fighter under fire."""

    hull_full: int
    hull_left: int
    system_full: int
    system_left: int
    crippled_percent: int
    has_withdrawn: bool

    @classmethod
    def of(cls, house: HouseRules, ship: Ship) -> "Health":
        hull = house.hit_points(total(ship.hull, ship.shields))
        system = house.hit_points(ship.hull) + round(ship.space * house.points_per_space)
        hull_left = max(0, hull - ship.hull_damage) if ship.fighters_left else 0
        system_left = max(0, system - ship.system_damage)
        has_withdrawn = ship.rounds_away >= ROUNDS_AWAY_TO_WITHDRAW
        return cls(hull, hull_left, system, system_left, house.crippled_percent, has_withdrawn)

    @property
    def crippled_at(self) -> int:
        return self.hull_full * self.crippled_percent // 100

    @property
    def condition(self) -> Condition:
        if self.hull_left == 0:
            return "destroyed"
        if self.has_withdrawn:
            return "withdrawn"
        if self.hull_left <= self.crippled_at:
            return "crippled"
        return "fighting" if self.system_left else "disabled"

    @property
    def counts_as_destroyed(self) -> bool:
        """At the end of a battle. A ship at exactly the crippling share limps home."""
        return self.hull_left == 0 or self.hull_left * 100 < self.hull_full * self.crippled_percent

    def to_knock_out(self, *, ion: bool) -> int:
        """The damage that would disable or cripple it."""
        return self.system_left if ion else max(0, self.hull_left - self.crippled_at)


def damaged(house: HouseRules, ship: Ship, points: int, *, ion: bool, spreads: bool) -> Ship:
    """The ship after a hit. A wing loses each fighter that is knocked out, down to its last.

    What is left over goes on to the next fighter only if the damage `spreads`, being from many shots.
    """
    while ship.fighters_left > 1 and points >= (enough := Health.of(house, ship).to_knock_out(ion=ion)):
        ship = ship.but(fighters_lost=ship.fighters_lost + 1, hull_damage=0, system_damage=0)
        points = points - enough if spreads else 0
    if ion:
        return ship.but(system_damage=min(ship.system_damage + points, MAX_TALLY))
    return ship.but(hull_damage=min(ship.hull_damage + points, MAX_TALLY))


def with_losses_counted(house: HouseRules, ship: Ship) -> Ship:
    """A wing whose recorded damage is spread over as many fighters as it would knock out."""
    if ship.fighters_left <= 1 or Health.of(house, ship).condition == "fighting":
        return ship
    whole = ship.but(hull_damage=0, system_damage=0)
    holed = damaged(house, whole, ship.hull_damage, ion=False, spreads=True)
    return damaged(house, holed, ship.system_damage, ion=True, spreads=True)
