"""Missile Bay, as the page and the terminal ask for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest

from tablecam.games.missile_bay import checks, crew, movement, scans, turns
from tablecam.games.missile_bay.combat import defence, flight, launching
from tablecam.games.missile_bay.combat.launching import Launch
from tablecam.games.missile_bay.page import cards, offers, shipyard
from tablecam.games.missile_bay.page.shots import answer, every_shot, greatest_worth
from tablecam.games.missile_bay.pieces import Body, Missile, Piece, Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.geometry.hulls import wedge
from tablecam.geometry.plane import Pose
from tablecam.rules import shapes
from tablecam.rules.forms import Input
from tablecam.rules.hexes.fitting import GRID_ACTIONS
from tablecam.rules.hexes.map import hexes
from tablecam.rules.hexes.moves import HexRules, vetoed
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Inspection, MoveVerdict, Odds, OddsQuery, Placement
from tablecam.rules.views import Card, Offer, Selection, Status, Token, Viewer

_FACE_WEDGE_HEXES = 2.5


class MissileBay(HexRules[Engagement, Piece]):
    id = "missile-bay"
    title = "Missile Bay"
    credit = "The missile bay of Battlestations (Gorilla Games), as its fan wiki had it in 2013"
    state_type = Engagement
    move_type = movement.Move
    setting_names = ("remote_penalty", "gun_recharge", "gun_capacity", "end_arc_deg", "hit_location")
    actions = (
        *GRID_ACTIONS,
        *(turns.StartGame, turns.NextPhase, turns.Concede, movement.Move, movement.SetSpeed),
        *(Launch, launching.Steer, defence.Counter, defence.Dodge, scans.Scan, scans.AnswerScan),
        *(crew.Repair, crew.Walk, crew.Fight, crew.StepOutside),
    )

    def templates(self, state: Engagement) -> Mapping[str, Mapping[str, object]]:
        return shipyard.TEMPLATES

    def design_inputs(self, state: Engagement, unit: Piece) -> Sequence[Input]:
        return shipyard.design_inputs(unit)

    def as_built(self, unit: Piece) -> Piece:
        return unit.as_built() if isinstance(unit, Ship) else unit

    def inspect_unit(self, state: Engagement, unit: Piece) -> Inspection:
        return cards.inspect_ship(unit) if isinstance(unit, Ship) else Inspection()

    def inspect_side(self, state: Engagement, side: str) -> Inspection:
        return cards.inspect_fleet(state.units_of(side))

    def status(self, state: Engagement, viewer: Viewer) -> Status:
        return cards.status(state)

    def token(self, state: Engagement, unit: Piece) -> Token:
        return cards.token(state, unit)

    def card(self, state: Engagement, unit: Piece, viewer: Viewer) -> Card:
        return cards.card(state, unit)

    def offers(self, state: Engagement, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        if selection == Selection():
            return tuple(offers.table_offers(state))
        piece, goal = state.find(selection.unit), state.find(selection.target) or selection.spot
        if piece is None or piece.at is None or not state.is_under_way:
            return ()
        found: Iterable[Offer] = ()
        if isinstance(piece, Missile):
            found = (
                offers.steering_offers(state, piece, goal) if goal else offers.missile_offers(state, piece)
            )
        elif isinstance(piece, Ship) and selection.spot:
            found = offers.spot_offers(state, piece, selection.spot)
        elif isinstance(piece, Ship) and not goal:
            found = offers.ship_offers(state, piece)
        return tuple(found)

    def map_shapes(self, state: Engagement, viewer: Viewer, map_name: str) -> Sequence[Shape]:
        drawn = list(super().map_shapes(state, viewer, map_name))
        for body in state.every(Body):
            if body.map == map_name and body.kind != "relay-station":
                drawn.append(
                    shapes.area(state.region(body.position, 0), "bad" if body.kind == "star" else "warn")
                )
        for missile in state.every(Missile):
            if (
                missile.map == map_name
                and not missile.held
                and len(route := flight.forecast(state, missile)) > 1
            ):
                drawn.append(shapes.arrow(route, "warn", dashed=True, side=missile.side))
        for ship in state.every(Ship):
            if ship.map == map_name and state.is_under_way and movement.hexes_left(state, ship):
                ghost = state.region(movement.drift_end(state, ship), 0)
                drawn.append(shapes.outline(ghost, "faint", dashed=True, side=ship.side))
        return drawn

    def unit_shapes(self, state: Engagement, unit: Piece) -> Sequence[Shape]:
        if not isinstance(unit, Ship) or unit.is_wreck:
            return ()
        centre = state.centre(unit.position)
        ends = {"bow": Pose(centre, unit.heading), "stern": Pose(centre, unit.heading + 180)}
        arcs = {face: wedge(pose, state.end_arc_deg, _FACE_WEDGE_HEXES) for face, pose in ends.items()}
        return (
            *(shapes.outline(arc, "info", face) for face, arc in arcs.items()),
            *self.move_shapes(state, unit),
        )

    def move_shapes(self, state: Engagement, unit: Piece) -> Sequence[Shape]:
        left = movement.hexes_left(state, unit) if state.is_under_way else 0
        return (shapes.area(state.region(unit.position, left), "good", f"move {left}"),) if left else ()

    def judge_move(self, state: Engagement, unit: Piece, placement: Placement) -> MoveVerdict:
        left = movement.hexes_left(state, unit)
        why = f"{unit.name} has {hexes(left)} to move this {'phase' if state.phase_number else 'round'}"
        move = self.limited_move(state, unit, placement, left, why, movement.move_veto(unit))
        bodies = movement.bodies_on_the_way(state, unit, move.end.at)
        dangers = (
            f"{body.name} will destroy it." if body.kind == "star" else f"{body.name} takes a Piloting check."
            for body in bodies
        )
        confirm = move.confirm and replace(move.confirm, rolls_dice=bool(bodies))
        return replace(move, warnings=(*move.warnings, *dangers), confirm=confirm)

    def propose_move(self, state: Engagement, unit: Piece, placement: Placement) -> MoveVerdict:
        if unit.at is None or not state.is_under_way:
            return self.free_move(state, unit, placement)
        return self.judge_move(state, unit, placement)

    def shots(self, state: Engagement, attacker: Piece, target: Piece) -> Sequence[Odds]:
        return [vetoed(shot, checks.turn_veto(state)) for shot in every_shot(state, attacker, target)]

    def best_shot(self, state: Engagement, attacker: Piece, target: Piece) -> Odds | None:
        shots = (shot for shot in every_shot(state, attacker, target) if shot.verdict.allows and shot.worth)
        return max(shots, key=lambda shot: shot.worth, default=None)

    def best_of(
        self, state: Engagement, pairs: Sequence[tuple[Piece, Piece]]
    ) -> tuple[Odds, Piece, Piece] | None:
        return super().best_of(state, nlargest(1, pairs, key=lambda pair: greatest_worth(state, *pair)))

    def odds(self, state: Engagement, attacker: Piece, target: Piece, query: OddsQuery) -> Odds:
        return answer(state, state.the(Ship, attacker.id), target, query)
