"""A game written from the first release's tutorial runs unchanged."""

import pytest

from tablecam.geometry.plane import Pose
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.play.view import board_view
from tablecam.rules.umpire import IllegalError
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST
from tests.games.tutorials import FIRST_RELEASE, snowballs_of
from tests.rules.playing import ask, play


@pytest.fixture
def rules(tmp_path):
    with snowballs_of(FIRST_RELEASE, tmp_path) as rules:
        yield rules


def test_it_plays_to_a_result(rules):
    state = ready_game(rules, "scenarios", "demo")
    run = rules.propose_move(state, state.unit("Ada"), Placement(Pose((30, 20), 0)))
    state = play(state, run.confirm.action)
    assert (run.verdict.answer, state.unit("Ada").at) == ("yes", (30, 20))
    assert rules.unit_shapes(state, state.unit("Ada"))[0].label == "Run"

    (shot,) = rules.shots(state, *state.units)
    for hits in (1, 0, 1, 1):
        state = play(state, shot.fire.action, [hits])
    assert (state.result, state.winning_sides) == ("red wins.", ("red",))
    assert [unit.is_out for unit in board_view(rules, state, HOST)["units"]] == [False, True]
    assert rules.card(state, state.unit("Bo"), HOST).tracks[0].left == 0
    assert rules.token(state, state.unit("Bo")).is_out
    with pytest.raises(IllegalError, match="is out"):
        play(state, shot.fire.action)


def test_the_terminal_knows_it(rules, tmp_path):
    demo = ready_files(rules, "scenarios")["demo"]
    odds = ask(tmp_path, demo, "odds", "Ada", "Bo", "--weapon", "snowball")
    assert (odds["can_fire"], odds["range"], odds["hit"]) == (True, 12.5, pytest.approx(26 / 36))
    assert not ask(tmp_path, demo, "move", "Ada", "--to", "32,20")["legal"]
