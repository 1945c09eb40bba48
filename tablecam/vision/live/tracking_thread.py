"""The one thread that tracks. Other threads send it commands and read its immutable `TableView`."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue

from tablecam.errors import InputError, TablecamError
from tablecam.vision.arrays import Picture
from tablecam.vision.lens import Lens
from tablecam.vision.live.builder import TableViewBuilder
from tablecam.vision.live.camera_reader import CameraReader
from tablecam.vision.live.table_view import NO_TABLE, TableView
from tablecam.vision.live.top_down import TablePicture
from tablecam.vision.observation import Observation
from tablecam.vision.solving.evidence import View
from tablecam.vision.sources.frames import Frame, FrameSource
from tablecam.vision.table import Table, TagSpec

log = logging.getLogger(__name__)

ONLY_CAMERA = "Camera"

_CLOSING_PATIENCE_S = 5.0
_COMMAND_PATIENCE_S = 60.0
_SLOWEST_CAMERA_S = 3.0  # A resting phone sends a frame every 2 s.
# Seconds from frame to frame. Decoding costs more than tracking does, so a quiet table gets fewer.
_BUSY_INTERVAL_S, _QUIET_INTERVAL_S = 0.03, 0.25
_BUSY_FOR_S = 2.0


class TrackingThread:
    def __init__(self, on_change: Callable[[], None]) -> None:
        """`on_change` is called from the tracking thread, after `table_view` has changed."""
        self.table_view = TableView()
        self.table: Table | None = None
        self.frames: Mapping[str, Frame] = {}
        """Each camera's own newest frame, which shows more than the table: for the host alone."""
        self.frame_gate: Callable[[str, Frame, TableView], bool] | None = None
        """Sees each camera's frames first, and says which may be tracked. A projector sets it."""
        self._on_change = on_change
        self._specs: tuple[TagSpec, ...] = ()
        self._builder = TableViewBuilder()
        self._readers: dict[str, CameraReader] = {}
        self._watched: dict[str, CameraReader] = {}
        """`_readers` as far as the tracking thread has caught up with them."""
        self._failures: dict[str | None, str] = {}
        """Why a camera's last frame could not be tracked; under None, why the last command failed."""
        self._changed_s = 0.0
        self._commands: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="tablecam-tracker", daemon=True)
        self._thread.start()

    @property
    def sources(self) -> dict[str, FrameSource]:
        return {name: reader.source for name, reader in self._readers.items()}

    @property
    def table_with_tags(self) -> Table | None:
        """The table that is tracked: with the game's tags laid over its own."""
        table = self.table
        return table.with_tags(self._specs) if table else None

    def set_source(self, source: FrameSource | None) -> None:
        self.set_sources({ONLY_CAMERA: source} if source else {})

    def set_sources(self, sources: Mapping[str, FrameSource]) -> None:
        """Watch these from now on, by the names that players see, and close all others."""
        kept = {name: reader for name, reader in self._readers.items() if sources.get(name) is reader.source}
        for name, reader in self._readers.items():
            if name not in kept:
                reader.close()
        self._readers = {
            name: kept.get(name) or CameraReader(source, self._deliver, partial(self._interval_s, name))
            for name, source in sources.items()
        }
        self._commands.put(partial(self._watch, self._readers))

    def set_lenses(self, lenses: Mapping[str, Lens]) -> None:
        """By camera. Each is used while that camera's frames have its shape."""
        self._commands.put(partial(self._builder.set_lenses, lenses))

    def set_table(self, table: Table | None) -> None:
        self.table = table
        self._commands.put(self._apply_table)

    def set_tags(self, specs: Iterable[TagSpec]) -> None:
        """The game's tags, which are laid over the table's own."""
        specs = tuple(specs)
        if specs != self._specs:
            self._specs = specs
            self._commands.put(self._apply_table)

    def add_photo(self, bgr: Picture, observation: Observation) -> None:
        """Update positions from a photo that has been located, and wait until they show."""
        if self.table is None:
            raise InputError(NO_TABLE)
        self._commands.put(partial(self._builder.add_photo, bgr, observation))
        self.catch_up()

    def tracked_views(self) -> dict[str, View]:
        """The tags that the tracker has found in each camera's picture. None are, until there is a table."""
        views: dict[str, View] = {}
        self._commands.put(lambda: views.update(self._builder.views))
        self.catch_up()
        return views

    def catch_up(self) -> None:
        """Wait until `table_view` reflects every command so far."""
        done = threading.Event()
        self._commands.put(done.set)
        done.wait(_COMMAND_PATIENCE_S if self._thread.is_alive() else 0)

    def wait_for_new_frames(self) -> None:
        """Wait until every camera that sends frames has had one tracked since the last command."""
        self.catch_up()
        earlier, give_up_s = self.frames, time.monotonic() + _SLOWEST_CAMERA_S
        sending = [view.name for view in self.table_view.cameras if not view.trouble]
        while (
            any(self.frames.get(name) is earlier.get(name) for name in sending)
            and time.monotonic() < give_up_s
        ):
            time.sleep(_BUSY_INTERVAL_S)
        self.catch_up()

    @property
    def table_picture(self) -> TablePicture | None:
        """The newest picture of the table, which costs nothing until its JPEG is asked for."""
        return self._builder.picture

    def table_jpeg(self) -> bytes | None:
        """The table from above, covering exactly `table_view.bounds_mm`, with the greatest y at the top."""
        picture = self.table_picture
        return picture.jpeg() if picture else None

    def close(self) -> None:
        for reader in self._readers.values():
            reader.close()
        self._commands.put(None)
        self._thread.join(_CLOSING_PATIENCE_S)

    def _run(self) -> None:
        while command := self._commands.get():
            self._attempt(command)
            self._attempt(self._publish)

    def _attempt(self, step: Callable[[], None], camera: str | None = None) -> None:
        try:
            step()
        except TablecamError as error:
            self._failures[camera] = str(error)
        except Exception as error:
            failure = (
                f"Tracking failed ({type(error).__name__}) and is trying again. The terminal has the details."
            )
            if failure != self._failures.get(camera):
                log.exception("Tracking failed")
            self._failures[camera] = failure

    def _interval_s(self, name: str) -> float:
        view = self.table_view.camera_named(name)
        is_busy = view and view.is_working and time.monotonic() - self._changed_s < _BUSY_FOR_S
        return _BUSY_INTERVAL_S if is_busy else _QUIET_INTERVAL_S

    def _watch(self, readers: dict[str, CameraReader]) -> None:
        new = [name for name, reader in readers.items() if self._watched.get(name) is not reader]
        self._watched, self._failures = readers, {}
        self.frames = {
            name: frame for name, frame in self.frames.items() if name in readers and name not in new
        }
        for name in new:
            readers[name].ask_for_next()
        self._builder.set_cameras(list(readers), afresh=new)

    def _apply_table(self) -> None:
        self._failures = {}
        self._builder.set_table(self.table_with_tags)

    def _deliver(self, reader: CameraReader, outcome: Future[Frame | None]) -> None:
        self._commands.put(partial(self._take, reader, outcome))

    def _take(self, reader: CameraReader, outcome: Future[Frame | None]) -> None:
        for name, watched in self._watched.items():
            if watched is reader:
                self._attempt(partial(self._track, name, outcome), name)
        reader.ask_for_next()

    def _track(self, name: str, outcome: Future[Frame | None]) -> None:
        if frame := outcome.result():
            self.frames = {**self.frames, name: frame}
            is_sound = not self._watched[name].source.status  # A black or frozen picture would only mislead.
            gate = self.frame_gate
            if is_sound and (gate is None or gate(name, frame, self.table_view)):
                self._builder.see(name, frame)
            self._failures.pop(name, None)
            self._failures.pop(None, None)

    def _publish(self) -> None:
        failures = self._failures
        self._builder.set_troubles(
            {
                name: failures.get(name) or failures.get(None) or reader.source.status
                for name, reader in self._watched.items()
            }
        )
        self._builder.refresh_picture(time.monotonic())
        table_view = self._builder.table_view()
        if not table_view.looks_like(self.table_view):
            self.table_view, self._changed_s = table_view, time.monotonic()
            self._on_change()
