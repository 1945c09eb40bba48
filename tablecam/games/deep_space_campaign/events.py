"""What the battle tells the campaign. In a game that is only a battle, nothing comes of it."""

from tablecam.games.deep_space import building
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import OVERSPEED_CREW_DAMAGE, SAFE_SPEED, WRECK_CREW_DAMAGE
from tablecam.games.deep_space_campaign import (
    allegiances,
    autopilot,
    deals,
    fights,
    npcs,
    people,
    ports,
    prizes,
    sides,
    stations,
)
from tablecam.games.deep_space_campaign.ledger import Ledger
from tablecam.rules.umpire import Umpire


def turn_ended(state: Battle, side: str, umpire: Umpire) -> Battle:
    """Fights aboard are settled, stations produce, and NPCs that were attacked get a defender."""
    if not state.campaign.is_on:
        return state
    state = sides.keep_affiliation(state, side)
    for craft in sides.vessels(state):
        if state.campaign.has_minifigs and people.is_boarded(craft):
            state = fights.fight_it_out(state, craft.id, side, umpire)
    for craft in sides.fleet(state, side):
        state = _work_a_turn(state, craft, umpire)
    for craft in sides.vessels(state):
        state = npcs.review_defence(state, craft, umpire)
    dead = [craft.id for craft in state.units if craft.kind == "minifig" and craft.is_wrecked]
    rested = [craft.but(aboard=craft.aboard.but(acted=())) for craft in state.units if craft.aboard.acted]
    return state.with_units(*rested).without_units(*dead)


def plays_itself(state: Battle, side: str) -> bool:
    """Whether the turn passes through this side with no player to end it."""
    is_absent = state.campaign.role_playing and sides.sits_out(state, side)
    return is_absent or sides.is_on_autopilot(state, side)


def turn_skipped(state: Battle, side: str, umpire: Umpire) -> Battle:
    """The turn of a side that no seat plays: the neutrals, NPCs on autopilot, an absent player."""
    if sides.is_on_autopilot(state, side):
        for craft in state.units_of(side):
            state = autopilot.run_freighter(state, craft.id, umpire)
    return turn_ended(state, side, umpire)


def ship_attacked(state: Battle, attacker_side: str, target_id: str, umpire: Umpire) -> Battle:
    if not state.campaign.is_on:
        return state
    allegiances.note_act_of_war(state, attacker_side, state.unit(target_id), umpire)
    return npcs.troubled(state, target_id, attacker_side)


def ship_wrecked(state: Battle, unit_id: str, by_side: str, umpire: Umpire) -> Battle:
    craft = state.unit(unit_id)
    if not state.campaign.is_on:
        return state
    if state.campaign.has_minifigs:
        craft = people.after_damage(
            craft, people.roster(craft), WRECK_CREW_DAMAGE, "The wreck", umpire.rolling_automatically()
        )
    return prizes.award_bounty(state.with_units(craft), craft.id, by_side, umpire)


def ship_destroyed(state: Battle, unit_id: str, by_side: str, umpire: Umpire) -> Battle:
    if not state.campaign.is_on:
        return state
    craft = state.unit(unit_id)
    state = prizes.award_bounty(sides.keep_affiliation(state, craft.side), craft.id, by_side, umpire)
    if state.campaign.has_minifigs and craft.is_vessel and people.roster(craft):
        umpire.say(f"Everyone aboard {craft.name} is lost.")
    return Ledger(umpire, "lost", craft.name).empty_hold(deals.lapsed(state, craft.id, umpire), craft.id)


def docked(state: Battle, ship_id: str, host_id: str, umpire: Umpire) -> Battle:
    ship, host = state.unit(ship_id), state.unit(host_id)
    if not (state.campaign.is_on and host.is_station):
        return state
    ports.require_airlocks(state, host, umpire)
    if sides.is_on_autopilot(state, host.side):
        return autopilot.inspect_arrival(state, ship, host, umpire)
    return state


def undocked(state: Battle, ship_id: str, umpire: Umpire) -> Battle:
    """The limits on passengers are lifted only while a ship is docked or boarded."""
    ship = state.unit(ship_id)
    if not state.campaign.is_on:
        return state
    fits = building.cargo_used(ship) <= ship.hull.cargo or people.is_boarded(ship)
    umpire.require(fits, f"{ship.name} has more passengers and cargo than it can carry.", "Passengers")
    return deals.lapsed(sides.with_aboard(state, ship.id, drink_round=None), ship.id, umpire)


def _work_a_turn(state: Battle, craft: Craft, umpire: Umpire) -> Battle:
    craft = npcs.garrisoned(state, state.unit(craft.id))
    if craft.this_turn.flown > SAFE_SPEED:
        # The battle's own rules have rolled for the crew and the marines.
        listed = [party.but(side=party.side or craft.side) for party in craft.aboard.people]
        craft = people.after_damage(craft, listed, OVERSPEED_CREW_DAMAGE, "Radiation", umpire)
    state = state.with_units(craft)
    if not (state.campaign.has_trade and craft.is_station):
        return state
    if sides.is_npc(state, craft):
        state = autopilot.use_up_goods(state, craft.id, umpire)
    return stations.produce(state, craft.id, umpire)
