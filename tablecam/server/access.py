"""Who is asking, and whether they may. Every route is closed unless it is listed here as open."""

import secrets
import socket
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from ipaddress import ip_address
from typing import ParamSpec, TypeVar
from urllib.parse import urlsplit

from flask import Response, current_app, g, request, session

from tablecam.errors import TablecamError
from tablecam.play.match import Snapshot
from tablecam.play.requests import ForbiddenError, require_rights
from tablecam.rules.views import Viewer
from tablecam.server.keys import fingerprint, matches
from tablecam.server.network import LOOPBACK
from tablecam.server.screens.codes import ScreenKind
from tablecam.server.seat_changes import HOST_NAME
from tablecam.server.table_server import TableServer

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PAGES = ("/", "/setup")
_SCREEN_PAGES: dict[str, ScreenKind] = {"/screen": "screen", "/projector": "projector"}
_SHORT_ADDRESS = "screens.by_code"
# All that a screen's own cookie opens.
_FOR_SCREENS = ("/ui/screen/events", "/ui/projector/events", "/ui/picture.jpg", *_SCREEN_PAGES)

P = ParamSpec("P")
T = TypeVar("T")


class NotJoinedError(TablecamError):
    """The request has neither a key nor a seat."""


@dataclass(frozen=True)
class Visitor:
    is_host: bool
    seat_id: str | None
    """None for a script, which has a key but no cookie."""
    join_fingerprint: str
    screen_fingerprint: str = ""

    def is_welcome(self, server: TableServer) -> bool:
        return self.is_host or self.join_fingerprint == fingerprint(server.keys.join)

    def may_watch(self, server: TableServer) -> bool:
        """A screen has no seat, and may only look."""
        return self.is_welcome(server) or self.screen_fingerprint == fingerprint(server.keys.join)

    def name(self, server: TableServer) -> str:
        seat = server.seats.now.find(self.seat_id)
        if seat:
            return seat.name
        if self.is_host:
            return HOST_NAME
        return "A guest" if self.seat_id else "A script"

    def viewer(self, server: TableServer, now: Snapshot) -> Viewer:
        seating = server.seats.now
        seat = seating.find(self.seat_id)
        sides = seat.sides_in(now.game_id) if seat else ()
        if sides and seating.allows_any_side(now.game_id):
            sides = now.state.all_sides
        return Viewer(frozenset(sides), self.is_host)


def current_server() -> TableServer:
    server: TableServer = current_app.extensions["tablecam"]
    return server


def current_visitor() -> Visitor:
    visitor: Visitor = g.visitor
    return visitor


def current_viewer() -> Viewer:
    server = current_server()
    return current_visitor().viewer(server, server.match.now)


def host_only(route: Callable[P, T]) -> Callable[P, T]:
    @wraps(route)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        if not current_visitor().is_host:
            raise ForbiddenError("Only the host can do that, on the computer that runs tablecam.")
        return route(*args, **kwargs)

    return guarded


def players_only(route: Callable[P, T]) -> Callable[P, T]:
    @wraps(route)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        require_rights(current_viewer(), "")  # The neutral side is open to whoever holds any side.
        return route(*args, **kwargs)

    return guarded


def admit() -> None:
    """Runs before every request."""
    server = current_server()
    _refuse_other_sites(server)
    if request.endpoint == "static":
        return
    has_host_key = matches(request.args.get("host"), server.keys.host)
    has_join_key = matches(request.args.get("key"), server.keys.join)
    if request.path in _PAGES and (has_host_key or has_join_key):
        _give_seat(server, has_host_key)
    is_host = has_host_key or matches(session.get("host"), fingerprint(server.keys.host))
    joined_with = fingerprint(server.keys.join) if has_join_key else session.get("join", "")
    kind = _SCREEN_PAGES.get(request.path)
    if kind and (has_host_key or (has_join_key and kind == "screen")):
        let_in_as(kind)
    visitor = g.visitor = Visitor(is_host, session.get("seat"), joined_with, session.get("screen", ""))
    is_let_in = visitor.may_watch if request.path.startswith(_FOR_SCREENS) else visitor.is_welcome
    if not (is_let_in(server) or request.endpoint == _SHORT_ADDRESS):
        raise NotJoinedError("Scan the QR code on the host's screen to join this table.")


def let_in_as(kind: ScreenKind) -> None:
    session["screen"] = session[kind] = fingerprint(current_server().keys.join)


def add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _give_seat(server: TableServer, as_host: bool) -> None:
    session.modified = True  # Each scan renews the cookie.
    session.setdefault("seat", secrets.token_hex(8))
    if as_host:
        session["host"] = fingerprint(server.keys.host)
    else:
        session["join"] = fingerprint(server.keys.join)
        server.phone_arrived = True
        if request.remote_addr not in (LOOPBACK, _host_name()):
            server.join_address.reached_by_a_phone = _host_name()


def _refuse_other_sites(server: TableServer) -> None:
    if not _is_our_name(server):
        raise ForbiddenError("Open tablecam by the address in its QR code, not by another name.")
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    is_a_page = request.path in (*_PAGES, *_SCREEN_PAGES) or request.endpoint == _SHORT_ADDRESS
    opens_a_page = request.method == "GET" and is_a_page
    own_origin = f"http://{request.host}"
    if request.headers.get("Origin", own_origin) != own_origin or (is_foreign and not opens_a_page):
        raise ForbiddenError("That request came from another web site, so it was ignored.")


def _is_our_name(server: TableServer) -> bool:
    """A site can point its own name at this machine, so only addresses and our own names pass."""
    machine = socket.gethostname().lower().removesuffix(".local")
    own_names = ("localhost", machine, f"{machine}.local", server.join_address.listening_on.lower())
    try:
        return _host_name() in own_names or bool(ip_address(_host_name()))
    except ValueError:
        return False


def _host_name() -> str:
    """The name or address by which this request reached us."""
    return urlsplit(f"//{request.host}").hostname or ""
