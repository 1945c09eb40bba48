"""The thread that keeps the table's picture at each turn's end, each loss and the ending."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty, Full, Queue
from typing import TYPE_CHECKING

from tablecam.errors import TablecamError
from tablecam.play.match import Match, Snapshot
from tablecam.play.pictures import Occasion, PictureFacts, WholePicture
from tablecam.play.stands import find_stands
from tablecam.rules.events import Lost
from tablecam.rules.state import AnyState
from tablecam.vision.live.builder import PICTURE_INTERVAL_S
from tablecam.vision.live.table_view import TableView
from tablecam.vision.live.top_down import TablePicture

if TYPE_CHECKING:
    from tablecam.server.table_server import TableServer

log = logging.getLogger(__name__)

_MOST_WAITING = 8
"""Each holds on to the camera's frames until it is written."""
_LOOK_AGAIN_S = 1.5 * PICTURE_INTERVAL_S
"""Long enough for the picture to catch up with the tags."""
_RETAKE_WITHIN_S = 90.0


@dataclass(frozen=True)
class _Exposure:
    """The game and the table at one instant."""

    match: Match
    now: Snapshot
    occasion: Occasion
    picture: TablePicture | None
    table_view: TableView

    @property
    def is_tidy(self) -> bool:
        """Every model is in sight and in its place, so no hand is over one and none waits to be carried."""
        stands = find_stands(self.now.rules, self.now.state, self.table_view.tags).values()
        return bool(stands) and all(
            each.seen and each.resting and each.standing == "in-place" for each in stands
        )


class Photographer:
    """A picture is kept at once. If the table was untidy, it is retaken as soon as the table has settled."""

    def __init__(self, server: "TableServer") -> None:
        self._server = server
        self._followed: Snapshot | None = None
        self._last_kept: TablePicture | None = None
        self._waiting: Queue[_Exposure | None] = Queue(_MOST_WAITING)
        self._has_complained = False
        self._thread = threading.Thread(target=self._run, name="tablecam-pictures", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Write what is waiting, and stop."""
        if self._thread.is_alive():
            self._waiting.put(None)
            self._thread.join()

    def follow(self, match: Match) -> None:
        """Call it after every change of the game. It only takes note, and returns at once."""
        before, now = self._followed, match.now
        self._followed = now
        if before is None or before.game_id != now.game_id:
            # The opening picture waits for a tidy table, as the camera may still show another game's.
            occasion: Occasion | None = "round" if now.revision == 0 else None
            picture = None
        else:
            occasion = _occasion(before, now) if now is not before else None
            picture = self._server.tracking.table_picture
        if occasion and self._thread.is_alive():
            with suppress(Full):
                self._waiting.put_nowait(
                    _Exposure(match, now, occasion, picture, self._server.tracking.table_view)
                )

    def catch_up(self) -> None:
        """Wait until every picture that was taken has been written."""
        if self._thread.is_alive():
            self._waiting.join()

    def _run(self) -> None:
        untidy: _Exposure | None = None
        kept_id: int | None = None
        give_up_s, was_tidy = 0.0, False
        while True:
            try:
                exposure = self._waiting.get(timeout=_LOOK_AGAIN_S)
            except Empty:
                again = self._again(untidy) if untidy and time.monotonic() < give_up_s else None
                is_tidy = again is not None and again.is_tidy
                if again and is_tidy and was_tidy:
                    self._keep(again, instead_of=kept_id)
                    again = None
                untidy, was_tidy = again, is_tidy
                continue
            if exposure is None:
                self._waiting.task_done()
                return
            kept_id = self._keep(exposure)
            self._waiting.task_done()
            # A lost model is about to be lifted, so a later picture would miss it.
            is_final = exposure.occasion == "loss" or (exposure.picture is not None and exposure.is_tidy)
            untidy, was_tidy = None if is_final else exposure, False
            give_up_s = time.monotonic() + _RETAKE_WITHIN_S

    def _again(self, earlier: _Exposure) -> _Exposure | None:
        """The same moment with the table as it is now, unless the game has moved a unit since."""
        now, tracking = self._server.match.now, self._server.tracking
        if now.game_id != earlier.now.game_id or _places(now.state) != _places(earlier.now.state):
            return None
        return replace(earlier, picture=tracking.table_picture, table_view=tracking.table_view)

    def _keep(self, exposure: _Exposure, instead_of: int | None = None) -> int | None:
        match, now, table_view = exposure.match, exposure.now, exposure.table_view
        is_an_old_photo = exposure.picture is self._last_kept and not table_view.live
        if exposure.picture is None or is_an_old_photo or not match.album.is_on:
            return None
        try:
            stands = find_stands(now.rules, now.state, table_view.tags)
            facts = PictureFacts(
                revision=now.revision,
                occasion=exposure.occasion,
                map=now.state.map_on_table,
                bounds_mm=table_view.bounds_mm,
                models_mm={unit_id: stand.as_stored[:2] for unit_id, stand in stands.items()},
            )
            picture = WholePicture(facts=facts, jpeg=exposure.picture.jpeg())
            self._last_kept = exposure.picture
            return match.album.add(picture, match.undone, instead_of=instead_of)
        except Exception as error:
            if not self._has_complained:
                traceback = None if isinstance(error, TablecamError) else error
                log.warning("A picture of the table was not kept. %s", error, exc_info=traceback)
            self._has_complained = True
            return None


def _occasion(before: Snapshot, now: Snapshot) -> Occasion | None:
    entry, earlier, state = now.last, before.state, now.state
    if entry is None or entry.undoes is not None or entry.redoes is not None:
        return None
    if state.result and not earlier.result:
        return "end"
    if state.turn.round != earlier.turn.round:
        return "round"
    lost = (earlier.find(event.unit.id) for event in entry.events if isinstance(event, Lost))
    if any(unit and not now.rules.presence(earlier, unit).is_ordnance for unit in lost):
        return "loss"
    return "turn" if (state.turn.phase, state.turn.side) != (earlier.turn.phase, earlier.turn.side) else None


def _places(state: AnyState) -> list[object]:
    return [state.map_on_table, *(unit.at for unit in state.units if unit.tags)]
