"""A real browser, driven as a player would drive it."""

import os
import re
import shutil
import time
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, expect

from tablecam.geometry.plane import Pose
from tablecam.play.stands import find_stands

SMALL_PHONE, PHONE, LAPTOP = (360, 640), (390, 844), (1440, 900)
PATIENCE_MS = 10_000

expect.set_options(timeout=PATIENCE_MS)

_NO_BROWSER = (
    "needs Chromium or Chrome: install one (apt install chromium-headless-shell), "
    "run `playwright install chromium`, or name it in TABLECAM_CHROMIUM"
)
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Chromium logs every answer that is not a success, and these two are how the server asks for dice or a retry.
_PART_OF_PLAY = re.compile(r"status of (409|422)")
_NO_COACH = """try { localStorage.tablecam ??= '{"wantsCoach": false}'; } catch {}"""
# Requests are watched inside the page: telling Python of each one would cost a third of every page load.
_WATCH_REQUESTS = """{
    const realFetch = fetch, isATap = /\\/ui\\/(actions|inspect|plan|setup\\/anchors)$/;
    window.taps = { asked: 0, answered: 0 };
    window.fetch = (path, options) => {
        const answer = realFetch(path, options);
        if (isATap.test(path)) {
            taps.asked++;
            answer.then((response) => response.clone().text()).catch(() => {}).then(() => taps.answered++);
        }
        return answer;
    };
    new PerformanceObserver((loads) => {
        for (const { name } of loads.getEntries())
            if (new URL(name).origin !== location.origin) console.error(`a request to ${name}`);
    }).observe({ type: "resource" });
}"""
_IS_SETTLED = """async () => {
    const answered = taps.answered;
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const isActing = document.querySelector("body:not(:has(dialog[open])) #header [aria-disabled=true]");
    return taps.asked === answered && !isActing; }"""
_PIXEL_IF_IN_VIEW = """(world, [x, y]) => {
    const p = new DOMPoint(x, y).matrixTransform(world.getScreenCTM());
    return document.elementFromPoint(p.x, p.y)?.closest("#map") ? [p.x, p.y] : null; }"""
_SMALL_TARGETS = """() => [...document.querySelectorAll("button, a.button, select, summary, input")]
    .filter((control) => control.checkVisibility() && !control.closest(".unseen, .check"))
    .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 43.5)
    .map((control) => control.outerHTML.slice(0, 80))"""
_SIDEWAYS_SCROLLERS = """() => [...document.querySelectorAll("html, dialog, #sheet, .scrolls")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.id || box.className || "page")"""


def launch_chromium(playwright, *more_args):
    # The headless shell draws no tabs or toolbars, which take the whole browser a quarter of the tests' time.
    usual_names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    names = [os.environ.get("TABLECAM_CHROMIUM"), *usual_names]
    ways = [{"executable_path": path} for name in names if name and (path := shutil.which(name))]
    for way in [*ways, {"channel": "chrome"}, {"channel": "msedge"}, {}]:
        try:
            return playwright.chromium.launch(args=[*_QUIET, *more_args], **way)
        except Error:
            continue
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(_NO_BROWSER)


class Screen:
    def __init__(self, browser, url, size=PHONE, motion="reduce", coached=False):
        width, height = size
        viewport = {"width": width, "height": height}
        context = browser.new_context(viewport=viewport, has_touch=width < 800, reduced_motion=motion)
        if not coached:
            context.add_init_script(_NO_COACH)
        context.add_init_script(_WATCH_REQUESTS)
        context.set_default_timeout(PATIENCE_MS)
        self.faults = []
        self.page = page = context.new_page()
        self.sheet, self.dialog = page.locator("#sheet"), page.locator("#dialog")
        self.header, self.toast = page.locator("#header"), page.locator("#toast")
        self.news = page.locator("#news [role=status]")
        """The whole text of the latest entry."""
        self._server = urlsplit(url).netloc
        page.on("framenavigated", self._on_navigation)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._on_console)
        page.goto(url)

    def join(self, name, *sides):
        """Type a name, and pick sides or watch."""
        self.dialog.get_by_label("Your name").fill(name)
        for side in sides:
            self.dialog.get_by_label(side, exact=True).check()
        self.press("Play" if sides else "Watch")
        expect(self.dialog).to_be_hidden()
        return self

    def button(self, name):
        """A button by its exact name or a pattern: in the dialog if one is open, else on the page."""
        within = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
        return within.get_by_role("button", name=name, exact=True).first

    def press(self, *names):
        """Tap buttons in turn. As a player would, put a result away and look under More to find each."""
        for name in names:
            self._reach(self.button(name)).click()
            self._settle()

    def press_main(self):
        """Tap the sheet's yellow button, whatever it says."""
        self._settle()
        self.sheet.locator(".actions .primary").click()
        self._settle()

    def press_with_my_dice(self, label):
        """The button for typed dice that belongs to the choice with this label."""
        beside = self._reach(self.button(label)).locator("xpath=following-sibling::button[.='My dice']")
        if beside.count():
            beside.click()
            self._settle()
        else:
            self.press(f"My dice: {label}")

    def aim(self, attacker, target, shot=None):
        """Select one unit and then another, whatever was selected before, and perhaps pick a weapon."""
        self.deselect()
        self.tap_unit(attacker)
        self.tap_unit(target)
        if shot and not self.sheet.locator(".said").get_by_text(shot).count():
            self.press(re.compile(re.escape(shot)))

    def deselect(self):
        self._settle()
        if self.button("Done").is_visible():
            self.press("Done")

    def buttons_before_more(self):
        self._settle()
        names = self.sheet.locator("> :not(.scoreboard) :is(button, a.button):visible").all_inner_texts()
        return [name for name in names if name != "More"]

    def menu(self, name):
        self.press("Menu", name)

    def tap_unit(self, name):
        self.page.mouse.click(*self._centre_of(name))
        self._settle()

    def tap_spot(self, at):
        """Tap the map at a point in game distances."""
        self.page.mouse.click(*self._pixel_of(at))
        self._settle()

    def drag_unit(self, name, to):
        """Drag on the map. In the demo that moves the unit's stand; otherwise it plans a move."""
        end, start = self._pixel_of(to), self._centre_of(name)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()
        self._settle()

    def check_layout(self):
        """No sideways scrolling, no small tap target and no serious axe-core finding."""
        assert self.page.evaluate(_SIDEWAYS_SCROLLERS) == []
        assert self.page.evaluate(_SMALL_TARGETS) == []
        violations = Axe().run(self.page).response["violations"]
        serious = [v for v in violations if v["impact"] in ("serious", "critical")]
        findings = [(v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in serious]
        assert not findings, findings

    def _reach(self, button):
        give_up_s = time.monotonic() + PATIENCE_MS / 1000
        self._settle()
        while not button.is_visible():
            assert time.monotonic() < give_up_s, (
                f"no {button} among {self.buttons_before_more()}, or under More"
            )
            if self.button("Continue").is_visible():
                self.button("Continue").click()
            elif self.button("More").is_visible() and not self._is_open("More"):
                self.button("More").click()
            self._settle()
        return button

    def _is_open(self, fold):
        return self.sheet.get_by_role("button", name=fold, exact=True, expanded=True).is_visible()

    def _uncover_the_map(self):
        self._settle()
        if (unfolded := self.sheet.get_by_role("button", expanded=True)).is_visible():
            unfolded.click()
            self._settle()

    def _settle(self):
        """As a player would, wait for the page to answer one tap before making the next."""
        give_up_s = time.monotonic() + PATIENCE_MS / 1000
        while not self.page.evaluate(_IS_SETTLED):
            assert time.monotonic() < give_up_s, f"still busy, with {self.page.evaluate('taps')}"

    def _centre_of(self, name):
        self._uncover_the_map()
        token = self.page.locator(f'#map [data-unit="{name}"]')
        return token.evaluate("(token) => { const m = token.getScreenCTM(); return [m.e, m.f]; }")

    def _pixel_of(self, at):
        self._uncover_the_map()
        world = self.page.locator("#world")
        if (pixel := world.evaluate(_PIXEL_IF_IN_VIEW, list(at))) is None:
            self.press("Whole table")
        return pixel or world.evaluate(_PIXEL_IF_IN_VIEW, list(at))

    def _on_navigation(self, frame):
        address = urlsplit(frame.url)
        if address.scheme in ("http", "https") and address.netloc != self._server:
            self.faults.append(f"a request to {frame.url}")

    def _on_console(self, message):
        if message.type == "error" and not _PART_OF_PLAY.search(message.text):
            self.faults.append(f"{message.text} at {message.location['url']}")


def move_stand(server, name, at, heading):
    """Have the demo's hand carry a unit's model to a place in game distances."""
    state = server.match.now.state
    server.demo_table.move(state, state.unit(name), Pose(at, heading))


def standing(server, name):
    """How the camera has a unit's model: `in-place`, `aside` or `moved`."""
    now = server.match.now
    stands = find_stands(now.rules, now.state, server.tracking.table_view.tags)
    return stands[now.state.unit(name).id].standing
