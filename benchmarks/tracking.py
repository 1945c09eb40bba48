"""The tracker's speed and memory, beside OpenCV's stock detector and AprilTag 3.

    python benchmarks/tracking.py [CLIP_FOLDER]

The folder holds a video, a table.toml and a truth.json that says when the arm is in view. Without it,
only the simulated tables run. Times are CPU time on one thread, with decoding and rendering left out.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from pathlib import Path
from statistics import mean, median

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import cv2
import psutil
import pyapriltags

from tablecam import Table, Tracker
from tablecam.demo import SimulatedModel, SimulatedTable
from tablecam.vision.arrays import Picture
from tablecam.vision.sources import open_recording

USUAL_CLIP = Path(__file__).resolve().parents[2] / "shared/pictures/rendered/clip-wood-move-bump"
FPS = 30
MEMORY_FRAMES, MEMORY_ROUNDS = 10_000, 10


@dataclass
class Timings:
    """Milliseconds."""

    first: float = 0.0
    busy: list[float] = field(default_factory=list)
    resting: list[float] = field(default_factory=list)
    stock: list[float] = field(default_factory=list)
    apriltag: list[float] = field(default_factory=list)
    tags_seen: int = 0

    @property
    def later(self) -> float:
        return mean(self.busy + self.resting)


def timed_ms(call: Callable[..., object], *arguments: object) -> float:
    started_s = time.thread_time()
    call(*arguments)
    return 1000 * (time.thread_time() - started_s)


def race(table: Table, frames: Iterable[tuple[Picture, bool]], stock_every: int) -> Timings:
    """Each frame comes with whether the table rests. The rivals take turns on the same frames."""
    stock = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100))
    # It has no ArUco codes, but its time goes into finding quads. Its usual decimation loses small tags.
    apriltag = pyapriltags.Detector(families="tag16h5", nthreads=1, quad_decimate=1.0)
    tracker, timings = Tracker(table), Timings()
    for number, (bgr, rests) in enumerate(frames):
        took_ms = timed_ms(tracker.update, bgr, number / FPS)
        if number == 0:
            timings.first = took_ms
        else:
            (timings.resting if rests else timings.busy).append(took_ms)
        if number % stock_every == 0:
            timings.stock.append(timed_ms(stock.detectMarkers, bgr))
        if number % 45 == 0:
            timings.apriltag.append(timed_ms(apriltag.detect, cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)))
    timings.tags_seen = sum(tag.seen for tag in tracker.update(bgr, (number + 1) / FPS).tags)
    return timings


def report_clip(video: Path, table: Table, arm_s: list[float]) -> None:
    frames = ((frame.bgr, not arm_s[0] <= frame.time_s <= arm_s[1]) for frame in open_recording(video))
    timings = race(table, frames, stock_every=1)
    stock, rest_mean, rest_median = mean(timings.stock), mean(timings.resting), median(timings.resting)
    print("on the clip, with targets in brackets")
    print(f"stock ArucoDetector      {stock:7.2f} ms")
    print(f"AprilTag 3               {mean(timings.apriltag):7.2f} ms")
    print(f"first frame              {timings.first:7.2f} ms  {timings.first / stock:.0f} x stock (60)")
    print(f"later frames, mean       {timings.later:7.2f} ms  1/{stock / timings.later:.1f} of stock (1/5)")
    print(f"at rest, mean            {rest_mean:7.2f} ms  1/{stock / rest_mean:.0f} of stock (1/25)")
    print(f"at rest, median          {rest_median:7.2f} ms  1/{stock / rest_median:.0f} of stock")
    print(f"slowest later frame      {max(timings.busy):7.2f} ms")


def report_memory(video: Path, table: Table) -> None:
    """Each round plays the clip, with its jump back to the start, and then rests on its last frames."""
    tracker, clock, sizes_mb = Tracker(table), count(), []
    for _ in range(MEMORY_ROUNDS):
        for bgr in islice(_played_then_held(video), MEMORY_FRAMES // MEMORY_ROUNDS):
            tracker.update(bgr, next(clock) / FPS)
        sizes_mb.append(psutil.Process().memory_info().rss / 1e6)
    print(
        f"process memory over {MEMORY_FRAMES:,} frames, MB (target 400):", *(f"{mb:.0f}" for mb in sizes_mb)
    )


def _played_then_held(video: Path) -> Iterator[Picture]:
    last: list[Picture] = []
    for frame in open_recording(video):
        last = [*last[-2:], frame.bgr]
        yield frame.bgr
    yield from cycle(last)


def report_growth() -> None:
    print("\nsimulated table    tags seen    first    later  at rest    stock  AprilTag (ms)")
    for stands, scale in ((24, 1), (90, 1), (24, 2), (90, 2)):
        timings = race(*_simulation(stands, scale), stock_every=10)
        figures = (
            timings.first,
            timings.later,
            mean(timings.resting),
            mean(timings.stock),
            mean(timings.apriltag),
        )
        label = f"{stands} stands, {'4K' if scale == 2 else '1080p'}"
        print(f"{label:18} {timings.tags_seen:5}/{stands + 4}", *(f"{ms:8.2f}" for ms in figures))


def _simulation(stand_count: int, scale: int) -> tuple[Table, Iterator[tuple[Picture, bool]]]:
    """A second of rest, then a hand carries one stand. 4K is the same picture enlarged."""
    columns, rows = (6, 4) if stand_count == 24 else (13, 7)
    places = [
        (1700 * (i % columns + 1) / (columns + 1), 1000 * (i // columns + 0.5) / rows)
        for i in range(stand_count)
    ]
    stands = [
        SimulatedModel(10 + i, 36, 9.6 * (1 + i % 6), at, 37 * i, 80, 48, "#3070c0", "ship")
        for i, at in enumerate(places)
    ]
    now_s = 0.0
    simulator = SimulatedTable((1700, 1000), stands, "wood", clock_s=lambda: now_s)

    def frames() -> Iterator[tuple[Picture, bool]]:
        nonlocal now_s
        for number in range(3 * FPS):
            now_s = number / FPS
            if number == FPS:
                simulator.move(20, (50, 500), 90)
            yield cv2.resize(simulator.render(), None, fx=scale, fy=scale), number < FPS

    return simulator.table.but(lens=None), frames()


def main() -> None:
    cv2.setNumThreads(1)
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else USUAL_CLIP
    print(f"OpenCV {cv2.__version__}")
    if folder.is_dir():
        truth, table = json.loads((folder / "truth.json").read_text()), Table.load(folder / "table.toml")
        report_memory(folder / truth["picture"], table)
        report_clip(folder / truth["picture"], table, truth["arm_s"])
    else:
        print(f"No clip in {folder}: only the simulated tables run.")
    report_growth()


if __name__ == "__main__":
    main()
