"""Territory behind the protocol that the page and the terminal speak."""

from collections.abc import Mapping, Sequence

from tablecam.errors import InputError, suggestion
from tablecam.games.territory import building, combat, corrections, deployment, movement, vehicles
from tablecam.games.territory.page import cards, overlays, proposals, shipyard, side_offers, unit_offers
from tablecam.games.territory.page.odds import every_shot, measure, odds_of
from tablecam.games.territory.reinforcements import Reinforce
from tablecam.games.territory.shot import shots
from tablecam.games.territory.state import DEPLOYING, Piece, Territory
from tablecam.games.territory.tables import TERRAIN_KINDS
from tablecam.games.territory.tactics import TerritoryTactics
from tablecam.games.territory.turns import TURNS, CallTime
from tablecam.geometry.plane import Pose
from tablecam.model import normalise_key
from tablecam.rules.protocol import Rules
from tablecam.rules.state import MAIN_MAP
from tablecam.rules.verdicts import MoveVerdict, Odds, OddsQuery, Placement


class TerritoryRules(Rules[Territory, Piece]):
    id = "territory"
    title = "Territory"
    credit = "A Brikwars scenario by Benjamin Whytcross (LUGNET, 2005). BrikWars is by Mike Rayhawk."
    state_type = Territory
    turns = TURNS
    tactics_type = TerritoryTactics
    actions = (
        *deployment.ACTIONS,
        *corrections.ACTIONS,
        movement.SetWaypoints,
        movement.Move,
        vehicles.GetIn,
        vehicles.GetOut,
        combat.Fire,
        Reinforce,
        CallTime,
    )
    surface = "plates"
    terrain_kinds = TERRAIN_KINDS
    odds_flags = ()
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
    side_offers = staticmethod(side_offers.for_sides)
    target_offers = staticmethod(unit_offers.for_target)
    spot_offers = staticmethod(unit_offers.for_spot)
    unit_offers = staticmethod(unit_offers.for_unit)
    judge_move = staticmethod(proposals.judge)
    measure = staticmethod(measure)
    shots = staticmethod(every_shot)

    @property
    def phases(self) -> Sequence[str]:
        return (*super().phases, DEPLOYING)

    def templates(self, state: Territory) -> Mapping[str, Mapping[str, object]]:
        return building.templates()

    def as_built(self, unit: Piece) -> Piece:
        return unit.rested().raised_to(0).but(dead=False, aboard="", straddles=None)

    def is_in_place(self, state: Territory, unit: Piece, stand: Pose) -> bool:
        """A figure may face any way."""
        return super().is_in_place(state, unit, stand if unit.is_vehicle else Pose(stand.at, unit.heading))

    def propose_move(self, state: Territory, unit: Piece, placement: Placement) -> MoveVerdict:
        if state.in_set_up or unit.map != MAIN_MAP or (unit.at is None and not state.is_deploying):
            return self.free_move(state, unit, placement)
        return proposals.propose(state, unit, placement)

    def odds(self, state: Territory, attacker: Piece, target: Piece, query: OddsQuery) -> Odds:
        """Unlike the page, the terminal also gives the odds against a friend."""
        for shot in shots(state, attacker, target):
            if normalise_key(shot.weapon.name) == normalise_key(query.weapon):
                return odds_of(shot)
        names = (weapon.name for weapon in attacker.weapons)
        raise InputError(f"{attacker.name} has no {query.weapon!r:.60}. {suggestion(query.weapon, names)}")
