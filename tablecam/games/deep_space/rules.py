"""Deep Space's battle, as the protocol asks for it."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from tablecam.games.deep_space import building, deployment, orders, scale, turns
from tablecam.games.deep_space.combat import firing, ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import launching
from tablecam.games.deep_space.movement import docking, moves, tractors
from tablecam.games.deep_space.page import cards, judging, offers, overlays, shipyard, shots, status, threats
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.geometry.plane import Point, Pose
from tablecam.rules.action import AnyAction
from tablecam.rules.forms import Input
from tablecam.rules.protocol import IN_PLACE_DEG, Rules
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Inspection, Measurement, MoveVerdict, Odds, OddsQuery, Placement
from tablecam.rules.views import Card, Offer, Panel, Selection, Status, Token, Viewer

_IN_PLACE_TOLERANCES = 1.1
"""The smallest bend ends right at the edge of the tolerance, and its stand must still count as in place."""


class DeepSpaceRules(Rules[Battle, Craft]):
    id = "deep-space"
    title = "Brikwars: Deep Space"
    credit = "Brikwars: Deep Space is a fan supplement to Mike Rayhawk's BrikWars."
    state_type = Battle
    surface = "space"
    terrain_kinds: ClassVar[Mapping[str, str]] = {
        "asteroid": "Asteroid",
        "debris": "Debris",
        "planet": "Planet",
    }
    setting_names: ClassVar[Sequence[str]] = (
        *("budget", "max_start_speed", "deploy_gap", "last_round", "last_fleet_wins"),
        *("scale", "microscale", "options"),
    )
    actions: ClassVar[Sequence[type[AnyAction]]] = (
        *(
            scale.SetScale,
            deployment.Deploy,
            turns.StartBattle,
            turns.EndTurn,
            turns.Concede,
            turns.CallTheBattle,
        ),
        *(moves.Move, moves.BankDp, moves.DriftTheRest, docking.Dock, docking.Undock),
        *(tractors.Tractor, tractors.Release, firing.Fire, orders.GiveOrders, orders.CaptureIff),
        *(launching.Launch, launching.DropMine, launching.SendDrone, moves.Steer, turns.FlyMissiles),
    )

    def templates(self, state: Battle) -> Mapping[str, Mapping[str, object]]:
        return shipyard.templates()

    def design_inputs(self, state: Battle, unit: Craft) -> Sequence[Input]:
        return shipyard.design_inputs(state, unit)

    def as_built(self, unit: Craft) -> Craft:
        return building.as_built(unit)

    def inspect_unit(self, state: Battle, unit: Craft) -> Inspection:
        return building.inspect_unit(state, unit)

    def inspect_side(self, state: Battle, side: str) -> Inspection:
        return building.inspect_side(state, side)

    def status(self, state: Battle, viewer: Viewer) -> Status:
        return status.status(state, viewer)

    def token(self, state: Battle, unit: Craft) -> Token:
        return cards.token(state, unit)

    def card(self, state: Battle, unit: Craft, viewer: Viewer) -> Card:
        return cards.card(state, unit)

    def map_shapes(self, state: Battle, viewer: Viewer, map_name: str) -> Sequence[Shape]:
        return list(overlays.map_shapes(state, map_name))

    def unit_shapes(self, state: Battle, unit: Craft) -> Sequence[Shape]:
        return list(overlays.unit_shapes(state, unit))

    def move_shapes(self, state: Battle, unit: Craft) -> Sequence[Shape]:
        return list(overlays.reachable(state, unit))

    def offers(self, state: Battle, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        return list(offers.offers(state, selection))

    def panels(self, state: Battle, viewer: Viewer) -> Sequence[Panel]:
        return [status.fleets_panel(state)]

    def is_in_place(self, state: Battle, unit: Craft, stand: Pose) -> bool:
        return stand.is_near(unit.pose, _IN_PLACE_TOLERANCES * state.tolerance, IN_PLACE_DEG)

    def judge_move(self, state: Battle, unit: Craft, placement: Placement) -> MoveVerdict:
        return judging.judge(state, unit, placement)

    def propose_move(self, state: Battle, unit: Craft, placement: Placement) -> MoveVerdict:
        if state.in_set_up or unit.at is None:
            return judging.judge_deployment(state, unit, placement)
        return judging.judge(state, unit, placement, list(out_of_turn(state, unit)))

    def after_move(self, state: Battle, unit: Craft, move: MoveVerdict) -> Craft:
        return judging.after_move(state, unit, move)

    def measure(self, state: Battle, unit: Craft, target: Craft | Point) -> Measurement:
        if isinstance(target, Craft):
            return ranging.measure(state, unit, target)
        return ranging.measure_to_spot(state, unit, target)

    def shots(self, state: Battle, attacker: Craft, target: Craft) -> Sequence[Odds]:
        return shots.shots(state, attacker, target)

    def best_shot(self, state: Battle, attacker: Craft, target: Craft) -> Odds | None:
        best = self.best_of(state, [(attacker, target)])
        return best[0] if best else None

    def best_of(
        self, state: Battle, pairs: Sequence[tuple[Craft, Craft]]
    ) -> tuple[Odds, Craft, Craft] | None:
        return threats.best_of(state, pairs)

    def odds(self, state: Battle, attacker: Craft, target: Craft, query: OddsQuery) -> Odds:
        return shots.answer(state, attacker, target, query)
