"""What streams carry. Each text is worked out once, however many screens are watching."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from flask import current_app

from tablecam.geometry.plane import Pose
from tablecam.play.match import Snapshot
from tablecam.play.stands import SightedStand, find_stands
from tablecam.play.view import game_view, public_units
from tablecam.rules.verdicts import MoveVerdict, Placement
from tablecam.rules.views import Viewer
from tablecam.server.access import Visitor
from tablecam.server.encoding import encode
from tablecam.server.failures import explain
from tablecam.server.keys import fingerprint
from tablecam.server.table_server import TableServer
from tablecam.vision.live.table_view import TableView
from tablecam.vision.observation import TrackedTag

_VIEWS_KEPT = 16
_MOVES_KEPT = 128


class StreamCache:
    def __init__(self, server: TableServer) -> None:
        self._server = server
        # The first stream to wake does the work, and the others wait for it instead of repeating it.
        self._writing = threading.Lock()
        self._game = lru_cache(_VIEWS_KEPT)(_game_text)
        self._table = lru_cache(1)(self._table_text)
        self._public = lru_cache(1)(_public_text)
        self._move = lru_cache(_MOVES_KEPT)(_judge)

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
        return _or_fault(now, lambda: self._table_view(now, table_view))

    def _table_view(self, now: Snapshot, table_view: TableView) -> dict[str, object]:
        table = self._server.tracking.table
        taken = {tag.id for unit in now.state.units for tag in unit.tags}
        taken |= {anchor.id for anchor in table.anchors} if table else set()
        stands = find_stands(now.rules, now.state, table_view.tags)
        return {
            "revision": now.revision,
            "status": table_view.status,
            "warnings": table_view.warnings,
            "live": table_view.live,
            "extent_mm": self._server.extent_mm,
            "picture": table_view.picture_number
            and {
                "number": table_view.picture_number,
                "bounds_mm": table_view.bounds_mm,
                "from_mm": table_view.picture_from_mm,
            },
            "stands": {unit_id: self._stand_view(now, unit_id, stand) for unit_id, stand in stands.items()},
            "tags": [
                {"id": tag.id, "loose": tag.id not in taken and tag.seen, **_in_game(now, tag)}
                for tag in table_view.tags
            ],
        }

    def _stand_view(self, now: Snapshot, unit_id: str, stand: SightedStand) -> dict[str, object]:
        placement = Placement(_tidy(stand.pose), round(stand.error, 3))
        return {
            "at": placement.pose.at,
            "heading": placement.pose.heading_deg,
            "error": placement.error,
            "stored": stand.as_stored,
            "seen": stand.seen,
            "resting": stand.resting,
            "standing": stand.standing,
            "move": self._move(now, unit_id, placement) if stand.standing == "moved" else None,
        }


def current_stream_cache() -> StreamCache:
    stream_cache: StreamCache = current_app.extensions["tablecam.bulletins"]
    return stream_cache


def _room(server: TableServer, visitor: Visitor) -> dict[str, object]:
    seating, game_id = server.seats.now, server.match.now.game_id
    seats = [seat for seat in seating.seats if seat.chose_in == game_id]
    mine = seating.find(visitor.seat_id)
    return {
        "is_host": visitor.is_host,
        "name": mine and mine.name,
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
        return encode({"fault": explain(error), "id": now.game_id, "revision": now.revision})


def _public_text(now: Snapshot, tags: tuple[TrackedTag, ...]) -> str:
    return encode(
        {"revision": now.revision, "tags": [tag.as_json() for tag in tags], "units": public_units(now.state)}
    )


def _judge(now: Snapshot, unit_id: str, placement: Placement) -> MoveVerdict:
    return now.rules.propose_move(now.state, now.state.unit(unit_id), placement)


def _in_game(now: Snapshot, tag: TrackedTag) -> dict[str, object]:
    pose = _tidy(now.state.game_from_table(Pose((tag.x_mm, tag.y_mm), tag.heading_deg)))
    return {"at": pose.at, "heading": pose.heading_deg}


def _tidy(pose: Pose) -> Pose:
    return Pose((round(pose.at[0], 3), round(pose.at[1], 3)), round(pose.heading_deg, 1))
