"""Territory behind the protocol that the page and the terminal speak."""

from tablecam.games.territory.page import proposals, shipyard
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import TERRAIN_KINDS
from tablecam.games.territory.turns import TURNS
from tablecam.geometry.plane import Pose
from tablecam.rules.protocol import Rules
from tablecam.rules.state import MAIN_MAP
from tablecam.rules.verdicts import MoveVerdict, Placement


class TerritoryRules(Rules[Territory, Piece], package=__package__):
    id = "territory"
    title = "Territory"
    credit = "A Brikwars scenario by Benjamin Whytcross (LUGNET, 2005). BrikWars is by Mike Rayhawk."
    state_type = Territory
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

    def is_in_place(self, state: Territory, unit: Piece, stand: Pose) -> bool:
        """A figure may face any way."""
        return super().is_in_place(state, unit, stand if unit.is_vehicle else Pose(stand.at, unit.heading))

    def propose_move(self, state: Territory, unit: Piece, placement: Placement) -> MoveVerdict:
        if state.in_set_up or unit.map != MAIN_MAP or (unit.at is None and not state.is_deploying):
            return self.free_move(state, unit, placement)
        return proposals.propose(state, unit, placement)
