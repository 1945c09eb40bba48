"""Server-sent event streams: paced, pinged, counted, and ended on demand."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping

from flask import Response

from tablecam.errors import TablecamError

MAX_STREAMS = 48
PAGE_PING = "retry: 250\nevent: ping\ndata:\n\n"
_LEAST_INTERVAL_S = 0.1
_PING_INTERVAL_S = 2.0

Messages = Callable[[], Mapping[str, str] | None]
"""The newest data of each event, by event name; or None once the client may no longer listen."""


class FullError(TablecamError):
    """Every place for a stream is taken."""


class Streams:
    def __init__(self) -> None:
        self._news = threading.Condition()
        self._edition = 0
        self._places = threading.BoundedSemaphore(MAX_STREAMS)
        self._closed = False

    def announce(self) -> None:
        """Something changed: have every stream look for what is new."""
        with self._news:
            self._edition += 1
            self._news.notify_all()

    def close(self) -> None:
        self._closed = True
        self.announce()

    def check_room(self) -> None:
        self._take_place()
        self._places.release()

    def open(self, messages: Messages, ping: str, lifetime_s: float = float("inf")) -> Response:
        self._take_place()
        response = Response(self._events(messages, ping, lifetime_s), mimetype="text/event-stream")
        response.call_on_close(self._places.release)
        return response

    def _take_place(self) -> None:
        if not self._places.acquire(blocking=False):
            raise FullError(
                f"This table is full: {MAX_STREAMS} screens are watching. Close one, then try again."
            )

    def _events(self, messages: Messages, ping: str, lifetime_s: float) -> Iterator[str]:
        sent: dict[str, str] = {}
        ends_s = time.monotonic() + lifetime_s
        pinged_s = time.monotonic()
        while not self._closed and (now_s := time.monotonic()) < ends_s:
            edition, newest = self._edition, messages()
            if newest is None:
                return
            news = {name: data for name, data in newest.items() if data != sent.get(name)}
            if news:
                sent |= news
                yield "".join(_event(name, data) for name, data in news.items())
                time.sleep(_LEAST_INTERVAL_S)
            # Only a write reveals that a client is gone, and only a ping tells a page that we are not.
            if now_s >= pinged_s + _PING_INTERVAL_S:
                pinged_s = now_s
                yield ping
            with self._news:
                if self._edition == edition:
                    self._news.wait(max(0.0, pinged_s + _PING_INTERVAL_S - time.monotonic()))


def _event(name: str, data: str) -> str:
    return f"data: {data}\n\n" if name == "message" else f"event: {name}\ndata: {data}\n\n"
