import pytest
from playwright.sync_api import expect

from tablecam.geometry.hexes import Hex
from tests.browser.screens import SMALL_PHONE, move_stand

pytestmark = pytest.mark.long


def test_a_round_of_hex_fleets(serve, screen):
    server = serve(demo=True, rules_id="hex-fleets")
    phone = screen(server.join_url).join("Ann", "red", "blue")

    x, y = Hex(6, 5).centre
    move_stand(server, "Ember", (x + 0.49, y), 0)
    expect(phone.sheet).to_contain_text("sits on the line between")
    move_stand(server, "Ember", (x + 1.2, y), 2)
    expect(phone.sheet).to_contain_text("Legal.")
    expect(phone.sheet).to_contain_text("Move 4 hexes of 4")
    phone.press("Confirm", "End movement", "Roll movement")
    expect(phone.news).to_contain_text("Hexes to move: Halcyon")

    phone.press_with_my_dice("End movement")
    expect(phone.dialog).to_contain_text("Halcyon's shields, 7 or less")
    phone.press("7")
    expect(phone.header).to_contain_text("everyone fires")

    phone.tap_unit("Ember")
    phone.tap_unit("Halcyon")
    expect(phone.sheet).to_contain_text("2 × 1D10: 2–9 hits")
    phone.check_layout()
    phone.press("My dice")
    for question, face in (("Torpedo 1 of 2", "5"), ("Torpedo 2 of 2", "10"), ("Critical hit", "3")):
        expect(phone.dialog).to_contain_text(question)
        phone.press(face)
    expect(phone.news).to_contain_text("critical hit on the generator")

    phone.press("Done", "Done firing")
    expect(phone.header).to_contain_text("Round 2: blue moves")
    state = server.match.now.state
    assert state.unit("Ember").pose == (Hex(7, 5).centre, 0)
    assert (state.unit("Halcyon").shields, state.unit("Halcyon").generator) == (3, False)


def test_two_taps_fit_the_grid_to_another_mat(serve, screen):
    server = serve(demo=True, rules_id="hex-fleets")
    phone = screen(server.join_url).join("Ann", "red")
    phone.menu("Hex grid")
    phone.press("Fit to taps", "Tap on the map")
    # Ten steps of this mat span fifteen of the demo's 80 mm hexes.
    phone.tap_spot((2, 1))
    phone.tap_spot((17, 1))
    phone.press("Use these (2)", "Fit to taps")
    expect(phone.news).to_contain_text("The grid is fitted")
    assert server.match.now.state.mm_per_unit == pytest.approx(120, abs=1)


def test_from_a_grid_fitted_to_stands_through_a_jump_to_the_repairs(serve, screen):
    server = serve(demo=True, rules_id="hex-fleets")
    phone = screen(server.join_url, SMALL_PHONE).join("Ann", "red", "blue")
    move_stand(server, "Ember", Hex(5, 4).centre, 0)
    phone.press("Confirm")
    phone.menu("Hex grid")
    phone.press("Hex size, or no grid")
    phone.dialog.get_by_label("Length of one hex").fill("55")
    phone.press("Hex size, or no grid")
    expect(phone.dialog).to_contain_text("55.0 mm apart")
    phone.press("Fit to stands")
    phone.dialog.get_by_label("A stand").select_option(label="Anvil")
    phone.dialog.get_by_label("Another in its row").select_option(label="Halcyon")
    phone.check_layout()
    phone.press("Fit to stands")
    expect(phone.news).to_contain_text("The grid is fitted to 7 points")
    assert server.match.now.state.mm_per_unit == pytest.approx(80, abs=0.5)
    phone.press("Back", "Close")

    phone.tap_unit("Lancet")
    phone.press("Jump to hyperspace", "Done")
    phone.press("Concede for red", "Concede for red")
    expect(phone.sheet).to_contain_text("blue wins")
    phone.press_with_my_dice("Roll blue's repairs, 1D10")
    phone.press("5", "Repair blue's fleet")
    expect(phone.news).to_contain_text("Halcyon repairs its shields by 3")
    phone.press("Set up the next battle")
    expect(phone.header).to_contain_text("Setting up")
