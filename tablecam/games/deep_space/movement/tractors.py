"""Tractor beams and towing."""

import math
from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import guns, ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement.docking import keeps_pace
from tablecam.games.deep_space.movement.moves import carry_along
from tablecam.games.deep_space.rulebook import Breach, Rule, enforce
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.geometry.hulls import EPSILON, nearest_points
from tablecam.geometry.plane import advance, bearing_deg
from tablecam.rules.action import Action
from tablecam.rules.state import Length, Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Measurement


class Tractor(Action[Battle]):
    """Take something in tow. If it keeps pace already, pull it closer too."""

    unit: Name
    target: Name
    pull: Length = Field(0, le=tables.TRACTOR_RANGE, title="Pull it closer by (inches)")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, load = state.unit(self.unit), state.unit(self.target)
        if ship.id == load.id or ship in state.carried_by(load):
            raise RefusedError(f"{ship.name} cannot tow itself, nor what it is carried by.")
        measured = ranging.measure(state, ship, load)
        distance = umpire.settle_range(
            measured.range, measured.error, [tables.TRACTOR_RANGE], state.length_unit
        )
        enforce(umpire, *out_of_turn(state, ship), *bars_to_tractor(state, ship, load, measured, distance))
        ship, held = (
            ship.noting(used_tractor=True),
            load.but(towed_by=ship.id, course=ship.course, speed=ship.speed),
        )
        if keeps_pace(ship, load):
            held = _pulled(state, ship, held, self.pull, umpire)
        elif load.hull.size_class > ship.hull.size_class and not ship.is_station:
            umpire.say(f"{ship.name} catches the larger {load.name}, and takes on its speed and course.")
            ship, held = ship.but(course=load.course, speed=load.speed), load.but(towed_by=ship.id)
        else:
            umpire.say(f"{ship.name} catches {load.name}, which takes on its speed and course.")
        return carry_along(state.with_units(ship, held), load, held)


class Release(Action[Battle]):
    unit: Name
    target: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, load = state.unit(self.unit), state.unit(self.target)
        if load.towed_by != ship.id:
            raise RefusedError(f"{ship.name} is not towing {load.name}.")
        enforce(umpire, *out_of_turn(state, ship))
        umpire.say(f"{ship.name} lets go of {load.name}.")
        return state.with_units(load.but(towed_by="", speed=0.0 if load.is_station else load.speed))


def bars_to_tractor(
    state: Battle, ship: Craft, load: Craft, measured: Measurement, distance: float
) -> Iterator[Breach]:
    yield from ranging.absences(state, ship, load)
    if not ship.has("tractor-beam"):
        yield Breach(f"{ship.name} has no working tractor beam.", Rule.TRACTOR)
    if ship.this_turn.used_tractor:
        yield Breach(f"{ship.name} has used its tractor beam this turn.", Rule.TRACTOR)
    if distance > tables.TRACTOR_RANGE + EPSILON:
        yield Breach(f"Out of range: {distance:.1f} in, and it reaches {tables.TRACTOR_RANGE}.", Rule.TRACTOR)
    yield from guns.blocked(measured)
    if load.side == ship.side or load.is_wrecked or load.towed_by == ship.id:
        return
    if load.is_station:
        yield Breach(f"{load.name} deflects all but friendly beams.", Rule.TRACTOR)
    elif load.speed:
        yield Breach("A beam catches only friends, wrecks and things at rest.", Rule.TRACTOR)


def _pulled(state: Battle, ship: Craft, load: Craft, wanted: float, umpire: Umpire) -> Craft:
    near, far = nearest_points(state.hull(ship), state.hull(load))
    distance = min(wanted, math.dist(near, far))
    umpire.say(
        f"{ship.name} has {load.name} in tow"
        + (f", and pulls it {distance:.1f} in closer." if distance else ".")
    )
    return load.but(at=advance(load.position, bearing_deg(far, near), distance))
