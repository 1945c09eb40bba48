"""What stands on the simulated table."""

from dataclasses import dataclass
from typing import Literal

from tablecam.geometry.plane import Point, Pose
from tablecam.rules.views import ModelKind

Surface = Literal["space", "hex", "plates", "wood"]


@dataclass(frozen=True)
class SimulatedModel:
    """A brick-built model with its tag centred on it, top edge to the bow. `colour` is `#rrggbb`."""

    tag_id: int
    tag_size_mm: float
    tag_height_mm: float
    at_mm: Point
    heading_deg: float
    length_mm: float
    width_mm: float
    colour: str
    model: ModelKind = "ship"

    @property
    def pose(self) -> Pose:
        return Pose(self.at_mm, self.heading_deg)
