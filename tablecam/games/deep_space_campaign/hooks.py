"""How the campaign answers what happens in the battle. In a plain battle, nothing comes of it."""

from collections.abc import Iterator
from typing import ClassVar

from tablecam.games.deep_space import building
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.hooks import Hooks
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import WRECK_CREW_DAMAGE
from tablecam.games.deep_space_campaign import (
    allegiances,
    autopilot,
    deals,
    npcs,
    people,
    ports,
    prizes,
    sides,
)
from tablecam.games.deep_space_campaign.ledger import Ledger
from tablecam.rules.legality import Objection
from tablecam.rules.umpire import Umpire


class CampaignHooks(Hooks):
    def stands_by(self, state: Battle, ship: Craft, victim: Craft) -> bool:
        return allegiances.are_allies(state, sides.owner(state, ship), sides.owner(state, victim))

    def docking_objections(self, state: Battle, host: Craft) -> Iterator[Objection]:
        if state.campaign.is_on and host.is_station:
            yield from ports.airlock_objections(state, host)

    def undocking_objections(self, state: Battle, guest: Craft) -> Iterator[Objection]:
        """The limits on passengers are lifted only while a ship is docked or boarded."""
        is_overloaded = building.cargo_used(guest) > guest.hull.cargo
        if state.campaign.is_on and is_overloaded and not people.is_boarded(guest):
            yield Objection(f"{guest.name} has more passengers and cargo than it can carry.", "Passengers")

    def attacked(self, state: Battle, target_id: str, by_side: str, umpire: Umpire) -> Battle:
        if not state.campaign.is_on:
            return state
        allegiances.note_act_of_war(state, by_side, state.unit(target_id), umpire)
        return npcs.troubled(state, target_id, by_side)

    def wrecked(self, state: Battle, unit_id: str, by_side: str, umpire: Umpire) -> Battle:
        craft = state.unit(unit_id)
        if not state.campaign.is_on:
            return state
        if state.campaign.has_minifigs:
            craft = people.after_damage(craft, people.roster(craft), WRECK_CREW_DAMAGE, "The wreck", umpire)
        return prizes.award_bounty(state.with_units(craft), craft.id, by_side, umpire)

    def destroyed(self, state: Battle, unit_id: str, by_side: str, umpire: Umpire) -> Battle:
        if not state.campaign.is_on:
            return state
        craft = state.unit(unit_id)
        state = prizes.award_bounty(sides.keep_affiliation(state, craft.side), craft.id, by_side, umpire)
        if state.campaign.has_minifigs and craft.is_vessel and people.roster(craft):
            umpire.say(f"Everyone aboard {craft.name} is lost.")
        return Ledger(umpire, "lost", craft.name).empty_hold(deals.lapsed(state, craft.id, umpire), craft.id)

    def docked(self, state: Battle, guest_id: str, host_id: str, umpire: Umpire) -> Battle:
        host = state.unit(host_id)
        if host.is_station and sides.is_on_autopilot(state, host.side):
            return autopilot.inspect_arrival(state, state.unit(guest_id), host, umpire)
        return state

    def undocked(self, state: Battle, guest_id: str, umpire: Umpire) -> Battle:
        return deals.lapsed(sides.with_aboard(state, guest_id, drink_round=None), guest_id, umpire)


class CampaignBattle(Battle):
    HOOKS: ClassVar[Hooks] = CampaignHooks()
