"""What streams carry. Each text is worked out once, however many screens are watching."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache
from typing import TypedDict

from flask import current_app

from tablecam.play.match import Snapshot
from tablecam.play.preview import Weighing
from tablecam.play.view import game_view, public_units
from tablecam.rules.views import Viewer
from tablecam.server.access import Visitor
from tablecam.server.encoding import encode
from tablecam.server.failures import explain
from tablecam.server.room import room_view
from tablecam.server.screens.highlights import highlights
from tablecam.server.sightings import Sightings
from tablecam.server.streams import MAX_STREAMS
from tablecam.server.table_server import TableServer
from tablecam.vision.live.table_view import TableView
from tablecam.vision.observation import TrackedTag

_VIEWS_KEPT = 16
_TABLE_TEXTS_KEPT = 2  # A stream that is one step behind must not push out the newest.


class FaultView(TypedDict):
    """Sent in place of a view that could not be worked out."""

    fault: str
    id: str
    revision: int


class _SharedText:
    """A cached function. Callers with the same arguments wait for the first, and hold up no others."""

    def __init__(self, write: Callable[..., str], texts_kept: int) -> None:
        self._write = lru_cache(texts_kept)(write)
        self._lock_for = lru_cache(MAX_STREAMS)(lambda *_: threading.Lock())

    def __call__(self, *arguments: Hashable) -> str:
        with self._lock_for(*arguments):
            return self._write(*arguments)


class StreamCache:
    def __init__(self, server: TableServer) -> None:
        self._server = server
        self._game = _SharedText(_game_text, _VIEWS_KEPT)
        self._table = _SharedText(self._table_text, _TABLE_TEXTS_KEPT)
        self._public = _SharedText(_public_text, _TABLE_TEXTS_KEPT)
        self._highlights = _SharedText(_highlights_text, _TABLE_TEXTS_KEPT)
        self._sightings = Sightings(server)

    def public_state(self) -> str:
        return self._public(self._server.match.now, self._server.tracking.table_view.tags)

    def for_page(self, visitor: Visitor) -> dict[str, str]:
        server, now = self._server, self._server.match.now
        viewer = visitor.viewer(server, now)
        return {
            "room": encode(room_view(server, now, visitor)),
            "game": self._game(now, viewer),
            "table": self._table(now, replace(server.tracking.table_view, camera=None)),
        }

    def for_screen(self) -> dict[str, str]:
        """The same for every screen, whoever has opened it: what a seat with no side sees."""
        server, now = self._server, self._server.match.now
        table_view = server.tracking.table_view
        return {
            "game": self._game(now, Viewer()),
            "table": self._table(now, replace(table_view, camera=None)),
            "highlights": self._highlights(now, server.audience.weighing(now), table_view.tags),
        }

    def _table_text(self, now: Snapshot, table_view: TableView) -> str:
        return _or_fault(now, lambda: self._sightings.view(now, table_view))


def current_stream_cache() -> StreamCache:
    stream_cache: StreamCache = current_app.extensions["tablecam.stream_cache"]
    return stream_cache


def _game_text(now: Snapshot, viewer: Viewer) -> str:
    return _or_fault(now, lambda: game_view(now, viewer))


def _highlights_text(now: Snapshot, weighing: Weighing | None, tags: tuple[TrackedTag, ...]) -> str:
    return _or_fault(now, lambda: highlights(now, weighing, tags))


def _or_fault(now: Snapshot, view: Callable[[], object]) -> str:
    """A fault in a rule must not end the stream: the page shows it, and offers to undo."""
    try:
        return encode(view())
    except Exception as error:  # noqa: BLE001
        return encode(FaultView(fault=explain(error), id=now.game_id, revision=now.revision))


def _public_text(now: Snapshot, tags: tuple[TrackedTag, ...]) -> str:
    return encode(
        {"revision": now.revision, "tags": [tag.as_json() for tag in tags], "units": public_units(now.state)}
    )
