import itertools
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tablecam.vision.pictures import encode_jpeg
from tests.browser.screens import LAPTOP, PHONE, Screen, launch_chromium
from tests.rules.playing import game
from tests.vision.sources.fakes import network_camera, wait_until
from tests.vision.sources.viewpoints import (
    LEFT,
    ONLY_LEFT,
    ONLY_RIGHT,
    OVERHEAD,
    RIGHT,
    WITH_SPARES,
    worst_miss_mm,
)

pytestmark = pytest.mark.long


def filmed(scene):
    """Gives JPEGs that differ in their noise, as a real camera's do."""
    return itertools.cycle([encode_jpeg(scene.picture(seed), 85) for seed in range(7)]).__next__


def test_a_phones_browser_is_the_camera_through_a_lock_and_a_loss_of_wifi_until_it_is_revoked(
    serve, screen, driver, tmp_path
):
    (video := tmp_path / "table.mjpeg").write_bytes(encode_jpeg(OVERHEAD.picture(), 92))
    fake_camera = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={video}",
    ]
    server = serve(table=OVERHEAD.table())
    laptop = screen(server.host_url.replace("/?", "/setup?"), LAPTOP)
    laptop.press("Use a phone")
    guide_url = laptop.page.locator(".url").inner_text()

    with closing(launch_chromium(driver, *fake_camera, "--ignore-certificate-errors")) as chromium:
        phone = Screen(chromium, guide_url, PHONE)
        phone.page.context.grant_permissions(["screen-wake-lock"])
        expect(phone.page.get_by_role("listitem").first).to_contain_text("Tap Advanced")
        phone.check_layout()
        phone.page.get_by_role("link", name="Open the camera").click()
        state = phone.page.locator("#state")

        expect(state).to_contain_text("Watching the table")
        expect(state).to_contain_text("4 of 4 anchors")
        expect(state).to_contain_text("960 × 540, resting")
        expect(laptop.page.locator("#check")).to_contain_text("Battery")
        expect(state).to_contain_text("stays on")
        assert phone.page.url.startswith("https://")
        assert worst_miss_mm(server.tracking.table_view.tags) < 1.5
        phone.check_layout()

        # Locking a phone ends its camera's track.
        phone.page.evaluate("video.srcObject.getTracks()[0].stop()")
        wait_until(lambda: phone.page.evaluate("video.srcObject.active"))
        frames = server.tracking.frames
        wait_until(lambda: server.tracking.frames is not frames)

        phone.page.context.set_offline(True)
        expect(state).to_contain_text("Check the Wi-Fi")
        phone.page.context.set_offline(False)
        expect(state).to_contain_text("Watching the table")

        laptop.page.get_by_text("Its code").click()
        laptop.press("Revoke, and make a new code")
        expect(state).to_contain_text("not a camera's code, or no longer")
        assert phone.page.evaluate("video.srcObject.active") is False


def test_a_game_goes_on_when_one_of_two_cameras_is_lost(serve, screen):
    units = [
        {
            "name": name,
            "side": "red",
            "at": [tag.x_mm / 25.4, tag.y_mm / 25.4],
            "heading": tag.heading_deg,
            "tag": tag.id,
        }
        for name, tag in (("West", LEFT.tag(ONLY_LEFT)), ("East", RIGHT.tag(ONLY_RIGHT)))
    ]
    right = [filmed(RIGHT)]
    with network_camera(lambda: right[0](), 0.05) as right_url, ExitStack() as plugged_in:
        left_url = plugged_in.enter_context(network_camera(filmed(LEFT), 0.05))
        server = serve(sources=[left_url, right_url], table=WITH_SPARES.table())
        server.switch_to(server.saved_games.create(game("measure-only", *units)))
        phone = screen(server.host_url)
        wait_until(lambda: worst_miss_mm(server.tracking.table_view.tags) < 1.5)

        plugged_in.close()
        expect(phone.page.locator("body")).to_contain_text(f"{urlsplit(left_url).netloc}: ")
        right[0] = filmed(RIGHT.moved(ONLY_RIGHT, x_mm=50.8))
        expect(phone.sheet).to_contain_text("2.0 in")
        phone.press("Confirm")

        west, east = server.match.now.state.units
        assert (*west.at, *east.at) == pytest.approx(
            (*units[0]["at"], units[1]["at"][0] + 2, units[1]["at"][1]), abs=0.05
        )
