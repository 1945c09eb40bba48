"""Adding, renaming and removing a side, in every game."""

from typing import Any

from pydantic import Field

from tablecam.errors import InputError
from tablecam.model import Model, literal_values, normalise_key
from tablecam.rules.action import Action
from tablecam.rules.state import AnyState, Name
from tablecam.rules.umpire import Umpire

_NEVER_A_SIDE = frozenset(
    {"id", "name", "kind", "map", "map_on_table", "phase", "rules"}
    | {"profile", "options", "conditions", "ticked", "fired"}
)
_ALWAYS_A_SIDE = frozenset(
    {"side", "sides", "order", "done", "ready_to_stop", "winners", "conceded", "computer"}
)


class AddSide(Action[AnyState]):
    name: Name = Field(min_length=1)

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        _require_free(state, self.name)
        umpire.say(f"{self.name} joins the game.")
        return state.but(sides=(*state.all_sides, self.name))


class RenameSide(Action[AnyState]):
    side: Name = Field(min_length=1)
    name: Name = Field(min_length=1)

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        _require_known(state, self.side)
        if normalise_key(self.name) != normalise_key(self.side):
            _require_free(state, self.name)
        umpire.say(f"{self.side} is now called {self.name}.")
        renamed: AnyState = self._renamed(state, "", is_also_a_unit=state.find(self.side) is not None)
        return renamed

    def _renamed(self, value: Any, field_name: str, *, is_also_a_unit: bool) -> Any:
        """Games keep sides' names in records of their own, such as scores, so every field is searched.

        If a unit has the same name, those records may mean the unit, and only the engine's fields change.
        """

        def within(part: object, name: str = field_name) -> Any:
            return self._renamed(part, name, is_also_a_unit=is_also_a_unit)

        if isinstance(value, Model):
            fields = type(value).model_fields
            free_text = (
                name for name, field in fields.items() if not _takes_fixed_words(name, field.annotation)
            )
            return value.but(**{name: within(getattr(value, name), name) for name in free_text})
        if isinstance(value, dict):
            return {within(key): within(item) for key, item in value.items()}
        if type(value) is tuple:
            return tuple(map(within, value))
        may_be_a_side = field_name in _ALWAYS_A_SIDE if is_also_a_unit else field_name not in _NEVER_A_SIDE
        return self.name if may_be_a_side and value == self.side else value


class RemoveSide(Action[AnyState]):
    """Take a side out of the game, with all its units."""

    side: Name = Field(min_length=1)

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        _require_known(state, self.side)
        if state.turn.side == self.side and not state.result:
            raise InputError(f"It is {self.side}'s turn. End that first.")
        umpire.say(f"{self.side} is taken out of the game.")
        others = tuple(side for side in state.all_sides if side != self.side)
        computer = {side: level for side, level in state.computer_sides.items() if side != self.side}
        turn = state.turn.but(order=tuple(side for side in state.turn.order if side != self.side))
        state = state.without_units(*(unit.id for unit in state.units_of(self.side)))
        return state.but(sides=others, turn=turn, computer=computer)


def _takes_fixed_words(name: str, annotation: object) -> bool:
    return name not in _ALWAYS_A_SIDE and bool(literal_values(annotation))


def _require_known(state: AnyState, side: str) -> None:
    if side not in state.all_sides:
        raise InputError(f"There is no side called {side}.")


def _require_free(state: AnyState, name: str) -> None:
    if normalise_key(name) in map(normalise_key, state.all_sides):
        raise InputError(f"There is a side called {name} already.")
