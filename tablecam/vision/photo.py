"""A single photo from any camera, perhaps of only part of the table."""

from collections.abc import Iterable
from dataclasses import replace

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import Picture
from tablecam.vision.detection import Detector
from tablecam.vision.lens import Lens
from tablecam.vision.observation import Observation, TrackedTag
from tablecam.vision.solving.evidence import View, evidence_of, lie_in_a_line
from tablecam.vision.table import Table
from tablecam.vision.tracking.tracked_table import TrackedTable

_NAME = "photo"


def view_of(bgr: Picture, table: Table, lens: Lens | None = None) -> View:
    """Search a picture for tags, which is the slow part of measuring it."""
    detector, tags = Detector(table.dictionary, table.ids).survey(bgr)
    return View(
        (bgr.shape[1], bgr.shape[0]), list(evidence_of(tags, table).values()), lens, detector.mirrored
    )


def locate_photo(photo: Picture | View, table: Table, known: Iterable[TrackedTag] = ()) -> Observation:
    """The tags in a photo, placed by three anchors, or else by anchors and unmoved `known` stands.

    The table's lens and camera height are the webcam's: the lens counts only for a photo of its exact size.
    With too little to go by, the result has no camera, and a warning says why.
    """
    view = photo.as_listed_in(table) if isinstance(photo, View) else view_of(photo, table)
    if table.lens and (table.lens.width, table.lens.height) == view.size:
        view = replace(view, lens=view.lens or table.lens)
    anchors = {tag.id: tag for tag in view.tags if tag.is_anchor}
    # What is missing from a close photo is out of view, not too small.
    tracked = TrackedTable(table.but(tags=tuple(tag for tag in table.tags if tag.id in view.ids)))
    try:
        tracked.solve(_NAME, view, time_s=0.0, known=known)
    except InputError as problem:
        warning = advice.TOO_FEW_LANDMARKS if lie_in_a_line(list(anchors.values())) else str(problem)
        return Observation(warnings=(warning,), anchors_seen=tuple(sorted(anchors)))
    camera = tracked.cameras[_NAME].solved.camera
    return Observation(tracked.report(), tracked.warnings(), camera, tuple(sorted(anchors)))
