"""Keeping the simulated table in step with a game: a brick model for every tagged unit."""

import math
import threading
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from tablecam.demo.scenery import Plot
from tablecam.demo.simulated_model import SimulatedModel
from tablecam.demo.simulator import Projected, SimulatedTable
from tablecam.errors import InputError
from tablecam.geometry.lengths import STUD_MM
from tablecam.geometry.plane import Point, Pose
from tablecam.rules.colours import NEUTRAL, side_colours
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, TagMount, Unit
from tablecam.rules.views import ModelKind
from tablecam.vision.live.tracking_thread import TrackingThread

_BASEPLATE_MM = 32 * STUD_MM
_SIDE_RANGE_MM = (300, 4000)
_GRID_RANGE_MM = (10, 1000)
_MODEL_RANGE_MM = (40, 900)
_PARKING_PITCH_MM = 130
_RIM_MM = 30
"""How far past the anchors a model can still stand."""
_SPARE_IDS = range(99, 17, -1)


class DemoTable:
    def __init__(self, tracking: TrackingThread) -> None:
        self._tracking = tracking
        self._lock = threading.RLock()
        self._setting: object = None
        self._spares: set[int] = set()
        self._recorded: dict[str, Pose] = {}
        """Each unit's place on record, when the game was last followed."""
        self.table: SimulatedTable | None = None
        self._projected: Projected | None = None

    def follow(self, game_id: str, rules: AnyRules, state: AnyState) -> None:
        """Put down new models, lift those that are gone, and carry those that the rules have moved."""
        with self._lock:
            setting = (game_id, state.map_on_table)
            earlier = self._recorded
            self._recorded = {unit.id: unit.pose for unit in state.units if unit.at is not None}
            if self.table is not None and setting == self._setting:
                stands = self._stands(rules, state, self.table.stands)
                if stands != self.table.stands:
                    self.table.set_stands(stands)
                for unit in state.units:
                    if unit.at is not None and unit.pose != earlier.get(unit.id):
                        self._carry_to_its_place(rules, state, unit, stands)
                return
            grid_mm = {"hex": state.mm_per_unit, "plates": _BASEPLATE_MM}.get(rules.surface)
            self._setting, self._spares = setting, set()
            self.table = SimulatedTable(
                _size_mm(state),
                self._stands(rules, state, ()),
                rules.surface,
                grid_mm and _within(grid_mm, _GRID_RANGE_MM),
                plots=_plots(state),
            )
            self.table.projected = self._projected
            self._tracking.set_source(self.table)
            self._tracking.set_table(self.table.table.but(tags=()))

    def move(self, state: AnyState, unit: Unit, pose: Pose) -> None:
        """Have the hand carry a unit's model to a pose in game distances."""
        if not unit.tags or self.table is None:
            raise InputError(f"{unit.name} has no stand to move.")
        on_table = {stand.tag_id for stand in self.table.stands}
        for mount in unit.tags:
            if mount.id in on_table:
                self.table.move(mount.id, *_tag_pose(state.table_from_game(pose), mount))

    def set_projected(self, projected: Projected | None) -> None:
        """For this table, and those of later games."""
        with self._lock:
            self._projected = projected
            if self.table:
                self.table.projected = projected

    def bump_camera(self) -> None:
        if self.table:
            self.table.bump_camera()

    def put_down_spare(self, rules: AnyRules, state: AnyState) -> int:
        """A model whose tag no unit has yet, for trying out enrolment."""
        with self._lock:
            stands = self.table.stands if self.table else ()
            taken = {stand.tag_id for stand in stands} | {tag.id for unit in state.units for tag in unit.tags}
            tag_id = next((tag_id for tag_id in _SPARE_IDS if tag_id not in taken), None)
            if tag_id is None or self.table is None:
                raise InputError("The demo has no spare tags left.")
            model: ModelKind = "figure" if rules.surface == "plates" else "ship"
            self._spares.add(tag_id)
            spare = SimulatedModel(tag_id, 36, 28.8, _clear_spot(state, stands), 0, 130, 64, NEUTRAL, model)
            self.table.set_stands([*stands, spare])
            return tag_id

    def _carry_to_its_place(
        self, rules: AnyRules, state: AnyState, unit: Unit, stands: Iterable[SimulatedModel]
    ) -> None:
        stand = next((stand for stand in stands if unit.tags and stand.tag_id == unit.tags[0].id), None)
        if stand is None:
            return
        model = state.game_from_table(_model_pose(stand.pose, unit.tags[0]))
        if not rules.is_in_place(state, unit, model):
            self.move(state, unit, unit.pose)

    def _stands(
        self, rules: AnyRules, state: AnyState, earlier: Iterable[SimulatedModel]
    ) -> tuple[SimulatedModel, ...]:
        standing = {stand.tag_id: stand for stand in earlier}
        stands = {tag_id: standing[tag_id] for tag_id in self._spares if tag_id in standing}
        colours = side_colours(state)
        for unit in state.units:
            token, presence = rules.token(state, unit), rules.presence(state, unit)
            if not unit.tags or unit.map != state.map_on_table or not presence.on_map:
                continue
            if unit.at is not None and not _is_on_the_table(state, unit):
                continue
            mount, colour = unit.tags[0], colours.get(unit.side, NEUTRAL)
            if mount.id in standing:
                stands[mount.id] = replace(standing[mount.id], colour=colour)
                continue
            pose = _tag_pose(_first_pose(state, unit, [*standing.values(), *stands.values()]), mount)
            length_mm, width_mm = (
                _within(side * state.mm_per_unit, _MODEL_RANGE_MM) for side in state.model_size(unit)
            )
            stands[mount.id] = SimulatedModel(
                mount.id, mount.size_mm, mount.height_mm, *pose, length_mm, width_mm, colour, token.model
            )
        return tuple(sorted(stands.values(), key=lambda stand: stand.tag_id))


def _plots(state: AnyState) -> list[Plot]:
    return [
        Plot(area.kind, [state.table_from_game(Pose(corner, 0)).at for corner in area.outline])
        for area in state.terrain
        if area.map == state.map_on_table
    ]


def _first_pose(state: AnyState, unit: Unit, others: Iterable[SimulatedModel]) -> Pose:
    """Where a model is put down: its place on record, or for an undeployed one anywhere clear."""
    if unit.at is None:
        return Pose(_clear_spot(state, others), 0)
    return state.table_from_game(unit.pose)


def _tag_pose(model: Pose, mount: TagMount) -> Pose:
    return Pose(model.to_world((mount.ahead_mm, mount.left_mm)), model.heading_deg + mount.rotation_deg)


def _model_pose(tag: Pose, mount: TagMount) -> Pose:
    heading_deg = tag.heading_deg - mount.rotation_deg
    return Pose(Pose(tag.at, heading_deg).to_world((-mount.ahead_mm, -mount.left_mm)), heading_deg)


def _is_on_the_table(state: AnyState, unit: Unit) -> bool:
    at_mm = state.table_from_game(unit.pose).at
    return all(
        -_RIM_MM <= along <= side + _RIM_MM for along, side in zip(at_mm, _size_mm(state), strict=True)
    )


def _clear_spot(state: AnyState, stands: Iterable[SimulatedModel]) -> Point:
    """The spot on the table furthest from every model, the edges and their anchors."""
    width_mm, depth_mm = _size_mm(state)
    places = [stand.at_mm for stand in stands]
    places += [state.table_from_game(unit.pose).at for unit in state.units if unit.at is not None]
    xs, ys = (
        range(_PARKING_PITCH_MM, int(side) - 100, _PARKING_PITCH_MM // 2) for side in (width_mm, depth_mm)
    )

    def room_mm(spot: Point) -> float:
        to_edge_mm = min(*spot, width_mm - spot[0], depth_mm - spot[1])
        return min([2 * to_edge_mm, *(math.dist(spot, place) for place in places)])

    return max(product(map(float, xs), map(float, ys)), key=room_mm)


def _size_mm(state: AnyState) -> Point:
    width_mm, depth_mm = state.layout.size_mm
    return _within(width_mm, _SIDE_RANGE_MM), _within(depth_mm, _SIDE_RANGE_MM)


def _within(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])
