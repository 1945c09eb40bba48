import re

import pytest
from playwright.sync_api import expect

from tablecam.server.computer import opponent

pytestmark = pytest.mark.long


def test_a_demo_is_played_against_the_computer_to_its_end(serve, screen, monkeypatch):
    monkeypatch.setattr(opponent, "READING_TIME_S", {"other": 0})
    server = serve(demo=True, demo_opponent=True)
    phone = screen(server.join_url)
    expect(phone.dialog).to_contain_text("The computer")
    phone.join("Ann", "red")
    phone.menu("Computer opponent")
    phone.dialog.get_by_role("group", name="blue").get_by_role("button", name="Hard").click()
    expect(phone.dialog.get_by_role("button", name="Hard", pressed=True)).to_be_visible()
    phone.check_layout()
    phone.page.keyboard.press("Escape")
    phone.page.keyboard.press("Escape")

    phone.tap_unit("Vega")
    phone.press("Suggest a move")
    expect(phone.sheet.locator(".info")).to_contain_text("Vega")
    phone.press("Confirm")

    while not server.match.now.state.result:
        turn = server.match.now.state.turn
        if turn.side == "red":
            expect(phone.header).to_contain_text(f"Round {turn.round}: red")
            phone.deselect()
            phone.press("End turn")
        else:
            server.opponent.go_on()  # As Faster does: the simulated hand takes its time.
            phone.page.wait_for_timeout(50)
    expect(phone.sheet).to_contain_text(re.compile("wins|draw", re.IGNORECASE))
    its_own = {entry.action["type"] for entry in server.match.store.entries() if entry.author == "Computer"}
    assert {"move", "end-turn"} <= its_own
    assert server.opponent.view.problem == ""
