"""What a page is told of the people at the table, and of the server itself."""

from dataclasses import dataclass

from tablecam.play.match import Snapshot
from tablecam.server.access import Visitor
from tablecam.server.computer.evenness import EvennessView
from tablecam.server.computer.opponent import OpponentView
from tablecam.server.keys import fingerprint
from tablecam.server.screens.projection import ProjectorView
from tablecam.server.seat_changes import answerable_sides, former_seats
from tablecam.server.table_server import SharedMeasurement, TableServer


@dataclass(frozen=True)
class SeatView:
    id: str
    name: str
    sides: tuple[str, ...]


@dataclass(frozen=True)
class SeatQuestion:
    """Someone asks for sides that this device may give."""

    seat: str
    name: str
    sides: tuple[str, ...]
    is_returning: bool


@dataclass(frozen=True)
class RoomView:
    """Who is at the table, as one device may know it."""

    is_host: bool
    name: str | None
    sides: tuple[str, ...]
    """Those that this device acts for."""
    my_seat: SeatView | None
    """None until it has chosen to play or to watch this game."""
    waiting_for: tuple[str, ...]
    """The sides that it has asked for, and that nobody has agreed to yet."""
    questions: tuple[SeatQuestion, ...]
    seats: tuple[SeatView, ...]
    reserved_sides: tuple[str, ...]
    any_side: bool
    is_demo: bool
    join_url: str | None
    join_version: str
    notice: str
    offers_a_copy: bool
    showing: SharedMeasurement | None
    screens: int
    """The TVs and projectors that are on."""
    projector: ProjectorView | None
    opponent: OpponentView
    evenness: EvennessView | None


def room_view(server: TableServer, now: Snapshot, visitor: Visitor) -> RoomView:
    seating, requests, viewer = server.seats.now, server.seats.requests, visitor.viewer(server, now)
    seats = [
        SeatView(seat.id, seat.name, seat.sides_in(now.game_id)) for seat in seating.seats_in(now.game_id)
    ]
    questions = [
        SeatQuestion(seat.id, seat.name, sides, is_returning=bool(former_seats(server, seat, request)))
        for seat_id, request in requests.items()
        if (seat := seating.find(seat_id)) and (sides := answerable_sides(request, viewer))
    ]
    mine, my_request = seating.find(visitor.seat_id), requests.get(visitor.seat_id or "")
    return RoomView(
        is_host=visitor.is_host,
        name=mine.name if mine else None,
        sides=tuple(sorted(viewer.sides)),
        my_seat=next((seat for seat in seats if seat.id == visitor.seat_id), None),
        waiting_for=my_request.awaited if my_request else (),
        questions=tuple(questions),
        seats=tuple(seats),
        reserved_sides=now.rules.reserved_sides(now.state),
        any_side=seating.allows_any_side(now.game_id),
        is_demo=server.demo_table is not None,
        join_url=server.join_url if visitor.is_host else None,
        join_version=fingerprint(server.join_url),
        notice=server.notice if visitor.is_host else "",
        offers_a_copy=server.offers_a_copy and visitor.is_host,
        showing=server.shared_measurement,
        screens=server.audience.screens,
        projector=server.projection.view,
        opponent=server.opponent.view,
        evenness=evenness if (evenness := server.evenness.view) and evenness.game_id == now.game_id else None,
    )
