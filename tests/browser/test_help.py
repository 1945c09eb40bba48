"""The coach, the terms that can be tapped, and the manual on a phone."""

import pytest
from playwright.sync_api import expect

from tablecam.games import rules_for
from tablecam.play.gamefile import ready_game
from tests.browser.screens import LAPTOP, SMALL_PHONE

pytestmark = pytest.mark.long


def test_the_coach_follows_a_turn_played_in_any_order_and_is_not_shown_twice(duel, screen):
    ann = screen(duel().join_url, SMALL_PHONE, coached=True).join("Ann", "red")
    coach = ann.page.locator(".coach")
    expect(coach).to_contain_text("Wreck the enemy's ships")
    ann.check_layout()
    ann.aim("Vega", "Rook")
    expect(coach).to_contain_text("beat the armor roll")
    ann.press("My dice", "0")
    expect(coach).to_contain_text("The result.")

    ann.page.reload()
    expect(coach.locator(".done")).to_have_count(1)
    ann.press("Vega")
    expect(coach).to_contain_text("Drive points bend that")
    ann.press("Plan a move")
    ann.tap_spot((38, 4))
    expect(coach).to_contain_text("The rules say no.")
    ann.tap_spot((14, 20))
    ann.press("Confirm")
    expect(coach.locator(".done")).to_have_count(2)
    ann.press("End turn")
    expect(coach).to_contain_text("That's a turn.")
    ann.tap_unit("Vega")
    expect(coach).to_have_count(0)

    ann.page.reload()
    ann.press("Help")
    expect(ann.button("Rules of Brikwars: Deep Space")).to_be_visible()
    expect(coach).to_have_count(0)
    ann.press("Coach me through a turn")
    expect(coach).to_contain_text("While you wait.")


def test_skipping_the_coach_holds_for_that_game_alone(duel, screen):
    server = duel()
    host = screen(server.host_url, LAPTOP, coached=True)
    host.press("Skip the coach")
    expect(host.page.locator(".coach")).to_have_count(0)
    server.switch_to(server.saved_games.create(ready_game(rules_for("measure-only"), "scenarios", "demo")))
    expect(host.sheet.locator(".coach")).to_contain_text("your own rule book")


def test_a_term_and_a_rule_are_explained_and_lead_into_the_manual(duel, screen):
    phone = screen(duel().host_url, SMALL_PHONE)
    phone.aim("Vega", "Rook")
    phone.press("Why?")
    phone.sheet.get_by_role("link", name="Breach").click()
    expect(phone.dialog).to_contain_text("It costs one hit point")
    phone.press("Close")

    phone.sheet.get_by_role("link", name="Movement modifier").click()
    expect(phone.dialog).to_contain_text("A target that keeps pace")
    phone.press("Read on in the rules")
    expect(phone.dialog.get_by_role("heading", name="Movement modifier")).to_be_in_viewport()
    link = phone.dialog.get_by_role("link", name="campaign", exact=True)
    link.click()
    expect(phone.dialog.get_by_role("heading", name="NPCs")).to_be_in_viewport()
    phone.press("Back")
    expect(link).to_be_in_viewport()

    phone.press("Back", "Close", "Menu", "Help", "Troubleshooting")
    expect(phone.dialog).to_contain_text("No phone arrives")
    phone.check_layout()


def test_a_unit_that_stays_where_it_is_is_not_urged_again(staged, screen):
    state = ready_game(rules_for("hex-fleets"), "scenarios", "demo")
    first, second, *_ = state.units_of("red")
    phone = screen(staged(state).host_url)
    phone.press(f"Next: {first.name}", "Plan a move", "Stay here")
    expect(phone.sheet.locator(".primary")).to_have_text(f"Next: {second.name}")
    expect(phone.sheet.locator(".chip.waits", has_text=first.name)).to_have_count(0)
