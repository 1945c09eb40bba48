"""Measure-only behind the protocol."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

from tablecam.games.measure_only.actions import NextRound
from tablecam.games.measure_only.state import WALL, Measuring, Piece
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.protocol import Rules
from tablecam.rules.tabletop import page as tabletop
from tablecam.rules.tabletop.actions import RollDice, SetCounter
from tablecam.rules.verdicts import Odds
from tablecam.rules.views import Card, Offer, Stat, Status, Token, Viewer

_DESIGNS: Mapping[str, Mapping[str, object]] = {
    "Figure": {"model": "figure", "length": "4 studs", "width": "4 studs"},
    "Figure on a round base": {"name": "Figure", "base": "round", "length": "25 mm", "width": "25 mm"},
    "Vehicle": {"model": "vehicle", "length": "16 studs", "width": "8 studs"},
    "Ship": {"model": "ship", "length": "24 studs", "width": "12 studs"},
}


class MeasureOnly(Rules[Measuring, Piece], package=__package__):
    id = "measure-only"
    title = "Measure only"
    credit = "No rules: a tape measure for any tabletop game."
    state_type = Measuring
    actions = (SetCounter, RollDice)
    terrain_kinds = MappingProxyType({"area": "Marked area", WALL: "Blocks sight"})
    setting_names = ("measure_in", "ranges", "scale")
    designs = _DESIGNS
    unit_offers = staticmethod(tabletop.counter_offers)
    measure = staticmethod(tabletop.measure)

    def design_inputs(self, state: Measuring, unit: Piece) -> Sequence[Input]:
        return inputs_for(Piece, ["name", "model", "base", "length", "width", "reaches", "counters", "notes"])

    def as_built(self, unit: Piece) -> Piece:
        return unit.but(moved=0)

    def status(self, state: Measuring, viewer: Viewer) -> Status:
        headline = "Place your pieces" if state.in_set_up else f"Round {state.turn.round}"
        ranges = Stat("Ranges", f"{state.ranges} to {state.ranges}, in {state.measure_in}")
        return Status(state.result or headline, stats=(ranges,))

    def token(self, state: Measuring, unit: Piece) -> Token:
        return Token(unit.model, state.length_unit.show(unit.moved) if unit.moved else "", base=unit.base)

    def card(self, state: Measuring, unit: Piece, viewer: Viewer) -> Card:
        show = state.length_unit.show
        across = f"{show(max(unit.length, unit.width))} across"
        return Card(
            across if state.is_round(unit) else f"{show(unit.length)} × {show(unit.width)}",
            stats=(Stat("Moved this round", show(unit.moved)), *tabletop.counter_stats(state, unit)),
            notes=(unit.notes,) if unit.notes else (),
        )

    def side_offers(self, state: Measuring, viewer: Viewer) -> Iterator[Offer]:
        if state.in_set_up:
            yield Offer("Start round 1", NextRound(), detail="Moves add up from here.", rank="main")
        else:
            yield Offer("Next round", NextRound(), detail="Resets distances moved.", ends_turn=True)
        yield tabletop.dice_roller(is_rare=state.in_set_up)

    def best_shot(self, state: Measuring, attacker: Piece, target: Piece) -> Odds | None:
        return None
