"""Tractor beams and towing."""

import math
from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement.docking import keeps_pace
from tablecam.games.deep_space.movement.moves import carry_along
from tablecam.games.deep_space.rulebook import Rule
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.geometry.hulls import nearest_points
from tablecam.geometry.plane import advance, bearing_deg
from tablecam.rules.action import TargetAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Length
from tablecam.rules.umpire import Umpire


class Tractor(TargetAction[Battle, Craft]):
    """Take something in tow. If it keeps pace already, pull it closer too."""

    pull: Length = Field(0, le=tables.TRACTOR_RANGE, title="Pull it closer by")

    def objections_for(self, state: Battle, ship: Craft, load: Craft) -> Iterator[Objection]:
        if ship.id == load.id or ship in state.carried_by(load):
            yield impossible(f"{ship.name} cannot tow itself, nor what it is carried by.")
        yield from out_of_turn(state, ship.side)
        yield from ranging.meeting_objections(state, ship, load)
        if not ship.has("tractor-beam"):
            yield Objection(f"{ship.name} has no working tractor beam.", Rule.TRACTOR)
        if ship.this_turn.used_tractor:
            yield Objection(f"{ship.name} has used its tractor beam this turn.", Rule.TRACTOR)
        gap = ranging.measure(state, ship, load)
        yield from gap.limit(tables.TRACTOR_RANGE, Rule.TRACTOR).objections()
        yield from gap.sight_objections()
        can_resist = load.side != ship.side and not load.is_wrecked and load.towed_by != ship.id
        if can_resist and load.is_station:
            yield Objection(f"{load.name} deflects all but friendly beams.", Rule.TRACTOR)
        elif can_resist and load.speed:
            yield Objection("A beam catches only friends, wrecks and things at rest.", Rule.TRACTOR)

    def apply_to(self, state: Battle, ship: Craft, load: Craft, umpire: Umpire) -> Battle:
        ship = ship.noting(used_tractor=True)
        held = load.but(towed_by=ship.id, course=ship.course, speed=ship.speed)
        if keeps_pace(ship, load):
            held = _pulled(state, ship, held, self.pull, umpire)
        elif load.hull.size_class > ship.hull.size_class and not ship.is_station:
            umpire.say(f"{ship.name} catches the larger {load.name}, and takes on its speed and course.")
            ship, held = ship.but(course=load.course, speed=load.speed), load.but(towed_by=ship.id)
        else:
            umpire.say(f"{ship.name} catches {load.name}, which takes on its speed and course.")
        return carry_along(state.with_units(ship, held), load, held)


class Release(TargetAction[Battle, Craft]):
    def objections_for(self, state: Battle, ship: Craft, load: Craft) -> Iterator[Objection]:
        if load.towed_by != ship.id:
            yield impossible(f"{ship.name} is not towing {load.name}.")
        yield from out_of_turn(state, ship.side)

    def apply_to(self, state: Battle, ship: Craft, load: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{ship.name} lets go of {load.name}.")
        return state.with_units(load.but(towed_by="", speed=0.0 if load.is_station else load.speed))


def _pulled(state: Battle, ship: Craft, load: Craft, wanted: float, umpire: Umpire) -> Craft:
    near, far = nearest_points(state.hull(ship), state.hull(load))
    distance = min(wanted, math.dist(near, far))
    pulling = f", and pulls it {distance:.1f} in closer" if distance else ""
    umpire.say(f"{ship.name} has {load.name} in tow{pulling}.")
    return load.but(at=advance(load.position, bearing_deg(far, near), distance))
