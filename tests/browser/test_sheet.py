"""What a newcomer is shown: few buttons, a main one that leads on, results that stay, and an ending."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tablecam.games import rules_for, rules_ids
from tablecam.geometry.plane import Pose, advance
from tablecam.play.gamefile import ready_game
from tablecam.play.requests import Request
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST
from tablecam.vision.observation import TrackedTag
from tests.browser.screens import SMALL_PHONE

pytestmark = pytest.mark.long

_PLATES = "(plates) => plates.map((plate) => plate.getBoundingClientRect().toJSON())"
# Timers are stopped for the first tap, so the second comes within the pause on any machine.
_TAP_AGAIN_ONCE_THE_NEXT_ROLL_IS_ASKED_FOR = """async (dialog) => {
    const find = (text) => [...dialog.querySelectorAll("button")].find((one) => one.textContent === text);
    const [realTimeout, held] = [setTimeout, []];
    window.setTimeout = (job) => held.push(job);
    find("2").click();
    window.setTimeout = realTimeout;
    while (!find("12")) await new Promise(requestAnimationFrame);
    find("12").click();
    for (const job of held) job();
}"""


def check_at_a_glance(phone):
    assert len(phone.buttons_before_more()) <= 5, phone.buttons_before_more()
    expect(phone.sheet.locator(".primary")).to_have_count(1)
    expect(phone.sheet.locator(".primary")).to_be_in_viewport(ratio=1)
    assert phone.page.locator("#map").bounding_box()["height"] >= SMALL_PHONE[1] / 2
    plates = phone.page.locator("#map .plate").evaluate_all(_PLATES)
    assert plates
    for a, b in combinations(plates, 2):
        assert (
            a["right"] <= b["left"]
            or b["right"] <= a["left"]
            or a["bottom"] <= b["top"]
            or b["bottom"] <= a["top"]
        )


def spots_by_legality(rules, state, unit):
    step = state.table_corners[2][0] / 50
    spots = [advance(unit.at, unit.heading, steps * step) for steps in (*range(2, 7), 30, 38)]
    moves = {spot: rules.propose_move(state, unit, Placement(Pose(spot, unit.heading))) for spot in spots}
    return {move.verdict.answer: spot for spot, move in reversed(moves.items())}


@pytest.mark.parametrize("rules_id", rules_ids())
def test_a_unit_a_target_and_a_move_each_fit_in_five_buttons(staged, screen, rules_id):
    rules = rules_for(rules_id)
    state = ready_game(rules, "scenarios", "demo")
    unit = next(u for u in state.units_of("red") if rules.token(state, u).to_do or not rules.turns)
    spots = spots_by_legality(rules, state, unit)
    phone = screen(staged(state).host_url, SMALL_PHONE)

    phone.tap_unit(unit.name)
    check_at_a_glance(phone)
    phone.tap_unit(state.units_of("blue")[0].name)
    check_at_a_glance(phone)
    phone.deselect()
    # A game that only measures forbids no move.
    for answer, words in [("yes", "Legal."), ("no", "Not allowed.")][: 2 if rules.turns else 1]:
        phone.press(unit.name, "Plan a move")
        phone.tap_spot(spots[answer])
        expect(phone.sheet.locator(".outcome")).to_contain_text(words)
        check_at_a_glance(phone)
        phone.deselect()


def test_the_main_button_leads_to_a_wreck_which_stays_until_read_and_on_to_a_rematch(duel, screen):
    server = duel(damage=2)
    ann, bo = (screen(server.join_url).join(*seat) for seat in (("Ann", "red"), ("Bo", "blue")))
    main = ann.sheet.locator(".primary")
    for label in ("Next: Vega", "Aim at Rook"):
        expect(main).to_contain_text(label)
        ann.press(label)
    ann.press("My dice", "0")
    for phone in (ann, bo):
        expect(phone.sheet.locator(".outcome")).to_contain_text("Rook is unharmed.")
    ann.press("Undo", "My dice")

    ann.dialog.evaluate(_TAP_AGAIN_ONCE_THE_NEXT_ROLL_IS_ASKED_FOR)
    expect(ann.dialog.locator("h3")).to_have_text("Damage")
    ann.press("25", "24", "Roll the rest for me")

    expect(bo.sheet).to_contain_text(re.compile(r"red wins.*red lost nothing.*blue lost 1 of 1 Rook"))
    expect(bo.page.locator('[data-unit="Rook"] .cross')).to_be_attached()
    bo.check_layout()
    bo.press("Rematch")
    expect(main).to_contain_text("Next: Vega")
    assert server.match.now.state.unit("Rook").hp == 1


def test_models_to_carry_tick_themselves_off_and_a_waiting_move_holds_the_turn(duel, screen, sighted):
    server = duel(side="red", tag=11, speed=5, heading=0, red={"tag": 10, "speed": 8})
    state = server.match.now.state

    def put_down(vega_x, rook_x):
        places_mm = {10: (vega_x, 20), 11: (rook_x, 20)}
        sighted(
            server,
            [TrackedTag(tag, *state.table_from_game(Pose(at, 0)).at, 0, 1) for tag, at in places_mm.items()],
        )

    put_down(10, 40)
    host = screen(server.host_url)
    host.press("Drift the rest")
    expect(host.sheet).to_contain_text("Carry 2 models")
    expect(host.page.locator("#world .arrow.warn")).to_have_count(2)
    put_down(18, 40)
    expect(host.sheet).to_contain_text(
        re.compile(r"Carry 1 model.*Vega is in its place.*Rook 5.0 in further on the tape")
    )
    put_down(18, 45)
    expect(host.sheet).not_to_contain_text("Carry")

    put_down(25, 45)
    expect(host.sheet).to_contain_text("Vega was moved")
    host.press("End turn")
    expect(host.dialog).to_contain_text("not confirmed: Vega")
    host.press("Cancel")
    assert server.match.now.revision == 1


def test_a_far_unit_is_marked_at_the_edge_and_overrule_names_all_that_it_waives(duel, screen):
    host = screen(duel(name="שלום", at=[900, 20], red={"name": "אני", "heading": 180}).host_url)
    expect(host.page.locator('[data-unit="שלום"].far')).to_be_in_viewport()
    assert host.page.locator("#map .table").bounding_box()["width"] > 300
    host.press("End turn")
    host.aim("אני", "שלום")
    attacker, target = (name.bounding_box()["x"] for name in host.sheet.locator("h2 bdi").all())
    assert attacker < target
    host.press("Fire anyway")
    expect(host.dialog.locator(".objection").nth(1)).to_be_visible()


def test_forms_keep_units_show_refusals_in_place_and_spare_what_others_changed(duel, screen):
    server = duel(red={"length": "30 studs", "weapons": [{"kind": "laser"}, {"kind": "chaingun"}]})
    host = screen(server.host_url)
    host.menu("Forces")
    host.press("Edit Vega")
    expect(host.dialog.get_by_role("textbox", name="Model's length")).to_have_value("30 studs")
    expect(host.dialog.locator(".tally")).to_contain_text("Whole side")
    host.press("Drive points: one less")
    expect(host.dialog.get_by_label("Drive points", exact=True)).to_have_value("19")
    first, second = host.dialog.get_by_label("How many", exact=True).all()
    first.fill("lots")
    expect(host.dialog.locator(".form-row .wrong")).to_contain_text("Should be a whole number")
    host.faults[:] = [fault for fault in host.faults if "status of 400" not in fault]
    first.fill("3")
    expect(host.dialog.locator(".wrong")).to_have_count(0)

    weapons = [{"kind": "laser"}, {"kind": "chaingun", "count": 2}]
    edit = {"type": "edit-unit", "unit": "Vega", "changes": {"weapons": weapons}}
    server.submit(Request(revision=0, request_id="meanwhile", action=edit), HOST, "Bo")
    expect(second).to_have_value("2")
    host.press("Save")
    assert [weapon.count for weapon in server.match.now.state.unit("Vega").weapons] == [3, 2]


def test_the_first_load_is_small_and_an_old_browser_is_told(duel, screen):
    phone = screen(duel().host_url)
    expect(phone.button("Next: Vega")).to_be_visible()
    expect(phone.page.locator("#too-old")).to_have_count(0)
    assert (
        phone.page.evaluate("performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)")
        < 300_000
    )

    phone.page.add_init_script("delete HTMLDialogElement.prototype.showModal")
    phone.page.reload()
    expect(phone.page.locator("#too-old")).to_contain_text("too old")
    expect(phone.page.locator("#too-old")).to_be_visible()
