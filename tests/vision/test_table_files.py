"""Table and lens files, as people and other programs write them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.arrays import as_pairs, as_points
from tablecam.vision.distortion import CalibratedDistortion
from tablecam.vision.lens import Lens
from tablecam.vision.table import TAG_COUNTS, Anchor, Table, TagSpec

SAMPLES = Path(__file__).parent / "samples"
TEXT = (SAMPLES / "table-1.toml").read_text()
LENS = json.loads((SAMPLES / "lens-1.json").read_text())


@pytest.fixture
def load(tmp_path):
    def load(text=TEXT, encoding="utf-8", **lens_changes):
        (tmp_path / "lens-1.json").write_text(json.dumps(LENS | lens_changes))
        (tmp_path / "table.toml").write_bytes(text.encode(encoding))
        return Table.load(tmp_path / "table.toml")

    return load


def test_files_of_format_1_stay_readable():
    table = Table.load(str(SAMPLES / "table-1.toml"))
    assert (table.camera_height, table.print_scale, table.anchor_error) == (1550, 0.98, 2)
    assert table.anchors[2] == Anchor(id=2, at=(1700, 1000), size=80)
    assert table.tags == (TagSpec(id=12, size=36, height=28.8),)
    assert table.lens.camera_matrix[0] == (1371, 0, 951.9)


def test_table_files_and_observations_do_not_load_opencv():
    code = "import sys, tablecam.vision.table, tablecam.vision.observation; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_saving_loses_nothing(load, tmp_path):
    table = load().with_tags([TagSpec(id=13)])
    table.save(tmp_path / "saved.toml")
    table.lens.save(tmp_path / "saved.json")
    table.save(tmp_path / "table.json")
    assert Table.load(tmp_path / "saved.toml") == Table.load(tmp_path / "table.json") == table
    assert json.loads((tmp_path / "table.json").read_bytes())["format"] == 1
    assert Lens.load(tmp_path / "saved.json") == table.lens


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("format = 1\n", "\N{BYTE ORDER MARK}# Café club\n"),
        ("camera_height", "Camera-Height"),
        ("{ id = 12, size", "{ ID = 12, Size"),
        ('"1.55 m"', '"1,55 M"'),
        ("28.8", '"3 bricks"'),
        ("[1700, 0]", '["170 cm", "0 in"]'),
        ('"4X4_100"', '"dict_4x4_100"'),
        ('"lens-1.json"', "'.\\lens-1.json'"),
        ("0.98", '"0,98"'),
        ("0.98", '"98%"'),
    ],
)
def test_other_spellings_mean_the_same(load, clean, typed):
    assert clean in TEXT
    other, table = load(TEXT.replace(clean, typed)), load()
    assert other.tags[0].height == pytest.approx(28.8)
    assert other.but(tags=()) == table.but(tags=())


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("height = 28.8", "hieght = 28.8", "tags #1: unknown key 'hieght'. Did you mean 'height'"),
        ("format = 1", "format = 2", "from a newer tablecam"),
        ("4X4_100", "4X4_10", "Did you mean '4X4_100'"),
        ("lens-1.json", "gone.json", "lens: Cannot read .*gone.json"),
        ("lens-1.json", "", "lens: .*name"),
        ("lens-1.json", "a\\u0000b", "lens: .*name"),
        ("size = 36", "size = -36", "tags #1 > size"),
        ("size = 36", "size = nan", "finite"),
        ("[1700, 0]", "[inf, 0]", "anchors #2 > at #1: .*finite"),
        ("[1700, 0]", "[1e9, 0]", "anchors #2 > at #1"),
        ("[1700, 0]", "[1.7, 0]", "0 and 1 overlap.*bare number is millimetres"),
        ("1000]", "0.5]", "in a line"),
        ("  { id = 3, at = [0, 1000], size = 80 },\n", "", "four or more"),
        ("id = 12", "id = 3", "id 3 is listed twice"),
        ("id = 12", "id = 100", "last id is 99"),
        ("id = 12", "id = true", "not true"),
        ('"1.55 m"', "1.55", "camera_height: .*bare number is millimetres"),
        ("28.8", "2000", "tag 12 is 2000 mm up"),
        ("0.98", "98", "print_scale"),
    ],
)
def test_mistakes_are_named_with_the_file_and_the_place(load, right, wrong, message):
    assert right in TEXT
    with pytest.raises(InputError, match=message) as error:
        load(TEXT.replace(right, wrong))
    assert "table.toml" in str(error.value)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": "fisheye"}, "a fisheye lens has 4 numbers"),
        ({"model": "fishy"}, "Did you mean 'fisheye'"),
        ({"width": 0}, "width"),
        ({"width": 640, "height": 480}, "outside a 640x480 picture"),
        ({"camera_matrix": [[0, 0, 950], [0, 0, 540], [0, 0, 1]]}, "focal lengths"),
        ({"camera_matrix": [[1371, 0, 0], [0, 1371, 0], [950, 540, 1]]}, "row by row"),
        ({"dist_coeffs": [float("nan"), 0, 0, 0]}, "finite"),
        ({"dist_coeffs": [0] * 13 + [0.1]}, "tilted sensor"),
        ({"format": 7}, "newer tablecam"),
    ],
)
def test_a_bad_lens_file_is_named(load, changes, message):
    with pytest.raises(InputError, match=message) as error:
        load(**changes)
    assert "lens-1.json" in str(error.value)


def test_coefficients_may_be_nested_as_opencv_gives_them(load):
    assert load(dist_coeffs=[LENS["dist_coeffs"]], model="Pinhole") == load()


def test_a_lens_is_found_beside_its_table(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "club")
    monkeypatch.chdir(tmp_path)
    assert Table.load("club/table-1.toml").lens.width == 1920


def test_a_table_that_is_not_on_disk_cannot_name_a_file(load):
    with pytest.raises(InputError, match="only by a table file on disk"):
        Table.parse(load().model_dump() | {"lens": str(SAMPLES / "lens-1.json")})


def test_a_lens_rescales_about_the_pictures_corner_and_only_to_the_same_shape(load):
    half = load().lens.for_size(960, 540)
    assert half.camera_matrix[0] == pytest.approx((685.5, 0, 475.7))
    with pytest.raises(InputError, match="aspect ratio"):
        half.for_size(640, 480)


@pytest.mark.parametrize("count", [4, 5, 8, 12])
def test_distortion_is_opencvs_in_both_directions(load, count):
    coefficients = [-0.2, 0.06, 1e-3, -2e-3, 0.01, 0.05, -0.01, 0.004, 1e-3, -5e-4, 8e-4, 3e-4][:count]
    distortion, ideal = (
        CalibratedDistortion(load(dist_coeffs=coefficients).lens),
        np.array([0.6 - 0.3j, -0.1 + 0.4j]),
    )
    rays, zero = np.column_stack([as_pairs(ideal), [1, 1]]), np.zeros(3)
    image = as_points(
        cv2.projectPoints(rays, zero, zero, np.eye(3), np.array(coefficients))[0].reshape(-1, 2)
    )
    assert distortion.image(ideal, np.ones(2), zero) == pytest.approx(image, abs=1e-6)
    assert np.divide(*distortion.rays(image, zero)) == pytest.approx(ideal, abs=1e-6)


def test_the_games_tags_are_laid_over_the_files_but_never_over_an_anchor(load):
    table = load().with_tags([TagSpec(id=12, size=24), TagSpec(id=0, size=24), TagSpec(id=500, size=24)])
    assert table.tags == (TagSpec(id=12, size=24), TagSpec(id=500, size=24))


@pytest.mark.parametrize(("name", "count"), TAG_COUNTS.items())
def test_the_list_of_dictionaries_is_opencvs(name, count):
    assert len(cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{name}")).bytesList) == count
