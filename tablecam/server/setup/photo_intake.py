"""Players' photos of the table: each measures what it can, is placed on the map, and is kept."""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace

from tablecam.errors import InputError, TablecamError
from tablecam.server.setup.camera_setup import CameraSetup
from tablecam.server.setup.kept_photos import KeptPhotos
from tablecam.server.setup.surveyor import PhotoResult, Surveyor
from tablecam.vision.arrays import Picture
from tablecam.vision.observation import Observation
from tablecam.vision.photo import locate_photo
from tablecam.vision.setup.survey import View, read_view
from tablecam.vision.sources.frames import Frame
from tablecam.vision.table import Table


@dataclass(frozen=True)
class ShownPhoto:
    frame: Frame
    observation: Observation | None = None
    """None if there is no table yet, or if the photo could not be placed on it."""
    problem: str = ""


class PhotoIntake:
    """The slow work is done on the caller's thread, so that tracking goes on meanwhile."""

    def __init__(self, setup: CameraSetup, surveyor: Surveyor, kept: KeptPhotos) -> None:
        self.newest: ShownPhoto | None = None
        self._setup, self._surveyor, self._kept = setup, surveyor, kept
        self._tracking = setup.tracking
        self._working = threading.Lock()

    def take(self, bgr: Picture) -> PhotoResult:
        """Raises `InputError` if the photo cannot be placed."""
        with self._working:
            table, result = self._tracking.table, PhotoResult()
            view = self._view_of(bgr)
            if table and not self._setup.simulated:
                result = self._surveyor.measure_with(view)
            if _anchoring(self._tracking.table) != _anchoring(table):
                self._replay()
            observation = self._place(bgr, view, result.observation)
            self._surveyor.note_photo(view)
            self._keep(bgr, observation)
        return replace(result, observation=observation)

    def place_again(self) -> None:
        """After the anchors have changed. A photo that did not fit the old ones gets another chance."""
        with self._working:
            refused = self.newest if self.newest and self.newest.problem else None
            self._replay()
            if refused and not self._setup.cameras:
                placed, bgr = self.newest, refused.frame.bgr
                try:
                    self._keep(bgr, self._place(bgr, self._view_of(bgr)))
                except InputError:
                    if placed and placed.observation:
                        self.newest = placed

    def bring_back(self) -> None:
        """Show the kept photos again, in the background, and ahead of any new one."""

        def replay() -> None:
            try:
                self._replay()
            finally:
                self._working.release()

        self._working.acquire()
        threading.Thread(target=replay, name="tablecam-photos", daemon=True).start()

    def _replay(self) -> None:
        """A camera knows better than old photos, so with one they are left out."""
        for bgr in () if self._setup.cameras else self._kept.recent():
            view = self._view_of(bgr)
            if self.newest is None:  # After a restart, the anchors may yet be measured from it.
                self._surveyor.note_photo(view)
            with suppress(TablecamError):
                self._place(bgr, view)

    def _view_of(self, bgr: Picture) -> View:
        return read_view(bgr, self._tracking.table_with_tags)

    def _place(self, bgr: Picture, view: View, observation: Observation | None = None) -> Observation | None:
        if table := self._tracking.table_with_tags:
            if observation is None:
                self._tracking.catch_up()
                observation = locate_photo(
                    view, table, [tag for tag in self._tracking.table_view.tags if tag.resting]
                )
            if observation.camera is None:
                self.newest = ShownPhoto(Frame(bgr, 0), problem=observation.warnings[0])
                raise InputError(observation.warnings[0])
            self._tracking.add_photo(bgr, observation)
        self.newest = ShownPhoto(Frame(bgr, 0), observation)
        return observation

    def _keep(self, bgr: Picture, observation: Observation | None) -> None:
        table = self._tracking.table
        is_whole = not (observation and table) or len(observation.anchors_seen) == len(table.anchors)
        self._kept.keep(bgr, shows_whole_table=is_whole)


def _anchoring(table: Table | None) -> Table | None:
    return table.but(tags=()) if table else None
