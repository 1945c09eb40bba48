"""What streams carry. Each text is worked out once, however many screens are watching."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TypedDict

from flask import current_app

from tablecam.play.match import Snapshot
from tablecam.play.view import game_view, public_units
from tablecam.rules.views import Viewer
from tablecam.server.access import Visitor
from tablecam.server.encoding import encode
from tablecam.server.failures import explain
from tablecam.server.keys import fingerprint
from tablecam.server.sightings import Sightings
from tablecam.server.table_server import SharedMeasurement, TableServer
from tablecam.vision.live.table_view import TableView
from tablecam.vision.observation import TrackedTag

_VIEWS_KEPT = 16


class SeatView(TypedDict):
    id: str
    name: str
    sides: tuple[str, ...]


class RoomView(TypedDict):
    """Who is at the table, as one device may know it."""

    is_host: bool
    name: str | None
    sides: list[str]
    seats: list[SeatView]
    any_side: bool
    is_demo: bool
    join_url: str | None
    join_version: str
    notice: str
    showing: SharedMeasurement | None


class FaultView(TypedDict):
    """Sent in place of a view that could not be worked out."""

    fault: str
    id: str
    revision: int


class StreamCache:
    def __init__(self, server: TableServer) -> None:
        self._server = server
        # The first stream to wake does the work, and the others wait for it instead of repeating it.
        self._writing = threading.Lock()
        self._game = lru_cache(_VIEWS_KEPT)(_game_text)
        self._table = lru_cache(1)(self._table_text)
        self._public = lru_cache(1)(_public_text)
        self._sightings = Sightings(server)

    def public_state(self) -> str:
        with self._writing:
            return self._public(self._server.match.now, self._server.tracking.table_view.tags)

    def for_page(self, visitor: Visitor) -> dict[str, str]:
        server = self._server
        with self._writing:
            now = server.match.now
            return {
                "room": encode(_room(server, visitor)),
                "game": self._game(now, visitor.viewer(server)),
                "table": self._table(now, replace(server.tracking.table_view, camera=None)),
            }

    def _table_text(self, now: Snapshot, table_view: TableView) -> str:
        return _or_fault(now, lambda: self._sightings.view(now, table_view))


def current_stream_cache() -> StreamCache:
    stream_cache: StreamCache = current_app.extensions["tablecam.bulletins"]
    return stream_cache


def _room(server: TableServer, visitor: Visitor) -> RoomView:
    seating, game_id = server.seats.now, server.match.now.game_id
    seats = [seat for seat in seating.seats if seat.chose_in == game_id]
    mine = seating.find(visitor.seat_id)
    return {
        "is_host": visitor.is_host,
        "name": mine.name if mine else None,
        "sides": sorted(visitor.viewer(server).sides),
        "seats": [{"id": seat.id, "name": seat.name, "sides": seat.sides} for seat in seats],
        "any_side": seating.any_side,
        "is_demo": server.demo_table is not None,
        "join_url": server.join_url if visitor.is_host else None,
        "join_version": fingerprint(server.join_url),
        "notice": server.notice if visitor.is_host else "",
        "showing": server.shared_measurement,
    }


def _game_text(now: Snapshot, viewer: Viewer) -> str:
    return _or_fault(now, lambda: game_view(now, viewer))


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
