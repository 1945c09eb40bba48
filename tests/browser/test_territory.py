from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.screens import move_stand


def put_on_a_roof(venue, name, height_mm):
    """Raise a model on the simulated table, with nothing said to the game."""
    (tag,) = venue.game.now.state.unit(name).tags
    table = venue.stage.table
    table.set_stands(
        [
            replace(stand, tag_height_mm=tag.height_mm + height_mm) if stand.tag_id == tag.id else stand
            for stand in table.stands
        ]
    )


def test_a_round_on_the_simulated_camera(serve, screen):
    venue = serve(demo=True, rules_id="territory")
    demo = venue.game.now.state
    venue.switch_to(venue.library.create(demo.with_units(demo.unit("Bea").but(tags=()))))
    red = screen(venue.join_url).join("Ann", "red")
    blue = screen(venue.join_url).join("Bob", "blue")

    move_stand(venue, "Anya", (48, 132), 0)
    expect(red.sheet).to_contain_text("Takes B5.")
    red.press("Confirm")
    expect(red.sheet).to_contain_text("Anya moves")

    red.tap_unit("Abe")
    red.tap_unit("Bart")
    expect(red.sheet).to_contain_text("66.7%")
    red.press("Call it cover")
    expect(red.sheet).to_contain_text("33.3%")
    red.check_layout()
    red.press("My dice", "1", "9")
    expect(blue.sheet).to_contain_text("Bart is killed.")
    red.page.keyboard.press("Escape")
    red.press("End red's turn")

    # The raised tag reads as a move until a tap gives its height.
    put_on_a_roof(venue, "Ben", 57.6)
    expect(blue.sheet).to_contain_text("was moved")
    blue.press("Its card", "On a roof")
    expect(blue.sheet).to_contain_text("On a roof, 6 bricks up.")
    blue.page.keyboard.press("Escape")
    expect(blue.sheet).not_to_contain_text("was moved")

    # With no tag, a troop is dragged on the picture.
    blue.drag_unit("Bea", (130, 46))
    expect(blue.sheet).to_contain_text("Takes E2.")
    blue.press("Confirm", "End blue's turn")
    expect(red.header).to_contain_text("Round 2 of 6: red's turn")
    state = venue.game.now.state
    assert state.scores == {"red": 4, "blue": 3}
    assert state.unit("Anya").at == pytest.approx((48, 132), abs=0.3)
