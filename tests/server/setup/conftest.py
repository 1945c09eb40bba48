import pytest

from tablecam.server.setup import cameras as cameras_module
from tablecam.vision.sources import open_source
from tests.vision.sources.small_table import StagedCamera, picture
from tests.vision.sources.viewpoints import LEFT, OVERHEAD, RIGHT

_SCENES = {"overhead": OVERHEAD, "left": LEFT, "right": RIGHT}


@pytest.fixture(autouse=True)
def cameras(monkeypatch):
    """The cameras that were opened, by name. One that is not named after a scene shows the small table."""
    opened = {}

    def open_staged(name):
        if name.lower().startswith("phone"):
            return open_source(name)
        opened[name] = StagedCamera(_SCENES[name].picture() if name in _SCENES else picture())
        return opened[name]

    monkeypatch.setattr(cameras_module, "open_source", open_staged)
    return opened
