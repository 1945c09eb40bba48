"""What the tracker knows after a frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tablecam.vision.camera import Camera


@dataclass(frozen=True, slots=True)
class TrackedTag:
    id: int
    x_mm: float
    y_mm: float
    heading_deg: float
    error_mm: float
    """The true position lies within this distance 19 times in 20."""
    seen: bool = True
    """False while the tag is covered; it keeps its last place."""
    resting: bool = True
    """False from the moment it moves until it has stayed put for a moment."""
    side_px: float = 0.0
    apparent_size_mm: float = 0.0
    """The side of its black square, if it is at `height_mm`."""
    heading_error_deg: float = 0.0
    """The true heading lies within this angle 19 times in 20."""
    height_mm: float = 0.0
    """The height that was used, above the anchors' plane."""
    height_error_mm: float = 0.0
    height_measured: bool = False
    """Whether two cameras, far enough apart, measured its height where it now is."""

    def as_json(self) -> dict[str, object]:
        """The public fields, to a hundredth."""
        return {
            "id": self.id,
            "x_mm": round(self.x_mm, 2) + 0.0,  # adding zero turns -0.0 into 0.0
            "y_mm": round(self.y_mm, 2) + 0.0,
            "heading_deg": round(self.heading_deg, 2) % 360,
            "height_mm": round(self.height_mm, 2) + 0.0,
            "error_mm": round(self.error_mm, 2),
            "seen": self.seen,
            "resting": self.resting,
        }


@dataclass(frozen=True, slots=True)
class CameraStatus:
    camera: "Camera | None" = None
    """Where it was last known to be. None until it has been solved."""
    problem: str = ""
    """Why it measures nothing just now, and the cure. Empty while it works."""
    anchors_seen: tuple[int, ...] = ()
    tags_seen: tuple[int, ...] = ()
    """The ids of all the tags that it measures, anchors too."""


@dataclass(frozen=True, slots=True)
class Observation:
    tags: tuple[TrackedTag, ...] = ()
    """Anchors, stands and unlisted tags, in order of id."""
    warnings: tuple[str, ...] = ()
    """Each names a cause and its cure."""
    camera: "Camera | None" = None
    """The first that is solved. None until enough anchors have been seen; the first warning then says why."""
    anchors_seen: tuple[int, ...] = ()
    """The ids of the anchors in view, also when they are too few for a camera."""
    cameras: Mapping[str, CameraStatus] = field(default_factory=dict, hash=False)
    """By name."""
