"""The table's one projector: who holds its place, and what it should show."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from tablecam.server.streams import FullError
from tablecam.vision.live.tracking_thread import TrackingThread
from tablecam.vision.projector.aligner import Aligner
from tablecam.vision.projector.throw import Throw

SIMULATED = "simulated"


@dataclass(frozen=True)
class ProjectorView:
    is_simulated: bool
    error_mm: float | None
    """None until it is aligned."""
    problem: str


@dataclass(frozen=True, eq=False)
class Connection:
    page_id: str
    aligner: Aligner


class Projection:
    def __init__(self, tracking: TrackingThread, announce: Callable[[], None]) -> None:
        self.connection: Connection | None = None
        self._tracking, self._announce = tracking, announce
        self._lock = threading.Lock()

    @property
    def view(self) -> ProjectorView | None:
        if (connection := self.connection) is None:
            return None
        throw = connection.aligner.throw(())
        return ProjectorView(connection.page_id == SIMULATED, throw.error_mm, throw.problem)

    def throw(self, connection: Connection) -> Throw:
        return connection.aligner.throw(self._tracking.table_view.tags)

    def check_room(self, page_id: str) -> None:
        if (connection := self.connection) and connection.page_id != page_id:
            raise FullError("This table has a projector already. Close that one's page first.")

    def connect(self, page_id: str, size_px: tuple[int, int]) -> Connection:
        """A page that comes back takes over from itself, and stays aligned if its size is the same."""
        with self._lock:
            self.check_room(page_id)
            earlier = self.connection
            is_the_same = earlier and earlier.aligner.size_px == size_px
            aligner = earlier.aligner if earlier and is_the_same else Aligner(size_px, self._announce)
            connection = self.connection = Connection(page_id, aligner)
            self._tracking.frame_gate = aligner.lets_through
        self._announce()
        return connection

    def disconnect(self, connection: Connection) -> None:
        with self._lock:
            if self.connection is connection:
                self.connection = self._tracking.frame_gate = None
        self._announce()
