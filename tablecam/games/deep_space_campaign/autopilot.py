"""What NPCs do by themselves: fight back, fetch ore, use up goods, and scan arrivals."""

import math

from tablecam.games.deep_space.combat import gunnery
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement import moves, piloting
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import DOCKING_RANGE
from tablecam.games.deep_space_campaign import market, npcs, ports, sides, stations
from tablecam.games.deep_space_campaign.ledger import Ledger
from tablecam.geometry.plane import advance, bearing_deg
from tablecam.rules.umpire import Umpire


def use_up_goods(state: Battle, station_id: str, umpire: Umpire) -> Battle:
    """Miners eat what they buy. A dock works off the ore that fills it past half, and so has room to buy."""
    station, ledger = state.unit(station_id), Ledger(umpire, "consumed", "by its own people")
    cargo = station.aboard.cargo
    if station.kind == "mining-platform":
        return ledger.stow(state, station.id, "food", -cargo.food)
    surplus = max(0, cargo.ore - station.hull.cargo // 2)
    return ledger.stow(state, station.id, "ore", -min(surplus, stations.production(station)))


def inspect_arrival(state: Battle, ship: Craft, port: Craft, umpire: Umpire) -> Battle:
    is_scanned = port.has("customs-scanner") and not sides.is_npc(state, ship)
    if not (is_scanned and market.scan(state, port, ship, umpire)):
        return state
    umpire.say(f"{port.name}'s customs seize the alcohol.", only_for=[ship.side])
    return Ledger(umpire, "seized", port.name).stow(state, ship.id, "alcohol", -ship.aboard.cargo.alcohol)


def take_turn(state: Battle, npc_id: str, umpire: Umpire) -> Battle:
    """One that was attacked manoeuvres as the computer would. Any with a shot at the attackers takes it."""
    npc = state.find(npc_id)
    if npc is None or not npc.is_afloat:
        return state
    attackers = npcs.attackers_of(state, npc) if state.is_in_space(npc) else []
    is_engaged = attackers and npc.aboard.attacked_round is not None and piloting.can_fly(state, npc)
    if is_engaged and (chosen := piloting.best_flight(state, npc, attackers)):
        state = moves.fly(state, npc, chosen.plan, umpire)
    else:
        state = _run_freighter(state, npc_id, umpire)
    while attackers:
        npc = state.unit(npc_id)
        attack = gunnery.best_attack(state, npc, npcs.attackers_of(state, npc))
        if not attack or attack.action.verdict(state).answer != "yes":  # It has no tape for a close call.
            break
        state = attack.action.apply(state, umpire)
    return state


def _run_freighter(state: Battle, ship_id: str, umpire: Umpire) -> Battle:
    """One turn of the round trip between its home and the nearest mining platform."""
    ship = state.unit(ship_id)
    home = next((each for each in sides.fleet(state, ship.side) if each.id == ship.aboard.home), None)
    if home is None or ship.is_wrecked or ship.engine_lost or not ship.crew_aboard or ship.this_turn.moved:
        return state
    port = home if ship.aboard.cargo.ore else _nearest_mine(state, home)
    if port is None or ports.gap(state, ship, port) == math.inf:
        return state
    host = state.host_of(ship)
    if host and host.id == port.id:
        return _turn_round(state, ship, port, home, umpire)
    ship = ship.but(at=(host or ship).at, docked_to="")
    flown = _flown_towards(state, ship, port, umpire)
    if flown.speed:
        umpire.record_move(flown, (ship.position, flown.position), f"flies towards {port.name}")
    return state.with_units(flown)


def _nearest_mine(state: Battle, home: Craft) -> Craft | None:
    mines = [each for each in sides.vessels(state) if each.kind == "mining-platform" and not each.is_wrecked]
    selling = [mine for mine in mines if _sells_at_a_fair_price(state, mine, home)]
    return min(selling, key=lambda mine: ports.gap(state, home, mine), default=None)


def _sells_at_a_fair_price(state: Battle, mine: Craft, home: Craft) -> bool:
    """Whether it asks no more for ore than the freighter's home would pay."""
    is_fair = 0 < market.asking_price(mine, "ore") <= market.bid(state, home, "ore", home.side)
    return is_fair and ports.has_computer(mine)


def _turn_round(state: Battle, ship: Craft, port: Craft, home: Craft, umpire: Umpire) -> Battle:
    if port.id == home.id:
        ore = min(ship.aboard.cargo.ore, ports.room(home))
        return market.shift(state, ship, home, "ore", ore, umpire)
    ore = min(port.aboard.cargo.ore, ports.room(ship))
    ledger = Ledger(umpire, "trade", f"{ore} ore, {ship.name} at {port.name}")
    state = ledger.carry(state, port.id, ship.id, "ore", ore)
    return ledger.pay(state, ship.side, sides.owner(state, port), ore * market.asking_price(port, "ore"))


def _flown_towards(state: Battle, ship: Craft, port: Craft, umpire: Umpire) -> Craft:
    """It flies no faster than one turn's DP can stop, and brakes to rest before it docks."""
    gap = ports.gap(state.with_units(ship), ship, port)
    course = bearing_deg(ship.position, port.position)
    is_off_course = ship.speed and math.dist(advance((0, 0), course, ship.speed), ship.velocity) > 1
    if gap > DOCKING_RANGE and not is_off_course:
        speed = min(ship.drive_points, math.ceil(gap - DOCKING_RANGE / 2))
        ship = ship.but(heading=course, course=course, speed=max(speed, ship.speed - ship.drive_points))
    else:
        ship = ship.but(heading=(ship.course + 180) % 360, speed=max(0, ship.speed - ship.drive_points))
    ship = ship.but(at=advance(ship.position, ship.course, ship.speed)).noting(moved=True)
    has_airlock = not any(ports.airlock_objections(state, port))
    if gap <= DOCKING_RANGE and not ship.speed and not port.speed and has_airlock:
        umpire.say(f"{ship.name} docks with {port.name}.")
        return ship.but(docked_to=port.id)
    return ship
