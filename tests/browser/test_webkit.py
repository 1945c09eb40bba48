"""A phone's main path in WebKit, the engine of every browser on an iPhone. WebKitGTK stands in for Safari."""

import os
import shutil
import socket
import subprocess
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pytest

from tablecam.play.requests import Request
from tablecam.rules.views import HOST
from tablecam.server.app import create_app
from tablecam.server.listener import Listener
from tablecam.server.table_server import TableServer
from tests.browser.screens import PHONE
from tests.rules.playing import game
from tests.vision.sources.fakes import wait_until

PATIENCE_S = 60
_PLAIN_DESKTOP = {"GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
LASERS = {"kind": "corvette", "weapons": [{"kind": "laser", "count": 4}]}
SHIPS = [
    {**LASERS, "name": "Vega", "side": "red", "at": [10, 20]},
    {**LASERS, "name": "Rook", "side": "blue", "at": [40, 20]},
]
_CENTRE_ONCE_STILL = """const [name, answer] = arguments;
    const places = [];
    requestAnimationFrame(function look() {
        const {e, f} = document.querySelector(`#map [data-unit="${name}"]`).getScreenCTM();
        places.unshift([Math.round(e), Math.round(f)]);
        if (String(places[0]) === String(places[5])) answer(places[0]);
        else requestAnimationFrame(look);
    });"""


@pytest.fixture
def webkit(tmp_path):
    """A Selenium driver, on a screen of its own."""
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if not (browser and shutil.which("WebKitWebDriver") and shutil.which("Xvfb") and find_spec("selenium")):
        give_up = pytest.fail if os.environ.get("TABLECAM_REQUIRE_WEBKIT") else pytest.skip
        give_up("needs WebKit: apt install webkit2gtk-driver xvfb, and pip install selenium")
    from selenium import webdriver

    # Xvfb prints the number of a free display once that is ready.
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True
    ) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            environment = {**os.environ, "DISPLAY": display, "HOME": str(tmp_path), **_PLAIN_DESKTOP}
            options = webdriver.WebKitGTKOptions()
            options.binary_location = str(browser)
            options.add_argument("--automation")
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(options=options, service=service) as driver:
                driver.set_window_size(*PHONE)
                driver.implicitly_wait(PATIENCE_S)
                yield driver
        finally:
            screen.terminate()


def button(driver, words):
    return driver.find_element(
        "xpath",
        f"//button[starts-with(normalize-space(), '{words}')][not(@disabled)][not(@aria-disabled='true')]",
    )


def tap_unit(driver, name):
    from selenium.webdriver.common.actions.action_builder import ActionBuilder

    finger = ActionBuilder(driver, duration=0)
    finger.pointer_action.move_to_location(*driver.execute_async_script(_CENTRE_ONCE_STILL, name)).click()
    finger.perform()
    driver.find_element("xpath", f"//*[@id='sheet'][contains(., '{name}')]")


@pytest.mark.filterwarnings("ignore::DeprecationWarning:selenium")
def test_a_phone_joins_taps_fires_and_reconnects(tmp_path, webkit):
    def find(xpath):
        return webkit.find_element("xpath", xpath)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    with closing(TableServer(tmp_path / "data")) as server:
        turn = {"round": 1, "phase": "battle", "side": "red"}
        server.switch_to(server.saved_games.create(game("deep-space", *SHIPS, turn=turn)))
        with Listener(create_app(server), server, "127.0.0.1", port):
            webkit.get(server.join_url)
            find("//dialog//label[contains(., 'Your name')]//input").send_keys("Ann")
            find("//dialog//label[normalize-space()='red']").click()
            button(webkit, "Play").click()
            find("//body[not(.//dialog[@open])][contains(., 'Ann plays red')]")
            tap_unit(webkit, "Vega")
            button(webkit, "Aim at Rook")  # With this answer the map starts to close in on them.
            tap_unit(webkit, "Rook")
            find("//button[contains(@class, 'primary')][starts-with(., 'Fire')]").click()
            wait_until(lambda: server.match.now.last.rolls)
            assert server.match.now.last.author == "Ann"
    find("//*[@role='alert'][contains(., 'out of date')]")

    with closing(TableServer(tmp_path / "data")) as again:
        note = {"type": "note", "text": "Pizza is here"}
        again.submit(Request(revision=again.match.now.revision, request_id="n", action=note), HOST, "Host")
        with Listener(create_app(again), again, "127.0.0.1", port):
            find("//body[contains(., 'Pizza is here')]")
