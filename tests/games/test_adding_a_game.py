"""The example in the manual is a working game."""

import pytest

from tablecam.geometry.plane import Pose
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.rules.umpire import IllegalError
from tablecam.rules.verdicts import Placement
from tests.rules.playing import ask, play


def test_it_plays_to_a_result(snowballs):
    turns = snowballs.turns
    state = play(ready_game(snowballs, "scenarios", "demo"), turns.StartBattle())
    run = snowballs.propose_move(state, state.unit("Ada"), Placement(Pose((21, 20), 0)))
    state = play(state, run.confirm.action)
    (shot,) = snowballs.shots(state, *state.units)
    for hits in (1, 0, 1):
        state = play(state, shot.fire.action, [hits])
        with pytest.raises(IllegalError, match="no throw left"):
            play(state, shot.fire.action)
        for side in ("red", "blue"):
            state = play(state, turns.EndTurn.of(state, side))
    state = play(state, shot.fire.action, [1])
    assert (state.winners, state.turn.round) == (("red",), 4)


def test_the_terminal_knows_it(snowballs, tmp_path):
    demo = ready_files(snowballs, "scenarios")["demo"]
    odds = ask(tmp_path, demo, "odds", "Ada", "Bo", "--weapon", "snow")
    assert (odds["can_fire"], odds["hit"]) == (False, pytest.approx(21 / 36))
    assert ask(tmp_path, demo, "move", "Ada", "--to", "21,20")["legal"]
    assert not ask(tmp_path, demo, "move", "Ada", "--to", "22,20")["legal"]
