"""What stands on the map, as game files and saves hold it. A unit's `kind` says which of these it is."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from tablecam.errors import InputError, suggestion
from tablecam.games.missile_bay import tables
from tablecam.games.missile_bay.modules import EMPTY, FILLED, LARGEST_GRID, ModuleGrid, grid_of
from tablecam.games.missile_bay.tables import MISSILES, BodyKind, Countermeasure, MissileKind, MissileType
from tablecam.model import Model, literal_values, normalise_key
from tablecam.rules.dice import Dice
from tablecam.rules.hexes.map import HexUnit
from tablecam.rules.state import Name, Position

MOST_ABOARD = 100
MOST_DAMAGE = 100_000
FASTEST = 60


def _module_name(text: str) -> str:
    if text and not re.fullmatch(r"[A-Za-z][1-9][0-9]?", text):
        raise ValueError(f"'{text}' is not a module. Give its column and row, like B3.")
    return text.upper()


ModuleName = Annotated[Name, AfterValidator(_module_name)]
SkillLevel = Annotated[int, Field(ge=0, le=20)]
Speed = Annotated[int, Field(ge=0, le=FASTEST)]
Energy = Annotated[int, Field(ge=0, le=100)]


class Character(Model):
    name: Name = Field("Crew member", min_length=1)
    module: ModuleName = Field("", description="Empty for the first module.")
    hit_points: int = Field(8, ge=1, le=100)
    combat: SkillLevel = Field(0, description="For fights aboard.")
    piloting: SkillLevel = Field(0, description="For flying a boarding missile or a pod.")
    athletics: SkillLevel = Field(0, description="For dodging an enemy's rescue pod.")
    damage: int = Field(0, ge=0, le=100, title="Damage taken")
    side: Name = Field("", description="Empty for the side of whatever carries them.")
    acted: bool = Field(False, title="Has acted this phase")
    moved: bool = Field(False, title="Has moved this phase")

    @property
    def is_fit(self) -> bool:
        return self.damage < self.hit_points

    @property
    def can_act(self) -> bool:
        return self.is_fit and not self.acted

    @property
    def hit_points_left(self) -> int:
        return self.hit_points - self.damage

    def hurt(self, points: int) -> Self:
        return self.but(damage=min(self.hit_points, self.damage + points))

    def rested(self) -> Self:
        return self.but(acted=False, moved=False)


class Ship(HexUnit):
    kind: Literal["ship"] = "ship"
    modules: tuple[str, ...] = Field(
        (".#.", "###", "#.#"),
        max_length=LARGEST_GRID,
        title="Modules, bow at the top",
        json_schema_extra={"widget": "grid"},
    )
    bays: tuple[ModuleName, ...] = Field(
        (), max_length=50, title="Missile bays", description="With none ticked, the first module."
    )
    speed: Speed = Field(0, description="Hexes a round, and what a missile must roll to hit.")
    hull_limit: int | None = Field(None, ge=1, le=MOST_DAMAGE, description="This much hull damage wrecks it.")
    gun_energy: Energy = 3
    combat: SkillLevel = Field(0, description="Launches missiles and fires the cannon.")
    engineering: SkillLevel = Field(0, description="Repairs modules and works the tractor.")
    piloting: SkillLevel = Field(0, description="Dodges missiles, asteroids and planets.")
    science: SkillLevel = Field(0, description="Works the ECM.")
    crew: tuple[Character, ...] = Field((), max_length=MOST_ABOARD)
    """Everyone aboard, boarders too. With none of its own listed, the ship has a crew that is not tracked."""

    hull_damage: int = Field(0, ge=0, le=MOST_DAMAGE)
    broken: tuple[ModuleName, ...] = Field((), max_length=LARGEST_GRID**2, title="Broken modules")
    wrecked: bool = False
    abandoned: bool = Field(False, title="Its last crew member has left")
    next_speed: Speed | None = Field(None, title="Speed from next round")
    hexes_moved: int = Field(0, ge=0, title="Hexes moved this phase")
    bays_used: tuple[ModuleName, ...] = Field((), title="Bays used this round")
    used: tuple[Countermeasure | Literal["dodge"], ...] = Field((), title="Used this round")
    dodging: bool = Field(False, title="Will dodge the next missile")

    @field_validator("modules")
    @classmethod
    def _is_a_grid(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        for row in rows:
            if len(row) > LARGEST_GRID or set(row) - {FILLED, EMPTY}:
                symbols = f"'{FILLED}' (module) and '{EMPTY}' (none)"
                raise ValueError(f"{row!r:.40} should be up to {LARGEST_GRID} of {symbols}.")
        return rows

    @property
    def grid(self) -> ModuleGrid:
        return grid_of(self.modules)

    @property
    def all_bays(self) -> list[str]:
        return list(dict.fromkeys(self.bays)) or list(self.grid.cells)[:1]

    @property
    def is_wreck(self) -> bool:
        return self.wrecked or (self.hull_limit is not None and self.hull_damage >= self.hull_limit)

    @property
    def hull_left(self) -> int:
        """With no limit, it is counted down from the usual one, and may go below 0."""
        return (self.hull_limit or tables.USUAL_HULL_A_MODULE * len(self.grid.cells)) - self.hull_damage

    @property
    def own_crew(self) -> dict[int, Character]:
        """By their places in `crew`."""
        return {place: person for place, person in enumerate(self.crew) if self.side_of(person) == self.side}

    @property
    def tracks_crew(self) -> bool:
        return self.abandoned or bool(self.own_crew)

    @property
    def is_manned(self) -> bool:
        has_hands = not self.tracks_crew or any(person.is_fit for person in self.own_crew.values())
        return has_hands and not self.is_wreck

    @property
    def is_boarded(self) -> bool:
        return bool(self.foes_of(self.side))

    def side_of(self, person: Character) -> str:
        return person.side or self.side

    def foes_of(self, side: str) -> dict[int, Character]:
        """The fit people of other sides, by their places in `crew`."""
        return {at: each for at, each in enumerate(self.crew) if each.is_fit and self.side_of(each) != side}

    def name_of(self, person: Character) -> str:
        """Both sides may have a Pilot aboard."""
        return person.name if self.side_of(person) == self.side else f"{person.name} ({person.side})"

    def module_of(self, person: Character) -> str:
        """Someone whose module was edited away is in the first."""
        return person.module if person.module in self.grid.cells else next(iter(self.grid.cells), "")

    def person(self, place: int) -> Character:
        if not 0 <= place < len(self.crew):
            raise InputError(f"{self.name} has {len(self.crew)} aboard, so there is no number {place + 1}.")
        return self.crew[place]

    def with_person(self, place: int, person: Character) -> Self:
        return self.but(crew=(*self.crew[:place], person, *self.crew[place + 1 :]))

    def without_people(self, *places: int) -> Self:
        left = self.but(crew=tuple(person for place, person in enumerate(self.crew) if place not in places))
        return left.but(abandoned=self.tracks_crew and not left.own_crew)

    def for_a_new_phase(self) -> Self:
        return self.but(hexes_moved=0, crew=tuple(person.rested() for person in self.crew))

    def for_a_new_round(self, recharge: int, capacity: int) -> Self:
        energy = max(self.gun_energy, min(capacity, self.gun_energy + recharge))
        speed = self.speed if self.next_speed is None else self.next_speed
        return self.but(speed=speed, next_speed=None, gun_energy=energy, bays_used=(), used=())

    def as_built(self) -> Self:
        crew = tuple(person.rested().but(damage=0, side="") for person in self.own_crew.values())
        whole = self.but(crew=crew).with_defaults("hull_damage", "broken", "wrecked", "abandoned")
        return whole.with_defaults("next_speed", "hexes_moved", "bays_used", "used", "dodging")


class Missile(HexUnit):
    """Anything that a bay launches. Its heading is that of its last step, so it says where it came from."""

    kind: MissileKind
    launcher: Name = ""
    target: Name = ""
    destination: Position | None = None
    """Where it goes when it has no target."""
    passengers: tuple[Character, ...] = Field((), max_length=2)
    aim: ModuleName = Field("", title="Module that a passenger has picked")
    chasing: bool = False
    held: bool = Field(False, title="Held by a tractor")
    steered_to: Position | None = Field(None, title="Steered by ECM toward")
    question: str = Field("", max_length=200, title="Question that waits for an answer")
    scanned: bool = Field(False, title="Has scanned this round")

    @property
    def type(self) -> MissileType:
        return MISSILES[self.kind]

    @property
    def hit_dice(self) -> Dice | None:
        """None if it attacks nothing. A loaded rescue pod comes home as a boarding missile."""
        return MISSILES["boarding" if self.kind == "rescue-pod" and self.passengers else self.kind].to_hit

    @property
    def pilots(self) -> list[Character]:
        """Those who could fly it, best first. A prisoner will not."""
        able = (person for person in self.passengers if person.is_fit and person.side in ("", self.side))
        return sorted(able, key=lambda person: -person.piloting)

    @property
    def piloting(self) -> int | None:
        return self.pilots[0].piloting if self.pilots else None


class Body(HexUnit):
    """Something that stays put and fills its hex."""

    kind: BodyKind

    @property
    def is_in_the_way(self) -> bool:
        """Whether things that enter its hex may crash."""
        return self.kind != "relay-station"


class Spacewalker(HexUnit):
    kind: Literal["spacewalker"]
    person: Character = Character()
    dodges: bool = Field(True, title="Dodges an enemy's rescue pod")


_CLASS_BY_KIND: Mapping[str, type[HexUnit]] = {
    str(kind): piece
    for piece in (Ship, Missile, Body, Spacewalker)
    for kind in literal_values(piece.model_fields["kind"].annotation)
}


def _as_its_kind(piece: object, info: ValidationInfo) -> object:
    """Pydantic's own tagged unions would name our classes in every complaint about a file."""
    if isinstance(piece, HexUnit):
        return piece
    keys = piece.items() if isinstance(piece, Mapping) else ()
    kind = next((str(value) for key, value in keys if normalise_key(str(key)) == "kind"), "ship")
    if (model := _CLASS_BY_KIND.get(normalise_key(kind).replace("_", "-"))) is None:
        raise ValueError(f"the kind {kind!r:.40} is unknown. {suggestion(kind, _CLASS_BY_KIND)}")
    return model.model_validate(piece, context=info.context)


Piece = Annotated[Ship | Missile | Body | Spacewalker, BeforeValidator(_as_its_kind)]
