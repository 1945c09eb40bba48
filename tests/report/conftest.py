from contextlib import ExitStack

import pytest

from tablecam.report import animation, contents
from tests.report.battles import Battle


@pytest.fixture(autouse=True)
def _small_pictures(monkeypatch):
    for module in (contents, animation):
        monkeypatch.setattr(module, "_WIDTH_PX", 240)
        monkeypatch.setattr(module, "_EM", 8)


@pytest.fixture
def battle(tmp_path):
    """Starts a game from a state."""
    with ExitStack() as stack:

        def start(state):
            started = Battle(tmp_path / "games", state)
            stack.callback(started.match.store.close)
            return started

        yield start
