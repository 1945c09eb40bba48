"""Territory behind the protocol that the page and the terminal speak."""

from tablecam.games.territory.aiming import shots
from tablecam.games.territory.page import cards, offers, overlays, proposals, shipyard
from tablecam.games.territory.page.odds import every_shot, odds_of, with_sight
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import TERRAIN_KINDS
from tablecam.games.territory.tactics import TerritoryTactics
from tablecam.games.territory.turns import TURNS
from tablecam.geometry.plane import Pose
from tablecam.rules.action import actions_beside
from tablecam.rules.protocol import Rules
from tablecam.rules.state import MAIN_MAP
from tablecam.rules.verdicts import MoveVerdict, Odds, OddsQuery, Placement
from tablecam.rules.wording import look_up


class TerritoryRules(Rules[Territory, Piece]):
    id = "territory"
    title = "Territory"
    credit = "A Brikwars scenario by Benjamin Whytcross (LUGNET, 2005). BrikWars is by Mike Rayhawk."
    state_type = Territory
    tactics_type = TerritoryTactics
    actions = actions_beside(__name__)
    turns = TURNS
    surface = "plates"
    terrain_kinds = TERRAIN_KINDS
    odds_flags = ()
    designs = shipyard.DESIGNS
    setting_names = (
        "ending",
        "criticals",
        "fire_out_of_command",
        "vehicles_need_crew",
        "cover_modifier",
        "one_hand_modifier",
        "limits",
        "house",
    )

    design_inputs = staticmethod(shipyard.design_inputs)
    inspect_unit = staticmethod(shipyard.inspect_unit)
    inspect_side = staticmethod(shipyard.inspect_side)
    status = staticmethod(cards.status)
    token = staticmethod(cards.token)
    card = staticmethod(cards.card)
    panels = staticmethod(cards.panels)
    map_shapes = staticmethod(overlays.map_shapes)
    unit_shapes = staticmethod(overlays.unit_shapes)
    side_offers = staticmethod(offers.for_sides)
    target_offers = staticmethod(offers.for_target)
    spot_offers = staticmethod(offers.for_spot)
    unit_offers = staticmethod(offers.for_unit)
    judge_move = staticmethod(proposals.judge)
    with_sight = staticmethod(with_sight)
    shots = staticmethod(every_shot)

    def is_in_place(self, state: Territory, unit: Piece, stand: Pose) -> bool:
        """A figure may face any way."""
        return super().is_in_place(state, unit, stand if unit.is_vehicle else Pose(stand.at, unit.heading))

    def propose_move(self, state: Territory, unit: Piece, placement: Placement) -> MoveVerdict:
        if state.in_set_up or unit.map != MAIN_MAP or (unit.at is None and not state.is_deploying):
            return self.free_move(state, unit, placement)
        return proposals.propose(state, unit, placement)

    def odds(self, state: Territory, attacker: Piece, target: Piece, query: OddsQuery) -> Odds:
        """Unlike the page, the terminal also gives the odds against a friend."""
        by_weapon = {shot.weapon.name: shot for shot in reversed(shots(state, attacker, target))}
        return odds_of(look_up(query.weapon, by_weapon, f"{attacker.name} has no"))
