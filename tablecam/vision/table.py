"""A table file: where the anchors lie, and how large and how high each tag is. Lengths are millimetres."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from math import dist
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import tomlkit
import tomlkit.items
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from tablecam.errors import InputError, suggestion
from tablecam.files import FILE_FORMAT, read_document, write_atomically
from tablecam.geometry.lengths import Millimetres
from tablecam.geometry.plane import Point
from tablecam.model import Model
from tablecam.vision.lens import Lens

DEFAULT_DICTIONARY = "4X4_100"
TAG_COUNTS = {
    **{f"{bits}X{bits}_{count}": count for bits in (4, 5, 6, 7) for count in (50, 100, 250, 1000)},
    "ARUCO_ORIGINAL": 1024,
    "ARUCO_MIP_36h12": 250,
    "APRILTAG_16h5": 30,
    "APRILTAG_25h9": 35,
    "APRILTAG_36h10": 2320,
    "APRILTAG_36h11": 587,
}
"""OpenCV's predefined dictionaries, and how many ids each has."""

MAX_ANCHORS = 64
MAX_REACH_MM = 100_000
_LOWEST_CAMERA_MM = 50
_MIND_THE_UNIT = 'A bare number is millimetres, so write "1.7 m" or "60 in".'
_THINNEST_LAYOUT = 0.03  # width over length; below it, the table could tilt about the line unnoticed


def _parse_ratio(value: object) -> object:
    """Takes `0.97`, `"0,97"` and `"97%"`."""
    if isinstance(value, str) and (typed := re.fullmatch(r"\s*(\d{1,3}(?:[.,]\d{1,9})?)\s*(%?)\s*", value)):
        return float(typed[1].replace(",", ".")) / (100 if typed[2] else 1)
    return value


def _refuse_metres(height_mm: float) -> float:
    if height_mm < _LOWEST_CAMERA_MM:
        raise ValueError(f"{height_mm:g} mm is too low for a camera. {_MIND_THE_UNIT}")
    return height_mm


_Id = Annotated[int, Field(ge=0)]
_Coordinate = Annotated[Millimetres, Field(ge=-MAX_REACH_MM, le=MAX_REACH_MM)]
_Size = Annotated[Millimetres, Field(ge=1, le=2000)]


class Anchor(Model):
    """A tag that lies flat at a known place, at any rotation."""

    id: _Id
    at: tuple[_Coordinate, _Coordinate]
    size: _Size = 80.0
    surveyed_error: Annotated[Millimetres, Field(gt=0, le=1000)] | None = None
    """Set if its place was measured from pictures and not typed: its error, in place of `anchor_error`."""


class TagSpec(Model):
    """A stand's tag: the side of its black square, if known, and its height above the table."""

    id: _Id
    size: _Size | None = None
    height: Annotated[Millimetres, Field(ge=0, le=5000)] = 0.0


class Table(Model):
    dictionary: str = DEFAULT_DICTIONARY
    lens: Lens | None = None
    camera_height: Annotated[Millimetres, Field(le=MAX_REACH_MM), AfterValidator(_refuse_metres)] | None = (
        None
    )
    print_scale: Annotated[float, BeforeValidator(_parse_ratio), Field(ge=0.5, le=2)] = 1.0
    """Printed size over stated size, for every anchor and tag."""
    anchor_error: Annotated[Millimetres, Field(ge=0, le=1000)] = 1.0
    """How far an anchor may lie from its stated place, 19 times in 20."""
    anchors: Annotated[tuple[Anchor, ...], Field(max_length=MAX_ANCHORS)]
    tags: Annotated[tuple[TagSpec, ...], Field(max_length=max(TAG_COUNTS.values()))] = ()

    @classmethod
    def load(cls, path: Path | str) -> Self:
        return cls.parse(read_document(Path(path)), str(path), folder=Path(path).parent)

    def save(self, path: Path | str) -> None:
        """Write one self-contained file, with the lens inside it: JSON if its name says so, else TOML."""
        if Path(path).suffix.lower() == ".json":
            values = {"format": FILE_FORMAT, **self.model_dump(mode="json", exclude_none=True)}
            write_atomically(Path(path), json.dumps(values, indent=2).encode())
            return
        document = tomlkit.document()
        document["format"] = FILE_FORMAT
        for key, value in self.model_dump(mode="json", exclude_none=True).items():
            document[key] = _one_per_line(value) if isinstance(value, list) else value
        write_atomically(Path(path), tomlkit.dumps(document).encode())

    @property
    def ids(self) -> frozenset[int]:
        """Of the anchors and the listed tags."""
        return frozenset([anchor.id for anchor in self.anchors] + [tag.id for tag in self.tags])

    def spec_of(self, tag_id: int) -> Anchor | TagSpec | None:
        specs: tuple[Anchor | TagSpec, ...] = (*self.anchors, *self.tags)
        return next((spec for spec in specs if spec.id == tag_id), None)

    def with_tags(self, specs: Iterable[TagSpec]) -> Self:
        """This table with `specs` laid over its own tags. An anchor's id stays an anchor."""
        anchor_ids = {anchor.id for anchor in self.anchors}
        by_id = {spec.id: spec for spec in (*self.tags, *specs) if spec.id not in anchor_ids}
        return self.but(tags=tuple(by_id.values()))

    @field_validator("dictionary")
    @classmethod
    def _respell_dictionary(cls, name: str) -> str:
        return dictionary_name(name)

    @field_validator("lens", mode="before")
    @classmethod
    def _load_lens(cls, value: object, info: ValidationInfo) -> object:
        if not isinstance(value, str):
            return value
        folder = (info.context or {}).get("folder")
        if folder is None:
            raise ValueError("a lens file can be named only by a table file on disk. Give the lens itself.")
        if not value.strip() or "\0" in value:
            raise ValueError("this is not a file's name. Name a lens file, or leave the key out.")
        return Lens.load(folder / value.strip().replace("\\", "/"))

    @model_validator(mode="after")
    def _check_ids(self) -> Self:
        ids = [anchor.id for anchor in self.anchors] + [tag.id for tag in self.tags]
        for tag_id, uses in Counter(ids).items():
            if uses > 1:
                raise ValueError(f"id {tag_id} is listed twice. Give each anchor and tag an id of its own.")
            if tag_id >= TAG_COUNTS[self.dictionary]:
                raise ValueError(
                    f"id {tag_id} is not in dictionary {self.dictionary}, whose last id is "
                    f"{TAG_COUNTS[self.dictionary] - 1}. Correct the id or the dictionary."
                )
        return self

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        if len(self.anchors) < 4:
            raise ValueError(f"anchors: there are {len(self.anchors)}. List four or more.")
        if in_a_line([anchor.at for anchor in self.anchors]):
            raise ValueError("anchors: they lie in a line. Lay them around the table, one at each corner.")
        for one, other in combinations(self.anchors, 2):
            if dist(one.at, other.at) < (one.size + other.size) / 2:
                raise ValueError(
                    f"anchors: {one.id} and {other.id} overlap, {dist(one.at, other.at):g} mm apart. "
                    f"Correct their places. {_MIND_THE_UNIT}"
                )
        return self

    @model_validator(mode="after")
    def _check_heights(self) -> Self:
        for tag in self.tags:
            if self.camera_height is not None and tag.height >= self.camera_height:
                raise ValueError(
                    f"tag {tag.id} is {tag.height:g} mm up, and the camera only {self.camera_height:g} mm. "
                    "Correct its height or camera_height."
                )
        return self


def dictionary_name(typed: str) -> str:
    """The name in `TAG_COUNTS` for `4x4_100`, `DICT_4X4_100` and the like."""
    folded = re.sub(r"[\s_-]+", "_", typed.strip().upper().replace("×", "X")).removeprefix("DICT_")
    for name in TAG_COUNTS:
        if name.upper() == folded:
            return name
    raise InputError(f"{typed!r:.60} is not a tag dictionary. {suggestion(folded, TAG_COUNTS)}")


def in_a_line(places: list[Point]) -> bool:
    """Whether points are too few, or too near one line, to fix a plane."""
    if len(places) < 3:
        return True
    length, width = np.linalg.svd(np.subtract(places, np.mean(places, axis=0)), compute_uv=False)
    return bool(width <= _THINNEST_LAYOUT * length)


def _one_per_line(rows: list[dict[str, object]]) -> tomlkit.items.Array:
    array = tomlkit.array().multiline(True)
    for row in rows:
        array.append(inline := tomlkit.inline_table())
        inline.update(row)
    return array
