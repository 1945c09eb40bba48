"""Where the four anchors lie, from what the host measured. They run counter-clockwise from near left."""

import math
from typing import Literal

import numpy as np
from pydantic import Field
from scipy.optimize import least_squares

from tablecam.errors import InputError
from tablecam.geometry.plane import Point
from tablecam.model import Model
from tablecam.printing.ids import CORNER_IDS
from tablecam.printing.sheets import ANCHOR_MM
from tablecam.server.setup.length_fields import Typed, Unit, read_mm, show
from tablecam.vision.arrays import Floats
from tablecam.vision.table import Anchor, Table

Pair = Literal["0-1", "1-2", "2-3", "0-3", "0-2", "1-3"]

TAPE_ERROR_MM = 2.0
_RECTANGLE_ERROR_MM = 3.0  # Corners that are taken to be square never quite are.
_MOST_MISFIT_SHARE = 0.002  # of the longest distance, on top of the tape's own error
_NEEDED: tuple[Pair, ...] = ("0-1", "1-2", "2-3", "0-3", "0-2")


class AnchorLayout(Model):
    method: Literal["sides", "distances", "picture"] = "sides"
    distances: dict[Pair, Typed] = Field(default_factory=dict)
    """Between the anchors' centres."""


def measured_table(layout: AnchorLayout, unit: Unit) -> Table:
    def read(pair: Pair) -> float:
        return read_mm(layout.distances.get(pair, ""), unit, f"Anchor {pair.replace('-', ' to ')}")

    if layout.method == "sides":
        length, width = read("0-1"), read("0-3")
        return _table([(0, 0), (length, 0), (length, width), (0, width)], _RECTANGLE_ERROR_MM)
    pairs: tuple[Pair, ...] = (*_NEEDED, "1-3") if layout.distances.get("1-3", "").strip() else _NEEDED
    places, misfit_mm = _trilaterate({pair: read(pair) for pair in pairs}, unit)
    return _table(places, TAPE_ERROR_MM + misfit_mm)


def _table(places: list[Point], error_mm: float) -> Table:
    anchors = [Anchor(id=n, at=at, size=ANCHOR_MM) for n, at in zip(CORNER_IDS, places, strict=True)]
    return Table.parse({"anchors": anchors, "anchor_error": round(error_mm, 1)})


def _trilaterate(lengths: dict[Pair, float], unit: Unit) -> tuple[list[Point], float]:
    """Five distances fix the four places. A sixth refines them, and exposes a slip of the tape."""
    two = _apex(lengths["0-1"], lengths["0-2"], lengths["1-2"], "0, 1 and 2")
    three = _apex(lengths["0-2"], lengths["0-3"], lengths["2-3"], "0, 2 and 3") * two / abs(two)

    def places(free: Floats) -> Floats:
        return np.concatenate([[0, 0, free[0], 0], free[1:]]).reshape(4, 2)

    def misfits(free: Floats) -> Floats:
        at = places(free)
        return np.array([math.dist(at[int(p[0])], at[int(p[-1])]) - mm for p, mm in lengths.items()])

    start = np.array([lengths["0-1"], two.real, two.imag, three.real, three.imag])
    best = least_squares(misfits, start).x
    misfit_mm = float(np.linalg.norm(misfits(best)))
    if misfit_mm > TAPE_ERROR_MM + _MOST_MISFIT_SHARE * max(lengths.values()):
        implied = show(math.dist(places(start)[1], places(start)[3]), unit)
        raise InputError(
            f"These distances disagree: the other five put anchors 1 and 3 {implied} apart, "
            f"not {show(lengths['1-3'], unit)}. Measure each again, from centre to centre."
        )
    return [(x, y) for x, y in places(best).round(1).tolist()], misfit_mm


def _apex(base: float, from_start: float, from_end: float, names: str) -> complex:
    """The third corner of a triangle whose base runs along +x, on the base's left."""
    along = (base**2 + from_start**2 - from_end**2) / (2 * base)
    if abs(along) >= from_start:
        raise InputError(
            f"The distances between anchors {names} make no triangle. Check them and their units."
        )
    return complex(along, math.sqrt(from_start**2 - along**2))
