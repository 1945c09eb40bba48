"""The addresses at which phones may reach this machine, and QR codes for them."""

import io
from dataclasses import dataclass
from ipaddress import ip_address, ip_network

import ifaddr
import qrcode
from qrcode.image.svg import SvgPathFillImage

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = ("0.0.0.0", "::")

_LIKELY_FIRST = [ip_network("192.168.0.0/16"), ip_network("10.0.0.0/8"), ip_network("172.16.0.0/12")]
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "hyper-v")
_TUNNELS = ("tun", "tap", "wg", "vpn", "tailscale", "zerotier")


@dataclass(frozen=True)
class Address:
    ip: str
    adapter: str


def local_addresses() -> list[Address]:
    """This machine's IPv4 addresses, the likeliest for phones first. Nothing is sent to find them."""
    found = [
        Address(ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return sorted(found, key=_unlikeliness) or [Address(LOOPBACK, "this computer only")]


def base_url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"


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
    is_virtual = any(word in address.adapter.lower() for word in (*_VIRTUAL_ADAPTERS, *_TUNNELS))
    rank = next((rank for rank, network in enumerate(_LIKELY_FIRST) if ip in network), len(_LIKELY_FIRST))
    return ip.is_loopback, ip.is_link_local, is_virtual, rank
