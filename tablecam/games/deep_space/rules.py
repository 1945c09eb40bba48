"""Deep Space's battle, as the protocol asks for it."""

from collections.abc import Iterable, Sequence
from types import MappingProxyType
from typing import ClassVar

from tablecam.games.deep_space import deployment, orders
from tablecam.games.deep_space.combat import firing
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import launching
from tablecam.games.deep_space.movement import docking, moves
from tablecam.games.deep_space.page import cards, judging, offers, overlays, shipyard, shots
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tactics import BattleTactics
from tablecam.games.deep_space.turns import BattleTurns
from tablecam.geometry.plane import Pose
from tablecam.rules.action import actions_in
from tablecam.rules.protocol import IN_PLACE_DEG, Rules
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Card, Panel, Status, Viewer

_IN_PLACE_TOLERANCES = 1.1
"""The smallest bend ends right at the edge of the tolerance, and its stand must still count as in place."""
_SET_UP_SETTINGS = ("budget", "max_start_speed", "deploy_gap", "microscale")
_LASTING_SETTINGS = ("last_round", "last_fleet_wins", "scale", "options")


class DeepSpaceRules(Rules[Battle, Craft]):
    id = "deep-space"
    title = "Brikwars: Deep Space"
    credit = "Brikwars: Deep Space is a fan supplement to Mike Rayhawk's BrikWars."
    state_type = Battle
    turns: BattleTurns = BattleTurns()
    tactics_type = BattleTactics
    surface = "space"
    terrain_kinds = MappingProxyType({"asteroid": "Asteroid", "debris": "Debris", "planet": "Planet"})
    setting_names: ClassVar[Sequence[str]] = (*_SET_UP_SETTINGS, *_LASTING_SETTINGS)
    actions = actions_in(deployment, moves, docking, firing, orders, launching)

    designs = shipyard.DESIGNS
    design_inputs = staticmethod(shipyard.design_inputs)
    inspect_side = staticmethod(shipyard.inspect_side)
    token = staticmethod(cards.token)
    unit_shapes = staticmethod(overlays.unit_shapes)
    move_shapes = staticmethod(overlays.reachable)
    judge_move = staticmethod(judging.judge)
    free_move = staticmethod(judging.judge_deployment)
    after_move = staticmethod(judging.after_move)
    side_offers = staticmethod(offers.side_offers)
    unit_offers = staticmethod(offers.unit_offers)
    target_offers = staticmethod(offers.target_offers)
    spot_offers = staticmethod(offers.spot_offers)
    with_sight = staticmethod(shots.with_sight)
    odds = staticmethod(shots.answer)
    shots = staticmethod(shots.shots)
    best_of = staticmethod(odds.best_of)

    def settings(self, state: Battle) -> Sequence[str]:
        return [name for name in self.setting_names if state.in_set_up or name not in _SET_UP_SETTINGS]

    def inspect_unit(self, state: Battle, unit: Craft) -> Inspection:
        return shipyard.inspect_unit(state, unit)

    def status(self, state: Battle, viewer: Viewer) -> Status:
        return cards.status(state, viewer)

    def card(self, state: Battle, unit: Craft, viewer: Viewer) -> Card:
        return cards.card(state, unit)

    def map_shapes(self, state: Battle, viewer: Viewer, map_name: str) -> Iterable[Shape]:
        return overlays.map_shapes(state, map_name)

    def panels(self, state: Battle, viewer: Viewer) -> Sequence[Panel]:
        return [cards.fleets_panel(state)]

    def is_in_place(self, state: Battle, unit: Craft, stand: Pose) -> bool:
        return stand.is_near(unit.pose, _IN_PLACE_TOLERANCES * state.tolerance, IN_PLACE_DEG)
