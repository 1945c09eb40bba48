"""What the computer does in a campaign, besides fighting: it boards, mends, and answers offers."""

import math
from collections.abc import Iterable, Iterator

from tablecam.games.deep_space.combat import gunnery
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import Goods
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tactics import BattleTactics
from tablecam.games.deep_space_campaign import boarding, deals, npcs, people, prizes, sides
from tablecam.games.deep_space_campaign.deals import RuleOnOffer, Vote
from tablecam.games.deep_space_campaign.page import boarding_offers
from tablecam.games.deep_space_campaign.prizes import TakeOver
from tablecam.rules.tactics import Plan
from tablecam.rules.views import Offer


class CampaignTactics(BattleTactics):
    def as_seen_by(self, state: Battle, side: str) -> Battle:
        """Cargo, credits and what a station has saved up are secret."""
        secrets = {"cargo": Goods(), "saved_production": 0, "bottles": 0, "computer_lost": False}
        others = (craft for craft in state.units if sides.owner(state, craft) != side)
        state = state.with_units(*(craft.with_aboard(**secrets) for craft in others))
        blank = {"credits": 0, "ledger": (), "brought_forward": ()}
        accounts = (each if each.side == side else each.but(**blank) for each in state.books.accounts)
        return sides.with_books(state, accounts=tuple(accounts))

    def duty(self, state: Battle, side: str) -> Plan | None:
        if side in deals.sides_to_answer(state):
            answer = RuleOnOffer(agree=False) if state.campaign.game_master else Vote(side=side, agree=False)
            return Plan((answer,), reason="It gains nothing by another side's sale.")
        for craft in filter(people.is_boarded, sides.vessels(state)):
            if prizes.can_take(state, craft, side):
                return Plan((TakeOver(side=side, vessel=craft.id),), reason=f"No one defends {craft.name}.")
        return super().duty(state, side)

    def enemies(self, state: Battle, unit: Craft) -> list[Craft]:
        """It leaves NPCs in peace, and an NPC fights only those who attack its side."""
        if not state.campaign.has_trade:
            return super().enemies(state, unit)
        if sides.is_npc(state, unit):
            return npcs.attackers_of(state, unit)
        players = [enemy for enemy in state.enemies_of(unit) if not sides.is_npc(state, enemy)]
        return players[: gunnery.ENEMIES_WEIGHED]

    def orders(self, state: Battle, unit: Craft) -> Iterable[Plan]:
        likely = (offer for offer in self._boarding_offers(state, unit) if offer.action.verdict(state).allows)
        boarding = [Plan((offer.action,), worth=math.inf, reason=f"{offer.detail}.") for offer in likely]
        return boarding or super().orders(state, unit)

    def _boarding_offers(self, state: Battle, unit: Craft) -> Iterator[Offer]:
        if state.campaign.has_minifigs:
            yield from boarding_offers.mending(unit)
            marines = sum(party.count for party in people.roster(unit) if party.can_fly and party.weapon)
            for enemy in self.enemies(state, unit):
                guards = sum(party.count for party in people.foes_of(enemy, unit.side) if party.weapon)
                leap = boarding.leap(state, unit, enemy) if marines > guards else None
                if leap and leap.is_safe:
                    yield from boarding_offers.leaps(state, unit, enemy)
