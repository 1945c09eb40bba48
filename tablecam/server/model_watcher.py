"""The thread that sees a quick battle onto the table: it fits the map, and takes in models as they arrive."""

import logging
import secrets
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tablecam.errors import TablecamError
from tablecam.play.enrolling import tag_specs
from tablecam.play.laying_out import arrivals, deployments_as_they_stand, is_close_enough
from tablecam.play.match import Snapshot
from tablecam.play.requests import Request
from tablecam.play.stands import find_stands, is_untouched
from tablecam.play.table_fit import FitToTable, awaits_a_table
from tablecam.rules.action import AnyAction
from tablecam.rules.umpire import Umpire
from tablecam.rules.views import HOST

if TYPE_CHECKING:
    from tablecam.server.table_server import TableServer

log = logging.getLogger(__name__)

CAMERA_NAME = "Camera"
"""The author of its log entries."""


class ModelWatcher:
    def __init__(self, server: "TableServer") -> None:
        self._server = server
        self._news = threading.Event()
        self._is_closed = False

    def start(self) -> None:
        threading.Thread(target=self._run, name="tablecam-models", daemon=True).start()

    def look(self) -> None:
        """Call it after every change of the game or of the table."""
        self._news.set()

    def close(self) -> None:
        self._is_closed = True
        self._news.set()

    def _run(self) -> None:
        while self._news.wait() and not self._is_closed:
            self._news.clear()
            now = self._server.match.now
            # After an undo it keeps still, or it would at once do again what was undone.
            if now.state.quick is None or now.to_redo or self._server.demo_table:
                continue
            try:
                _ = self._fit_the_map(now) or self._enrol_arrivals(now) or self._deploy_close_ones(now)
            except TablecamError:
                continue  # The game moved on, or cannot be saved. The next change brings another try.
            except Exception:
                log.exception("The models could not be taken in")

    def _fit_the_map(self, now: Snapshot) -> bool:
        size_mm = self._server.on_this_table(now.state).layout.size_mm
        is_another_table = size_mm != now.state.layout.size_mm and awaits_a_table(now.state)
        return is_another_table and self._send(now, [FitToTable(size_mm=size_mm)])

    def _enrol_arrivals(self, now: Snapshot) -> bool:
        tracking, state = self._server.tracking, now.state
        enrolments = list(arrivals(state, tracking.table_view, tracking.table))
        if not enrolments:
            return False
        # A tag's height shifts its stand, so the tracker is told first, and the stands are noted after.
        for enrolment in enrolments:
            state = enrolment.apply(state, Umpire())
        try:
            tracking.set_tags(tag_specs(state, tracking.table))
            tracking.wait_for_new_frames()
            stands = {} if state.in_set_up else find_stands(now.rules, state, tracking.table_view.tags)
            return self._send(
                now, (e.but(stand=stands[e.unit].as_stored) if e.unit in stands else e for e in enrolments)
            )
        finally:
            with self._server.changing:
                tracking.set_tags(tag_specs(self._server.match.now.state, tracking.table))

    def _deploy_close_ones(self, now: Snapshot) -> bool:
        state = now.state
        if not state.is_laying_out:
            return False
        close = {
            unit_id: stand
            for unit_id, stand in find_stands(now.rules, state, self._server.tracking.table_view.tags).items()
            if is_close_enough(state, unit := state.unit(unit_id), stand)
            if not is_untouched(unit, stand.pose_mm)
        }
        return self._send(now, deployments_as_they_stand(now.rules, state, close).values())

    def _send(self, now: Snapshot, actions: Iterable[AnyAction]) -> bool:
        """As one entry of the log, and only if the game is still as it was."""
        if not (documents := [action.document() for action in actions]):
            return False
        batch = {"type": "batch", "actions": documents}
        request = Request(revision=now.revision, request_id=secrets.token_hex(8), action=batch)
        with self._server.changing:
            if not self._is_closed:
                self._server.submit(request, HOST, CAMERA_NAME, game_id=now.game_id)
        return True
