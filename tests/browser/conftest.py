from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.screens import PHONE, Screen, launch_chromium
from tests.server.hosting import listening


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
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
