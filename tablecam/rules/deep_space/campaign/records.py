"""What a campaign stores: on each unit, in the game's settings, and in its books."""

from typing import Annotated, Literal

from pydantic import Field

from tablecam.model import Model
from tablecam.rules.state import Name

MAX_AMOUNT = 1_000_000

Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Commodity = Literal["ore", "food", "alcohol"]


class Cargo(Model):
    ore: Amount = 0
    food: Amount = 0
    alcohol: Amount = 0


class Aboard(Model):
    """A unit's cargo, people and interior."""

    cargo: Cargo = Cargo()

    @property
    def cost(self) -> int:
        """CP of the people listed here, with their gear."""
        return 0

    @property
    def cargo_studs(self) -> int:
        return self.cargo.ore + self.cargo.food + self.cargo.alcohol


class Campaign(Model):
    """Which parts of the full game are played. With none, the page shows a plain battle."""

    boarding: Literal["off", "minifigs", "dice"] = "off"
    trade: bool = False
    role_playing: bool = False
    npc_side: Name = "gm"


class Books(Model):
    """The accounts, the ledger, and the business in hand."""
