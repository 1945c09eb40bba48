"""Deep Space's battle, as the protocol asks for it."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import ClassVar

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.page import shipyard
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.turns import TURNS
from tablecam.geometry.plane import Pose
from tablecam.rules.protocol import IN_PLACE_DEG, Rules

_IN_PLACE_TOLERANCES = 1.1
"""The smallest bend ends right at the edge of the tolerance, and its stand must still count as in place."""
_SET_UP_SETTINGS = ("budget", "max_start_speed", "deploy_gap", "microscale")
_LASTING_SETTINGS = ("last_round", "last_fleet_wins", "scale", "options")


class DeepSpaceRules(Rules[Battle, Craft], package=__package__):
    id = "deep-space"
    title = "Brikwars: Deep Space"
    credit = "Brikwars: Deep Space is a fan supplement to Mike Rayhawk's BrikWars."
    state_type = Battle
    turns = TURNS
    surface = "space"
    terrain_kinds = MappingProxyType({"asteroid": "Asteroid", "debris": "Debris", "planet": "Planet"})
    setting_names: ClassVar[Sequence[str]] = (*_SET_UP_SETTINGS, *_LASTING_SETTINGS)
    designs = shipyard.DESIGNS

    def settings(self, state: Battle) -> Sequence[str]:
        return [name for name in self.setting_names if state.in_set_up or name not in _SET_UP_SETTINGS]

    def is_in_place(self, state: Battle, unit: Craft, stand: Pose) -> bool:
        return stand.is_near(unit.pose, _IN_PLACE_TOLERANCES * state.tolerance, IN_PLACE_DEG)
