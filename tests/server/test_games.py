from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tablecam.errors import TablecamError
from tablecam.server.app import create_app
from tablecam.server.table_server import TableServer
from tests.server.hosting import Device

FLEET = b'rules = "deep-space"\n[[units]]\nname = "Vega"\nkind = "corvette"\ntag = 12\n'


def test_games_start_export_import_resume_and_go(server, host):
    first = server.match.now.game_id
    host.act({"type": "note", "text": "In the first game"})
    host.post("/ui/games", json={"rules": "hex-fleets", "scenario": "demo", "name": "Second"})
    second = server.match.now.game_id
    assert (server.match.now.rules.id, server.match.now.state.name) == ("hex-fleets", "Second")
    assert host.act({"type": "note", "text": "Too late"}, game=first).status_code == 409

    host.post("/ui/games/import", data=host.get(f"/ui/games/{first}/export").data)
    assert server.match.now.last.lines[0].text == "In the first game"
    host.post(f"/ui/games/{second}/resume")
    assert "is open" in host.post(f"/ui/games/{second}/delete").json["error"]
    host.post(f"/ui/games/{first}/delete")
    saved = {game["id"] for game in host.get("/ui/games").json["saved"]}
    assert (len(saved), first in saved, server.match.now.game_id) == (2, False, second)


def test_a_double_tap_on_resume_opens_the_game_once(server, host, monkeypatch):
    first, opened, open_game = server.match.now.game_id, [], server.saved_games.open
    host.post("/ui/games", json={"rules": "measure-only"})
    monkeypatch.setattr(
        server.saved_games, "open", lambda game_id: opened.append(game_id) or open_game(game_id)
    )
    with ThreadPoolExecutor(4) as taps:
        list(taps.map(server.resume_game, [first] * 4))
    assert opened == [first]


def test_a_stored_action_is_acknowledged_even_if_the_table_cannot_follow(server, host, monkeypatch, caplog):
    monkeypatch.setattr(server.tracking, "set_tags", lambda _: 1 / 0)
    assert host.act({"type": "note", "text": "Stored"}).json["revision"] == 1
    assert "ZeroDivisionError" in caplog.text


def test_a_fleet_loads_saves_and_prints(device):
    ann = device().join("Ann", "red")
    units = ann.post("/ui/fleets?name=mine.toml", data=FLEET).json["units"]
    assert ann.act({"type": "add-units", "side": "red", "units": units}).status_code == 200
    assert ann.post("/ui/fleets", data=ann.get("/ui/fleet.toml?side=red").data).json["units"] == units
    assert ann.get("/ui/print/fleet.pdf?side=red").data.startswith(b"%PDF")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FLEET.replace(b"corvette", b"corvete"), "Did you mean 'corvette'"),
        (b'rules = "territory"', "but this game is"),
        (b'rules = "deep-space"', "has no units"),
        (b"\x89PNG\0", "not a text file"),
    ],
)
def test_a_broken_fleet_file_is_named_with_its_cause(host, content, cause):
    error = host.post("/ui/fleets?name=mine.toml", data=content).json["error"]
    assert error.startswith("mine.toml")
    assert cause in error


def test_keys_seats_and_the_game_survive_a_restart(tmp_path):
    with closing(TableServer(tmp_path)) as server:
        ann, keys = Device(create_app(server), server).join("Ann", "red"), server.keys
    with closing(TableServer(tmp_path)) as server:
        ann.server, ann.client.application = server, create_app(server)
        entry = ann.act({"type": "add-units", "side": "red", "units": [{"name": "A", "kind": "drone"}]}).json
        assert (server.keys, entry["author"], entry["revision"]) == (keys, "Ann", 2)


def test_a_second_tablecam_on_one_folder_is_refused(server):
    with pytest.raises(TablecamError, match="Another tablecam is using"):
        TableServer(server.folder)


def test_a_folder_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TablecamError, match=r"Cannot use .*file.*--data"):
        TableServer(tmp_path / "file" / "data")


def test_a_damaged_save_is_reported_at_the_start_kept_and_restored_with_its_seats(tmp_path):
    with closing(TableServer(tmp_path)) as server:
        ann, save = Device(create_app(server), server).join("Ann", "red"), server.match.store.path
    save.write_bytes(b"junk" * 2000)
    with closing(TableServer(tmp_path)) as server:
        ann.server, ann.client.application = server, create_app(server)
        host = Device(ann.client.application, server).open_as_host()
        assert f"{save.name} is damaged" in server.notice
        assert (host.room()["offers_a_copy"], server.match.now.revision) == (True, 0)
        host.post(f"/ui/games/{save.stem}/restore")
        assert (host.room()["notice"], server.match.now.revision, ann.room()["sides"]) == ("", 1, ["red"])
    assert save.read_bytes() == b"junk" * 2000


@pytest.mark.parametrize(("tag", "cause"), [(2, "one of the table's anchors"), (110, "end at 99")])
def test_a_tag_that_could_never_be_tracked_is_refused_but_an_old_game_with_one_plays_on(
    server, host, tag, cause
):
    scenario = FLEET.replace(b"12", b"%d" % tag)
    assert cause in host.post("/ui/games/import", data=scenario).json["error"]
    units = host.post("/ui/fleets", data=scenario).json["units"]
    assert cause in host.act({"type": "add-units", "side": "red", "units": units}).json["error"]

    server.switch_to(server.saved_games.import_file(scenario, "as an older release let it in"))
    assert host.act({"type": "place", "unit": "Vega", "at": [5, 5]}).status_code == 200
