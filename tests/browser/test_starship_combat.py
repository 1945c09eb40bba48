import re

from playwright.sync_api import expect

from tests.browser.screens import move_stand


def test_a_round_of_starship_combat(serve, screen):
    venue = serve(demo=True, rules_id="starship-combat")
    phone = screen(venue.join_url).join("Ann", "red", "blue")

    move_stand(venue, "Picket", (78, 30), 90)
    expect(phone.sheet).to_contain_text(re.compile(r"2 actions: turn 7\d° left, \d\.\d cm ahead"))
    phone.press("Confirm")
    expect(phone.button("End red's turn")).to_be_visible()

    phone.tap_unit("Picket")
    phone.tap_unit("Lantern")
    combined = phone.sheet.locator(
        ".odds", has=phone.page.get_by_text("6 × cannon (turret), combined", exact=True)
    )
    expect(combined).to_contain_text("−2D 3 actions this round")
    phone.check_layout()
    combined.get_by_role("button", name="My dice").click()
    expect(phone.dialog).to_contain_text("Command, need 15+")
    phone.press("12")
    expect(phone.dialog).to_contain_text("6 × (4D against 20)")
    phone.press("2", "30")
    expect(phone.toast).to_contain_text("Lantern takes 30 hull damage, with 570 left.")

    phone.press("Done", "End red's turn")
    expect(phone.header).to_contain_text("blue to act")
    phone.tap_unit("Resolute")
    phone.tap_unit("Overlord")
    phone.press("Fire")
    expect(phone.sheet).to_contain_text("every action that it declared")
    phone.press("Done", "End blue's turn")
    expect(phone.header).to_contain_text("Round 2")
    assert venue.game.now.state.unit("Overlord").hull_damage > 0
