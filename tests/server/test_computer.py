import time
from contextlib import closing
from dataclasses import replace

import pytest

from tablecam.games import rules_for
from tablecam.play.gamefile import ready_game
from tablecam.server.app import create_app
from tablecam.server.computer import evenness, opponent
from tablecam.server.table_server import TableServer
from tablecam.vision.observation import TrackedTag
from tests.server.hosting import Device


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def ann(snowballs, server, device, monkeypatch):
    """She plays red against the computer, and it is her turn."""
    monkeypatch.setattr(opponent, "READING_TIME_S", {"other": 0})
    server.switch_to(server.saved_games.create(ready_game(snowballs, "scenarios", "demo")))
    ann = device().join("Ann", "red")
    assert ann.post("/ui/computer/level", json={"side": "blue", "level": "easy"}).status_code == 200
    assert ann.act({"type": "start-battle"}).status_code == 200
    return ann


def end_turn(player):
    assert player.act({"type": "end-turn", "side": "red"}).status_code == 200


def test_it_plays_its_turn_in_the_log_and_hands_the_turn_back(server, ann):
    end_turn(ann)
    wait_until(lambda: server.match.now.state.turn.round == 2)
    its_own = [entry.action["type"] for entry in server.match.store.entries() if entry.author == "Computer"]
    assert its_own == ["run", "throw", "end-turn"]
    assert server.match.now.state.unit("Bo").at == pytest.approx((34, 20))


def test_any_player_can_undo_it_and_it_then_waits_to_be_told(server, ann):
    end_turn(ann)
    wait_until(lambda: server.match.now.state.turn.round == 2)
    for _ in range(3):
        assert ann.act({"type": "undo"}).status_code == 200
    wait_until(lambda: server.opponent.view.doing == "paused")
    assert server.match.now.state.unit("Bo").at == (40, 20)
    ann.post("/ui/computer/go-on")
    wait_until(lambda: server.match.now.state.turn.round == 2)
    assert server.match.now.state.unit("Bo").at == pytest.approx((34, 20))


@pytest.mark.parametrize("is_carried", [True, False])
def test_it_waits_until_its_model_is_carried_or_that_is_skipped(server, ann, monkeypatch, is_carried):
    def camera_sees_bo_at(x_in, facing=0):
        tag = TrackedTag(id=11, x_mm=x_in * 25.4, y_mm=20 * 25.4, heading_deg=facing, error_mm=1, seen=True)
        view = replace(server.tracking.table_view, live=True, tags=(tag,))
        monkeypatch.setattr(
            type(server.tracking), "table_view", property(lambda _: view, lambda *_: None), raising=False
        )

    camera_sees_bo_at(40)
    end_turn(ann)
    wait_until(lambda: server.opponent.view.to_carry == ("Bo",))
    assert server.match.now.last.action["type"] == "run"
    assert "shot at Ada" in ann.room()["opponent"]["reason"]
    camera_sees_bo_at(34, facing=180) if is_carried else ann.post("/ui/computer/go-on")
    wait_until(lambda: server.match.now.state.turn.round == 2)


def test_a_fault_in_it_is_shown_and_hands_the_side_back(snowballs, server, ann, monkeypatch):
    monkeypatch.setattr(snowballs.tactics_type, "reach", lambda *_: 1 / 0)
    end_turn(ann)
    wait_until(lambda: server.opponent.view.problem)
    assert "stopped playing blue" in ann.room()["opponent"]["problem"]
    assert server.match.now.state.computer == {}


def test_a_person_who_takes_its_side_relieves_it_and_is_then_not_replaced(server, ann, device):
    device().join("Bo", "blue")
    assert server.match.now.state.computer == {}
    assert ann.post("/ui/computer/level", json={"side": "blue", "level": "hard"}).status_code == 403
    assert (
        device().join().post("/ui/computer/level", json={"side": "red", "level": "hard"}).status_code == 403
    )
    assert ann.act({"type": "set-computer", "side": "blue", "level": "hard"}).status_code == 403


def test_advice_is_a_legal_move_for_ones_own_unit_and_changes_nothing(server, ann):
    revision = server.match.now.revision
    advice = ann.post("/ui/computer/suggestion", json={"unit": "Ada"}).json
    assert "shot at Bo" in advice["reason"]
    assert ann.post("/ui/computer/suggestion", json={"unit": "Bo"}).status_code == 403
    assert server.match.now.revision == revision
    assert ann.act({"type": "run", "unit": "Ada", "at": advice["at"]}).status_code == 200


def test_a_player_may_tag_its_models_but_not_play_them(ann):
    assert ann.act({"type": "set-tags", "unit": "Bo", "tags": [{"id": 20}]}).status_code == 200
    assert ann.act({"type": "run", "unit": "Bo", "at": [41, 20]}, overrule=True).status_code == 403


def test_it_needs_no_persons_agreement_to_stop(server, ann):
    ann.act({"type": "call-the-battle", "side": "red"})
    assert "agreed to stop" in server.match.now.state.result


def test_forces_are_weighed_in_the_background_one_request_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(evenness, "GAMES", 1)
    with closing(TableServer(tmp_path)) as server:
        host = Device(create_app(server), server).open_as_host()
        host.post("/ui/games", json={"rules": "hex-fleets"})
        assert "two sides" in host.post("/ui/computer/evenness").json["error"]
        host.post("/ui/games", json={"rules": "hex-fleets", "scenario": "demo"})
        assert host.post("/ui/computer/evenness").status_code == 200
        assert "still weighing" in host.post("/ui/computer/evenness").json["error"]
        wait_until(lambda: not server.evenness.view.is_running)
        answer = host.room()["evenness"]
    assert (answer["games"], answer["problem"], answer["favourite"]) == (1, "", "")
    assert [share["side"] for share in answer["shares"]] == ["red", "blue"]


def test_a_campaign_skips_the_sides_that_nobody_plays_until_someone_joins_in(server, device):
    server.switch_to(server.saved_games.create(ready_game(rules_for("deep-space"), "scenarios", "campaign")))
    players = {side: device().join(side.title(), side) for side in ("red", "blue")}
    players["red"].act({"type": "start-battle"})
    for _ in range(3):
        wait_until(lambda: server.match.now.state.turn.side in players)
        side = server.match.now.state.turn.side
        assert players[side].act({"type": "end-turn", "side": side}).status_code == 200
    assert set(server.match.now.state.conceded) == {"green", "yellow"}
    assert device().join("Cy", "green").act({"type": "join-in", "side": "green"}).status_code == 200
    assert server.match.now.state.conceded == ("yellow",)
