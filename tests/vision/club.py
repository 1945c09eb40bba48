"""Untidy tables, made up from a seed: leaning and covered tags, a sagging top, and slips in what was typed.

    python -m tests.vision.club FOLDER FIRST_SEED COUNT

writes scenes of every rig for benchmarks/tracking_accuracy.py. New seeds give scenes never tuned on.
"""

import cmath
import json
import math
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from tablecam.vision.detection.result import UNIT_SQUARE, Detection, side_of
from tablecam.vision.solving.evidence import TagEvidence, View
from tablecam.vision.table import Table
from tests.vision.covers import FINGER, MASTS, WING
from tests.vision.scenes import Plate, Scene, Tag, Viewpoint

PLATE_MM, BRICK_MM = 3.2, 9.6
SIZE_MM = 1700 + 1000j
LONG_SIZE_MM = 3000 + 1000j
HULL = ((-1.1, -1.5), (1.1, -1.5), (1.1, 1.5), (-1.1, 1.5))
LENSES = {1598: (-0.04, 0.012), 1371: (-0.12, 0.04), 1186: (-0.2, 0.07), 960: (-0.28, 0.08)}
"""k1 and k2, by the focal length in pixels at 1080p."""
RIGS = {
    "overhead": [{"slant_deg": 8}],
    "tripod": [{"slant_deg": 38}],
    "photo": [{"slant_deg": 8}, {"slant_deg": 40, "from_deg": 90, "size": (3264, 2448)}],
    "opposite": [{"slant_deg": 38}, {"slant_deg": 36, "from_deg": 90}],
    "long": [{"slant_deg": 6, "span": (0, 0.58)}, {"slant_deg": 9, "span": (0.42, 1)}],
}


@dataclass(frozen=True)
class Club:
    anchors: tuple[Tag, ...]
    stands: tuple[Tag, ...]
    plates: tuple[Plate, ...]
    typed: Table
    size_mm: complex
    sag_mm: float

    @property
    def without_heights(self) -> Table:
        return self.typed.but(tags=tuple(tag.but(height=0) for tag in self.typed.tags))

    def tag(self, tag_id: int) -> Tag:
        return next(tag for tag in (*self.anchors, *self.stands) if tag.id == tag_id)

    def above_table_mm(self, tag_id: int) -> float:
        tag = self.tag(tag_id)
        return tag.height_mm - _surface_mm(tag.x_mm / self.size_mm.real, self.sag_mm)

    def moved(self, tag_id: int, by_mm: complex) -> "Club":
        old = self.tag(tag_id)
        new = replace(old, x_mm=old.x_mm + by_mm.real, y_mm=old.y_mm + by_mm.imag)
        plates = tuple(replace(plate, tag=new) if plate.tag is old else plate for plate in self.plates)
        return replace(self, stands=tuple(new if tag is old else tag for tag in self.stands), plates=plates)

    def scene(self, view: Viewpoint) -> Scene:
        return Scene(self.anchors, self.stands, view, plates=self.plates)

    def camera(
        self, seed: int, slant_deg: float, from_deg=-90.0, size=(1920, 1080), span=(0, 1)
    ) -> Viewpoint:
        """Any lens, aimed at that `span` of the table's length from just far enough to see all of it."""
        random = np.random.default_rng(seed)
        focal_px = int(random.choice(list(LENSES))) if size[0] <= 1920 else max(LENSES)
        k1, k2 = LENSES[focal_px]
        distortion = (k1, k2 * random.uniform(0.85, 1.2), *random.normal(0, 4e-4, 2).tolist())
        left, right = (share * self.size_mm.real for share in span)
        corners = np.array(
            [(x, y, 0) for x in (left - 90, right + 90) for y in (-90, self.size_mm.imag + 90)]
        )
        middle = np.append(corners.mean(axis=0)[:2] + random.normal(0, 15, 2), 0)
        back = cmath.rect(math.sin(math.radians(slant_deg)), math.radians(from_deg + random.uniform(-8, 8)))
        direction = np.array([back.real, back.imag, math.cos(math.radians(slant_deg))])
        for distance_mm in range(1000, 6000, 25):
            position = tuple((middle + distance_mm * direction).tolist())
            scaled_px = focal_px * size[0] / 1920
            view = Viewpoint(position, tuple(middle[:2].tolist()), size, scaled_px, distortion)
            if _is_in_view(view.project(corners), view):
                return view
        raise AssertionError("No distance shows the table.")

    def read(self, view: Viewpoint, seed: int = 0, noise_px: float = 0.04) -> View:
        """What a detector would read in its picture, without the cost of drawing one."""
        random, readings = np.random.default_rng(seed), []
        for tag in (*self.anchors, *self.stands):
            corners = view.project(tag.points(UNIT_SQUARE)) + random.normal(0, 2 * noise_px, (4, 2))
            if _is_in_view(corners, view):
                readings.append(TagEvidence.of(Detection(tag.id, corners, noise_px=noise_px)))
        return View(view.size, readings)


def club_table(seed: int, size_mm: complex = SIZE_MM, stands: int = 24, covered_share: float = 0.0) -> Club:
    random = np.random.default_rng(seed)
    length, width, sag_mm = size_mm.real, size_mm.imag, random.uniform(2, 5)
    places = [(0, 0), (length, 0), (length, width), (0, width)]
    places += [(length / 2, 0), (length / 2, width)] if length > 2 * width else []
    anchors, typed_anchors = [], []
    for tag_id, (x, y) in enumerate(places):
        height_mm = _surface_mm(x / length, sag_mm) + random.uniform(0, 0.8)
        anchors.append(Tag(tag_id, x, y, random.uniform(0, 360), 80, height_mm, lean=_lean(random, 0, 0.8)))
        slip_x, slip_y = random.normal(0, 1.6, 2) * (tag_id > 0, tag_id > 1)
        typed_anchors.append({"id": tag_id, "at": (round(x + slip_x, 1), round(y + slip_y, 1)), "size": 80})

    rows = math.ceil(math.sqrt(stands * width / length))
    columns = math.ceil(stands / rows)
    tags, typed_tags, plates = [], [], []
    for i, tag_id in enumerate(random.choice(np.arange(10, 100), stands, replace=False).tolist()):
        along = 0.07 + 0.86 * (i % columns + random.uniform(0.25, 0.75)) / columns
        across = 0.07 + 0.86 * (i // columns + random.uniform(0.25, 0.75)) / rows
        size, height_mm = float(random.choice([24, 36, 48])), PLATE_MM * int(random.integers(3, 44))
        tag = Tag(tag_id, length * along, width * across, random.uniform(0, 360), size)
        tag = replace(
            tag,
            height_mm=height_mm + _surface_mm(along, sag_mm),
            lean=_lean(random, 2, 10),
            curl_mm=random.uniform(0, 0.01 * size),
            margin_cells=random.uniform(0.4, 1),
        )
        slip_mm = random.choice([-BRICK_MM, -PLATE_MM, PLATE_MM, BRICK_MM]) * (random.random() < 0.25)
        tags.append(tag)
        typed_tags.append(
            {"id": tag_id, "size": size, "height": round(max(height_mm + slip_mm, PLATE_MM), 1)}
        )
        plates += _ship(random, tag, is_covered=random.random() < covered_share)
    typed = Table.parse({"anchors": typed_anchors, "tags": typed_tags})
    return Club(tuple(anchors), tuple(tags), tuple(plates), typed, size_mm, sag_mm)


def _surface_mm(along: float, sag_mm: float) -> float:
    return -sag_mm * math.sin(math.pi * along)


def _lean(random, least_deg: float, most_deg: float) -> complex:
    return cmath.rect(math.radians(random.uniform(least_deg, most_deg)), random.uniform(0, math.tau))


def _ship(random, tag: Tag, *, is_covered: bool) -> list[Plate]:
    plates = [Plate(HULL, tag, -2, random.uniform(0.03, 0.5))]
    for x, y in random.uniform(-1.4, 1.1, (8, 2)).tolist():
        tile = ((x, y), (x + 0.4, y), (x + 0.4, y + 0.2), (x, y + 0.2))
        plates.append(Plate(tile, tag, -1, random.uniform(0.03, 0.75)))
    if is_covered:
        turn, reflectance = cmath.rect(1, random.uniform(0, math.tau)), random.uniform(0.03, 0.7)
        for outline in (WING, FINGER, MASTS)[random.integers(3)]:
            turned = [complex(*point) * turn for point in outline]
            plates.append(Plate(tuple((point.real, point.imag) for point in turned), tag, 1, reflectance))
    return plates


def _is_in_view(pixels, view: Viewpoint) -> bool:
    return bool((pixels > 0).all() and (pixels < view.size).all())


def _truth(club: Club, views: list[Viewpoint], pictures: list[str]) -> dict:
    tags = []
    for tag in club.stands:
        outlines = [view.project(tag.points(UNIT_SQUARE)) for view in views]
        visible = [_is_in_view(outline, view) for outline, view in zip(outlines, views, strict=True)]
        covered = 0.25 * any(plate.tag is tag and plate.lift_mm > 0 for plate in club.plates)
        facts = {name: value for name, value in asdict(tag).items() if name != "lean"}
        facts |= {"visible": any(visible), "visible_in": visible, "covered": covered}
        facts |= {"covered_in": [covered] * len(views), "side_px_in": list(map(side_of, outlines))}
        tags.append(facts)
    return {
        "picture": pictures[0],
        "pictures": pictures,
        "anchors": [a.id for a in club.anchors],
        "tags": tags,
    }


def write_scene(folder: Path, rig: str, seed: int) -> None:
    size_mm = LONG_SIZE_MM if rig == "long" else SIZE_MM
    club = club_table(seed, size_mm, covered_share=0 if rig == "photo" else 0.4)
    views = [club.camera(10 * seed + i, **settings) for i, settings in enumerate(RIGS[rig])]
    pictures = [f"cam{i}.jpg" for i in range(len(views))]
    folder.mkdir(parents=True)
    for name, view in zip(pictures, views, strict=True):
        cv2.imwrite(str(folder / name), club.scene(view).picture(seed), [cv2.IMWRITE_JPEG_QUALITY, 85])
    club.typed.save(folder / "table.toml")
    club.without_heights.save(folder / "table-no-heights.toml")
    (folder / "truth.json").write_text(json.dumps(_truth(club, views, pictures)))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    first_seed, count = map(int, sys.argv[2:])
    for number, rig in enumerate(list(RIGS) * count, first_seed):
        write_scene(Path(sys.argv[1], rig, str(number)), rig, number)
