"""NPC stations and ships: their garrisons, who has made trouble, and what they do by themselves."""

import math
from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import figures
from tablecam.games.deep_space.combat import gunnery
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement import moves, piloting
from tablecam.games.deep_space.records import MAX_AMOUNT, Party, Text
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import DOCKING_RANGE
from tablecam.games.deep_space_campaign import market, people, ports, sides, stations, tables
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger
from tablecam.geometry.plane import advance, bearing_deg
from tablecam.rules.action import ActorAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import MAX_SIDES, Name
from tablecam.rules.umpire import Umpire


def garrisoned(state: Battle, craft: Craft) -> Craft:
    """An NPC begins with a trooper and a gyro rifle for each crewman, unless it was given troopers."""
    is_due = state.campaign.role_playing and craft.is_vessel and sides.is_npc(state, craft)
    if not is_due or craft.aboard.garrisoned:
        return craft
    craft = craft.with_aboard(garrisoned=True)
    if not craft.crew_aboard or any(party.kind == "trooper" for party in craft.aboard.own_people):
        return craft
    return people.joined_by(craft, Party(kind="trooper", count=craft.crew_aboard, weapon=figures.GYRO_RIFLE))


def troubled(state: Battle, unit_id: str, by_side: str) -> Battle:
    """An NPC that a player attacks closes its port to that player."""
    craft = state.unit(unit_id)
    if not (state.campaign.has_trade and craft.is_vessel and sides.is_npc(state, craft)):
        return state
    if sides.is_npc_side(state, by_side) or by_side == craft.side:
        return state
    barred = tuple(dict.fromkeys([by_side, *craft.aboard.barred]))[:MAX_SIDES]
    state = state.with_units(garrisoned(state, craft))
    return sides.with_aboard(state, craft.id, barred=barred, attacked_round=state.turn.round)


def attackers_of(state: Battle, npc: Craft) -> list[Craft]:
    """The vessels of each side that last attacked an NPC on this map, until that NPC stands down."""
    victims = (each for each in state.units if each.map == npc.map and each.aboard.attacked_round is not None)
    hostile = {side for victim in victims for side in victim.aboard.barred[:1]}
    return [enemy for enemy in state.enemies_of(npc) if enemy.side in hostile]


def bystanders(state: Battle, npc: Craft) -> list[str]:
    """The players who could run its defence, least interested first: those whose ships are farthest off."""
    involved = {*npc.aboard.barred, *(party.side for party in npc.aboard.people)}
    fleets = {side: sides.fleet(state, side) for side in sides.players_present(state) if side not in involved}
    nearest = {side: min((ports.gap(state, c, npc) for c in fleets[side]), default=0) for side in fleets}
    return sorted(nearest, key=nearest.__getitem__, reverse=True)


def review_defence(state: Battle, npc: Craft, umpire: Umpire) -> Battle:
    """An NPC that was attacked stands down once all is quiet."""
    if (attacked_round := npc.aboard.attacked_round) is None:
        return state
    is_quiet = state.turn.round - attacked_round >= tables.QUIET_ROUNDS and not people.is_boarded(npc)
    return _handed_to(state, npc, "", umpire) if is_quiet or npc.is_wrecked else state


def _handed_to(state: Battle, npc: Craft, player: str, umpire: Umpire) -> Battle:
    if not npc.is_wrecked:
        umpire.say(f"{player} runs the defence of {npc.name}." if player else f"{npc.name} stands down.")
    handed = npc.with_aboard(lent=bool(player), attacked_round=state.turn.round if player else None)
    return state.but(sides=state.all_sides).with_units(handed.but(side=player or sides.owner(state, npc)))


class _NpcAction(sides.GameMasterAction, ActorAction[Battle, Craft]):
    npc: Name

    def actor(self, state: Battle) -> Craft:
        return ports.vessel(state, self.npc)


class HandOverDefence(_NpcAction):
    """Have a player defend an NPC, or give it back to the autopilot. With no game master, any player may."""

    to: Name = ""

    def acting_side(self, state: Battle) -> str:
        return sides.npc_side(state) if state.campaign.game_master else ""

    def objections_for(self, state: Battle, npc: Craft) -> Iterator[Objection]:
        if sides.owner(state, npc) != sides.npc_side(state):
            yield impossible(f"{npc.name} is not an NPC.")
        if self.to and self.to not in bystanders(state, npc):
            yield impossible(f"{self.to} is not a player who is clear of this fight.")
        if not self.to and not npc.aboard.lent:
            yield impossible(f"No player is defending {npc.name}.")
        if not npc.aboard.lent and npc.aboard.attacked_round is None:
            yield Objection(f"Nobody is attacking {npc.name}.", "NPCs")

    def apply_to(self, state: Battle, npc: Craft, umpire: Umpire) -> Battle:
        return _handed_to(state, npc, self.to, umpire)


class Pardon(_NpcAction):
    def apply_to(self, state: Battle, npc: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{npc.name} is open to everyone again.")
        return sides.with_aboard(state, npc.id, barred=())


class SendForOre(_NpcAction):
    """Put an NPC ship on the ore run for a station, or take it off."""

    home: Name = ""

    def objections_for(self, state: Battle, ship: Craft) -> Iterator[Objection]:
        if not (ship.is_ship and sides.is_npc(state, ship)):
            yield impossible(f"{ship.name} is not an NPC ship.")

    def apply_to(self, state: Battle, ship: Craft, umpire: Umpire) -> Battle:
        home = ports.vessel(state, self.home) if self.home else None
        umpire.say(f"{ship.name} fetches ore for {home.name if home else 'nobody'}.")
        return sides.with_aboard(state, ship.id, home=home.id if home else "")


class Award(sides.GameMasterAction):
    """Give a player credits, or fine one."""

    player: Name
    credits: int = Field(10, ge=-MAX_AMOUNT, le=MAX_AMOUNT, description="Less than 0 for a fine.")
    why: Text = Field("", title="For")

    def objections(self, state: Battle) -> Iterator[Objection]:
        if self.player not in sides.players(state):
            yield impossible(f"{self.player} is not a player.")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.say(f"The game master {'fines' if self.credits < 0 else 'pays'} {self.player}.")
        if self.why:
            umpire.say(f"For: {self.why}", only_for=[self.player, sides.npc_side(state)])
        payer, payee = (self.player, BANK) if self.credits < 0 else (BANK, self.player)
        return Ledger(umpire, "ruling", self.why).pay(state, payer, payee, abs(self.credits))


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
    attackers = attackers_of(state, npc) if state.is_in_space(npc) else []
    is_engaged = attackers and npc.aboard.attacked_round is not None and piloting.can_fly(state, npc)
    if is_engaged and (chosen := piloting.best_flight(state, npc, attackers)):
        state = moves.fly(state, npc, chosen.plan, umpire)
    else:
        state = _run_freighter(state, npc_id, umpire)
    while attackers:
        npc = state.unit(npc_id)
        attack = gunnery.best_attack(state, npc, attackers_of(state, npc))
        if not attack or attack.actions[0].verdict(state).answer != "yes":  # It has no tape for a close call.
            break
        state = attack.actions[0].apply(state, umpire)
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
