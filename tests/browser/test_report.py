import zipfile

import pytest
from playwright.sync_api import expect

from tablecam.play.pictures import PictureFacts, WholePicture
from tests.browser.screens import PATIENCE_MS
from tests.report.battles import jpeg

pytestmark = pytest.mark.long

CAPTION = "<b>Vega</b> closes in [url] 🚀"


def test_a_close_up_with_its_caption_reaches_step_back_and_the_report(duel, screen):
    server = duel()
    ann = screen(server.join_url).join("Ann", "red")
    facts = PictureFacts(revision=0, occasion="round", map="main", bounds_mm=(0, 0, 1700, 1000))
    server.match.album.add(WholePicture(facts=facts, jpeg=jpeg()), frozenset())

    ann.menu("Pictures")
    photo = {"name": "IMG_1.jpg", "mimeType": "image/jpeg", "buffer": jpeg("orange")}
    ann.dialog.get_by_label("Add a close-up").set_input_files(photo)
    ann.dialog.get_by_label("Caption").fill(CAPTION)
    ann.press("Save")
    expect(ann.dialog.locator("figcaption")).to_have_text(f"{CAPTION} Ann")
    ann.check_layout()

    ann.press("Back", "Log", "Step back")
    expect(ann.page.locator("#map image[href*='/ui/pictures/']")).to_be_visible()
    expect(ann.sheet.locator("figcaption")).to_contain_text(CAPTION)
    ann.press("Done", "Concede for red", "Concede for red")

    expect(ann.sheet).to_contain_text("blue wins")
    assert "Battle report" in ann.buttons_before_more()
    with ann.page.expect_popup(timeout=6 * PATIENCE_MS) as opened:
        ann.button("Battle report").click()
    report = opened.value
    expect(report.locator(".verdict")).to_contain_text("Blue wins", timeout=6 * PATIENCE_MS)
    expect(report.locator("figcaption")).to_contain_text(CAPTION)
    report.wait_for_function("() => [...document.images].every((image) => image.naturalWidth > 0)")
    assert report.evaluate("document.documentElement.scrollWidth <= innerWidth")

    with report.expect_download(timeout=6 * PATIENCE_MS) as saved:
        report.get_by_role("link", name="For a forum").click(no_wait_after=True)
    assert "report.md" in zipfile.ZipFile(saved.value.path()).namelist()
