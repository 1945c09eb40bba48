import re
import time

import pytest
from playwright.sync_api import expect

from tablecam.server.computer import opponent

pytestmark = pytest.mark.long

RULES = """title = “Goblin Raid”
budget = 20

[profiles.ranger]
cost = 10
move = 6
wounds = 8
base = "32 mm"
stats = { aim = 2 }
weapons = ["bow"]

[weapons.bow]
shots = 6
steps = [{ name = "Hit", roll = "1D6", at_least = "attacker.aim" }]
"""


def as_saved_on_windows(text):
    content = text.replace("\n", "\r\n").encode("utf-8-sig")
    return {"name": "raid.toml", "mimeType": "application/octet-stream", "buffer": content}


def test_a_file_is_loaded_mended_and_played_to_a_result_against_the_computer(serve, screen, monkeypatch):
    monkeypatch.setattr(opponent, "READING_TIME_S", {"other": 0})
    server = serve()
    host = screen(server.host_url)
    host.press("Menu", "Games", "Your own rules")
    host.dialog.get_by_label("Load a rules file").set_input_files(as_saved_on_windows(RULES))
    expect(host.dialog.get_by_role("button", name=re.compile("^Line 1: "))).to_be_visible()
    host.check_layout()
    host.dialog.get_by_label("The rules, as TOML").fill(re.sub("[“”]", '"', RULES))
    expect(host.dialog).to_contain_text("No mistakes")
    host.press("Build our own forces")

    host.press("Forces")
    for _ in range(2):
        host.dialog.get_by_role("region", name="red").get_by_role("button", name="Build a unit").click()
        host.press("Add to the force")
    expect(host.dialog.get_by_role("region", name="red")).to_contain_text("20 of 20 points")
    host.press("Close")
    host.menu("Computer opponent")
    host.dialog.get_by_role("group", name="blue").get_by_role("button", name="Easy").click()
    host.press("Back", "Close")
    for name, at in [("Ranger", (10, 15)), ("Ranger 2", (10, 25))]:
        host.deselect()
        host.press(f"Place {name}")
        host.tap_spot(at)
        host.press("Confirm")

    give_up_s = time.monotonic() + 60
    while not server.match.now.state.result:
        assert time.monotonic() < give_up_s
        if host.sheet.locator(".actions .primary").is_visible():
            host.press_main()
    expect(host.sheet).to_contain_text(re.compile("wins"))
    assert {entry.author for entry in server.match.store.entries() if entry.rolls} == {"Host", "Computer"}
