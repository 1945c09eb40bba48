"""Getting minifigs from one vessel to another: through an airlock, or by jetpack."""

import math
from dataclasses import dataclass

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import JETPACK_DP
from tablecam.games.deep_space_campaign import npcs, people, ports, tables
from tablecam.games.deep_space_campaign.records import Aboard, Headcount, Party, Text
from tablecam.geometry.hulls import EPSILON, nearest_points
from tablecam.geometry.plane import advance, bearing_deg, rotate
from tablecam.rules.action import Action
from tablecam.rules.state import MAX_UNITS, Name
from tablecam.rules.umpire import RefusedError, Umpire


@dataclass(frozen=True)
class Leap:
    """A flight by jetpack that ends on a hull this turn."""

    gap: float
    impact_speed: int

    @property
    def is_safe(self) -> bool:
        return self.impact_speed <= tables.SAFE_IMPACT_SPEED

    def chance_to_survive(self, party: Party) -> float:
        deadly = tables.IMPACT_DAMAGE.distribution.chance_above(party.profile.armor.distribution)
        return 1.0 if self.is_safe else 1 - deadly


def leap(state: Battle, start: Craft, goal: Craft) -> Leap | None:
    """The softest landing that one turn's DP allow, or None if the hull is out of reach.

    Seen from the goal, a jetpack must cancel all sideways drift, and close at no less than the gap.
    """
    gap = ports.gap(state, start, goal)
    if gap == math.inf:
        return None
    start, goal = (state.host_of(each) or each for each in (start, goal))
    ends = (
        nearest_points(state.outline(start), state.outline(goal)) if gap else (start.position, goal.position)
    )
    drift = (start.velocity[0] - goal.velocity[0], start.velocity[1] - goal.velocity[1])
    closing, sideways = rotate(drift, -bearing_deg(*ends))
    if abs(sideways) > JETPACK_DP + EPSILON:
        return None
    spare_dp = math.sqrt(max(0, JETPACK_DP**2 - sideways**2))
    if closing + spare_dp < gap - EPSILON:
        return None
    return Leap(gap, round(max(gap, closing - spare_dp)))


def _arrive(state: Battle, goal_id: str, party: Party, umpire: Umpire) -> Battle:
    goal = npcs.garrisoned(state, state.unit(goal_id))
    verb = "go aboard" if party.side == goal.side else "board"
    umpire.say(f"{party.side}'s {people.describe(party)} {verb} {goal.name}.")
    return npcs.troubled(state.with_units(people.joined_by(goal, party)), goal.id, party.side)


class _Departure(Action[Battle]):
    side: Name
    vessel: Name
    party: Text
    count: Headcount = 1

    def _leave(self, state: Battle) -> tuple[Battle, Craft, Party]:
        craft = state.unit(self.vessel)
        if craft.destroyed:
            raise RefusedError(f"{craft.name} is destroyed.")
        if craft.aboard.lent and craft.side == self.side:
            raise RefusedError(f"The people of {craft.name} stay to defend it.")
        party = people.pick(craft, self.side, self.party, self.count)
        if craft.kind == "minifig":
            return state.without_units(craft.id), craft, party
        return state.with_units(people.left_by(craft, party)), craft, party


class CrossOver(_Departure):
    """Walk through the airlock. Onto another side's vessel, that is boarding."""

    to: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        goal = ports.vessel(state, self.to)
        ports.require_docked(state, ports.vessel(state, self.vessel), goal, umpire)
        if goal.side != self.side:
            ports.require_turn(state, self.side, umpire)
        state, _, party = self._leave(state)
        return _arrive(state, goal.id, party, umpire)


class JetAcross(_Departure):
    """Fly to a hull that is within one turn's reach, and force an airlock."""

    to: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        goal = ports.vessel(state, self.to)
        flight = leap(state, state.unit(self.vessel), goal)
        state, start, party = self._leave(state)
        _require_jetpacks(state, party, umpire)
        if start.kind == "minifig":
            umpire.require(not start.this_turn.moved, f"{start.name} has moved this turn.", "Jetpacks")
        umpire.require(flight, f"{JETPACK_DP} DP cannot reach {goal.name} this turn.", "Jetpacks")
        if flight and not flight.is_safe:
            cause = f"The impact at speed {flight.impact_speed}"
            party = party.but(count=people.survivors(party, tables.IMPACT_DAMAGE, cause, umpire))
        return _arrive(state, goal.id, party, umpire) if party.count else state


class StepOutside(_Departure):
    """Each figure becomes a unit on the map, which flies and is shot at as a ship is."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ports.vessel(state, self.vessel)
        state, craft, party = self._leave(state)
        _require_jetpacks(state, party, umpire)
        if len(state.units) + party.count > MAX_UNITS:
            raise RefusedError(f"A game has at most {MAX_UNITS} units.")
        hull = state.host_of(craft) or craft
        for place in range(party.count):
            state = state.with_units(_figure(state, party, hull, place))
        umpire.say(f"{party.side}'s {people.describe(party)} leave {craft.name} by jetpack.")
        return state


def _require_jetpacks(state: Battle, party: Party, umpire: Umpire) -> None:
    ports.require_turn(state, party.side, umpire)
    umpire.require(party.can_fly, f"{party.label} has no jetpack.", "Jetpacks")


def _figure(state: Battle, party: Party, hull: Craft, place: int) -> Craft:
    name = state.free_name(party.title)
    beside = hull.pose.to_world((0, hull.width / state.scale / 2 + 1))
    figure = Craft(
        id=name,
        name=name,
        side=party.side,
        kind="minifig",
        armor=party.profile.armor,
        map=hull.map,
        at=advance(beside, hull.heading, -place),
        heading=hull.heading,
        course=hull.course,
        speed=hull.speed,
        altitude=hull.altitude,
        aboard=Aboard(people=(party.but(count=1, side=""),)),
    )
    # A hull that has flown this turn has carried the figure with it.
    return figure.noting(moved=hull.side == party.side and hull.this_turn.moved)
