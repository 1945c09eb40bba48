"""Which of the campaign's buttons belong to what a player has tapped."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import people, ports, sides
from tablecam.games.deep_space_campaign.page import boarding_offers, story_offers, trade_offers, yard_offers
from tablecam.games.deep_space_campaign.turns import JoinIn
from tablecam.rules.views import Offer, Selection, Viewer


def offers(state: Battle, viewer: Viewer, selection: Selection) -> list[Offer]:
    craft, target = state.find(selection.unit), state.find(selection.target)
    if not state.campaign.is_on or selection.spot:
        return []
    if selection.unit is None:
        return list(_side_wide(state, viewer))
    if craft is None or craft.destroyed or craft.is_missile:
        return []
    if selection.target is not None:
        return list(_at_a_distance(state, craft, target)) if target and not target.destroyed else []
    # A docked ship is not on the map, so a tap on its host brings up its business too.
    here = [craft, *ports.guests(state, craft)]
    mine = [each for each in here if each.is_vessel and viewer.commands(each.side)]
    return [
        *(offer for each in mine for offer in _business(state, each, is_tapped=each is craft)),
        *(offer for each in here for offer in aboard(state, each, viewer)),
        *(story_offers.npc_orders(state, craft) if craft.is_vessel and state.campaign.has_trade else ()),
    ]


def aboard(state: Battle, craft: Craft, viewer: Viewer) -> Iterator[Offer]:
    """What the viewer's figures and salvors can do on one vessel."""
    if not craft.is_vessel:
        return
    yield from boarding_offers.salvage(state, craft)
    if not state.campaign.has_minifigs:
        return
    for side in dict.fromkeys(party.side for party in people.roster(craft)):
        if viewer.commands(side) and not sides.is_on_autopilot(state, side):
            yield from boarding_offers.combat(state, craft, side)
            yield from boarding_offers.crossings(state, craft, side)


def _side_wide(state: Battle, viewer: Viewer) -> Iterator[Offer]:
    yield from story_offers.waiting_deal(state)
    for side in state.conceded:
        if state.campaign.role_playing:
            join = Offer(f"Join in as {side}", JoinIn(side=side), rank="rare")
            yield replace(join, rank="main") if side in viewer.sides else join
    if state.result:
        yield story_offers.new_evening()
    elif state.campaign.has_minifigs and viewer.commands(state.turn.side):
        # The likeliest next step of each fight. The rest are on the vessel's card.
        for craft in sides.vessels(state):
            steps = boarding_offers.combat(state, craft, state.turn.side)
            yield from islice((offer for offer in steps if offer.rank != "rare"), 1)


def _business(state: Battle, craft: Craft, *, is_tapped: bool) -> Iterator[Offer]:
    campaign = state.campaign
    if campaign.has_minifigs:
        yield from boarding_offers.mending(craft)
        yield from boarding_offers.muster(state, craft) if is_tapped else ()
    if sides.is_on_autopilot(state, craft.side):
        return
    if campaign.boarding == "dice":
        yield from boarding_offers.by_dice(state, craft)
    yield from story_offers.journeys(state, craft)
    for partner in ports.alongside(state, craft):
        if campaign.has_trade:
            yield from trade_offers.scans(state, craft, partner)
        # Between two vessels of one side, the guest's buttons cover both ways.
        if not craft.aboard.lent and (partner.docked_to != craft.id or partner.side != craft.side):
            yield from _with_partner(state, craft, partner)
    if campaign.has_trade and not craft.aboard.lent:
        yield from yard_offers.refurbishing(state, craft)
        if is_tapped:
            yield from yard_offers.services(state, craft, craft)
            yield from trade_offers.shopkeeping(craft)


def _with_partner(state: Battle, craft: Craft, partner: Craft) -> Iterator[Offer]:
    yield from trade_offers.transfers(state, craft, partner)
    if state.campaign.has_trade:
        yield from trade_offers.trades(state, craft, partner)
        yield from yard_offers.services(state, craft, partner)
        yield from story_offers.errands(state, craft, partner)
        yield from story_offers.extra_sales(state, craft, partner)


def _at_a_distance(state: Battle, craft: Craft, target: Craft) -> Iterator[Offer]:
    if state.campaign.has_minifigs:
        yield from boarding_offers.leaps(state, craft, target)
    if state.campaign.has_trade:
        yield from trade_offers.scans(state, craft, target)
    yield from boarding_offers.salvage(state, target) if target.is_vessel else ()
