"""Measuring the set-up from pictures: where the anchors lie, how high each tag is, and each camera's lens."""

import math
import time
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from tablecam.errors import InputError
from tablecam.geometry.plane import Point
from tablecam.printing.tags import STUDS_RANGE, black_square_mm
from tablecam.server.setup.anchor_layout import AnchorLayout, measured_table
from tablecam.server.setup.camera_setup import CameraSetup
from tablecam.server.setup.length_fields import check_unit
from tablecam.server.setup.settings import AnchorTape, SetupSettings
from tablecam.vision.lens import Lens
from tablecam.vision.observation import Observation
from tablecam.vision.setup.survey import MeasuredHeight, Survey, Tape, View, read_view, survey
from tablecam.vision.sources.phone import PhoneSource
from tablecam.vision.table import DEFAULT_DICTIONARY, Table, TagSpec

NEW_PHOTO = "The photo"

_PHOTOS_KEPT = 2
_SAME_SITTING_S = 180.0  # After that, too many stands will have moved since a photo.
# Each change of the anchors or a lens shifts every stand a little, so a small gain is not worth one.
_WORTHWHILE_ERROR_RATIO = 0.7
_WORTHWHILE_FOCAL_CHANGE = 0.02
_SAME_SIZE_WITHIN = 0.06


@dataclass(frozen=True)
class PhotoResult:
    measured: tuple[TagSpec, ...] = ()
    observation: Observation | None = None
    """Where the photo's tags are, if that is known."""


class Surveyor:
    def __init__(self, setup: CameraSetup) -> None:
        self._setup = setup
        self._photo_views: deque[tuple[float, View]] = deque(maxlen=_PHOTOS_KEPT)
        self.reasons_lacking: Mapping[int, str] = {}
        """Why the last survey gave a tag no height."""
        self.photo_from_mm: Point | None = None
        """Where best to take the next photo from."""

    def note_photo(self, view: View) -> None:
        self._photo_views.append((time.monotonic(), view))

    def lay_anchors(self, layout: AnchorLayout) -> None:
        setup = self._setup
        with setup.changing():
            settings, earlier = setup.settings.but(layout=layout, tape=None), setup.tracking.table
            views = self._live_views() | self._earlier_photos()
            if layout.method == "picture":
                result = self._survey_afresh(views)
                table, settings = result.table, self._learned(settings, result, result.heights.keys())
            else:
                self._check_unit(layout, views)
                table = measured_table(layout, settings.unit).but(print_scale=setup.print_scale)
            if earlier:
                table = table.but(dictionary=earlier.dictionary).with_tags(earlier.tags)
            lens = setup.calibrated_lens(setup.cameras[0]) if setup.cameras else None
            setup.save(settings, table.but(lens=lens).with_tags(settings.measured_tags), is_new_table=True)

    def correct_scale(self, tape: AnchorTape) -> None:
        """Stretch anchors that came from pictures, and the print scale with them, to fit a tape reading."""
        setup = self._setup
        with setup.changing():
            result = self._survey(self._live_views() | self._earlier_photos(), tape)
            settings = setup.settings.but(tape=tape, print_scale=result.table.print_scale)
            self._save(
                self._learned(settings, result, result.heights.keys()), result.table, result.heights.keys()
            )

    def measure_with(self, photo: View) -> PhotoResult:
        """Learn what a photo adds to the cameras' pictures, or to earlier photos."""
        setup = self._setup
        with setup.changing():
            live_views, table = self._live_views(), setup.tracking.table
            # Between the photos of a game stands move, so those that are measured are left as they are.
            settled = set() if live_views else {tag.id for tag in setup.settings.measured_tags}
            try:
                result = self._survey(
                    (live_views or self._earlier_photos()) | {NEW_PHOTO: photo}, setup.settings.tape
                )
            except InputError:
                return PhotoResult()
            if table is None or NEW_PHOTO in result.refused:
                return PhotoResult()
            measured = result.heights.keys() - settled
            settings = self._learned(setup.settings, result, measured)
            self._save(settings, result.table if _is_better(result.table, table) else table, measured)
            tags = tuple(tag for tag in settings.measured_tags if tag.id in measured)
            # Between two photos, a stand that moved is where the newer has it, so that is placed alone.
            return PhotoResult(tags, _observation(result, photo) if live_views else None)

    def _live_views(self) -> dict[str, View]:
        """A learned lens is left out of them, so that each photo checks it."""
        setup, views = self._setup, {}
        tracked, table = setup.tracking.tracked_views(), setup.tracking.table_with_tags
        for camera in setup.cameras:
            if (frame := setup.tracking.frames.get(camera.name)) and not camera.source.status:
                view, lens = (
                    tracked.get(camera.name) or read_view(frame.bgr, table),
                    setup.calibrated_lens(camera),
                )
                views[camera.name] = replace(view, lens=lens if lens and lens.suits(*view.size) else None)
        return views

    def _earlier_photos(self) -> dict[str, View]:
        """Those of this sitting. With no camera, the newest photo is all that there is, however old."""
        photos = list(self._photo_views)
        recent = [view for taken_s, view in photos if time.monotonic() - taken_s < _SAME_SITTING_S]
        if photos and not recent and not self._setup.cameras:
            recent = [photos[-1][1]]
        return {f"Photo {number}": view for number, view in enumerate(recent, 1)}

    def _survey(self, views: dict[str, View], tape: AnchorTape | None) -> Survey:
        table = self._setup.tracking.table_with_tags
        if not (tape and table and self._setup.has_surveyed_table):
            return survey(_at_least_one(views), table)
        return survey(_at_least_one(views), _as_surveyed(table), Tape(tape.between, tape.length_mm))

    def _survey_afresh(self, views: dict[str, View]) -> Survey:
        table = self._setup.tracking.table
        dictionary = table.dictionary if table else DEFAULT_DICTIONARY
        return survey(_at_least_one(views), None, dictionary=dictionary, print_scale=self._setup.print_scale)

    def _check_unit(self, layout: AnchorLayout, views: dict[str, View]) -> None:
        """The anchors' own size gives a rough scale, which is enough to tell inches from centimetres."""
        try:
            places = {anchor.id: anchor.at for anchor in self._survey_afresh(views).table.anchors}
        except InputError:
            return
        sides = [(layout.distances.get("0-1", ""), 1), (layout.distances.get("0-3", ""), 3)]
        check_unit(
            [(text, math.dist(places[0], places[end])) for text, end in sides], self._setup.settings.unit
        )

    def _learned(self, settings: SetupSettings, result: Survey, tag_ids: Collection[int]) -> SetupSettings:
        self.reasons_lacking, self.photo_from_mm = result.lacking, result.photo_from_mm
        tags = {tag.id: tag for tag in settings.measured_tags}
        for tag_id in tag_ids:
            tags[tag_id] = _spec(tag_id, result.heights[tag_id], result.table)
        lenses = dict(settings.learned_lenses)
        for camera in self._setup.cameras:
            # Another evening, a phone camera may well be another phone.
            is_own = not isinstance(camera.source, PhoneSource) and not self._setup.calibrated_lens(camera)
            if (
                is_own
                and (lens := result.lenses.get(camera.name))
                and _differs(lens, lenses.get(camera.spec))
            ):
                lenses[camera.spec] = lens
        return settings.but(
            measured_tags=tuple(tags[tag_id] for tag_id in sorted(tags)), learned_lenses=lenses
        )

    def _save(self, settings: SetupSettings, surveyed: Table, measured: Collection[int]) -> None:
        """`surveyed` also lists the game's tags, which are not the table's to keep."""
        own = self._setup.tracking.table or surveyed
        new_tags = [tag for tag in settings.measured_tags if tag.id in measured]
        self._setup.save(settings, surveyed.but(tags=()).with_tags([*own.tags, *new_tags]))


def _at_least_one(views: dict[str, View]) -> dict[str, View]:
    if not views:
        raise InputError("There is no picture to measure from. Choose a camera, or take a photo.")
    return views


def _as_surveyed(table: Table) -> Table:
    """Format 1 gave anchors from a picture one error between them, which makes them look typed."""
    anchors = (
        anchor.but(surveyed_error=anchor.surveyed_error or table.anchor_error) for anchor in table.anchors
    )
    return table.but(anchors=tuple(anchors))


def _observation(result: Survey, photo: View) -> Observation:
    tags = tuple(tag for tag in result.tags if tag.id in photo.ids)
    anchors_seen = tuple(anchor.id for anchor in result.table.anchors if anchor.id in photo.ids)
    return Observation(tags, result.warnings, result.cameras[NEW_PHOTO], anchors_seen)


def _spec(tag_id: int, measured: MeasuredHeight, table: Table) -> TagSpec:
    """Its size is the stated one if that is near, or else that of a whole number of studs if that is."""
    size_mm = measured.size_mm
    stated = table.spec_of(tag_id)
    usual_mm = min(map(black_square_mm, STUDS_RANGE), key=lambda mm: abs(mm - size_mm))
    likely = [
        mm
        for mm in (stated.size if stated else None, usual_mm)
        if mm and abs(mm / size_mm - 1) < _SAME_SIZE_WITHIN
    ]
    return TagSpec(
        id=tag_id, size=next(iter(likely), round(size_mm, 1)), height=round(max(measured.height_mm, 0), 1)
    )


def _is_better(surveyed: Table, table: Table) -> bool:
    if len(surveyed.anchors) > len(table.anchors):
        return True
    new_mm, old_mm = (
        max(anchor.surveyed_error or 0 for anchor in each.anchors) for each in (surveyed, table)
    )
    return new_mm < _WORTHWHILE_ERROR_RATIO * old_mm


def _differs(lens: Lens, known: Lens | None) -> bool:
    if known is None or not known.suits(lens.width, lens.height):
        return True
    focal_ratio = lens.camera_matrix[0][0] / known.for_size(lens.width, lens.height).camera_matrix[0][0]
    return abs(focal_ratio - 1) > _WORTHWHILE_FOCAL_CHANGE
