"""A ship as a grid of modules, bow at the top. A module is named by column and row, as in `B3`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import Literal, NamedTuple

Face = Literal["bow", "stern", "port", "starboard"]

FILLED, EMPTY = "#", "."
LARGEST_GRID = len(ascii_uppercase)

_EDGES = ((-1, 0), (0, -1), (0, 1), (1, 0))
_CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


class Cell(NamedTuple):
    row: int
    column: int

    @property
    def name(self) -> str:
        return f"{ascii_uppercase[self.column]}{self.row + 1}"

    def beside(self, offsets: Iterable[tuple[int, int]]) -> list["Cell"]:
        return [Cell(self.row + down, self.column + right) for down, right in offsets]


@dataclass(frozen=True)
class ModuleGrid:
    rows: tuple[str, ...]

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @cached_property
    def names(self) -> dict[Cell, str]:
        """Every module, from bow to stern."""
        cells = (Cell(row, column) for row, text in enumerate(self.rows) for column in range(len(text)))
        return {cell: cell.name for cell in cells if self.rows[cell.row][cell.column] == FILLED}

    @cached_property
    def cells(self) -> dict[str, Cell]:
        return {name: cell for cell, name in self.names.items()}

    @cached_property
    def outer_facing(self) -> list[str]:
        """The modules with an edge on open space. A hole inside the hull is not open space."""

        def is_space(cell: Cell) -> bool:
            is_near = -1 <= cell.row <= len(self.rows) and -1 <= cell.column <= self.width
            return is_near and cell not in self.names

        space = _flood(Cell(-1, -1), is_space)
        return [name for cell, name in self.names.items() if not space.isdisjoint(cell.beside(_EDGES))]

    @property
    def is_one_piece(self) -> bool:
        first = next(iter(self.names), None)
        return first is None or _flood(first, self.names.__contains__) == set(self.names)

    def first_in_lane(self, face: Face, lanes_from_middle: int) -> str | None:
        """The module that a missile meets. Lanes count toward starboard, or toward the stern."""
        if face in ("bow", "stern"):
            column = (self.width - 1) // 2 + lanes_from_middle
            lane = [name for cell, name in self.names.items() if cell.column == column]
        else:
            row = (len(self.rows) - 1) // 2 + lanes_from_middle
            lane = [name for cell, name in self.names.items() if cell.row == row]
        return lane[0 if face in ("bow", "port") else -1] if lane else None

    def blast(self, struck: str) -> list[list[str]]:
        """The modules that each damage die reaches, highest die first."""
        rings = (self.cells[struck].beside(offsets) for offsets in (_EDGES, _CORNERS))
        return [[struck], *([self.names[cell] for cell in ring if cell in self.names] for ring in rings)]


grid_of = lru_cache(maxsize=256)(ModuleGrid)


def _flood(start: Cell, is_open: Callable[[Cell], bool]) -> set[Cell]:
    reached, frontier = {start}, [start]
    while frontier:
        fresh = [cell for cell in frontier.pop().beside(_EDGES) if is_open(cell) and cell not in reached]
        reached.update(fresh)
        frontier.extend(fresh)
    return reached
