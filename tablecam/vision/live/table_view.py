"""What the camera and players' photos show of the table, as one immutable value."""

from dataclasses import dataclass, replace

from tablecam.errors import InputError
from tablecam.vision.arrays import Picture
from tablecam.vision.camera import Camera
from tablecam.vision.live.photo_sightings import PhotoSightings
from tablecam.vision.live.top_down import Bounds, Rectifier, TablePicture, look_different
from tablecam.vision.observation import Observation, TrackedTag
from tablecam.vision.sources.frames import Frame
from tablecam.vision.table import Table
from tablecam.vision.tracker import Tracker

NO_SOURCE = "No camera is chosen. The host can pick one in the set-up, or any player can take a photo."
NO_TABLE = "The table is not set up yet. The host lays the anchors in the set-up."

PICTURE_INTERVAL_S = 0.5


@dataclass(frozen=True)
class TableView:
    tags: tuple[TrackedTag, ...] = ()
    warnings: tuple[str, ...] = ()
    status: str = NO_SOURCE
    """Empty when all is well; otherwise what is wrong, and its cure."""
    live: bool = False
    """Whether the tags follow a camera right now. If not, they are from photos or from earlier."""
    camera: Camera | None = None
    bounds_mm: Bounds | None = None
    picture_number: int = 0
    """Rises with each new picture of the table; 0 until there is one."""
    picture_from_mm: tuple[float, float, float] | None = None
    """Where that picture was taken from. Whatever is raised leans away from there."""
    anchors_seen: tuple[int, ...] = ()

    def looks_like(self, other: "TableView") -> bool:
        """Whether the two differ only in digits that no player would see."""
        return self._gist() == other._gist()

    def _gist(self) -> object:
        tags = [
            (
                tag.id,
                tag.seen,
                tag.resting,
                *(round(n, 1) for n in (tag.x_mm, tag.y_mm, tag.heading_deg, tag.error_mm)),
            )
            for tag in self.tags
        ]
        return (tags, self.camera is None, replace(self, tags=(), camera=None))


class TableViewBuilder:
    """Folds frames and photos into a `TableView`. It belongs to one thread."""

    def __init__(self) -> None:
        self.table: Table | None = None
        self.picture: TablePicture | None = None
        self._picture_number = 0
        self._picture_from_mm: tuple[float, float, float] | None = None
        self._frame: Frame | None = None
        self._bounds: Bounds | None = None
        self._tracker: Tracker | None = None
        self._photo_sightings: PhotoSightings | None = None
        self._observation = Observation()
        self._rectifier: Rectifier | None = None
        self._thumbnail: Picture | None = None
        self._next_picture_s = 0.0

    @property
    def placed_photo(self) -> Picture | None:
        return self._photo_sightings.photo if self._photo_sightings else None

    def set_table(self, table: Table | None) -> None:
        earlier, self.table = self.table, table
        if table and earlier and table.but(tags=()) == earlier.but(tags=()):
            if self._tracker and self._photo_sightings and table != earlier:
                self._tracker.set_table(table)
                self._photo_sightings.set_tags(table)
            return
        self._bounds = Bounds.around(table) if table else None
        self._photo_sightings = PhotoSightings(table) if table else None
        self.change_camera()

    def change_camera(self) -> None:
        self._tracker = Tracker(self.table) if self.table else None
        self._frame, self._observation, self._rectifier = None, Observation(), None
        self._next_picture_s = 0.0
        self._show_photos()

    def see(self, frame: Frame) -> None:
        self._frame = frame
        if self._tracker and self._photo_sightings:
            self._observation = self._tracker.update(frame.pixels, frame.time_s)
            self._photo_sightings.forget(tag.id for tag in self._observation.tags if tag.seen)

    def add_photo(self, bgr: Picture, trouble: str) -> Observation:
        if self._photo_sightings is None:
            raise InputError(NO_TABLE)
        table_view = self.table_view(trouble)
        observation = self._photo_sightings.add(bgr, [tag for tag in table_view.tags if tag.resting])
        if not table_view.live:
            self._rectifier = None
            self._show_photos()
        return observation

    def refresh_picture(self, now_s: float) -> None:
        """Take the newest frame as the table's picture, if one is due and would look different."""
        camera = self._observation.camera
        if not (camera and self._frame and self._bounds) or now_s < self._next_picture_s:
            return
        self._next_picture_s = now_s + PICTURE_INTERVAL_S
        if not (self._rectifier and self._rectifier.suits(camera, self._bounds)):
            self._rectifier, self._thumbnail = Rectifier(camera, self._bounds), None
        thumbnail = self._rectifier.thumbnail(self._frame.pixels)
        if self._thumbnail is None or look_different(thumbnail, self._thumbnail):
            self._thumbnail = thumbnail
            self._show(TablePicture(self._frame, self._rectifier), camera)

    def table_view(self, trouble: str) -> TableView:
        """`trouble` is whatever keeps frames from being tracked; empty if nothing does."""
        live = not trouble and self._observation.camera is not None
        tags = {tag.id: tag if live else replace(tag, seen=False) for tag in self._observation.tags}
        newest = self._observation if not trouble else Observation(camera=self._observation.camera)
        if self._photo_sightings and self._photo_sightings.photo is not None:
            tags |= self._photo_sightings.tags
            if trouble:
                newest = self._photo_sightings.observation
            if trouble == NO_SOURCE:
                trouble = ""
        return TableView(
            tags=tuple(tags[tag_id] for tag_id in sorted(tags)),
            warnings=(*newest.warnings, *filter(None, [self._frame.warning if self._frame else ""])),
            status=trouble or ("" if self.table else NO_TABLE),
            live=live,
            camera=newest.camera,
            bounds_mm=self._bounds,
            picture_number=self._picture_number if self.picture else 0,
            picture_from_mm=self._picture_from_mm,
            anchors_seen=newest.anchors_seen,
        )

    def _show_photos(self) -> None:
        photo_sightings = self._photo_sightings
        self._show(
            photo_sightings.picture if photo_sightings else None,
            photo_sightings.observation.camera if photo_sightings else None,
        )

    def _show(self, picture: TablePicture | None, camera: Camera | None) -> None:
        self.picture, self._picture_from_mm = picture, camera.position_mm if camera else None
        self._picture_number += picture is not None
