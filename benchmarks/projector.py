"""How well a projector aligns, in simulation. Run: python -m benchmarks.projector

Each row switches a simulated projector on over five models, lets it draw lines all over the table, carries
a model through them, holds a sleeve over part of the table, and then bumps the projector. The camera gives
five frames a second. Times are those of the simulation's clock.
"""

import sys
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.demo import Surface
from tablecam.vision.arrays import Picture
from tests.vision.projecting import ProjectedTable, projector_at

MOST_MISS_MM = 3.0
BUMP_DEG = (0.3, -0.2, 0.2)
CARRIED_TAG, CARRIED_TO_MM = 10, (620.0, 200.0)
SLEEVE_PX = np.s_[380:640, :420]
SLEEVE_LEVEL = 70


class Row(NamedTuple):
    tilt_deg: float
    from_deg: float
    roll_deg: float
    surface: Surface
    brightness: float
    """Its white, over the room's light."""
    delay_frames: int = 1
    is_cheap_camera: bool = False


ROWS = [
    Row(0, 0, 0, "space", 8),
    Row(0, 0, 90, "plates", 2),
    Row(15, 45, 180, "hex", 2, delay_frames=5),
    Row(30, 270, 0, "wood", 1),
    Row(30, 90, 10, "space", 1),
    Row(45, 0, 90, "plates", 4, delay_frames=3),
    Row(45, 135, 45, "wood", 16),
    Row(55, 200, 30, "hex", 4),
    Row(60, 270, 0, "space", 4, delay_frames=0),
    Row(65, 320, 200, "plates", 8),
    Row(20, 180, 0, "space", 4, is_cheap_camera=True),
    Row(45, 270, 0, "wood", 2, is_cheap_camera=True),
    Row(55, 60, 120, "plates", 4, delay_frames=3, is_cheap_camera=True),
]


def cheap_camera() -> Callable[[Picture], Picture]:
    """1280 by 720, noisy, heavily compressed, and with an exposure that hunts by 4%."""
    random = np.random.default_rng(0)

    def retouch(frame: Picture) -> Picture:
        small = cv2.resize(frame, (1280, 720), interpolation=cv2.INTER_AREA)
        noisy = small * random.uniform(0.96, 1.04) + 4 * random.standard_normal((720, 1280, 1), np.float32)
        jpeg = cv2.imencode(".jpg", noisy.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 60])[1]
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))

    return retouch


def passes(row: Row) -> bool:
    camera, has_sleeve = cheap_camera() if row.is_cheap_camera else np.asarray, False

    def retouch(frame: Picture) -> Picture:
        if has_sleeve:
            frame[SLEEVE_PX] = SLEEVE_LEVEL
        return camera(frame)

    projector = projector_at(*row[:3], brightness=row.brightness)
    table = ProjectedTable(projector, surface=row.surface, delay_frames=row.delay_frames, retouch=retouch)
    aligned_s = table.align()
    table.run(3)
    miss_mm, light, faults = table.miss_mm(), table.light_on_tags(), table.faults()
    lit_share = table.lit_share()

    table.table.move(CARRIED_TAG, CARRIED_TO_MM, 70)
    table.run(5)
    table.history.clear()
    has_sleeve = True
    table.run(3)
    has_sleeve, light = False, max(light, table.light_on_tags())
    false_alarms = table.times_aligned - 1

    table.projector = table.projector.bumped(BUMP_DEG)
    again_s = table.align_again()
    miss_mm, faults = max(miss_mm, table.miss_mm()), faults | table.faults()
    print(
        f"{row.tilt_deg:4} {row.from_deg:4} {row.roll_deg:4} {row.surface:7} {row.brightness:6} "
        f"{row.delay_frames:5} {'cheap' if row.is_cheap_camera else 'good':6} "
        f"{aligned_s:7.1f} {again_s:7.1f} {miss_mm:6.2f} {lit_share:4.0%} {light:7} {false_alarms:6} "
        f"{table.patterns_tracked:8} {faults or ''}",
        flush=True,
    )
    return miss_mm < MOST_MISS_MM and not (light or faults or false_alarms or table.patterns_tracked)


def main() -> None:
    print(
        "tilt from roll surface bright delay camera align s again s p95 mm  lit",
        "on tags alarms patterns faults",
    )
    sys.exit(sum(not passes(row) for row in ROWS) > 0)


if __name__ == "__main__":
    main()
