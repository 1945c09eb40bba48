"""Where frames come from: cameras, streams, videos and pictures."""

import re
from functools import partial
from pathlib import Path

from tablecam.errors import InputError
from tablecam.vision.sources.address import StreamAddress
from tablecam.vision.sources.frames import Frame, FrameSource
from tablecam.vision.sources.live import LiveSource
from tablecam.vision.sources.phone import PhoneSource, phone_name
from tablecam.vision.sources.playback import Playback
from tablecam.vision.sources.recording import Recording, open_recording
from tablecam.vision.sources.stream import connect_stream
from tablecam.vision.sources.webcam import WebcamFinder

__all__ = ["Frame", "FrameSource", "Recording", "open_recording", "open_source", "source_name"]

MAX_SPEC_CHARACTERS = 1000


def open_source(spec: str) -> FrameSource:
    """Live frames from a camera's number or name, a stream URL, a video, a picture or `phone`.

    A camera or a stream that is not there yet is no error: the source says so in its `status` and
    keeps trying. A file that cannot be played raises `InputError`.
    """
    spec = spec.strip().strip('"')
    if not spec or len(spec) > MAX_SPEC_CHARACTERS or not spec.isprintable():
        raise InputError("Give a camera's number or name, a stream URL, a video, a picture, or phone.")
    if phone_name(spec):
        return PhoneSource()
    if address := StreamAddress.parse(spec):
        return LiveSource(partial(connect_stream, address))
    if _names_a_file(spec):
        return Playback(open_recording(Path(spec).expanduser()))
    return LiveSource(WebcamFinder(spec).connect)


def source_name(spec: str) -> str:
    """What to call a source in front of players: never its password, nor its folder."""
    spec = spec.strip().strip('"')
    if address := StreamAddress.parse(spec):
        return address.host
    if _names_a_file(spec):
        return Path(spec).name
    return phone_name(spec) or (f"Camera {spec}" if spec.isdecimal() else spec)


def _names_a_file(spec: str) -> bool:
    if spec.isdecimal() or spec.startswith("/dev/"):
        return False
    looks_like_a_path = re.search(r"^[~./\\]|^[a-z]:[/\\]|\.[a-z][a-z0-9]{1,4}$", spec, re.IGNORECASE)
    try:
        return bool(looks_like_a_path) or Path(spec).is_file()
    except OSError:  # too long for a file name
        return False
