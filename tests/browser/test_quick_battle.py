import math
import re
from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

from tablecam.demo import SimulatedModel, SimulatedTable
from tablecam.vision.observation import TrackedTag
from tests.browser.screens import LAPTOP, PATIENCE_MS, SMALL_PHONE
from tests.vision.sources.fakes import wait_until

TABLE_MM = (1200, 800)
MOST_TAPS = 20
MOST_PRESSES_TO_A_SHOT = 12
_REPORT_TAPS_AND_TYPING = """
addEventListener("pointerdown", () => reportTap(), true);
addEventListener("input", ({ target: { type, labels } }) =>
    type === "text" && reportTyping(labels[0].innerText), true);
"""


class Effort:
    """Every tap and every field typed in, as the browsers themselves see them."""

    def __init__(self):
        self.taps, self.fields = 0, set()

    def watch(self, screen):
        screen.page.expose_function("reportTap", lambda: setattr(self, "taps", self.taps + 1))
        screen.page.expose_function("reportTyping", lambda label: self.fields.add(label.strip()))
        screen.page.add_init_script(_REPORT_TAPS_AND_TYPING)
        screen.page.evaluate(f"() => {{ {_REPORT_TAPS_AND_TYPING} }}")
        return screen


def put_down_by_eye(state):
    """Models of any height, each some centimetres and degrees off the place that the map shows."""
    hand, models = Random(1), {}
    for unit in (unit for unit in state.units if unit.side):
        (x_mm, y_mm), heading_deg = state.table_from_game(unit.pose)
        at_mm = (x_mm + hand.uniform(-30, 30), y_mm + hand.uniform(-30, 30))
        tag, height_mm = unit.tags[0], hand.choice([19.2, 38.4, 67.2])
        pose = (at_mm, heading_deg + hand.uniform(-12, 12))
        models[unit.id] = SimulatedModel(tag.id, tag.size_mm, height_mm, *pose, 130, 64, "#9aa3ad")
    return models


def main_button(screen):
    return screen.sheet.locator(".actions .primary")


def press_main(screen, label=None):
    if label:
        expect(main_button(screen)).to_contain_text(label)
    screen.press_main()


def follow_the_main_button_to_a_shot(screen):
    for _ in range(MOST_PRESSES_TO_A_SHOT):
        press_main(screen)
        if screen.sheet.locator(".figure").filter(has_text="%").count():
            return
    pytest.fail(f"no odds yet, on: {screen.sheet.inner_text()}")


def join_as_dealt(phone, name):
    phone.dialog.get_by_label("Your name").click()
    phone.page.keyboard.type(name)
    phone.press("Play")
    expect(phone.dialog).to_be_hidden()
    return phone


def test_from_an_empty_data_folder_to_the_first_odds_in_twenty_taps(serve, screen, scene):
    scene.picture = cache(SimulatedTable(TABLE_MM).render)
    server, effort = serve(), Effort()
    laptop = effort.watch(screen(server.host_url, LAPTOP))

    press_main(laptop, "Quick battle")
    laptop.press(re.compile("Deep Space"))
    with laptop.page.expect_download():
        press_main(laptop, "Get the PDF")
    expect(main_button(laptop)).to_contain_text("Set up the camera")
    main_button(laptop).click()
    expect(laptop.sheet).to_contain_text("Scan to join", timeout=6 * PATIENCE_MS)
    ann = join_as_dealt(effort.watch(screen(server.join_url)), "Ann")
    bo = join_as_dealt(effort.watch(screen(server.join_url)), "Bo")
    expect(bo.sheet).to_contain_text("Put down 3 models")
    expect(laptop.sheet).to_contain_text("Put down 6 models")

    models = put_down_by_eye(server.match.now.state)
    scene.picture = cache(SimulatedTable(TABLE_MM, models.values()).render)
    expect(ann.sheet).to_contain_text("Every model is in place", timeout=6 * PATIENCE_MS)
    press_main(ann, "Start the battle")
    expect(ann.header).to_contain_text("Round 1")
    state = server.match.now.state
    follow_the_main_button_to_a_shot(ann if state.turn.side == "red" else bo)

    assert 10 <= effort.taps <= MOST_TAPS
    assert effort.fields == {"Your name"}
    assert state.layout.size_mm == pytest.approx(TABLE_MM, rel=0.01)
    for unit_id, model in models.items():
        unit = state.unit(unit_id)
        assert math.dist(state.table_from_game(unit.pose).at, model.at_mm) < 13
        assert unit.tags[0].height_mm == pytest.approx(model.tag_height_mm, abs=15)


def test_with_no_camera_the_main_button_leads_to_a_shot_at_the_computer(serve, screen):
    server = serve()
    phone = screen(server.host_url, SMALL_PHONE)

    phone.press("Quick battle", "The computer")
    expect(phone.button("Measure only")).to_be_disabled()
    phone.check_layout()
    phone.press("Starship Combat", "Play with no camera", "Play on this screen", "Start the battle")
    wait_until(lambda: server.opponent.go_on() or server.match.now.state.turn.side == "red")
    expect(phone.header).to_contain_text("red's turn")
    follow_the_main_button_to_a_shot(phone)

    assert server.match.now.state.computer_sides == {"blue": "easy"}


def test_a_drag_of_its_corner_sizes_an_outline(serve, screen, sighted):
    server = serve()
    phone = screen(server.host_url)
    phone.press("Quick battle", re.compile("Deep Space"), "I have them")
    state = server.match.now.state
    ship = state.units[0]
    (x_mm, y_mm), heading_deg = state.table_from_game(ship.pose)
    sighted(server, [TrackedTag(ship.tags[0].id, x_mm, y_mm, heading_deg, 1)])
    phone.tap_unit(ship.name)
    phone.press("Fit its outline")

    phone.page.locator("#map .grip").hover()
    phone.page.mouse.down()
    phone.page.mouse.move(*phone._pixel_of(ship.pose.to_world((-4, -1.5))), steps=3)
    phone.page.mouse.up()
    phone.press("Save the tag")

    state = server.match.now.state
    assert state.model_size(state.unit(ship.id)) == pytest.approx((8, 3), abs=0.2)
