"""Actions: the only way in which a game changes."""

import re
from abc import abstractmethod
from typing import Any, ClassVar, Generic

from tablecam.model import Model
from tablecam.rules.state import S
from tablecam.rules.umpire import Umpire


class Action(Model, Generic[S]):
    """A request, as data, with the pure function that resolves it. `EndTurn` travels as `end-turn`."""

    HOST_ONLY: ClassVar[bool] = False

    @classmethod
    def type_name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "-", cls.__name__).lower()

    @abstractmethod
    def resolve(self, state: S, umpire: Umpire) -> S:
        """The state after this action. Say what happened through `umpire`."""

    def acting_side(self, state: S) -> str:
        """The side whose seat may do this, or "" for any player.

        By default it is the side of the action's `unit` field, or else its `side` field.
        """
        if unit_id := getattr(self, "unit", ""):
            return str(state.unit(unit_id).side)
        return str(getattr(self, "side", ""))

    def other_sides(self, state: S) -> list[str]:
        """Sides whose belongings this changes with no rule to allow it. The seat must command those too."""
        return []

    def needs_host(self) -> bool:
        return self.HOST_ONLY

    def document(self) -> dict[str, Any]:
        return {"type": self.type_name(), **self.model_dump(mode="json")}


AnyAction = Action[Any]
