"""A solved camera: between pixels and the table."""

from typing import Protocol

from numpy.typing import ArrayLike

from tablecam.vision.arrays import Floats


class Camera(Protocol):
    @property
    def position_mm(self) -> tuple[float, float, float]: ...

    def table_from_pixels(self, pixels: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats: ...

    def pixels_from_table(self, points_mm: ArrayLike) -> Floats: ...
