"""Selling an NPC station what it does not usually buy: troops, personal weapons and missiles."""

from typing import Literal

from pydantic import Field

from tablecam.games.deep_space import building
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import MISSILES
from tablecam.games.deep_space_campaign import people, ports, sides
from tablecam.games.deep_space_campaign.ledger import Ledger
from tablecam.games.deep_space_campaign.npcs import GameMasterAction
from tablecam.games.deep_space_campaign.records import Amount, Deal, Headcount, Text
from tablecam.rules.action import Action
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire

_RULE = "Extra purchases"


def describe(state: Battle, deal: Deal) -> str:
    seller, station = (state.find(unit_id) for unit_id in (deal.seller, deal.station))
    goods = f"{'the weapons of ' * (deal.kind == 'weapons')}{deal.count} × {deal.item}"
    names = [craft.name if craft else "a vessel that is gone" for craft in (seller, station)]
    return f"{names[0]} offers {names[1]} {goods} for {deal.price} credits."


def yet_to_vote(state: Battle, deal: Deal) -> list[str]:
    return [side for side in sides.players_present(state) if side not in (*deal.ayes, *deal.noes)]


def lapsed(state: Battle, seller_id: str, umpire: Umpire) -> Battle:
    """An offer stands only while its seller is at the station."""
    if state.books.deal is None or state.books.deal.seller != seller_id:
        return state
    umpire.say(f"{describe(state, state.books.deal)} The offer lapses.")
    return sides.with_books(state, deal=None)


def _carry_out(state: Battle, deal: Deal, umpire: Umpire) -> Battle:
    seller, station = ports.own_vessel(state, deal.seller), ports.vessel(state, deal.station)
    if not station.is_station or not sides.is_npc(state, station):
        raise RefusedError(f"{station.name} is not an NPC station.")
    ports.require_docked(state, seller, station, umpire)
    ports.require_business(state, seller, station, umpire)
    ports.require_computers(state, seller, station, umpire)
    hand_over = _missiles_sold if deal.kind == "missiles" else _people_or_weapons_sold
    state = state.with_units(*hand_over(seller, station, deal, umpire))
    ledger = Ledger(umpire, "trade", f"{deal.kind}, {seller.name} at {station.name}")
    return ledger.pay(state, sides.owner(state, station), seller.side, deal.price)


def _people_or_weapons_sold(seller: Craft, station: Craft, deal: Deal, _: Umpire) -> tuple[Craft, Craft]:
    party = people.pick(seller, seller.side, deal.item, deal.count)
    seller = people.left_by(seller, party)
    if deal.kind == "troops":
        return seller, people.joined_by(station, party.but(side=station.side))
    if party.weapon is None:
        raise RefusedError(f"{party.label} has no weapon to sell.")
    return people.joined_by(seller, party.but(weapon=None)), station


def _missiles_sold(seller: Craft, station: Craft, deal: Deal, umpire: Umpire) -> tuple[Craft, Craft]:
    stores = ((row, w) for row, w in enumerate(seller.weapons) if w.kind == deal.item and w.kind in MISSILES)
    found = next(((row, w) for row, w in stores if w.working - w.used >= deal.count), None)
    if found is None:
        raise RefusedError(f"{seller.name} does not have {deal.count} × {deal.item}.")
    row, store = found
    has_launcher = building.launchers_for(station, store.kind)
    umpire.require(has_launcher, f"{station.name} has no launcher for those missiles.", _RULE)
    bought = Weapon(kind=store.kind, mount="hold", count=deal.count)
    stocked = station.but(weapons=(*station.weapons, bought))
    ports.require_room(station, building.stores_volume(stocked) - building.stores_volume(station), umpire)
    return seller.with_weapon(row, store.but(used=store.used + deal.count)), stocked


def _decide(state: Battle, deal: Deal, umpire: Umpire, *, is_agreed: bool) -> Battle:
    umpire.say(f"{describe(state, deal)} The offer is {'taken' if is_agreed else 'turned down'}.")
    return sides.with_books(_carry_out(state, deal, umpire) if is_agreed else state, deal=None)


def _counted(state: Battle, deal: Deal, umpire: Umpire) -> Battle:
    """More than half of the players must agree."""
    voters = sides.players_present(state)
    if 2 * len(deal.ayes) > len(voters) or 2 * len(deal.noes) >= len(voters):
        return _decide(state, deal, umpire, is_agreed=2 * len(deal.ayes) > len(voters))
    return sides.with_books(state, deal=deal)


def _waiting(state: Battle) -> Deal:
    if state.books.deal is None:
        raise RefusedError("No offer is waiting for an answer.")
    return state.books.deal


class OfferGoods(Action[Battle]):
    unit: Name
    station: Name
    kind: Literal["troops", "weapons", "missiles"]
    item: Text
    count: Headcount = Field(1, le=100, title="How many")
    price: Amount = Field(10, title="Credits for the lot")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if state.books.deal:
            raise RefusedError("Another offer is waiting for its answer.")
        seller, station = state.unit(self.unit), state.unit(self.station)
        deal = Deal(seller=seller.id, station=station.id, **self.model_dump(exclude={"unit", "station"}))
        # A trial run, so that nobody votes on a deal that cannot be done.
        _carry_out(state, deal, Umpire(overrule=umpire.overrule))
        umpire.say(describe(state, deal))
        if state.campaign.game_master:
            return sides.with_books(state, deal=deal)
        return _counted(state, deal.but(ayes=(seller.side,)), umpire)


class Vote(Action[Battle]):
    side: Name
    agree: bool

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        deal = _waiting(state)
        if self.side not in yet_to_vote(state, deal):
            raise RefusedError(f"{self.side} has no vote to cast.")
        umpire.require(not state.campaign.game_master, "The game master rules on this.", _RULE)
        umpire.say(f"{self.side} votes {'for' if self.agree else 'against'} the offer.")
        deal = (
            deal.but(ayes=(*deal.ayes, self.side)) if self.agree else deal.but(noes=(*deal.noes, self.side))
        )
        return _counted(state, deal, umpire)


class RuleOnOffer(GameMasterAction):
    agree: bool

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        return _decide(state, _waiting(state), umpire, is_agreed=self.agree)


class WithdrawOffer(Action[Battle]):
    def acting_side(self, state: Battle) -> str:
        seller = state.find(state.books.deal.seller) if state.books.deal else None
        return seller.side if seller else ""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.say(f"{describe(state, _waiting(state))} The offer is withdrawn.")
        return sides.with_books(state, deal=None)
