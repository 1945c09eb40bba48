"""The battle's rules with the campaign laid over them. A game that switches none of it on sees none of it."""

from collections.abc import Sequence

from tablecam.games.deep_space.rules import DeepSpaceRules
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import sides
from tablecam.games.deep_space_campaign.page.offers import for_selection
from tablecam.games.deep_space_campaign.turns import TURNS, CampaignBattle, SitOut
from tablecam.rules.action import AnyAction
from tablecam.rules.views import Offer, Selection, Viewer
from tablecam.rules.wording import those_that_apply


class CampaignRules(DeepSpaceRules, package=__package__):
    state_type = CampaignBattle
    turns = TURNS
    setting_names = (*DeepSpaceRules.setting_names, "campaign")

    def settings(self, state: Battle) -> Sequence[str]:
        campaign = state.campaign
        applies = {
            "boarding": True,
            "trade": not campaign.role_playing,
            "role_playing": True,
            "npc_side": campaign.has_trade,
            "game_master": campaign.has_trade,
            "criticals": campaign.has_minifigs,
            "personal_weapons": campaign.has_minifigs or campaign.has_trade,
            "systems": campaign.is_on,
        }
        of_the_battle = (name for name in super().settings(state) if name != "campaign")
        return [*of_the_battle, *(f"campaign.{name}" for name in those_that_apply(applies))]

    def for_an_empty_seat(self, state: Battle, side: str) -> AnyAction | None:
        sit_out = SitOut(side=side)
        return sit_out if sit_out.verdict(state).allows else None

    def offers(self, state: Battle, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        # A tap on a vessel brings up the business of those docked to it, so these depend on who is looking.
        return [*for_selection(state, viewer, selection), *super().offers(state, viewer, selection)]

    def map_names(self, state: Battle) -> tuple[str, ...]:
        return tuple(system.name for system in state.campaign.systems)

    def reserved_sides(self, state: Battle) -> tuple[str, ...]:
        return (sides.npc_side(state),)
