from playwright.sync_api import expect

from tablecam.geometry.hexes import Hex
from tests.browser.screens import move_stand


def test_a_round_of_missile_bay(serve, screen):
    venue = serve(demo=True, rules_id="missile-bay")
    phone = screen(venue.join_url).join("Ann", "red")

    move_stand(venue, "Kestrel", Hex(2, 5).centre, 55)
    expect(phone.sheet).to_contain_text("Move 1 hex of 1")
    phone.press("Confirm")
    expect(phone.toast).to_contain_text("Kestrel moves 1 hex to hex 2, 5")

    phone.tap_unit("Bulwark")
    phone.tap_unit("Marlin")
    expect(phone.sheet).to_contain_text("72.2%")
    phone.check_layout()
    phone.press("My dice", "1")
    expect(phone.toast).to_contain_text("Bulwark launches Warhead from A3 at Marlin")
    phone.press("Done")

    for phase in range(2, 6):
        phone.press("Next phase")
        expect(phone.header).to_contain_text(f"phase {phase} of 6")
    expect(phone.sheet).to_contain_text("Warhead attacks Marlin next phase")
    phone.press("My dice")
    rolls = {"Warhead at Marlin": 1, "Hit location, bow": 7, "die 1": 2, "die 2": 5, "Marlin pilot": 6}
    for question, result in rolls.items():
        expect(phone.dialog.get_by_role("status")).to_contain_text(question)
        phone.press(str(result))
    expect(phone.toast).to_contain_text("Marlin takes 7 hull damage")

    phone.press("Next round")
    expect(phone.header).to_contain_text("Round 2, phase 1")
    state = venue.game.now.state
    assert state.unit("Marlin").broken == ("C1",)
    assert state.unit("Kestrel").pose == (Hex(2, 10).centre, 60)
