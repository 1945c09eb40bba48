"""NPC stations and ships: their garrisons, who has made trouble, and who runs their defence."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import figures
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import MAX_AMOUNT, Party, Text
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import people, ports, sides, tables
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger
from tablecam.rules.action import Action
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
    nearest = {
        side: min((ports.gap(state, each, npc) for each in sides.fleet(state, side)), default=0)
        for side in sides.players_present(state)
        if side not in involved
    }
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


class HandOverDefence(Action[Battle]):
    """Have a player defend an NPC, or give it back to the autopilot. With no game master, any player may."""

    npc: Name
    to: Name = ""

    def acting_side(self, state: Battle) -> str:
        return sides.npc_side(state) if state.campaign.game_master else ""

    def objections(self, state: Battle) -> Iterator[Objection]:
        npc = ports.vessel(state, self.npc)
        if sides.owner(state, npc) != sides.npc_side(state):
            yield impossible(f"{npc.name} is not an NPC.")
        if self.to and self.to not in bystanders(state, npc):
            yield impossible(f"{self.to} is not a player who is clear of this fight.")
        if not self.to and not npc.aboard.lent:
            yield impossible(f"No player is defending {npc.name}.")
        if not npc.aboard.lent and npc.aboard.attacked_round is None:
            yield Objection(f"Nobody is attacking {npc.name}.", "NPCs")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        return _handed_to(state, state.unit(self.npc), self.to, umpire)


class Pardon(sides.GameMasterAction):
    npc: Name

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        npc = ports.vessel(state, self.npc)
        umpire.say(f"{npc.name} is open to everyone again.")
        return sides.with_aboard(state, npc.id, barred=())


class SendForOre(sides.GameMasterAction):
    """Put an NPC ship on the ore run for a station, or take it off."""

    npc: Name
    home: Name = ""

    def objections(self, state: Battle) -> Iterator[Objection]:
        ship = ports.vessel(state, self.npc)
        if not (ship.is_ship and sides.is_npc(state, ship)):
            yield impossible(f"{ship.name} is not an NPC ship.")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship, home = state.unit(self.npc), ports.vessel(state, self.home) if self.home else None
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
