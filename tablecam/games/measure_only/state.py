"""Named pieces, measured in a unit that the players choose and may change."""

from typing import Any, Literal, Self

from pydantic import Field

from tablecam.model import Model
from tablecam.rules.shapes import BaseShape, ModelKind
from tablecam.rules.state import Length, LengthUnit, Name, Terrain
from tablecam.rules.tabletop.length_units import LENGTH_UNITS, UnitName, unit_named_in
from tablecam.rules.tabletop.state import Miniature, Tabletop

WALL = "wall"


class Reach(Model):
    """A range ring, or with less than a full circle, an arc."""

    name: Name = ""
    range: Length = Field(12, gt=0)
    width_deg: float = Field(360, gt=0, le=360, title="Width (degrees)", description="360 is a full ring.")
    facing_deg: float = Field(
        0, ge=-360, le=360, title="Facing (degrees)", description="0 is ahead, 90 left, -90 right."
    )

    @property
    def is_ring(self) -> bool:
        return self.width_deg == 360


class Piece(Miniature):
    model: ModelKind = Field("figure", title="Looks like")
    base: BaseShape = Field("rectangle", description="A round one is as wide as the larger size below.")
    reaches: tuple[Reach, ...] = Field((), max_length=12, title="Rings and arcs")
    notes: str = Field("", max_length=500)
    moved: Length = Field(0, title="Moved this round")

    def converted(self, factor: float) -> Self:
        """This piece with its own lengths multiplied by `factor`."""
        return self.but(
            reaches=tuple(reach.but(range=reach.range * factor) for reach in self.reaches),
            **{name: getattr(self, name) * factor for name in ("length", "width", "moved")},
        )


class Measuring(Tabletop[Piece]):
    measure_in: UnitName = Field("inches", description="Changing it moves nothing on the table.")
    ranges: Literal["edge", "centre"] = Field("edge", title="Measure ranges from")
    written_in: UnitName | None = None
    """The unit of this document's bare numbers, if it is not `measure_in`. They are converted on reading.

    `document` always fills it in, so an edit to `measure_in` alone cannot reinterpret the positions.
    """

    @classmethod
    def parse(cls, data: object, source: str = "", **context: object) -> Self:
        written_mm = unit_named_in(data, "written_in", "measure_in").mm
        state = super().parse(data, source, **{"unit_mm": written_mm, **context})
        if state.written_in in (None, state.measure_in):
            return state.but(written_in=None)
        factor = written_mm / state.length_unit.mm
        converted = state.with_units(*(unit.converted(factor) for unit in state.units)).stretched(factor)
        # Read once more, since a smaller unit can carry a length past its limit.
        return cls.parse(converted.document(), source)

    def document(self) -> dict[str, Any]:
        return {**super().document(), "written_in": self.measure_in}

    def unit_document(self, unit: Piece, **dump_options: Any) -> dict[str, Any]:
        """Lengths carry their unit, since the game that loads the piece may measure in another."""

        def spelt(length: float) -> str:
            return f"{length:.10g} {self.length_unit.symbol}"

        document = super().unit_document(unit, **dump_options)
        document |= {name: spelt(document[name]) for name in ("length", "width", "moved") if name in document}
        if unit.at is not None:
            document["at"] = [spelt(coordinate) for coordinate in unit.at]
        for written, reach in zip(document.get("reaches", ()), unit.reaches, strict=True):
            written["range"] = spelt(reach.range)
        return document

    @property
    def length_unit(self) -> LengthUnit:
        return LENGTH_UNITS[self.measure_in]

    @property
    def ranges_from_centres(self) -> bool:
        return self.ranges == "centre"

    def is_round(self, unit: Piece) -> bool:
        return unit.base == "round"

    def blocks_sight(self, area: Terrain) -> bool:
        return area.kind == WALL
