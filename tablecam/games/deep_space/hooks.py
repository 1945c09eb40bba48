"""What a battle tells a game that is built on it, and asks of it. By default nothing comes of any of it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tablecam.games.deep_space.craft import Craft
from tablecam.rules.legality import Objection
from tablecam.rules.umpire import Umpire

if TYPE_CHECKING:
    from tablecam.games.deep_space.state import Battle


class Hooks:
    def stands_by(self, state: "Battle", ship: Craft, victim: Craft) -> bool:
        """Whether a ship's standing order answers an attack on `victim`."""
        return ship.side == victim.side

    def docking_objections(self, state: "Battle", host: Craft) -> Iterator[Objection]:
        return iter(())

    def undocking_objections(self, state: "Battle", guest: Craft) -> Iterator[Objection]:
        return iter(())

    def attacked(self, state: "Battle", target_id: str, by_side: str, umpire: Umpire) -> "Battle":
        return state

    def wrecked(self, state: "Battle", unit_id: str, by_side: str, umpire: Umpire) -> "Battle":
        return state

    def destroyed(self, state: "Battle", unit_id: str, by_side: str, umpire: Umpire) -> "Battle":
        return state

    def docked(self, state: "Battle", guest_id: str, host_id: str, umpire: Umpire) -> "Battle":
        return state

    def undocked(self, state: "Battle", guest_id: str, umpire: Umpire) -> "Battle":
        return state
