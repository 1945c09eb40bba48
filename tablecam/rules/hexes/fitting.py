"""Laying the game's grid over the players' own mat, or doing without one."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from pydantic import Field

from tablecam.errors import InputError
from tablecam.geometry.hexes import Hex
from tablecam.geometry.lengths import Millimetres
from tablecam.geometry.plane import Point, Pose, bearing_deg
from tablecam.rules.action import Action
from tablecam.rules.forms import choice, inputs_for
from tablecam.rules.hexes.map import AnyHexState, HexUnit
from tablecam.rules.state import Name, Position
from tablecam.rules.umpire import Umpire
from tablecam.rules.views import Offer, Panel

SMALLEST_HEX_MM = 10
LARGEST_HEX_MM = 500
MOST_TAPS = 12
MOST_STEPS = 200
_WORST_FIT = 0.25
"""How far from its hex's centre, in hexes, a point may lie once the grid is fitted."""

_STEPS_HELP = "Count along their row: neighbours are 1 apart. The further apart, the better the fit."


class FitGrid(Action[AnyHexState]):
    """Fit the grid to tapped hex centres. The first two lie in one row, `steps` apart."""

    points: tuple[Position, ...] = Field(
        (),
        max_length=MOST_TAPS,
        title="Centres of hexes",
        description="Tap two far apart in one straight row, one about halfway, then any others.",
    )
    steps: int = Field(10, ge=1, le=MOST_STEPS, title="Steps between the first two", description=_STEPS_HELP)

    def apply(self, state: AnyHexState, umpire: Umpire) -> AnyHexState:
        labels = [f"Tap {number}" for number in range(1, len(self.points) + 1)]
        return _fit(state, list(zip(labels, self.points, strict=True)), self.steps, umpire)


class FitGridToStands(Action[AnyHexState]):
    """Fit the grid to where the camera saw the stands. Two of them lie in one row, `steps` apart."""

    first: Name
    second: Name
    steps: int = Field(10, ge=1, le=MOST_STEPS, title="Steps between them", description=_STEPS_HELP)

    def apply(self, state: AnyHexState, umpire: Umpire) -> AnyHexState:
        pair = [state.unit(self.first), state.unit(self.second)]
        for unit in pair:
            if not _stands_in_place(state, unit):
                raise InputError(f"Put {unit.name}'s stand in the middle of a hex and confirm it first.")
        others = [unit for unit in state.units if unit not in pair and _stands_in_place(state, unit)]
        points = [(unit.name, state.game_from_table(_on_table(state, unit)).at) for unit in (*pair, *others)]
        return _fit(state, points, self.steps, umpire)


class SetGrid(Action[AnyHexState]):
    grid: bool = Field(True, title="Play on a hex grid", description="Off: ranges are straight distances.")
    hex_mm: Millimetres = Field(ge=SMALLEST_HEX_MM, le=LARGEST_HEX_MM, title="Length of one hex (mm)")

    def apply(self, state: AnyHexState, umpire: Umpire) -> AnyHexState:
        changed = state.but(grid=self.grid, scale=self.hex_mm / state.length_unit.mm)
        umpire.say(_describe(changed))
        return _with_units_left_standing(state, changed)


GRID_ACTIONS = (FitGrid, FitGridToStands, SetGrid)


def grid_panel(state: AnyHexState) -> Panel:
    taps, steps = inputs_for(FitGrid)
    offers = [Offer("Fit to taps", FitGrid(), (replace(taps, lowest=2, highest=MOST_TAPS), steps))]
    stands = [unit for unit in state.units if _stands_in_place(state, unit)]
    if len(stands) >= 2:
        offers.append(_fit_to_stands_offer(stands))
    hex_mm = min(max(round(state.mm_per_unit, 1), SMALLEST_HEX_MM), LARGEST_HEX_MM)
    offers.append(Offer("Hex size, or no grid", SetGrid(grid=state.grid, hex_mm=hex_mm), inputs_for(SetGrid)))
    advice = "To play on your own mat, fit the grid to it. The models stay where they are."
    if len(stands) < 2:
        advice += " Once two stands are down and confirmed, you can fit it to those."
    return Panel("Hex grid", (_describe(state), advice), offers=tuple(offers))


def _fit_to_stands_offer(stands: Sequence[HexUnit]) -> Offer:
    first, second = max(
        combinations(stands, 2), key=lambda pair: math.dist(pair[0].position, pair[1].position)
    )
    names = {unit.id: unit.name for unit in stands}
    inputs = (
        choice("first", "A stand", names),
        choice("second", "Another in its row", names),
        *inputs_for(FitGridToStands, ["steps"]),
    )
    advice = "Every stand should be in the middle of a hex, and two of them far apart in one straight row."
    return Offer("Fit to stands", FitGridToStands(first=first.id, second=second.id), inputs, advice)


def _fit(state: AnyHexState, points: Sequence[tuple[str, Point]], steps: int, umpire: Umpire) -> AnyHexState:
    if len(points) < 2 or points[0][1] == points[1][1]:
        raise InputError("Give the centres of two different hexes in one straight row.")
    first, second, *others = (point for _, point in points)

    # Of the numberings that suit the mat, take the one nearest the present, so the map barely turns.
    origin = Hex.containing(first)
    row_end = origin.along(round(bearing_deg(first, second) / 60), steps)
    meant = {first: origin.centre, second: row_end.centre}
    fitted = _checked(state.fitted(meant))
    # Near points first: each one steadies the fit before a further one has to be given its hex.
    for point in sorted(others, key=lambda other: min(math.dist(other, first), math.dist(other, second))):
        meant[point] = Hex.containing(state.same_place_in(fitted, point).at).centre
        fitted = _checked(state.fitted(meant))
    seen = {point: state.same_place_in(fitted, point).at for point in meant}
    miss, label = max((math.dist(seen[point], meant[point]), label) for label, point in points)
    umpire.require(
        miss <= _WORST_FIT,
        f"{label} is {miss * fitted.mm_per_unit:.0f} mm from the middle of a hex. Check it, and the steps.",
        "The grid",
    )
    fitted = fitted.but(grid=True)
    umpire.say(f"The grid is fitted to {len(points)} points. {_describe(fitted)}")
    return _with_units_left_standing(state, fitted)


def _checked(fitted: AnyHexState) -> AnyHexState:
    if not SMALLEST_HEX_MM <= fitted.mm_per_unit <= LARGEST_HEX_MM:
        raise InputError(
            f"That makes a hex {fitted.mm_per_unit:.0f} mm wide, and hexes run from {SMALLEST_HEX_MM} to "
            f"{LARGEST_HEX_MM} mm. Check the steps between the first two points."
        )
    return fitted


def _with_units_left_standing(before: AnyHexState, after: AnyHexState) -> AnyHexState:
    """The map has moved under the models, so each is recorded in the hex where it now stands."""
    placed = [unit for unit in before.units if unit.at is not None]
    poses = [after.snap(after.game_from_table(_on_table(before, unit))) for unit in placed]
    pairs = zip(placed, poses, strict=True)
    return after.with_units(*(unit.but(at=pose.at, heading=pose.heading_deg) for unit, pose in pairs))


def _on_table(state: AnyHexState, unit: HexUnit) -> Pose:
    """Where the model is, in millimetres: the camera knows that better than the snapped record does."""
    if unit.stand and _stands_in_place(state, unit):
        return Pose(unit.stand[:2], unit.stand[2])
    return state.table_from_game(unit.pose)


def _stands_in_place(state: AnyHexState, unit: HexUnit) -> bool:
    if unit.at is None or unit.stand is None:
        return False
    return state.in_one_hex(state.game_from_table(Pose(unit.stand[:2], 0)).at, unit.at)


def _describe(state: AnyHexState) -> str:
    if state.grid:
        return f"Hex centres are {state.mm_per_unit:.1f} mm apart."
    return f"There is no grid: a hex is {state.mm_per_unit:.1f} mm in a straight line."
