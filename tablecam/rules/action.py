"""Actions: the only way in which a game changes."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, NamedTuple, Self

from tablecam.errors import TablecamError
from tablecam.geometry.plane import Pose
from tablecam.model import Model
from tablecam.rules.legality import Objection, Verdict
from tablecam.rules.state import Heading, Name, Position, S, U, Unit
from tablecam.rules.umpire import IllegalError, RefusedError, RollNeededError, TooCloseError, Umpire


class Preview(NamedTuple):
    verdict: Verdict
    rolls_dice: bool = False
    is_impossible: bool = False
    """Not even Overrule would let it through."""


class Action(Model, Generic[S]):
    """A request, as data, with the pure function that resolves it. `EndTurn` travels as `end-turn`."""

    HOST_ONLY: ClassVar[bool] = False
    HOLDS_WHEN_STALE: ClassVar[bool] = False
    """It means the same whatever has happened since its player looked, so it is never refused as stale."""

    @classmethod
    def type_name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "-", cls.__name__).lower()

    def objections(self, state: S) -> Iterator[Objection]:
        """Every reason why this may not be done now, each with its rule. It rolls no dice."""
        return iter(())

    def apply(self, state: S, umpire: Umpire) -> S:
        """The state after this action, even an overruled one. Record what happened through `umpire`."""
        raise NotImplementedError(f"{type(self).__name__} needs an `apply` method.")

    def resolve(self, state: S, umpire: Umpire) -> S:
        umpire.enforce(self.objections(state))
        return self.apply(state, umpire)

    def verdict(self, state: S) -> Verdict:
        try:
            return Verdict.of(self.objections(state))
        except RefusedError as refusal:  # Something that it names is not what it takes it for.
            return Verdict("no", str(refusal))

    def preview(self, state: S) -> Preview:
        """What sending this would meet, found by resolving it up to its first die."""
        try:
            self.resolve(state, Umpire(own_dice=True))
        except RollNeededError:
            return Preview(Verdict("yes"), rolls_dice=True)
        except TooCloseError as doubt:
            # What follows the close call is unknown, and a roll-off may settle it.
            return Preview(Verdict("close", str(doubt)), rolls_dice=True)
        except IllegalError as refusal:
            return Preview(Verdict.of(refusal.objections), rolls_dice=self._rolls_if_overruled(state))
        except TablecamError as refusal:
            return Preview(Verdict("no", str(refusal)), is_impossible=True)
        return Preview(Verdict("yes"))

    def _rolls_if_overruled(self, state: S) -> bool:
        try:
            self.resolve(state, Umpire(own_dice=True, overrule=True))
        except TablecamError as stop:
            return isinstance(stop, RollNeededError | TooCloseError)
        return False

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


class HostAction(Action[S], Generic[S]):
    HOST_ONLY: ClassVar[bool] = True


class SideAction(Action[S], Generic[S]):
    side: Name


class ActorAction(Action[S], Generic[S, U]):
    """An action about one unit. Fill in `objections_for` and `apply_to`, which are handed that unit."""

    def actor(self, state: S) -> U:
        """The unit that the action's fields name. It may refuse one of the wrong kind."""
        raise NotImplementedError(f"{type(self).__name__} needs an `actor` method.")

    def objections_for(self, state: S, unit: U, /) -> Iterator[Objection]:
        return iter(())

    def apply_to(self, state: S, unit: U, umpire: Umpire, /) -> S:
        raise NotImplementedError(f"{type(self).__name__} needs an `apply_to` method.")

    def objections(self, state: S) -> Iterator[Objection]:
        return self.objections_for(state, self.actor(state))

    def apply(self, state: S, umpire: Umpire) -> S:
        return self.apply_to(state, self.actor(state), umpire)


class UnitAction(ActorAction[S, U], Generic[S, U]):
    unit: Name

    def actor(self, state: S) -> U:
        unit: U = state.unit(self.unit)
        return unit


class PlacingAction(UnitAction[S, U], Generic[S, U]):
    """It puts its unit somewhere."""

    at: Position
    heading: Heading = 0

    @classmethod
    def to(cls, unit: Unit, pose: Pose) -> Self:
        return cls(unit=unit.id, at=pose.at, heading=pose.heading_deg)

    @property
    def pose(self) -> Pose:
        return Pose(self.at, self.heading % 360)


class PairAction(Action[S], Generic[S, U]):
    """The same for an action between two units, which `pair` finds."""

    unit: Name

    def pair(self, state: S) -> tuple[U, U]:
        raise NotImplementedError(f"{type(self).__name__} needs a `pair` method.")

    def objections_for(self, state: S, unit: U, other: U, /) -> Iterator[Objection]:
        return iter(())

    def apply_to(self, state: S, unit: U, other: U, umpire: Umpire, /) -> S:
        raise NotImplementedError(f"{type(self).__name__} needs an `apply_to` method.")

    def objections(self, state: S) -> Iterator[Objection]:
        return self.objections_for(state, *self.pair(state))

    def apply(self, state: S, umpire: Umpire) -> S:
        return self.apply_to(state, *self.pair(state), umpire)


class TargetAction(PairAction[S, U], Generic[S, U]):
    target: Name

    def pair(self, state: S) -> tuple[U, U]:
        return state.unit(self.unit), state.unit(self.target)
