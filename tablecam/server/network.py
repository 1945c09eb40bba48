"""The addresses at which phones may reach this machine, and QR codes for them."""

import io
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address, ip_network

import ifaddr
import psutil
import qrcode
from qrcode.image.svg import SvgPathFillImage

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = ("0.0.0.0", "::")

_LOOK_AGAIN_AFTER_S = 2.0
# Home routers and Android hotspots, then larger networks, then iPhone hotspots.
_LIKELY_FIRST = [ip_network("192.168.0.0/16"), ip_network("10.0.0.0/8"), ip_network("172.16.0.0/12")]
# Adapters that lead to a virtual machine or a VPN, by their short names on Linux and macOS and their
# descriptions on Windows. A hotspot that the laptop shares is among them, and wins when it is alone.
_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge|veth|virbr|lx[cd]br|podman|vmnet|vnic|vbox|u?tun|tap|wg|ppp|ipsec|zt|feth|gpd|cscotun)"
    r"|virtual|vmware|hyper-v|vpn|tunnel|wintun|wireguard|tailscale|zerotier|hamachi|anyconnect|pangp|bluetooth",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    ip: str
    adapter: str


def local_addresses() -> list[Address]:
    """This machine's live IPv4 addresses, the likeliest for phones first. Nothing is sent to find them."""
    # Windows keeps the address of an unplugged adapter. psutil knows which are up, and ifaddr what they are.
    adapters_up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    live_ips = {
        ip.address for name, ips in psutil.net_if_addrs().items() if name in adapters_up for ip in ips
    }
    found = [
        Address(ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.ip in live_ips and isinstance(ip.ip, str)
    ]
    return sorted(found, key=_unlikeliness)


class JoinAddress:
    """The address in the QR code. It follows the laptop from one network to the next."""

    def __init__(self) -> None:
        self.listening_on = LOOPBACK
        self.chosen_by_host = ""
        self.reached_by_a_phone = ""
        self._lock = threading.Lock()
        self._found: list[Address] = []
        self._looked_s = float("-inf")

    def candidates(self) -> list[Address]:
        """Those that the code may carry, the likeliest first."""
        if self.listening_on not in EVERY_ADDRESS:
            return [Address(self.listening_on, "given with --host")]
        with self._lock:
            if time.monotonic() >= self._looked_s + _LOOK_AGAIN_AFTER_S:
                with suppress(OSError):  # An adapter can vanish while it is being listed.
                    self._found = local_addresses()
                self._looked_s = time.monotonic()
            return self._found or [Address(LOOPBACK, "this computer only")]

    @property
    def ip(self) -> str:
        live = [address.ip for address in self.candidates()]
        return next((ip for ip in (self.chosen_by_host, self.reached_by_a_phone) if ip in live), live[0])


def base_url(address: str, port: int, scheme: str = "http") -> str:
    return f"{scheme}://[{address}]:{port}/" if ":" in address else f"{scheme}://{address}:{port}/"


def qr_svg(text: str) -> bytes:
    svg = io.BytesIO()
    qrcode.make(text, image_factory=SvgPathFillImage, border=3).save(svg)
    return svg.getvalue()


def qr_text(text: str) -> str:
    """The code in block characters, light on dark, for a terminal."""
    code = qrcode.QRCode(border=2, error_correction=qrcode.ERROR_CORRECT_L)
    code.add_data(text)
    drawing = io.StringIO()
    code.print_ascii(drawing, invert=True)
    return drawing.getvalue()


def _unlikeliness(address: Address) -> tuple[bool, bool, bool, int]:
    ip = ip_address(address.ip)
    is_virtual = bool(_VIRTUAL_ADAPTER.search(address.adapter))
    rank = next((rank for rank, network in enumerate(_LIKELY_FIRST) if ip in network), len(_LIKELY_FIRST))
    return ip.is_loopback, ip.is_link_local, is_virtual, rank
