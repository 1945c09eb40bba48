"""Which of the campaign's buttons belong to what was tapped, and those of the role-playing game."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Literal

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import MISSILES
from tablecam.games.deep_space_campaign import deals, missions, npcs, people, ports, sides, systems
from tablecam.games.deep_space_campaign.page import boarding_offers, trade_offers
from tablecam.games.deep_space_campaign.turns import JoinIn, NewEvening
from tablecam.rules.forms import choice, inputs_for
from tablecam.rules.views import Offer, Selection, Viewer


def for_selection(state: Battle, viewer: Viewer, selection: Selection) -> Iterator[Offer]:
    craft, target = state.find(selection.unit), state.find(selection.target)
    if not state.campaign.is_on or selection.spot:
        return
    if selection.unit is None:
        yield from _side_wide(state, viewer)
    elif craft and not (craft.destroyed or craft.is_missile):
        if selection.target is None:
            yield from _at_a_vessel(state, craft, viewer)
        elif target and not target.destroyed:
            yield from _at_a_distance(state, craft, target)


def _at_a_vessel(state: Battle, craft: Craft, viewer: Viewer) -> Iterator[Offer]:
    """A docked ship is not on the map, so a tap on its host brings up its business too."""
    here = [craft, *ports.guests(state, craft)]
    for each in here:
        if each.is_vessel and viewer.commands(each.side):
            yield from _business(state, each, is_tapped=each is craft)
    yield from (offer for each in here for offer in aboard(state, each, viewer))
    if craft.is_vessel and state.campaign.has_trade:
        yield from npc_orders(state, craft)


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
    yield from waiting_deal(state)
    for side in state.conceded:
        if state.campaign.role_playing:
            join = Offer(f"Join in as {side}", JoinIn(side=side), rank="rare")
            yield replace(join, rank="main") if side in viewer.sides else join
    if state.result:
        yield new_evening()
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
    yield from journeys(state, craft)
    for partner in ports.alongside(state, craft):
        if campaign.has_trade:
            yield from trade_offers.scans(state, craft, partner)
        # Between two vessels of one side, the guest's buttons cover both ways.
        if not craft.aboard.lent and (partner.docked_to != craft.id or partner.side != craft.side):
            yield from _with_partner(state, craft, partner)
    if campaign.has_trade and not craft.aboard.lent:
        yield from trade_offers.refurbishing(state, craft)
        if is_tapped:
            yield from trade_offers.services(state, craft, craft)
            yield from trade_offers.shopkeeping(craft)


def _with_partner(state: Battle, craft: Craft, partner: Craft) -> Iterator[Offer]:
    yield from trade_offers.transfers(state, craft, partner)
    if state.campaign.has_trade:
        yield from trade_offers.trades(state, craft, partner)
        yield from trade_offers.services(state, craft, partner)
        yield from errands(state, craft, partner)
        yield from extra_sales(state, craft, partner)


def _at_a_distance(state: Battle, craft: Craft, target: Craft) -> Iterator[Offer]:
    if state.campaign.has_minifigs:
        yield from boarding_offers.leaps(state, craft, target)
    if state.campaign.has_trade:
        yield from trade_offers.scans(state, craft, target)
    yield from boarding_offers.salvage(state, target) if target.is_vessel else ()


def errands(state: Battle, craft: Craft, partner: Craft) -> Iterator[Offer]:
    for mission in state.books.missions:
        if mission.done or not missions.is_called(partner, mission.giver) or sides.is_npc(state, craft):
            continue
        detail = f"{missions.task(state, mission)}: {mission.reward} credits"
        if not mission.taken_by:
            accept = missions.AcceptMission(unit=craft.id, mission=mission.title)
            yield Offer(f"Take mission: {mission.title}", accept, detail=detail)
        elif mission.taken_by == craft.side and mission.kind != "other":
            claim = missions.ClaimReward(unit=craft.id, mission=mission.title)
            yield Offer(f"Claim reward: {mission.title}", claim, detail=detail)
    for item in partner.aboard.objects if missions.can_give_up_objects(state, partner, craft.side) else ():
        take = missions.TakeObject(unit=craft.id, holder=partner.id, item=item)
        yield Offer(f"Take {item}", take, detail=f"From {partner.name} to {craft.name}")


def extra_sales(state: Battle, craft: Craft, station: Craft) -> Iterator[Offer]:
    is_npc_port = station.is_station and sides.is_npc(state, station)
    if not is_npc_port or sides.is_npc(state, craft) or state.books.deal:
        return
    parties = people.parties_of(craft, craft.side)
    wares: dict[Literal["troops", "weapons", "missiles"], dict[str, str]] = {
        "troops": {party.label: people.describe(party) for party in parties if party.kind != "crewman"},
        "weapons": {party.label: people.describe(party) for party in parties if party.weapon},
        "missiles": {w.kind: w.title for w in craft.weapons if w.kind in MISSILES and w.working > w.used},
    }
    decider = "The game master decides" if state.campaign.game_master else "The players vote"
    for kind, items in wares.items():
        if items:
            offer = deals.OfferGoods(unit=craft.id, station=station.id, kind=kind, item=next(iter(items)))
            form = (choice("item", "Which", items), *inputs_for(deals.OfferGoods, ["count", "price"]))
            yield Offer(f"Offer {kind} to {station.name}", offer, form, decider, "rare")


def waiting_deal(state: Battle) -> Iterator[Offer]:
    if (deal := state.books.deal) is None:
        return
    detail = deals.describe(state, deal)
    for side, (word, agree) in product(deals.sides_to_answer(state), [("yes", True), ("no", False)]):
        if state.campaign.game_master:
            yield Offer(f"Rule {word}", deals.RuleOnOffer(agree=agree), (), detail, "urgent")
        else:
            yield Offer(f"{side} votes {word}", deals.Vote(side=side, agree=agree), (), detail, "urgent")
    yield Offer("Withdraw the offer", deals.WithdrawOffer(), detail=detail, rank="rare")


def journeys(state: Battle, ship: Craft) -> Iterator[Offer]:
    here = systems.system_at(state, ship.map)
    if here is None or not ship.is_ship or ship.is_wrecked or not state.is_in_space(ship) or state.in_set_up:
        return
    elsewhere = {system.name: system.planet for system in state.campaign.systems if system != here}
    if elsewhere and not systems.has_jumped(ship):
        first, *others = elsewhere
        label = "Jump" if others else f"Jump to {elsewhere[first]}"
        form = (choice("to", "To", elsewhere),) if others else ()
        yield Offer(label, systems.Jump(unit=ship.id, to=first), form, "It ends this turn's move")
    if systems.landing_range(here, ship).answer != "no":
        detail = f"Crew, missiles and troops: {systems.resupplying(state, ship)} credits"
        yield Offer(f"Land on {here.planet}", systems.Land(unit=ship.id), detail=detail)


def npc_orders(state: Battle, npc: Craft) -> Iterator[Offer]:
    if sides.owner(state, npc) != sides.npc_side(state):
        return
    free = [side for side in npcs.bystanders(state, npc) if side != npc.side]
    if free and npc.aboard.attacked_round is not None:
        hand_over = npcs.HandOverDefence(npc=npc.id, to=free[0])
        yield Offer("Hand its defence to a player", hand_over, (choice("to", "Player", free),), rank="rare")
    if npc.aboard.lent:
        yield Offer("End its defence", npcs.HandOverDefence(npc=npc.id), rank="rare")
    docks = {each.id: each.name for each in sides.fleet(state, npc.side) if each.kind == "spacedock"}
    if npc.is_ship and docks and sides.is_on_autopilot(state, npc.side):
        run = npcs.SendForOre(npc=npc.id, home=npc.aboard.home or next(iter(docks)))
        home = choice("home", "For", {**docks, "": "Nobody"})
        yield Offer("Fetch ore on autopilot", run, (home,), rank="rare")
    if npc.aboard.barred:
        yield Offer("Pardon", npcs.Pardon(npc=npc.id), detail=", ".join(npc.aboard.barred), rank="rare")


def new_evening() -> Offer:
    return Offer("Begin a new evening", NewEvening(), detail="All carries over")


def enlisting(state: Battle, side: str) -> Offer:
    planets = {system.planet: system.planet for system in state.campaign.systems}
    employer = [choice("employer", "Employer, for the Military", {"": "None", **planets})] if planets else []
    held, account = sides.affiliation(state, side), sides.account(state, side)
    enlist = sides.Enlist(side=side, affiliation=held or "military", employer=account.employer)
    form = inputs_for(sides.Enlist, ["affiliation", *employer])
    return Offer(f"{side}: affiliation", enlist, form, rank="rare")


def game_mastering(state: Battle) -> Iterator[Offer]:
    if players := sides.players(state):
        form = (choice("player", "Player", players), *inputs_for(npcs.Award, ["credits", "why"]))
        yield Offer("Give or fine credits", npcs.Award(player=players[0]), form)
    if state.campaign.role_playing:
        yield from _mission_control(state)
    if len(planets := [system.planet for system in state.campaign.systems]) > 1:
        pair = (choice("planet", "Planet", planets), choice("enemy", "And", planets))
        war = sides.DeclareWar(planet=planets[0], enemy=planets[1])
        yield Offer("Declare war or peace", war, (*pair, *inputs_for(sides.DeclareWar, ["at_war"])))


def _mission_control(state: Battle) -> Iterator[Offer]:
    anywhere = {craft.id: craft.name for craft in sides.vessels(state)}
    if givers := {craft.id: craft.name for craft in sides.fleet(state, sides.npc_side(state))}:
        giver, aboard = choice("giver", "Given by", givers), choice("aboard", "Aboard", anywhere)
        form = inputs_for(missions.PostMission, ["title", giver, "kind", "target", aboard, "reward"])
        first = next(iter(givers))
        yield Offer("Post a mission", missions.PostMission(giver=first, aboard=first), form)
    if titles := [mission.title for mission in state.books.missions if not mission.done]:
        ending = (choice("mission", "Mission", titles), *inputs_for(missions.CloseMission, ["succeeded"]))
        yield Offer("Close a mission", missions.CloseMission(mission=titles[0]), ending)
