"""Files as each format version first wrote them. Every later release must open them, so never edit one.

`samples.py` writes the set of a new format version, which is then checked like the others.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tablecam.play.gamefile import load_game
from tablecam.play.history import replay
from tablecam.play.requests import Request
from tablecam.play.saved_games import SavedGames
from tablecam.play.store import SAVE_FORMAT
from tablecam.play.view import game_view
from tablecam.rules.views import HOST
from tablecam.server.app import create_app
from tablecam.server.encoding import encode
from tablecam.server.setup.parts import EXTENSION
from tablecam.server.table_server import TableServer
from tablecam.vision.lens import Lens
from tablecam.vision.pictures import encode_jpeg
from tablecam.vision.table import Table
from tests.formats.samples import (
    ADDED_SETTINGS,
    CAMERA_KEYS,
    FIRST_SET,
    PICTURES,
    SEAT_ID,
    facts_of,
    sample_sets,
)
from tests.vision.sources import small_table
from tests.vision.sources.fakes import wait_until

each_set = pytest.mark.parametrize("samples", sample_sets(), ids=lambda folder: folder.name)


def expected_of(samples):
    return json.loads((samples / "expected.json").read_text(encoding="utf-8"))


each_save = pytest.mark.parametrize(
    ("samples", "game_id"),
    [
        pytest.param(samples, name, id=f"{samples.name}-{name}")
        for samples in sample_sets()
        for name in expected_of(samples)
    ],
)


@pytest.fixture
def folder(samples, tmp_path):
    return shutil.copytree(samples / "data", tmp_path / "data")


@pytest.fixture
def saved(folder, game_id):
    match = SavedGames(folder / "games").open(game_id)
    with closing(match.store):
        yield match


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


@each_save
def test_a_save_opens_with_its_units_turn_and_log(samples, saved):
    assert facts_of(saved) == expected_of(samples)[saved.now.game_id]
    assert json.loads(encode(game_view(saved.now, HOST)))["revision"] == len(facts_of(saved)["log"])


@each_save
def test_every_stored_value_of_every_moment_is_read_as_it_was_written(saved):
    for revision in range(saved.now.revision + 1):
        stored = saved.store.start()
        replay(stored, saved.store.entries(1, revision))
        assert without_newer_keys(saved.state_at(revision).document(), stored) == stored


@each_save
def test_a_save_can_still_be_redone_and_undone_to_its_start(saved):
    send(saved, "redo")
    assert saved.now.state != saved.state_at(0)
    while saved.now.to_undo:
        send(saved, "undo")
    assert saved.now.state == saved.state_at(0)


@each_set
def test_an_export_imports_as_the_game_that_it_came_from(samples, folder):
    saved_games = SavedGames(folder / "games")
    imported = saved_games.import_file((samples / "export.json").read_bytes(), "export.json")
    original = saved_games.open("hex-fleets")
    with closing(imported.store), closing(original.store):
        assert facts_of(imported) == expected_of(samples)["hex-fleets"]
        assert imported.now.state == original.now.state
        pictures = imported.album.whole_pictures()
        assert pictures == original.album.whole_pictures()
        assert [picture.facts for picture in pictures] == ([] if samples == FIRST_SET else PICTURES)


@each_set
def test_a_data_folder_brings_back_its_game_keys_seats_and_set_up(samples, folder):
    with closing(TableServer(folder)) as server:
        camera_setup = create_app(server).extensions[EXTENSION].setup
        assert (server.match.now.game_id, server.notice, camera_setup.problems) == ("territory", "", [])
        keys, seating, choices = server.keys, server.seats.now, camera_setup.settings
    assert [keys.join, keys.host, keys.signing] == [
        f"sample-{kind}-key-0000" for kind in ("join", "host", "signing")
    ]
    seat = seating.find(SEAT_ID)
    assert (seat.name, seat.sides, seat.chose_in, seating.any_side) == ("Zoë", ("red",), "territory", True)
    assert (choices.step, choices.source, choices.print_scale, choices.address) == (
        "join",
        "",
        0.97,
        "127.0.0.1",
    )
    assert (choices.sheets.paper, choices.sheets.players) == ("letter", 4)
    assert choices.layout.distances == {"0-1": "170", "0-3": "1 m"}
    assert choices.lenses == {"0": Lens.load(samples / "lens.json")}
    if samples != FIRST_SET:
        assert {name: getattr(choices, name) for name in ADDED_SETTINGS} == ADDED_SETTINGS
        assert keys.cameras == CAMERA_KEYS


@each_set
def test_each_game_has_a_good_copy_once_its_folder_was_opened(samples, folder):
    TableServer(folder).close()
    saved_games = SavedGames(folder / "games")
    for game_id, facts in expected_of(samples).items():
        (folder / "games" / f"{game_id}.sqlite").write_bytes(b"")
        restored = saved_games.restore(game_id)
        with closing(restored.store):
            assert facts_of(restored) == facts


@pytest.mark.parametrize(("samples", "game_id"), [(FIRST_SET, "measure-only")])
def test_an_old_save_is_not_touched_until_it_is_played_on(samples, saved):
    path = saved.store.path
    assert path.read_bytes() == (samples / "data/games" / path.name).read_bytes()
    send(saved, "redo")
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (SAVE_FORMAT,)


def test_photos_as_the_first_release_kept_them_place_the_tags(tmp_path):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos/000001.jpg").write_bytes(encode_jpeg(small_table.picture(), 92))
    with closing(TableServer(tmp_path)) as server:
        create_app(server, table=small_table.TABLE)
        wait_until(lambda: server.tracking.table_view.tags)
        places = {tag.id: (tag.x_mm, tag.y_mm) for tag in server.tracking.table_view.tags}
    assert places[14] == pytest.approx((950, 600), abs=3)


@each_set
def test_a_lens_file(samples):
    lens = Lens.load(samples / "lens.json")
    assert (lens.width, lens.height, lens.model) == (1920, 1080, "pinhole")
    assert lens.camera_matrix == ((1400, 0, 959.5), (0, 1402, 539.5), (0, 0, 1))
    assert lens.dist_coeffs == (0.1, -0.2, 0, 0, 0.05)


@pytest.mark.parametrize(
    ("path", "print_scale"),
    [(FIRST_SET / "table.toml", 1), *((samples / "data/table.toml", 0.97) for samples in sample_sets())],
)
def test_a_table_file_as_typed_and_as_the_set_up_wrote_it(path, print_scale):
    table = Table.load(path)
    assert (table.dictionary, table.camera_height, table.print_scale) == ("4X4_100", 1550, print_scale)
    assert table.lens == Lens.load(FIRST_SET / "lens.json")
    corners = [(0, 0), (1700, 0), (1700, 1000), (0, 1000)]
    assert [(anchor.id, anchor.at) for anchor in table.anchors] == list(enumerate(corners))
    assert [(tag.id, tag.size, tag.height) for tag in table.tags] == [(12, 36, 28.8)]


def test_a_game_file_in_toml():
    rules, state = load_game(FIRST_SET / "game.toml")
    vega, rigel = state.units
    assert (rules.id, state.name, state.mm_per_unit) == ("starship-combat", "Duel", 5)
    assert (vega.tags[0].height_mm, vega.tags[0].ahead_mm) == (28.8, 16)
    assert (vega.weapons[0].count, vega.weapons[0].range.limits) == (6, (15, 35, 70))
    assert (rigel.side, rigel.at, rigel.heading, rigel.tags[0].id) == ("blue", (40, 5), 180, 13)


@each_set
def test_a_game_file_in_json_and_a_fleet_saved_from_it(samples):
    rules, state = load_game(FIRST_SET / "game.json")
    vega, rook = state.units
    assert (rules.id, state.terrain[0].kind, state.terrain[0].outline[2]) == (
        "deep-space",
        "asteroid",
        (53, 55),
    )
    assert (vega.speed, rook.kind, rook.civilian, rook.at) == (12, "corvette", True, (24, 10))
    for ship in (vega, *load_game(samples / "fleet.toml")[1].units):
        guns = [(row.kind, row.mount, row.count) for row in ship.weapons]
        assert (ship.name, ship.kind, guns) == ("Vega", "corvette", [("laser", "turret", 4)])
