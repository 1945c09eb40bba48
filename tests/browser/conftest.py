from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tablecam.vision.live.table_view import TableView
from tests.browser.screens import PHONE, Screen, launch_chromium
from tests.rules.playing import game
from tests.server.hosting import listening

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


@pytest.fixture
def serve(tmp_path):
    """Starts a tablecam, as in `serve(demo=True, rules_id="territory")`, and gives its `TableServer`."""
    with ExitStack() as running:
        yield lambda **options: running.enter_context(listening(tmp_path / "data", **options))


@pytest.fixture
def screen(browser, serve):
    """Opens a URL on a new device. Each is checked at the end for errors and foreign requests."""
    screens = []

    def open_screen(url, size=PHONE):
        screens.append(Screen(browser, url, size))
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
