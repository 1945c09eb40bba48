from contextlib import closing

import pytest

from tablecam.server.app import create_app
from tablecam.server.venue import Venue
from tests.server.hosting import Device


@pytest.fixture
def venue(tmp_path):
    with closing(Venue(tmp_path / "data")) as venue:
        yield venue


@pytest.fixture
def app(venue):
    return create_app(venue)


@pytest.fixture
def device(app, venue):
    """Makes a browser that has not joined yet."""
    return lambda: Device(app, venue)


@pytest.fixture
def host(device):
    return device().open_as_host()
