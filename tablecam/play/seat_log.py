"""The log's record of who plays which side. The seats themselves are the server's, and no part of a game."""

from typing import ClassVar

from pydantic import Field

from tablecam.rules.action import Action
from tablecam.rules.state import MAX_SIDES, AnyState, Name
from tablecam.rules.umpire import Umpire


class ChangeSeat(Action[AnyState]):
    HOST_ONLY: ClassVar[bool] = True

    player: Name
    sides: tuple[Name, ...] = Field(max_length=MAX_SIDES)

    def apply(self, state: AnyState, umpire: Umpire) -> AnyState:
        role = f"plays {' and '.join(self.sides)}" if self.sides else "now watches"
        umpire.say(f"{self.player} {role}.")
        return state
