import pytest
from playwright.sync_api import expect

from tablecam.geometry.hexes import Hex
from tests.browser.screens import SMALL_PHONE, move_stand
from tests.games.missile_bay.engagements import duel, missile

pytestmark = pytest.mark.long


def test_a_round_of_missile_bay(serve, screen):
    server = serve(demo=True, rules_id="missile-bay")
    phone = screen(server.join_url).join("Ann", "red", "blue")

    move_stand(server, "Kestrel", Hex(2, 5).centre, 55)
    expect(phone.sheet).to_contain_text("Move 1 hex of 1")
    phone.press("Confirm")
    expect(phone.news).to_contain_text("Kestrel moves 1 hex to hex 2, 5")

    phone.tap_unit("Bulwark")
    phone.tap_unit("Marlin")
    expect(phone.sheet).to_contain_text("72%")
    phone.check_layout()
    phone.press("My dice", "1")
    expect(phone.news).to_contain_text("Bulwark launches Warhead from A3 at Marlin")
    phone.press("Done")

    for phase in range(2, 6):
        phone.press("End phase")
        expect(phone.header).to_contain_text(f"phase {phase} of 6")
    expect(phone.sheet).to_contain_text("Warhead attacks Marlin next phase")
    phone.press_with_my_dice("End phase")
    rolls = {"Warhead at Marlin": 1, "Hit location, bow": 7, "die 1": 2, "die 2": 5, "Marlin pilot": 6}
    for question, result in rolls.items():
        expect(phone.dialog).to_contain_text(question)
        phone.press(str(result))
    expect(phone.news).to_contain_text("Marlin takes 7 hull damage")

    phone.press("End phase")
    expect(phone.header).to_contain_text("Round 2, phase 1")
    state = server.match.now.state
    assert state.unit("Marlin").broken == ("C1",)
    assert state.unit("Kestrel").pose == (Hex(2, 10).centre, 60)


def test_a_missile_is_shot_down_and_boarders_take_the_ship(serve, screen):
    red = {"hex": [6, 6], "crew": [{"name": "Gunner"}, {"name": "Marine", "combat": 3}, {"name": "Cook"}]}
    blue = {"hex": [8, 6], "crew": [{"name": "Guard", "module": "A3", "hit_points": 2}]}
    incoming = missile(side="blue", hex=[6, 11], launcher="T", target="A")
    server = serve()
    server.switch_to(server.saved_games.create(duel(red, blue, [incoming], layout={"size_mm": [800, 600]})))
    phone = screen(server.join_url, SMALL_PHONE).join("Ann", "red", "blue")

    phone.tap_unit("A")
    phone.tap_unit("M")
    phone.press("My dice", "1")
    expect(phone.news).to_contain_text("M is destroyed")
    phone.aim("A", "T", "Boarding missile")
    phone.press("Launch")
    phone.dialog.get_by_label("Gunner").uncheck()
    phone.check_layout()
    phone.press("My dice", "1", "Done")
    phone.press_with_my_dice("End phase")
    phone.press("6", "Done")
    expect(phone.sheet).to_contain_text("Boarders are on T")

    phone.tap_unit("T")
    expect(phone.sheet).to_contain_text("Marine (red) attacks")
    phone.press("My dice", "1", "4")
    expect(phone.news).to_contain_text("Guard takes 4 damage")
    expect(phone.sheet).to_contain_text("red wins")
