"""A rules file behind the protocol."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from tablecam.geometry.plane import Point
from tablecam.rules.protocol import ReadyKind, Rules
from tablecam.rules.shapes import Shape
from tablecam.rules.tabletop import page as tabletop
from tablecam.rules.tabletop.actions import RollDice, SetCounter
from tablecam.rules.verdicts import Measurement, MoveVerdict, Placement
from tablecam.rules.views import Panel, Viewer
from tablecam.skirmish import ready_made
from tablecam.skirmish.examples import example_texts
from tablecam.skirmish.movement import moved_to
from tablecam.skirmish.page import cards, moves, shooting
from tablecam.skirmish.rulebook.reading import rulebook_of
from tablecam.skirmish.state import Fighter, Skirmish
from tablecam.skirmish.turns import TURNS


class SkirmishRules(Rules[Skirmish, Fighter], package=__package__):
    """Play reads the rules from the state. Only the title, terrain and ready files come from here."""

    state_type = Skirmish
    turns = TURNS
    odds_flags = ("count",)
    setting_names = ("budget", "rounds", "scale")
    actions = (SetCounter, RollDice)

    def __init__(self, rules_id: str, text: str = "") -> None:
        """With no text, it can only read a game, which then brings its own."""
        self.id, self.rules_text = rules_id, text
        self.title, self.credit = "Your own rules", ""
        if text:
            book = rulebook_of(text)
            self.title, self.credit, self.surface = book.title, book.credit, book.demo.surface
            self.terrain_kinds = {key: kind.name for key, kind in book.terrain.items()}

    def for_game(self, state: Skirmish) -> "SkirmishRules":
        return skirmish_rules(self.id, state.rules_text)

    def made_files(self, kind: ReadyKind) -> Mapping[str, dict[str, Any]]:
        if not self.rules_text:
            return {}
        book = rulebook_of(self.rules_text)
        files = ready_made.fleets(book) if kind == "fleets" else {"demo": ready_made.demo(book)}
        return {
            name: {"rules": self.id, "rules_text": self.rules_text, **file} for name, file in files.items()
        }

    def as_built(self, unit: Fighter) -> Fighter:
        return unit.for_a_new_turn().but(damage=0, conditions=(), counters=())

    def panels(self, state: Skirmish, viewer: Viewer) -> Sequence[Panel]:
        return (cards.rules_panel(state),)

    def unit_shapes(self, state: Skirmish, unit: Fighter) -> Sequence[Shape]:
        return (*shooting.reach_shapes(state, unit), *moves.move_shapes(state, unit))

    def propose_move(self, state: Skirmish, unit: Fighter, placement: Placement) -> MoveVerdict:
        if placement.error or state.in_set_up or unit.at is None:
            return super().propose_move(state, unit, placement)
        return moves.judge_tap(state, unit, placement)

    def after_move(self, state: Skirmish, unit: Fighter, move: MoveVerdict) -> Fighter:
        if state.in_set_up or unit.at is None:
            return super().after_move(state, unit, move)
        template = state.book.templates.get(str(move.facts.get("template")))
        return moved_to(unit, move.end).with_condition(template.gives if template else "")

    def measure(self, state: Skirmish, unit: Fighter, target: Fighter | Point) -> Measurement:
        return tabletop.measure(state, unit, target)


@lru_cache(maxsize=16)
def skirmish_rules(rules_id: str, text: str) -> SkirmishRules:
    return SkirmishRules(rules_id, text)


def registered_rules(rules_id: str) -> SkirmishRules:
    """An example's or, for any other id, rules that wait for a game to bring their text."""
    return skirmish_rules(rules_id, example_texts().get(rules_id, ""))
