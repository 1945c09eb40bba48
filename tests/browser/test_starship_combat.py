import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import move_stand
from tests.games.starship_combat.ships import duel

pytestmark = pytest.mark.long


def test_a_round_of_starship_combat(serve, screen):
    server = serve(demo=True, rules_id="starship-combat")
    phone = screen(server.join_url).join("Ann", "red", "blue")

    move_stand(server, "Picket", (78, 30), 90)
    expect(phone.sheet).to_contain_text(re.compile(r"2 actions: turn 7\d° left, \d\.\d cm ahead"))
    phone.press("Confirm")
    expect(phone.button("End turn")).to_be_visible()

    phone.aim("Picket", "Lantern", "6 × cannon (turret)")
    expect(phone.sheet).to_contain_text("−2D 3 actions this round")
    phone.check_layout()
    phone.press("My dice")
    expect(phone.dialog).to_contain_text("6 × (4D against 20)")
    phone.press("2", "30")
    expect(phone.news).to_contain_text("Lantern takes 30 hull damage, with 570 left.")

    phone.press("Done", "End turn")
    expect(phone.header).to_contain_text("blue's turn")
    phone.tap_unit("Resolute")
    phone.tap_unit("Overlord")
    phone.press("Fire")
    phone.aim("Resolute", "Overlord")
    expect(phone.sheet).to_contain_text("every action that it declared")
    phone.press("Done", "End turn")
    expect(phone.header).to_contain_text("Round 2")
    assert server.match.now.state.unit("Overlord").hull_damage > 0


def test_the_wild_die_disables_the_last_enemy_and_taking_it_ends_the_battle(serve, screen):
    server = serve()
    state = duel(
        target={"at": [11, 0], "system_damage": 320},
        weapon={"kind": "ion cannon"},
        wild_die=True,
        layout={"size_mm": [400, 300], "origin_mm": [150, 150]},
    )
    server.switch_to(server.saved_games.create(state))
    phone = screen(server.join_url).join("Ann", "red")

    phone.press("A")
    phone.press("Declare actions", "Declare actions")
    expect(phone.dialog).to_be_hidden()
    phone.tap_unit("T")
    phone.press("My dice")
    # Both totals are more than their dice could show with none of them wild.
    for dice, total in [("3D6", "20"), ("5D6", "40")]:
        expect(phone.dialog).to_contain_text(f"{dice}, one die wild")
        phone.dialog.get_by_role("textbox").fill(total)
        phone.press("Enter")
    expect(phone.news).to_contain_text("T is disabled")

    phone.press("Done")
    expect(phone.sheet).to_contain_text("No enemy can fight.")
    phone.press("A")
    phone.press("Take T")
    expect(phone.sheet).to_contain_text("red wins")
