"""A webcam over a table that exists only in memory. Its frames go through the real tracker."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from tablecam.demo.camera import BARREL_K1, CENTRE_PX, FOCAL_PX, HEIGHT_PX, PICTURE, WIDTH_PX, SimulatedCamera
from tablecam.demo.canvas import Canvas, Light, vignetted
from tablecam.demo.hand import Carry, draw_hand
from tablecam.demo.models import pieces_of
from tablecam.demo.projector import Beam, SimulatedProjector
from tablecam.demo.scenery import Plot, build_on, invented_plots
from tablecam.demo.simulated_model import SimulatedModel, Surface
from tablecam.demo.sprites import Card, Sprite, draw_model, paste
from tablecam.demo.surfaces import draw_surface
from tablecam.errors import InputError
from tablecam.geometry.plane import Point, Pose
from tablecam.vision.arrays import Picture
from tablecam.vision.lens import Lens
from tablecam.vision.sources import Frame
from tablecam.vision.table import DEFAULT_DICTIONARY, TAG_COUNTS, Anchor, Table, TagSpec

_SIDE_RANGE_MM = (300, 4000)
_GRID_RANGE_MM = (10, 1000)
_USUAL_GRID_MM = {"hex": 64.0, "plates": 256.0}
_OUT_OF_SIGHT_MM = 800
_MOST_HANDS = 2
_CAMERA_BUMP_DEG = (0.2, 1.5, 0.4)
_BUSY_INTERVAL_S, _IDLE_INTERVAL_S = 0.1, 0.5
_SETTLING_S = 1.5  # Frames keep coming quickly for this long, so that the tracker sees a stand rest.

Projected = Callable[[Point], tuple[SimulatedProjector, Picture]]
"""Asked at each frame, with the table's size, for a projector and its picture."""


class SimulatedTable:
    """A `FrameSource` with an anchor at each corner of `size_mm`. Any thread may move its stands.

    `grid_mm` is a baseplate's side, or the distance between hex centres along x. Both grids start at 0,0.
    Baseplates get scenery on `plots`, or wherever there is room if none are given.
    """

    status = ""

    def __init__(
        self,
        size_mm: Point,
        stands: Iterable[SimulatedModel] = (),
        surface: Surface = "space",
        grid_mm: float | None = None,
        plots: Iterable[Plot] = (),
        clock_s: Callable[[], float] = time.monotonic,
    ) -> None:
        self.size_mm = size_mm
        self._surface = surface
        self._grid_mm = grid_mm or _USUAL_GRID_MM.get(surface, _GRID_RANGE_MM[1])
        for side_mm in size_mm:
            _check_range("A side of the simulated table", side_mm, *_SIDE_RANGE_MM)
        _check_range("The simulated table's grid", self._grid_mm, *_GRID_RANGE_MM)
        self._clock_s = clock_s
        self._camera = SimulatedCamera.over(size_mm)
        corners = [(0, 0), (size_mm[0], 0), size_mm, (0, size_mm[1])]
        self._anchors = tuple(Anchor(id=index, at=at) for index, at in enumerate(corners))

        self._changed = threading.Condition()
        self._stands = {stand.tag_id: stand for stand in stands}
        self._carries: dict[int, Carry] = {}
        self._busy_until_s = self._last_frame_s = -math.inf
        self._closed = False

        self._drawing = threading.Lock()
        self._plots = [plot for plot in plots if all(map(self._is_near, plot.outline_mm))]
        if surface == "plates" and not self._plots:
            self._plots = invented_plots(size_mm, self.stands)
        self._sprites: dict[SimulatedModel, Sprite | None] = {}
        self.projected: Projected | None = None
        self._beam: Beam | None = None
        self._bump_deg = np.array(_CAMERA_BUMP_DEG)

    @property
    def stands(self) -> tuple[SimulatedModel, ...]:
        """Where each stand is, or will be once the hand has put it down."""
        with self._changed:
            return tuple(self._stands.values())

    @property
    def table(self) -> Table:
        """The table file that describes this table and its camera."""
        matrix = ((FOCAL_PX, 0, CENTRE_PX[0]), (0, FOCAL_PX, CENTRE_PX[1]), (0, 0, 1))
        lens = Lens(width=WIDTH_PX, height=HEIGHT_PX, camera_matrix=matrix, dist_coeffs=(BARREL_K1, 0, 0, 0))
        tags = [TagSpec(id=s.tag_id, size=s.tag_size_mm, height=s.tag_height_mm) for s in self.stands]
        return Table(lens=lens, anchors=self._anchors, anchor_error=0).with_tags(tags)

    def set_stands(self, stands: Iterable[SimulatedModel]) -> None:
        """Show exactly these stands from the next frame on. One that is on its way there goes on."""
        with self._changed:
            self._stands = {stand.tag_id: stand for stand in stands}
            self._carries = {
                tag_id: carry
                for tag_id, carry in self._carries.items()
                if tag_id in self._stands and self._stands[tag_id].pose == carry.end
            }
            self._stay_busy(self._clock_s())

    def move(self, tag_id: int, at_mm: Point, heading_deg: float) -> None:
        """Have a hand carry a stand to a place. Calling again on the way redirects it."""
        if not all(map(math.isfinite, (*at_mm, heading_deg))):
            raise InputError("A stand's place and heading must be finite numbers.")
        end = Pose((at_mm[0], at_mm[1]), heading_deg)
        with self._changed:
            if (stand := self._stands.get(tag_id)) is None:
                raise InputError(f"No stand on the simulated table has tag {tag_id}.")
            now_s = self._clock_s()
            carry = self._carries.get(tag_id)
            if carry and now_s < carry.finish_s:
                carry = carry.redirected(end, now_s)
            else:
                carry = Carry.begin(stand.pose, end, now_s, self.size_mm)
            self._carries[tag_id] = carry
            self._stands[tag_id] = _placed(stand, end)
            self._stay_busy(carry.finish_s)

    def render(self) -> Picture:
        """What the camera sees now."""
        with self._drawing:
            stands, hands = self._scene(self._clock_s())
            self._sprites = {
                stand: self._sprites[stand] if stand in self._sprites else self._draw(stand)
                for stand in sorted(stands, key=lambda stand: stand.tag_height_mm)
            }
            sprites = [*self._sprites.values(), *(draw_hand(self._camera, *hand) for hand in hands)]
            return self._canvas.expose([sprite for sprite in sprites if sprite], self._light(stands))

    def bump_camera(self) -> None:
        """To and fro, so that the anchors stay in view."""
        with self._drawing:
            turn, self._bump_deg = cv2.Rodrigues(np.radians(self._bump_deg))[0], -self._bump_deg
            self._camera = replace(self._camera, camera_from_table=turn @ self._camera.camera_from_table)
            self._sprites, self._beam = {}, None
            vars(self).pop("_canvas", None)

    def next_frame(self, timeout_s: float) -> Frame | None:
        give_up_s = self._clock_s() + timeout_s
        with self._changed:
            while (
                (now_s := self._clock_s()) < (due_s := self._due_s())
                and now_s < give_up_s
                and not self._closed
            ):
                self._changed.wait(min(due_s, give_up_s) - now_s)
            if self._closed or now_s < due_s:
                return None
            if self._last_frame_s == -math.inf:
                self._stay_busy(now_s + 1)
            self._last_frame_s = now_s
        return Frame(self.render(), now_s)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _light(self, stands: list[SimulatedModel]) -> Light | None:
        if (projected := self.projected) is None:
            return None
        projector, picture = projected(self.size_mm)
        if self._beam is None or self._beam.projector is not projector:
            self._beam = Beam(projector, self._camera)
        if picture is not self._beam.picture:
            with self._changed:
                self._stay_busy(self._clock_s())
        return self._beam.light(picture, stands)

    def _due_s(self) -> float:
        is_busy = self._last_frame_s < self._busy_until_s
        return self._last_frame_s + (_BUSY_INTERVAL_S if is_busy else _IDLE_INTERVAL_S)

    def _stay_busy(self, until_s: float) -> None:
        self._busy_until_s = max(self._busy_until_s, until_s + _SETTLING_S)
        self._changed.notify_all()

    def _scene(self, now_s: float) -> tuple[list[SimulatedModel], list[tuple[SimulatedModel, float, float]]]:
        """The stands in sight, and for each hand its stand, its arm's direction and how far off it is."""
        with self._changed:
            carries = {tag_id: carry for tag_id, carry in self._carries.items() if now_s < carry.finish_s}
            stands = [
                _placed(stand, carries[tag_id].pose(now_s)) if tag_id in carries else stand
                for tag_id, stand in self._stands.items()
            ]
        stands = [stand for stand in stands if self._can_show(stand)]
        hands = [
            (s, carry.arm_deg, carry.withdrawn(now_s)) for s in stands if (carry := carries.get(s.tag_id))
        ]
        return stands, hands[:_MOST_HANDS]

    def _can_show(self, stand: SimulatedModel) -> bool:
        """A game may hold anything: a unit far off the table, or a tag that is not tablecam's own."""
        return (
            self._is_near(stand.at_mm)
            and stand.tag_height_mm < self._camera.position_mm[2] / 2
            and stand.tag_id in range(TAG_COUNTS[DEFAULT_DICTIONARY])
        )

    def _is_near(self, at_mm: Point) -> bool:
        off_table_mm = max(max(-at, at - side) for at, side in zip(at_mm, self.size_mm, strict=True))
        return off_table_mm < _OUT_OF_SIGHT_MM

    def _draw(self, stand: SimulatedModel) -> Sprite | None:
        card = Card(stand.tag_id, stand.tag_size_mm, stand.tag_height_mm)
        return draw_model(self._camera, stand.pose, pieces_of(stand), card)

    @cached_property
    def _canvas(self) -> Canvas:
        picture = vignetted(
            draw_surface(self._camera, self.size_mm, self._surface, self._grid_mm, self._plots)
        )
        fixtures = [
            draw_model(self._camera, Pose(a.at, 90), [], Card(a.id, a.size, 0)) for a in self._anchors
        ]
        if self._surface == "plates":
            fixtures[:0] = [
                draw_model(self._camera, *build_on(plot, n)) for n, plot in enumerate(self._plots)
            ]
        paste(picture, PICTURE, [sprite for sprite in fixtures if sprite])
        return Canvas(picture)


def _placed(stand: SimulatedModel, pose: Pose) -> SimulatedModel:
    return replace(stand, at_mm=pose.at, heading_deg=pose.heading_deg)


def _check_range(what: str, value_mm: float, least_mm: float, most_mm: float) -> None:
    if not least_mm <= value_mm <= most_mm:
        raise InputError(f"{what} should be {least_mm} to {most_mm} mm, not {value_mm:g}.")
