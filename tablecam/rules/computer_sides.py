"""Giving a side to the computer, and taking it back."""

from collections.abc import Iterator

from tablecam.errors import suggestion
from tablecam.rules.action import HostAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import AnyState, Name, OpponentLevel
from tablecam.rules.umpire import Umpire


class SetComputer(HostAction[AnyState]):
    """Only the server knows who holds a side, so players ask it, and it sends this as the host."""

    side: Name
    level: OpponentLevel | None = None

    def acting_side(self, state: AnyState) -> str:
        return ""

    def objections(self, state: AnyState) -> Iterator[Objection]:
        if self.side not in state.all_sides:
            yield impossible(f"There is no side called {self.side}. {suggestion(self.side, state.all_sides)}")

    def apply(self, state: AnyState, umpire: Umpire) -> AnyState:
        others = {side: level for side, level in state.computer_sides.items() if side != self.side}
        if self.level is None:
            umpire.say(f"The computer hands {self.side} back.")
            return state.but(computer=others)
        umpire.say(f"The computer plays {self.side}, at {self.level}.")
        return state.but(computer={**others, self.side: self.level})
