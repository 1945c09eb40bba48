"""A skirmish at one moment. It holds the text of its rules, so it needs no other file."""

import math
from collections.abc import Collection, Mapping
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from tablecam.errors import InputError, suggestion
from tablecam.model import normalise_key
from tablecam.rules.state import Length, LengthUnit, Terrain
from tablecam.rules.tabletop.length_units import LENGTH_UNITS
from tablecam.rules.tabletop.state import Miniature, Tabletop
from tablecam.skirmish.examples import example_texts
from tablecam.skirmish.rulebook.names import in_words, key_of
from tablecam.skirmish.rulebook.reading import read_rulebook, rulebook_of
from tablecam.skirmish.rulebook.schema import (
    MAX_CARRIED,
    MAX_EXTRAS,
    MAX_WOUNDS,
    Condition,
    Key,
    Keys,
    Profile,
    Rulebook,
    TerrainKind,
)

_NO_EFFECT = TerrainKind(name="Terrain")


class Fighter(Miniature):
    """One tagged stand: a figure, a vehicle, or a whole squad."""

    profile: Key
    options: Keys = Field((), max_length=MAX_CARRIED, title="Extra weapons")
    damage: int = Field(0, ge=0, le=MAX_WOUNDS, title="Wounds lost")
    conditions: Keys = Field((), max_length=MAX_EXTRAS)
    ticked: Keys = Field((), max_length=MAX_EXTRAS, title="Modifiers for its next attack")
    activation: Literal["waiting", "acting", "done"] = Field("waiting", title="This turn it is")
    has_moved: bool = False
    moved: Length = Field(0, title="Moved this turn")
    fired: Keys = Field((), max_length=2 * MAX_CARRIED, title="Weapons used this turn")

    def for_a_new_turn(self) -> Self:
        return self.but(activation="waiting", has_moved=False, moved=0, fired=(), ticked=())

    def with_condition(self, key: str) -> Self:
        return self.but(conditions=(*self.conditions, key)) if key and key not in self.conditions else self


class Skirmish(Tabletop[Fighter]):
    rules_text: str = Field(title="Rules")
    budget: int | None = Field(
        None, ge=0, le=1_000_000, title="Points a side", description="Blank for the rules' own."
    )
    rounds: int | None = Field(
        None, ge=1, le=100, title="Last round", description="Blank for the rules' own."
    )

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {**data, "rules_text": _rules_text_in(data)}

    @classmethod
    def parse(cls, data: object, source: str = "", **context: object) -> Self:
        pairs = data.items() if isinstance(data, Mapping) else ()
        text = _rules_text_in({normalise_key(str(key)): value for key, value in pairs}, source)
        book = read_rulebook(text, f"The rules in {source}" if source else "The rules")
        return super().parse(data, source, **{"unit_mm": LENGTH_UNITS[book.measure_in].mm, **context})

    @model_validator(mode="after")
    def _units_are_of_these_rules(self) -> Self:
        book = self.book
        for unit in self.units:
            _require_known(unit, "profile", [unit.profile], book.profiles)
            _require_known(unit, "optional weapon", unit.options, book.weapons)
            _require_known(unit, "condition", unit.conditions, book.conditions)
            _require_known(unit, "modifier", unit.ticked, book.modifiers)
        return self

    def rules_document(self) -> dict[str, Any]:
        is_an_example = self.rules_text == example_texts().get(self.rules)
        return super().rules_document() | ({} if is_an_example else {"rules_text": self.rules_text})

    @property
    def book(self) -> Rulebook:
        return rulebook_of(self.rules_text)

    @property
    def points_allowed(self) -> int | None:
        return self.book.budget if self.budget is None else self.budget

    @property
    def last_round(self) -> int | None:
        return self.rounds or self.book.rounds

    def profile(self, unit: Fighter) -> Profile:
        return self.book.profiles[unit.profile]

    def cost(self, unit: Fighter) -> int:
        return self.book.cost_of(unit.profile, unit.options)

    def wounds_left(self, unit: Fighter) -> int:
        return max(0, self.profile(unit).total_wounds - unit.damage)

    def members_left(self, unit: Fighter) -> int:
        return math.ceil(self.wounds_left(unit) / self.profile(unit).wounds)

    def weapons_of(self, unit: Fighter) -> dict[str, int]:
        """How many of each weapon it has to fire."""
        listed, members = (*self.profile(unit).weapons, *dict.fromkeys(unit.options)), self.members_left(unit)
        weapons = self.book.weapons
        return {
            key: listed.count(key) * (1 if weapons[key].one_per_squad else members or 1) for key in listed
        }

    def conditions_of(self, unit: Fighter) -> list[Condition]:
        return [self.book.conditions[key] for key in unit.conditions]

    def kind_of(self, area: Terrain) -> TerrainKind:
        return self.book.terrain.get(area.kind, _NO_EFFECT)

    def count(self, unit: Fighter, key: str) -> int:
        return next((value for name, value in self.counts(unit).items() if key_of(name) == key), 0)

    # What any tabletop needs to know

    @property
    def length_unit(self) -> LengthUnit:
        return LENGTH_UNITS[self.book.measure_in]

    @property
    def ranges_from_centres(self) -> bool:
        return self.book.ranges == "centre"

    def is_round(self, unit: Fighter) -> bool:
        return self.profile(unit).base.is_round

    def base_size(self, unit: Fighter) -> tuple[float, float]:
        base = self.profile(unit).base
        return unit.length or base.length, unit.width or base.width

    def blocks_sight(self, area: Terrain) -> bool:
        return self.kind_of(area).blocks_sight

    def counts(self, unit: Fighter) -> dict[str, int]:
        """The profile's counters, as the unit has changed them, and then any of its own."""
        counts = {key: (in_words(key), value) for key, value in self.profile(unit).counters.items()}
        counts |= {key_of(counter.name): (counter.name, counter.value) for counter in unit.counters}
        return dict(counts.values())


def _rules_text_in(document: Mapping[str, Any], source: str = "") -> str:
    text = document.get("rules_text", example_texts().get(str(document.get("rules"))))
    if not isinstance(text, str):
        raise InputError(
            f'{source or "This game"} does not hold its rules. Name their file, as in `rules = "mine.toml"`.'
        )
    return text


def _require_known(unit: Fighter, what: str, keys: Collection[str], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            raise ValueError(
                f"{unit.name}: the rules have no {what} called '{key}'. {suggestion(key, known)}"
            )
