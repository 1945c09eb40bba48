"""A phone and a TV at one table."""

import re

import pytest
from playwright.sync_api import expect

from tablecam.play.requests import Request
from tablecam.rules.views import HOST, Viewer
from tests.browser.conftest import LASERS, RED_TO_PLAY
from tests.rules.playing import game

pytestmark = pytest.mark.long

TV = (1280, 720)
ORE, CREDITS = 7_364_519, 918_273
_RECORD_THE_STREAM = """window.heard = [];
    const listen = EventSource.prototype.addEventListener;
    EventSource.prototype.addEventListener = function (name, handler) {
        listen.call(this, name, (event) => { heard.push(event.data); handler(event); }); };"""


def smugglers_duel():
    return game(
        "deep-space",
        {**LASERS, "name": "Vega", "side": "red", "at": [10, 20], "aboard": {"cargo": {"ore": ORE}}},
        {**LASERS, "name": "<b>Rook", "side": "blue", "at": [40, 20]},
        campaign={"role_playing": True},
        books={"accounts": [{"side": "red", "credits": CREDITS}]},
        turn=RED_TO_PLAY,
    )


def test_a_shot_weighed_on_a_phone_shows_on_the_tv_and_a_secret_never_does(staged, screen):
    server = staged(smugglers_duel())
    phone = screen(server.join_url).join("Ann", "red")
    phone.menu("TV and projector")
    address = phone.dialog.locator(".address").first.inner_text()
    phone.page.keyboard.press("Escape")
    phone.page.keyboard.press("Escape")

    tv = screen(f"http://{address}", TV).page
    tv.add_init_script(_RECORD_THE_STREAM)
    tv.reload()
    moment = tv.locator("#moment")
    expect(tv.locator("h1")).to_contain_text("red’s turn")
    expect(tv.locator("#forces li")).to_have_count(2)

    phone.tap_unit("Vega")
    expect(moment).to_contain_text("Vega")
    phone.press("More")
    expect(phone.sheet).to_contain_text(re.compile("7,?364,?519"))
    phone.tap_unit("<b>Rook")
    expect(moment).to_contain_text("Vega → <b>Rook")
    odds = moment.locator(".chance").inner_text()
    assert re.fullmatch(r"\d+%", odds)
    expect(phone.sheet).to_contain_text(odds)

    phone.press(re.compile("^Fire"))
    expect(moment.locator(".die").first).to_be_visible()
    expect(moment).to_contain_text(server.match.now.last.shown_to(Viewer())["outcome"].text)

    all_it_heard = tv.evaluate("heard.join(' ')").replace(",", "")
    assert "to damage" in all_it_heard
    assert not re.search(f"{ORE}|{CREDITS}|{server.keys.join}", all_it_heard)
    expect(tv.locator("button, a, input, select, [tabindex]")).to_have_count(0)
    assert [seat.name for seat in server.seats.now.seats] == ["Ann"]


def test_the_tv_reconnects_by_itself_and_shows_the_ending(duel, screen):
    server = duel()
    tv = screen(server.join_url.replace("/?", "/screen?"), TV)
    expect(tv.page.locator("h1")).to_contain_text("red’s turn")
    assert "key" not in tv.page.url

    tv.page.context.set_offline(True)
    expect(tv.page.get_by_role("alert")).to_contain_text("No connection")
    concede = {"revision": 0, "request_id": "a", "action": {"type": "concede", "side": "blue"}}
    server.submit(Request.parse(concede), HOST, "Host")
    tv.page.context.set_offline(False)
    expect(tv.page.locator(".ending")).to_contain_text("red wins")
    expect(tv.page.get_by_role("alert")).to_have_count(0)
    tv.faults = [fault for fault in tv.faults if "ERR_INTERNET_DISCONNECTED" not in fault]
