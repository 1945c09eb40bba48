import math
import re

import pytest
from playwright.sync_api import expect

from tablecam.games.deep_space_campaign import RULES
from tablecam.geometry.plane import advance
from tablecam.play.gamefile import ready_game
from tablecam.play.stands import find_stands
from tests.browser.screens import move_stand
from tests.vision.sources.fakes import wait_until

pytestmark = pytest.mark.long


def put_down(server, name, at, heading):
    """Move a stand, and wait until the camera has it at rest there."""
    move_stand(server, name, at, heading)

    def is_there():
        stand = find_stands(RULES, server.match.now.state, server.tracking.table_view.tags).get(name)
        return stand and stand.resting and math.dist(stand.pose.at, at) < 0.5

    wait_until(is_there)


def roll(phone, *answers):
    """Answer each question about dice with a result."""
    for question, result in answers:
        expect(phone.dialog).to_contain_text(question)
        phone.press(str(result))
    expect(phone.dialog).to_be_hidden()


def test_two_phones_play_from_deployment_to_a_wreck(serve, screen):
    server = serve(demo=True)
    server.switch_to(server.saved_games.create(ready_game(RULES, "scenarios", "duel")))
    put_down(server, "Vega", (25, 40), 0)
    put_down(server, "Kestrel", (95, 40), 180)
    ann, bob = (screen(server.join_url).join(*seat) for seat in (("Ann", "red"), ("Bob", "blue")))

    for phone in (ann, bob):
        expect(phone.sheet).to_contain_text(re.compile("Deploy at rest.*Legal"))
        phone.press("Confirm")
    ann.tap_unit("Vega")
    ann.press("Starting speed")
    ann.dialog.get_by_label("Starting speed", exact=True).fill("10")
    ann.press("Starting speed", "Done")
    ann.press_with_my_dice("Start the battle")
    roll(ann, ("red's roll", 5), ("blue's roll", 2))
    expect(bob.header).to_contain_text("Round 1: red's turn")

    move_stand(server, "Vega", (42.5, 40), 0)
    expect(ann.sheet).to_contain_text(re.compile(r"Thrust \+7, speed 17, 7 DP"))
    ann.press("Confirm")
    ann.aim("Vega", "Kestrel", "4 × laser")
    ann.press("My dice")
    roll(ann, ("4 × 2D6, need 9+", 2), ("4D6+6", 20), ("armor", 15))
    expect(bob.news).to_contain_text("with 2 left")

    ann.aim("Vega", "Kestrel", "anti-capital missile")
    expect(ann.sheet).to_contain_text("arrives on its next move")
    ann.press("Launch")
    bob.deselect()
    expect(bob.sheet).to_contain_text("Missile at Kestrel: arrives on its next move")
    bob.check_layout()
    ann.press("Done")
    ann.press_with_my_dice("End turn")
    roll(ann, ("Chaingun to hit", 0), ("missile to hit", 1), ("6D10", 30), ("armor", 20))
    expect(bob.header).to_contain_text("blue's turn")

    bob.aim("Kestrel", "Vega", "3 × laser")
    bob.press("My dice")
    roll(bob, ("3 × 2D6", 0))
    bob.press("Done", "End turn")
    expect(ann.header).to_contain_text("Round 2: red's turn")

    ann.aim("Vega", "Kestrel", "4 × laser")
    ann.press("My dice")
    roll(ann, ("4 × 2D6", 2), ("4D6+6", 20), ("armor", 15), ("Crew killed", 2))
    expect(bob.sheet).to_contain_text("red wins")
    wreck = server.match.now.state.unit("Kestrel")
    assert (wreck.is_wrecked, wreck.destroyed) == (True, False)


def test_a_stand_stopped_short_flies_a_leg_and_one_dragged_too_far_is_reined_in(serve, screen):
    server = serve(demo=True)
    ann = screen(server.join_url).join("Ann", "red")
    dart = server.match.now.state.unit("Dart")

    put_down(server, "Dart", advance(dart.at, dart.heading, 6), dart.heading)
    ann.press("Stop here, then fly on")
    expect(ann.news).to_contain_text("still to fly")

    put_down(server, "Dart", advance(dart.at, dart.heading, 42), dart.heading)
    expect(ann.sheet).to_contain_text("Not allowed")
    ann.check_layout()
    ann.press("Take the nearest legal move")
    expect(ann.news).to_contain_text("speeds up to 36")
