"""How the campaign answers what happens in a battle, its part of a turn, and the start of an evening."""

from collections.abc import Iterator

from tablecam.games.deep_space import building
from tablecam.games.deep_space.combat import guns
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import OVERSPEED_CREW_DAMAGE, SAFE_SPEED, WRECK_CREW_DAMAGE
from tablecam.games.deep_space.turns import BattleTurns
from tablecam.games.deep_space_campaign import deals, fights, npcs, people, ports, prizes, sides, stations
from tablecam.games.deep_space_campaign.ledger import Ledger
from tablecam.rules.action import HostAction, SideAction
from tablecam.rules.legality import Objection, impossible, within
from tablecam.rules.state import Turn
from tablecam.rules.umpire import Umpire


class CampaignTurns(BattleTurns):
    def is_contest(self, state: Battle) -> bool:
        return not state.campaign.role_playing and super().is_contest(state)

    def needs_an_opponent(self, state: Battle) -> bool:
        return not state.campaign.role_playing

    def ships_can_withdraw(self, state: Battle) -> bool:
        return self.is_contest(state) and not (state.campaign.has_trade or state.campaign.systems)

    def waits_for(self, state: Battle, side: str) -> bool:
        if sides.is_on_autopilot(state, side):
            return False
        if state.campaign.role_playing:
            return not sides.sits_out(state, side) or not sides.players_present(state)
        return super().waits_for(state, side)

    def sides_to_act(self, state: Battle) -> list[str]:
        to_act = super().sides_to_act(state)
        return [*to_act, *(side for side in deals.sides_to_answer(state) if to_act and side not in to_act)]

    def end_turn_chores(self, state: Battle) -> Iterator[str]:
        yield from super().end_turn_chores(state)
        if any(fights.fights_unbidden(state, craft, state.turn.side) for craft in sides.vessels(state)):
            yield "rolls the attacks of your minifigs aboard"

    def on_turn_end(self, state: Battle, umpire: Umpire) -> Battle:
        """Fights aboard are settled, stations produce, and NPCs that have had peace stand down."""
        side, state = state.turn.side, super().on_turn_end(state, umpire)
        if not state.campaign.is_on:
            return state
        state = sides.keep_affiliation(state, side)
        for craft in sides.vessels(state):
            if state.campaign.has_minifigs and people.is_boarded(craft):
                state = fights.fight_it_out(state, craft.id, side, umpire)
        for craft in sides.fleet(state, side):
            state = _work_a_turn(state, craft.id, umpire)
        for craft in sides.vessels(state):
            state = npcs.review_defence(state, craft, umpire)
        dead = [craft.id for craft in state.units if craft.kind == "minifig" and craft.is_wrecked]
        rested = [craft.with_aboard(acted=()) for craft in state.units if craft.aboard.acted]
        return state.with_units(*rested).without_units(*dead)

    def on_turn_passed_over(self, state: Battle, umpire: Umpire) -> Battle:
        if sides.is_on_autopilot(state, state.turn.side):
            for craft in state.units_of(state.turn.side):
                state = npcs.take_turn(state, craft.id, umpire)
        return self.on_turn_end(state, umpire)

    def on_round_end(self, state: Battle, umpire: Umpire) -> Battle:
        state = super().on_round_end(state, umpire)
        # Where there is trade to do, a long peace is no stalemate.
        return state.but(turn=state.turn.but(quiet_rounds=0)) if state.campaign.has_trade else state


TURNS = CampaignTurns()


class SitOut(HostAction[Battle], SideAction[Battle]):
    """For a side that nobody plays. Its turns then pass by themselves, as after conceding."""

    def objections(self, state: Battle) -> Iterator[Objection]:
        yield from TURNS.not_under_way(state)
        if not state.campaign.role_playing or self.side not in sides.players_present(state):
            yield impossible(f"{self.side} is not a player in a role-playing game.")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.say(f"Nobody plays {self.side}, so it sits out. Take its seat to join in.")
        state = state.but(conceded=(*state.conceded, self.side))
        return TURNS.end_turn(state, umpire) if self.side == state.turn.side else state


class JoinIn(SideAction[Battle]):
    def objections(self, state: Battle) -> Iterator[Objection]:
        if not state.campaign.role_playing or self.side not in state.conceded:
            yield impossible(f"{self.side} is not sitting out.")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.say(f"{self.side} joins in.")
        return state.but(conceded=tuple(side for side in state.conceded if side != self.side))


class NewEvening(HostAction[Battle]):
    """Crews sober up, those who sat out are back, and a battle that had ended gives way to set-up."""

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        evening = state.books.evening + 1
        umpire.say(f"Evening {evening} begins. Fleets, damage, cargo and credits are as they were left.")
        state = state.with_units(*(craft.with_aboard(bottles=0) for craft in state.units))
        if state.result:
            units = tuple(_before_round_one(craft) for craft in state.units if not craft.is_missile)
            state = state.but(result="", winners=(), turn=Turn(), units=units)
        return sides.with_books(state.but(conceded=()), evening=evening)


def _work_a_turn(state: Battle, unit_id: str, umpire: Umpire) -> Battle:
    craft = npcs.garrisoned(state, state.unit(unit_id))
    if within(craft.this_turn.flown, 0, SAFE_SPEED) == "no":
        # The battle's own rules have rolled for the crew and the marines.
        listed = [party.but(side=party.side or craft.side) for party in craft.aboard.people]
        craft = people.after_damage(craft, listed, OVERSPEED_CREW_DAMAGE, "Radiation", umpire)
    state = state.with_units(craft)
    if not (state.campaign.has_trade and craft.is_station):
        return state
    if sides.is_npc(state, craft):
        state = npcs.use_up_goods(state, craft.id, umpire)
    return stations.produce(state, craft.id, umpire)


def _before_round_one(craft: Craft) -> Craft:
    attacked_round = None if craft.aboard.attacked_round is None else 0
    craft = craft.with_aboard(acted=(), drink_round=None, attacked_round=attacked_round)
    craft = guns.reloaded(craft).with_defaults("this_turn", "turns_away")
    if craft.withdrawn:
        return craft.but(withdrawn=False, at=None, speed=0, docked_to="", towed_by="")
    return craft


class CampaignBattle(Battle):
    def stands_by(self, ship: Craft, victim: Craft) -> bool:
        return sides.are_allies(self, sides.owner(self, ship), sides.owner(self, victim))

    def docking_objections(self, host: Craft) -> Iterator[Objection]:
        if self.campaign.is_on and host.is_station:
            yield from ports.airlock_objections(self, host)

    def undocking_objections(self, guest: Craft) -> Iterator[Objection]:
        """The limits on passengers are lifted only while a ship is docked or boarded."""
        is_overloaded = building.cargo_used(guest) > guest.hull.cargo
        if self.campaign.is_on and is_overloaded and not people.is_boarded(guest):
            yield Objection(f"{guest.name} has more passengers and cargo than it can carry.", "Passengers")

    def after_attack(self, target_id: str, by_side: str, umpire: Umpire) -> Battle:
        if not self.campaign.is_on:
            return self
        sides.note_act_of_war(self, by_side, self.unit(target_id), umpire)
        return npcs.troubled(self, target_id, by_side)

    def after_wreck(self, unit_id: str, by_side: str, umpire: Umpire) -> Battle:
        craft = self.unit(unit_id)
        if not self.campaign.is_on:
            return self
        if self.campaign.has_minifigs:
            craft = people.after_damage(craft, people.roster(craft), WRECK_CREW_DAMAGE, "The wreck", umpire)
        return prizes.award_bounty(self.with_units(craft), craft.id, by_side, umpire)

    def after_destruction(self, unit_id: str, by_side: str, umpire: Umpire) -> Battle:
        if not self.campaign.is_on:
            return self
        craft = self.unit(unit_id)
        state = prizes.award_bounty(sides.keep_affiliation(self, craft.side), craft.id, by_side, umpire)
        if state.campaign.has_minifigs and craft.is_vessel and people.roster(craft):
            umpire.say(f"Everyone aboard {craft.name} is lost.")
        return Ledger(umpire, "lost", craft.name).empty_hold(deals.lapsed(state, craft.id, umpire), craft.id)

    def after_docking(self, guest_id: str, host_id: str, umpire: Umpire) -> Battle:
        host = self.unit(host_id)
        if host.is_station and sides.is_on_autopilot(self, host.side):
            return npcs.inspect_arrival(self, self.unit(guest_id), host, umpire)
        return self

    def after_undocking(self, guest_id: str, umpire: Umpire) -> Battle:
        return deals.lapsed(sides.with_aboard(self, guest_id, drink_round=None), guest_id, umpire)
