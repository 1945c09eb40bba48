"""What every saved battle keeps for a campaign: on each unit, in the settings, and in the books."""

from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, StringConstraints, model_validator

from tablecam.errors import suggestion
from tablecam.games.deep_space import figures
from tablecam.games.deep_space.figures import FigureKind
from tablecam.model import Model, normalise_key
from tablecam.rules.minifigs import Profile, Weapon
from tablecam.rules.state import MAX_SIDES, Name, Position

Commodity = Literal["ore", "food", "alcohol"]
COMMODITIES: tuple[Commodity, ...] = ("ore", "food", "alcohol")
Affiliation = Literal["military", "pirate", "businessman", "merchant"]

FEWEST_ENGINE_BLOCKS = 6
JOB_PRICE = 5
"""For each point or subsystem repaired, and for any job that has no price of its own."""

MAX_AMOUNT = 1_000_000_000
MAX_PRICE = 10_000
MAX_FIGURES = 1000
MAX_PARTIES = 60
MAX_OBJECTS = 100
MAX_MISSIONS = 200
MAX_LEDGER_LINES = 500

Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Quantity = Annotated[int, Field(ge=1, le=MAX_AMOUNT)]
Price = Annotated[int, Field(ge=0, le=MAX_PRICE)]
Headcount = Annotated[int, Field(ge=1, le=MAX_FIGURES)]
Text = Annotated[str, StringConstraints(max_length=300)]
Sides = Annotated[tuple[Name, ...], Field(max_length=MAX_SIDES)]


class Party(Model):
    """Minifigs who are alike."""

    kind: FigureKind = "marine"
    count: Headcount = 1
    side: Name = Field("", description="Blank for the vessel's own.")
    name: Name = Field("", description="For someone of importance.")
    weapon: Weapon | None = None
    jetpack: bool = Field(False, description="A marine has one anyway.")
    hacker: bool = False

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        if isinstance(name := data.get("weapon"), str):
            weapons = figures.PERSONAL_WEAPONS
            known = {normalise_key(weapon.name).removeprefix("example_"): weapon for weapon in weapons}
            data["weapon"] = known.get(normalise_key(name).removeprefix("example_"))
            if name and data["weapon"] is None:
                raise ValueError(f"give the figures of the weapon {name!r:.60}. {suggestion(name, known)}")
        return data

    @property
    def profile(self) -> Profile:
        return figures.FIGURES[self.kind]

    @property
    def can_fly(self) -> bool:
        return self.jetpack or self.kind == "marine"

    @property
    def cost_each(self) -> int:
        specialties = self.hacker + (self.jetpack and self.kind != "marine")
        weapon_cost = self.weapon.cost if self.weapon else 0
        return self.profile.cost + specialties * figures.SPECIALTY_COST + weapon_cost

    @property
    def title(self) -> str:
        return self.name or self.kind.capitalize()

    @property
    def label(self) -> str:
        """What tells it from the other parties of its side. Actions name a party by this."""
        weapon = self.weapon and self.weapon.name.removeprefix("Example ")
        gear = [weapon, self.jetpack and "jetpack", self.hacker and "hacker"]
        carried = ", ".join(item for item in gear if item)
        return self.title + (f" ({carried})" if carried else "")


class Goods(Model):
    """A figure for each commodity: how much of it there is, or its price."""

    ore: Amount = 0
    food: Amount = 0
    alcohol: Amount = 0

    def of(self, good: Commodity) -> int:
        amount: int = getattr(self, good)
        return amount


class Tariff(Model):
    """What a vessel asks and pays. A good priced at 0 is not traded."""

    sells: Goods = Field(Goods(), title="Sells at (0: not for sale)")
    buys: Goods = Field(Goods(), title="Buys at (0: not wanted)")
    job: Price = Field(JOB_PRICE, title="Credits for a repair or an odd job")
    percent: Price = Field(100, title="Price of what it builds (% of the CP cost)")


class Aboard(Model):
    """A unit's cargo, people, interior and business."""

    cargo: Goods = Goods()
    objects: tuple[Name, ...] = Field((), max_length=MAX_OBJECTS, title="Mission objects")
    people: tuple[Party, ...] = Field((), max_length=MAX_PARTIES, title="People besides its crew and marines")
    acted: tuple[Text, ...] = Field((), max_length=10 * MAX_FIGURES)
    """One entry for each figure that has fought or made a repair this turn, and for each scan."""
    holding_fire: Sides = Field((), title="Sides that do not fight here unless ordered")
    troops_spent: bool = Field(False, title="Boarding troops are lost (boarding by dice)")

    engine_blocks: int = Field(FEWEST_ENGINE_BLOCKS, ge=FEWEST_ENGINE_BLOCKS, le=1000)
    engine_blocks_lost: int = Field(0, ge=0, le=1000)
    computer_lost: bool = Field(False, title="Computer is cut off")

    saved_production: Amount = 0
    bottles: Amount = Field(0, title="Bottles sold to its crew")
    asteroid: Name = Field("", title="The asteroid that it mines")
    tariff: Tariff | None = None

    affiliation: Affiliation | None = None
    """A ready start brings its side's affiliation on its flagship."""
    drink_round: int | None = Field(None, ge=0, title="Round in which a pilot was bought a drink")
    bounty_paid: bool = False

    home: Name = Field("", title="The station that this NPC freighter supplies")
    garrisoned: bool = Field(False, title="This NPC has been given its troopers")
    barred: Sides = Field((), title="Sides that made trouble here")
    attacked_round: int | None = Field(None, ge=0)
    lent: bool = Field(False, title="An NPC that a player is defending")

    @property
    def own_people(self) -> tuple[Party, ...]:
        return tuple(party for party in self.people if not party.side)

    @property
    def cost(self) -> int:
        """CP of its own people, with their gear."""
        return sum(party.count * party.cost_each for party in self.own_people)

    @property
    def stand_ins(self) -> int:
        """Crewmen who are listed here for their gear. They man posts like any other."""
        return self._count("crewman")

    @property
    def passengers(self) -> int:
        return self._count("marine", "pilot", *figures.REGULARS)

    def can_steer(self, full_crew: int) -> bool:
        """One navigator can fly a ship. It takes a whole crew of regular minifigs."""
        return self._count(*figures.NAVIGATORS) > 0 or self._count(*figures.REGULARS) >= max(1, full_crew)

    def _count(self, *kinds: FigureKind) -> int:
        return sum(party.count for party in self.own_people if party.kind in kinds)

    @property
    def cargo_studs(self) -> int:
        return self.cargo.ore + self.cargo.food + self.cargo.alcohol

    def as_built(self) -> "Aboard":
        """What a fleet file keeps."""
        return Aboard(people=self.own_people, engine_blocks=self.engine_blocks, affiliation=self.affiliation)


class StarSystem(Model):
    name: Name = Field(min_length=1, description="The name of its map. The first map is called main.")
    planet: Name = Field(min_length=1, title="Planet's name")
    planet_at: Position = Field((0, 0), title="The planet")
    far_side: Position = Field(
        (60, 0), title="The far side of the room", description="Ships jump from there."
    )

    @model_validator(mode="after")
    def _has_a_far_side(self) -> Self:
        if self.planet_at == self.far_side:
            raise ValueError("the far side is on the planet. Put it across the room.")
        return self


class Campaign(Model):
    """Which parts of the full game are played. With none, the page shows a plain battle."""

    boarding: Literal["off", "minifigs", "dice"] = Field("off", description="Dice is the microscale way.")
    trade: bool = Field(False, title="Stations and trade")
    role_playing: bool = Field(False, title="Role-playing game", description="It includes trade.")
    npc_side: Name = Field("gm", min_length=1, title="The side that holds the NPCs")
    game_master: bool = Field(
        False, title="A game master runs the NPCs", description="Else the autopilot does."
    )
    criticals: bool = Field(False, title="Criticals in minifig combat")
    systems: tuple[StarSystem, ...] = Field((), max_length=30, title="Star systems")
    personal_weapons: tuple[Weapon, ...] = Field(
        figures.PERSONAL_WEAPONS, max_length=30, title="Weapons on sale"
    )

    @model_validator(mode="after")
    def _systems_are_distinct(self) -> Self:
        names, planets = {each.name for each in self.systems}, {each.planet for each in self.systems}
        if min(len(names), len(planets)) < len(self.systems):
            raise ValueError("two star systems, or their planets, have one name. Give each its own.")
        return self

    @property
    def has_trade(self) -> bool:
        return self.trade or self.role_playing

    @property
    def has_minifigs(self) -> bool:
        return self.boarding == "minifigs"

    @property
    def is_on(self) -> bool:
        return self.has_trade or self.boarding != "off" or bool(self.systems)


# Not models: the whole state is checked after every action, and tuples cost next to nothing.
class LedgerLine(NamedTuple):
    round: int
    hold: Name
    """The vessel's name. Blank for credits."""
    good: Name
    change: int
    reason: Name
    note: Text


class LedgerTotal(NamedTuple):
    good: Name
    reason: Name
    change: int


class Account(Model):
    side: Name
    credits: Amount = 0
    affiliation: Affiliation | None = None
    employer: Name = ""
    """The planet that a military side serves."""
    ledger: tuple[LedgerLine, ...] = Field((), max_length=MAX_LEDGER_LINES)
    brought_forward: tuple[LedgerTotal, ...] = Field((), max_length=200)
    """What the lines that have left `ledger` came to. The log still has each of them."""


class Mission(Model):
    title: Name = Field(min_length=1)
    giver: Name = Field(title="Given by")
    kind: Literal["fetch", "assassinate", "other"] = "other"
    target: Name = Field("", description="The object to fetch, or the NPC figure or vessel to kill.")
    reward: Amount = Field(0, title="Reward (credits)")
    taken_by: Name = ""
    done: bool = False


class Deal(Model):
    """Goods that an NPC station does not usually buy, on offer until there is a ruling or a vote."""

    seller: Name
    station: Name
    kind: Literal["troops", "weapons", "missiles"]
    item: Text
    """A party's label, or a kind of missile."""
    count: Headcount = 1
    price: Amount = 0
    ayes: Sides = ()
    noes: Sides = ()


class Books(Model):
    """The accounts, and the business in hand."""

    accounts: tuple[Account, ...] = Field((), max_length=10 * MAX_SIDES)
    missions: tuple[Mission, ...] = Field((), max_length=MAX_MISSIONS)
    deal: Deal | None = None
    wars: tuple[tuple[Name, Name], ...] = Field((), max_length=500)
    evening: int = Field(1, ge=1)

    @model_validator(mode="after")
    def _one_account_each(self) -> Self:
        if len({normalise_key(account.side) for account in self.accounts}) < len(self.accounts):
            raise ValueError("a side has two accounts. Keep one.")
        return self
