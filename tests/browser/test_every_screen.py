"""Every screen fits, has large enough targets, and passes axe-core."""

import pytest
from playwright.sync_api import expect

from tablecam.games import rules_for
from tablecam.play.gamefile import ready_game
from tests.browser.screens import LAPTOP, SMALL_PHONE

pytestmark = pytest.mark.long

DEMO = ready_game(rules_for("deep-space"), "scenarios", "demo")


@pytest.mark.parametrize("size", [SMALL_PHONE, SMALL_PHONE[::-1], LAPTOP], ids=str)
def test_the_main_screens(staged, screen, size):
    server = staged(DEMO)
    ann = screen(server.join_url, size)
    expect(ann.dialog).to_be_visible()
    ann.check_layout()
    ann.join("Ann", "red").check_layout()
    ann.tap_unit("Vega")
    expect(ann.button("Plan a move")).to_be_visible()
    ann.check_layout()
    ann.tap_unit("Kestrel")
    expect(ann.button("Fire")).to_be_visible()
    ann.check_layout()
    ann.press("Done", "Vega", "Plan a move", "Turn 15° left", "Why?")
    expect(ann.sheet).to_contain_text("Rule:")
    ann.check_layout()


def test_the_hosts_dialogs_on_a_small_phone(staged, screen):
    host = screen(staged(DEMO).host_url, SMALL_PHONE)
    host.press("Menu")
    host.check_layout()
    for *path, last in [
        ["Log"],
        ["Games"],
        ["Game settings"],
        ["Players and QR code"],
        ["Forces", "Edit Altair"],
    ]:
        for name in [*path, last]:
            host.press(name)
            expect(host.button("Back")).to_be_visible()
            expect(host.dialog).not_to_contain_text("Loading")
            host.check_layout()
        host.press("Back")


def test_a_fleet_is_built_in_the_shipyard_with_its_limits_named(serve, screen):
    server = serve()
    ann = screen(server.join_url)
    ann.dialog.get_by_label("Your name").fill("Ann")
    ann.dialog.get_by_label("Or start a new side").fill("green")
    ann.press("Play", "Forces", "Build a unit")
    ann.dialog.get_by_role("button", name="Corvette").first.click()
    ann.dialog.get_by_label("Name", exact=True).fill("Zoë")
    tally = ann.dialog.locator(".tally")
    ann.dialog.get_by_label("Drive points", exact=True).fill("21")
    expect(tally).to_contain_text("✕")
    ann.press("Drive points: one less")
    expect(tally).not_to_contain_text("✕")
    ann.press("Add to the force")
    expect(ann.button("Edit Zoë")).to_be_visible()
    ship = server.match.now.state.unit("Zoë")
    assert (ship.side, ship.kind, ship.dp) == ("green", "corvette", 20)
