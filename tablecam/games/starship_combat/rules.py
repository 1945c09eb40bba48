"""Starship Combat behind the protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tablecam.games.starship_combat import building, movement
from tablecam.games.starship_combat.action_budget import after_actions
from tablecam.games.starship_combat.combat.aiming import reach_shape
from tablecam.games.starship_combat.combat.firing import Fire
from tablecam.games.starship_combat.orders import Declare, RollSkill, SetMarkers, TakeShip
from tablecam.games.starship_combat.page import cards
from tablecam.games.starship_combat.page.odds import asked_odds, every_shot
from tablecam.games.starship_combat.page.offers import ship_offers, side_offers, target_offers
from tablecam.games.starship_combat.ship import Arc, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.turns import EndBattle, EndTurn, StartBattle
from tablecam.rules.forms import Input
from tablecam.rules.protocol import Rules
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Inspection, MoveVerdict, Odds, OddsQuery, Placement
from tablecam.rules.views import Card, Offer, Panel, Selection, Status, Token, Viewer


class StarshipCombat(Rules[Battle, Ship]):
    id = "starship-combat"
    title = "Starship Combat"
    credit = "Starship Combat v2.0 (1996) is by Jesper Rathsach."
    state_type = Battle
    actions = (StartBattle, EndTurn, EndBattle, movement.Move, Fire, Declare, RollSkill, SetMarkers, TakeShip)
    surface = "space"
    setting_names = ("wild_die", "scale", "house_rules")

    def templates(self, state: Battle) -> Mapping[str, Mapping[str, object]]:
        return building.TEMPLATES

    def design_inputs(self, state: Battle, unit: Ship) -> Sequence[Input]:
        return building.design_inputs(unit)

    def as_built(self, unit: Ship) -> Ship:
        return building.as_built(unit)

    def inspect_unit(self, state: Battle, unit: Ship) -> Inspection:
        return building.inspect_ship(state, unit)

    def inspect_side(self, state: Battle, side: str) -> Inspection:
        return building.inspect_fleet(state, side)

    def status(self, state: Battle, viewer: Viewer) -> Status:
        return cards.status(state)

    def token(self, state: Battle, unit: Ship) -> Token:
        return cards.token(state, unit)

    def card(self, state: Battle, unit: Ship, viewer: Viewer) -> Card:
        return cards.card(state, unit)

    def panels(self, state: Battle, viewer: Viewer) -> Sequence[Panel]:
        return () if state.in_set_up else (Panel("Standings", sheets=(cards.standings(state),)),)

    def unit_shapes(self, state: Battle, unit: Ship) -> Sequence[Shape]:
        """Each armed arc to its longest range, and where the ship can still go."""
        if not state.can_act(unit):
            return ()
        by_reach = sorted(unit.weapons, key=lambda weapon: weapon.range.long)
        longest: dict[Arc, float] = {weapon.arc: weapon.range.long for weapon in by_reach}
        arcs = [reach_shape(state, unit, arc, cm, "info", f"{arc} {cm:g}") for arc, cm in longest.items()]
        # Beside the arcs, the region's labels would crowd a phone. They show while a move is planned.
        region = [
            replace(shape, label="") for shape in self.move_shapes(state, unit) if shape.kind != "label"
        ]
        return [*arcs, *region]

    def move_shapes(self, state: Battle, unit: Ship) -> Sequence[Shape]:
        return () if state.in_set_up else movement.reach_shapes(state, unit)

    def offers(self, state: Battle, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        ship, target = state.find(selection.unit), state.find(selection.target)
        if selection.unit is None:
            return list(side_offers(state))
        if ship is None or selection.spot is not None:
            return ()
        return list(target_offers(state, ship, target) if target else ship_offers(state, ship))

    def judge_move(self, state: Battle, unit: Ship, placement: Placement) -> MoveVerdict:
        return movement.judge(state, unit, placement, in_play=False)

    def propose_move(self, state: Battle, unit: Ship, placement: Placement) -> MoveVerdict:
        if state.in_set_up or unit.at is None:
            return self.free_move(state, unit, placement)
        return movement.judge(state, unit, placement, in_play=True)

    def after_move(self, state: Battle, unit: Ship, move: MoveVerdict) -> Ship:
        """Its moves count against the shot that follows."""
        actions = move.facts.get("actions")
        moved = super().after_move(state, unit, move)
        return after_actions(moved, actions, moves=True) if isinstance(actions, int) else moved

    def shots(self, state: Battle, attacker: Ship, target: Ship) -> Sequence[Odds]:
        return list(every_shot(state, attacker, target, in_play=True))

    def best_shot(self, state: Battle, attacker: Ship, target: Ship) -> Odds | None:
        possible = (
            odds for odds in every_shot(state, attacker, target, in_play=False) if odds.verdict.allows
        )
        return max(possible, key=lambda odds: odds.worth, default=None)

    def odds(self, state: Battle, attacker: Ship, target: Ship, query: OddsQuery) -> Odds:
        return asked_odds(state, attacker, target, query)
