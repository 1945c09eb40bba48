"""Files as each format version first wrote them. Every later release must open them, so never edit one.

A new format version gets a new folder of samples beside `v1/`.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tablecam.play.gamefile import load_game
from tablecam.play.history import replay
from tablecam.play.requests import Request
from tablecam.play.saved_games import SavedGames
from tablecam.play.view import game_view
from tablecam.rules.views import HOST
from tablecam.server.app import create_app
from tablecam.server.encoding import encode
from tablecam.server.setup.camera_setup import EXTENSION
from tablecam.server.table_server import TableServer
from tablecam.vision.lens import Lens
from tablecam.vision.table import Table

SAMPLES = Path(__file__).parent / "v1"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLES / "data", tmp_path / "data")


@pytest.fixture(params=EXPECTED)
def saved(request, folder):
    game = SavedGames(folder / "games").open(request.param)
    with closing(game.store):
        yield game


def facts_of(game):
    state, entries = game.now.state, list(game.store.entries())
    facts = {
        "rules": game.rules.id,
        "name": state.name,
        "turn": [state.turn.round, state.turn.phase, state.turn.side],
        "units": [[u.name, u.side, u.at, u.heading, [tag.id for tag in u.tags]] for u in state.units],
        "log": [entry.lines_for(HOST) for entry in entries],
        "rolls": [roll.result for entry in entries for roll in entry.rolls],
    }
    return json.loads(json.dumps(facts))


def without_newer_keys(opened, stored):
    if isinstance(opened, dict) and isinstance(stored, dict):
        return {key: without_newer_keys(opened[key], stored[key]) for key in opened.keys() & stored.keys()}
    if isinstance(opened, list) and isinstance(stored, list) and len(opened) == len(stored):
        return list(map(without_newer_keys, opened, stored))
    return opened


def send(game, kind):
    revision = game.now.revision
    game.submit(
        Request(revision=revision, request_id=f"later-{revision}", action={"type": kind}), HOST, "Host"
    )


def test_a_save_opens_with_its_units_turn_and_log(saved):
    assert facts_of(saved) == EXPECTED[saved.now.game_id]
    assert json.loads(encode(game_view(saved.now, HOST)))["revision"] == len(facts_of(saved)["log"])


def test_every_stored_value_of_every_moment_is_read_as_it_was_written(saved):
    for revision in range(saved.now.revision + 1):
        stored = saved.store.start()
        replay(stored, saved.store.entries(1, revision))
        assert without_newer_keys(saved.state_at(revision).document(), stored) == stored


def test_a_save_can_still_be_redone_and_undone_to_its_start(saved):
    send(saved, "redo")
    assert saved.now.state != saved.state_at(0)
    while saved.now.to_undo:
        send(saved, "undo")
    assert saved.now.state == saved.state_at(0)


def test_an_export_imports_as_the_game_that_it_came_from(folder):
    saved_games = SavedGames(folder / "games")
    imported = saved_games.import_file((SAMPLES / "export.json").read_bytes(), "export.json")
    original = saved_games.open("hex-fleets")
    with closing(imported.store), closing(original.store):
        assert facts_of(imported) == EXPECTED["hex-fleets"]
        assert imported.now.state == original.now.state


def test_a_data_folder_brings_back_its_game_keys_seats_and_set_up(folder):
    with closing(TableServer(folder)) as server:
        camera_setup = create_app(server).extensions[EXTENSION]
        assert (server.match.now.game_id, server.notice, camera_setup.problems) == ("territory", "", [])
        keys, seating, choices = server.keys, server.seats.now, camera_setup.choices
    assert [keys.join, keys.host, keys.signing] == [
        f"sample-{kind}-key-0000" for kind in ("join", "host", "signing")
    ]
    seat = seating.find("0123456789abcdef")
    assert (seat.name, seat.sides, seat.chose_in, seating.any_side) == ("Zoë", ("red",), "territory", True)
    assert (choices.step, choices.source, choices.print_scale, choices.address) == (
        "join",
        "",
        0.97,
        "127.0.0.1",
    )
    assert (choices.sheets.paper, choices.sheets.players) == ("letter", 4)
    assert choices.layout.distances == {"0-1": "170", "0-3": "1 m"}
    assert choices.lenses == {"0": Lens.load(SAMPLES / "lens.json")}


def test_a_lens_file():
    lens = Lens.load(SAMPLES / "lens.json")
    assert (lens.width, lens.height, lens.model) == (1920, 1080, "pinhole")
    assert lens.camera_matrix == ((1400, 0, 959.5), (0, 1402, 539.5), (0, 0, 1))
    assert lens.dist_coeffs == (0.1, -0.2, 0, 0, 0.05)


@pytest.mark.parametrize(("name", "print_scale"), [("table.toml", 1), ("data/table.toml", 0.97)])
def test_a_table_file_as_typed_and_as_the_set_up_wrote_it(name, print_scale):
    table = Table.load(SAMPLES / name)
    assert (table.dictionary, table.camera_height, table.print_scale) == ("4X4_100", 1550, print_scale)
    assert table.lens == Lens.load(SAMPLES / "lens.json")
    corners = [(0, 0), (1700, 0), (1700, 1000), (0, 1000)]
    assert [(anchor.id, anchor.at) for anchor in table.anchors] == list(enumerate(corners))
    assert [(tag.id, tag.size, tag.height) for tag in table.tags] == [(12, 36, 28.8)]


def test_a_game_file_in_toml():
    rules, state = load_game(SAMPLES / "game.toml")
    vega, rigel = state.units
    assert (rules.id, state.name, state.mm_per_unit) == ("starship-combat", "Duel", 5)
    assert (vega.tags[0].height_mm, vega.tags[0].ahead_mm) == (28.8, 16)
    assert (vega.weapons[0].count, vega.weapons[0].range.limits) == (6, (15, 35, 70))
    assert (rigel.side, rigel.at, rigel.heading, rigel.tags[0].id) == ("blue", (40, 5), 180, 13)


def test_a_game_file_in_json_and_a_fleet_saved_from_it():
    rules, state = load_game(SAMPLES / "game.json")
    vega, rook = state.units
    assert (rules.id, state.terrain[0].kind, state.terrain[0].outline[2]) == (
        "deep-space",
        "asteroid",
        (53, 55),
    )
    assert (vega.speed, rook.kind, rook.civilian, rook.at) == (12, "corvette", True, (24, 10))
    for ship in (vega, *load_game(SAMPLES / "fleet.toml")[1].units):
        guns = [(row.kind, row.mount, row.count) for row in ship.weapons]
        assert (ship.name, ship.kind, guns) == ("Vega", "corvette", [("laser", "turret", 4)])
