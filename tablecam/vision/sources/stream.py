"""Network cameras, and phones that act as one."""

import re
from urllib.parse import urlsplit

import cv2

from tablecam.errors import InputError
from tablecam.vision.sources.capture import codec_of, open_capture
from tablecam.vision.sources.live import Connection

_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "udp", "tcp", "srt")
_TIMEOUTS = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 8000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 5000)


def is_stream_url(spec: str) -> bool:
    """Whether `spec` is meant as a URL. One that can never work raises `InputError`."""
    if not re.match(r"[a-z][a-z0-9+]+://|\d+(\.\d+){3}($|[:/])", spec, re.IGNORECASE):
        return False
    try:
        url = urlsplit(spec)
        usable = url.scheme in _SCHEMES and bool(url.hostname) and url.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError(
            "That is not a stream's address. It should start with http:// or rtsp://, "
            "as in http://192.168.1.20:8080/video."
        )
    return True


def connect_stream(url: str) -> Connection:
    scheme, rest = url.split("://", 1)
    # Players see the name, so it leaves out the password and the path, which may hold a token.
    name = urlsplit(url).netloc.rpartition("@")[2]
    capture = open_capture(f"{scheme.lower()}://{rest}", cv2.CAP_FFMPEG, _TIMEOUTS)
    if not capture.isOpened():
        raise InputError(
            f"No video comes from {name}. Check the address, and that the camera's app is running "
            "on the same network."
        )
    codec = codec_of(capture)
    return Connection(capture, name, codec, repeats_frames=codec != "MJPG")
