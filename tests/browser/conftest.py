from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from tablecam.vision.live.table_view import TableView
from tablecam.vision.sources import webcam
from tests.browser.screens import PHONE, Screen, launch_chromium
from tests.rules.playing import game
from tests.server.hosting import listening
from tests.vision.sources.fakes import FakeWebcam
from tests.vision.sources.small_table import picture

LASERS = {"kind": "corvette", "weapons": [{"kind": "laser", "count": 4}]}
RED_TO_PLAY = {"round": 1, "phase": "battle", "side": "red", "order": ["red", "blue"]}


@pytest.fixture(scope="session")
def driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(driver):
    chromium = launch_chromium(driver)
    yield chromium
    chromium.close()


@pytest.fixture(autouse=True)
def webcams(monkeypatch):
    """The names of those that are plugged in. The set-up would otherwise pick a developer's real one."""
    names = []

    def listed(_backend):
        return [SimpleNamespace(index=index, name=name, path=None) for index, name in enumerate(names)]

    monkeypatch.setattr(webcam, "enumerate_cameras", listed)
    return names


@pytest.fixture
def scene(monkeypatch, webcams):
    """A webcam is plugged in, and shows `scene.picture()`."""
    scene = SimpleNamespace(picture=picture)
    webcams.append("HD Webcam")
    monkeypatch.setattr(webcam, "open_capture", lambda *_: FakeWebcam(lambda: scene.picture()))
    return scene


@pytest.fixture
def serve(tmp_path):
    """Starts a tablecam, as in `serve(demo=True, rules_id="territory")`, and gives its `TableServer`."""
    with ExitStack() as running:
        yield lambda **options: running.enter_context(listening(tmp_path / "data", **options))


@pytest.fixture
def screen(browser, serve):
    """Opens a URL on a new device. Each is checked at the end for errors and foreign requests."""
    screens = []

    def open_screen(url, size=PHONE, **options):
        screens.append(Screen(browser, url, size, **options))
        return screens[-1]

    yield open_screen
    for opened in screens:
        opened.page.context.close()
    assert [fault for opened in screens for fault in opened.faults] == []


@pytest.fixture
def staged(serve):
    """Starts a tablecam on a given state, with no camera, which is much cheaper than the demo's."""

    def start(state):
        server = serve()
        server.switch_to(server.saved_games.create(state))
        return server

    return start


@pytest.fixture
def duel(staged):
    """Two ships at rest on a table with no camera. Keywords change the blue one."""

    def start(red=None, **blue):
        red_ship = {**LASERS, "name": "Vega", "side": "red", "at": [10, 20], **(red or {})}
        blue_ship = {**LASERS, "name": "Rook", "side": "blue", "at": [40, 20], **blue}
        return staged(game("deep-space", red_ship, blue_ship, turn=RED_TO_PLAY))

    return start


@pytest.fixture
def sighted(monkeypatch):
    """Has a server's camera see just these tags, without rendering or tracking a picture."""

    def see(server, tags):
        table_view = TableView(tuple(tags), status="", live=True)
        monkeypatch.setattr(
            type(server.tracking),
            "table_view",
            property(lambda _: table_view, lambda *_: None),
            raising=False,
        )
        server.streams.announce()

    return see
