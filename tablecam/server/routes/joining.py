"""Getting phones to the table: the address in the QR code, and a code for the Wi-Fi itself."""

import re

from flask import Blueprint, Response
from pydantic import Field

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.server.access import current_server, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.network import qr_svg
from tablecam.server.setup.parts import current_camera_setup

blueprint = Blueprint("joining", __name__, url_prefix="/ui/setup")
blueprint.before_request(host_only(lambda: None))


class _Address(Model):
    ip: str


class WiFi(Model):
    name: str = Field(min_length=1, max_length=32)
    password: str = Field("", max_length=64)

    def as_code(self) -> str:
        """The text that phones' cameras take as an offer to join a network."""
        name, password = (re.sub(r'([\\;,:"])', r"\\\1", text) for text in (self.name, self.password))
        return f"WIFI:T:WPA;S:{name};P:{password};;" if password else f"WIFI:T:nopass;S:{name};;"


@blueprint.get("/joining")
def joining() -> Response:
    server = current_server()
    now = server.match.now
    seats = server.seats.now.seats_in(now.game_id)
    return json_response(
        {
            "game": now.state.name or now.rules.title,
            "url": server.join_url,
            "address": server.join_address.ip,
            "addresses": server.join_address.candidates(),
            "port": server.port,
            "phone_arrived": server.phone_arrived,
            "players": [{"name": seat.name, "sides": seat.sides_in(now.game_id)} for seat in seats],
        }
    )


@blueprint.post("/address")
def choose_address() -> Response:
    server, ip = current_server(), body_as(_Address).ip
    if ip not in [address.ip for address in server.join_address.candidates()]:
        raise InputError("This computer no longer has that address. Choose another.")
    current_camera_setup().remember_address(ip)
    server.join_address.chosen_by_host = ip
    server.streams.announce()
    return joining()


@blueprint.post("/wifi")
def wifi_code() -> Response:
    return json_response({"svg": qr_svg(body_as(WiFi).as_code()).decode()})
