"""Repairs by a ship's crew between combats, and by docks, stations and freighters after the battle."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.hex_fleets.combat import zero_note
from tablecam.games.hex_fleets.state import MOST_POINTS, MOVE, REPAIRS, Battle, Ship
from tablecam.games.hex_fleets.tables import CLASSES, FLEET_REPAIR_DIE, REPAIR_ORDER, SYSTEMS, System
from tablecam.rules.action import SideAction, UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

RULE = "Repairs"


def crew_points_earned(ship: Ship) -> int:
    """A point for each crew section, for a round in which the ship neither fired nor was fired at."""
    return 0 if ship.fired or ship.under_fire or ship.exploded else ship.left("crew")


def repair_ships(state: Battle, side: str) -> list[Ship]:
    ships = state.units_of(side)
    return [s for s in ships if CLASSES[s.kind].repairs_fleet and not s.exploded and s.left("crew")]


def points_for(state: Battle, ship: Ship, system: System) -> int:
    """How many points could be spent on a system now."""
    if ship.exploded:
        return 0
    if state.turn.phase == REPAIRS:
        # Fresh crew can be sent to an empty ship, and then the rest can follow.
        to_spend = state.fleet_repair_points.get(ship.side, 0) if system == "crew" or ship.left("crew") else 0
    else:
        to_spend = ship.repair_points if state.turn.phase == MOVE and system != "crew" else 0
    return min(to_spend, ship.damage(system))


def spend_remaining_points(state: Battle, ships: list[Ship], umpire: Umpire) -> Battle:
    """Mend, in the usual order, whatever the players have not chosen to."""
    damaged = [ship for ship in ships if any(map(ship.damage, SYSTEMS))]
    for system in REPAIR_ORDER:
        for ship in damaged:
            if points := points_for(state, state.unit(ship.id), system):
                state = Repair(unit=ship.id, system=system, points=points).apply(state, umpire)
    return state


class Repair(UnitAction[Battle, Ship]):
    system: System
    points: int = Field(1, ge=1, le=MOST_POINTS)

    def objections_for(self, state: Battle, ship: Ship) -> Iterator[Objection]:
        if self.points > ship.damage(self.system):
            yield impossible(f"{ship.name} has {ship.damage(self.system)} damage to its {self.system}.", RULE)
        if not ship.left("crew") and self.system != "crew":
            yield Objection(f"{ship.name} has no crew.", RULE)
        elif self.points > (spare := points_for(state, ship, self.system)):
            yield Objection(f"{ship.name} has {counted(spare, 'repair point')} for its {self.system}.", RULE)

    def apply_to(self, state: Battle, ship: Ship, umpire: Umpire) -> Battle:
        umpire.say(f"{ship.name} repairs its {self.system} by {self.points}.")
        ship = ship.changed_by(self.system, self.points)
        if state.turn.phase != REPAIRS:
            return state.with_units(ship.but(repair_points=max(0, ship.repair_points - self.points)))
        points_by_side = state.fleet_repair_points
        if ship.side in points_by_side:
            points_by_side = {**points_by_side, ship.side: max(0, points_by_side[ship.side] - self.points)}
        return state.with_units(ship).but(fleet_repair_points=points_by_side)


class RollFleetRepairs(SideAction[Battle]):
    def objections(self, state: Battle) -> Iterator[Objection]:
        if state.turn.phase != REPAIRS:
            yield Objection("The fleet is repaired once the battle is over.", RULE)
        if self.side in state.fleet_repair_points:
            yield Objection(f"{self.side} has rolled already.", RULE)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        dice = FLEET_REPAIR_DIE.times(len(repair_ships(state, self.side)))
        points = umpire.roll(f"Repair points{zero_note(dice)}", dice)
        umpire.say(f"{self.side} has {points} points to repair its fleet.")
        return state.but(fleet_repair_points={**state.fleet_repair_points, self.side: points})


class RepairFleet(SideAction[Battle]):
    """Spend what is left of a side's points in the usual order."""

    def objections(self, state: Battle) -> Iterator[Objection]:
        ships = state.units_of(self.side)
        if not any(points_for(state, ship, system) for ship in ships for system in SYSTEMS):
            yield impossible(f"{self.side} has nothing that it can repair.", RULE)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        return spend_remaining_points(state, state.units_of(self.side), umpire)
