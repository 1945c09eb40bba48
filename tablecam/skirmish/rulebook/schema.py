"""Every key of a rules file. Users keep these files, so a key is never renamed or removed."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tablecam.geometry.hulls import EPSILON
from tablecam.model import Model
from tablecam.rules.dice import Dice
from tablecam.rules.shapes import ModelKind
from tablecam.rules.state import MAX_DISTANCE, Length, Name, Terrain
from tablecam.rules.tabletop.length_units import UnitName
from tablecam.rules.tabletop.state import MAX_COUNTERS, Count
from tablecam.skirmish.rulebook.amounts import Amount
from tablecam.skirmish.rulebook.names import in_words, key_of

MAX_ENTRIES = 100
"""Of profiles, and of weapons."""
MAX_EXTRAS = 24
"""Of modifiers, conditions, kinds of terrain, templates, forces and one profile's stats."""
MAX_CARRIED = 12
MAX_STEPS = 10
MAX_BANDS = 10
MAX_WOUNDS = 1000
MAX_MEMBERS = 50
MAX_FORCE = 40

COMPARISONS = ("at_least", "above", "at_most", "below")
BUILT_IN_CONDITIONS = ("moved", "still", "wounded")

Reroll = Literal["failed", "passed", "ones"]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Key = Annotated[Name, AfterValidator(key_of)]
"""The name of an entry, folded so that it matches however it is spelt."""
Keys = Annotated[tuple[Key, ...], BeforeValidator(_listed)]
_Bonus = Annotated[int, Field(ge=-1000, le=1000)]
_Cost = Annotated[int, Field(ge=0, le=100_000)]
_Text = Annotated[str, Field(max_length=300)]


def _folded(table: object, *, naming: bool = False) -> object:
    """A table with its keys folded. With `naming`, an entry's name defaults to its key as it was typed."""
    if not isinstance(table, Mapping):
        return table
    folded = {}
    for key, entry in table.items():
        if key_of(key) in folded:
            raise ValueError(f"'{key:.60}' is given twice. Keep one.")
        is_nameless = naming and isinstance(entry, Mapping) and "name" not in map(key_of, entry)
        folded[key_of(key)] = {"name": in_words(key), **entry} if is_nameless else entry
    return folded


_FOLDED = BeforeValidator(lambda table: _folded(table))
_NAMED = BeforeValidator(lambda table: _folded(table, naming=True))


class _Entry(Model):
    name: Name = Field(min_length=1)


class Band(Model):
    up_to: Length
    modifier: _Bonus = 0
    name: Name = ""


class Step(Model):
    name: Name = ""
    roll: Amount
    at_least: Amount | None = None
    above: Amount | None = None
    at_most: Amount | None = None
    below: Amount | None = None
    reroll: Reroll | None = None

    @model_validator(mode="after")
    def _compares_once(self) -> Self:
        if sum(getattr(self, name) is not None for name in COMPARISONS) != 1:
            raise ValueError("a step needs exactly one of at_least, above, at_most and below.")
        return self

    @cached_property
    def comparison(self) -> str:
        return next(name for name in COMPARISONS if getattr(self, name) is not None)

    @property
    def threshold(self) -> Amount:
        threshold: Amount = getattr(self, self.comparison)
        return threshold


class Weapon(_Entry):
    cost: _Cost = 0
    shots: Amount = Amount.of(1)
    bands: tuple[Band, ...] = Field((Band(up_to=MAX_DISTANCE),), min_length=1, max_length=MAX_BANDS)
    steps: tuple[Step, ...] = Field((), max_length=MAX_STEPS)
    damage: Amount = Amount.of(1)
    arc: float = Field(360, gt=0, le=360)
    facing: float = Field(0, ge=-360, le=360)
    needs_sight: bool = True
    one_per_squad: bool = False
    spends: Key = ""
    inflicts: Key = ""
    verb: Name = "fires"

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        if "range" in data:
            if "bands" in data:
                raise ValueError("give either range or bands, not both.")
            data["bands"] = [{"up_to": data.pop("range")}]
        return data

    @cached_property
    def reach(self) -> float:
        return max(band.up_to for band in self.bands)

    @property
    def has_a_range(self) -> bool:
        return self.reach < MAX_DISTANCE

    def band_at(self, distance: float) -> Band:
        """Past every band, the last: players may overrule the range."""
        return next((band for band in self.bands if distance <= band.up_to + EPSILON), self.bands[-1])

    @cached_property
    def amounts(self) -> tuple[Amount, ...]:
        of_steps = (amount for step in self.steps for amount in (step.roll, step.threshold))
        return (self.shots, *of_steps, self.damage)


class Base(Model):
    """Written as one length for a round base, or as `[length, width]` for a rectangle."""

    length: Length = 0
    width: Length = 0
    is_round: bool = False


def _base_from_sizes(sizes: object) -> object:
    if isinstance(sizes, list) and len(sizes) == 2:
        return {"length": sizes[0], "width": sizes[1]}
    if isinstance(sizes, list | Mapping):
        raise ValueError('write one size for a round base, as in "32 mm", or [length, width].')
    return {"length": sizes, "width": sizes, "is_round": True}


class Profile(_Entry):
    text: _Text = ""
    cost: _Cost = 0
    most: int | None = Field(None, ge=1, le=1000)
    looks_like: ModelKind = "figure"
    base: Annotated[Base, BeforeValidator(_base_from_sizes)] = Base()
    wounds: int = Field(1, ge=1, le=MAX_WOUNDS)
    members: int = Field(1, ge=1, le=MAX_MEMBERS)
    stats: Annotated[dict[str, Amount], _FOLDED] = Field(default_factory=dict, max_length=MAX_EXTRAS)
    counters: Annotated[dict[Name, Count], _FOLDED] = Field(default_factory=dict, max_length=MAX_COUNTERS)
    weapons: Keys = Field((), max_length=MAX_CARRIED)
    options: Keys = Field((), max_length=MAX_CARRIED)
    attacks: int | None = Field(None, ge=1, le=2 * MAX_CARRIED)
    move: Length = 0
    min_move: Length = 0
    turn: float | None = Field(None, ge=0, le=180)
    templates: Keys = Field((), max_length=MAX_EXTRAS)
    must_move: bool = False

    @property
    def total_wounds(self) -> int:
        return self.wounds * self.members


class Template(_Entry):
    length: Length
    turn: float = Field(0, ge=0, le=180)
    turns_about: bool = False
    gives: Key = ""


class Effect(Model):
    """A change to one step of an attack."""

    step: Key = ""
    """By its name. Empty for the first."""
    add: _Bonus = 0
    reroll: Reroll | None = None


class Modifier(Effect, _Entry):
    when: Key = ""
    """`attacker.CONDITION` or `target.CONDITION`. Empty for one that players tick."""
    weapons: Keys = Field((), max_length=MAX_ENTRIES)
    spends: Key = ""


class Condition(_Entry):
    text: _Text = ""
    move: float = Field(1, ge=0, le=10)
    """What its move is multiplied by."""
    can_attack: bool = True
    lasts: Literal["one turn", "until cleared"] = "one turn"


class TerrainKind(_Entry):
    blocks_sight: bool = False
    blocks_movement: bool = False
    cover: Effect | None = None

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        if "cover" in data and not isinstance(data["cover"], Mapping):
            data["cover"] = {"add": data["cover"]}
        return data


class Recruit(Model):
    """A unit of a ready force. A profile's name alone will do."""

    profile: Key
    name: Name = ""
    options: Keys = Field((), max_length=MAX_CARRIED)


def _recruit_from_name(unit: object) -> object:
    return {"profile": unit} if isinstance(unit, str) else unit


class Force(_Entry):
    units: tuple[Annotated[Recruit, BeforeValidator(_recruit_from_name)], ...] = Field(
        min_length=1, max_length=MAX_FORCE
    )


class Demo(Model):
    name: Name = ""
    surface: Literal["wood", "plates", "space"] = "wood"
    apart: Length | None = None
    terrain: tuple[Terrain, ...] = Field((), max_length=MAX_EXTRAS)


class Rulebook(Model):
    title: Name = Field("Skirmish", min_length=1)
    credit: _Text = "Played from a rules file."
    measure_in: UnitName = "inches"
    ranges: Literal["edge", "centre"] = "edge"
    turns: Literal["whole", "alternating"] = "whole"
    initiative: Dice | None = None
    rounds: int | None = Field(None, ge=1, le=100)
    budget: _Cost | None = None
    profiles: Annotated[dict[Name, Profile], _NAMED] = Field(min_length=1, max_length=MAX_ENTRIES)
    weapons: Annotated[dict[Name, Weapon], _NAMED] = Field(default_factory=dict, max_length=MAX_ENTRIES)
    templates: Annotated[dict[Name, Template], _NAMED] = Field(default_factory=dict, max_length=MAX_EXTRAS)
    modifiers: Annotated[dict[Name, Modifier], _NAMED] = Field(default_factory=dict, max_length=MAX_EXTRAS)
    conditions: Annotated[dict[Name, Condition], _NAMED] = Field(default_factory=dict, max_length=MAX_EXTRAS)
    terrain: Annotated[dict[Name, TerrainKind], _NAMED] = Field(default_factory=dict, max_length=MAX_EXTRAS)
    forces: Annotated[dict[Name, Force], _NAMED] = Field(default_factory=dict, max_length=MAX_EXTRAS)
    demo: Demo = Demo()

    def cost_of(self, profile: str, options: tuple[str, ...] = ()) -> int:
        """The profile's own, and that of every weapon that it carries."""
        carried = (*self.profiles[profile].weapons, *options)
        return self.profiles[profile].cost + sum(self.weapons[key].cost for key in carried)
