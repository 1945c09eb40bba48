"""Star systems: jumps between their maps, and landing on their planets."""

import math
from collections.abc import Iterator

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import StarSystem
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space.tables import CREWMAN_COST
from tablecam.games.deep_space_campaign import people, ports, sides, tables, yard
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger, funds_objections
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Pose, bearing_deg
from tablecam.rules.action import Action
from tablecam.rules.legality import Limit, Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import look_up

_ARRIVAL_SPACING = 6
_RULE = "Star systems"
_DEED = "jumped"


def system_at(state: Battle, map_name: str) -> StarSystem | None:
    return next((system for system in state.campaign.systems if system.name == map_name), None)


def jump_line(system: StarSystem) -> Pose:
    """Where the jump zone begins, facing away from the planet."""
    far_side = Pose(system.far_side, bearing_deg(system.planet_at, system.far_side))
    return Pose(far_side.to_world((-tables.JUMP_MARGIN, 0)), far_side.heading_deg)


def has_jumped(ship: Craft) -> bool:
    return _DEED in ship.aboard.acted


def landing_range(system: StarSystem, ship: Craft) -> Limit:
    distance, lead = math.dist(system.planet_at, ship.position), f"Too far from {system.planet}"
    return Limit(distance, ship.error, tables.LANDING_RANGE, Battle.LENGTH_UNIT, _RULE, lead)


def _named(state: Battle, name: str) -> StarSystem:
    systems = {system.name: system for system in state.campaign.systems}
    return look_up(name, systems, "There is no star system called")


def _travel_objections(state: Battle, ship: Craft) -> Iterator[Objection]:
    if not ship.is_ship or not state.is_in_space(ship):
        yield impossible(f"{ship.name} is not a ship under way.")
    yield from out_of_turn(state, ship.side)
    if ship.is_wrecked or ship.engine_lost:
        yield Objection(f"{ship.name} has no working drive.", _RULE)


class Jump(ports.VesselAction):
    """A ship arrives on the other system's jump line, bound for the planet, with all that it carries."""

    to: Name

    def objections_for(self, state: Battle, ship: Craft) -> Iterator[Objection]:
        yield from _travel_objections(state, ship)
        if _named(state, self.to).name == ship.map:
            yield impossible(f"{ship.name} is in that system already.")
        past_the_line, _ = jump_line(_named(state, ship.map)).to_local(ship.position)
        if past_the_line < -EPSILON:
            yield Objection(f"{ship.name} is {-past_the_line:.1f} in short of the jump line.", _RULE)
        if has_jumped(ship):
            yield Objection(f"{ship.name} has jumped this turn.", _RULE)

    def apply_to(self, state: Battle, ship: Craft, umpire: Umpire) -> Battle:
        there = _named(state, self.to)
        umpire.say(f"{ship.name} jumps from {_named(state, ship.map).planet} to {there.planet}.")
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
    return yard.rearming(ship).cp + CREWMAN_COST * _crew_wanted(ship) if state.campaign.has_trade else 0


def _crew_wanted(ship: Craft) -> int:
    return max(0, ship.hull.crew - ship.crew_aboard)


class Land(ports.VesselAction):
    """Any planet resupplies any ship, with troops, crewmen and missiles. It takes the ship's turn."""

    def objections_for(self, state: Battle, ship: Craft) -> Iterator[Objection]:
        yield from _travel_objections(state, ship)
        yield from landing_range(_named(state, ship.map), ship).objections()
        if ship.speed:
            yield Objection("Come to rest first.", _RULE)
        if price := resupplying(state, ship):
            yield from ports.computer_objections(state, ship)
            yield from funds_objections(state, ship.side, BANK, price)

    def apply_to(self, state: Battle, ship: Craft, umpire: Umpire) -> Battle:
        planet, price = _named(state, ship.map).planet, resupplying(state, ship)
        umpire.say(f"{ship.name} lands on {planet} and resupplies.")
        if wanted := _crew_wanted(ship):
            ship = people.joined_by(ship, people.CREWMAN.but(count=wanted))
        ship = yard.rearmed(ship).but(speed=0).with_aboard(troops_spent=False)
        state = state.with_units(ship.noting(moved=True, start_speed=0))
        return Ledger(umpire, "resupply", planet).pay(state, ship.side, BANK, price)


class LayOutSystem(Action[Battle]):
    """Say which system's models stand on the table, under the camera."""

    system: Name

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        system = _named(state, self.system)
        umpire.say(f"The system of {system.planet} is on the table.")
        return state.but(map_on_table=system.name)
