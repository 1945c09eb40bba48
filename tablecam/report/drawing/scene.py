"""One map during one span of the game, drawn whole or part of the way through."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from PIL import Image

from tablecam.geometry.plane import Point, Pose
from tablecam.play.pictures import WholePicture
from tablecam.play.view import UnitView, board_view
from tablecam.report.drawing import ground, marks
from tablecam.report.drawing.canvas import Box, Canvas
from tablecam.report.drawing.framing import Bounds, Frame
from tablecam.report.drawing.labels import Label, draw_labels, draw_title
from tablecam.report.drawing.tokens import Token
from tablecam.report.records import ONLOOKER, Chronicle, Side, Span
from tablecam.rules.colours import NEUTRAL
from tablecam.rules.state import AnyState

_MOST_SHOTS = 150
_MOST_MISSES = 25
"""More than this only hide the hits."""
_MANY_ARROWS = 16


def busiest_maps(span: Span, most: int) -> list[str]:
    """The maps on which most happened. With no doings at all, the one on the table."""
    doings = Counter([move.map for move in span.moves] + 3 * [blow.map for blow in span.blows])
    return [name for name, _ in doings.most_common(most)] or [span.after.map_on_table]


class Scene:
    def __init__(
        self,
        chronicle: Chronicle,
        span: Span,
        map_name: str,
        photo: WholePicture | None,
        *,
        with_shots: bool = True,
    ) -> None:
        self._rules, self._span, self._map, self._photo = chronicle.rules, span, map_name, photo
        self._of_the_forces = {unit.id for unit in chronicle.units}
        self._with_shots = with_shots
        board = board_view(self._rules, span.after, ONLOOKER)
        self._shapes = board["maps"].get(map_name, [])
        self._units = self._shown(board["units"])
        # An overview marks a loss on its wreck, which may have drifted far since.
        wrecks = {unit.id: _pose_mm(span.after, unit).at for unit in self._units if not with_shots}
        self._losses = [
            replace(loss, at_mm=wrecks.get(loss.unit.id, loss.at_mm))
            for loss in span.losses
            if loss.map == map_name and loss.at_mm
        ]
        blows = [blow for blow in span.blows if with_shots and blow.map == map_name and blow.target]
        self._blows = [blow for blow in blows if blow.to_mm][-_MOST_SHOTS:]
        self._moves = [
            move for move in span.moves if move.map == map_name and (with_shots or not move.is_ordnance)
        ]

    @property
    def table_mm(self) -> Bounds:
        return (0, 0, *self._span.after.layout.size_mm)

    @property
    def places_mm(self) -> list[Point]:
        """What the picture must hold: the action, and each fighting unit from bow to stern."""
        action = [point for move in self._moves if not move.is_ordnance for point in move.path_mm]
        action += [at for blow in self._blows for at in (blow.from_mm, blow.to_mm) if at]
        action += [loss.at_mm for loss in self._losses if loss.at_mm]
        state, involved = (
            self._span.after,
            {each.id for b in self._blows for each in (b.attacker, b.target) if each},
        )
        is_one_blow = len(self._span.steps) == 1 and bool(involved)
        for unit in self._units:
            is_fighting = unit.id in self._of_the_forces and not unit.is_out
            if unit.id in involved or (is_fighting and not is_one_blow):
                pose, half_length_mm = _pose_mm(state, unit), unit.length * state.mm_per_unit / 2
                action += [pose.to_world((half_length_mm, 0)), pose.to_world((-half_length_mm, 0))]
        return action

    def background(self, frame: Frame, em: float) -> Canvas:
        if self._photo:
            canvas = ground.photographed(self._photo, frame, em)
        else:
            canvas = ground.drawn(self._rules.surface, self.table_mm, frame, em)
        ground.draw_shapes(canvas, frame, self._span.after, self._shapes)
        return canvas

    def picture(self, width_px: int, em: float, title: str) -> Image.Image:
        frame = Frame.around(self.places_mm, self.table_mm, width_px)
        canvas = self.background(frame, em)
        self.draw(canvas, frame, title=title)
        return canvas.finished()

    def draw(
        self, canvas: Canvas, frame: Frame, *, moved: float = 1, has_fired: bool = True, title: str = ""
    ) -> None:
        """`moved` is the share of each move that has been made."""
        tokens = list(self._tokens(frame, canvas.em, moved, has_fired))
        shots = self._shots(frame) if has_fired else []
        losses = [(loss.unit, frame.pixel(loss.at_mm)) for loss in self._losses if has_fired and loss.at_mm]
        marks.draw_light(canvas, shots, [at for _, at in losses])
        self._draw_ghosts(canvas, frame)
        self._draw_moves(canvas, frame, tokens, moved)
        for token in tokens:
            self._draw_unit(canvas, token)
        for shot in shots:
            marks.draw_shot(canvas, shot)
        for shot in shots:
            if shot.did_harm:
                marks.draw_hit(canvas, shot.end)
        for _, at in losses:
            marks.draw_loss(canvas, at)
        burst = marks.BURST_RADIUS_EM * canvas.em * 0.8
        labels = [
            Label(unit.name, unit.side.colour, (x - burst, y - burst, x + burst, y + burst), is_lost=True)
            for unit, (x, y) in losses
        ]
        named = self._of_the_forces - {unit.id for unit, _ in losses}
        labels += _names([token for token in tokens if token.unit.id in named or token.unit.model == "rock"])
        bodies: list[Box] = [label.beside for label in labels] + (
            [draw_title(canvas, title)] if title else []
        )
        draw_labels(canvas, labels, bodies)

    @cached_property
    def _pictured(self) -> set[str]:
        """The units whose models the photo shows in their places."""
        state, photo = self._span.after, self._photo
        return {unit.id for unit in state.units if photo and photo.facts.shows(state, unit)}

    @cached_property
    def _units_before(self) -> list[UnitView]:
        return self._shown(board_view(self._rules, self._span.before, ONLOOKER)["units"])

    @cached_property
    def _routes(self) -> list[tuple[str, Side | None, bool, list[Point]]]:
        """Each unit's id, side, whether it is ordnance, and its path, with moves that follow on joined."""
        routes: list[tuple[str, Side | None, bool, list[Point]]] = []
        latest: dict[str, list[Point]] = {}
        for move in self._moves:
            path = latest.get(move.unit_id)
            if path and marks.length_of([path[-1], move.path_mm[0]]) < 1:
                path += move.path_mm[1:]
            else:
                latest[move.unit_id] = list(move.path_mm)
                routes.append((move.unit_id, move.side, move.is_ordnance, latest[move.unit_id]))
        return routes

    def _shown(self, units: Sequence[UnitView]) -> list[UnitView]:
        """The largest first, so that none is hidden under another."""
        placed = (unit for unit in units if unit.on_map and unit.at and unit.map == self._map)
        return sorted(placed, key=lambda unit: -unit.length)

    def _tokens(self, frame: Frame, em: float, moved: float, has_fired: bool) -> Iterator[Token]:
        state = self._span.after
        paths = {unit_id: path for unit_id, _, _, path in self._routes}
        later = {unit.id: unit for unit in self._units}
        for unit in self._units if has_fired else self._units_before:
            pose = _pose_mm(state if has_fired else self._span.before, unit)
            if not has_fired and unit.id in self._pictured and unit.id in later:
                pose = _pose_mm(state, later[unit.id])  # The photo has it there all along.
            elif not has_fired and (path := paths.get(unit.id)):
                turn_deg = (later.get(unit.id, unit).heading - unit.heading + 180) % 360 - 180
                pose = Pose(
                    marks.part_of(path, moved * marks.length_of(path))[-1],
                    pose.heading_deg + moved * turn_deg,
                )
            if frame.holds(pose.at):
                yield _token(unit, pose, state, frame, em)

    def _draw_unit(self, canvas: Canvas, token: Token) -> None:
        if token.unit.id in self._pictured:
            token.draw_ring(canvas)
        elif self._photo and token.unit.id in self._photo.facts.models_mm:
            # Its model is in the photo, but has yet to be carried here.
            token.draw_ghost(canvas, opacity=0.3 if token.unit.is_out else 1)
        else:
            token.draw_model(canvas)

    def _draw_ghosts(self, canvas: Canvas, frame: Frame) -> None:
        """Where each ship began. Its own hull would hide the arrow of a short move."""
        state, movers = self._span.before, {move.unit_id for move in self._moves}
        for unit in self._units_before if self._with_shots else ():
            if unit.id in movers and unit.model == "ship":
                _token(unit, _pose_mm(state, unit), state, frame, canvas.em).draw_ghost(canvas, opacity=0.3)

    def _draw_moves(self, canvas: Canvas, frame: Frame, tokens: Sequence[Token], moved: float) -> None:
        reach_px = {token.unit.id: token.half_size_px[0] for token in tokens}
        weight = 0.7 if len(self._routes) > _MANY_ARROWS else 1
        for unit_id, side, is_ordnance, path_mm in self._routes:
            whole = [frame.pixel(point) for point in path_mm]
            path, colour = (
                marks.part_of(whole, moved * marks.length_of(whole)),
                side.colour if side else NEUTRAL,
            )
            if len(path) < 2:
                continue
            if is_ordnance:
                marks.draw_flight(canvas, path, colour)
            else:
                marks.draw_move(canvas, path, colour, short_by=reach_px.get(unit_id, 0), weight=weight)

    def _shots(self, frame: Frame) -> list[marks.Shot]:
        """Misses first, so that hits lie on top. Shots along one line are drawn as one."""
        shots = dict.fromkeys(
            marks.Shot(
                frame.pixel(blow.from_mm) if blow.from_mm else None,
                frame.pixel(blow.to_mm),
                blow.side.colour if blow.side else NEUTRAL,
                blow.did_harm,
            )
            for blow in self._blows
            if blow.to_mm
        )
        misses = [shot for shot in shots if not shot.did_harm and replace(shot, did_harm=True) not in shots]
        return misses[-_MOST_MISSES:] + [shot for shot in shots if shot.did_harm]


def _pose_mm(state: AnyState, unit: UnitView) -> Pose:
    assert unit.at
    return state.table_from_game(Pose(unit.at, unit.heading))


def _token(unit: UnitView, pose_mm: Pose, state: AnyState, frame: Frame, em: float) -> Token:
    pose_px = Pose(frame.pixel(pose_mm.at), -pose_mm.heading_deg)
    return Token.of(unit, pose_px, state.mm_per_unit * frame.px_per_mm, em)


def _names(tokens: Sequence[Token]) -> list[Label]:
    labels = [
        Label(
            token.unit.name,
            token.unit.colour,
            token.box,
            health=None if token.unit.is_out else token.unit.health,
            is_faint=token.unit.is_out or not token.unit.side,
        )
        for token in tokens
    ]
    return sorted(labels, key=lambda label: label.is_faint)
