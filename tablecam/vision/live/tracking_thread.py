"""The one thread that tracks. Other threads send it wishes and read its immutable `TableView`."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from tablecam.errors import TablecamError
from tablecam.vision.arrays import Picture
from tablecam.vision.live.table_view import NO_SOURCE, TableView, TableViewBuilder
from tablecam.vision.observation import Observation
from tablecam.vision.sources.frames import Frame, FrameSource
from tablecam.vision.table import Table, TagSpec

log = logging.getLogger(__name__)

_FRAME_PATIENCE_S = 0.2
_CLOSING_PATIENCE_S = 5.0
# Seconds from frame to frame. Decoding costs more than tracking does, so a quiet table gets fewer.
_BUSY_INTERVAL_S, _RESTING_INTERVAL_S, _SEARCHING_INTERVAL_S = 0.03, 0.2, 0.25
_BUSY_FOR_S = 2.0


class TrackingThread:
    def __init__(self, on_change: Callable[[], None]) -> None:
        """`on_change` is called from the tracking thread, after `table_view` has changed."""
        self.table_view = TableView()
        self.source: FrameSource | None = None
        self.table: Table | None = None
        self.frame: Frame | None = None
        """The camera's own newest frame, which shows more than the table: for the host alone."""
        self.failure = ""
        """Why the last frame could not be tracked, if it could not."""
        self._on_change = on_change
        self._specs: tuple[TagSpec, ...] = ()
        self._scene = TableViewBuilder()
        self._watched: FrameSource | None = None
        self._changed_s = 0.0
        self._closing = False
        self._commands: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="tablecam-tracker", daemon=True)
        self._thread.start()

    def set_source(self, source: FrameSource | None) -> None:
        """Watch `source` from now on, and close the one before it."""
        earlier, self.source = self.source, source
        if earlier is not source:
            if earlier:
                earlier.close()
            self._commands.put(partial(self._watch, source))

    def set_table(self, table: Table | None) -> None:
        self.table = table
        self._commands.put(self._apply_table)

    def set_tags(self, specs: Iterable[TagSpec]) -> None:
        """The game's tags, which are laid over the table's own."""
        specs = tuple(specs)
        if specs != self._specs:
            self._specs = specs
            self._commands.put(self._apply_table)

    def submit_photo(self, bgr: Picture) -> Future[Observation]:
        """Update positions from a photo. The future raises `InputError` if it cannot be placed."""
        outcome: Future[Observation] = Future()
        self._commands.put(partial(self._add_photo, bgr, outcome))
        return outcome

    @property
    def placed_photo(self) -> Picture | None:
        """The photo that `table_view.camera` took, if no live camera did."""
        return None if self.table_view.live else self._scene.placed_photo

    @property
    def heights_mm(self) -> dict[int, float]:
        """Each listed tag's height, the game's tags included."""
        table = self._scene.table
        return {spec.id: spec.height for spec in table.tags} if table else {}

    def table_jpeg(self) -> bytes | None:
        """The table from above, covering exactly `table_view.bounds_mm`, with the greatest y at the top."""
        picture = self._scene.picture
        return picture.jpeg() if picture else None

    def close(self) -> None:
        self._closing = True
        self._commands.put(lambda: None)
        if self.source:
            self.source.close()
        self._thread.join(_CLOSING_PATIENCE_S)

    def _run(self) -> None:
        next_frame_s = 0.0
        while not self._closing:
            command = None
            with suppress(Empty):
                wait_s = max(0.0, next_frame_s - time.monotonic()) if self._watched else None
                command = self._commands.get(timeout=wait_s)
            started_s = time.monotonic()
            self._attempt(command or self._track)
            self._attempt(self._publish)
            if command is None:
                next_frame_s = started_s + self._interval_s()

    def _attempt(self, step: Callable[[], None]) -> None:
        try:
            step()
        except TablecamError as error:
            self.failure = str(error)
        except Exception as error:
            failure = (
                f"Tracking failed ({type(error).__name__}) and is trying again. The terminal has the details."
            )
            if failure != self.failure:
                log.exception("Tracking failed")
            self.failure = failure

    def _interval_s(self) -> float:
        if not self.table_view.live:
            return _SEARCHING_INTERVAL_S
        return _BUSY_INTERVAL_S if time.monotonic() - self._changed_s < _BUSY_FOR_S else _RESTING_INTERVAL_S

    def _watch(self, source: FrameSource | None) -> None:
        self._watched, self.frame, self.failure = source, None, ""
        self._scene.change_camera()

    def _apply_table(self) -> None:
        table, self.failure = self.table, ""
        self._scene.set_table(table.with_tags(self._specs) if table else None)

    def _track(self) -> None:
        if self._watched and (frame := self._watched.next_frame(_FRAME_PATIENCE_S)):
            self.frame = frame
            self._scene.see(frame)
            self._scene.refresh_picture(time.monotonic())
            self.failure = ""

    def _add_photo(self, bgr: Picture, outcome: Future[Observation]) -> None:
        try:
            observation = self._scene.add_photo(bgr, self._trouble())
        except TablecamError as error:
            outcome.set_exception(error)
        except Exception:
            log.exception("Placing a photo failed")
            outcome.set_exception(TablecamError("This photo could not be measured. Take another one."))
        else:
            self._attempt(self._publish)
            outcome.set_result(observation)

    def _trouble(self) -> str:
        return self.failure or (self._watched.status if self._watched else NO_SOURCE)

    def _publish(self) -> None:
        table_view = self._scene.table_view(self._trouble())
        if not table_view.looks_like(self.table_view):
            self.table_view, self._changed_s = table_view, time.monotonic()
            self._on_change()
