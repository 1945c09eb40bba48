import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from tablecam.errors import InputError
from tablecam.play.store import StorageError, UnreadableSaveError, file_uri

PLACE = {"type": "place", "unit": "Vega", "at": [5, 0]}
NOTE = {"type": "note", "text": "Go on"}


def tamper(path, statement):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)


DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "its last 100 bytes lost": lambda path: path.write_bytes(path.read_bytes().rstrip(b"\0")[:-100]),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"not a database" * 1000),
    "a changed digit": lambda path: path.write_bytes(path.read_bytes().replace(b"[5,0]", b"[6,0]")),
    "a lost entry": lambda path: tamper(path, "DELETE FROM entries WHERE revision = 1"),
    "a lost start": lambda path: tamper(path, "DELETE FROM game"),
}


@pytest.mark.parametrize("harm", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_save_is_reported_left_alone_and_restored_from_its_copy(saved_games, duel, submit, harm):
    submit(duel, PLACE)
    submit(duel, {"type": "note", "text": "Go on"})
    log = list(duel.store.entries())
    duel.store.close()
    harm(duel.store.path)
    content = duel.store.path.read_bytes()
    with pytest.raises(UnreadableSaveError, match=f"{duel.store.path.name} is damaged"):
        saved_games.open(duel.now.game_id)
    listed = [(saved.id, saved.can_be_restored, saved.entries) for saved in saved_games.games()]
    assert listed == [(duel.now.game_id, True, 2)]
    restored = saved_games.restore(duel.now.game_id)
    assert (restored.now.state, list(restored.store.entries())) == (duel.now.state, log)
    assert duel.store.path.read_bytes() == content


def test_a_save_from_a_newer_version_is_refused_by_name(saved_games, duel):
    tamper(duel.store.path, "PRAGMA user_version = 99")
    with pytest.raises(UnreadableSaveError, match=f"{duel.store.path.name} has format 99, from a newer"):
        saved_games.open(duel.now.game_id)
    (listed,) = saved_games.games()
    assert "newer" in listed.problem
    assert not listed.can_be_restored


@pytest.mark.parametrize(("table", "column"), [("game", "start"), ("entries", "entry")])
def test_a_save_with_a_field_from_a_newer_release_is_not_called_damaged(
    saved_games, duel, submit, table, column
):
    submit(duel, PLACE)
    with closing(sqlite3.connect(duel.store.path)) as database, database:
        (text,) = database.execute(f"SELECT {column} FROM {table}").fetchone()
        text = json.dumps({**json.loads(text), "weather": "fog"})
        database.execute(f"UPDATE {table} SET {column} = ?, crc = ?", (text, zlib.crc32(text.encode())))
    with pytest.raises(
        UnreadableSaveError, match=f"{duel.store.path.name} seems to be from a newer.*weather"
    ):
        saved_games.open(duel.now.game_id)


def test_a_save_that_another_program_holds_is_not_called_damaged(saved_games, duel, monkeypatch):
    monkeypatch.setattr("tablecam.play.store._LOCK_WAIT_S", 0)
    with closing(sqlite3.connect(duel.store.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(UnreadableSaveError, match=r"cannot be read just now.*Close any other program"):
            saved_games.open(duel.now.game_id)


def test_a_backup_put_back_in_mid_game_is_not_spoilt(saved_games, duel, submit):
    submit(duel, PLACE)
    tamper(duel.store.path, "DELETE FROM entries")
    with pytest.raises(StorageError, match="Restart tablecam"):
        submit(duel, {"type": "note", "text": "Go on"})
    assert saved_games.open(duel.now.game_id).now.revision == 0


def test_a_reader_may_finish_after_its_game_was_closed(duel, submit):
    submit(duel, PLACE)
    duel.store.close()
    assert duel.state_at(0).unit("Vega").at == (10, 10)


def test_stray_files_and_a_spoilt_bookmark_do_not_hide_the_game(saved_games, duel):
    (saved_games.folder / "folder.sqlite").mkdir()
    (saved_games.folder / f"._{duel.store.path.name}").write_bytes(b"macOS")
    (saved_games.folder / "current.txt").write_bytes(b"\xff\0")
    assert [saved_games.current_id] == [saved.id for saved in saved_games.games()] == [duel.now.game_id]


# SQLite's own switches give the errors of a full disk and a read-only one, even to root.
@pytest.mark.parametrize(
    ("fault", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "readonly")]
)
def test_a_disk_that_takes_no_write_refuses_the_action_and_keeps_the_game(
    saved_games, duel, submit, fault, cause
):
    start = duel.now.state
    long_move = {"type": "batch", "actions": [PLACE] * 200}
    duel.store._database.execute(f"PRAGMA {fault}")
    with pytest.raises(StorageError, match=f"{cause}.*nothing was changed"):
        submit(duel, long_move)
    assert (duel.now.state, duel.now.revision) == (start, 0)
    # The next try connects afresh, which here stands for the cure.
    submit(duel, long_move)
    assert saved_games.open(duel.now.game_id).now.state == duel.now.state != start


def test_an_export_imports_as_a_new_game_with_its_whole_log(saved_games, duel, submit):
    start = duel.now.state
    submit(duel, PLACE)
    copy = saved_games.import_file(saved_games.export(duel.now.game_id), "export.json")
    assert copy.now.game_id != duel.now.game_id
    assert (copy.now.state, list(copy.store.entries())) == (duel.now.state, list(duel.store.entries()))
    submit(copy, {"type": "undo"}, request_id="another")
    assert copy.now.state == start


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda export: export.update(format=99), "format 99, from a newer"),
        (lambda export: export["entries"][0].update(revision=5), "entry 1 is missing"),
        (lambda export: export["entries"][0].update(undoes=1), "out of order"),
        (lambda export: export["entries"][0]["changes"][0].update(before="?"), "does not fit"),
        (lambda export: export["entries"][0]["changes"].append({}), "does not fit"),
        (lambda export: export["entries"][0].pop("author"), "damaged"),
        (lambda export: export["entries"][0].update(mood="grim"), "newer tablecam .entries > 0 > mood"),
        (lambda export: export.pop("entries"), "damaged"),
        (lambda export: export["start"].pop("rules"), "names no rules"),
        (lambda export: export["start"].update(rules="chess"), "no rules called 'chess'"),
    ],
)
def test_a_spoilt_export_is_refused_and_stores_nothing(saved_games, duel, submit, spoil, message):
    submit(duel, PLACE)
    export = json.loads(saved_games.export(duel.now.game_id))
    spoil(export)
    with pytest.raises(InputError, match=f"export.json.*{message}"):
        saved_games.import_file(json.dumps(export).encode(), "export.json")
    assert len(saved_games.games()) == 1


def test_a_game_file_imports_as_a_game(saved_games):
    game = saved_games.import_file(
        b'rules = "deep-space"\n[[units]]\nname = "Vega"\nkind = "drone"', "mine.toml"
    )
    assert [unit.name for unit in game.now.state.units] == ["Vega"]


def test_a_deleted_game_can_be_rescued(saved_games, duel):
    duel.store.close()
    saved_games.delete(duel.now.game_id)
    assert saved_games.games() == []
    assert (saved_games.folder / "deleted" / duel.store.path.name).is_file()


@pytest.mark.parametrize("game_id", ["../games/{}", "é" * 199, "\0"])
def test_only_a_listed_id_names_a_game(saved_games, duel, game_id):
    with pytest.raises(InputError, match="no saved game"):
        saved_games.open(game_id.format(duel.now.game_id))


def copy_of(game):
    return game.store.path.parent / "copies" / f"{game.now.game_id}.txt"


def test_a_copy_that_is_cut_short_gives_what_came_before_and_is_mended_by_the_next_action(
    saved_games, duel, submit
):
    for _ in range(3):
        submit(duel, NOTE)
    copy_of(duel).write_bytes(copy_of(duel).read_bytes()[:-100])
    assert saved_games.restore(duel.now.game_id).now.revision == 2
    submit(duel, NOTE)
    assert saved_games.restore(duel.now.game_id).now.revision == 4


def test_a_copy_stops_growing_at_its_limit(saved_games, duel, submit, monkeypatch):
    submit(duel, NOTE)
    limit = copy_of(duel).stat().st_size + 10
    monkeypatch.setattr("tablecam.play.last_good_copy.MAX_COPY_BYTES", limit)
    submit(duel, NOTE)
    saved_games.open(duel.now.game_id)
    assert copy_of(duel).stat().st_size <= limit
    assert saved_games.restore(duel.now.game_id).now.revision == 1


def test_a_game_goes_on_when_no_copy_can_be_kept(saved_games, duel, submit):
    copy_of(duel).unlink()
    copy_of(duel).mkdir()
    assert submit(duel, NOTE).revision == 1
    with pytest.raises(InputError, match="no good copy"):
        saved_games.restore(duel.now.game_id)


def test_a_save_whose_turn_is_misspelt_still_opens_and_imports(saved_games, duel):
    odd = duel.now.state.but(turn=duel.now.state.turn.but(phase="batle", side="Red"))
    game_id = saved_games.create(odd).now.game_id
    assert saved_games.open(game_id).now.state == odd
    assert saved_games.import_file(saved_games.export(game_id), "export.json").now.state == odd


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\club\a.sqlite"), "file:////nas/club/a.sqlite"),
        (PureWindowsPath(r"C:\Zoë #1\a.sqlite"), "file:///C:/Zo%C3%AB%20%231/a.sqlite"),
        (PurePosixPath("/data/50%?/a.sqlite"), "file:///data/50%25%3F/a.sqlite"),
    ],
)
def test_sqlite_is_given_a_uri_with_no_host(path, uri):
    assert file_uri(path) == uri
