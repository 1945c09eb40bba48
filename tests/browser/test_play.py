"""The play page, on the simulated camera and on the map alone."""

import io
import re
import socket
from contextlib import closing

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tablecam.geometry.plane import advance
from tablecam.server.app import create_app
from tablecam.server.listener import Listener
from tablecam.server.table_server import TableServer
from tests.browser.screens import LAPTOP, move_stand, standing
from tests.vision.sources.fakes import wait_until


def scan_qr_code(host):
    shown = host.page.get_by_alt_text("QR code for joining")
    expect(shown).to_have_js_property("complete", True)
    return zxingcpp.read_barcode(Image.open(io.BytesIO(shown.screenshot()))).text


def wait_for_stands(screen):
    expect(screen.page.locator("#map image")).to_be_visible()


def test_from_the_qr_code_to_a_confirmed_move_and_the_odds(serve, screen):
    server = serve(demo=True)
    host = screen(server.host_url, LAPTOP)
    ann = screen(scan_qr_code(host)).join("Ann", "red")
    assert server.keys.host not in host.page.url
    wait_for_stands(ann)
    vega = server.match.now.state.unit("Vega")

    move_stand(server, "Vega", advance(vega.at, vega.heading, vega.speed + 24), vega.heading)
    expect(ann.sheet).to_contain_text(re.compile(r"was moved.*Not allowed\..*DP"))
    end = advance(vega.at, vega.heading, vega.speed + 4)
    host.sheet.get_by_text("was moved").wait_for()
    # A shaky hand: at the demo's scale, the cheapest plan within an inch of the stand counts.
    move_stand(server, "Vega", advance(end, vega.heading, 0.5), vega.heading)
    expect(ann.sheet).to_contain_text(re.compile(r"was moved.*Legal\. From there, \d+%.*4 DP"))
    ann.press("Confirm")
    expect(host.news).to_contain_text("Vega")
    assert server.match.now.state.unit("Vega").at == pytest.approx(end)

    expect(host.sheet).to_contain_text("Last, by Ann")
    ann.tap_unit("Vega")
    expect(ann.page.locator("#world .area").first).to_be_attached()
    ann.tap_unit("Kestrel")
    rules, state = server.match.now.rules, server.match.now.state
    lasers = next(
        s for s in rules.shots(state, state.unit("Vega"), state.unit("Kestrel")) if "laser" in s.label
    )
    ann.aim("Vega", "Kestrel", lasers.label)
    expect(ann.sheet.locator(".figure")).to_have_text(f"{lasers.chances[-1].value:.0%}")
    ann.press("Why?")
    for text in [*(f"{c.value:.0%}" for c in lasers.chances), *(m.label for m in lasers.modifiers)]:
        expect(ann.sheet.locator("#why")).to_contain_text(text, use_inner_text=True)


def test_dragged_stands_queue_up_to_be_confirmed_together_or_put_down_to_a_knock(serve, screen):
    server = serve(demo=True)
    ann = screen(server.host_url, LAPTOP)
    wait_for_stands(ann)
    before = server.match.now.state
    for ship in map(before.unit, ("Altair", "Dart")):
        ann.drag_unit(ship.name, advance(ship.at, ship.heading, ship.speed))
        expect(ann.sheet).to_contain_text(f"{ship.name} was moved")
    move_stand(server, "Vega", (20, 40), 10)
    expect(ann.sheet).to_contain_text("Vega was moved")
    ann.press("Confirm all legal (2)", "Just knocked")
    expect(ann.news).to_contain_text("Vega's model stands aside")
    after = server.match.now.state
    assert [after.unit(name).at != before.unit(name).at for name in ("Altair", "Dart", "Vega")] == [
        True,
        True,
        False,
    ]
    ann.press("Vega", "Carry it to its place")
    wait_until(lambda: standing(server, "Vega") == "in-place")
    expect(ann.sheet).not_to_contain_text("Carry it to its place")


def test_a_new_tag_is_enrolled_by_a_tap_with_its_height_suggested(serve, screen):
    server = serve(demo=True)
    ann = screen(server.join_url).join("Ann", "red")
    ann.menu("Put down a new stand")
    ann.press("New tag 99", "Dart", "Swap it for tag 12")
    expect(ann.sheet).to_contain_text("Tag 99 on Dart")
    (suggested,) = server.match.now.state.unit("Dart").tags
    assert (suggested.id, suggested.size_mm) == (99, 36)
    assert suggested.height_mm == pytest.approx(28.8, abs=13)
    ann.press("Turn 45° left", "Type the height", "Height: bricks: one more", "Save the tag")
    expect(ann.sheet).not_to_contain_text("Tag 99 on Dart")
    (saved,) = server.match.now.state.unit("Dart").tags
    assert (saved.rotation_deg, saved.height_mm) == (-45, pytest.approx(suggested.height_mm + 9.6))


def test_with_no_camera_the_page_says_so_and_a_volley_takes_four_taps(duel, screen):
    server = duel()
    ann = screen(server.join_url).join("Ann", "red")
    expect(ann.page.locator("#overlay")).to_contain_text("No camera")
    ann.tap_unit("Vega")
    ann.tap_unit("Rook")
    ann.press("My dice")
    expect(ann.dialog).to_contain_text("4 × 2D6, need 6+")
    ann.check_layout()
    ann.press("2")
    expect(ann.dialog).to_contain_text("4D6+6")
    ann.press("25")
    expect(ann.dialog).to_contain_text("3D10")
    ann.press("24")
    expect(ann.dialog).to_be_hidden()
    assert server.match.now.state.unit("Rook").hp == 2

    ann.press("Undo")
    expect(ann.news).to_contain_text("Undone")
    assert server.match.now.state.unit("Rook").hp == 3


def test_a_plan_is_judged_overruled_and_replayed(duel, screen):
    server = duel()
    ann = screen(server.join_url).join("Ann", "red")
    ann.drag_unit("Vega", (55, 20))
    expect(ann.sheet).to_contain_text("Not allowed.")
    ann.press("Confirm anyway", "Overrule")
    ann.page.locator("#news button").click()
    expect(ann.sheet).to_contain_text("Overruled:")
    assert server.match.now.state.unit("Vega").at[0] == pytest.approx(55, abs=1)
    moved = ann.page.locator('[data-unit="Vega"]').get_attribute("transform")
    ann.menu("Log")
    ann.press("Step back", "Earlier", "Earlier")
    expect(ann.sheet).to_contain_text("The start of the game.")
    expect(ann.page.locator('[data-unit="Vega"]')).not_to_have_attribute("transform", moved)


def test_a_close_call_takes_the_tapes_word(duel, screen):
    server = duel(at=[46.02, 20], error=0.1)
    ann = screen(server.join_url).join("Ann", "red")
    ann.tap_unit("Vega")
    ann.tap_unit("Rook")
    expect(ann.sheet).to_contain_text("Close call.")
    ann.press("Fire")
    ann.dialog.get_by_label("What your tape reads (in)").fill("35,9")
    ann.press("Use the tape")
    expect(ann.news).to_contain_text("The tape says 35.9 in.")


def test_a_double_tap_and_a_lost_answer_each_act_once(duel, screen):
    server = duel()
    host = screen(server.host_url, LAPTOP)
    host.button("End turn").dblclick()
    expect(host.header).to_contain_text("blue")

    def lose_the_answer(route):
        route.fetch()
        route.fulfill(body="cut off")

    host.page.route("**/ui/actions", lose_the_answer, times=1)
    with host.page.expect_response(
        lambda response: response.url.endswith("/actions") and "Round 2" in response.text()
    ):
        host.press("End turn")
    assert (server.match.now.revision, server.match.now.state.turn.side) == (2, "red")


def test_typing_survives_another_players_action_and_names_stay_text(duel, screen):
    server = duel(name="<img src=x>")
    ann, host = screen(server.join_url).join("<b>Ann</b>", "red"), screen(server.host_url, LAPTOP)
    ann.menu("Log")
    ann.press("Add a note")
    ann.dialog.get_by_label("Note", exact=True).fill("<i>Mind")
    host.press("End turn")
    expect(ann.header).to_contain_text("blue")
    ann.page.keyboard.type(" the rock</i>")
    ann.press("Add a note")
    expect(host.sheet).to_contain_text("Last, by <b>Ann</b><i>Mind the rock</i>")
    expect(host.page.locator("#map")).to_contain_text("<img src=x>")


def test_a_phone_that_lost_the_wifi_looks_stale_and_catches_up_in_its_seat(duel, screen):
    server = duel()
    bo, host = screen(server.join_url).join("Bo", "blue"), screen(server.host_url, LAPTOP)
    bo.page.context.set_offline(True)
    bo.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(bo.page.get_by_role("alert")).to_contain_text("out of date")
    host.press("End turn")
    expect(host.header).to_contain_text("blue")
    bo.page.context.set_offline(False)
    expect(bo.button("End turn")).to_be_visible()
    expect(bo.page.get_by_role("alert")).to_be_hidden()
    bo.faults[:] = [fault for fault in bo.faults if "ERR_INTERNET_DISCONNECTED" not in fault]


def test_a_stream_that_dies_without_a_word_is_replaced(duel, screen):
    server = duel()
    bo, host = screen(server.join_url).join("Bo", "blue"), screen(server.host_url, LAPTOP)
    bo.page.add_init_script("""window.EventSource = class extends EventSource {
        constructor(url) { super(url); window.stream = this; }
    }""")
    bo.page.reload()
    expect(bo.header).to_contain_text("red")

    bo.page.evaluate("stream.close()")
    host.press("End turn")

    expect(bo.button("End turn")).to_be_visible()


def test_a_total_too_large_for_buttons_is_typed_without_a_tap(duel, screen):
    server = duel(weapons=[{"kind": "laser", "count": 10}])
    host = screen(server.host_url, LAPTOP)
    host.press("End turn")
    expect(host.header).to_contain_text("blue")
    host.tap_unit("Rook")
    host.tap_unit("Vega")
    host.press("My dice", "10")
    expect(host.dialog.get_by_role("textbox")).to_be_focused()

    host.page.keyboard.type("77\n")

    expect(host.dialog.get_by_role("listitem").last).to_contain_text("77")


def test_a_tap_just_beside_the_selected_unit_means_that_spot(duel, screen):
    ann = screen(duel().join_url).join("Ann", "red")
    ann.tap_unit("Vega")
    ann.tap_spot((13.5, 20))
    expect(ann.button("Move here")).to_be_visible()


def test_the_ruler_is_shown_on_every_screen(duel, screen):
    server = duel()
    ann, host = screen(server.join_url).join("Ann"), screen(server.host_url, LAPTOP)
    host.press("Menu")
    host.dialog.get_by_label("Tape distances in").select_option(label="cm")
    host.press("Close", "Ruler")
    host.tap_spot((10, 5))
    host.tap_spot((40, 5))
    expect(host.sheet).to_contain_text(re.compile(r"(29\.9|30\.[01]) in.*76\.\d cm on the tape"))
    host.press("Show everyone")
    expect(ann.page.locator("#map")).to_contain_text(re.compile(r"Host: (29\.9|30\.[01]) in"))


def test_the_keyboard_reaches_range_and_odds(duel, screen):
    host = screen(duel().host_url, LAPTOP)
    for name in ("Vega", "Rook"):
        host.page.locator(f'[data-unit="{name}"]').press("Enter")
    expect(host.sheet).to_contain_text(re.compile(r"30\.0 in.*Hit72%"))
    expect(host.page.locator("#spoken")).to_contain_text(re.compile(r"Vega → Rook\. \d+% .*30\.0 in"))
    host.button("Done").press("Enter")
    expect(host.sheet.locator(".scrolls")).to_be_focused()


def test_two_fingers_zoom_and_one_pans(duel, screen):
    ann = screen(duel().join_url).join("Ann", "red")
    touch = ann.page.context.new_cdp_session(ann.page)

    def gesture(*frames):
        for kind, fingers in zip(("touchStart", "touchMove", "touchEnd"), (*frames, []), strict=True):
            points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        ann.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return ann.page.locator("#world").evaluate("(world) => [world.getCTM().a, world.getCTM().e]")

    scale, _ = gesture([(150, 130)], [(150, 130)])
    zoomed, left = gesture([(150, 130), (250, 130)], [(100, 130), (300, 130)])
    assert zoomed == pytest.approx(2 * scale, rel=0.01)
    assert gesture([(150, 130)], [(190, 130)]) == pytest.approx([zoomed, left + 40], abs=0.5)


def test_the_back_gesture_closes_one_thing_at_a_time_and_then_leaves(duel, screen):
    ann = screen(duel().join_url).join("Ann", "red")
    ann.tap_unit("Vega")
    ann.menu("Log")
    expect(ann.button("Back")).to_be_visible()

    for name in ("Close", "Plan a move", "Vega"):
        ann.page.evaluate("history.back()")
        expect(ann.button(name)).to_be_visible()
        expect(ann.dialog).to_be_visible(visible=name == "Close")
    ann.press("Menu", "Close")
    ann.page.evaluate("history.back()")
    expect(ann.page).to_have_url("about:blank")


def test_a_dialog_shows_results_and_a_refused_download(duel, screen):
    server = duel()
    bo = screen(server.join_url).join("Bo", "blue")
    bo.menu("Forces")
    bo.press("Ready fleet", re.compile("Raiders"))
    expect(bo.dialog.locator("#toast")).to_contain_text("blue adds")

    bo.press("Print")
    bo.check_layout()
    with bo.page.expect_download() as download:
        bo.press("12 spare tags")
    on_cards = len(server.match.now.state.units_of("blue"))
    assert download.value.suggested_filename == f"tags-{55 + on_cards}-{66 + on_cards}.pdf"
    refusal = {"error": "That is not your side.", "kind": "refused"}
    bo.page.route("**/fleet.pdf*", lambda route: route.fulfill(status=422, json=refusal))
    bo.press("Cards with tags")
    expect(bo.dialog.get_by_role("alert")).to_have_text("That is not your side.")


def test_a_second_action_waits_for_the_first_instead_of_being_lost(duel, screen):
    server = duel()
    host = screen(server.host_url, LAPTOP)
    expect(host.header).to_contain_text("red")

    outcomes = host.page.evaluate("""async () => {
        const { act } = await import("/web/play/acting.js");
        return Promise.all(["green", "green", "grey"].map((name) => act({ type: "add-side", name })));
    }""")

    assert outcomes == [True, False, True]
    assert list(server.match.now.state.all_sides)[2:] == ["green", "grey"]


def test_one_device_holds_two_sides_and_joins_by_the_enter_key(serve, screen):
    server = serve()
    ann = screen(server.join_url)
    for side in ("red", "blue"):
        ann.dialog.get_by_label(side, exact=True).check()
    ann.dialog.get_by_label("Your name").fill("Ann")
    ann.page.keyboard.press("Enter")

    expect(ann.dialog).to_be_hidden()
    assert [seat.sides for seat in server.seats.now.seats] == [("red", "blue")]


def test_the_shared_screen_keeps_the_last_roll_and_the_code_in_sight(duel, screen):
    server = duel()
    host = screen(server.host_url, LAPTOP)
    host.tap_unit("Vega")
    host.tap_unit("Rook")
    host.press("Fire")

    expect(host.sheet.locator(".die").first).to_be_in_viewport()
    host.press("Done")
    expect(host.sheet.locator(".scoreboard .die").first).to_be_in_viewport()
    assert scan_qr_code(host) == server.join_url
    host.check_layout()


def test_a_phone_comes_through_a_restart_and_is_told_of_a_new_key(tmp_path, screen):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    with closing(TableServer(tmp_path)) as server, Listener(create_app(server), server, "127.0.0.1", port):
        ann = screen(server.join_url).join("Ann", "red")
    expect(ann.page.get_by_role("alert")).to_contain_text("out of date")

    with closing(TableServer(tmp_path)) as again, Listener(create_app(again), again, "127.0.0.1", port):
        expect(ann.page.get_by_role("alert")).to_be_hidden()
        ann.press("Forces")
        expect(ann.button("Build a unit")).to_be_visible()
        ann.press("Close")
        again.issue_new_join_key()
        expect(ann.page.get_by_role("alert")).to_contain_text("Scan the QR code")
        ann.page.goto(again.join_url)
        expect(ann.button("Undo")).to_be_visible()
        ann.page.close()
    ann.faults[:] = [fault for fault in ann.faults if "Failed to load resource" not in fault]


def test_a_slow_answer_leaves_alone_what_the_player_has_tapped_since(duel, screen):
    ann, held = screen(duel().join_url).join("Ann", "red"), []
    ann.drag_unit("Vega", (15, 20))
    ann.page.route("**/ui/actions", lambda route: held.append(route))
    for name in ("Confirm", "Ruler"):
        ann.button(name).click()
    expect(ann.sheet).to_contain_text("Tap two spots.")
    held[0].continue_()
    expect(ann.news).to_contain_text("Vega")
    ann.tap_spot((30, 5))
    expect(ann.sheet).to_contain_text("Tap the other end.")
