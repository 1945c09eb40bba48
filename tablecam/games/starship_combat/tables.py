"""Every number of the rules, with its usual value. A game may change any of them."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from tablecam.model import Model
from tablecam.rules.dice import Dice
from tablecam.rules.state import Length

MAX_ACTIONS = 20
ROUNDS_AWAY_TO_WITHDRAW = 3
"""Time enough to turn about and fly back."""

Difficulty = Annotated[int, Field(ge=0, le=200)]
DiceCount = Annotated[int, Field(ge=0, le=30)]
Points = Annotated[int, Field(ge=1, le=1000)]


class Rule(StrEnum):
    """The headings of the game's page in the manual."""

    ROUND = "The round"
    ACTIONS = "Actions"
    MOVING = "Moving"
    FIRING = "Firing"
    ARCS = "Arcs"
    SCALE = "Scale"
    COMBINED_FIRE = "Combined fire"
    DAMAGE = "Damage"
    MARKERS = "Markers"
    BOARDING = "Taking a ship"


class HouseRules(Model):
    metres_per_cm: float = Field(20, ge=1, le=10_000, title="Real metres to a centimetre")
    fighter_size: Length = Field(1, le=100, title="A starfighter's model")

    moves_per_round: int = Field(4, ge=1, le=MAX_ACTIONS, title="Moves and turns a round")
    action_penalty: DiceCount = Field(1, title="Dice lost for each further action")
    declare_actions: bool = Field(
        True,
        title="Declare actions before the first roll",
        description="If off, a roll pays only for the actions before it.",
    )
    tactics_for_order: bool = Field(True, title="Roll tactics for the order of each round")

    shots_per_round: int = Field(1, ge=1, le=MAX_ACTIONS, title="Shots a round for each gun")
    short_difficulty: Difficulty = Field(10, title="Difficulty at short range")
    medium_difficulty: Difficulty = Field(15, title="Difficulty at medium range")
    long_difficulty: Difficulty = Field(20, title="Difficulty at long range")
    arc_deg: float = Field(90, ge=1, le=360, title="Width of an arc (degrees)")
    scale_dice: DiceCount = Field(6, title="Dice between starfighter and capital scale")
    ionized_penalty: DiceCount = Field(1, title="Attack dice lost for each Ionized marker")

    small_group: int = Field(5, ge=1, le=1000, title="Most gunners in a small group")
    medium_group: int = Field(15, ge=1, le=1000, title="Most gunners in a medium group")
    small_group_difficulty: Difficulty = Field(10, title="Difficulty to command a small group")
    medium_group_difficulty: Difficulty = Field(15, title="Difficulty to command a medium group")
    large_group_difficulty: Difficulty = Field(20, title="Difficulty to command a larger group")
    gunners_per_die: int = Field(3, ge=1, le=100, title="Gunners for each bonus die")

    points_per_die: Points = Field(100, title="Hit points for a die")
    points_per_pip: Points = Field(10, title="Hit points for a pip")
    points_per_space: int = Field(10, ge=0, le=1000, title="System points for each point of space")
    crippled_percent: int = Field(10, ge=0, le=99, title="Crippled at this share of hull (%)")
    boarding_range: Length = Field(2, le=1000, title="Boarding range")

    @property
    def band_difficulties(self) -> tuple[int, int, int]:
        return (self.short_difficulty, self.medium_difficulty, self.long_difficulty)

    def command_difficulty(self, gunners: int) -> int:
        if gunners <= self.small_group:
            return self.small_group_difficulty
        return self.medium_group_difficulty if gunners <= self.medium_group else self.large_group_difficulty

    def combined_bonus(self, gunners: int) -> Dice:
        dice, pips = divmod(gunners, self.gunners_per_die)
        return Dice(dice, 6, pips)

    def hit_points(self, code: Dice) -> int:
        return code.count * self.points_per_die + code.bonus * self.points_per_pip
