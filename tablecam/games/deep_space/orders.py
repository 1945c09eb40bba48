"""What a captain settles outside the turn: standing orders, squadrons, captured codes."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.rulebook import Rule
from tablecam.games.deep_space.state import Battle
from tablecam.rules.action import Action
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire


class GiveOrders(Action[Battle]):
    """A ship's standing orders, and its squadron."""

    unit: Name
    returns_fire: bool = Field(True, title="If it held its fire, return fire at an attacker")
    shoots_missiles: bool = Field(True, title="Chainguns fire at incoming missiles")
    squadron: Name = Field("", description="Give up to three ships with comms arrays the same name.")

    def objections(self, state: Battle) -> Iterator[Objection]:
        ship = state.unit(self.unit)
        if self.squadron in ("", ship.squadron):
            return
        if not ship.has("comms"):
            yield Objection(f"{ship.name} has no working comms array.", Rule.SQUADRONS)
        members = sum(c.squadron == self.squadron and c.is_afloat for c in state.units_of(ship.side))
        if members >= tables.SQUADRON_SIZE:
            yield Objection(f"{self.squadron} is full.", Rule.SQUADRONS)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        is_joining = self.squadron not in ("", ship.squadron)
        news = f"joins squadron {self.squadron}" if is_joining else "has new orders"
        umpire.say(f"{ship.name} {news}.")
        return state.with_units(ship.but(**self.model_dump(exclude={"unit"})))


class CaptureIff(Action[Battle]):
    """Record that a ship has got hold of the computer with another side's IFF code."""

    unit: Name
    code_of: Name = Field(title="Whose code")

    def objections(self, state: Battle) -> Iterator[Objection]:
        if self.code_of not in state.all_sides or self.code_of == state.unit(self.unit).side:
            yield impossible("Name another side in this game.")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        umpire.say(f"{ship.name} has captured {self.code_of}'s IFF code. Their mines now ignore {ship.side}.")
        codes = tuple(side for side in state.all_sides if side in (*ship.iff_codes, self.code_of))
        return state.with_units(ship.but(iff_codes=codes))
