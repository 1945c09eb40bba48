from random import Random

import pytest

from tablecam.rules.dice import Dice
from tablecam.rules.events import Actor, Damaged, Ended, TurnBegan
from tablecam.rules.state import State, Unit
from tablecam.rules.turn_offers import turn_offers
from tablecam.rules.turns import Phase, Presence, Turns, roll_for_order
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.views import HOST, Viewer


class Piece(Unit):
    is_out: bool = False


class MoveThenFire(Turns):
    phases = (Phase("move"), Phase("fire", together=True))
    most_quiet_rounds = 2

    def presence(self, state, unit):
        return Presence("out" if unit.is_out else "fighting")


TURNS = MoveThenFire()


def act(state, action):
    return action.resolve(state, Umpire(Random(0)))


def started(*sides):
    units = [{"name": f"Piece {n}", "side": side, "at": [n, 0]} for n, side in enumerate(sides)]
    return act(State[Piece].parse({"rules": "test", "units": units}), TURNS.StartBattle())


def ending(state, *sides):
    for side in sides:
        state = act(state, TURNS.EndTurn.of(state, side))
    return state


def test_sides_move_in_turn_and_then_all_must_finish_firing():
    state, awaited = started("red", "blue"), []
    for side in ("red", "blue", "blue", "red"):
        awaited.append((state.turn.phase, TURNS.sides_to_act(state)))
        state = ending(state, side)
    assert awaited == [("move", ["red"]), ("move", ["blue"]), ("fire", ["red", "blue"]), ("fire", ["red"])]
    assert (state.turn.round, state.turn.phase, state.turn.side) == (2, "move", "red")


def test_no_side_can_end_anothers_turn_or_a_turn_twice():
    state = started("red", "blue")
    with pytest.raises(RefusedError, match="red's turn"):
        ending(state, "blue")
    first_tap = TURNS.EndTurn.of(state, "red")
    with pytest.raises(RefusedError, match="ended already"):
        act(ending(state, "red", "blue"), first_tap)
    with pytest.raises(RefusedError, match="waits for blue"):
        ending(state, "red", "blue", "red", "red")


def test_a_side_that_is_out_is_passed_over():
    state = started("red", "blue", "green")
    state = state.with_units(state.units[1].but(is_out=True))
    umpire = Umpire()
    TURNS.EndTurn.of(state, "red").resolve(state, umpire)
    assert umpire.events == [TurnBegan(round=1, phase="move", side="green")]


def test_conceding_passes_the_turn_and_the_last_side_left_wins():
    state = act(started("red", "blue", "green"), TURNS.Concede(side="red"))
    assert (state.result, TURNS.sides_to_act(state)) == ("", ["blue"])
    state = act(state, TURNS.Concede(side="green"))
    assert (state.winners, TURNS.sides_to_act(state)) == (("blue",), [])


def test_stopping_takes_every_side_in_one_round():
    asked = act(started("red", "red", "blue"), TURNS.CallTheBattle(side="red"))
    assert not asked.result
    assert act(asked, TURNS.CallTheBattle(side="blue")).winners == ("red",)
    next_round = ending(asked, "red", "blue", "red", "blue")
    assert not act(next_round, TURNS.CallTheBattle(side="blue")).result


def test_points_decide_once_no_one_is_harmed_any_more():
    whole_round = ("red", "blue", "red", "blue")
    state = ending(started("red", "blue"), *whole_round * 2)
    umpire = Umpire()
    umpire.record(Damaged(unit=Actor.of(state.units[0]), amount=1))
    assert not ending(TURNS.settled(state, umpire), *whole_round * 2).result
    state = ending(state, *whole_round)
    assert (state.winners, state.result) == ((), "A draw: 1 left, and no one was harmed for 2 rounds.")


def test_a_seat_ends_its_own_part_and_only_the_host_may_end_everyones():
    firing = ending(started("red", "blue"), "red", "blue")

    def sides_ended(viewer):
        return [offer.action.sides for offer in turn_offers(TURNS, firing, viewer) if offer.ends_turn]

    assert sides_ended(Viewer(frozenset({"blue"}))) == [["blue"]]
    assert sides_ended(Viewer(frozenset({"blue"}), is_host=True)) == [["blue"], ["red", "blue"]]
    assert sides_ended(HOST) == [["red", "blue"]]
    assert sides_ended(Viewer()) == []


def test_sides_that_tie_for_order_roll_again():
    umpire = Umpire(typed_rolls=[4, 6, 4, 1, 2], own_dice=True)
    assert roll_for_order(["red", "blue", "green"], Dice(1), umpire) == ("blue", "green", "red")


def test_an_ending_names_its_winners():
    assert Ended(winners=("red", "blue"), how="by treaty").words() == "red and blue win: by treaty."
