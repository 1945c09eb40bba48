import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import move_stand

pytestmark = pytest.mark.long


def test_a_round_of_measuring_with_a_change_of_unit(serve, screen):
    server = serve(demo=True, rules_id="measure-only")
    phone = screen(server.host_url)

    move_stand(server, "Red Tank", (22, 20), 0)
    expect(phone.sheet).to_contain_text(re.compile(r"(5\.9|6\.0|6\.1) in"))
    phone.press("Confirm")
    expect(phone.sheet).not_to_contain_text("was moved")

    phone.menu("Game settings")
    phone.dialog.get_by_label("Measure in").select_option(label="Centimetres")
    phone.press("Save", "Close")
    expect(phone.sheet).to_contain_text("edge to edge, in centimetres")

    move_stand(server, "Red Tank", (22 * 2.54 + 5, 20 * 2.54), 0)
    expect(phone.sheet).to_contain_text(re.compile(r"(4\.[89]|5\.[012]) cm"))
    phone.press("Confirm")
    expect(phone.sheet).not_to_contain_text("was moved")
    assert server.match.now.state.unit("Red Tank").moved == pytest.approx(6 * 2.54 + 5, abs=0.4)

    phone.tap_unit("Red Tank")
    phone.tap_unit("Blue Tank")
    expect(phone.sheet).to_contain_text(re.compile(r"Cannon 76.2 cm\s*within by 4\d\.\d cm"))
    expect(phone.sheet).to_contain_text(re.compile(r"Drive 20.3 cm\s*1\d\.\d cm too far"))
    phone.check_layout()
    phone.press("Done", "Next round")
    expect(phone.header).to_contain_text("Round 2")
