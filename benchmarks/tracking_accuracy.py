"""The tracker's accuracy on pictures with known answers, and how many tags OpenCV's stock detector finds.

    python benchmarks/tracking_accuracy.py [FOLDER...]

Each scene is a folder with a picture or video from each camera, a truth.json, and any of `TABLE_FILES`.
"""

import json
import math
import sys
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from tablecam import Table, Tracker
from tablecam.geometry.plane import turn_deg
from tablecam.vision.sources import open_recording

USUAL_PICTURES = Path(__file__).resolve().parents[2] / "shared/pictures"
USUAL_FOLDERS = ("club/stills", "club/photo", "club/cameras", "club/clips", "rendered", "photos")
TABLE_FILES = ("table.toml", "table-with-lens.toml", "table-no-heights.toml")


@dataclass
class Score:
    visible: int = 0
    found_by_stock: int = 0
    false_ids: int = 0
    stated_mm: list[float] = field(default_factory=list)
    tag_errors_mm: list[float] = field(default_factory=list)
    point_errors_mm: list[float] = field(default_factory=list)
    errors_deg: list[float] = field(default_factory=list)
    drift_mm: float = 0.0

    def add(self, scene: Path, table: Table) -> None:
        """Judge the last frame against the truth, and every frame for false ids and drift."""
        truth, tracker = json.loads((scene / "truth.json").read_text()), Tracker(table)
        real = {tag["id"]: tag for tag in truth["tags"]}
        places = {tag_id: (tag["x_mm"], tag["y_mm"]) for tag_id, tag in real.items()}
        untouched = real.keys() - {move["id"] for move in truth["moves"]} if "moves" in truth else set()
        ids: set[int] = set()
        names = truth.get("pictures", [truth["picture"]])
        tracker.set_cameras(dict.fromkeys(names))
        for frames in zip(*(open_recording(scene / name) for name in names), strict=False):
            for name, frame in zip(names, frames, strict=True):
                observation = tracker.update(frame.bgr, frame.time_s, camera=name)
            off_mm = {
                t.id: math.dist((t.x_mm, t.y_mm), places[t.id]) for t in observation.tags if t.id in real
            }
            ids |= {tag.id for tag in observation.tags}
            self.drift_mm = max([self.drift_mm, *(off_mm[tag_id] for tag_id in untouched & off_mm.keys())])
        self.false_ids += len(ids - {*real, *truth["anchors"], *truth.get("also_in_view", [])})

        visible = {tag_id for tag_id, tag in real.items() if tag["visible"]}
        codes = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{table.dictionary}"))
        self.visible += len(visible)
        stock = cv2.aruco.ArucoDetector(codes)
        by_stock = {tag_id for frame in frames for tag_id in np.ravel(stock.detectMarkers(frame.bgr)[1])}
        self.found_by_stock += len(visible & by_stock)
        for tag in (tag for tag in observation.tags if tag.seen and tag.id in visible):
            self.tag_errors_mm.append(off_mm[tag.id])
            self.stated_mm.append(tag.error_mm)
            if "heading_deg" in real[tag.id]:
                self.errors_deg.append(abs(turn_deg(tag.heading_deg, real[tag.id]["heading_deg"])))
        for point in truth.get("points", []):
            place = (
                observation.camera.table_from_pixels(point["pixel"])[0]
                if observation.camera
                else (math.inf, 0)
            )
            self.point_errors_mm.append(math.dist(place, point["at"]))

    def __str__(self) -> str:
        errors_mm = self.tag_errors_mm + self.point_errors_mm
        parts = [
            f"found {len(self.tag_errors_mm)}/{self.visible} (stock {self.found_by_stock})",
            f"false {self.false_ids}",
            f"mm median {np.median(errors_mm):.2f}, p95 {_p95(errors_mm):.2f}, max {max(errors_mm):.2f}",
            f"heading p95 {_p95(self.errors_deg):.2f} deg" if self.errors_deg else "",
            f"{np.mean(np.less_equal(self.tag_errors_mm, self.stated_mm)):.0%} within error_mm",
            f"median error_mm {np.median(self.stated_mm):.1f}",
            f"drift {self.drift_mm:.2f} mm" if self.drift_mm else "",
        ]
        return "; ".join(filter(None, parts))


def _p95(values: list[float]) -> float:
    return float(np.percentile(values, 95, method="inverted_cdf"))


def main() -> None:
    folders = [Path(name) for name in sys.argv[1:]] or [USUAL_PICTURES / name for name in USUAL_FOLDERS]
    for folder in folders:
        for table_name in TABLE_FILES:
            score = Score()
            for path in sorted(folder.rglob(table_name)):
                score.add(path.parent, Table.load(path))
            if score.visible:
                print(f"{folder.name}, {table_name}: {score if score.stated_mm else 'no tags found'}")


if __name__ == "__main__":
    main()
