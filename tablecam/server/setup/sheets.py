"""What to print for a table of players."""

from typing import Annotated, Literal

from pydantic import Field

from tablecam.model import Model
from tablecam.printing import CHECK_RULER_MM, STAND_IDS
from tablecam.printing.tags import STUDS_RANGE
from tablecam.server.setup.length_fields import read_mm

MOST_PLAYERS = 8
_RULER_RANGE_MM = (0.5 * CHECK_RULER_MM, 1.5 * CHECK_RULER_MM)


class Sheets(Model):
    paper: Literal["a4", "letter"] = "a4"
    studs: Annotated[int, Field(ge=STUDS_RANGE[0], le=STUDS_RANGE[-1])] = 6
    players: Annotated[int, Field(ge=1, le=MOST_PLAYERS)] = 2
    tags_each: Annotated[int, Field(ge=1, le=len(STAND_IDS))] = 12

    def id_blocks(self) -> list[tuple[int, ...]]:
        """The ids to print for each player."""
        return [block[: self.tags_each] for block in id_blocks(self.players)]


def id_blocks(players: int) -> list[tuple[int, ...]]:
    """All ids, shared out evenly, so that a player who later prints more tags stays within their own."""
    share = len(STAND_IDS) // players
    return [STAND_IDS[player * share :][:share] for player in range(players)]


def print_scale(ruler: str) -> float:
    """From the measured length of a sheet's check ruler."""
    return round(read_mm(ruler, "mm", "The check ruler", _RULER_RANGE_MM) / CHECK_RULER_MM, 4)
