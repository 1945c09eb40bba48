"""The actions that come with every game: building forces, placing, and correcting the record."""

from typing import Annotated, Any

import shapely
from pydantic import AfterValidator, Field

from tablecam.errors import InputError
from tablecam.model import normalise_key
from tablecam.rules.action import Action, AnyAction, HostAction
from tablecam.rules.computer_sides import SetComputer
from tablecam.rules.edits import describe_edit, edited_labels
from tablecam.rules.side_actions import AddSide, RemoveSide, RenameSide
from tablecam.rules.state import (
    MAIN_MAP,
    MAX_UNITS,
    AnyState,
    Heading,
    Name,
    Position,
    StandPose,
    TagMount,
    Terrain,
    Unit,
    numbered,
)
from tablecam.rules.umpire import Umpire

MAX_NOTE_CHARACTERS = 2000

_Changes = Annotated[dict[Annotated[str, AfterValidator(normalise_key)], Any], Field(min_length=1)]


class Note(Action[AnyState]):
    text: str = Field(min_length=1, max_length=MAX_NOTE_CHARACTERS)

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        umpire.say(self.text)
        return state


class Place(Action[AnyState]):
    """Put a unit somewhere with no regard to its movement: deployment, or a correction."""

    unit: Name
    at: Position
    heading: Heading = 0

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        unit = state.unit(self.unit)
        place = state.place_name(self.at)
        umpire.say(f"{unit.name} is placed at {place}." if place else f"{unit.name} is placed on the map.")
        return state.with_units(unit.but(at=self.at, heading=self.heading % 360))


class StandAside(Action[AnyState]):
    """The model was knocked, or has to stand elsewhere. Its place on record does not change."""

    unit: Name
    stand: StandPose

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        unit = state.unit(self.unit)
        umpire.say(f"{unit.name}'s model stands aside; its place on the map is unchanged.")
        return state.with_units(unit.but(stand=self.stand))


class AddUnits(Action[AnyState]):
    """Add units as a game file has them. A name that is taken gets a number; a taken tag is left off."""

    side: Name = ""
    """The side that gets them all. If empty, each keeps its own."""
    units: tuple[dict[str, Any], ...] = Field(min_length=1, max_length=MAX_UNITS)

    def needs_host(self) -> bool:
        """Units that bring their own sides may be anybody's."""
        sides = (value for unit in self.units for key, value in unit.items() if normalise_key(key) == "side")
        return not self.side and any(sides)

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        fleet = {**state.rules_document(), "units": list(self.units)}
        arrivals = type(state).parse(fleet, unit_mm=state.length_unit.mm).units
        side = next(
            (known for known in state.all_sides if normalise_key(known) == normalise_key(self.side)),
            self.side,
        )
        for unit in arrivals:
            name = state.free_name(unit.name)
            taken = {tag.id for other in state.units for tag in other.tags}
            for tag in unit.tags:
                if tag.id in taken:
                    umpire.say(f"Tag {tag.id} is in use already, so {name} needs another.")
            tags = tuple(tag for tag in unit.tags if tag.id not in taken)
            unit_id = name if state.find(unit.id) or unit.id == unit.name else unit.id
            arrival = unit.but(id=unit_id, name=name, side=side or unit.side, tags=tags)
            state = state.with_units(arrival if _has_a_map(unit) else arrival.but(map=state.map_on_table))
        names = ", ".join(unit.name for unit in state.units[-len(arrivals) :])
        umpire.say(f"{side} adds {names}." if side else f"Added {names}.")
        return state


class EditUnit(Action[AnyState]):
    unit: Name
    changes: _Changes

    def other_sides(self, state: AnyState) -> list[str]:
        return [str(self.changes["side"]).strip()[:60]] if self.changes.get("side") else []

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        unit = state.unit(self.unit)
        document = state.document()
        before = document["units"][state.units.index(unit)]
        document["units"][state.units.index(unit)] = {**before, **self.changes, "id": unit.id}
        edited = type(state).parse(document)
        after = edited.unit(unit.id)
        # The values may be secret (cargo, say), so other sides learn only which stats changed.
        labels = edited_labels(after, self.changes)
        umpire.say(f"{unit.name} is edited: {labels}." if labels else f"{unit.name} is edited.")
        if values := describe_edit(unit, after, self.changes, state.length_unit):
            umpire.say(values, only_for=[unit.side] if unit.side else [])
        return edited


class RemoveUnit(Action[AnyState]):
    unit: Name

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        unit = state.unit(self.unit)
        umpire.say(f"{unit.name} is taken out of the game.")
        return state.but(sides=state.all_sides).without_units(unit.id)


class SetTags(Action[AnyState]):
    """Give a unit its tags. A tag that another unit of its side had is swapped for the one it replaces."""

    unit: Name
    tags: tuple[TagMount, ...] = Field(max_length=8)

    def other_sides(self, state: AnyState) -> list[str]:
        wanted = {tag.id for tag in self.tags}
        return [unit.side for unit in state.units if any(tag.id in wanted for tag in unit.tags)]

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        unit = state.unit(self.unit)
        wanted = {tag.id for tag in self.tags}
        freed = [tag for tag in unit.tags if tag.id not in wanted]
        for other in state.units:
            if other.id == unit.id or not wanted & {tag.id for tag in other.tags}:
                continue
            umpire.require(other.side == unit.side, f"That tag is on {other.name}, of another side.")
            kept = [tag for tag in other.tags if tag.id not in wanted]
            swapped_in, freed = freed[:1], freed[1:]
            state = state.with_units(other.but(tags=(*kept, *swapped_in), stand=None))
            umpire.say(f"{other.name} {_carries([*kept, *swapped_in])}.")
        umpire.say(f"{unit.name} {_carries(list(self.tags))}.")
        return state.with_units(unit.but(tags=self.tags, stand=None))


class EditGame(HostAction[AnyState]):
    """Change house rules, the scale, the turn, or any other record of the whole game."""

    changes: _Changes

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        edited = type(state).parse({**state.document(), **self.changes, "rules": state.rules})
        changed = describe_edit(state, edited, self.changes, edited.length_unit)
        umpire.say(f"Game settings changed. {changed}".strip())
        return edited


class DrawTerrain(Action[AnyState]):
    kind: Name
    outline: tuple[Position, ...] = Field((), max_length=200)
    map: Name = MAIN_MAP

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        if len(self.outline) < 3 or not shapely.Polygon(self.outline).is_valid:
            raise InputError("Tap three or more corners in order, so that the outline does not cross itself.")
        terrain_id = numbered(self.kind, (area.id for area in state.terrain))
        umpire.say(f"Terrain drawn: {terrain_id}.")
        area = Terrain(id=terrain_id, kind=self.kind, outline=self.outline, map=self.map)
        return state.but(terrain=(*state.terrain, area))


class EraseTerrain(Action[AnyState]):
    terrain: Name

    def resolve(self, state: AnyState, umpire: Umpire) -> AnyState:
        kept = tuple(area for area in state.terrain if area.id != self.terrain)
        if kept == state.terrain:
            raise InputError(f"There is no terrain called {self.terrain}.")
        umpire.say(f"Terrain erased: {self.terrain}.")
        return state.but(terrain=kept)


COMMON_ACTIONS: tuple[type[AnyAction], ...] = (
    Note,
    Place,
    StandAside,
    AddUnits,
    EditUnit,
    RemoveUnit,
    SetTags,
    AddSide,
    RenameSide,
    RemoveSide,
    EditGame,
    DrawTerrain,
    EraseTerrain,
    SetComputer,
)


def _has_a_map(unit: Unit) -> bool:
    """Fleets are kept on the main map, unplaced, whichever map they will be played on."""
    return unit.map != MAIN_MAP or (unit.at is not None and "map" in unit.model_fields_set)


def _carries(tags: list[TagMount]) -> str:
    return f"carries tag {', '.join(str(tag.id) for tag in tags)}" if tags else "has no tag"
