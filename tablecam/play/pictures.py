"""A picture that a game keeps. This shape is stored, so it only ever gains optional fields."""

import io
import math
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

from PIL import Image
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from tablecam.geometry.plane import Point
from tablecam.rules.state import MAX_DISTANCE, AnyState, Unit
from tablecam.vision.pictures import DECODING_ERRORS

MAX_CAPTION_CHARACTERS = 300
MAX_SIDE_PX = 1600

Occasion = Literal["turn", "loss", "round", "end", "close-up"]
"""Why a picture was kept. A `turn` or a `round` is pictured as it ends."""

_FIRST_TO_GO: Sequence[Occasion] = ("turn", "loss", "round", "end")
_SAME_PLACE_MM = 30.0

_Mm = Annotated[float, Field(ge=-MAX_DISTANCE, le=MAX_DISTANCE)]


class PictureFacts(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    revision: int = Field(ge=0, le=2**31)
    """It shows the game after this entry."""
    occasion: Occasion
    map: str = ""
    bounds_mm: tuple[_Mm, _Mm, _Mm, _Mm] | None = None
    """The table's least x and y that it covers, then the greatest. A close-up has none."""
    models_mm: dict[str, Point] = {}
    """Where the camera had each unit's model, by the unit's id."""
    caption: str = Field("", max_length=MAX_CAPTION_CHARACTERS)
    author: str = Field("", max_length=60)

    @model_validator(mode="after")
    def _covers_an_area(self) -> Self:
        left, bottom, right, top = self.bounds_mm or (0, 0, 0, 0)
        if not self.is_close_up and min(right - left, top - bottom) < 1:
            raise ValueError("a picture of the table covers no area")
        return self

    @property
    def is_close_up(self) -> bool:
        return self.occasion == "close-up"

    def shows(self, state: AnyState, unit: Unit) -> bool:
        """Whether the unit's model stands, in this picture, where `state` has the unit."""
        if unit.at is None or unit.id not in self.models_mm:
            return False
        return math.dist(self.models_mm[unit.id], state.table_from_game(unit.pose).at) < _SAME_PLACE_MM


def _checked_jpeg(value: object) -> bytes:
    try:
        jpeg = value if isinstance(value, bytes) else b64decode(str(value), validate=True)
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as header:
            longest_px = max(header.size)
    except (Image.DecompressionBombError, *DECODING_ERRORS):
        raise ValueError("it is not a JPEG picture") from None
    if longest_px > MAX_SIDE_PX:
        raise ValueError(f"it is larger than {MAX_SIDE_PX} pixels")
    return jpeg


class WholePicture(BaseModel):
    """As an export holds it, with the JPEG in base 64."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    facts: PictureFacts
    jpeg: Annotated[
        bytes,
        BeforeValidator(_checked_jpeg),
        PlainSerializer(lambda jpeg: b64encode(jpeg).decode(), when_used="json"),
    ]


def least_missed(pictures: Iterable[PictureFacts], undone: frozenset[int]) -> PictureFacts | None:
    """The picture of the table to drop when room is short. The first and the newest are never that.

    Undone ones go first, then those of the least occasion. Of equals, the one nearest to its neighbours
    goes, so that what is left covers the whole game evenly.
    """
    of_the_table = sorted((each for each in pictures if not each.is_close_up), key=lambda each: each.revision)
    candidates = [
        (
            (
                picture.revision not in undone,
                _FIRST_TO_GO.index(picture.occasion),
                later.revision - earlier.revision,
            ),
            picture,
        )
        for (earlier, picture), (_, later) in pairwise(pairwise(of_the_table))
    ]
    return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None
