import json

import pytest

from tablecam.errors import InputError
from tablecam.play.match import StaleError
from tablecam.play.requests import ForbiddenError
from tablecam.rules.common_actions import Place
from tablecam.rules.dice import Dice
from tablecam.rules.umpire import RefusedError
from tablecam.rules.views import HOST, Viewer

RED, BLUE, WATCHER = Viewer(frozenset({"red"})), Viewer(frozenset({"blue"})), Viewer()
NOTE = {"type": "note", "text": "Tea break"}
UNDO, REDO = {"type": "undo"}, {"type": "redo"}


def place(unit, x):
    return {"type": "place", "unit": unit, "at": [x, 0]}


def test_a_game_reopens_as_it_was_left(saved_games, duel, submit):
    submit(duel, place("Vega", 5))
    submit(duel, place("Vega", 6))
    submit(duel, UNDO)
    reopened = saved_games.open(duel.now.game_id)
    assert (reopened.now.state, reopened.now.revision) == (duel.now.state, 3)
    submit(reopened, REDO)
    assert reopened.now.state.unit("Vega").at == (6, 0)


def test_opening_never_judges_again(saved_games, duel, submit, monkeypatch):
    submit(duel, place("Vega", 5))
    monkeypatch.setattr(Place, "resolve", lambda *_: pytest.fail("the rules were consulted"))
    assert saved_games.open(duel.now.game_id).now.state.unit("Vega").at == (5, 0)


def test_a_repeated_request_acts_once_even_after_reopening(saved_games, duel, submit):
    first = submit(duel, NOTE, request_id="tap", revision=0)
    assert submit(duel, NOTE, request_id="tap", revision=0) == first
    reopened = saved_games.open(duel.now.game_id)
    assert submit(reopened, NOTE, request_id="tap", revision=0) == first
    assert reopened.now.revision == 1


@pytest.mark.parametrize("revision", [-1, 0, 2])
def test_a_stale_request_is_refused(duel, submit, revision):
    submit(duel, NOTE)
    with pytest.raises(StaleError):
        submit(duel, NOTE, revision=revision)


def test_a_stale_request_catches_up_only_if_it_plays_out_the_same(duel, submit):
    submit(duel, place("Rook", 5))
    submit(duel, place("Vega", 7), revision=0, catch_up=True)
    assert duel.now.state.unit("Vega").at == (7, 0)
    edit = {"type": "edit-unit", "unit": "Vega", "changes": {"speed": 3}}
    submit(duel, {**edit, "changes": {"speed": 9}})
    with pytest.raises(StaleError):
        submit(duel, edit, revision=2, catch_up=True)
    with pytest.raises(StaleError):
        submit(duel, UNDO, revision=2, catch_up=True)


def test_catching_up_does_not_choose_among_the_dice(duel, submit, monkeypatch):
    def flip(action, state, umpire):
        if umpire.roll("Coin", Dice(1, 2)) == 2:
            umpire.say(f"Heads: Rook is at {state.unit('Rook').at}.")
        return state

    submit(duel, place("Rook", 5))
    monkeypatch.setattr(Place, "resolve", flip)
    for _ in range(20):
        with pytest.raises(StaleError):
            submit(duel, place("Vega", 1), revision=0, catch_up=True)


def test_a_request_sent_again_after_a_question_rolls_the_same_dice(duel, submit, monkeypatch):
    thrown = []

    def roll_then_ask(action, state, umpire):
        thrown.append(umpire.roll("Many", Dice(200, 100)) + umpire.random.random())
        umpire.require(False, "Really?")
        return state

    monkeypatch.setattr(Place, "resolve", roll_then_ask)
    with pytest.raises(RefusedError):
        submit(duel, place("Vega", 1), request_id="tap")
    submit(duel, place("Vega", 1), request_id="tap", overrule=True)
    submit(duel, place("Vega", 1), request_id="next", overrule=True)
    assert thrown[0] == thrown[1] != thrown[2]


def test_terrain_must_be_of_a_kind_that_the_game_knows(duel, submit):
    draw = {"type": "draw-terrain", "outline": [[0, 0], [4, 0], [4, 4]]}
    with pytest.raises(InputError, match=r"'astroid' is unknown.*Did you mean 'asteroid'"):
        submit(duel, {**draw, "kind": "astroid"})
    submit(duel, {**draw, "kind": "Asteroid"})
    assert [area.kind for area in duel.now.state.terrain] == ["asteroid"]


def test_notes_and_edits_cannot_be_sent_by_the_hundred(duel, submit):
    with pytest.raises(InputError, match="not in a batch"):
        submit(duel, {"type": "batch", "actions": [NOTE] * 500}, WATCHER)


@pytest.mark.parametrize("depth", [220, 400])
def test_an_entry_that_would_not_read_back_is_never_stored(saved_games, duel, submit, depth):
    nested = json.loads("[" * depth + "]" * depth)
    with pytest.raises(InputError, match="nested too deeply"):
        submit(duel, {"type": "batch", "actions": [place("Vega", 1)], "remark": nested}, RED)
    assert saved_games.open(duel.now.game_id).now.revision == 0


def test_undo_skips_notes_and_a_new_action_ends_redo(duel, submit):
    start = duel.now.state
    submit(duel, place("Vega", 5))
    submit(duel, NOTE)
    assert submit(duel, UNDO).lines_for(HOST) == ["Undone: Vega is placed on the map."]
    assert duel.now.state == start
    with pytest.raises(RefusedError, match="nothing to undo"):
        submit(duel, UNDO)
    submit(duel, place("Rook", 1))
    with pytest.raises(RefusedError, match="nothing to redo"):
        submit(duel, REDO)


def test_a_batch_is_one_entry_and_all_or_nothing(duel, submit):
    start = duel.now.state
    with pytest.raises(InputError, match="no unit called 'Ghost'"):
        submit(duel, {"type": "batch", "actions": [place("Vega", 1), place("Ghost", 2)]})
    assert (duel.now.state, duel.now.revision) == (start, 0)
    submit(duel, {"type": "batch", "actions": [place("Vega", 1), place("Rook", 2)]})
    submit(duel, UNDO)
    assert duel.now.state == start


@pytest.mark.parametrize(
    ("viewer", "action"),
    [
        (BLUE, place("Vega", 1)),
        (WATCHER, {"type": "add-side", "name": "green"}),
        (RED, {"type": "edit-game", "changes": {"name": "Mine"}}),
        (RED, {"type": "batch", "actions": [place("Vega", 1), place("Rook", 2)]}),
        (RED, {"type": "add-units", "units": [{"name": "Spy", "kind": "drone", "side": "blue"}]}),
        (RED, {"type": "edit-unit", "unit": "Rook", "changes": {"side": "red"}}),
        (RED, {"type": "edit-unit", "unit": "Vega", "changes": {"Side": "blue"}}),
        (RED, {"type": "set-tags", "unit": "Vega", "tags": [{"id": 11}]}),
    ],
)
def test_a_seat_acts_only_for_its_own_side(duel, submit, viewer, action):
    with pytest.raises(ForbiddenError):
        submit(duel, action, viewer, overrule=True)
    assert duel.now.revision == 0


def test_undoing_takes_the_rights_of_the_action(duel, submit):
    submit(duel, place("Vega", 1), RED)
    with pytest.raises(ForbiddenError):
        submit(duel, UNDO, BLUE)
    assert submit(duel, UNDO, RED).undoes == 1


def test_an_edits_values_are_kept_from_other_sides(duel, submit):
    entry = submit(duel, {"type": "edit-unit", "unit": "Vega", "changes": {"speed": 33}}, RED)
    assert "33" in entry.shown_to(RED)["text"]
    assert entry.shown_to(BLUE)["text"] == "Vega is edited: speed."


def test_any_earlier_moment_can_be_looked_at(duel, submit):
    for x in (1, 2, 3):
        submit(duel, place("Vega", x))
    assert [duel.state_at(revision).unit("Vega").at[0] for revision in range(4)] == [10, 1, 2, 3]
    with pytest.raises(InputError, match="revisions 0 to 3"):
        duel.state_at(4)
