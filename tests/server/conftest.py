from contextlib import closing

import pytest

from tablecam.server.app import create_app
from tablecam.server.table_server import TableServer
from tests.server.hosting import Device


@pytest.fixture
def server(tmp_path):
    with closing(TableServer(tmp_path / "data")) as server:
        yield server


@pytest.fixture
def app(server):
    return create_app(server)


@pytest.fixture
def device(app, server):
    """Makes a browser that has not joined yet."""
    return lambda: Device(app, server)


@pytest.fixture
def host(device):
    return device().open_as_host()
