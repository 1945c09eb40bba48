"""The tracker's speed and memory, beside OpenCV's stock detector and AprilTag 3.

    python benchmarks/tracking.py [clips] [hand-held] [memory] [growth]

With no argument it runs all four. All but `growth` need the reference videos in ../shared.
Times are CPU time on one thread, with decoding and rendering left out.
"""

import json
import math
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from pathlib import Path
from statistics import mean

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import cv2
import psutil
import pyapriltags

from tablecam import Table, Tracker
from tablecam.demo import SimulatedModel, SimulatedTable
from tablecam.vision.arrays import Picture
from tablecam.vision.sources import open_recording

SHARED = Path(__file__).resolve().parents[2] / "shared"
TIDY_CLIP = SHARED / "pictures/rendered/clip-wood-move-bump"
TARGETS = {
    TIDY_CLIP: 1 / 7,
    SHARED / "pictures/club/clips/busy": 0.15,
    SHARED / "pictures/club/clips/shaky": 0.5,
}
"""For the mean of the later frames, against the stock detector."""
HAND_HELD = SHARED / "faults/inputs/hand-held-video"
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


def _clip(folder: Path) -> tuple[Path, Table, list[float] | None]:
    """The video, its table, and from when to when an arm is in view."""
    truth = json.loads((folder / "truth.json").read_text())
    return folder / truth["picture"], Table.load(folder / "table.toml"), truth["arm_s"]


def report_clips() -> None:
    for folder, target in TARGETS.items():
        video, table, arm_s = _clip(folder)
        start_s, end_s = arm_s or (-math.inf, math.inf)
        frames = ((frame.bgr, not start_s <= frame.time_s <= end_s) for frame in open_recording(video))
        timings = race(table, frames, stock_every=1)
        stock = mean(timings.stock)
        rows = {
            "stock ArucoDetector": stock,
            "AprilTag 3": mean(timings.apriltag),
            "first frame": timings.first,
            f"later frames, mean (target {target:.3f})": timings.later,
            "slowest later frame": max(timings.busy),
        }
        if folder == TIDY_CLIP:
            rows[f"at rest, mean (target {1 / 37:.3f})"] = mean(timings.resting)
        print(f"\n{folder.name}: {timings.tags_seen} tags seen at the end")
        for label, took_ms in rows.items():
            print(f"  {label:36} {took_ms:7.2f} ms  {took_ms / stock:6.3f} x stock")


def report_hand_held() -> None:
    """A sighting is one listed tag, seen in one frame."""
    table = Table.load(HAND_HELD / "table.toml")
    codes = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{table.dictionary}"))
    tracker, stock, ours, theirs = Tracker(table), cv2.aruco.ArucoDetector(codes), 0, 0
    for frame in open_recording(HAND_HELD / "chessboard.avi"):
        ours += sum(tag.seen and tag.id in table.ids for tag in tracker.update(frame.bgr, frame.time_s).tags)
        _, ids, _ = stock.detectMarkers(frame.bgr)
        theirs += 0 if ids is None else len(table.ids.intersection(ids.ravel().tolist()))
    print(f"\nhand-held video: {ours} sightings; stock ArucoDetector {theirs}")


def report_memory() -> None:
    """Each round plays the clip, with its jump back to the start, and then rests on its last frames."""
    video, table, _ = _clip(TIDY_CLIP)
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
    reports = {
        "clips": report_clips,
        "hand-held": report_hand_held,
        "memory": report_memory,
        "growth": report_growth,
    }
    if unknown := set(sys.argv[1:]) - set(reports):
        sys.exit(f"There is no report called {min(unknown)}. Choose from: {', '.join(reports)}.")
    print(f"OpenCV {cv2.__version__}")
    for name in sys.argv[1:] or reports:
        if SHARED.is_dir() or name == "growth":
            reports[name]()
        else:
            print(f"{name}: skipped, since there is no {SHARED}.")


if __name__ == "__main__":
    main()
