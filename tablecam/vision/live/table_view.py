"""What the cameras and players' photos show of the table, as one immutable value."""

from dataclasses import dataclass, field, replace

from tablecam.geometry.plane import Point
from tablecam.vision.camera import Camera
from tablecam.vision.live.top_down import Bounds, Viewpoints
from tablecam.vision.observation import TrackedTag

NO_SOURCE = "No camera is chosen. The host can pick one in the set-up, or any player can take a photo."
NO_TABLE = "The table is not set up yet. The host lays the anchors in the set-up."


@dataclass(frozen=True)
class CameraView:
    """One live camera's part."""

    name: str
    trouble: str = ""
    """Why no frames are being tracked, and the cure; empty while they are."""
    problem: str = ""
    """Why its frames cannot be placed on the table, and the cure."""
    tags_seen: tuple[int, ...] = ()
    """Anchors included."""
    is_working: bool = False
    camera: Camera | None = field(default=None, compare=False)


@dataclass(frozen=True)
class TableView:
    tags: tuple[TrackedTag, ...] = ()
    warnings: tuple[str, ...] = ()
    status: str = NO_SOURCE
    """Empty while any camera sends frames; otherwise what is wrong, and its cure."""
    live: bool = False
    """Whether the tags follow a camera right now. If not, they are from photos or from earlier."""
    camera: Camera | None = None
    """The first camera that is placed, or else the newest photo's."""
    cameras: tuple[CameraView, ...] = ()
    bounds_mm: Bounds | None = None
    picture_number: int = 0
    """Rises with each new picture of the table; 0 until there is one."""
    viewpoints: Viewpoints | None = None
    """Where each part of that picture was taken from."""
    anchors_seen: tuple[int, ...] = ()

    def camera_named(self, name: str) -> CameraView | None:
        return next((view for view in self.cameras if view.name == name), None)

    def camera_that_sees(self, tag_id: int) -> Camera | None:
        return next((view.camera for view in self.cameras if tag_id in view.tags_seen), self.camera)

    def picture_from_mm(self, place_mm: Point) -> tuple[float, float, float] | None:
        """Where the picture of this place was taken from. Whatever is raised leans away from there."""
        return self.viewpoints.at(place_mm) if self.viewpoints else None

    def looks_like(self, other: "TableView") -> bool:
        """Whether the two differ only in digits that no player would see."""
        if (self.camera is None) != (other.camera is None):
            return False
        if self.tags != other.tags and list(map(_as_shown, self.tags)) != list(map(_as_shown, other.tags)):
            return False
        return replace(self, tags=(), camera=None) == replace(other, tags=(), camera=None)


def _as_shown(tag: TrackedTag) -> tuple[object, ...]:
    figures = (tag.x_mm, tag.y_mm, tag.heading_deg, tag.error_mm)
    return (tag.id, tag.seen, tag.resting, tag.height_measured, *(round(figure, 1) for figure in figures))
