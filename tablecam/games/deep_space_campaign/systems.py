"""Star systems: jumps between their maps, and landing on their planets."""

import math

from tablecam.errors import InputError, suggestion
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import CREWMAN_COST
from tablecam.games.deep_space_campaign import people, ports, sides, tables, work
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger
from tablecam.games.deep_space_campaign.records import StarSystem
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point, Pose, bearing_deg
from tablecam.rules.action import Action
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire

_ARRIVAL_SPACING = 6
_RULE = "Star systems"
_DEED = "jumped"


def system_at(state: Battle, map_name: str) -> StarSystem | None:
    return next((system for system in state.campaign.systems if system.name == map_name), None)


def jump_line(system: StarSystem) -> Pose:
    """Where the jump zone begins, facing away from the planet."""
    far_side = Pose(system.far_side, bearing_deg(system.planet_at, system.far_side))
    return Pose(far_side.to_world((-tables.JUMP_MARGIN, 0)), far_side.heading_deg)


def short_of_jump(system: StarSystem, at: Point) -> float:
    return max(0.0, -jump_line(system).to_local(at)[0] - EPSILON)


def has_jumped(ship: Craft) -> bool:
    return _DEED in ship.aboard.acted


def is_near_planet(system: StarSystem, at: Point) -> bool:
    return math.dist(system.planet_at, at) <= tables.LANDING_RANGE


def _named(state: Battle, name: str) -> StarSystem:
    if system := system_at(state, name):
        return system
    known = (system.name for system in state.campaign.systems)
    raise InputError(f"There is no star system called {name!r}. {suggestion(name, known)}")


def _under_way(state: Battle, unit_id: str, umpire: Umpire) -> tuple[Craft, StarSystem]:
    ship = ports.vessel(state, unit_id)
    if not ship.is_ship or not state.is_in_space(ship):
        raise RefusedError(f"{ship.name} is not a ship under way.")
    ports.require_turn(state, ship.side, umpire)
    is_able = not ship.is_wrecked and not ship.engine_lost
    umpire.require(is_able, f"{ship.name} has no working drive.", _RULE)
    return ship, _named(state, ship.map)


class Jump(Action[Battle]):
    """A ship arrives on the other system's jump line, bound for the planet, with all that it carries."""

    unit: Name
    to: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        (ship, here), there = _under_way(state, self.unit, umpire), _named(state, self.to)
        if there == here:
            raise RefusedError(f"{ship.name} is in that system already.")
        short = short_of_jump(here, ship.position)
        umpire.require(not short, f"{ship.name} is {short:.1f} in short of the jump line.", _RULE)
        umpire.require(not has_jumped(ship), f"{ship.name} has jumped this turn.", _RULE)
        umpire.say(f"{ship.name} jumps from {here.planet} to {there.planet}.")
        state = sides.with_aboard(state, ship.id, acted=(*ship.aboard.acted, _DEED))
        for craft in (state.unit(ship.id), *state.carried_by(ship)):
            state = state.with_units(_arrived(state, craft, there))
        return state


def _arrived(state: Battle, craft: Craft, system: StarSystem) -> Craft:
    line, taken = jump_line(system), [each.position for each in state.in_space(system.name)]
    offsets = (way * step * _ARRIVAL_SPACING for step in range(len(taken) + 1) for way in (1, -1))
    spots = (line.to_world((0, offset)) for offset in offsets)
    free = (spot for spot in spots if all(math.dist(spot, other) >= _ARRIVAL_SPACING / 2 for other in taken))
    host, inward = state.host_of(craft), (line.heading_deg + 180) % 360
    place = {"map": system.name, "at": host.at if host else next(free), "heading": inward, "course": inward}
    return craft.but(**place, stand=None, error=0).noting(moved=True, start_speed=craft.speed)


def resupplying(state: Battle, ship: Craft) -> int:
    """The credits for a planet's missiles and crewmen. With no trade in the game they are free."""
    return work.rearming(ship).cp + CREWMAN_COST * _crew_wanted(ship) if state.campaign.has_trade else 0


def _crew_wanted(ship: Craft) -> int:
    return max(0, ship.hull.crew - ship.crew_aboard)


class Land(Action[Battle]):
    """Any planet resupplies any ship, with troops, crewmen and missiles. It takes the ship's turn."""

    unit: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, system = _under_way(state, self.unit, umpire)
        can_land = is_near_planet(system, ship.position) and not ship.speed
        umpire.require(can_land, f"Come to rest within {tables.LANDING_RANGE} in of {system.planet}.", _RULE)
        umpire.say(f"{ship.name} lands on {system.planet} and resupplies.")
        if price := resupplying(state, ship):
            ports.require_computer(state, ship, umpire)
        if wanted := _crew_wanted(ship):
            ship = people.joined_by(ship, people.CREWMAN.but(count=wanted))
        ship = (
            work.rearmed(ship)
            .but(speed=0, aboard=ship.aboard.but(troops_spent=False))
            .noting(moved=True, start_speed=0)
        )
        ledger = Ledger(umpire, "resupply", system.planet)
        return ledger.pay(state.with_units(ship), ship.side, BANK, price)


class LayOutSystem(Action[Battle]):
    """Say which system's models stand on the table, under the camera."""

    system: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        system = _named(state, self.system)
        umpire.say(f"The system of {system.planet} is on the table.")
        return state.but(map_on_table=system.name)
