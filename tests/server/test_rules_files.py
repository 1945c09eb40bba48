import json
from contextlib import closing

import pytest

from tablecam.server.table_server import TableServer
from tests.skirmish.games import CORE, rules_text, trooper


def start(host, text=CORE, how="empty-table"):
    assert host.post("/ui/rules/start", json={"text": text, "start": how}).status_code == 200


@pytest.mark.parametrize("route", ["read", "check", "start"])
def test_only_the_host_sends_rules_and_not_too_much(device, host, route):
    player = device().join("Ann")
    assert player.post(f"/ui/rules/{route}", json={"text": CORE}).status_code == 403
    assert host.post(f"/ui/rules/{route}", data=b" " * 1_000_001).status_code == 413


def test_only_the_host_changes_the_rules_and_undo_brings_them_back(device, host, server):
    start(host)
    change = {"type": "change-rules", "text": CORE.replace("Skirmish", "Second edition")}
    assert device().join("Ann", "red").act(change).status_code == 403
    assert host.act(change).status_code == 200
    assert server.match.now.rules.title == "Second edition"
    host.act({"type": "undo"})
    assert server.match.now.rules.title == "Skirmish"


def test_a_file_with_mistakes_still_reaches_the_editor(host):
    typed = CORE.replace("wounds", "wonds")
    text = host.post("/ui/rules/read", data=typed.replace("\n", "\r\n").encode("utf-16")).json["text"]
    assert text == typed
    assert [each["line"] for each in host.post("/ui/rules/check", json={"text": text}).json["mistakes"]] == [
        6
    ]


def test_ready_forces_are_laid_out_as_a_quick_battle(host, server):
    start(host, how="ready-forces")
    state = server.match.now.state
    assert state.is_laying_out
    assert [len(state.units_of(side)) for side in ("red", "blue")] == [4, 4]


@pytest.mark.parametrize("route", ["/ui/games/import", "/ui/fleets"])
def test_an_uploaded_game_file_never_reads_the_disk(host, server, tmp_path, route):
    (tmp_path / "secret.toml").write_text(CORE.replace("Skirmish", "Secret"))
    upload = json.dumps({"rules": str(tmp_path / "secret.toml"), "units": [trooper("A", "red", [1, 1])]})
    assert "needs the rules file secret.toml" in host.post(route, data=upload).json["error"]
    start(host)
    assert host.post(route, data=upload).status_code == 200
    assert server.match.now.state.rules_text == CORE


def test_nor_does_an_uploaded_export(host, tmp_path):
    (tmp_path / "secret.toml").write_text(CORE)
    export = json.dumps({"start": {"rules": str(tmp_path / "secret.toml")}, "entries": []})
    assert "There are no rules called" in host.post("/ui/games/import", data=export).json["error"]


def test_a_saved_fleet_holds_its_rules_and_outlives_a_change_to_them(host):
    start(host, CORE + '# a "quoted" """ back\\slash \\\n')
    host.act({"type": "add-units", "side": "red", "units": [{"name": "Ann", "profile": "trooper"}]})
    fleet = host.get("/ui/fleet.toml?side=red").data
    start(host, rules_text())
    assert [unit["name"] for unit in host.post("/ui/fleets", data=fleet).json["units"]] == ["Ann"]


def test_a_game_opens_exports_and_imports_when_its_file_has_changed_or_gone(tmp_path):
    def resumed(rules_id):
        with closing(TableServer(tmp_path / "data", rules_id=rules_id)) as server:
            now = server.match.now
            server.import_game(server.saved_games.export(now.game_id), "export.json")
            assert server.match.now.state == now.state
            imported = server.match.now.game_id
            server.resume_game(now.game_id)
            server.delete_game(imported)
            return now.game_id, now.rules.title

    file = tmp_path / "mine.toml"
    file.write_text(CORE)
    first = resumed(str(file))
    assert resumed(str(file)) == first
    file.write_text(CORE.replace("Skirmish", "Second edition"))
    assert resumed(None) == first
    second = resumed(str(file))
    file.unlink()
    assert resumed(None) == second
    assert (first[1], second[1]) == ("Skirmish", "Second edition")
