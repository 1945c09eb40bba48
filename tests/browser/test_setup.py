import math
import re
from dataclasses import replace
from functools import cache
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tablecam.demo import SimulatedModel, SimulatedTable
from tablecam.server.routes import lens
from tablecam.vision.calibration.board import OWN_BOARD
from tablecam.vision.calibration.run import CalibrationRun
from tablecam.vision.calibration.views import BoardFinder
from tablecam.vision.pictures import encode_jpeg
from tests.browser.screens import LAPTOP, PATIENCE_MS, SMALL_PHONE
from tests.rules.playing import game
from tests.vision.calibration.boards import WEBCAM, tour
from tests.vision.scenes import Tag
from tests.vision.sources.fakes import network_camera, wait_until
from tests.vision.sources.small_table import MOVED_TO, SIZE_MM, TABLE, close_up, picture
from tests.vision.sources.viewpoints import FROM_THE_SIDE, OVERHEAD

pytestmark = pytest.mark.long

RED = SimulatedModel(10, 36, 38.4, (400, 400), 0, 130, 64, "#ff6b5e")
BLUE = SimulatedModel(55, 36, 38.4, (400 + 12 * 25.4, 400), 180, 130, 64, "#5aa9ff")
STAND_SHOWN_AT_MM = """() => {
    const toGame = document.querySelector("#world").getCTM().inverse();
    const place = toGame.multiply(document.querySelector("#map .stand")?.getCTM());
    return [25.4 * place.e, 25.4 * place.f];
}"""


def setup_url(server):
    return server.host_url.replace("/?", "/setup?")


def fill(screen, **by_label):
    for label, text in by_label.items():
        screen.page.get_by_label(label.replace("_", " ")).fill(text)


def shows(screen, text, within="main"):
    expect(screen.page.locator(within)).to_contain_text(text)


def ticks_off(screen, *steps):
    """Opening a camera and measuring take longer than a tap's answer."""
    for name in steps:
        expect(screen.page.locator("#steps")).to_contain_text(f"{name}, done", timeout=3 * PATIENCE_MS)


def step(screen, name):
    screen.page.locator("#steps").get_by_role("button", name=name).click()


def start_side(phone, name, side):
    fill(phone, Your_name=name, Or_start_a_new_side=side)
    phone.press("Play")
    expect(phone.dialog).to_be_hidden()
    return phone


def as_upload(bgr):
    return {"name": "IMG_1.jpg", "mimeType": "image/jpeg", "buffer": encode_jpeg(bgr, 92)}


def build(phone, name):
    phone.press("Forces", "Build a unit", "Fighter")
    phone.dialog.get_by_label("Name", exact=True).fill(name)
    phone.press(re.compile("Add.*weapon", re.IGNORECASE), "Add to the force")
    expect(phone.button(f"Edit {name}")).to_be_visible()
    phone.page.keyboard.press("Escape")


def deploy(phone, name, at_mm):
    phone.press("Save the tag")
    # The tag's height takes a moment to reach the tracker, and shifts the stand when it does.
    wait_until(lambda: math.dist(phone.page.evaluate(STAND_SHOWN_AT_MM), at_mm) < 4)
    phone.press("Confirm")
    expect(phone.news).to_contain_text(f"{name} deploys")


def start_battle(ann, bo):
    """The order of play is rolled, so this gives the phone whose turn it is, its ship and the enemy's."""
    ann.press("Start the battle")
    expect(ann.header).to_contain_text("Round 1")
    return (ann, "Vega", "Wasp") if "red's turn" in ann.header.inner_text() else (bo, "Wasp", "Vega")


def test_from_an_empty_data_folder_to_a_true_range_with_nothing_typed_but_names(serve, screen, scene):
    red, blue = Tag(10, 150, 120, 0, 36, 96), Tag(55, 150 + 20 * 25.4, 120, 180, 36, 38.4)
    overhead, from_the_side = (replace(view, stands=(red, blue)) for view in (OVERHEAD, FROM_THE_SIDE))
    scene.picture = cache(replace(overhead, anchors=(), stands=()).picture)
    server = serve()
    laptop = screen(server.host_url, LAPTOP)

    laptop.page.get_by_role("link", name="Set up the table").click()
    ticks_off(laptop, "Camera")
    with laptop.page.expect_download() as download:
        laptop.page.get_by_role("button", name="tags for Player 2").click()
    assert download.value.suggested_filename == "tags-55-66.pdf"
    scene.picture = cache(overhead.picture)
    ticks_off(laptop, "Print", "Anchors")
    shows(laptop, "Still without a second view: tags 10, 55. Take a photo from the")

    join_url = laptop.page.locator(".url").inner_text()
    ann, bo = start_side(screen(join_url), "Ann", "red"), start_side(screen(join_url), "Bo", "blue")
    shows(laptop, "Joined: Ann (red), Bo (blue).")
    laptop.page.get_by_role("link", name="Start playing").click()
    build(ann, "Vega")
    ann.press("New tag 10", "Vega")
    ann.page.get_by_label("Measure by photo").set_input_files(as_upload(from_the_side.picture()))
    expect(ann.toast).to_contain_text("measured 2 heights")
    expect(ann.sheet).to_contain_text("10 bricks and 0 plates up, 6 studs wide")
    deploy(ann, "Vega", (red.x_mm, red.y_mm))
    build(bo, "Wasp")
    bo.press("New tag 55", "Wasp")
    deploy(bo, "Wasp", (blue.x_mm, blue.y_mm))
    phone, own, enemy = start_battle(ann, bo)

    phone.tap_unit(own)
    phone.tap_unit(enemy)
    expect(phone.sheet.locator(".outcome")).to_contain_text("%")
    vega, wasp = server.match.now.state.units
    assert math.dist(vega.at, wasp.at) == pytest.approx(20, abs=0.1)


def test_a_game_that_sends_the_host_to_the_set_up_gets_them_back_with_no_tap(serve, screen, scene, webcams):
    scene.picture = cache(OVERHEAD.picture)
    webcams.clear()
    server = serve()
    laptop = screen(f"{setup_url(server)}#then-play", LAPTOP)
    shows(laptop, "Plug in a webcam")

    webcams.append("HD Webcam")

    laptop.page.wait_for_url(lambda url: urlsplit(url).path == "/", timeout=3 * PATIENCE_MS)
    assert server.tracking.table.anchors[2].at == pytest.approx((800, 420), abs=4)


def test_a_game_is_set_up_and_played_from_photos(serve, screen):
    table = SimulatedTable(SIZE_MM, [RED, BLUE])
    server = serve()
    laptop = screen(setup_url(server), LAPTOP)
    ann, bo = (start_side(screen(server.join_url), *seat) for seat in [("Ann", "red"), ("Bo", "blue")])

    def take_photo():
        ann.page.get_by_label("Take a photo").set_input_files(as_upload(table.render()))

    laptop.press("Only photos")
    step(laptop, "Anchors")
    laptop.page.get_by_text("Type their distances instead").click()
    take_photo()
    shows(laptop, "4 of 4 anchors seen")
    laptop.press("Any shape")
    fill(laptop, Anchor_0_to_1="120", Anchor_1_to_2="80", Anchor_2_to_3="120", Anchor_0_to_3="80")
    fill(laptop, Anchor_0_to_2="144.2")
    laptop.press("Set the anchors")
    expect(laptop.page.locator("#grid")).to_be_visible()
    for phone, name, stand in ((ann, "Vega", RED), (bo, "Wasp", BLUE)):
        build(phone, name)
        phone.press(f"New tag {stand.tag_id}", name)
        deploy(phone, name, stand.at_mm)
    phone, own, enemy = start_battle(ann, bo)

    mover, other = (RED, BLUE) if own == "Vega" else (BLUE, RED)
    table.set_stands([replace(mover, at_mm=mover.pose.to_world((2 * 25.4, 0))), other])
    take_photo()
    phone.press("Confirm")
    expect(phone.button("Confirm")).to_be_hidden()
    phone.tap_unit(own)
    phone.tap_unit(enemy)

    expect(phone.sheet.locator(".outcome")).to_contain_text("%")
    vega, wasp = server.match.now.state.units
    assert wasp.at[0] - vega.at[0] == pytest.approx(10, abs=0.15)


@pytest.mark.parametrize("size", [SMALL_PHONE, LAPTOP], ids=str)
def test_every_screen_fits_and_is_accessible(serve, screen, scene, webcams, size):
    webcams.clear()
    host = screen(setup_url(serve()), size)

    def check(text):
        shows(host, text)
        host.check_layout()

    host.page.get_by_text("Three cheap ways").click()
    expect(host.page.locator(".rig img").first).not_to_have_js_property("naturalWidth", 0)
    host.page.get_by_text("How high, and how small").click()
    check("Tags of 4 studs can be read all over the table")
    host.press("Beside it")
    fill(host, Height_above_it="60")
    webcams.append("HD Webcam")
    shows(host, "1920 × 1080", within="#check")
    check("Raise it to")
    step(host, "Print")
    check("ids 55 to 66")
    ticks_off(host, "Anchors")
    step(host, "Anchors")
    host.page.get_by_text("Type their distances instead").click()
    host.press("Any shape")
    check("Check with a tape")
    host.press("Next: invite the players")
    host.page.get_by_text("No phone arrives?").click()
    fill(host, **{"Wi-Fi name": "Club"})
    host.press("Make a Wi-Fi code")
    expect(host.page.get_by_alt_text("The QR code to join the Wi-Fi")).not_to_have_js_property(
        "naturalWidth", 0
    )
    check("Use a hotspot")
    scene.picture = lambda: tour(WEBCAM)[5]
    host.press("Calibrate lens")
    check("1 of 12")
    expect(host.page.locator(".covered").first).to_be_visible()
    host.press("Cancel")
    step(host, "Camera")
    host.press("Use a phone")
    check("Scan this with the phone")


def test_the_set_up_is_left_and_resumed_with_a_stream_whose_loss_is_explained(serve, screen):
    server = serve()
    host = screen(setup_url(server), LAPTOP)
    assert server.keys.host not in host.page.url

    with network_camera(picture, interval_s=0.1) as url:
        host.page.get_by_text("A stream or a video").click()
        fill(host, Stream_address_or_file=url)
        host.press("Connect")
        shows(host, "4 of 4 seen", within="#check")
    shows(host, "No video comes from 127.0.0.1", within="#check")

    step(host, "Print")
    host.page.get_by_text("Did the printer shrink it?").click()
    fill(host, Check_ruler="97")
    host.press("Save")
    shows(host, "97% of their size")
    host.page.reload()

    expect(host.page.get_by_label("Check ruler")).to_have_value("97")
    step(host, "Camera")
    expect(host.button(f"Remove {urlsplit(url).netloc}")).to_be_visible()


def test_typed_inches_are_mended_with_one_tap_and_new_distances_clear_the_tapes_verdict(serve, screen, scene):
    scene.picture = cache(OVERHEAD.picture)
    host = screen(setup_url(serve(sources=["0"])), LAPTOP)
    ticks_off(host, "Camera", "Anchors")
    host.press("Tape check")
    host.page.get_by_text("Type their distances instead").click()
    shows(host, "4 of 4 anchors seen")

    fill(host, Anchor_0_to_1="31.5", Anchor_0_to_3="16.54")
    host.press("Set the anchors")
    shows(host, "Those look like inches.")
    host.press("Use inches")
    fill(host, Your_tape_says="90,4 cm")
    expect(host.page.locator("#grid")).to_be_visible()
    host.press("Compare")
    shows(host, "They agree")

    fill(host, Anchor_0_to_1="12", Anchor_0_to_3="40")
    host.press("Set the anchors")
    shows(host, "do not fit", within="#step")
    expect(host.page.locator("main")).not_to_contain_text("They agree")
    fill(host, Anchor_0_to_1="31.5", Anchor_0_to_3="16.54")
    host.press("Set the anchors")
    shows(host, "Check with a tape")
    expect(host.page.locator("main")).not_to_contain_text("They agree")


def test_a_close_up_moves_one_stand_and_a_useless_photo_is_refused(serve, screen):
    server = serve(table=TABLE)
    ann = screen(server.join_url).join("Ann", "red")

    def take_photo(bgr):
        ann.page.get_by_label("Take a photo").set_input_files(as_upload(bgr))

    take_photo(picture())
    expect(ann.toast).to_contain_text("placed 6 tags")
    take_photo(close_up(picture(moved=True)))
    expect(ann.toast).to_contain_text("placed 5 tags")
    places = {tag.id: (tag.x_mm, tag.y_mm) for tag in server.tracking.table_view.tags}
    assert (*places[15], *places[14]) == pytest.approx((*MOVED_TO, 950, 600), abs=2)

    take_photo(picture()[:200, :200])
    expect(ann.toast.locator(".bad")).to_be_visible()
    ann.faults[:] = [fault for fault in ann.faults if "status of 400" not in fault]


def test_an_outline_dragged_onto_a_tall_model_in_the_picture_gives_its_true_offset(serve, screen, scene):
    tall = SimulatedModel(10, 36, 153.6, (150, 150), 0, 130, 64, "#ff6b5e")
    table = SimulatedTable(SIZE_MM, [tall])
    scene.picture = table.render
    server = serve(sources=["0"], table=table.table)
    server.switch_to(server.saved_games.create(game("measure-only", {"name": "Kite", "side": "red"})))
    ann = screen(server.join_url).join("Ann", "red")
    ann.press("New tag 10", "Kite")
    expect(ann.page.locator(".ghost")).to_be_visible()
    camera = server.tracking.table_view.camera
    ((x_mm, y_mm),) = camera.table_from_pixels(camera.pixels_from_table([(150 + 30, 150, 153.6)]))

    pixel = ann.page.locator("#map image").evaluate(
        "(image, [x, y]) => new DOMPoint(x, -y).matrixTransform(image.getScreenCTM()).toJSON()", [x_mm, y_mm]
    )
    ann.page.mouse.click(pixel["x"], pixel["y"])
    ann.press("Save the tag")

    expect(ann.sheet).not_to_contain_text("Tag 10 on Kite")
    (mount,) = server.match.now.state.unit("Kite").tags
    assert (mount.ahead_mm, mount.left_mm) == pytest.approx((-30, 0), abs=3)


def test_a_lens_is_calibrated_to_the_finish(serve, screen, scene, monkeypatch):
    views, calibration_run = tour(WEBCAM), CalibrationRun()
    monkeypatch.setattr(lens, "CalibrationRun", lambda: calibration_run)
    scene.picture = lambda: views[0]
    server = serve(sources=["0"])
    host = screen(setup_url(server), LAPTOP)
    host.press("Calibrate lens")
    shows(host, "1 of 12")

    # Showing each view for two looks would take a quarter of a minute.
    for bgr in views[1:]:
        calibration_run.views.append(BoardFinder(OWN_BOARD).find(bgr, "a view"))
    shows(host, "That is enough")
    host.press("Finish")

    shows(host, "pinhole, 800 × 600", within="#check")
    expect(host.button("Forget lens")).to_be_visible()
    host.check_layout()
