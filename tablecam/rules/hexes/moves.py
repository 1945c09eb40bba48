"""A unit's own move, of at most so many hexes."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from pydantic import Field

from tablecam.geometry.plane import Point, Pose
from tablecam.rules.action import Action
from tablecam.rules.events import Actor, Moved
from tablecam.rules.hexes.map import AnyHexState, hexes
from tablecam.rules.legality import Limit, Objection
from tablecam.rules.state import MAX_DISTANCE, Heading, Name, Position

RULE = "Movement"

G = TypeVar("G", bound=AnyHexState)


class HexMove(Action[G], Generic[G]):
    """A game says how far it reaches, and adds whose turn it is to `objections`."""

    unit: Name
    to: Position
    heading: Heading = 0
    error: float = Field(0, ge=0, le=MAX_DISTANCE)
    """How far the distance moved may be off, when there is no grid."""

    def reach(self, state: G) -> int:
        raise NotImplementedError

    def end(self, state: G) -> Pose:
        return state.snap(Pose(self.to, self.heading))

    def distance(self, state: G) -> float:
        return state.distance(state.unit(self.unit).position, self.to)

    def path(self, state: G) -> tuple[Point, ...]:
        """Hex by hex as far as it reaches, and then straight to the end."""
        start, end = state.centre(state.unit(self.unit).position), self.end(state).at
        return tuple(dict.fromkeys([start, *state.route(start, end, self.reach(state)), end]))

    def hindrances(self, state: G) -> Iterator[Objection]:
        """The objections that hold whoever's turn it is."""
        reach = self.reach(state)
        error = self.error if reach else 0  # With no move left, there is nothing for a tape to settle.
        yield from Limit(self.distance(state), error, reach, state.length_unit, RULE).objections()

    def objections(self, state: G) -> Iterator[Objection]:
        return self.hindrances(state)

    def event(self, state: G) -> Moved:
        end, distance = self.end(state), self.distance(state)
        how = f"moves {hexes(distance)}{state.at_place('to', end.at)}" if distance else "turns on the spot"
        return Moved(
            unit=Actor.of(state.unit(self.unit)), path=self.path(state), heading=end.heading_deg, how=how
        )
