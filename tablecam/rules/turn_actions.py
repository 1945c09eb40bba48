"""The actions that start a game, pass its turns and stop it. `Turns` binds each to one game's hooks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field

from tablecam.rules.action import Action
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import MAX_SIDES, AnyState, Name
from tablecam.rules.umpire import Umpire

if TYPE_CHECKING:
    from tablecam.rules.turns import Turns


class _TurnAction(Action[Any]):
    TURNS: ClassVar["Turns[Any, Any]"]

    @classmethod
    def under(cls, turns: "Turns[Any, Any]") -> type[Self]:
        """This action, as one game's turns resolve it."""
        return type(cls.__name__, (cls,), {"TURNS": turns, "__module__": cls.__module__})


class StartBattle(_TurnAction):
    def objections(self, state: AnyState) -> Iterator[Objection]:
        if self.TURNS.has_begun(state):
            yield impossible("The battle has started already.")
        if not state.all_sides:
            yield impossible("There are no sides yet. Add a side and its units first.")
        yield from self.TURNS.start_objections(state)

    def apply(self, state: AnyState, umpire: Umpire) -> Any:
        return self.TURNS.start(state, umpire)


class _SidesAgree(_TurnAction):
    """Said for one side, or for several that one seat commands. It holds whatever else has happened since."""

    HOLDS_WHEN_STALE: ClassVar[bool] = True

    side: Name = ""
    also: tuple[Name, ...] = Field((), max_length=MAX_SIDES)

    @property
    def sides(self) -> list[str]:
        return [side for side in (self.side, *self.also) if side]

    def other_sides(self, state: AnyState) -> list[str]:
        return list(self.also)


class EndTurn(_SidesAgree):
    """It names the round and phase that it ends, so that a second tap cannot end the next one."""

    round: int | None = None
    phase: Name = ""

    @classmethod
    def of(cls, state: AnyState, side: str, *also: str) -> Self:
        return cls(side=side, also=also, round=state.turn.round, phase=state.turn.phase)

    def objections(self, state: AnyState) -> Iterator[Objection]:
        turns = self.TURNS
        yield from turns.not_under_way(state)
        if self.round is not None and (self.round, self.phase) != (state.turn.round, state.turn.phase):
            yield impossible("That turn has ended already.", turns.rule)
        awaited = turns.sides_awaited(state)
        if awaited and not set(awaited) & set(self.sides):
            whose = " and ".join(awaited)
            is_together = turns.phase(state).together
            yield impossible(
                f"The game waits for {whose}." if is_together else f"It is {whose}'s turn.", turns.rule
            )
        for side in self.sides:
            yield from turns.end_turn_objections(state, side)

    def apply(self, state: AnyState, umpire: Umpire) -> Any:
        turns = self.TURNS
        finishing = [side for side in turns.sides_awaited(state) if side in self.sides]
        waiting = state.but(turn=state.turn.but(done=(*state.turn.done, *finishing)))
        if others := turns.sides_awaited(waiting):
            umpire.say(f"{' and '.join(finishing)} is done. Waiting for {' and '.join(others)}.")
            return waiting
        return turns.end_turn(state, umpire)


class CallTheBattle(_SidesAgree):
    """Stop now, and let points decide. Every side that people play must ask for it in one round."""

    def objections(self, state: AnyState) -> Iterator[Objection]:
        yield from self.TURNS.not_under_way(state)
        if not self.sides:
            yield impossible("Say which side wants to stop.")

    def apply(self, state: AnyState, umpire: Umpire) -> Any:
        agreed = tuple(side for side in state.all_sides if side in (*state.turn.ready_to_stop, *self.sides))
        willing = (*agreed, *state.computer_sides)
        if others := [side for side in self.TURNS.sides_fighting(state) if side not in willing]:
            umpire.say(f"{' and '.join(self.sides)} would stop here, if {' and '.join(others)} will agree.")
            return state.but(turn=state.turn.but(ready_to_stop=agreed))
        return self.TURNS.decided_on_points(state, "the sides agreed to stop", umpire)


class Concede(_TurnAction):
    side: Name = Field(min_length=1)

    def objections(self, state: AnyState) -> Iterator[Objection]:
        yield from self.TURNS.not_under_way(state)
        if self.side not in self.TURNS.sides_fighting(state):
            yield impossible(f"{self.side} is not in the fight.")

    def apply(self, state: AnyState, umpire: Umpire) -> Any:
        turns = self.TURNS
        umpire.say(f"{self.side} concedes.")
        was_awaited = self.side in turns.sides_awaited(state)
        conceded = tuple(side for side in state.all_sides if side in (*state.conceded, self.side))
        state = turns.settled(turns.on_concede(state.but(conceded=conceded), self.side, umpire), umpire)
        if was_awaited and not state.result and not turns.sides_awaited(state):
            return turns.end_turn(state, umpire)
        return state
