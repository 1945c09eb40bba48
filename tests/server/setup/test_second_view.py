import math
from dataclasses import replace

import pytest

from tablecam.vision.table import Table
from tests.rules.playing import game
from tests.server.setup.hosts import evening, live, send, send_photo, tags_of, watch
from tests.vision.sources.fakes import wait_until
from tests.vision.sources.viewpoints import FROM_THE_SIDE, OVERHEAD, worst_miss_mm

SIDES = {"method": "sides", "distances": {"0-1": "80", "0-3": "42"}}
HEIGHTS_MM = {stand.id: stand.height_mm for stand in OVERHEAD.stands}


def kept_heights_mm(folder):
    return {tag.id: tag.height for tag in Table.load(folder / "table.toml").tags}


def test_one_photo_measures_the_fleet_and_the_lens_for_this_evening_and_the_next(tmp_path):
    with evening(tmp_path) as host:
        watch(host, "overhead")
        send(host, "anchors", method="picture")
        heights = wait_until(lambda: live(host)["heights"]["lacking"] and live(host)["heights"])
        assert heights["lacking"] == sorted(HEIGHTS_MM)
        assert "Take a photo from the end with anchors" in heights["advice"]

        answer = send_photo(host, FROM_THE_SIDE.picture()).json

        assert answer["message"].startswith("The photo measured 12 heights.")
        assert host.get("/ui/setup").json["cameras"][0]["lens"] == "measured by photo"
    assert kept_heights_mm(tmp_path) == pytest.approx(HEIGHTS_MM, abs=1.5)

    with evening(tmp_path) as host:
        wait_until(lambda: host.server.tracking.table_view.live)
        assert worst_miss_mm(tags_of(host)) < 2
        assert live(host)["heights"]["advice"] == "Every tag in view has its height."
        assert host.get("/ui/tags/10").json["height_mm"] == pytest.approx(HEIGHTS_MM[10], abs=1.5)


def test_a_photo_corrects_a_miscounted_height_and_the_record_but_not_a_stand_that_moved(host):
    stand = OVERHEAD.tag(21)
    miscounted = {"id": 21, "size_mm": stand.size_mm, "height_mm": stand.height_mm + 19.2}
    host.server.switch_to(
        host.server.saved_games.create(game("measure-only", {"name": "Vega", "tags": [miscounted]}))
    )
    watch(host, "overhead")
    send(host, "anchors", **SIDES)
    wait_until(lambda: host.server.tracking.table_view.live)
    seen = next(tag for tag in tags_of(host) if tag.id == 21)
    host.act(
        {
            "type": "place",
            "unit": "Vega",
            "at": [seen.x_mm / 25.4, seen.y_mm / 25.4],
            "heading": seen.heading_deg,
        }
    )
    revision = host.server.match.now.revision

    message = send_photo(host, FROM_THE_SIDE.moved(13, x_mm=30).picture()).json["message"]

    assert "measured 11 heights. Still without a second view: tag 13 (moved between" in message
    vega = host.server.match.now.state.unit("Vega")
    assert (host.server.match.now.revision, vega.tags[0].height_mm) == (
        revision + 1,
        pytest.approx(stand.height_mm, abs=1.5),
    )
    assert math.dist([25.4 * inches for inches in vega.at], (stand.x_mm, stand.y_mm)) < 1


def test_a_photo_from_the_webcams_own_place_teaches_nothing(host):
    watch(host, "overhead")
    send(host, "anchors", **SIDES)

    message = send_photo(host, OVERHEAD.picture(seed=1)).json["message"]

    assert ("same direction" in message, host.server.tracking.table.tags) == (True, ())


def test_two_photos_and_no_camera_do_as_well(host):
    send_photo(host, OVERHEAD.picture())
    send(host, "anchors", method="picture")

    assert "measured 12 heights" in send_photo(host, FROM_THE_SIDE.picture()).json["message"]
    assert worst_miss_mm(tags_of(host)) < 2


def test_one_tape_reading_corrects_a_shrunken_print(host, cameras):
    def shrunken(tags):
        return tuple(replace(tag, size_mm=0.95 * tag.size_mm) for tag in tags)

    watch(host, "overhead")
    cameras["overhead"].bgr = replace(
        OVERHEAD, anchors=shrunken(OVERHEAD.anchors), stands=shrunken(OVERHEAD.stands)
    ).picture()
    host.server.tracking.wait_for_new_frames()
    host.server.tracking.wait_for_new_frames()
    send(host, "anchors", method="picture")
    wait_until(lambda: host.server.tracking.table_view.live)

    answer = send(host, "tape", between=[0, 2], length=f"{math.hypot(80, 42):.1f}")

    table = host.server.tracking.table
    assert (answer["text"].startswith("Corrected: the print is 9"), table.print_scale) == (
        True,
        pytest.approx(0.95, abs=0.005),
    )
    assert table.anchors[2].at == pytest.approx((800, 420), abs=2)


def test_a_tape_also_corrects_anchors_that_the_first_format_placed_from_a_picture(tmp_path):
    too_large = [
        {"id": a.id, "at": (1.04 * a.x_mm, 1.04 * a.y_mm), "size": 1.04 * 80} for a in OVERHEAD.anchors
    ]
    Table.parse({"anchors": too_large, "anchor_error": 9}).save(tmp_path / "table.toml")
    (tmp_path / "setup.json").write_text(
        '{"format": 1, "source": "overhead", "layout": {"method": "picture"}}'
    )
    with evening(tmp_path) as host:
        wait_until(lambda: host.server.tracking.table_view.live)

        send(host, "tape", between=[0, 1], length="80")

        assert host.server.tracking.table.anchors[2].at == pytest.approx((800, 420), abs=2)


def test_a_player_is_told_which_tags_want_a_photo_and_from_where(host, device):
    player = device().join("Ann")
    watch(host, "overhead")
    send(host, "anchors", **SIDES)

    advice = player.get("/ui/photo/advice").json

    assert advice["lacking"] == sorted(HEIGHTS_MM)
    assert advice["text"].endswith("and 4 more. Take a photo from the side with anchors 2 and 3.")


def test_inches_that_are_typed_as_centimetres_are_recognised(host):
    watch(host, "overhead")
    inches = {"method": "sides", "distances": {"0-1": "31.5", "0-3": "16.5"}}

    answer = host.post("/ui/setup/anchors", json=inches).json

    assert (answer["error"], answer["unit"], host.server.tracking.table) == (
        "Those look like inches.",
        "in",
        None,
    )
    send(host, "preferences", unit="in")
    assert send(host, "anchors", **inches)["table"].startswith("The anchors span 31.5 in × 16.5 in")


def test_a_good_photo_outlasts_a_refused_one_and_a_corrected_distance(host):
    send(host, "anchors", **SIDES)
    send_photo(host, OVERHEAD.picture())
    assert send_photo(host, OVERHEAD.picture()[:99, :99]).status_code == 400

    send(host, "anchors", method="sides", distances={"0-1": "80.2", "0-3": "42"})

    assert (len(tags_of(host)), bool(live(host)["cameras"][0]["picture"]["grid"])) == (16, True)
