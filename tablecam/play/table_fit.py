"""Fitting a quick battle to the real table, which may be measured before the battle is chosen or after."""

import math
from typing import ClassVar

from tablecam.geometry.plane import Point, rotate
from tablecam.rules.action import Action
from tablecam.rules.state import AnyState, MapPlacement, QuickBattle, TableSize, Unit
from tablecam.rules.umpire import Umpire

_NEAR_ENOUGH = 0.9
"""Anchors lie inside the table's corners, so this share of the room wanted keeps the game's own scale."""
_LEAST_HULL_MM = 64.0
"""A model is no smaller than the plate under its tag."""


class FitToTable(Action[AnyState]):
    """The anchors have been measured after a quick battle was chosen."""

    HOST_ONLY: ClassVar[bool] = True

    size_mm: TableSize

    def apply(self, state: AnyState, umpire: Umpire) -> AnyState:
        fitted = on_a_table_of(state, self.size_mm)
        length_cm, depth_cm = (round(side_mm / 10) for side_mm in self.size_mm)
        umpire.say(f"The battle now fits the table, which is {length_cm} by {depth_cm} cm.")
        return fitted


def on_a_table_of(state: AnyState, size_mm: Point) -> AnyState:
    """`state` told the table's size. A quick battle is fitted to it, if that is still to do."""
    if state.quick is None or not awaits_a_table(state):
        return state.but(layout=state.layout.but(size_mm=size_mm))
    return state if size_mm == state.layout.size_mm else fitted_to(state, state.quick, size_mm)


def awaits_a_table(state: AnyState) -> bool:
    """True of a quick battle until it is fitted by hand, or is under way with models on the table."""
    if (quick := state.quick) is None:
        return False
    has_a_model = any(tag.id not in quick.awaited_tags for unit in state.units for tag in unit.tags)
    is_as_fitted = (state.scale, state.layout) == _fit(state, quick, state.layout.size_mm)
    return is_as_fitted and (state.in_set_up or not has_a_model)


def fitted_to(state: AnyState, quick: QuickBattle, size_mm: Point) -> AnyState:
    """Only the map's scale and place change, so the battle is the same on every table."""
    scale, layout = _fit(state, quick, size_mm)

    def with_likely_hull(unit: Unit) -> Unit:
        """Until its model is seen, a hull's size is a guess, and shrinks so that it crowds no other."""
        length_mm = unit.length * state.length_unit.mm
        if length_mm <= 0 or not any(tag.id in quick.awaited_tags for tag in unit.tags):
            return unit
        share = max(scale / state.scale, min(1, _LEAST_HULL_MM / length_mm))
        return unit.but(length=round(unit.length * share, 3), width=round(unit.width * share, 3))

    units = state.units if scale == state.scale else tuple(map(with_likely_hull, state.units))
    return state.but(quick=quick, scale=scale, layout=layout, units=units)


def _fit(state: AnyState, quick: QuickBattle, size_mm: Point) -> tuple[float, MapPlacement]:
    """The battle's long side goes along the table's, and its middle in the table's middle."""
    unit_mm = state.length_unit.mm
    wanted_mm = [side * quick.scale * unit_mm for side in quick.size]
    as_it_lies, turned = (
        min(size_mm[0] / length_mm, size_mm[1] / depth_mm)
        for length_mm, depth_mm in (wanted_mm, wanted_mm[::-1])
    )
    rotation_deg = 90.0 if as_it_lies < min(turned, _NEAR_ENOUGH) else 0.0
    share = turned if rotation_deg else as_it_lies
    scale = quick.scale if share >= _NEAR_ENOUGH else _two_figures(quick.scale * unit_mm * share) / unit_mm
    middle_x_mm, middle_y_mm = (along * scale * unit_mm for along in rotate(quick.middle, rotation_deg))
    origin_mm = (round(size_mm[0] / 2 - middle_x_mm, 1) + 0.0, round(size_mm[1] / 2 - middle_y_mm, 1) + 0.0)
    return scale, MapPlacement(size_mm=size_mm, origin_mm=origin_mm, rotation_deg=rotation_deg)


def _two_figures(length_mm: float) -> float:
    """Rounded down to a length that can be said and found on a tape."""
    step_mm = 10.0 ** (math.floor(math.log10(length_mm)) - 1)
    return round(math.floor(length_mm / step_mm) * step_mm, 6)
