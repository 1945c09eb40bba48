"""Cameras that send JPEGs over HTTP: as an MJPEG stream, or one snapshot at a time.

FFmpeg would decode every frame, squeeze each to the size of the first, and paint over what is torn.
"""

import re
import ssl
import time
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from ipaddress import ip_address
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

from tablecam.errors import InputError
from tablecam.vision.pictures import decode_picture
from tablecam.vision.sources.address import StreamAddress
from tablecam.vision.sources.frames import Frame
from tablecam.vision.sources.jpeg import MAX_FRAME_BYTES
from tablecam.vision.sources.live import Connection

_PATIENCE_S = 5.0
_READ_BYTES = 256 * 1024
_PART_HEADER_BYTES = 1024
_SNAPSHOT_INTERVAL_S = 0.2
_JPEG_START = b"\xff\xd8\xff"
_CONTENT_LENGTH = re.compile(rb"content-length:\s*(\d{1,9})", re.IGNORECASE)
_NETWORK_ERRORS = (OSError, HTTPException)


def connect_http(address: StreamAddress) -> Connection | None:
    """None if the address gives some other kind of video, which FFmpeg may know."""
    opener = _opener(address)
    try:
        response = opener.open(address.url, timeout=_PATIENCE_S)
    except HTTPError as refusal:
        with refusal:
            raise _why_refused(refusal.code, address) from None
    except URLError as error:
        raise _why_unreachable(error.reason, address) from None
    except (*_NETWORK_ERRORS, ValueError):  # Some cameras speak HTTP badly, and FFmpeg is lenient.
        return None
    kind, boundary = response.headers.get_content_type(), response.headers.get_boundary("").strip("-")
    if kind.startswith("multipart/"):
        return Connection(_MjpegFeed(response, boundary.encode()), address.host, "MJPG")
    with response:
        if kind.startswith("image/"):
            return Connection(_SnapshotFeed(opener, address.url), address.host, "", repeats_frames=True)
        if kind == "text/html":
            raise InputError(
                f"{address.host} sends a web page, not video. Use the address of the video itself, which "
                "often ends in /video, and close other programs that show it."
            )
    return None


def no_video(address: StreamAddress) -> InputError:
    return InputError(
        f"No video comes from {address.host}. Check the address and any password, and that the camera's "
        "app is running on the same network."
    )


class _JpegFeed:
    _content = b""

    def decode(self, time_s: float) -> Frame | None:
        with suppress(InputError):
            if self._content.startswith(_JPEG_START):
                return Frame.from_jpeg(self._content, time_s)
            return Frame(decode_picture(self._content, "The frame"), time_s)
        return None


class _MjpegFeed(_JpegFeed):
    """Cuts a multipart stream into its pictures. The parsers of forms and mail wait for a stream's end."""

    def __init__(self, response: HTTPResponse, boundary: bytes) -> None:
        self._response = response
        # Apps disagree about the dashes before a boundary, and some name none.
        self._delimiter = b"--" + boundary if boundary else b"\r\n--"
        self._unread = bytearray()
        self._searched = 0
        """How much of `_unread` is known to hold no delimiter."""

    def grab(self) -> bool:
        with suppress(*_NETWORK_ERRORS):
            while not (part := self._take_part()):
                received = self._response.read1(_READ_BYTES)
                if not received or len(self._unread) > MAX_FRAME_BYTES:
                    return False
                self._unread += received
            self._content = part
            return True
        return False

    def release(self) -> None:
        self._response.close()

    def _take_part(self) -> bytes:
        """The next picture, once it has come whole: up to its stated length, or else to the next boundary."""
        unread = self._unread
        if not (blank_line := re.search(rb"\S\r?\n\r?\n", unread[:_PART_HEADER_BYTES])):
            if len(unread) > _PART_HEADER_BYTES:  # The rest of a part that was longer than it said.
                self._drop_to_next_delimiter()
            return b""
        start = blank_line.end()
        stated = _CONTENT_LENGTH.search(unread, 0, start)
        stated_end = start + int(stated[1]) if stated else MAX_FRAME_BYTES + 1
        end = unread.find(self._delimiter, max(start, self._searched), stated_end + len(self._delimiter))
        if end < 0 and len(unread) < stated_end:
            self._searched = len(unread) - len(self._delimiter)
            return b""
        end = stated_end if end < 0 else end
        part, self._searched = bytes(unread[start:end]), 0
        del unread[:end]
        return part.rstrip(b"-")

    def _drop_to_next_delimiter(self) -> None:
        found = self._unread.find(self._delimiter, 1)
        del self._unread[: found if found > 0 else -len(self._delimiter)]


class _SnapshotFeed(_JpegFeed):
    def __init__(self, opener: request.OpenerDirector, url: str) -> None:
        self._opener, self._url = opener, url
        self._due_s = 0.0

    def grab(self) -> bool:
        time.sleep(max(0.0, self._due_s - time.monotonic()))
        self._due_s = time.monotonic() + _SNAPSHOT_INTERVAL_S
        with suppress(*_NETWORK_ERRORS), self._opener.open(self._url, timeout=_PATIENCE_S) as response:
            self._content = response.read(MAX_FRAME_BYTES)
            return True
        return False

    def release(self) -> None:
        pass


def _opener(address: StreamAddress) -> request.OpenerDirector:
    tls = ssl.create_default_context()
    if _is_local(urlsplit(address.url).hostname or ""):
        # No authority vouches for a local address, so such a camera can only sign its own certificate.
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    # A camera is on the local network, where the system's proxy cannot reach it.
    handlers: list[request.BaseHandler] = [request.ProxyHandler({}), request.HTTPSHandler(context=tls)]
    if address.user or address.password:
        logins = request.HTTPPasswordMgrWithPriorAuth()
        origin = f"{address.scheme}://{address.host}/"
        # Some apps refuse a request without a login outright, and do not ask for one.
        logins.add_password(None, origin, address.user, address.password, is_authenticated=True)
        handlers += [request.HTTPDigestAuthHandler(logins), request.HTTPBasicAuthHandler(logins)]
    return request.build_opener(*handlers)


def _is_local(hostname: str) -> bool:
    try:
        return ip_address(hostname).is_private
    except ValueError:
        return "." not in hostname or hostname.endswith(".local")


def _why_refused(status: int, address: StreamAddress) -> InputError:
    if status not in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return InputError(
            f"{address.host} has no video at that address (HTTP {status}). Its app shows the right one, "
            "which often ends in /video."
        )
    if address.user or address.password:
        return InputError(f"{address.host} refuses that name or password. Check them in the camera's app.")
    return InputError(
        f"{address.host} asks for a password. Put it in the address, as in "
        f"{address.scheme}://name:password@{address.host}/video."
    )


def _why_unreachable(reason: object, address: StreamAddress) -> InputError:
    if isinstance(reason, ssl.SSLCertVerificationError):
        return InputError(
            f"The certificate of {address.host} is not trusted. Use the camera's local address, or http://."
        )
    if isinstance(reason, ssl.SSLError):
        return InputError(f"{address.host} does not speak HTTPS. Start the address with http://.")
    return no_video(address)
