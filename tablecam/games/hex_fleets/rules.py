"""Hex Fleets, as the page and the terminal ask for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from tablecam.errors import InputError
from tablecam.games.hex_fleets import combat, movement, repairs, turns
from tablecam.games.hex_fleets.page import cards, offers
from tablecam.games.hex_fleets.page.odds import reach_shapes, shown_odds, volley_odds, weapon_named
from tablecam.games.hex_fleets.state import FIRE, MOVE, Battle, Ship
from tablecam.games.hex_fleets.tables import CLASSES
from tablecam.rules import shapes
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.hexes.fitting import GRID_ACTIONS
from tablecam.rules.hexes.moves import HexRules, steadied
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Inspection, MoveVerdict, Odds, OddsQuery, Placement, Verdict
from tablecam.rules.views import Card, Offer, Panel, Selection, Status, Token, Viewer

_DESIGN = ("name", "kind", "movement", "built_torpedoes", "built_pulsars", "built_engines", "built_crew")


class HexFleets(HexRules[Battle, Ship]):
    id = "hex-fleets"
    title = "Hex Fleets"
    credit = "The space game of Lone Warrior #138 (Solo Wargamers Association, 2002)"
    state_type = Battle
    move_type = movement.Move
    setting_names = ()
    actions = (
        *GRID_ACTIONS,
        *(turns.StartBattle, turns.EndMovement, turns.CeaseFire, turns.Withdraw, turns.NextBattle),
        *(movement.RollMovement, movement.Move, movement.Hyperdrive, combat.Fire),
        *(repairs.Repair, repairs.RollFleetRepairs, repairs.RepairFleet),
    )

    def templates(self, state: Battle) -> Mapping[str, Mapping[str, object]]:
        names = {kind: kind.replace("-", " ").capitalize() for kind in CLASSES}
        return {name: {"name": name, "kind": kind} for kind, name in names.items()}

    def design_inputs(self, state: Battle, unit: Ship) -> Sequence[Input]:
        return inputs_for(Ship, [*_DESIGN, "length", "width"])

    def as_built(self, unit: Ship) -> Ship:
        return unit.as_built()

    def inspect_unit(self, state: Battle, unit: Ship) -> Inspection:
        return cards.inspect_ship(unit)

    def inspect_side(self, state: Battle, side: str) -> Inspection:
        return cards.inspect_fleet(state.units_of(side))

    def status(self, state: Battle, viewer: Viewer) -> Status:
        return cards.status(state)

    def token(self, state: Battle, unit: Ship) -> Token:
        return cards.token(state, unit)

    def card(self, state: Battle, unit: Ship, viewer: Viewer) -> Card:
        return cards.card(unit)

    def panels(self, state: Battle, viewer: Viewer) -> Sequence[Panel]:
        return (cards.status_tables(state), *super().panels(state, viewer))

    def offers(self, state: Battle, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        if selection == Selection():
            return tuple(offers.side_offers(state))
        ship, target = state.find(selection.unit), state.find(selection.target)
        if ship and target:
            return tuple(offers.early_shots(state, ship, target))
        return tuple(offers.ship_offers(state, ship)) if ship and selection == Selection(ship.id) else ()

    def unit_shapes(self, state: Battle, unit: Ship) -> Sequence[Shape]:
        arcs = (reach_shapes(state, unit, w, every_band=state.turn.phase == FIRE) for w in unit.weapons)
        return (*chain.from_iterable(arcs), *self.move_shapes(state, unit))

    def move_shapes(self, state: Battle, unit: Ship) -> Sequence[Shape]:
        reach = movement.reach(unit)
        if state.turn.phase != MOVE or unit.moved or not reach:
            return ()
        region = state.region(unit.position, reach)
        if movement.must_roll(unit):
            return (shapes.outline(region, "good", f"up to {reach}", dashed=True),)
        return (shapes.area(region, "good", f"move {reach}"),)

    def judge_move(self, state: Battle, unit: Ship, placement: Placement) -> MoveVerdict:
        veto = Verdict("no", f"{unit.name} is not on the table.", "Movement") if unit.is_away else None
        return self._move(state, unit, placement, veto)

    def propose_move(self, state: Battle, unit: Ship, placement: Placement) -> MoveVerdict:
        if unit.at is None or state.turn.phase not in (MOVE, FIRE):
            return self.free_move(state, unit, placement)
        distance = state.distance(unit.at, steadied(state, unit, placement).pose.at)
        return self._move(state, unit, placement, movement.move_veto(state, unit, distance))

    def shots(self, state: Battle, attacker: Ship, target: Ship) -> Sequence[Odds]:
        weapons = () if attacker.is_friend_of(target) else attacker.weapons
        return [shown_odds(state, attacker, target, weapon) for weapon in weapons]

    def best_shot(self, state: Battle, attacker: Ship, target: Ship) -> Odds | None:
        volleys = (volley_odds(state, attacker, target, weapon) for weapon in attacker.weapons)
        return max(
            (odds for odds in volleys if odds.verdict.allows), key=lambda odds: odds.worth, default=None
        )

    def odds(self, state: Battle, attacker: Ship, target: Ship, query: OddsQuery) -> Odds:
        if query.mount or query.component:
            raise InputError(f"{self.title} has no aimed shots or named mounts. Use --weapon and --count.")
        return volley_odds(state, attacker, target, weapon_named(query.weapon), query.count)

    def _move(self, state: Battle, ship: Ship, placement: Placement, veto: Verdict | None) -> MoveVerdict:
        reach, dice = movement.reach(ship), ship.movement_dice
        why = f"{ship.name} " + (f"moves {dice}" if ship.move_roll is None else f"rolled {reach}")
        move = self.limited_move(state, ship, placement, reach, why, veto)
        distance = state.distance(ship.position, move.end.at)
        warnings = [
            f"{other.name} is in that hex too."
            for other in state.units
            if other.id != ship.id and other.is_present and state.in_one_hex(other.position, move.end.at)
        ]
        if ship.move_roll is None and dice.lowest < distance <= reach:
            need = math.ceil(distance)
            warnings.append(f"It needs {need}+ on {dice}: {dice.distribution.chance_at_least(need):.0%}.")
        return replace(move, warnings=(*move.warnings, *warnings))
