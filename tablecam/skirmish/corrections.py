"""What players settle for themselves: a unit's conditions, and the rules' own text."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.rules.action import Action, HostAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire
from tablecam.skirmish.rulebook.reading import MAX_RULES_CHARACTERS, rulebook_of
from tablecam.skirmish.rulebook.schema import MAX_EXTRAS, Keys
from tablecam.skirmish.state import Skirmish


class SetConditions(Action[Skirmish]):
    unit: Name
    conditions: Keys = Field((), max_length=MAX_EXTRAS)

    def objections(self, state: Skirmish) -> Iterator[Objection]:
        if not set(self.conditions) <= state.book.conditions.keys():
            yield impossible("These rules have no such condition.", "Conditions")

    def apply(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        unit = state.unit(self.unit).but(conditions=tuple(dict.fromkeys(self.conditions)))
        names = ", ".join(condition.name for condition in state.conditions_of(unit))
        umpire.say(f"{unit.name} is now {names}." if names else f"{unit.name} has no conditions.")
        return state.with_units(unit)


class ChangeRules(HostAction[Skirmish]):
    """Go on with the same units under other rules, as when trying out a change to a weapon."""

    text: str = Field(max_length=MAX_RULES_CHARACTERS)

    def objections(self, state: Skirmish) -> Iterator[Objection]:
        book = rulebook_of(self.text)
        if book.measure_in != state.book.measure_in:
            yield impossible(f"This game is in {state.book.measure_in}. For another unit, start a new one.")
        for area in state.terrain:
            if area.kind not in book.terrain:
                yield impossible(f"The new rules have no terrain like {area.id}. Erase it first.")

    def apply(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        umpire.say("The rules are changed.")
        return Skirmish.parse({**state.document(), "rules_text": self.text})
