"""The phone cameras' keys and addresses, and their HTTPS server, which starts when the first is wanted."""

import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tablecam.errors import InputError
from tablecam.server import network
from tablecam.server.keys import matches
from tablecam.server.phone_camera.app import Feedback, Phone, create_camera_app
from tablecam.server.setup.viewfinder import Viewfinder
from tablecam.server.table_server import TableServer
from tablecam.vision.sources.phone import PhoneSource

if TYPE_CHECKING:
    from tablecam.server.phone_camera.tls import TlsListener


@dataclass(frozen=True)
class PhoneLinks:
    camera_url: str
    guide_url: str
    """A page on plain HTTP that explains the browser's warning, and then leads to `camera_url`."""


class PhoneGateway:
    def __init__(self, server: TableServer, viewfinder: Viewfinder, web_folder: Path) -> None:
        self._server, self._viewfinder, self._web_folder = server, viewfinder, web_folder
        self._listener: TlsListener | None = None
        self._starting = threading.Lock()

    @property
    def names(self) -> list[str]:
        """Of the cameras in use that are phones."""
        return [
            name for name, source in self._server.tracking.sources.items() if isinstance(source, PhoneSource)
        ]

    def links(self, name: str) -> PhoneLinks:
        if name not in self.names:
            raise InputError(f"There is no phone camera called {name!r:.40}.")
        server, port = self._server, self._port()
        with server.changing:
            if name not in server.keys.cameras:
                server.replace_keys(server.keys.with_new_camera_key(name))
            key, ip = server.keys.cameras[name], server.join_address.ip
        # After a # the key stays in the phone, and so never crosses the network unencrypted.
        return PhoneLinks(
            camera_url=f"{network.base_url(ip, port, 'https')}?camera={key}",
            guide_url=f"{network.base_url(ip, server.port)}web/camera/guide.html#{port}/{key}",
        )

    def revoke(self, name: str) -> None:
        """Shut out whichever phone has this camera's key. A new one is made when it is next shown."""
        with self._server.changing:
            if name in self._server.keys.cameras:
                self._server.replace_keys(self._server.keys.without_camera_key(name))

    def _port(self) -> int:
        # Only now, as most evenings have no phone camera, and cryptography loads slowly.
        from tablecam.server.phone_camera.certificate import ensure_certificate
        from tablecam.server.phone_camera.tls import TlsListener

        server = self._server
        with self._starting:
            if self._listener is None:
                certificate = server.folder / "camera-certificate.pem"
                ensure_certificate(certificate, [address.ip for address in server.join_address.candidates()])
                app = create_camera_app(self._web_folder, self._phone_with_key)
                wanted_port = server.port + 1 if server.port else 0
                self._listener = TlsListener(app, server.join_address.listening_on, wanted_port, certificate)
                server.closing.callback(self._listener.close)
            return self._listener.port

    def _phone_with_key(self, offered: str) -> Phone | None:
        for name, key in self._server.keys.cameras.items():
            source = self._server.tracking.sources.get(name)
            if matches(offered, key) and isinstance(source, PhoneSource):
                return Phone(source, partial(self._feedback, name))
        return None

    def _feedback(self, name: str) -> Feedback:
        tracking = self._server.tracking
        frame, view = tracking.frames.get(name), tracking.table_view.camera_named(name)
        return {
            "name": name,
            "size": frame.size_px if frame else None,
            "anchor_ids": self._viewfinder.anchor_ids,
            "outlines": [outline.as_json() for outline in self._viewfinder.outlines(name)],
            "is_placed": bool(view and view.is_working),
            "problem": view.problem if view else "",
        }
