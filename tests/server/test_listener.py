import json
import socket
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from tablecam.errors import TablecamError
from tablecam.server import listener
from tablecam.server.streams import MAX_STREAMS
from tests.server.hosting import listening


def ask(server, method, path, body=None):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request(
        method, f"{path}?key={server.keys.join}", body and json.dumps(body), {"Connection": "close"}
    )
    return connection.getresponse()


def post_note(server):
    revision = server.match.now.revision
    note = {"revision": revision, "request_id": f"note-{revision}", "type": "note", "text": "Hello"}
    return json.load(ask(server, "POST", "/api/actions", note))["revision"]


def wait_for_a_place(server, meanwhile=lambda: None):
    for _ in range(600):
        with closing(ask(server, "GET", "/ui/events/admission")) as answer:
            if answer.status == 200:
                return
        meanwhile()
        time.sleep(0.1)
    pytest.fail("no place was freed")


def test_a_full_table_refuses_clearly_still_acts_and_frees_the_place_of_a_vanished_phone(tmp_path):
    with listening(tmp_path) as server, ExitStack() as phones:
        streams = [phones.enter_context(ask(server, "GET", "/api/events")) for _ in range(MAX_STREAMS)]
        refusal = ask(server, "GET", "/api/events")
        assert refusal.status == 503
        assert f"{MAX_STREAMS} screens are watching" in json.load(refusal)["error"]
        assert post_note(server) == 1
        for stream in streams:
            assert any(b'"revision":1' in stream.readline() for _ in range(40))
        streams[0].close()
        wait_for_a_place(server)


def test_a_phone_that_stops_reading_loses_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr(listener, "STALL_LIMIT_S", 1)
    monkeypatch.setattr("tablecam.server.streams.MAX_STREAMS", 1)
    editions = (f"{number} {'x' * 1_000_000}" for number in range(10_000))
    monkeypatch.setattr("tablecam.server.stream_cache.StreamCache.public_state", lambda _: next(editions))
    with listening(tmp_path) as server, ask(server, "GET", "/api/events"):
        assert ask(server, "GET", "/api/events").status == 503
        wait_for_a_place(server, meanwhile=server.streams.announce)


def test_a_port_in_use_is_named_with_the_cure(tmp_path, server, app):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(TablecamError, match=f"Port {port} is in use.*--port"):
            listener.Listener(app, server, "127.0.0.1", port).__enter__()


def test_connections_that_say_nothing_hold_up_nobody(tmp_path, monkeypatch):
    monkeypatch.setattr(listener, "STALL_LIMIT_S", 600)
    with listening(tmp_path) as server, ExitStack() as idle:
        for _ in range(2 * MAX_STREAMS):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert post_note(server) == 1


def test_a_port_that_windows_reserves_is_named(server, app, monkeypatch):
    def refuse(_):
        raise OSError("No socket could be created -- (('127.0.0.1', 8642): [WinError 10013] An attempt...)")

    monkeypatch.setattr("cheroot.wsgi.Server.prepare", refuse)
    with pytest.raises(TablecamError, match="Windows has reserved port 8642"):
        listener.Listener(app, server, "127.0.0.1", 8642).__enter__()
