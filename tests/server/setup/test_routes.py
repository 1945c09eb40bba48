import json
import math
import os

import numpy as np
import pypdfium2
import pytest

from tablecam.server.network import Address
from tablecam.server.routes.joining import WiFi
from tablecam.server.setup.kept_photos import KeptPhotos
from tablecam.vision.detection import detect_tags
from tablecam.vision.pictures import encode_jpeg
from tablecam.vision.sources import Frame
from tablecam.vision.table import Table
from tests.rules.playing import game
from tests.server.setup.hosts import evening, live, refusal, send, watch
from tests.vision.calibration.boards import WEBCAM, tour, worst_miss_px
from tests.vision.sources.fakes import wait_until
from tests.vision.sources.small_table import MOVED_TO, TABLE, close_up, picture

SIDES = {"method": "sides", "distances": {"0-1": "120", "0-3": "0.8 m"}}


def test_every_route_but_the_photo_is_the_hosts_alone(app, device):
    player = device().join("Ann", "red")
    rules = [rule for rule in app.url_map.iter_rules() if "setup" in rule.rule]
    paths = {rule.build({"number": 0}, False)[1]: rule.methods for rule in rules}

    answers = {
        (player.post if "POST" in how else player.get)(path).status_code for path, how in paths.items()
    }

    assert (len(paths) > 15, answers) == (True, {403})
    assert "is not a picture" in player.post("/ui/photo", data=b"hello").json["error"]


def test_the_set_up_comes_back_next_time_unless_the_command_line_overrides_it(tmp_path, cameras):
    with evening(tmp_path) as host:
        send(host, "preferences", step="anchors", sheets={"players": 3})
        send(host, "ruler", length="99")
        watch(host)
        settings = send(host, "anchors", **SIDES)
    assert settings["table"] == "The anchors span 120 cm × 80 cm, give or take 3 mm."
    assert Table.load(tmp_path / "table.toml").print_scale == 0.99

    with evening(tmp_path, ["other"], TABLE) as host:
        assert (host.server.tracking.sources, host.server.tracking.table) == (
            {"other": cameras["other"]},
            TABLE,
        )
        send(host, "ruler", length="98")
        assert host.server.tracking.table == TABLE.but(print_scale=0.98)

    with evening(tmp_path) as host:
        assert host.get("/ui/setup").json == settings
        wait_until(lambda: host.server.tracking.table_view.live)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("setup.json", '{"step": "pri', "not valid JSON"),
        ("setup.json", '{"format": 99}', "newer tablecam"),
        ("table.toml", "anchors = []", "List four or more"),
    ],
)
def test_a_file_that_cannot_be_read_is_reported_and_kept(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)

    with evening(tmp_path) as host:
        assert message in host.get("/ui/setup").json["problems"][0]
        assert send(host, "anchors", **SIDES)["problems"] == []

    assert (tmp_path / f"{name}.unread-1").read_text() == content


def test_the_first_format_still_opens(tmp_path):
    remembered = {
        "format": 1,
        "step": "join",
        "unit": "in",
        "plan": {"length": "72", "width": "48", "place": "beside", "height": "60", "setback": "20"},
        "sheets": {"paper": "letter", "studs": 8, "players": 3, "tags_each": 4},
        "source": "C920",
        "print_scale": 0.97,
        "layout": SIDES,
        "lenses": {"C920": WEBCAM.model_dump()},
        "address": "192.168.1.7",
    }
    (tmp_path / "setup.json").write_text(json.dumps(remembered))

    with evening(tmp_path) as host:
        settings = host.get("/ui/setup").json

    assert (settings["problems"], settings["ruler_mm"], settings["cameras"][0]["lens"]) == (
        [],
        97,
        "pinhole, 800 × 600",
    )


def test_anchors_light_up_before_any_distance_and_then_the_grid_runs_through_them(host):
    watch(host)
    before = live(host)["cameras"][0]["picture"]
    centres = {mark["id"]: np.mean(mark["corners"], axis=0) for mark in before["outlines"]}
    assert ({0, 1, 2, 3} <= centres.keys(), before["grid"]) == (True, None)

    send(host, "anchors", **SIDES)
    grid = wait_until(lambda: live(host)["cameras"][0]["picture"]["grid"])

    assert (grid["step"], len(grid["lines"])) == ("10 cm", 13 + 9)
    assert np.allclose([grid["lines"][0][0], grid["lines"][12][-1]], [centres[0], centres[2]], atol=1)


def test_the_tape_confirms_a_true_layout_and_exposes_a_false_one(host):
    watch(host)
    send(host, "anchors", **SIDES)
    wait_until(lambda: host.server.tracking.table_view.live)

    assert send(host, "tape", between=[0, 2], length="144,2")["agrees"]
    assert "may not form a true rectangle" in send(host, "tape", between=[0, 2], length="146")["text"]
    assert "Tag 55 is not in view" in refusal(host, "tape", between=[0, 55], length="50")


def test_with_no_distance_the_scale_comes_from_the_anchors_and_follows_the_check_ruler(host):
    assert "no picture" in refusal(host, "anchors", method="picture")
    watch(host)

    send(host, "anchors", method="picture")
    table = host.server.tracking.table
    assert math.dist(table.anchors[2].at, (1200, 800)) < table.anchors[2].surveyed_error < 40

    send(host, "ruler", length="95")
    assert np.allclose(host.server.tracking.table.anchors[2].at, np.multiply(table.anchors[2].at, 0.95))


def test_a_players_photo_sets_up_a_table_that_has_no_camera(host, device):
    player = device().join("Ann", "red")
    assert "set-up page" in player.post("/ui/photo", data=encode_jpeg(picture(), 92)).json["message"]

    send(host, "anchors", method="sides", distances={"0-1": "40", "0-3": "120"})
    assert "do not fit" in host.get("/ui/setup/live").json["warnings"][0]
    send(host, "anchors", **SIDES)

    report = live(host)
    assert (bool(report["cameras"][0]["picture"]["grid"]), report["warnings"]) == (True, [])
    assert len(player.get("/api/state").json["tags"]) == 10
    again = player.post("/ui/photo", data=encode_jpeg(picture(moved=True), 92))
    assert again.json["done"] == "The photo placed 6 tags."
    assert player.post("/ui/photo", data=bytes(50_000_001)).status_code == 413


def test_photos_come_back_after_a_restart_until_they_are_a_day_old(tmp_path):
    def place_of_15(host):
        return next(
            ((tag.x_mm, tag.y_mm) for tag in host.server.tracking.table_view.tags if tag.id == 15), None
        )

    with evening(tmp_path, table=TABLE) as host:
        for bgr in (picture(moved=True), picture(), close_up(picture(moved=True))):
            assert host.post("/ui/photo", data=encode_jpeg(bgr, 92)).status_code == 200
        assert host.post("/ui/photo", data=encode_jpeg(picture()[:99, :99])).status_code == 400
    kept = sorted((tmp_path / "photos").iterdir())
    assert [path.name for path in kept] == ["000002.jpg", "000003.jpg"]

    with evening(tmp_path, table=TABLE) as host:
        wait_until(lambda: place_of_15(host) == pytest.approx(MOVED_TO, abs=2))
        assert len(host.server.tracking.table_view.tags) == 10
    for path in kept:
        os.utime(path, (0, 0))
    assert list(KeptPhotos(tmp_path / "photos").recent()) == []


def test_endless_close_ups_keep_the_whole_table_and_the_newest(tmp_path):
    photos = KeptPhotos(tmp_path)
    for grey in range(20):
        photos.keep(np.full((64, 64, 3), 10 * grey, np.uint8), shows_whole_table=grey == 0)
    (tmp_path / "000015.jpg").write_bytes(b"cut")

    assert [round(bgr.mean() / 10) for bgr in photos.recent()] == [0, 9, 10, 11, 12, 13, *range(15, 20)]


def test_a_players_cards_take_new_tags_from_their_own_block(host, device):
    ships = [{"name": "Vega", "side": "red"}, {"name": "Rook", "side": "blue"}]
    host.server.switch_to(host.server.saved_games.create(game("measure-only", *ships)))
    bo = device().join("Bo", "blue")
    block = bo.get("/ui/print").json["blocks"]["2"][1]

    pdf = bo.get("/ui/print/fleet.pdf", query_string={"side": "blue", "ids": f"{block[0]}-{block[-1]}"}).data

    pages = [np.ascontiguousarray(page.render(scale=1.2).to_numpy()) for page in pypdfium2.PdfDocument(pdf)]
    assert [tag.id for page in pages for tag in detect_tags(page)] == [55]


def test_a_players_sheet_holds_their_block_of_ids(host):
    ids = send(host, "preferences", sheets={"players": 3, "tags_each": 4})["id_blocks"][1]

    pdf = host.get(
        "/ui/print/tags.pdf", query_string={"ids": ",".join(map(str, ids)), "paper": "letter"}
    ).data

    page = pypdfium2.PdfDocument(pdf)[0].render(scale=1.2).to_numpy()
    assert sorted(tag.id for tag in detect_tags(np.ascontiguousarray(page))) == ids == [40, 41, 42, 43]


def test_spare_anchors_are_printed_from_the_page(host):
    pages = pypdfium2.PdfDocument(host.get("/ui/print/anchors.pdf?ids=4-9").data)

    pictures = [np.ascontiguousarray(page.render(scale=0.6).to_numpy()) for page in pages]
    assert sorted(tag.id for picture in pictures for tag in detect_tags(picture)) == [4, 5, 6, 7, 8, 9]


def test_a_lens_is_calibrated_live_and_belongs_to_its_camera(host, cameras):
    def lens_step(name):
        return send(host, f"lens/{name}", camera="C920")

    watch(host)
    cameras["C920"].status = "Paused, so that the test can hand over the frames."
    wait_until(lambda: "Paused" in host.server.tracking.table_view.status)
    send(host, "anchors", **SIDES)
    lens_step("start")
    shares = []
    for bgr in tour(WEBCAM):
        host.server.tracking.frames = {"C920": Frame(bgr, 0)}
        assert lens_step("look")["advice"] == "Hold it still."
        shares.append(lens_step("look")["share"])
        if len(shares) == 4:
            assert not lens_step("finish")["used"]

    assert shares == sorted(shares)
    assert lens_step("finish")["used"]
    assert worst_miss_px(host.server.tracking.table.lens, WEBCAM) < 1.5
    send(host, "cameras/none")
    send(host, "cameras/add", source="another")
    both = send(host, "cameras/add", source="C920")["cameras"]
    assert [camera["lens"] for camera in both] == [None, "pinhole, 800 × 600"]
    assert lens_step("forget")["cameras"][1]["lens"] is None


def test_the_chosen_address_is_remembered_and_a_vanished_one_is_replaced(tmp_path, monkeypatch):
    addresses = [Address("127.0.0.2", "cable"), Address("127.0.0.3", "wifi")]
    monkeypatch.setattr("tablecam.server.network.JoinAddress.candidates", lambda _: addresses)
    with evening(tmp_path) as host:
        assert send(host, "address", ip="127.0.0.3")["url"].startswith("http://127.0.0.3:")
        assert "no longer" in refusal(host, "address", ip="127.0.0.9")

    with evening(tmp_path) as host:
        host.server.listens("0.0.0.0", 8642)
        assert host.get("/ui/setup/joining").json["address"] == "127.0.0.3"
        addresses[:] = [Address("127.0.0.4", "hotspot")]
        assert host.get("/ui/setup/joining").json["address"] == "127.0.0.4"


def test_the_wifi_code_escapes_what_would_end_a_field():
    assert WiFi(name="Hall;2", password='a:b\\"').as_code() == r"WIFI:T:WPA;S:Hall\;2;P:a\:b\\\";;"
    assert WiFi(name="Café").as_code() == "WIFI:T:nopass;S:Café;;"


def test_the_demo_cannot_overwrite_a_real_set_up(tmp_path):
    with evening(tmp_path, demo=True) as host:
        assert "simulated" in refusal(host, "anchors", **SIDES)
        assert "simulated" in refusal(host, "cameras/add", source="0")

    assert not (tmp_path / "table.toml").exists()
