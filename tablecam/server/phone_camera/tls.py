"""cheroot over TLS, in such a way that no client can hold up another."""

import logging
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from cheroot.ssl.builtin import BuiltinSSLAdapter

from tablecam.errors import TablecamError
from tablecam.server.listener import STALL_LIMIT_S, PatientServer, draining
from tablecam.vision.sources.jpeg import MAX_FRAME_BYTES

_THREADS = 16
_HIGHEST_PORT = 65535


class _LazyHandshake(BuiltinSSLAdapter):
    """cheroot shakes hands on the one thread that accepts, where a silent client would stall all others."""

    def wrap(self, sock: socket.socket) -> tuple[socket.socket, dict[str, Any]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class _Server(PatientServer):
    # cheroot answers a longer request with 413 straight from its header, and hangs up.
    max_request_body_size = MAX_FRAME_BYTES

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # Every phone breaks off a handshake or two before it has accepted the certificate.
        is_hang_up = isinstance(sys.exception(), OSError)
        super().error_log(msg, logging.DEBUG if is_hang_up else level, traceback)


class TlsListener:
    """Serves in a background thread until it is closed."""

    def __init__(self, app: WSGIApplication, address: str, wanted_port: int, certificate: Path) -> None:
        """It takes any free port if the wanted one is not."""
        for port in (wanted_port if wanted_port <= _HIGHEST_PORT else 0, 0):
            self._server = _Server(
                (address, port), draining(app), numthreads=_THREADS, timeout=STALL_LIMIT_S, shutdown_timeout=1
            )
            self._server.ssl_adapter = _LazyHandshake(str(certificate), str(certificate))
            with suppress(OSError):
                self._server.prepare()
                break
        else:
            raise TablecamError(f"Cannot listen for phone cameras on {address}. Start tablecam again.")
        self.port: int = self._server.socket.getsockname()[1]
        self._thread = threading.Thread(target=self._server.serve, name="tablecam-phones", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.stop()
        self._thread.join()
