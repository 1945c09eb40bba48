"""What a captain settles outside the turn: standing orders, squadrons, captured codes."""

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.rulebook import Rule
from tablecam.games.deep_space.state import Battle
from tablecam.rules.action import Action
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire


class GiveOrders(Action[Battle]):
    """A ship's standing orders, and its squadron."""

    unit: Name
    returns_fire: bool = Field(True, title="If it held its fire, return fire at an attacker")
    shoots_missiles: bool = Field(True, title="Chainguns fire at incoming missiles")
    squadron: Name = Field("", description="Give up to three ships with comms arrays the same name.")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        if self.squadron and self.squadron != ship.squadron:
            members = [
                c for c in state.units_of(ship.side) if c.squadron == self.squadron and not c.is_wrecked
            ]
            umpire.require(ship.has("comms"), f"{ship.name} has no working comms array.", Rule.SQUADRONS)
            umpire.require(len(members) < tables.SQUADRON_SIZE, f"{self.squadron} is full.", Rule.SQUADRONS)
            umpire.say(f"{ship.name} joins squadron {self.squadron}.")
        umpire.say(f"{ship.name} has new standing orders.")
        return state.with_units(ship.but(**self.model_dump(exclude={"unit"})))


class CaptureIff(Action[Battle]):
    """Record that a ship has got hold of the computer with another side's IFF code."""

    unit: Name
    code_of: Name = Field(title="Whose code")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        if self.code_of not in state.all_sides or self.code_of == ship.side:
            raise RefusedError("Name another side in this game.")
        umpire.say(f"{ship.name} has captured {self.code_of}'s IFF code. Their mines now ignore {ship.side}.")
        codes = tuple(side for side in state.all_sides if side in (*ship.iff_codes, self.code_of))
        return state.with_units(ship.but(iff_codes=codes))
