"""The proof of a set-up: the camera's distance between two tags, against the host's own tape."""

import math
from dataclasses import dataclass

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.server.setup.anchor_layout import TAPE_ERROR_MM
from tablecam.server.setup.camera_setup import CameraSetup
from tablecam.server.setup.length_fields import Typed, check_unit, read_mm, show
from tablecam.server.setup.settings import AnchorTape
from tablecam.server.setup.surveyor import Surveyor
from tablecam.vision.observation import TrackedTag

_TAPE_RANGE_MM = (10, 30_000)
_MOST_CORRECTION = 0.12  # Fitting a page to the paper takes off up to a tenth. More is a slip of the tape.
_CURES = {
    "sides": "The anchors may not form a true rectangle: choose Any shape, and type their distances.",
    "distances": "Measure the anchors' distances again, from centre to centre.",
    "picture": "Measure between two anchors, from centre to centre, or type the check ruler's length.",
}


class TapeReading(Model):
    between: tuple[int, int]
    length: Typed


@dataclass(frozen=True)
class TapeVerdict:
    agrees: bool
    text: str
    has_corrected: bool = False


def check_tape(reading: TapeReading, setup: CameraSetup, surveyor: Surveyor) -> TapeVerdict:
    """Between anchors that were placed from pictures, the tape knows better, and corrects them."""
    if reading.between[0] == reading.between[1]:
        raise InputError("Choose two different tags.")
    table_view, unit = setup.tracking.table_view, setup.settings.unit
    one, other = (_find(tag_id, table_view.tags) for tag_id in reading.between)
    camera_mm = math.dist((one.x_mm, one.y_mm), (other.x_mm, other.y_mm))
    check_unit([(reading.length, camera_mm)], unit)
    tape_mm = read_mm(reading.length, unit, "Your tape", _TAPE_RANGE_MM)
    error_mm, gap_mm = math.hypot(one.error_mm, other.error_mm), abs(camera_mm - tape_mm)
    agrees = gap_mm <= math.hypot(error_mm, TAPE_ERROR_MM)
    figures = (
        f"Camera: {show(camera_mm, unit)} ± {math.ceil(error_mm)} mm. Tape: {show(tape_mm, unit)}. "
        f"That is {gap_mm:.0f} mm apart."
    )
    is_between_anchors = set(reading.between) <= set(table_view.anchors_seen)
    if setup.has_surveyed_table and is_between_anchors and gap_mm <= _MOST_CORRECTION * camera_mm:
        surveyor.correct_scale(AnchorTape(between=reading.between, length_mm=tape_mm))
        outcome = "They agree." if agrees else f"Corrected: the print is {setup.print_scale:.1%} of its size."
        return TapeVerdict(True, f"{outcome} {figures} The scale now follows your tape.", has_corrected=True)
    if agrees:
        return TapeVerdict(True, f"They agree. {figures}")
    return TapeVerdict(
        False, f"They differ. {figures} Both tags must lie flat. {_CURES[setup.settings.layout.method]}"
    )


def _find(tag_id: int, tags: tuple[TrackedTag, ...]) -> TrackedTag:
    for tag in tags:
        if tag.id == tag_id and tag.seen:
            return tag
    raise InputError(f"Tag {tag_id} is not in view. Uncover it, or choose another.")
