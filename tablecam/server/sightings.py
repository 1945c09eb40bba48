"""What the camera sees, in the game's terms: each unit's stand, the loose tags and the table's picture."""

from functools import lru_cache
from typing import TypedDict

from tablecam.geometry.plane import Point, Pose
from tablecam.play.match import Snapshot
from tablecam.play.stands import SightedStand, Standing, find_stands
from tablecam.rules.state import StandPose
from tablecam.rules.verdicts import MoveVerdict, Placement
from tablecam.server.table_server import TableServer
from tablecam.vision.live.table_view import TableView
from tablecam.vision.observation import TrackedTag

_MOVES_KEPT = 128
"""While one stand moves, the verdicts on all the others that await Confirm are needed again and again."""

_Bounds = tuple[float, float, float, float]


class StandView(TypedDict):
    at: Point
    heading: float
    error: float
    stored: StandPose
    seen: bool
    resting: bool
    standing: Standing
    move: MoveVerdict | None


class TagView(TypedDict):
    id: int
    loose: bool
    """In sight, and neither a unit's nor an anchor."""
    at: Point
    heading: float
    picture_from_mm: tuple[float, float, float] | None
    """Where the picture under it was taken from."""


class PictureView(TypedDict):
    number: int
    bounds_mm: _Bounds


class SightingsView(TypedDict):
    revision: int
    status: str
    warnings: tuple[str, ...]
    live: bool
    extent_mm: _Bounds | None
    picture: PictureView | None
    stands: dict[str, StandView]
    tags: list[TagView]


class Sightings:
    def __init__(self, server: TableServer) -> None:
        self._server = server
        self._judge = lru_cache(_MOVES_KEPT)(_judge)

    def view(self, now: Snapshot, table_view: TableView) -> SightingsView:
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
            "picture": _picture(table_view),
            "stands": {unit_id: self._stand(now, unit_id, stand) for unit_id, stand in stands.items()},
            "tags": [_tag(now, table_view, tag, is_taken=tag.id in taken) for tag in table_view.tags],
        }

    def _stand(self, now: Snapshot, unit_id: str, stand: SightedStand) -> StandView:
        placement = Placement(_rounded(stand.pose), round(stand.error, 3))
        return {
            "at": placement.pose.at,
            "heading": placement.pose.heading_deg,
            "error": placement.error,
            "stored": stand.as_stored,
            "seen": stand.seen,
            "resting": stand.resting,
            "standing": stand.standing,
            "move": self._judge(now, unit_id, placement) if stand.standing == "moved" else None,
        }


def _judge(now: Snapshot, unit_id: str, placement: Placement) -> MoveVerdict:
    return now.rules.propose_move(now.state, now.state.unit(unit_id), placement).checked(now.state)


def _picture(table_view: TableView) -> PictureView | None:
    if not table_view.picture_number or table_view.bounds_mm is None:
        return None
    return {
        "number": table_view.picture_number,
        "bounds_mm": table_view.bounds_mm,
    }


def _tag(now: Snapshot, table_view: TableView, tag: TrackedTag, *, is_taken: bool) -> TagView:
    pose = _rounded(now.state.game_from_table(Pose((tag.x_mm, tag.y_mm), tag.heading_deg)))
    return {
        "id": tag.id,
        "loose": tag.seen and not is_taken,
        "at": pose.at,
        "heading": pose.heading_deg,
        "picture_from_mm": table_view.picture_from_mm((tag.x_mm, tag.y_mm)),
    }


def _rounded(pose: Pose) -> Pose:
    return Pose((round(pose.at[0], 3), round(pose.at[1], 3)), round(pose.heading_deg, 1))
