from playwright.sync_api import expect

from tablecam.games import rules_for
from tablecam.play.gamefile import ready_game
from tests.browser.screens import LAPTOP


def test_a_newcomer_keeps_typing_through_a_change_of_game_and_waits_for_a_held_side(serve, screen):
    server = serve()
    host, bo = screen(server.host_url, LAPTOP), screen(server.join_url)
    bo.dialog.get_by_label("Your name").fill("B")
    battle = ready_game(rules_for("hex-fleets"), "scenarios", "demo").but(name="Second")
    server.switch_to(server.saved_games.create(battle))
    expect(bo.dialog).to_contain_text("Join Second")
    bo.page.keyboard.type("o")
    ann = screen(server.join_url).join("Ann", "red")

    bo.dialog.get_by_label("red", exact=True).check()
    bo.press("Play")
    expect(bo.dialog).to_contain_text("The host or Ann has to agree")
    expect(host.dialog).to_contain_text("Bo asks to play red")
    ann.press("Agree")

    for device in (ann, bo, host):
        expect(device.dialog).to_be_hidden()
    assert [seat.name for seat in server.seats.now.holders(server.match.now.game_id, "red")] == ["Ann", "Bo"]
