import re
import tomllib
from pathlib import Path

import cv2
import pytest

from tablecam.printing.ready_made import ready_made_sheets
from tablecam.rules.state import TagMount
from tablecam.vision.table import Table
from tests.printing.pages import rasterise, text_of

ROOT = Path(__file__).resolve().parents[2]
CURE = "is out of date. Run: python -m tablecam.printing.ready_made"


def test_the_kept_sheets_look_as_the_generator_draws_them():
    """Pages are compared, not bytes, which differ between versions of ReportLab and zlib."""
    sheets = dict(ready_made_sheets())
    kept = {
        path.relative_to(ROOT) for name in ("markers", "calibration") for path in (ROOT / name).glob("*.pdf")
    }
    assert kept == set(sheets)
    for path, fresh in sheets.items():
        old = (ROOT / path).read_bytes()
        assert text_of(old) == text_of(fresh), f"{path} {CURE}"
        for old_page, fresh_page in zip(rasterise(old, 2), rasterise(fresh, 2), strict=True):
            assert (cv2.absdiff(old_page, fresh_page) > 64).mean() < 1e-4, f"{path} {CURE}"


@pytest.mark.parametrize(
    ("name", "size_mm"),
    [
        ("6x4-ft", (1828.8, 1219.2)),
        ("4x4-ft", (1219.2, 1219.2)),
        ("3x3-ft", (914.4, 914.4)),
        ("60x44-in", (1524, 1117.6)),
        ("180x90-cm", (1800, 900)),
        ("120x80-cm", (1200, 800)),
        ("6x6-baseplates", (1536, 1536)),
    ],
)
def test_table_files_put_each_anchor_flush_with_a_corner(name, size_mm):
    anchors = Table.load(ROOT / "calibration" / f"table-{name}.toml").anchors
    near = 80 * 2 / 3
    right, far = size_mm[0] - near, size_mm[1] - near
    assert [anchor.id for anchor in anchors] == [0, 1, 2, 3]
    assert [at for anchor in anchors for at in anchor.at] == pytest.approx(
        [near, near, right, near, right, far, near, far], abs=0.05
    )


def test_the_mounts_in_the_stand_guide_load():
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "markers/README.md").read_text("utf-8"), re.DOTALL)
    mounts = [TagMount.parse(tag) for example in examples for tag in tomllib.loads(example)["tags"]]
    assert [mount.height_mm for mount in mounts] == pytest.approx([16, 60.8, 54.4, 6.4])
    assert [mount.ahead_mm for mount in mounts] == [-72, 0, -104, 48]
