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
from tablecam.game.requests import ForbiddenError
from tablecam.rules.views import Viewer
from tablecam.server.keys import fingerprint, matches
from tablecam.server.venue import Venue

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PAGES = ("/", "/setup")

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

    def is_welcome(self, venue: Venue) -> bool:
        return self.is_host or self.join_fingerprint == fingerprint(venue.keys.join)

    def name(self, venue: Venue) -> str:
        seat = venue.seats.now.find(self.seat_id)
        return seat.name if seat else "Host" if self.is_host else "A guest" if self.seat_id else "A script"

    def viewer(self, venue: Venue) -> Viewer:
        seating, now = venue.seats.now, venue.game.now
        seat = seating.find(self.seat_id)
        # A side's name may recur in another game, where it is for someone else to choose.
        sides = frozenset(seat.sides) if seat and seat.chose_in == now.game_id else frozenset()
        return Viewer(frozenset(now.state.all_sides) if sides and seating.any_side else sides, self.is_host)


def current_venue() -> Venue:
    venue: Venue = current_app.extensions["tablecam"]
    return venue


def current_visitor() -> Visitor:
    visitor: Visitor = g.visitor
    return visitor


def current_viewer() -> Viewer:
    return current_visitor().viewer(current_venue())


def host_only(route: Callable[P, T]) -> Callable[P, T]:
    @wraps(route)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        if not current_visitor().is_host:
            raise ForbiddenError("Only the host can do that, on the computer that runs tablecam.")
        return route(*args, **kwargs)

    return guarded


def admit() -> None:
    """Runs before every request."""
    venue = current_venue()
    _refuse_other_sites(venue)
    if request.endpoint == "static":
        return
    has_host_key = matches(request.args.get("host"), venue.keys.host)
    has_join_key = matches(request.args.get("key"), venue.keys.join)
    if request.path in _PAGES and (has_host_key or has_join_key):
        _give_seat(venue, has_host_key)
    is_host = has_host_key or matches(session.get("host"), fingerprint(venue.keys.host))
    joined_with = fingerprint(venue.keys.join) if has_join_key else session.get("join", "")
    g.visitor = Visitor(is_host, session.get("seat"), joined_with)
    if not g.visitor.is_welcome(venue):
        raise NotJoinedError("Scan the QR code on the host's screen to join this table.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _give_seat(venue: Venue, as_host: bool) -> None:
    session.permanent = True
    session.setdefault("seat", secrets.token_hex(8))
    if as_host:
        session["host"] = fingerprint(venue.keys.host)
    else:
        session["join"] = fingerprint(venue.keys.join)
        venue.phone_arrived = True


def _refuse_other_sites(venue: Venue) -> None:
    if not _is_our_name(venue):
        raise ForbiddenError("Open tablecam by the address in its QR code, not by another name.")
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    opens_a_page = request.method == "GET" and request.path in _PAGES
    own_origin = f"http://{request.host}"
    if request.headers.get("Origin", own_origin) != own_origin or (is_foreign and not opens_a_page):
        raise ForbiddenError("That request came from another web site, so it was ignored.")


def _is_our_name(venue: Venue) -> bool:
    """A site can point its own name at this machine, so only addresses and our own names pass."""
    machine = socket.gethostname().lower().removesuffix(".local")
    try:
        name = urlsplit(f"//{request.host}").hostname or ""
        return name in ("localhost", machine, f"{machine}.local", venue.listening_on.lower()) or bool(
            ip_address(name)
        )
    except ValueError:
        return False
