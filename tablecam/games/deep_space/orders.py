"""What a captain settles outside the turn: standing orders, squadrons, captured codes."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import Rule
from tablecam.rules.action import UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire


class GiveOrders(UnitAction[Battle, Craft]):
    """A ship's standing orders, and its squadron."""

    returns_fire: bool = Field(True, title="If it held its fire, return fire at an attacker")
    shoots_missiles: bool = Field(True, title="Chainguns fire at incoming missiles")
    squadron: Name = Field("", description="Give up to three ships with comms arrays the same name.")

    def objections_for(self, state: Battle, ship: Craft) -> Iterator[Objection]:
        if self.squadron in ("", ship.squadron):
            return
        if not ship.has("comms"):
            yield Objection(f"{ship.name} has no working comms array.", Rule.SQUADRONS)
        members = sum(c.squadron == self.squadron and c.is_afloat for c in state.units_of(ship.side))
        if members >= tables.SQUADRON_SIZE:
            yield Objection(f"{self.squadron} is full.", Rule.SQUADRONS)

    def apply_to(self, state: Battle, ship: Craft, umpire: Umpire) -> Battle:
        is_joining = self.squadron not in ("", ship.squadron)
        news = f"joins squadron {self.squadron}" if is_joining else "has new orders"
        umpire.say(f"{ship.name} {news}.")
        return state.with_units(ship.but(**self.model_dump(exclude={"unit"})))


class CaptureIff(UnitAction[Battle, Craft]):
    """Record that a ship has got hold of the computer with another side's IFF code."""

    code_of: Name = Field(title="Whose code")

    def objections_for(self, state: Battle, ship: Craft) -> Iterator[Objection]:
        if self.code_of not in state.all_sides or self.code_of == ship.side:
            yield impossible("Name another side in this game.")

    def apply_to(self, state: Battle, ship: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{ship.name} has captured {self.code_of}'s IFF code. Their mines now ignore {ship.side}.")
        codes = tuple(side for side in state.all_sides if side in (*ship.iff_codes, self.code_of))
        return state.with_units(ship.but(iff_codes=codes))
