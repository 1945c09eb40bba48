"""What a campaign stores: on each unit, in the game's settings, and in its books."""

from typing import Annotated, Literal

from pydantic import Field

from tablecam.model import Model
from tablecam.rules.state import Name

MAX_AMOUNT = 1_000_000

Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Commodity = Literal["ore", "food", "alcohol"]


class Aboard(Model):
    """A unit's cargo, people and interior."""

    cargo: dict[Commodity, Amount] = {}

    @property
    def cost(self) -> int:
        """CP of the people listed here, with their gear."""
        return 0

    @property
    def cargo_studs(self) -> int:
        return sum(self.cargo.values())


class Campaign(Model):
    """Which parts of the full game are played. With none, the page shows a plain battle."""

    boarding: Literal["off", "minifigs", "dice"] = "off"
    trade: bool = False
    role_playing: bool = False
    npc_side: Name = "gm"


class Books(Model):
    """The accounts, the ledger, and the business in hand."""
