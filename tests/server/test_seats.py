import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tablecam.play.view import game_view
from tablecam.server.seats import MAX_SEATS, Seat, SeatBook, Seating

DRONE = {"type": "add-units", "side": "red", "units": [{"name": "A", "kind": "drone"}]}


def start(host, rules, scenario):
    assert host.post("/ui/games", json={"rules": rules, "scenario": scenario}).status_code == 200
    return host.server.match.now.game_id


def answer(device, *, agrees):
    (question,) = device.room()["questions"]
    assert device.post(f"/ui/seat/answers/{question['seat']}", json={"agrees": agrees}).status_code == 200
    return question


def seats_of(host):
    return sorted((seat["name"], *seat["sides"]) for seat in host.room()["seats"])


def test_each_game_remembers_its_seats_and_who_may_act_for_any_side(server, host, device):
    campaign = start(host, "deep-space", "campaign")
    ann, bo = device().join("Ann", "red"), device().join("Bo", "blue")
    start(host, "hex-fleets", "demo")
    assert ann.room()["sides"] == []
    ann.sit("Ann", "blue")
    host.post("/ui/seats", json={"any_side": True})

    host.post(f"/ui/games/{campaign}/resume")
    assert (ann.room()["sides"], bo.room()["sides"]) == (["red"], ["blue"])
    assert ann.sit("Ann", "blue").json == {"is_waiting": True}
    assert SeatBook(server.folder / "seats.json").now == server.seats.now


def test_changes_of_side_are_logged_and_cannot_be_forged(host, device):
    start(host, "hex-fleets", "demo")
    ann = device().join("Ann")
    ann.sit("Ann", "Red")
    ann.sit("Ann", "red")
    host.post(f"/ui/seats/{ann.room()['my_seat']['id']}", json={"sides": []})
    log = [(entry["type"], entry["author"], entry["text"]) for entry in ann.get("/api/log").json["entries"]]
    assert log == [("change-seat", "Ann", "Ann plays red."), ("change-seat", "Host", "Ann now watches.")]
    assert ann.act({"type": "change-seat", "player": "Bo", "sides": []}).status_code == 403


def test_a_held_side_takes_its_holders_word_and_nobody_elses(device):
    ann, bo, cem = device().join("Ann", "red"), device().join("Bo", "blue"), device().join()
    assert cem.sit("Cem", "RED").json == {"is_waiting": True}
    assert (cem.room()["sides"], cem.room()["waiting_for"], bo.room()["questions"]) == ([], ["red"], [])
    own_answer = f"/ui/seat/answers/{cem.room()['my_seat']['id']}"
    assert [other.post(own_answer, json={"agrees": True}).status_code for other in (cem, bo)] == [403, 403]
    assert cem.act(DRONE).status_code == 403

    answer(ann, agrees=True)
    assert (cem.room()["sides"], ann.room()["sides"]) == (["red"], ["red"])


def test_two_held_sides_take_both_holders_and_a_refusal_changes_nothing(device):
    ann, bo, cem = device().join("Ann", "red"), device().join("Bo", "blue"), device().join("Cem", "green")
    cem.sit("Cem", "red", "blue")
    answer(ann, agrees=True)
    assert (cem.room()["sides"], cem.room()["waiting_for"]) == (["green"], ["blue"])
    answer(bo, agrees=False)
    assert (cem.room()["sides"], cem.room()["waiting_for"]) == (["green"], [])


@pytest.mark.parametrize("scenario", ["campaign", None])
def test_the_game_masters_side_takes_the_hosts_word(host, device, scenario):
    start(host, "deep-space", scenario)
    ann = device().join()
    assert ann.sit("Ann", "GM").json == {"is_waiting": True}
    answer(host, agrees=True)
    assert ann.room()["sides"] == ["gm"]


def test_a_returning_player_gets_their_seat_back(host, device):
    old_browser, new_browser = device().join("Ann", "red"), device().join()
    new_browser.sit("ann", "red")
    assert answer(host, agrees=True)["is_returning"]
    assert (seats_of(host), old_browser.room()["sides"]) == ([("ann", "red")], [])


def test_a_side_that_was_played_stays_guarded_in_an_imported_game(server, host, device):
    device().join("Ann", "red").act(DRONE)
    host.post("/ui/games/import", data=host.get(f"/ui/games/{server.match.now.game_id}/export").data)
    assert device().join().sit("Bo", "red").json == {"is_waiting": True}


def test_a_choice_made_for_another_game_is_refused(device):
    choice = {"name": "Ann", "sides": ["red"], "game": "the one before"}
    assert device().join().post("/ui/seat", json=choice).status_code == 409


def test_players_follow_their_side_through_a_renaming_and_its_undoing(host, device):
    ann = device().join("Ann", "bleu")
    host.act({"type": "edit-game", "changes": {"sides": ["blue"]}})
    assert ann.room()["sides"] == ["blue"]
    host.act({"type": "undo"})
    assert ann.room()["sides"] == ["bleu"]


def test_a_watcher_is_listed_and_may_send_no_photo(host, device):
    watcher = device().join("Wim")
    assert seats_of(host) == [("Wim",)]
    assert watcher.post("/ui/photo", data=b"any").status_code == 403


def test_a_crowd_of_watchers_pushes_out_no_player():
    seating = Seating().with_seat(Seat(id="ann", name="Ann").holding("game", ("red",)))
    for number in range(MAX_SEATS + 1):
        seating = seating.with_seat(Seat(id=f"{number}", name="Wim").holding("game", ()))
    assert (len(seating.seats), seating.holders("game", "red")[0].name) == (MAX_SEATS, "Ann")


@pytest.mark.parametrize("error_s", [-60, -20 * 365 * 86400, 2 * 365 * 86400])
def test_a_change_of_the_clock_shuts_nobody_out(host, device, monkeypatch, error_s):
    ann, true_time = device().join("Ann", "red"), time.time
    monkeypatch.setattr(time, "time", lambda: true_time() + error_s)
    assert (ann.act(DRONE).status_code, host.get("/ui/games").status_code) == (200, 200)


def test_one_seats_slow_view_holds_up_no_other(device, monkeypatch):
    ann, bo = device().join("Ann", "red"), device().join("Bo", "blue")
    has_begun, may_finish = threading.Event(), threading.Event()

    def slow_for_red(now, viewer):
        if "red" in viewer.sides:
            has_begun.set()
            may_finish.wait()
        return game_view(now, viewer)

    monkeypatch.setattr("tablecam.server.stream_cache.game_view", slow_for_red)
    with ThreadPoolExecutor() as phones:
        phones.submit(ann.room)
        try:
            assert has_begun.wait(60)
            assert phones.submit(bo.room).result(60)["sides"] == ["blue"]
            assert phones.submit(bo.get, "/api/state").result(60).status_code == 200
        finally:
            may_finish.set()
