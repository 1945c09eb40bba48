import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.screens import move_stand, standing
from tests.games.territory import pieces
from tests.vision.sources.fakes import wait_until

pytestmark = pytest.mark.long


def put_on_a_roof(server, name, height_mm):
    """Raise a model on the simulated table, with nothing said to the game."""
    (tag,) = server.match.now.state.unit(name).tags
    table = server.demo_table.table
    table.set_stands(
        [
            replace(stand, tag_height_mm=tag.height_mm + height_mm) if stand.tag_id == tag.id else stand
            for stand in table.stands
        ]
    )


def test_a_round_on_the_simulated_camera(serve, screen):
    server = serve(demo=True, rules_id="territory")
    demo = server.match.now.state
    rifleman, untagged = demo.unit("Abe").but(weapons=demo.unit("Bea").weapons), demo.unit("Bea").but(tags=())
    server.switch_to(server.saved_games.create(demo.with_units(rifleman, untagged)))
    red = screen(server.join_url).join("Ann", "red")
    blue = screen(server.join_url).join("Bob", "blue")

    move_stand(server, "Anya", (48, 132), 0)
    expect(red.sheet).to_contain_text("Anya takes B5")
    red.press("Confirm")
    expect(red.news).to_contain_text("Anya moves")

    red.tap_unit("Abe")
    red.tap_unit("Bart")
    expect(red.sheet).to_contain_text("67%")
    red.press("Call it cover")
    expect(red.sheet).to_contain_text("33%")
    red.check_layout()
    red.press("My dice", "1", "9")
    expect(blue.sheet).to_contain_text("Bart is killed.")
    red.page.keyboard.press("Escape")
    red.press("End turn")

    # The camera reads the new height from the tag's size, so it is no move. The rules are told by a tap.
    put_on_a_roof(server, "Ben", 57.6)
    (tag,) = demo.unit("Ben").tags
    wait_until(
        lambda: any(
            seen.id == tag.id and seen.resting and seen.height_mm > tag.height_mm + 40
            for seen in server.tracking.table_view.tags
        )
    )
    assert standing(server, "Ben") == "in-place"
    blue.press("Ben", "On a roof")
    expect(blue.sheet).to_contain_text("On a roof, 6 bricks up.")
    blue.page.keyboard.press("Escape")
    expect(blue.sheet).not_to_contain_text("was moved")

    # With no tag, a troop is dragged on the picture.
    blue.drag_unit("Bea", (140, 56))
    expect(blue.sheet).to_contain_text("Bea takes E2")
    blue.press("Confirm", "End turn")
    expect(red.header).to_contain_text("Round 2 of 6: red's turn")
    state = server.match.now.state
    assert state.scores == {"red": 4, "blue": 4}
    assert state.unit("Anya").at == pytest.approx((48, 132), abs=0.3)


def test_waypoints_a_ride_and_the_clock_with_no_camera(serve, screen):
    server = serve()
    car = pieces.red("Car", (60, 100), "vehicle", length=14, width=8)
    troops = [pieces.red("Abe", (60, 108)), pieces.red("Ash", (48, 80), "officer", radio=True)]
    state = pieces.battle(car, *troops, pieces.blue("Bea", (170, 20)), ending={"minutes": 20})
    server.switch_to(server.saved_games.create(state))
    phone = screen(server.host_url)

    phone.press("Ash")
    phone.press("Set waypoints", "Tap on the map")
    phone.tap_spot((48, 68))
    phone.press("Use these (1)", "Set waypoints")
    expect(phone.button("Clear its waypoints")).to_be_visible()
    phone.drag_unit("Ash", (60, 68))
    expect(phone.sheet).to_contain_text(re.compile(r"2[34]\.\d of 28 studs"))
    phone.press("Confirm")
    expect(phone.button("End turn")).to_be_visible()

    phone.drag_unit("Abe", (60, 99))
    expect(phone.sheet).to_contain_text("Get into Car")
    phone.press("Confirm", "End turn", "End turn")
    expect(phone.header).to_contain_text("Round 2")
    expect(phone.sheet).to_contain_text("20 minutes left")

    began_s = server.match.now.state.turn_began_s - 21 * 60
    server.switch_to(server.saved_games.create(server.match.now.state.but(turn_began_s=began_s)))
    phone.page.reload()
    phone.press("Car")
    phone.press("Abe gets out")
    expect(phone.news).to_contain_text("Abe gets out of Car.")
    phone.press("Done", "End turn")
    expect(phone.sheet).to_contain_text("Last round: time is up.")
    phone.press("End turn")
    expect(phone.sheet).to_contain_text("red wins")
