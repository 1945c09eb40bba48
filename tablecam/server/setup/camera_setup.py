"""The camera and the anchors as the host has set them up: applied to the watcher, and remembered."""

import threading
from contextlib import AbstractContextManager
from pathlib import Path

from flask import current_app

from tablecam.errors import InputError
from tablecam.server.setup.anchor_layout import AnchorLayout, measured_table
from tablecam.server.setup.kept_photos import KeptPhotos
from tablecam.server.setup.settings import Preferences, SetupSettings, SetupStore
from tablecam.server.setup.sheets import print_scale
from tablecam.server.setup.viewfinder import Viewfinder
from tablecam.vision.calibration.run import CalibrationRun
from tablecam.vision.lens import Lens
from tablecam.vision.live.tracking_thread import TrackingThread
from tablecam.vision.setup.survey import survey_anchors
from tablecam.vision.sources import open_source
from tablecam.vision.table import Table

EXTENSION = "tablecam.rig"


class CameraSetup:
    """Each change is saved before it takes effect, so one that is refused changes nothing."""

    def __init__(self, tracking: TrackingThread, folder: Path, *, simulated: bool = False) -> None:
        self.tracking = tracking
        self.simulated = simulated
        self.calibration_run = CalibrationRun()
        self.viewfinder = Viewfinder(tracking, KeptPhotos(folder / "photos"))
        self._memory = SetupStore(folder)
        self.choices = self._memory.load_choices()
        self.source: str | None = None
        """What is being watched, as for `--source`."""
        self._source_problems: list[str] = []
        self._has_own_table = True
        """False while a table file from the command line is in use, which is never remembered."""
        self._changing = threading.Lock()

    @property
    def problems(self) -> list[str]:
        """Whatever was remembered but could not be brought back."""
        return self._memory.problems + self._source_problems

    def start(self, source: str | None = None, table: Table | None = None) -> None:
        """Use what the command line gives, and for the rest what was set up last time."""
        self.source = self.choices.source if source is None else source
        try:
            self.tracking.set_source(open_source(self.source) if self.source else None)
        except InputError as error:
            if source is not None:
                raise
            self.source, self._source_problems = None, [str(error)]
        self._has_own_table = table is None
        if table := table or self._memory.load_table():
            self.tracking.set_table(self._with_own_lens(table))
        if not self.source:
            self.viewfinder.bring_back_photos()

    def prefer(self, preferences: Preferences) -> None:
        given = {name: getattr(preferences, name) for name in preferences.model_fields_set}
        with self._changing:
            self._save(self.choices.but(**given))

    def remember_address(self, address: str) -> None:
        with self._changing:
            self._save(self.choices.but(address=address))

    def use_source(self, spec: str) -> None:
        """An empty `spec` means no camera. Choosing the same camera again makes it focus again."""
        spec = spec.strip()
        with self._changing_the_table():
            source = open_source(spec) if spec else None
            try:
                self._save(self.choices.but(source=spec))
            except InputError:
                if source:
                    source.close()
                raise
            self.source, self._source_problems, self.calibration_run = spec, [], CalibrationRun()
            self.tracking.set_source(source)
            if table := self.tracking.table:
                self.tracking.set_table(self._with_own_lens(table))

    def set_ruler(self, length: str) -> None:
        scale = print_scale(length)
        with self._changing_the_table():
            table = self.tracking.table
            if table and self._has_own_table and self.choices.layout.method == "picture":
                table = _stretched(table, scale / table.print_scale)
            self._save(self.choices.but(print_scale=scale), table.but(print_scale=scale) if table else None)

    def lay_anchors(self, layout: AnchorLayout) -> None:
        with self._changing_the_table():
            table = (
                self._surveyed() if layout.method == "picture" else measured_table(layout, self.choices.unit)
            )
            if earlier := self.tracking.table:
                table = table.but(dictionary=earlier.dictionary).with_tags(earlier.tags)
            table = table.but(lens=self.lens, print_scale=self.print_scale)
            self._memory.save_table(table)
            self._save(self.choices.but(layout=layout))
            self.tracking.set_table(table)
            self._has_own_table = True
        self.viewfinder.place_photo_again()

    def set_lens(self, lens: Lens | None) -> None:
        with self._changing_the_table():
            lenses = {source: old for source, old in self.choices.lenses.items() if source != self.source}
            if lens and self.source:
                lenses[self.source] = lens
            table = self.tracking.table
            self._save(self.choices.but(lenses=lenses), table.but(lens=lens) if table else None)

    @property
    def lens(self) -> Lens | None:
        return self.tracking.table.lens if self.tracking.table else self.choices.lenses.get(self.source or "")

    @property
    def print_scale(self) -> float:
        return self.tracking.table.print_scale if self.tracking.table else self.choices.print_scale

    def _changing_the_table(self) -> AbstractContextManager[object]:
        if self.simulated:
            raise InputError("The demo's table is simulated. Start `tablecam` alone to set up a real one.")
        return self._changing

    def _with_own_lens(self, table: Table) -> Table:
        """A lens that was calibrated here belongs to one camera. One from a table file is left alone."""
        if table.lens is None or table.lens in self.choices.lenses.values():
            return table.but(lens=self.choices.lenses.get(self.source or ""))
        return table

    def _surveyed(self) -> Table:
        if (picture := self.viewfinder.picture) is None:
            raise InputError("There is no picture to measure from. Choose a camera, or take a photo.")
        lens = self.lens if self.tracking.frame else None
        return survey_anchors(picture, lens=lens, print_scale=self.print_scale)

    def _save(self, choices: SetupSettings, table: Table | None = None) -> None:
        if table and self._has_own_table:
            self._memory.save_table(table)
        self._memory.save_choices(choices)
        self.choices = choices
        if table:
            self.tracking.set_table(table)


def current_camera_setup() -> CameraSetup:
    camera_setup: CameraSetup = current_app.extensions[EXTENSION]
    return camera_setup


def _stretched(table: Table, factor: float) -> Table:
    """Places that came from the anchors' own size change with it."""
    anchors = [anchor.but(at=(anchor.at[0] * factor, anchor.at[1] * factor)) for anchor in table.anchors]
    return table.but(anchors=tuple(anchors))
