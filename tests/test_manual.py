import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablecam.cli import tablecam

ROOT = Path(__file__).resolve().parents[1]
PAGES = [
    ROOT / "README.md",
    *(page for folder in ("docs", "markers", "calibration") for page in (ROOT / folder).rglob("*.md")),
]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readmes_example_prints_what_it_shows(monkeypatch):
    monkeypatch.chdir(ROOT)
    command, shown = re.search(
        r"\$ tablecam (.*?)\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL
    ).groups()
    assert CliRunner().invoke(tablecam, command).output.split() == shown.split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"
