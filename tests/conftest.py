import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The tests already run side by side, so these libraries' own threads would only fight over the cores.
for variable in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ.setdefault(variable, "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of pictures with known answers, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the reference pictures in ../shared")
    return SHARED


@pytest.fixture
def snowballs(tmp_path_factory):
    """The rules of the manual's tutorial game, which is small enough to test the engine with."""
    from tests.games.tutorials import TODAY, snowballs_of  # Only after the thread counts are set.

    with snowballs_of(TODAY, tmp_path_factory.mktemp("games")) as rules:
        yield rules
