"""The games that tutorials print, installed for the length of a test."""

import re
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from tablecam.games import rules_for

TODAY = Path(__file__).parents[2] / "docs" / "adding-a-game.md"
FIRST_RELEASE = Path(__file__).parent / "first_release_tutorial.md"

_NAMED_FILE = re.compile(r"^`tablecam/(\w+)/([^`]+)`[^\n]*:\n\n```\w+\n(.*?)^```", re.MULTILINE | re.DOTALL)


@contextmanager
def snowballs_of(page, folder):
    files = _NAMED_FILE.findall(page.read_text(encoding="utf-8"))
    for _, name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    package = import_module(f"tablecam.{files[0][0]}")
    package.__path__.append(str(folder))
    try:
        yield rules_for("snowballs")
    finally:
        package.__path__.remove(str(folder))
        sys.modules.pop(f"{package.__name__}.snowballs", None)
