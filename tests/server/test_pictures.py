"""Keeping the table's pictures, close-ups, and asking for the report."""

import io
import json
import shutil
import threading
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from tablecam.play import album
from tablecam.server import photographer, reporter
from tablecam.vision.live.table_view import TableView
from tablecam.vision.live.top_down import Bounds, TablePicture
from tablecam.vision.observation import TrackedTag
from tests.report.battles import duel, jpeg, shot
from tests.vision.sources.fakes import wait_until


class Camera:
    """Shows a plain table of one shade, with every model in its place."""

    def __init__(self, server, monkeypatch):
        self._server = server
        self.show(0)
        tracking = type(server.tracking)
        monkeypatch.setattr(tracking, "table_picture", property(lambda _: self.picture))
        view = property(lambda _: self.view, lambda *_: None)
        monkeypatch.setattr(tracking, "table_view", view, raising=False)

    def show(self, shade, *, has_a_hand_over_it=False):
        state = self._server.match.now.state
        tags = [
            TrackedTag(u.tags[0].id, *state.table_from_game(u.pose).at, u.heading, 1) for u in state.units
        ]
        tags[0] = replace(tags[0], seen=not has_a_hand_over_it)
        self.picture = TablePicture(lambda: np.full((100, 160, 3), shade, np.uint8), None)
        self.view = TableView(tuple(tags), status="", live=True, bounds_mm=Bounds(0, 0, 1600, 1000))


@pytest.fixture
def path(server, host):
    """Opens the duel, and gives the address of its pictures. A first note forgoes the opening picture."""
    match = server.saved_games.create(duel())
    server.match.store.close()
    server.match = match
    assert host.act({"type": "note", "text": "Ready"}).status_code == 200
    return f"/ui/pictures/{match.now.game_id}"


@pytest.fixture
def camera(server, path, monkeypatch):
    return Camera(server, monkeypatch)


def end_turn(host):
    answer = host.act({"type": "end-turn", "side": host.server.match.now.state.turn.side}, overrule=True)
    assert answer.status_code == 200
    host.server.photographer.catch_up()
    return answer.json["revision"]


def kept(server):
    server.photographer.catch_up()
    return [(picture.facts.revision, picture.facts.occasion) for picture in server.match.album.pictures()]


def shade_at(host, path, revision):
    table = host.get(f"{path}/at/{revision}").json["table"]
    return table and Image.open(io.BytesIO(host.get(table["url"]).data)).getpixel((0, 0))[0]


def test_the_table_is_kept_at_each_turns_end_each_loss_and_the_ending(server, host, camera):
    for target, destroys in (("r", False), ("r", True)):
        action, envelope = shot("v", target, destroys=destroys)
        assert host.act(action, **envelope).status_code == 200
        end_turn(host), end_turn(host)
    action, envelope = shot("v", "k", destroys=True)
    host.act(action, **envelope)
    assert kept(server) == [(3, "turn"), (4, "round"), (5, "loss"), (6, "turn"), (7, "round"), (8, "end")]


def test_stepping_back_shows_the_picture_of_that_time_but_none_that_was_undone(host, path, camera):
    for shade in (40, 80):
        camera.show(shade)
        last = end_turn(host)
    assert [shade_at(host, path, revision) for revision in (1, 2, last)] == [None, 40, 80]
    host.act({"type": "undo"})
    assert shade_at(host, path, last) == 40
    host.act({"type": "redo"})
    assert shade_at(host, path, last) == 80


def test_a_picture_with_a_hand_in_it_is_taken_again(server, host, path, camera, monkeypatch):
    monkeypatch.setattr(photographer, "_LOOK_AGAIN_S", 0.01)
    camera.show(40, has_a_hand_over_it=True)
    revision = end_turn(host)
    (first,) = server.match.album.pictures()
    camera.show(80)
    wait_until(lambda: first not in server.match.album.pictures())
    assert (kept(server), shade_at(host, path, revision)) == ([(revision, "turn")], 80)


def test_an_action_neither_waits_for_a_picture_nor_fails_with_one(server, host, camera):
    drawing = threading.Event()
    camera.picture = TablePicture(lambda: drawing.wait() and 1 / 0, None)
    assert host.act({"type": "end-turn", "side": "red"}, overrule=True).status_code == 200
    drawing.set()
    camera.show(40)
    end_turn(host)
    assert kept(server) == [(3, "round")]


def test_a_damaged_album_or_a_full_disk_costs_only_pictures(server, host, path, camera, monkeypatch):
    server.match.album.path.write_bytes(b"not a database" * 100)
    end_turn(host)
    assert "if that file is damaged, delete it" in host.post(f"{path}/close-ups", data=jpeg()).json["error"]
    assert host.get(f"/ui/games/{server.match.now.game_id}/export").status_code == 200
    server.match.album.path.unlink()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    end_turn(host)
    assert (host.post(f"{path}/close-ups", data=jpeg()).status_code, kept(server)) == (507, [])


def test_a_full_album_drops_turns_before_rounds_and_never_a_close_up(server, host, path, camera, monkeypatch):
    monkeypatch.setattr(album, "BUDGET_BYTES", int(7.5 * len(camera.picture.jpeg())))
    host.post(f"{path}/close-ups", data=jpeg("black"))
    for _ in range(8):
        end_turn(host)
    assert kept(server) == [
        (1, "close-up"), (2, "turn"), (3, "round"), (5, "round"), (7, "round"), (8, "turn"), (9, "round")
    ]  # fmt: skip


def test_pictures_turned_off_stay_off_and_can_be_deleted(server, host, path, camera):
    end_turn(host)
    host.post(f"{path}/switch", json={"is_on": False})
    end_turn(host)
    assert "turned off" in host.post(f"{path}/close-ups", data=jpeg()).json["error"]
    assert kept(server) == [(2, "turn")]
    host.post(f"{path}/remove-all")
    assert b"JFIF" not in server.match.album.path.read_bytes()
    host.post("/ui/games", json={"rules": "deep-space"})
    assert not server.match.album.is_on


def test_a_close_up_is_turned_upright_made_small_and_loses_its_location(device, path):
    exif = Image.Exif()
    exif[0x0112] = 6  # Taken with the phone upright.
    exif.get_ifd(0x8825).update({1: "N", 2: (51.0, 30.0, 0.0)})
    photo = io.BytesIO()
    Image.effect_noise((2000, 1500), 90).save(photo, "JPEG", exif=exif)
    ann = device().join("Ann", "red")
    content = ann.get(ann.post(f"{path}/close-ups", data=photo.getvalue()).json["url"]).data
    stored = Image.open(io.BytesIO(content))
    assert stored.width < stored.height <= 1600
    assert (len(content) <= album.MAX_CLOSE_UP_BYTES, dict(stored.getexif())) == (True, {})


def test_a_close_up_is_its_owners_and_the_hosts_to_change(device, host, path):
    ann, bob, watcher = device().join("Ann", "red"), device().join("Bob", "blue"), device().join("Cy")
    assert watcher.post(f"{path}/close-ups", data=jpeg()).status_code == 403
    close_up = f"{path}/{ann.post(f'{path}/close-ups', data=jpeg()).json['id']}"
    answers = [who.post(f"{close_up}/caption", json={"caption": "Boom"}) for who in (bob, ann, host)]
    assert [answer.status_code for answer in answers] == [403, 200, 200]
    (shown,) = watcher.get(path).json["close_ups"]
    assert (shown["caption"], shown["author"], shown["may_change"]) == ("Boom", "Ann", False)
    assert [who.post(f"{close_up}/remove").status_code for who in (bob, ann, ann)] == [403, 200, 400]
    assert ann.get(shown["url"]).status_code == 404


def test_close_ups_have_limits(host, path, monkeypatch):
    monkeypatch.setattr(album, "MAX_CLOSE_UPS", 1)
    assert "not a picture" in host.post(f"{path}/close-ups", data=b"hello").json["error"]
    too_long = {"CONTENT_LENGTH": "50000001"}
    assert host.post(f"{path}/close-ups", data=b"x", environ_overrides=too_long).status_code == 413
    assert host.post("/ui/pictures/another-game/close-ups", data=jpeg()).status_code == 409
    added = host.post(f"{path}/close-ups", data=jpeg()).json["id"]
    assert "at most 1 close-ups" in host.post(f"{path}/close-ups", data=jpeg()).json["error"]
    assert host.post(f"{path}/{added}/caption", json={"caption": "x" * 301}).status_code == 400


def test_pictures_go_with_an_export_a_restored_copy_and_a_deleted_game(server, host, path, camera):
    end_turn(host)
    host.post(f"{path}/close-ups", data=jpeg())
    game_id, pictures = server.match.now.game_id, server.match.album.whole_pictures()
    export = host.get(f"/ui/games/{game_id}/export").data
    for route, body in (("import", export), (f"{game_id}/restore", None)):
        assert host.post(f"/ui/games/{route}", data=body).status_code == 200
        assert (server.match.now.game_id != game_id, len(pictures)) == (True, 2)
        assert server.match.album.whole_pictures() == pictures
    host.post(f"/ui/games/{game_id}/delete")
    assert (server.saved_games.folder / "deleted" / f"{game_id}.album").exists()

    tampered = json.loads(export)
    tampered["pictures"][0]["jpeg"] = "PHN2Zz4="
    assert "not a jpeg" in host.post("/ui/games/import", json=tampered).json["error"]


def test_a_watcher_gets_the_report_while_the_game_is_locked_and_others_share_it(
    server, device, path, monkeypatch
):
    watcher, answers = device().join("Cy"), []
    with server.changing:
        asking = threading.Thread(target=lambda: answers.append(watcher.get("/report")))
        asking.start()
        asking.join()
    assert "<h1>Duel</h1>" in answers[0].text
    assert 'href="/report.zip"' in answers[0].text
    assert "default-src 'none'" in answers[0].headers["Content-Security-Policy"]

    monkeypatch.setattr(reporter.Reporter, "_make", None)
    saved = watcher.get("/report.html")
    assert saved.headers["Content-Disposition"] == "attachment; filename=Duel.html"
    assert "/report.zip" not in saved.text


def test_reports_past_the_limits_are_refused(server, host, path, monkeypatch):
    monkeypatch.setattr(reporter, "MOST_SECONDS", 0)
    assert "takes more than" in host.get("/report.gif").text
    for _ in range(reporter.MOST_ASKING):
        assert server.reporter._places_in_line.acquire(blocking=False)
    assert host.get("/report").status_code == 503
