"""Selling an NPC station what it does not usually buy: troops, personal weapons and missiles."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from tablecam.games.deep_space import building
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.records import Amount, Deal, Headcount, Text
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import MISSILES
from tablecam.games.deep_space_campaign import people, ports, sides
from tablecam.games.deep_space_campaign.ledger import Ledger
from tablecam.rules.action import Action, SideAction, UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire

_RULE = "Extra purchases"


def describe(state: Battle, deal: Deal) -> str:
    seller, station = (state.find(unit_id) for unit_id in (deal.seller, deal.station))
    goods = f"{'the weapons of ' if deal.kind == 'weapons' else ''}{deal.count} × {deal.item}"
    names = [craft.name if craft else "a vessel that is gone" for craft in (seller, station)]
    return f"{names[0]} offers {names[1]} {goods} for {deal.price} credits."


def sides_to_answer(state: Battle) -> list[str]:
    """Who the waiting offer needs an answer from: the game master, or the players who have yet to vote."""
    if (deal := state.books.deal) is None:
        return []
    if state.campaign.game_master:
        return [sides.npc_side(state)]
    return [side for side in sides.players_present(state) if side not in (*deal.ayes, *deal.noes)]


def lapsed(state: Battle, seller_id: str, umpire: Umpire) -> Battle:
    """An offer stands only while its seller is at the station."""
    if state.books.deal is None or state.books.deal.seller != seller_id:
        return state
    umpire.say(f"{describe(state, state.books.deal)} The offer lapses.")
    return sides.with_books(state, deal=None)


def _deal_objections(state: Battle, deal: Deal) -> Iterator[Objection]:
    seller, station = ports.own_vessel(state, deal.seller), ports.vessel(state, deal.station)
    if not station.is_station or not sides.is_npc(state, station) or station.id == seller.id:
        yield impossible(f"{station.name} is not an NPC station that {seller.name} can sell to.")
    yield from ports.trade_objections(state, seller, station)
    _, stocked = _handed_over(seller, station, deal)
    if deal.kind == "missiles":
        if not building.launchers_for(station, deal.item):
            yield Objection(f"{station.name} has no launcher for those missiles.", _RULE)
        volume = building.stores_volume(stocked) - building.stores_volume(station)
        yield from ports.room_objections(station, volume)


def _carry_out(state: Battle, deal: Deal, umpire: Umpire) -> Battle:
    seller, station = state.unit(deal.seller), state.unit(deal.station)
    state = state.with_units(*_handed_over(seller, station, deal))
    ledger = Ledger(umpire, "trade", f"{deal.kind}, {seller.name} at {station.name}")
    return ledger.pay(state, sides.owner(state, station), seller.side, deal.price)


def _handed_over(seller: Craft, station: Craft, deal: Deal) -> tuple[Craft, Craft]:
    if deal.kind == "missiles":
        return _missiles_sold(seller, station, deal)
    party = people.pick(seller, seller.side, deal.item, deal.count)
    seller = people.left_by(seller, party)
    if deal.kind == "troops":
        return seller, people.joined_by(station, party.but(side=station.side))
    if party.weapon is None:
        raise RefusedError(f"{party.label} has no weapon to sell.")
    return people.joined_by(seller, party.but(weapon=None)), station


def _missiles_sold(seller: Craft, station: Craft, deal: Deal) -> tuple[Craft, Craft]:
    stores = ((row, w) for row, w in enumerate(seller.weapons) if w.kind == deal.item and w.kind in MISSILES)
    found = next(((row, w) for row, w in stores if w.working - w.used >= deal.count), None)
    if found is None:
        raise RefusedError(f"{seller.name} does not have {deal.count} × {deal.item}.")
    row, store = found
    bought = Weapon(kind=store.kind, mount="hold", count=deal.count)
    stocked = station.but(weapons=(*station.weapons, bought))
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


class OfferGoods(UnitAction[Battle, Craft]):
    station: Name
    kind: Literal["troops", "weapons", "missiles"]
    item: Text
    count: Headcount = Field(1, le=100, title="How many")
    price: Amount = Field(10, title="Credits for the lot")

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        if state.books.deal:
            yield impossible("Another offer is waiting for its answer.")
        yield from _deal_objections(state, self._deal(state))

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        deal = self._deal(state)
        umpire.say(describe(state, deal))
        if state.campaign.game_master:
            return sides.with_books(state, deal=deal)
        return _counted(state, deal.but(ayes=(craft.side,)), umpire)

    def _deal(self, state: Battle) -> Deal:
        terms = self.model_dump(exclude={"unit", "station"})
        return Deal(seller=state.unit(self.unit).id, station=state.unit(self.station).id, **terms)


class Vote(SideAction[Battle]):
    agree: bool

    def objections(self, state: Battle) -> Iterator[Objection]:
        deal = _waiting(state)
        if state.campaign.game_master:
            yield impossible("The game master rules on this.", _RULE)
        if self.side not in sides_to_answer(state):
            yield impossible(f"{self.side} has no vote to cast.")
        if self.agree:
            yield from _deal_objections(state, deal)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        deal = _waiting(state)
        umpire.say(f"{self.side} votes {'for' if self.agree else 'against'} the offer.")
        if self.agree:
            return _counted(state, deal.but(ayes=(*deal.ayes, self.side)), umpire)
        return _counted(state, deal.but(noes=(*deal.noes, self.side)), umpire)


class RuleOnOffer(sides.GameMasterAction):
    agree: bool

    def objections(self, state: Battle) -> Iterator[Objection]:
        return _deal_objections(state, _waiting(state)) if self.agree else iter(())

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        return _decide(state, _waiting(state), umpire, is_agreed=self.agree)


class WithdrawOffer(Action[Battle]):
    def acting_side(self, state: Battle) -> str:
        seller = state.find(state.books.deal.seller) if state.books.deal else None
        return seller.side if seller else ""

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.say(f"{describe(state, _waiting(state))} The offer is withdrawn.")
        return sides.with_books(state, deal=None)
