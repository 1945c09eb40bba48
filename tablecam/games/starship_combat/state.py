"""A battle at one moment, as a game file has it."""

from typing import Self

import shapely
from pydantic import Field

from tablecam.games.starship_combat.codes import DiePool, total
from tablecam.games.starship_combat.ship import Health, Ship, with_losses_counted
from tablecam.games.starship_combat.tables import HouseRules
from tablecam.model import RARE
from tablecam.rules.dice import Dice
from tablecam.rules.state import LengthUnit, State

_WIDTH_PER_LENGTH = 3 / 7.5  # The one outline that the source gives: a corvette's.


class Battle(State[Ship]):
    LENGTH_UNIT = LengthUnit("cm", 10)

    wild_die: bool = Field(False, description="One die of each roll adds and rolls again on a 6.")
    last_round: int = Field(
        0, ge=0, le=1000, title="End after round", description="Hull then decides. 0 for no limit."
    )
    house_rules: HouseRules = Field(HouseRules(), title="House rules", json_schema_extra=RARE)

    @classmethod
    def parse(cls, data: object, source: str = "", **context: object) -> Self:
        """Damage typed in for a wing, past what one fighter can take, costs it fighters."""
        state = super().parse(data, source, **context)
        return state.but(units=tuple(with_losses_counted(state.house_rules, ship) for ship in state.units))

    def health(self, ship: Ship) -> Health:
        return Health.of(self.house_rules, ship)

    def can_act(self, ship: Ship) -> bool:
        return self.health(ship).condition == "fighting"

    def is_in_play(self, ship: Ship) -> bool:
        """Whether it is still there to be shot at or boarded."""
        return self.health(ship).condition not in ("destroyed", "withdrawn")

    def is_off_the_table(self, ship: Ship) -> bool:
        if ship.at is None or ship.map != self.map_on_table:
            return False
        return shapely.Polygon(self.table_corners).disjoint(self.hull(ship))

    def share_a_map(self, first: Ship, second: Ship) -> bool:
        return first.id != second.id and first.map == second.map and None not in (first.at, second.at)

    def gunners_ready(self, ship: Ship, weapon_index: int) -> int:
        gunners, fired = ship.gunners(ship.weapons[weapon_index]), ship.this_round.shots_of(weapon_index)
        return max(0, min(gunners, gunners * self.house_rules.shots_per_round - fired))

    def roll(self, *codes: Dice) -> DiePool:
        """The sum of some codes, rolled as this game rolls."""
        return DiePool(total(*codes), self.wild_die)

    def length_by_the_rules(self, ship: Ship) -> float:
        if ship.scale == "starfighter":
            return self.house_rules.fighter_size
        return ship.real_length_m / self.house_rules.metres_per_cm

    def model_size(self, unit: Ship) -> tuple[float, float]:
        """The model's own size if it is given, or else what the rules would make it."""
        length, width = super().model_size(unit)
        if length:
            return length, width
        length = self.length_by_the_rules(unit)
        return length, width or (length if unit.scale == "starfighter" else length * _WIDTH_PER_LENGTH)
