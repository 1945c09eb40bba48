"""The cameras and the anchors as the host has set them up: handed to the tracker, and remembered."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from tablecam.errors import InputError
from tablecam.server.setup.cameras import MOST_CAMERAS, OpenCamera, open_camera
from tablecam.server.setup.settings import Preferences, SetupSettings, SetupStore
from tablecam.server.setup.sheets import print_scale
from tablecam.server.setup.webcam_search import table_webcams
from tablecam.vision.lens import Lens
from tablecam.vision.live.tracking_thread import TrackingThread
from tablecam.vision.table import Table


class CameraSetup:
    """Each change is saved before it takes effect, so one that is refused changes nothing."""

    def __init__(self, tracking: TrackingThread, folder: Path, *, simulated: bool = False) -> None:
        self.tracking = tracking
        self.simulated = simulated
        self._store = SetupStore(folder)
        self.settings = self._store.load_settings()
        self.cameras: tuple[OpenCamera, ...] = ()
        self.has_own_table = True
        """False while a table file from the command line is in use, which is never remembered."""
        self._source_problems: list[str] = []
        self._changing = threading.RLock()

    @property
    def problems(self) -> list[str]:
        """Whatever was remembered but could not be brought back."""
        return self._store.problems + self._source_problems

    @property
    def print_scale(self) -> float:
        return self.tracking.table.print_scale if self.tracking.table else self.settings.print_scale

    @property
    def has_surveyed_table(self) -> bool:
        """Whether the anchors' places came from pictures."""
        return bool(self.tracking.table) and self.has_own_table and self.settings.layout.method == "picture"

    @property
    def is_undecided(self) -> bool:
        """Whether nobody has chosen a camera yet, or chosen to do without."""
        return not self.simulated and not self.cameras and self.settings.source is None

    def start(self, specs: Sequence[str] = (), table: Table | None = None) -> None:
        """Use what the command line gives, and for the rest what was set up last time."""
        cameras: list[OpenCamera] = []
        for spec in filter(None, specs or self.settings.sources):
            try:
                cameras.append(open_camera(spec, cameras))
            except InputError as error:
                if specs:
                    raise
                self._source_problems.append(str(error))
        self.has_own_table = table is None
        if table := table or self._store.load_table():
            stated = {tag.id for tag in table.tags if tag.height}
            self.tracking.set_table(
                table.with_tags(tag for tag in self.settings.measured_tags if tag.id not in stated)
            )
        self._watch(cameras)

    def changing(self) -> AbstractContextManager[object]:
        """Hold this from reading the set-up until saving what follows from it."""
        if self.simulated:
            raise InputError("The demo's table is simulated. Start `tablecam` alone to set up a real one.")
        return self._changing

    def save(
        self, settings: SetupSettings, table: Table | None = None, *, is_new_table: bool = False
    ) -> None:
        if table and (self.has_own_table or is_new_table):
            self._store.save_table(table)
        self._store.save_settings(settings)
        self.settings, self.has_own_table = settings, self.has_own_table or is_new_table
        if table:
            self.tracking.set_table(table)
        self._hand_out_lenses()

    def prefer(self, preferences: Preferences) -> None:
        given = {name: getattr(preferences, name) for name in preferences.model_fields_set}
        with self._changing:
            self.save(self.settings.but(**given))

    def remember_address(self, address: str) -> None:
        with self._changing:
            self.save(self.settings.but(address=address))

    def camera_named(self, name: str) -> OpenCamera:
        for camera in self.cameras:
            if camera.name == name:
                return camera
        raise InputError(f"No camera called {name!r:.40} is in use. Choose one first.")

    def add_camera(self, spec: str) -> None:
        with self.changing():
            self._use([*self.cameras, open_camera(spec, self.cameras)])

    def find_cameras(self) -> None:
        """Guess, unless the host has chosen. They may do so while the webcams are being looked through."""
        names = [webcam.name for webcam in table_webcams()] if self.is_undecided else []
        with self.changing():
            for name in names[:MOST_CAMERAS] if self.is_undecided else ():
                self.add_camera(name)

    def remove_camera(self, name: str) -> None:
        with self.changing():
            self._use([camera for camera in self.cameras if camera.name != name])

    def remove_every_camera(self) -> None:
        with self.changing():
            self._use([])

    def reopen_camera(self, name: str) -> None:
        """That makes a webcam focus again."""
        with self.changing():
            old = self.camera_named(name)
            new = open_camera(old.spec, ())._replace(name=name)
            self._watch([new if camera is old else camera for camera in self.cameras])

    def set_ruler(self, length: str) -> None:
        scale = print_scale(length)
        with self.changing():
            table = self.tracking.table
            if table and self.has_surveyed_table:
                table = _stretched(table, scale / table.print_scale)
            self.save(
                self.settings.but(print_scale=scale, tape=None),
                table.but(print_scale=scale) if table else None,
            )

    def calibrated_lens(self, camera: OpenCamera) -> Lens | None:
        """A table's lens is its first camera's."""
        table = self.tracking.table
        return table.lens if table and camera is self.cameras[0] else self.settings.lenses.get(camera.spec)

    def set_lens(self, name: str, lens: Lens | None) -> None:
        """None forgets the camera's lens, whether it was calibrated or learned from photos."""
        with self.changing():
            camera, table = self.camera_named(name), self.tracking.table
            calibrated, learned = dict(self.settings.lenses), dict(self.settings.learned_lenses)
            calibrated.pop(camera.spec, None)
            learned.pop(camera.spec, None)
            if lens:
                calibrated[camera.spec] = lens
            self.save(
                self.settings.but(lenses=calibrated, learned_lenses=learned),
                table.but(lens=lens) if table and camera is self.cameras[0] else None,
            )

    def _use(self, cameras: Sequence[OpenCamera]) -> None:
        specs = [camera.spec for camera in cameras] or [""]
        self.save(self.settings.but(source=specs[0], more_sources=tuple(specs[1:])))
        self._source_problems = []
        self._watch(cameras)

    def _watch(self, cameras: Sequence[OpenCamera]) -> None:
        self.cameras = tuple(cameras)
        table, lenses = self.tracking.table, self.settings.lenses
        # A lens that was calibrated here belongs to one camera. One from a table file is left alone.
        if table and (table.lens is None or table.lens in lenses.values()):
            self.tracking.set_table(table.but(lens=lenses.get(cameras[0].spec) if cameras else None))
        self._hand_out_lenses()
        self.tracking.set_sources({camera.name: camera.source for camera in cameras})

    def _hand_out_lenses(self) -> None:
        learned = self.settings.learned_lenses
        lenses = {
            camera.name: self.calibrated_lens(camera) or learned.get(camera.spec) for camera in self.cameras
        }
        self.tracking.set_lenses({name: lens for name, lens in lenses.items() if lens})


def _stretched(table: Table, factor: float) -> Table:
    """Places that came from the anchors' own size change with it."""
    anchors = [anchor.but(at=(anchor.at[0] * factor, anchor.at[1] * factor)) for anchor in table.anchors]
    return table.but(anchors=tuple(anchors))
