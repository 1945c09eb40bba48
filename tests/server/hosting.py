"""A tablecam for tests: in process, and on loopback when it listens."""

import json
from contextlib import closing, contextmanager
from itertools import count

from tablecam.server.app import create_app
from tablecam.server.listener import Listener, PatientServer
from tablecam.server.table_server import TableServer

_request_numbers = count()
PatientServer.expiration_interval = 0.05  # cheroot waits this long to stop, and by default half a second.


@contextmanager
def listening(folder, sources=(), table=None, **venue_options):
    """Yields the `TableServer` of a server on a free port; its `join_url` and `host_url` work."""
    with (
        closing(TableServer(folder, **venue_options)) as server,
        Listener(create_app(server, sources, table), server, "127.0.0.1", 0),
    ):
        yield server


class Device:
    """One browser's cookies, acting as its page would."""

    def __init__(self, app, server):
        self.server = server
        self.client = app.test_client()
        self.get, self.post = self.client.get, self.client.post

    def open_as_host(self):
        assert self.get(f"/?host={self.server.keys.host}").status_code == 200
        return self

    def join(self, name=None, *sides):
        assert self.get(f"/?key={self.server.keys.join}").status_code == 200
        if name:
            answer = self.sit(name, *sides)
            assert answer.json == {"is_waiting": False}
        return self

    def sit(self, name, *sides):
        return self.post("/ui/seat", json={"name": name, "sides": sides})

    def room(self):
        """The first event of the page's stream."""
        with closing(self.get("/ui/events", buffered=False)) as stream:
            return json.loads(next(stream.response).splitlines()[1].removeprefix(b"data: "))

    def act(self, action, **envelope):
        now = self.server.match.now
        usual = {
            "game": now.game_id,
            "revision": now.revision,
            "request_id": f"test-{next(_request_numbers)}",
        }
        return self.post("/ui/actions", json={**usual, "action": action, **envelope})
