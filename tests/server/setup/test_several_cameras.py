import math

import pytest

from tablecam.vision.detection import detect_tags
from tablecam.vision.pictures import decode_picture
from tests.server.setup.hosts import evening, live, refusal, send, tags_of, watch
from tests.vision.sources.fakes import wait_until
from tests.vision.sources.viewpoints import LEFT, ONLY_LEFT, ONLY_RIGHT, RIGHT, WITH_SPARES, worst_miss_mm


def seen_ids(host):
    return {tag.id for tag in tags_of(host) if tag.seen}


def test_two_halves_make_one_table_with_no_distance_typed_and_are_remembered(tmp_path):
    with evening(tmp_path) as host:
        watch(host, "left")
        watch(host, "right")
        assert "in use already" in refusal(host, "cameras/add", source="left")
        send(host, "anchors", method="picture")
        assert host.server.tracking.table.anchors[2].at == pytest.approx((800, 420), abs=3)

    with evening(tmp_path) as host:
        wait_until(lambda: len(seen_ids(host)) == 18)
        report = wait_until(lambda: (report := live(host))["coverage"]["unseen_share"] == 0 and report)
        checks = [finding for camera in report["cameras"] for finding in camera["check"]]
        assert [(f["value"], f["level"]) for f in checks if f["name"] == "Anchors"] == [
            ("4 of 6 seen", "good")
        ] * 2

        send(host, "cameras/remove", camera="left")
        wait_until(lambda: ONLY_LEFT not in seen_ids(host))
        assert "No camera sees" in live(host)["coverage"]["summary"]

    with evening(tmp_path) as host:
        assert list(host.server.tracking.sources) == ["right"]


def test_one_picture_shows_both_halves_and_a_lost_camera_leaves_the_other_working(tmp_path, cameras):
    with evening(tmp_path, ["left", "right"], WITH_SPARES.table()) as host:
        tracking = host.server.tracking
        wait_until(lambda: len(seen_ids(host)) == 18)
        assert worst_miss_mm(tags_of(host)) < 1.5
        wait_until(lambda: len({tracking.table_view.picture_from_mm((x, 200)) for x in (0, 800)}) == 2)
        assert {0, 1, 2, 3} <= {tag.id for tag in detect_tags(decode_picture(tracking.table_jpeg(), "table"))}
        assert math.dist(tracking.table_view.picture_from_mm((0, 0)), LEFT.view.position_mm) < 30

        cameras["left"].status = "Unplugged."
        moved = RIGHT.moved(ONLY_RIGHT, x_mm=40)
        cameras["right"].bgr = moved.picture()

        wait_until(lambda: worst_miss_mm(tags_of(host), moved) < 1.5 and ONLY_LEFT not in seen_ids(host))
        view = tracking.table_view
        assert (view.live, view.status, view.warnings) == (True, "", ("left: Unplugged.",))
        cameras["left"].status = ""
        wait_until(lambda: ONLY_LEFT in seen_ids(host))


def test_phones_are_numbered_and_cameras_are_limited(host):
    for _ in range(8):
        send(host, "cameras/add", source="Phone")

    assert list(host.server.tracking.sources)[:3] == ["Phone", "Phone 2", "Phone 3"]
    assert "up to 8 cameras" in refusal(host, "cameras/add", source="left")
