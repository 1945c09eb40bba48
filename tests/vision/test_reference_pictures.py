"""Ray-traced tables and real photographs with known answers. A benchmark scores them all."""

import json
import math
from itertools import islice

import pytest

from tablecam import Table, Tracker
from tablecam.vision.sources import open_recording

HAND_HELD = "faults/inputs/hand-held-video/chessboard.avi"
SHAKY = "pictures/club/clips/shaky/clip.mp4"


@pytest.mark.parametrize(
    "scene",
    [
        "photos/opencv-desk",
        "photos/phone-frame",
        "photos/webcam-clip",
        "rendered/mat-clutter",
        "rendered/mat-oblique",
        "rendered/wood-shadow",
        "rendered/clip-wood-move-bump",
    ],
)
def test_every_tag_is_found_in_its_place_and_none_is_invented(shared, scene):
    folder = shared / "pictures" / scene
    truth, tracker = (
        json.loads((folder / "truth.json").read_text()),
        Tracker(Table.load(folder / "table.toml")),
    )
    places = {tag["id"]: (tag["x_mm"], tag["y_mm"]) for tag in truth["tags"] if tag["visible"]}
    in_view = {*truth["anchors"], *truth.get("also_in_view", []), *(tag["id"] for tag in truth["tags"])}
    untouched = places.keys() - {move["id"] for move in truth.get("moves", [])}
    for frame in open_recording(folder / truth["picture"]):
        observation = tracker.update(frame.bgr, frame.time_s)
        tags = {tag.id: tag for tag in observation.tags}
        assert places.keys() <= tags.keys() <= in_view
        off_mm = {i: math.dist((tags[i].x_mm, tags[i].y_mm), place) for i, place in places.items()}
        assert all(tags[i].resting and off_mm[i] <= 1.5 for i in untouched)
    assert all(tags[i].seen and off_mm[i] <= min(1.5, tags[i].error_mm) for i in places)
    for point in truth.get("points", []):
        assert math.dist(observation.camera.table_from_pixels(point["pixel"])[0], point["at"]) <= 1.5


@pytest.mark.parametrize(
    ("video", "numbers"),
    [
        (HAND_HELD, range(2, 149, 7)),
        (HAND_HELD, range(55, 65, 3)),  # One tag is first read as partly covered.
        (HAND_HELD, range(130, 143, 6)),  # The curled sheet fits its lens worst.
        (SHAKY, range(5, 120, 7)),
        (SHAKY, range(31, 60, 8)),  # A tag is read while the focus hunts.
        (SHAKY, range(40, 150, 5)),  # The video loops, and an anchor is read during a sway.
    ],
    ids=str,
)
def test_a_restless_camera_that_drops_frames_gives_no_warning(shared, video, numbers):
    tracker = Tracker(Table.load((shared / video).with_name("table.toml")))
    looped = (frame for _ in range(2) for frame in open_recording(shared / video))
    for number, frame in enumerate(islice(looped, numbers.stop)):
        if number in numbers:
            assert tracker.update(frame.pixels, number / 30).warnings == ()
