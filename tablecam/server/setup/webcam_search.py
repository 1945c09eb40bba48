"""Guessing which webcams are meant for the table, so that the host need not choose."""

import re

from tablecam.printing.ids import CORNER_IDS
from tablecam.vision.detection import detect_tags
from tablecam.vision.sources.webcam import Webcam, list_webcams, snapshot
from tablecam.vision.table import DEFAULT_DICTIONARY

# What makers call the camera in a laptop's lid, which faces the host, and cameras that are only software.
_FACES_THE_HOST = re.compile(
    r"integrated|built-?in|internal|facetime|macbook|imac|truevision|wide vision|easycamera|surface"
    r"|user.facing|front|\bIR\b|virtual|desk view|iphone",
    re.IGNORECASE,
)


def table_webcams() -> list[Webcam]:
    """Those that see an anchor. Failing that, the newest that was plugged in, if any was."""
    webcams = list_webcams()
    plugged_in = [webcam for webcam in webcams if not _FACES_THE_HOST.search(webcam.name)]
    if len(webcams) == len(plugged_in) == 1:
        return plugged_in
    return list(filter(_sees_an_anchor, webcams)) or plugged_in[-1:]


def _sees_an_anchor(webcam: Webcam) -> bool:
    bgr = snapshot(webcam)
    return bgr is not None and any(tag.id in CORNER_IDS for tag in detect_tags(bgr, DEFAULT_DICTIONARY))
