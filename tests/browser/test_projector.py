"""The projector's real page, as Chromium draws it, thrown onto a simulated table."""

import math
from itertools import product
from queue import Empty, SimpleQueue

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tablecam.demo import SimulatedTable
from tablecam.play.preview import Weighing
from tablecam.vision.sources.frames import Frame
from tests.browser.conftest import LASERS, RED_TO_PLAY
from tests.rules.playing import game
from tests.vision.projecting import FLEET, SIZE_MM, faults, landing_miss_mm, light_on_tags, projector_at
from tests.vision.sources.fakes import wait_until

pytestmark = pytest.mark.long

SIZE_PX = (1280, 720)
FRAME_S = 0.4
MARKS_MM = np.array([*product((200, 560, 950, 1300), (140, 520)), (750, 870), (980, 870)], float)
_SHOWS = """([dots, shades]) => {
    const count = (path) => document.querySelector(path).getAttribute("d")?.split("M").length - 1;
    return count("#pattern .dots") === dots && count("#pattern .shades") === shades; }"""


def battle():
    """The simulated fleet, and rocks with no model, which are the marks."""
    ships = [
        {
            **LASERS,
            "name": f"Ship {model.tag_id}",
            "side": "red" if model.tag_id < 12 else "blue",
            "at": [along / 25.4 for along in model.at_mm],
            "heading": model.heading_deg,
            "length": model.length_mm / 25.4,
            "width": model.width_mm / 25.4,
            "tags": [{"id": model.tag_id, "height_mm": model.tag_height_mm}],
        }
        for model in FLEET
    ]
    rocks = [
        {"name": f"R{number}", "kind": "asteroid", "at": list(at / 25.4), "length": 0.5, "width": 0.5}
        for number, at in enumerate(MARKS_MM)
    ]
    return game("deep-space", *ships, *rocks, turn=RED_TO_PLAY, scale="1 in")


class Room:
    """A camera that takes each frame only once the page has caught up, however busy the machine is."""

    status = ""

    def __init__(self, server, projector):
        self.server, self.table, self.history = server, SimulatedTable(SIZE_MM, FLEET), []
        self.picture = np.zeros((*SIZE_PX[::-1], 3), np.uint8)
        self.table.projected = lambda _: (projector, self.picture)
        self._frames, self._shown = SimpleQueue(), None
        server.tracking.set_source(self)
        server.tracking.set_table(self.table.table)

    def next_frame(self, timeout_s):
        try:
            return self._frames.get(timeout=timeout_s)
        except Empty:
            return None

    def close(self):
        pass

    @property
    def throw(self):
        return self.server.projection.throw(self.server.projection.connection)

    def look_at(self, page):
        self._shown = self.throw
        page.wait_for_function(_SHOWS, arg=[len(self._shown.dots), len(self._shown.shades)])
        self.picture = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)

    def step(self, page):
        if self.throw != self._shown:
            self.look_at(page)
        frame, tracking = Frame(self.table.render(), FRAME_S * len(self.history)), self.server.tracking
        self._frames.put(frame)
        wait_until(lambda: frame in tracking.frames.values())
        tracking.catch_up()
        self.history.append(tracking.table_view.tags)

    def align(self, page):
        while self.throw.pixels_from_table is None:
            assert len(self.history) < 20, self.throw.problem
            self.step(page)
        self.look_at(page)


def centres_of_marks(picture, near_pixels):
    _, _, _, centres = cv2.connectedComponentsWithStats(np.uint8(picture.max(axis=2) > 100))
    return np.array([min(centres + 0.5, key=lambda centre: math.dist(centre, near)) for near in near_pixels])


def test_the_pages_own_marks_land_within_3_mm_and_leave_the_tags_alone(staged, screen):
    server, projector = staged(battle()), projector_at(40, 230, 15, size_px=SIZE_PX)
    room = Room(server, projector)
    page = screen(server.host_url.replace("/?", "/projector?"), SIZE_PX).page
    expect(page.get_by_role("status")).to_contain_text("waiting for a live camera")
    room.align(page)

    lit = centres_of_marks(room.picture, projector.pixels_of(MARKS_MM))
    misses_mm = landing_miss_mm(projector, lit, MARKS_MM)
    print(f"Marks drawn by Chromium miss by {np.percentile(misses_mm, 95):.2f} mm at p95")
    assert np.percentile(misses_mm, 95) < 3

    server.audience.show(Weighing("Ship 10"), None, server.match.now)
    expect(page.locator("#world .area").first).to_be_attached()
    room.look_at(page)
    for _ in range(8):
        room.step(page)
    assert room.throw.pixels_from_table, "its own drawing was taken for a bump"
    assert light_on_tags(projector, room.picture, FLEET, room.table.table.anchors) == 0
    assert faults(room.table, room.history) == set()
    assert server.match.now.revision == 0
