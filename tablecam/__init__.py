"""A webcam referee for wargames played with LEGO on a real table."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from tablecam.errors import TablecamError

if TYPE_CHECKING:
    from tablecam.vision.table import Table
    from tablecam.vision.tracker import Tracker

__all__ = ["Table", "TablecamError", "Tracker"]

# Windows opens webcams slowly unless this is set before OpenCV loads.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

_LAZY_HOMES = {"Table": "tablecam.vision.table", "Tracker": "tablecam.vision.tracker"}


def __getattr__(name: str) -> object:
    """Load the vision code on first use, so that asking the rules never loads OpenCV."""
    if name in _LAZY_HOMES:
        return getattr(import_module(_LAZY_HOMES[name]), name)
    raise AttributeError(f"module 'tablecam' has no attribute {name!r}")
