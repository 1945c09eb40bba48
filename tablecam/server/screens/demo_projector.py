"""The demo's projector: a simulated one, aligned through the simulated camera like any other."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tablecam.demo.projected_picture import projected_picture
from tablecam.demo.projector import SimulatedProjector
from tablecam.geometry.hulls import hull
from tablecam.geometry.plane import Point, Pose
from tablecam.play.match import Snapshot
from tablecam.play.view import board_view
from tablecam.rules import shapes
from tablecam.rules.colours import side_colours
from tablecam.rules.shapes import Shape
from tablecam.rules.state import AnyState
from tablecam.rules.views import Viewer
from tablecam.server.screens.highlights import Highlights, highlights
from tablecam.server.screens.projection import SIMULATED, Connection
from tablecam.vision.arrays import Floats, Picture

if TYPE_CHECKING:
    from tablecam.server.table_server import TableServer

_SIZE_PX = (1920, 1080)
_POSITION = (0.15, -0.45, 1.1)  # In table lengths: on a stand at the near left, some 40 degrees off vertical.
_BRIGHTNESS = 16  # A dimmed room, so that the light shows on the dark mat.
_BLACK_CLOTH_LEVEL = 64
_BUMP_DEG = np.array([1.0, -0.6, 1.5])


class DemoProjector:
    def __init__(self, server: "TableServer") -> None:
        self._server = server
        self._connection: Connection | None = None
        self._projector: SimulatedProjector | None = None
        self._size_mm: Point | None = None
        self._bump_deg = _BUMP_DEG
        self._drawn_from: object = None
        self._picture = np.empty(0, np.uint8)

    def switch(self, *, on: bool) -> None:
        server = self._server
        with server.changing:
            if not server.demo_table or on == (self._connection is not None):
                return
            if self._connection:
                server.demo_table.set_projected(None)
                server.projection.disconnect(self._connection)
                server.audience.remove_screen()
                self._connection = None
                return
            server.audience.check_room()
            connection = self._connection = server.projection.connect(SIMULATED, _SIZE_PX)
            server.audience.add_screen()
            server.demo_table.set_projected(lambda size_mm: self._projected(connection, size_mm))

    def bump(self) -> None:
        """To and fro, so that it never wanders off the table."""
        if self._projector:
            self._projector = self._projector.bumped(tuple(self._bump_deg))
            self._bump_deg = -self._bump_deg

    def _projected(self, connection: Connection, size_mm: Point) -> tuple[SimulatedProjector, Picture]:
        if self._projector is None or size_mm != self._size_mm:
            x_mm, y_mm, z_mm = np.multiply(_POSITION, max(size_mm))
            placed = SimulatedProjector.covering(size_mm, (x_mm, y_mm, z_mm), brightness=_BRIGHTNESS)
            self._projector = replace(placed, darkest_level=_BLACK_CLOTH_LEVEL)
            self._size_mm = size_mm
        server, now = self._server, self._server.match.now
        throw = server.projection.throw(connection)
        shown = highlights(now, server.audience.weighing(now), server.tracking.table_view.tags)
        if (throw, shown, now) != self._drawn_from:
            self._drawn_from = (throw, shown, now)
            self._picture = projected_picture(
                _SIZE_PX, throw, _shapes(now, shown), _table_from_game(now.state), side_colours(now.state)
            )
        return self._projector, self._picture


def _shapes(now: Snapshot, shown: Highlights) -> list[Shape]:
    state, board = now.state, board_view(now.rules, now.state, Viewer())
    drawn = list(board["maps"][state.map_on_table])
    drawn += [
        shapes.outline(state.hull(state.unit(unit.id)), "plain", side=unit.side)
        for unit in board["units"]
        if unit.at and unit.on_map and unit.map == state.map_on_table
    ]
    for errand in shown.errands:
        drawn.append(shapes.area(hull(errand.goal, *state.model_size(state.unit(errand.unit))), "warn"))
        drawn.append(shapes.arrow([errand.start or errand.goal.at, errand.goal.at], "warn"))
    if shown.preview and state.unit(shown.preview.unit).map == state.map_on_table:
        drawn += shown.preview.shapes
    return drawn


def _table_from_game(state: AnyState) -> Floats:
    origin, along_x, along_y = (
        np.array([*state.table_from_game(Pose(at, 0)).at, 1]) for at in ((0, 0), (1, 0), (0, 1))
    )
    return np.column_stack([along_x - origin, along_y - origin, origin])
