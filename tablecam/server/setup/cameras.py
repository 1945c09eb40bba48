"""The cameras in use: what each was asked for as, and the name that players know it by."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from tablecam.errors import InputError
from tablecam.vision.sources import FrameSource, open_source, source_name
from tablecam.vision.sources.phone import phone_name

MOST_CAMERAS = 8


class OpenCamera(NamedTuple):
    name: str
    spec: str
    """As for `--source`. It may hold a password."""
    source: FrameSource


def open_camera(spec: str, others: Sequence[OpenCamera]) -> OpenCamera:
    """One more camera. Its source does nothing until it is watched, so it can simply be dropped."""
    spec, taken = spec.strip(), {camera.name for camera in others}
    if len(others) >= MOST_CAMERAS:
        raise InputError(f"tablecam takes up to {MOST_CAMERAS} cameras. Remove one first.")
    if phone_name(spec) in taken:
        specs = (f"phone {number}" for number in count(2))
        spec = next(spec for spec in specs if phone_name(spec) not in taken)
    source, name = open_source(spec), source_name(spec)
    if any(camera.spec == spec for camera in others):
        raise InputError(f"{name} is in use already. Give each camera once.")
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return OpenCamera(next(name for name in names if name not in taken), spec, source)
