"""Hex Fleets, as the page and the terminal ask for it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType

from tablecam.games.hex_fleets import movement
from tablecam.games.hex_fleets.page import cards
from tablecam.games.hex_fleets.page.odds import WEAPON_BY_WORD, reach_shapes, volley_odds
from tablecam.games.hex_fleets.state import FIRE, MOVE, Battle, Ship
from tablecam.games.hex_fleets.tables import CLASSES, MOUNTS
from tablecam.games.hex_fleets.turns import TURNS
from tablecam.rules import shapes
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.hexes.protocol import HexRules
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import MoveVerdict, Odds, OddsQuery, Placement
from tablecam.rules.views import Offer, Panel, Viewer
from tablecam.rules.wording import look_up, titled


class HexFleets(HexRules[Battle, Ship], package=__package__):
    id = "hex-fleets"
    title = "Hex Fleets"
    credit = "The space game of Lone Warrior #138 (Solo Wargamers Association, 2002)."
    state_type = Battle
    move_type = movement.Move
    setting_names = ()
    odds_flags = ("count",)
    turns = TURNS
    designs = MappingProxyType({titled(kind): {"kind": kind} for kind in CLASSES})

    def design_inputs(self, state: Battle, unit: Ship) -> Sequence[Input]:
        usual = CLASSES[unit.kind]
        figures = {f"built_{part}": getattr(usual, part) for part in (*MOUNTS.values(), "engines", "crew")}
        figures["movement"] = str(usual.movement)
        changes = {name: {"default": figure, "is_rare": True} for name, figure in figures.items()}
        return inputs_for(Ship, ["name", "kind", "length", "width", *figures], **changes)

    def panels(self, state: Battle, viewer: Viewer) -> Sequence[Panel]:
        return (cards.status_tables(state), *super().panels(state, viewer))

    def unit_shapes(self, state: Battle, unit: Ship) -> Iterator[Shape]:
        for weapon in unit.weapons:
            yield from reach_shapes(state, unit, weapon, every_band=state.turn.phase == FIRE)
        yield from self.move_shapes(state, unit)

    def move_shapes(self, state: Battle, unit: Ship) -> Sequence[Shape]:
        if state.turn.phase != MOVE or unit.moved or not (reach := movement.reach(unit)):
            return ()
        region = state.region(unit.position, reach)
        if movement.must_roll(unit):
            return (shapes.outline(region, "good", f"up to {reach}", dashed=True),)
        return (shapes.area(region, "good", f"move {reach}"),)

    def judge_move(self, state: Battle, unit: Ship, placement: Placement) -> MoveVerdict:
        move, dice = super().judge_move(state, unit, placement), unit.movement_dice
        others = (other for other in state.units if other.id != unit.id and other.is_present)
        sharing = (other for other in others if state.in_one_hex(other.position, move.end.at))
        warnings = [f"{other.name} is in that hex too." for other in sharing]
        need = math.ceil(state.distance(unit.position, move.end.at))
        if unit.move_roll is None and need > dice.lowest:
            roll = Offer(f"Roll movement, {dice}", movement.RollMovement(unit=unit.id), rank="main")
            move = replace(move, alternatives=(roll,))
            if move.verdict.allows:
                warnings.append(f"It needs {need}+ on {dice}: {dice.distribution.chance_at_least(need):.0%}.")
        return replace(move, warnings=(*move.warnings, *warnings))

    def shots(self, state: Battle, attacker: Ship, target: Ship) -> Sequence[Odds]:
        volleys = []
        for weapon in [] if attacker.is_friend_of(target) else attacker.weapons:
            bands = tuple(reach_shapes(state, attacker, weapon, every_band=True))
            volleys.append(replace(volley_odds(state, attacker, target, weapon, None), shapes=bands))
        return volleys

    def odds(self, state: Battle, attacker: Ship, target: Ship, query: OddsQuery) -> Odds:
        weapon = look_up(query.weapon, WEAPON_BY_WORD, "There is no weapon called")
        return volley_odds(state, attacker, target, weapon, query.count)
