"""Folding the cameras' frames and players' photos into a `TableView`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tablecam.vision.arrays import Picture
from tablecam.vision.lens import Lens
from tablecam.vision.live.mosaic import Mosaic
from tablecam.vision.live.photo_sightings import PhotoSightings
from tablecam.vision.live.table_view import NO_SOURCE, NO_TABLE, CameraView, TableView
from tablecam.vision.live.top_down import Bounds, TablePicture
from tablecam.vision.observation import Observation
from tablecam.vision.solving.evidence import View
from tablecam.vision.sources.frames import Frame
from tablecam.vision.sources.live import STARTING
from tablecam.vision.table import Table
from tablecam.vision.tracker import Tracker

PICTURE_INTERVAL_S = 0.5


class TableViewBuilder:
    """It belongs to one thread."""

    def __init__(self) -> None:
        self.table: Table | None = None
        self.picture: TablePicture | None = None
        self._picture_number = 0
        self._next_picture_s = 0.0
        self._troubles: dict[str, str] = {}
        """For every camera, in order: whatever keeps its frames from being tracked."""
        self._frames: dict[str, Frame] = {}
        self._lenses: Mapping[str, Lens] = {}
        self._working: set[str] = set()
        self._tracker: Tracker | None = None
        self._mosaic: Mosaic | None = None
        self._photos: PhotoSightings | None = None
        self._observation = Observation()

    @property
    def views(self) -> dict[str, View]:
        return self._tracker.views if self._tracker else {}

    def set_table(self, table: Table | None) -> None:
        earlier, self.table = self.table, table
        if table and earlier and table.but(tags=()) == earlier.but(tags=()):
            if self._tracker and self._photos and table != earlier:
                self._tracker.set_table(table)
                self._photos.set_tags(table)
            return
        self._photos = PhotoSightings(table) if table else None
        self._start_tracking()

    def set_cameras(self, names: Sequence[str], afresh: Collection[str] = ()) -> None:
        """Those in `afresh` have a new source, so nothing that is known of them holds."""
        kept = [name for name in names if name in self._troubles and name not in afresh]
        self._frames = {name: frame for name, frame in self._frames.items() if name in kept}
        if self._tracker and kept:
            for name in self._troubles.keys() - set(kept):
                self._observation = self._tracker.lose_camera(name)
            self._tracker.set_cameras({name: self._lens_of(name) for name in kept})
        self._troubles = {name: self._troubles.get(name, "") for name in names}
        if kept:
            self._hand_out_lenses()
        else:
            self._start_tracking()

    def set_lenses(self, lenses: Mapping[str, Lens]) -> None:
        self._lenses = lenses
        self._hand_out_lenses()

    def set_troubles(self, troubles: Mapping[str, str]) -> None:
        for name, earlier in self._troubles.items():
            self._troubles[name] = troubles.get(name, "")
            if self._tracker and self._troubles[name] and not earlier:
                self._observation = self._tracker.lose_camera(name)

    def see(self, name: str, frame: Frame) -> None:
        earlier, self._frames[name] = self._frames.get(name), frame
        if not (self._tracker and self._photos):
            return
        if earlier is None or earlier.size_px != frame.size_px:
            self._hand_out_lenses()
        self._observation = self._tracker.update(frame.pixels, frame.time_s, camera=name)
        if self._photos.photo is not None:
            self._photos.forget(tag.id for tag in self._observation.tags if tag.seen)

    def add_photo(self, bgr: Picture, observation: Observation) -> None:
        if self._photos:
            self._photos.add(bgr, observation)
            if not self._working:
                self._photos.draw_newest()
                self._show_photos()

    def refresh_picture(self, now_s: float) -> None:
        """Make the newest frames the table's picture, if one is due and would look different."""
        working = {view.name: view.camera for view in self._camera_views() if view.is_working and view.camera}
        if self._photos:
            # A camera that has just come knows better than the photos before it, even of what is gone.
            for name in working.keys() - self._working:
                self._photos.forget_in_view_of(working[name])
        self._working = set(working)
        if not (working and self._mosaic) or now_s < self._next_picture_s:
            return
        self._next_picture_s = now_s + PICTURE_INTERVAL_S
        if picture := self._mosaic.refresh(
            {name: (camera, self._frames[name]) for name, camera in working.items()}
        ):
            self._show(picture)

    def table_view(self) -> TableView:
        cameras = self._camera_views()
        is_sending = any(not view.trouble for view in cameras)
        is_live = any(view.is_working for view in cameras)
        newest = self._observation
        tags = {tag.id: tag if is_sending else replace(tag, seen=False) for tag in newest.tags}
        troubles = [self._named(view.name, view.trouble) for view in cameras if view.trouble]
        if is_sending:
            status = NO_TABLE if self.table is None else "" if self._frames else STARTING
            damage = [
                self._named(name, frame.warning) for name, frame in self._frames.items() if frame.warning
            ]
            warnings = (*troubles, *newest.warnings, *damage)
        else:
            status, warnings = " ".join(troubles) or NO_SOURCE, ()
            newest = Observation(camera=newest.camera)
        if self._photos and self._photos.photo is not None:
            tags |= self._photos.tags
            if not is_sending:
                newest = self._photos.observation
                status, warnings = " ".join(troubles), newest.warnings
        return TableView(
            tags=tuple(tags[tag_id] for tag_id in sorted(tags)),
            warnings=warnings,
            status=status,
            live=is_live or (is_sending and newest.camera is not None),
            camera=newest.camera,
            cameras=cameras,
            bounds_mm=self._mosaic.bounds if self._mosaic else None,
            picture_number=self._picture_number if self.picture else 0,
            viewpoints=self.picture.viewpoints if self.picture else None,
            anchors_seen=newest.anchors_seen,
        )

    def _camera_views(self) -> tuple[CameraView, ...]:
        views = []
        for name, trouble in self._troubles.items():
            status = self._observation.cameras.get(name)
            if trouble or status is None or name not in self._frames:
                views.append(CameraView(name, trouble))
            else:
                seen = tuple(sorted({*status.anchors_seen, *status.tags_seen}))
                is_working = status.camera is not None and not status.problem
                views.append(CameraView(name, "", status.problem, seen, is_working, status.camera))
        return tuple(views)

    def _named(self, name: str, text: str) -> str:
        return f"{name}: {text}" if len(self._troubles) > 1 else text

    def _start_tracking(self) -> None:
        self._tracker = Tracker(self.table) if self.table else None
        self._mosaic = Mosaic(Bounds.around(self.table)) if self.table else None
        self._observation, self._working, self._next_picture_s = Observation(), set(), 0.0
        self._hand_out_lenses()
        self._show_photos()

    def _hand_out_lenses(self) -> None:
        if self._tracker and self._troubles:
            self._tracker.set_cameras({name: self._lens_of(name) for name in self._troubles})

    def _lens_of(self, name: str) -> Lens | None:
        lens, frame = self._lenses.get(name), self._frames.get(name)
        return lens if lens and frame and lens.suits(*frame.size_px) else None

    def _show_photos(self) -> None:
        if self._mosaic:
            self._mosaic.forget_shown()
        self._show(self._photos.picture if self._photos else None)

    def _show(self, picture: TablePicture | None) -> None:
        self.picture = picture
        self._picture_number += picture is not None
