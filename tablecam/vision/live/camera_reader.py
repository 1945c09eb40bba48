"""One camera's frames on their way to the tracker. Each camera has a thread, so none waits for another."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from tablecam.vision.sources.frames import Frame, FrameSource

_FRAME_PATIENCE_S = 0.5


class CameraReader:
    def __init__(
        self,
        source: FrameSource,
        deliver: Callable[["CameraReader", Future[Frame | None]], None],
        interval_s: Callable[[], float],
    ) -> None:
        """`deliver` gets each frame, None after a silence, or the source's exception.

        The next frame is fetched once `ask_for_next` has been called, and `interval_s` has passed.
        """
        self.source = source
        self._deliver, self._interval_s = deliver, interval_s
        self._next_is_wanted, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="tablecam-reader", daemon=True)
        self._thread.start()

    def ask_for_next(self) -> None:
        self._next_is_wanted.set()

    def close(self) -> None:
        self._closed.set()
        self._next_is_wanted.set()
        self.source.close()
        self._thread.join(_FRAME_PATIENCE_S)

    def _run(self) -> None:
        while self._next_is_wanted.wait() and not self._closed.is_set():
            self._next_is_wanted.clear()
            started_s = time.monotonic()
            outcome: Future[Frame | None] = Future()
            try:
                outcome.set_result(self.source.next_frame(_FRAME_PATIENCE_S))
            except Exception as error:  # noqa: BLE001 (the tracking thread reports it)
                outcome.set_exception(error)
            self._deliver(self, outcome)
            if self._closed.wait(max(0.0, started_s + self._interval_s() - time.monotonic())):
                return
