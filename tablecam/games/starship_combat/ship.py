"""Ships and their weapons as a game file has them, and what becomes of a ship as it loses points."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tablecam.games.starship_combat.codes import NO_DICE, Code, total
from tablecam.games.starship_combat.tables import MAX_ACTIONS, ROUNDS_AWAY_TO_WITHDRAW, HouseRules
from tablecam.geometry.plane import Pose
from tablecam.model import Model, normalise_key
from tablecam.rules.dice import Dice
from tablecam.rules.state import Length, Name, Unit

MAX_GUNNERS = 300
MAX_WEAPONS = 20
MAX_TALLY = 1_000_000_000
BANDS = ("short", "medium", "long")
ARC_AXIS_DEG = {"front": 0, "left": 90, "aft": 180, "right": -90, "turret": 0}

Arc = Literal["front", "left", "right", "aft", "turret"]
Tally = Annotated[int, Field(ge=0, le=MAX_TALLY)]
MarkerCount = Annotated[int, Field(ge=0, le=20)]
Condition = Literal["fighting", "disabled", "crippled", "destroyed", "withdrawn"]


class Ranges(Model):
    short: Length = Field(15, title="Short range")
    medium: Length = Field(35, title="Medium range")
    long: Length = Field(75, title="Long range")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.short <= self.medium <= self.long:
            raise ValueError("the short, medium and long ranges must not shrink. Put them in that order.")
        return self

    @property
    def limits(self) -> tuple[float, float, float]:
        return (self.short, self.medium, self.long)


def _named_bands(value: object) -> object:
    """Ranges come as keys, as a list, or as a ship's sheet has them: `3-15/35/75`, whose 3 plays no part."""
    if isinstance(value, str):
        value = re.sub(r"^\s*\d+\s*[-–]", "", value).split("/")
    if not isinstance(value, list | tuple):
        return value
    if len(value) != len(BANDS):
        raise ValueError("give three ranges, short to long, such as [15, 35, 75].")
    return dict(zip(BANDS, value, strict=True))


class Weapon(Model):
    """A battery of like guns in one arc, with a gunner each."""

    kind: Name = Field("cannon", min_length=1, title="Name")
    arc: Arc = Field("front", title="Arc")
    count: int = Field(1, ge=1, le=MAX_GUNNERS, title="Guns", description="In a wing, on each fighter.")
    fire_control: Code = Field(NO_DICE, title="Fire control", description="Added to gunnery.")
    damage: Code = Dice(4)
    range: Annotated[Ranges, BeforeValidator(_named_bands)] = Ranges()
    damages: Literal["hull", "system"] | None = Field(
        None,
        title="Points that it takes",
        description="If left empty: system points when the name has the word ion, else hull.",
    )

    @property
    def is_ion(self) -> bool:
        if self.damages is None:
            return bool(re.search(r"\bion\b", normalise_key(self.kind).replace("_", " ")))
        return self.damages == "system"


class Markers(Model):
    ionized: MarkerCount = Field(0, title="Ionized")
    maneuverability: MarkerCount = Field(0, title="−1D maneuverability")
    moves: MarkerCount = Field(0, title="−1 moves")


class RoundRecord(Model):
    """What a ship has done this round."""

    actions: Tally = Field(0, title="Actions taken")
    moves: Tally = Field(0, title="Of those, moves and turns")
    declared: int = Field(0, ge=0, le=MAX_ACTIONS, title="Actions declared")
    has_rolled: bool = Field(False, title="Has made a skill roll")
    fired: tuple[Tally, ...] = Field((), max_length=MAX_WEAPONS, title="Shots fired by each weapon")

    def shots_of(self, weapon_index: int) -> int:
        return self.fired[weapon_index] if weapon_index < len(self.fired) else 0


class Ship(Unit):
    """One ship, or a wing of like fighters on one base."""

    scale: Literal["starfighter", "capital"] = "capital"
    real_length_m: float = Field(
        0,
        ge=0,
        le=1_000_000,
        title="Real length (m)",
        description="Sets the size if the model's length is 0.",
    )
    fighters: int = Field(1, ge=1, le=100, title="Fighters on the base")
    hull: Code = Dice(3)
    shields: Code = NO_DICE
    space: Length = Field(6, le=1000, title="Speed (space)", description="How far one move goes.")
    maneuverability: Code = NO_DICE
    gunnery: Code = Dice(4)
    piloting: Code = Dice(4)
    commander: Name = ""
    command: Code = Dice(4)
    tactics: Code = Dice(3)
    troops: bool = Field(True, title="Carries troops", description="They can take a disabled ship.")
    weapons: tuple[Weapon, ...] = Field((), max_length=MAX_WEAPONS)

    hull_damage: Tally = Field(
        0, title="Hull damage", description="In a wing, of the fighter under fire. Any excess costs fighters."
    )
    system_damage: Tally = 0
    fighters_lost: int = Field(0, ge=0, le=100)
    markers: Markers = Markers()
    taken_from: Name = Field("", description="The side that it began with, if it has been taken.")
    rounds_away: Tally = Field(0, title="Rounds spent off the table")
    this_round: RoundRecord = RoundRecord()

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if self.hull == NO_DICE:
            raise ValueError("a hull of 0D has no hit points. Give it a code such as 3D.")
        if any(weapon.count * self.fighters > MAX_GUNNERS for weapon in self.weapons):
            raise ValueError(f"a weapon has at most {MAX_GUNNERS} gunners, over all the fighters of a wing.")
        return self

    @property
    def fighters_left(self) -> int:
        return max(0, self.fighters - self.fighters_lost)

    def axis_of(self, arc: Arc) -> Pose:
        return Pose(self.position, self.heading + ARC_AXIS_DEG[arc])

    def gunners(self, weapon: Weapon) -> int:
        return weapon.count * self.fighters_left

    def as_built(self) -> Self:
        whole = self.with_defaults("hull_damage", "system_damage", "fighters_lost", "markers")
        return whole.with_defaults("taken_from", "rounds_away", "this_round")

    def noting(self, **deeds: object) -> Self:
        """This ship with its record of the round brought up to date."""
        return self.but(this_round=self.this_round.but(**deeds))


@dataclass(frozen=True)
class Health:
    """A ship's hit points. In a wing, those of the fighter under fire."""

    hull_full: int
    hull_left: int
    system_full: int
    system_left: int
    crippled_percent: int
    has_withdrawn: bool

    @classmethod
    def of(cls, house: HouseRules, ship: Ship) -> "Health":
        hull = house.hit_points(total(ship.hull, ship.shields))
        system = house.hit_points(ship.hull) + round(ship.space * house.points_per_space)
        hull_left = max(0, hull - ship.hull_damage) if ship.fighters_left else 0
        system_left = max(0, system - ship.system_damage)
        has_withdrawn = ship.rounds_away >= ROUNDS_AWAY_TO_WITHDRAW
        return cls(hull, hull_left, system, system_left, house.crippled_percent, has_withdrawn)

    @property
    def crippled_at(self) -> int:
        return self.hull_full * self.crippled_percent // 100

    @property
    def condition(self) -> Condition:
        if self.hull_left == 0:
            return "destroyed"
        if self.has_withdrawn:
            return "withdrawn"
        if self.hull_left <= self.crippled_at:
            return "crippled"
        return "fighting" if self.system_left else "disabled"

    @property
    def counts_as_destroyed(self) -> bool:
        """At the end of a battle. A ship at exactly the crippling share limps home."""
        return self.hull_left == 0 or self.hull_left * 100 < self.hull_full * self.crippled_percent

    def to_knock_out(self, *, ion: bool) -> int:
        """The damage that would disable or cripple it."""
        return self.system_left if ion else max(0, self.hull_left - self.crippled_at)


def damaged(house: HouseRules, ship: Ship, points: int, *, ion: bool, spreads: bool) -> Ship:
    """The ship after a hit. A wing loses each fighter that is knocked out, down to its last.

    What is left over goes on to the next fighter only if the damage `spreads`, being from many shots.
    """
    while ship.fighters_left > 1 and points >= (enough := Health.of(house, ship).to_knock_out(ion=ion)):
        ship = ship.but(fighters_lost=ship.fighters_lost + 1, hull_damage=0, system_damage=0)
        points = points - enough if spreads else 0
    if ion:
        return ship.but(system_damage=min(ship.system_damage + points, MAX_TALLY))
    return ship.but(hull_damage=min(ship.hull_damage + points, MAX_TALLY))


def with_losses_counted(house: HouseRules, ship: Ship) -> Ship:
    """A wing whose recorded damage is spread over as many fighters as it would knock out."""
    if ship.fighters_left <= 1 or Health.of(house, ship).condition == "fighting":
        return ship
    whole = ship.but(hull_damage=0, system_damage=0)
    holed = damaged(house, whole, ship.hull_damage, ion=False, spreads=True)
    return damaged(house, holed, ship.system_damage, ion=True, spreads=True)
