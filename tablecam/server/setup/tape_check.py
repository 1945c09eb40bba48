"""The proof of a set-up: the camera's distance between two tags, against the host's own tape."""

import math
from dataclasses import dataclass

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.server.setup.anchor_layout import TAPE_ERROR_MM, AnchorLayout
from tablecam.server.setup.length_fields import Typed, Unit, read_mm, show
from tablecam.vision.observation import TrackedTag

_TAPE_RANGE_MM = (10, 30_000)
_CURES = {
    "sides": "The anchors may not form a true rectangle: choose Any shape, and type their distances.",
    "distances": "Measure the anchors' distances again, from centre to centre.",
    "picture": "Type the check ruler's length in the printing step, or measure the anchors with the tape.",
}


class TapeReading(Model):
    between: tuple[int, int]
    length: Typed


@dataclass(frozen=True)
class TapeVerdict:
    agrees: bool
    text: str


def check_tape(
    reading: TapeReading, tags: tuple[TrackedTag, ...], layout: AnchorLayout, unit: Unit
) -> TapeVerdict:
    if reading.between[0] == reading.between[1]:
        raise InputError("Choose two different tags.")
    one, other = (_find(tag_id, tags) for tag_id in reading.between)
    tape_mm = read_mm(reading.length, unit, "Your tape", _TAPE_RANGE_MM)
    camera_mm = math.dist((one.x_mm, one.y_mm), (other.x_mm, other.y_mm))
    error_mm, gap_mm = math.hypot(one.error_mm, other.error_mm), abs(camera_mm - tape_mm)
    text = (
        f"Camera: {show(camera_mm, unit)} ± {math.ceil(error_mm)} mm. Tape: {show(tape_mm, unit)}. "
        f"That is {gap_mm:.0f} mm apart."
    )
    if gap_mm <= math.hypot(error_mm, TAPE_ERROR_MM):
        return TapeVerdict(True, f"They agree. {text}")
    return TapeVerdict(False, f"They differ. {text} Both tags must lie flat. {_CURES[layout.method]}")


def _find(tag_id: int, tags: tuple[TrackedTag, ...]) -> TrackedTag:
    for tag in tags:
        if tag.id == tag_id and tag.seen:
            return tag
    raise InputError(f"Tag {tag_id} is not in view. Uncover it, or choose another.")
