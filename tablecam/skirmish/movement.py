"""The two ways to move: straight to a place, or along a template."""

import math
from collections.abc import Iterator

from tablecam.geometry.plane import Pose
from tablecam.rules.action import Action
from tablecam.rules.events import Actor, Moved
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import MAX_DISTANCE, Heading, Length, Name, Position
from tablecam.rules.umpire import Umpire
from tablecam.skirmish import routes
from tablecam.skirmish.routes import Route, Way
from tablecam.skirmish.rulebook.schema import Key
from tablecam.skirmish.state import Fighter, Skirmish
from tablecam.skirmish.turns import unready


class Move(Action[Skirmish]):
    unit: Name
    at: Position
    heading: Heading = 0
    error: Length = 0
    """How far off the camera may have the distance."""

    def objections(self, state: Skirmish) -> Iterator[Objection]:
        unit = state.unit(self.unit)
        yield from _cannot_move(state, unit)
        yield from routes.hindrances(state, unit, Pose(self.at, self.heading), self.error)

    def apply(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        unit, heading = state.unit(self.unit), self.heading % 360
        distance = math.dist(unit.position, self.at)
        how = f"moves {state.length_unit.show(distance)}" if distance else "turns on the spot"
        umpire.record(Moved(unit=Actor.of(unit), path=(unit.position, self.at), heading=heading, how=how))
        return state.with_units(moved_to(unit, Pose(self.at, heading)))


class FollowTemplate(Action[Skirmish]):
    unit: Name
    template: Key
    way: Way = "ahead"

    def objections(self, state: Skirmish) -> Iterator[Objection]:
        unit = state.unit(self.unit)
        yield from _cannot_move(state, unit)
        if route := self.route(state):
            yield from routes.obstructions(state, unit, route.path)
        else:
            yield impossible(f"{unit.name} has no such template.", routes.RULE)

    def apply(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        unit, route = state.unit(self.unit), self.route(state)
        assert route
        how = f"moves: {route.label}"
        umpire.record(Moved(unit=Actor.of(unit), path=route.path, heading=route.end.heading_deg, how=how))
        if gives := state.book.templates[self.template].gives:
            umpire.say(f"{unit.name} is now {state.book.conditions[gives].name}.")
        return state.with_units(moved_to(unit, route.end).with_condition(gives))

    def route(self, state: Skirmish) -> Route | None:
        laid = routes.routes_of(state, state.unit(self.unit))
        return next(
            (route for route in laid if (route.template, route.way) == (self.template, self.way)), None
        )


def moved_to(unit: Fighter, end: Pose) -> Fighter:
    moved = min(unit.moved + math.dist(unit.position, end.at), MAX_DISTANCE)
    return unit.but(at=end.at, heading=end.heading_deg, has_moved=True, moved=moved, activation="acting")


def _cannot_move(state: Skirmish, unit: Fighter) -> Iterator[Objection]:
    yield from unready(state, unit)
    if stopped_by := [condition.name for condition in state.conditions_of(unit) if not condition.move]:
        yield Objection(f"{unit.name} is {stopped_by[0]}, and cannot move.", "Conditions")
    elif unit.has_moved and not routes.moves_in_legs(state, unit):
        yield Objection(f"{unit.name} has moved this turn.", "Turns")
