"""Tags' measured heights: handed to the game, and which of them are still to be measured."""

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tablecam.errors import TablecamError
from tablecam.geometry.lengths import PLATE_MM
from tablecam.geometry.plane import Point
from tablecam.play.enrolling import tag_specs
from tablecam.play.remeasuring import remeasured_units, remeasuring_actions
from tablecam.play.requests import Request
from tablecam.rules.views import Viewer
from tablecam.server.setup.camera_setup import CameraSetup
from tablecam.server.setup.surveyor import Surveyor
from tablecam.server.table_server import TableServer
from tablecam.vision.live.table_view import TableView
from tablecam.vision.observation import TrackedTag
from tablecam.vision.table import Table, TagSpec

_MOST_IDS_NAMED = 8
_EXPLANATIONS = {
    "moved": "moved between the two pictures",
    "same direction": "seen from nearly the same direction",
}


@dataclass(frozen=True)
class FleetHeights:
    measured: list[int]
    lacking: list[int]
    """The tags on the table that no second view has measured."""
    advice: str
    stand_at: Point | None
    """For the next photo, as shares of the anchors' extent: (0, 0) is near left, and (1, 1) far right."""


def record_in_game(
    server: TableServer, measured: Sequence[TagSpec], tags_before: Sequence[TrackedTag], author: str
) -> None:
    """As one entry of the log, which anyone can read and the host can undo."""
    tracking, state = server.tracking, server.match.now.state
    if remeasured := remeasured_units(state, measured):
        tracking.set_tags(tag_specs(state.with_units(*remeasured), tracking.table))
        tracking.wait_for_new_frames()
        with server.changing, suppress(TablecamError):  # The table has the heights, whatever the game says.
            now = server.match.now
            remeasured, tags = remeasured_units(now.state, measured), tracking.table_view.tags
            batch = {
                "type": "batch",
                "actions": remeasuring_actions(now.rules, now.state, remeasured, tags_before, tags),
            }
            request = Request(revision=now.revision, request_id=secrets.token_hex(8), action=batch)
            server.submit(request, Viewer(frozenset(), is_host=True), author)
    server.follow_game()


def fleet_heights(setup: CameraSetup, surveyor: Surveyor) -> FleetHeights | None:
    if (table := setup.tracking.table_with_tags) is None or setup.simulated:
        return None
    table_view = setup.tracking.table_view
    in_use = {tag.id: tag.height for tag in table.tags}
    # A height that was typed over a measured one is a guess again.
    known = {
        tag.id for tag in setup.settings.measured_tags if abs(in_use.get(tag.id, 0) - tag.height) <= PLATE_MM
    }
    anchor_ids = {anchor.id for anchor in table.anchors}
    stands = [tag for tag in table_view.tags if tag.id not in anchor_ids]
    measured = [tag.id for tag in stands if tag.id in known or tag.height_measured]
    lacking = [tag.id for tag in stands if tag.id not in measured and tag.seen]
    if not lacking:
        return FleetHeights(measured, lacking, "Every tag in view has its height." if measured else "", None)
    stand_at = (
        _as_shares(surveyor.photo_from_mm, table) if surveyor.photo_from_mm else _facing(table_view, table)
    )
    advice = (
        f"Still without a second view: {_with_reasons(lacking, surveyor.reasons_lacking)}. "
        f"Take a photo from {_place_name(stand_at)}."
    )
    return FleetHeights(measured, lacking, advice, stand_at)


def _with_reasons(tag_ids: Sequence[int], reasons: Mapping[int, str]) -> str:
    by_explanation = defaultdict(list)
    for tag_id in tag_ids:
        by_explanation[_EXPLANATIONS.get(reasons.get(tag_id, ""))].append(tag_id)
    return "; ".join(f"{_tags(ids)} ({why})" if why else _tags(ids) for why, ids in by_explanation.items())


def _as_shares(place_mm: Point, table: Table) -> Point:
    xs, ys = zip(*(anchor.at for anchor in table.anchors), strict=True)
    return (place_mm[0] - min(xs)) / (max(xs) - min(xs)), (place_mm[1] - min(ys)) / (max(ys) - min(ys))


def _facing(table_view: TableView, table: Table) -> Point:
    """The side across from the camera, for want of a survey's better advice."""
    _, far = _as_shares(table_view.camera.position_mm[:2], table) if table_view.camera else (0, 0)
    return (0.5, 1.0 if far < 0.5 else 0.0)


def _place_name(shares: Point) -> str:
    right, far = shares[0] - 0.5, shares[1] - 0.5
    if abs(right) > abs(far):
        return f"the end with anchors {'1 and 2' if right > 0 else '0 and 3'}"
    return f"the side with anchors {'2 and 3' if far > 0 else '0 and 1'}"


def _tags(ids: Sequence[int]) -> str:
    more = f" and {len(ids) - _MOST_IDS_NAMED} more" if ids[_MOST_IDS_NAMED:] else ""
    return f"{'tags' if ids[1:] else 'tag'} {', '.join(map(str, ids[:_MOST_IDS_NAMED]))}{more}"
