"""Running the application under cheroot, which frees a stream whose client has stalled."""

import errno
import logging
import re
import socket
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from types import TracebackType
from typing import Self
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cheroot import wsgi
from cheroot.server import HTTPConnection

from tablecam.errors import TablecamError
from tablecam.play.exports import MAX_EXPORT_BYTES
from tablecam.server.streams import MAX_STREAMS
from tablecam.server.table_server import TableServer

log = logging.getLogger(__name__)

_THREADS = MAX_STREAMS + 16
STALL_LIMIT_S = 10
_CHUNK_BYTES = 64 * 1024
_WINDOWS_PORT_RESERVED = 10013  # WSAEACCES. Hyper-V and WSL reserve whole ranges of ports.
# The default of 5 ms lets the busy tracking thread slow every request tenfold.
_THREAD_SWITCH_INTERVAL_S = 0.0005


class PatientServer(wsgi.Server):
    max_request_header_size = 32 * 1024
    max_request_body_size = 2 * MAX_EXPORT_BYTES
    keep_alive_conn_limit = 200

    def process_conn(self, conn: HTTPConnection) -> None:
        # Browsers open connections ahead of need. Each would hold a thread until it spoke or timed out.
        if conn.last_used is None:
            self.put_conn(conn)
        else:
            super().process_conn(conn)

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # Phones drop off the Wi-Fi all evening, which is no news for the terminal.
        log.log(level if level > logging.WARNING else logging.DEBUG, msg, exc_info=traceback)


class Listener:
    """Serves in a background thread for the length of a `with` block."""

    def __init__(self, app: WSGIApplication, server: TableServer, address: str, port: int) -> None:
        self._table_server = server
        self._address, self._port = address, port
        self._server = PatientServer(
            (address, port),
            draining(app),
            numthreads=_THREADS,
            request_queue_size=128,
            timeout=STALL_LIMIT_S,
            shutdown_timeout=1,
        )
        self._thread = threading.Thread(target=self._server.serve, name="tablecam-server", daemon=True)

    def __enter__(self) -> Self:
        sys.setswitchinterval(_THREAD_SWITCH_INTERVAL_S)
        try:
            self._server.prepare()
        except (OSError, UnicodeError) as error:
            raise TablecamError(self._why_not(error)) from None
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # Connections inherit this, so a phone that vanished mid-stream is given up within seconds.
            self._server.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALL_LIMIT_S * 1000)
        self._table_server.listens(self._address, self._server.socket.getsockname()[1])
        self._thread.start()
        return self

    def __exit__(self, _kind: object, _error: object, _traceback: TracebackType | None) -> None:
        self._table_server.streams.close()
        self._server.stop()
        self._thread.join()

    def _why_not(self, error: Exception) -> str:
        # cheroot folds the cause into its message, as "[Errno 98]" or "[WinError 10048]".
        codes = {int(code) for code in re.findall(r"\[(?:Errno|WinError) (\d+)\]", str(error))}
        if errno.EADDRINUSE in codes:
            return (
                f"Port {self._port} is in use by another program. Close that, or choose another with --port."
            )
        if _WINDOWS_PORT_RESERVED in codes:
            return f"Windows has reserved port {self._port}. Choose another with --port."
        if errno.EACCES in codes:
            return f"This user may not listen on port {self._port}. Choose one above 1023 with --port."
        return f"Cannot listen on {self._address}. Give --host an address of this computer, or omit it."


def draining(app: WSGIApplication) -> WSGIApplication:
    """Discard a refused upload in pieces. cheroot would read what is left of it into memory at once."""

    def drained(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = app(environ, start_response)
        with suppress(OSError):
            while environ.get("CONTENT_LENGTH") and environ["wsgi.input"].read(_CHUNK_BYTES):
                pass
        return response

    return drained
