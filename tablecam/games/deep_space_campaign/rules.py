"""The battle's rules with the campaign laid over them. A game that switches none of it on sees none of it."""

from collections.abc import Sequence
from dataclasses import replace

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.rules import DeepSpaceRules
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import (
    allegiances,
    bar,
    crossing,
    deals,
    dice_boarding,
    evenings,
    fights,
    market,
    missions,
    npcs,
    prizes,
    repairs,
    sides,
    systems,
    yard,
)
from tablecam.games.deep_space_campaign.page import cards, offers, panels
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Card, Offer, Panel, Selection, Status, Viewer


class CampaignRules(DeepSpaceRules):
    actions = (
        *DeepSpaceRules.actions,
        *(crossing.CrossOver, crossing.JetAcross, crossing.StepOutside, fights.Fight, fights.HoldFire),
        *(bar.Embark, bar.Dismiss),
        *(prizes.TakeOver, prizes.Surrender, prizes.SeizeComputer, repairs.FieldRepair),
        *(dice_boarding.BoardByDice, dice_boarding.TakeOnTroops),
        *(market.Buy, market.Sell, market.Load, market.Unload, market.Pay),
        *(market.MakeGoods, market.SetPrices, market.Scan),
        *(yard.Repair, yard.Rearm, yard.FitWeapon, yard.FitEquipment, yard.Remount, yard.RemoveEquipment),
        *(yard.Upgrade, yard.BuildVessel, yard.Refurbish, bar.Hire, bar.BuyADrink, bar.Equip),
        *(npcs.HandOverDefence, npcs.Pardon, npcs.SendForOre, npcs.Award),
        *(deals.OfferGoods, deals.Vote, deals.RuleOnOffer, deals.WithdrawOffer),
        *(missions.PostMission, missions.AcceptMission, missions.ClaimReward, missions.CloseMission),
        *(missions.TakeObject, allegiances.Enlist, allegiances.DeclareWar, evenings.NewEvening),
        *(systems.Jump, systems.Land, systems.LayOutSystem),
    )
    setting_names = (*DeepSpaceRules.setting_names, "campaign")

    def inspect_unit(self, state: Battle, unit: Craft) -> Inspection:
        inspection = super().inspect_unit(state, unit)
        return replace(inspection, notes=(*inspection.notes, *cards.building_notes(state, unit)))

    def status(self, state: Battle, viewer: Viewer) -> Status:
        return cards.with_campaign_status(super().status(state, viewer), state, viewer)

    def card(self, state: Battle, unit: Craft, viewer: Viewer) -> Card:
        return cards.with_campaign_rows(super().card(state, unit, viewer), state, unit, viewer)

    def map_shapes(self, state: Battle, viewer: Viewer, map_name: str) -> Sequence[Shape]:
        return [*cards.system_shapes(state, map_name), *super().map_shapes(state, viewer, map_name)]

    def offers(self, state: Battle, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        return [*offers.offers(state, viewer, selection), *super().offers(state, viewer, selection)]

    def map_names(self, state: Battle) -> tuple[str, ...]:
        return tuple(system.name for system in state.campaign.systems)

    def reserved_sides(self, state: Battle) -> tuple[str, ...]:
        return (sides.npc_side(state),)

    def panels(self, state: Battle, viewer: Viewer) -> Sequence[Panel]:
        return [*super().panels(state, viewer), *panels.panels(state, viewer)]
