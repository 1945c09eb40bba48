"""From a frame's arrival to the redrawn page, and the size of the first load. Run: python benchmarks/page.py

A simulated camera gives 30 frames a second of a stand gliding along, each frame with the stand at its own
place. Chromium, at phone size and on loopback, notes when it has drawn the stand and where, which names the
frame. The time covers tracking, the verdict on the move, the stream and the redraw; not USB or Wi-Fi.
"""

import shutil
import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tablecam.demo import SimulatedTable
from tablecam.server.app import create_app
from tablecam.server.listener import Listener
from tablecam.server.table_server import TableServer
from tablecam.vision.sources import Frame

FRAMES_PER_S = 30
PLACES = 60
FIRST_SHIFT_MM, STEP_MM = 40, 3
DURATION_S = 30

_NOTE_EACH_DRAWING = """() => {
  window.drawings = [];
  new MutationObserver(() => {
    const stand = document.querySelector("#map .stand");
    const toGame = document.querySelector("#world").getCTM().inverse();
    const x = stand && toGame.multiply(stand.getCTM()).e;
    // A task queued from an animation frame runs once that frame is painted.
    if (stand) setTimeout(() => drawings.push([Date.now() / 1000, x]));
  }).observe(document.querySelector("#map"), { attributeFilter: ["transform"], subtree: true });
}"""
_BYTES_BEFORE_THE_PICTURE = """() => ["navigation", "resource"]
  .flatMap((kind) => performance.getEntriesByType(kind))
  .filter((entry) => !entry.name.includes("picture.jpg"))
  .reduce((sum, entry) => sum + entry.transferSize, 0)"""


class GlidingCamera:
    """Frames arrive by the clock, whether or not the tracker is ready for them."""

    status = ""

    def __init__(self, table: SimulatedTable) -> None:
        first, *others = table.stands
        self.first_x_mm = first.at_mm[0] + FIRST_SHIFT_MM
        self._pictures = []
        for place in range(PLACES):
            table.set_stands(
                [replace(first, at_mm=(self.first_x_mm + place * STEP_MM, first.at_mm[1])), *others]
            )
            self._pictures.append(table.render().copy())
        self._last_number = 0

    def next_frame(self, timeout_s: float) -> Frame | None:
        time.sleep(max(0.0, (self._last_number + 1) / FRAMES_PER_S - time.time()))
        self._last_number = number = int(time.time() * FRAMES_PER_S)
        return Frame(self._pictures[number % PLACES], number / FRAMES_PER_S)

    def age_s(self, x_mm: float, now_s: float) -> float:
        """How long ago the frame with the stand at this place arrived."""
        place = round((x_mm - self.first_x_mm) / STEP_MM)
        return (now_s * FRAMES_PER_S - place) % PLACES / FRAMES_PER_S

    def close(self) -> None:
        pass


def measure(page: Page, server: TableServer, camera: GlidingCamera) -> None:
    page.goto(server.host_url)
    page.locator("#map .stand").wait_for(state="attached")
    print(f"first load, before the picture: {page.evaluate(_BYTES_BEFORE_THE_PICTURE) / 1000:.0f} kB")
    page.wait_for_timeout(2000)
    page.evaluate(_NOTE_EACH_DRAWING)
    page.wait_for_timeout(1000 * DURATION_S)
    mm_per_unit = server.match.now.state.mm_per_unit
    ages_ms = [1000 * camera.age_s(x * mm_per_unit, drawn_s) for drawn_s, x in page.evaluate("drawings")]
    median_ms, p95_ms = statistics.median(ages_ms), statistics.quantiles(ages_ms, n=20)[-1]
    print(f"frame to page, {len(ages_ms)} redraws: median {median_ms:.0f} ms, p95 {p95_ms:.0f} ms")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(TableServer(Path(folder), demo=True)) as server,
        Listener(create_app(server), server, "127.0.0.1", 0),
        sync_playwright() as playwright,
    ):
        assert server.demo_table
        assert server.demo_table.table
        server.tracking.set_source(None)
        server.tracking.set_source(camera := GlidingCamera(server.demo_table.table))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        measure(browser.new_page(viewport={"width": 390, "height": 844}), server, camera)


if __name__ == "__main__":
    main()
