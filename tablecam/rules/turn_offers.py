"""The buttons that start a game, end a turn and stop: the same in every game that has `Turns`."""

from collections.abc import Iterator
from typing import Any

from tablecam.rules.state import AnyState
from tablecam.rules.turns import Turns
from tablecam.rules.views import Offer, Viewer


def turn_offers(turns: Turns[Any, Any], state: AnyState, viewer: Viewer) -> Iterator[Offer]:
    if state.result:
        return
    if not turns.has_begun(state):
        yield Offer("Start the battle", turns.StartBattle(), rank="main")
        return
    yield from _ending_the_turn(turns, state, viewer)
    fighting = turns.sides_fighting(state)
    if own := [side for side in _spoken_for(state, viewer, fighting) if side not in state.turn.ready_to_stop]:
        is_asked = bool(state.turn.ready_to_stop)
        label = "Agree to stop" if is_asked else "Stop the battle"
        question = "Stop once every side agrees, and let points decide?"
        stop = turns.CallTheBattle(side=own[0], also=tuple(own[1:]))
        yield Offer(label, stop, rank="usual" if is_asked else "rare", question=question)
    if viewer.is_host and len(own) < len(fighting):
        stop = turns.CallTheBattle(side=fighting[0], also=tuple(fighting[1:]))
        yield Offer(
            "Stop the battle for everyone", stop, rank="rare", question="Stop now, and let points decide?"
        )
    for side in fighting:
        yield Offer(
            f"Concede for {side}",
            turns.Concede(side=side),
            rank="rare",
            question=f"Give up the battle for {side}?",
        )


def _ending_the_turn(turns: Turns[Any, Any], state: AnyState, viewer: Viewer) -> Iterator[Offer]:
    label, to_act = turns.phase(state).ending, turns.sides_to_act(state)
    if own := _spoken_for(state, viewer, to_act):
        chores = " and ".join(turns.end_turn_chores(state))
        detail = f"Also {chores}." if chores else ""
        yield Offer(label, turns.EndTurn.of(state, *own), detail=detail, rank="main", ends_turn=True)
    if viewer.is_host and own != to_act:
        yield Offer(
            f"{label} for {' and '.join(to_act)}",
            turns.EndTurn.of(state, *to_act),
            rank="rare",
            ends_turn=True,
        )


def _spoken_for(state: AnyState, viewer: Viewer, sides: list[str]) -> list[str]:
    """A host who has taken a side speaks for that one, unless they choose to speak for all."""
    of_people = [side for side in sides if side not in state.computer_sides]
    if viewer.is_host and not viewer.sides:
        return of_people
    return [side for side in of_people if side in viewer.sides]
