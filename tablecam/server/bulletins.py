"""What streams carry. Each text is worked out once, however many screens are watching."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from flask import current_app

from tablecam.game.game import Snapshot
from tablecam.game.referee import Stand, find_stands
from tablecam.game.view import game_view, public_units
from tablecam.geometry.plane import Pose
from tablecam.rules.verdicts import MoveVerdict, Placement
from tablecam.rules.views import Viewer
from tablecam.server.access import Visitor
from tablecam.server.encoding import encode
from tablecam.server.failures import explain
from tablecam.server.keys import fingerprint
from tablecam.server.venue import Venue
from tablecam.vision.observation import TrackedTag
from tablecam.vision.watcher import Sight

_VIEWS_KEPT = 16
_MOVES_KEPT = 128


class Bulletins:
    def __init__(self, venue: Venue) -> None:
        self._venue = venue
        # The first stream to wake does the work, and the others wait for it instead of repeating it.
        self._writing = threading.Lock()
        self._game = lru_cache(_VIEWS_KEPT)(_game_text)
        self._table = lru_cache(1)(self._table_text)
        self._public = lru_cache(1)(_public_text)
        self._move = lru_cache(_MOVES_KEPT)(_judge)

    def public_state(self) -> str:
        with self._writing:
            return self._public(self._venue.game.now, self._venue.watcher.sight.tags)

    def for_page(self, visitor: Visitor) -> dict[str, str]:
        venue = self._venue
        with self._writing:
            now = venue.game.now
            return {
                "room": encode(_room(venue, visitor)),
                "game": self._game(now, visitor.viewer(venue)),
                "table": self._table(now, replace(venue.watcher.sight, camera=None)),
            }

    def _table_text(self, now: Snapshot, sight: Sight) -> str:
        return _or_fault(now, lambda: self._table_view(now, sight))

    def _table_view(self, now: Snapshot, sight: Sight) -> dict[str, object]:
        table = self._venue.watcher.table
        taken = {tag.id for unit in now.state.units for tag in unit.tags}
        taken |= {anchor.id for anchor in table.anchors} if table else set()
        stands = find_stands(now.rules, now.state, sight.tags)
        return {
            "revision": now.revision,
            "status": sight.status,
            "warnings": sight.warnings,
            "live": sight.live,
            "extent_mm": self._venue.extent_mm,
            "picture": sight.picture_number
            and {
                "number": sight.picture_number,
                "bounds_mm": sight.bounds_mm,
                "from_mm": sight.picture_from_mm,
            },
            "stands": {unit_id: self._stand_view(now, unit_id, stand) for unit_id, stand in stands.items()},
            "tags": [
                {"id": tag.id, "loose": tag.id not in taken and tag.seen, **_in_game(now, tag)}
                for tag in sight.tags
            ],
        }

    def _stand_view(self, now: Snapshot, unit_id: str, stand: Stand) -> dict[str, object]:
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


def current_bulletins() -> Bulletins:
    bulletins: Bulletins = current_app.extensions["tablecam.bulletins"]
    return bulletins


def _room(venue: Venue, visitor: Visitor) -> dict[str, object]:
    seating, game_id = venue.seats.now, venue.game.now.game_id
    seats = [seat for seat in seating.seats if seat.chose_in == game_id]
    mine = seating.find(visitor.seat_id)
    return {
        "is_host": visitor.is_host,
        "name": mine and mine.name,
        "sides": sorted(visitor.viewer(venue).sides),
        "seats": [{"id": seat.id, "name": seat.name, "sides": seat.sides} for seat in seats],
        "any_side": seating.any_side,
        "is_demo": venue.stage is not None,
        "join_url": venue.join_url if visitor.is_host else None,
        "join_version": fingerprint(venue.join_url),
        "notice": venue.notice if visitor.is_host else "",
        "showing": venue.showing,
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
