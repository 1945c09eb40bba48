import math
from contextlib import closing
from unittest.mock import Mock

import numpy as np
import pytest

from tablecam.demo import SimulatedTable
from tablecam.vision.detection import detect_tags
from tablecam.vision.live.table_view import NO_SOURCE, NO_TABLE
from tablecam.vision.live.tracking_thread import TrackingThread
from tablecam.vision.photo import locate_photo
from tablecam.vision.pictures import decode_picture
from tablecam.vision.sources.live import STARTING
from tablecam.vision.tracker import Tracker
from tests.vision.sources.fakes import wait_until
from tests.vision.sources.small_table import MOVED_TO, SIZE_MM, STANDS, TABLE, StagedCamera, close_up, picture


@pytest.fixture
def changes():
    return []


@pytest.fixture
def tracking(changes):
    with closing(TrackingThread(lambda: changes.append(None))) as tracking:
        yield tracking


@pytest.fixture
def camera(tracking):
    tracking.set_table(TABLE)
    tracking.set_source(camera := StagedCamera(picture()))
    wait_until(
        lambda: len(tracking.table_view.tags) == 10 and all(tag.resting for tag in tracking.table_view.tags)
    )
    return camera


def tag(tracking, tag_id):
    return next(tag for tag in tracking.table_view.tags if tag.id == tag_id)


def miss_mm(tracking, tag_id, at_mm):
    return math.dist((tag(tracking, tag_id).x_mm, tag(tracking, tag_id).y_mm), at_mm)


def add_photo(tracking, bgr):
    tracking.add_photo(bgr, locate_photo(bgr, tracking.table_with_tags, tracking.table_view.tags))


def pass_frames(camera, count):
    enough = camera.frames + count
    wait_until(lambda: camera.frames > enough)


def test_the_status_says_what_is_lacking(tracking):
    assert (tracking.table_view.status, tracking.table_jpeg()) == (NO_SOURCE, None)

    tracking.set_source(first := StagedCamera(picture()))
    wait_until(lambda: tracking.table_view.status == NO_TABLE)

    tracking.set_source(None)
    wait_until(lambda: tracking.table_view.status == NO_SOURCE)
    assert first.closed


def test_the_picture_is_from_above_and_covers_exactly_the_bounds(tracking, camera):
    x0, y0, x1, y1 = tracking.table_view.bounds_mm
    from_above = decode_picture(tracking.table_jpeg(), "table")
    height, width = from_above.shape[:2]
    centres = {found.id: found.centre for found in detect_tags(from_above)}

    for anchor in TABLE.anchors:
        column, row = centres[anchor.id]
        at = (x0 + (column + 0.5) / width * (x1 - x0), y1 - (row + 0.5) / height * (y1 - y0))
        assert math.dist(at, anchor.at) < 0.5
    assert tracking.table_jpeg() is tracking.table_jpeg()


def test_a_resting_table_causes_no_news_and_a_move_does(tracking, camera, changes):
    pass_frames(camera, 12)
    table_view, count = tracking.table_view, len(changes)
    pass_frames(camera, 12)
    assert (tracking.table_view is table_view, len(changes)) == (True, count)

    camera.bgr = picture(moved=True)

    wait_until(lambda: miss_mm(tracking, 15, MOVED_TO) < 2)
    wait_until(lambda: tracking.table_view.picture_number > table_view.picture_number)


def test_a_lost_camera_leaves_the_tags_in_place_but_unseen_until_a_photo_shows_them(tracking, camera):
    camera.status = "Unplugged."
    wait_until(lambda: tracking.table_view.status == "Unplugged.")
    assert not tracking.table_view.live
    assert [tag.seen for tag in tracking.table_view.tags] == [False] * 10

    add_photo(tracking, picture(moved=True))
    assert tag(tracking, 15).seen
    assert miss_mm(tracking, 15, MOVED_TO) < 3

    camera.status = ""
    wait_until(lambda: tracking.table_view.live and miss_mm(tracking, 15, STANDS[-1].at_mm) < 2)


def test_a_fault_in_tracking_is_shown_and_logged_once_and_tracking_goes_on(
    tracking, camera, monkeypatch, caplog
):
    with monkeypatch.context() as patch:
        patch.setattr(Tracker, "update", lambda *_, **__: 1 / 0)
        wait_until(lambda: "ZeroDivisionError" in tracking.table_view.status)
        pass_frames(camera, 2)

    wait_until(lambda: tracking.table_view.live)
    assert [record.message for record in caplog.records] == ["Tracking failed"]


def test_photos_add_up_and_a_close_up_moves_only_what_it_shows(tracking):
    tracking.set_table(TABLE)
    add_photo(tracking, picture())
    before = tracking.table_view
    assert (before.status, before.live, before.picture_number) == ("", False, 1)

    add_photo(tracking, close_up(picture(moved=True)))

    assert miss_mm(tracking, 15, MOVED_TO) < 3
    assert max(miss_mm(tracking, stand.tag_id, stand.at_mm) for stand in STANDS[:-1]) < 2
    assert tag(tracking, 14) in before.tags
    assert 2 in [found.id for found in detect_tags(decode_picture(tracking.table_jpeg(), "table"))]


def test_a_height_given_after_the_photo_corrects_the_position(tracking):
    tracking.set_table(TABLE.but(tags=()))
    add_photo(tracking, picture())
    assert miss_mm(tracking, 14, (950, 600)) > 8

    tracking.set_tags(TABLE.tags)

    wait_until(lambda: miss_mm(tracking, 14, (950, 600)) < 2)


def test_old_photos_give_way_to_a_camera_that_shows_other_stands(tracking):
    tracking.set_table(TABLE.but(tags=()))
    add_photo(tracking, picture())

    tracking.set_source(StagedCamera(SimulatedTable(SIZE_MM, STANDS[:1]).render()))

    wait_until(lambda: tracking.table_view.live)
    assert [tag.id for tag in tracking.table_view.tags] == [0, 1, 2, 3, 10]


def test_a_lens_is_used_only_while_the_frames_have_its_shape(tracking):
    tracking.set_table(TABLE)
    tracking.set_lenses({"Camera": SimulatedTable(SIZE_MM).table.lens})
    tracking.set_source(camera := StagedCamera(picture()))
    wait_until(lambda: tracking.table_view.live and tracking.table_view.camera.model.lens)

    camera.bgr = np.ascontiguousarray(np.rot90(picture(moved=True)))

    wait_until(lambda: tracking.table_view.live and tracking.table_view.camera.size == (1080, 1920))
    wait_until(lambda: miss_mm(tracking, 15, MOVED_TO) < 2)


def test_a_camera_is_said_to_be_starting_until_its_first_frame_is_tracked(tracking):
    tracking.set_table(TABLE)
    tracking.set_source(Mock(status="", next_frame=lambda _: None))
    tracking.catch_up()
    assert (tracking.table_view.status, tracking.table_view.live) == (STARTING, False)
