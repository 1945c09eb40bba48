"""A lens file: how a camera bends rays, in OpenCV's terms."""

import json
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from tablecam.errors import InputError
from tablecam.files import FILE_FORMAT, read_document, write_atomically
from tablecam.model import Model, normalise_key
from tablecam.vision.opencv_lens import foreign_lens, read_opencv_lens

MAX_SIDE_PX = 32_000
_COEFFICIENT_COUNTS = {"pinhole": (0, 4, 5, 8, 12, 14), "fisheye": (0, 4)}
_FOCAL_RANGE = (0.05, 50.0)  # in picture widths
_ASPECT_TOLERANCE = 0.005  # 854x480 counts as 16:9

_Row = tuple[float, float, float]
_Side = Annotated[int, Field(gt=0, le=MAX_SIDE_PX)]


class Lens(Model):
    width: _Side
    height: _Side
    model: Literal["pinhole", "fisheye"] = "pinhole"
    camera_matrix: tuple[_Row, _Row, _Row]
    dist_coeffs: tuple[Annotated[float, Field(ge=-1e6, le=1e6)], ...] = ()

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """A lens file of ours, or one that OpenCV's `FileStorage` wrote."""
        path = Path(path)
        if document := read_opencv_lens(path):
            return cls.parse(document, str(path))
        try:
            document = read_document(path)
        except InputError:
            if path.suffix.lower() in (".json", ".toml") or not path.is_file():
                raise
            raise foreign_lens(path) from None
        if not {normalise_key(key) for key in document} & {"width", "height", "model"}:
            raise foreign_lens(path)
        return cls.parse(document, str(path))

    def save(self, path: Path | str) -> None:
        document = {"format": FILE_FORMAT, **self.model_dump()}
        lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in document.items())
        write_atomically(Path(path), f"{{\n{lines}\n}}\n".encode())

    def suits(self, width: int, height: int) -> bool:
        """Whether pictures of this size have the lens's aspect ratio."""
        return abs(width / self.width * self.height / height - 1) <= _ASPECT_TOLERANCE

    def for_size(self, width: int, height: int) -> Self:
        """The same lens at another resolution. Another aspect ratio is a crop of unknown extent: refused."""
        scale_x, scale_y = width / self.width, height / self.height
        if not self.suits(width, height):
            raise InputError(
                f"The lens file is for {self.width}x{self.height} pictures, and this one is "
                f"{width}x{height}, another aspect ratio. Calibrate again at this size, or leave the lens "
                "file out."
            )
        (fx, skew, cx), (_, fy, cy), last_row = self.camera_matrix
        # Pixel centres lie on whole numbers, so it is the corner at -0.5 that stays put.
        matrix = (
            (fx * scale_x, skew * scale_x, (cx + 0.5) * scale_x - 0.5),
            (0.0, fy * scale_y, (cy + 0.5) * scale_y - 0.5),
            last_row,
        )
        return self.but(width=width, height=height, camera_matrix=matrix)

    @field_validator("dist_coeffs", mode="before")
    @classmethod
    def _flatten(cls, value: object) -> object:
        """OpenCV hands coefficients out as one row or one column."""
        if isinstance(value, list) and all(isinstance(row, list) for row in value):
            return [number for row in value for number in row]
        return value

    @model_validator(mode="after")
    def _check_numbers(self) -> Self:
        (fx, _, cx), (below_fx, fy, cy), last_row = self.camera_matrix
        if below_fx != 0 or last_row != (0, 0, 1):
            raise ValueError("camera_matrix should be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], row by row.")
        shortest, longest = (share * self.width for share in _FOCAL_RANGE)
        if not (shortest <= min(fx, fy) and max(fx, fy) <= longest):
            raise ValueError(
                f"camera_matrix: focal lengths should be {shortest:g} to {longest:g} pixels, not {fx:g} and "
                f"{fy:g}. Calibrate again."
            )
        if not (0 < cx < self.width and 0 < cy < self.height):
            raise ValueError(
                f"camera_matrix: the centre ({cx:g}, {cy:g}) lies outside a {self.width}x{self.height} "
                "picture. Check width and height, or calibrate again."
            )
        counts = _COEFFICIENT_COUNTS[self.model]
        if len(self.dist_coeffs) not in counts:
            raise ValueError(
                f"dist_coeffs: a {self.model} lens has {' or '.join(map(str, counts[1:]))} numbers, "
                f"not {len(self.dist_coeffs)}. Check the model."
            )
        if any(self.dist_coeffs[12:]):
            raise ValueError("dist_coeffs: the last two, for a tilted sensor, must be 0. Calibrate again.")
        return self
