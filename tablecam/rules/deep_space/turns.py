"""The course of a battle: deployment, the order of play, the end of a turn, and the end."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.rules.action import Action
from tablecam.rules.deep_space import building, tables
from tablecam.rules.deep_space.campaign import events
from tablecam.rules.deep_space.combat import damage, ranging
from tablecam.rules.deep_space.craft import MAX_ALTITUDE, MAX_SPEED, Craft, TurnRecord
from tablecam.rules.deep_space.missiles import flight
from tablecam.rules.deep_space.movement import moves
from tablecam.rules.deep_space.result import decided_on_points, sides_afloat, with_result
from tablecam.rules.deep_space.rulebook import Breach, Rule, enforce
from tablecam.rules.deep_space.state import BATTLE, Battle
from tablecam.rules.deep_space.timing import turn_order
from tablecam.rules.dice import Dice
from tablecam.rules.state import Heading, Name, Position, Turn
from tablecam.rules.umpire import RefusedError, Umpire

_MOST_REROLLS = 10


class Deploy(Action[Battle]):
    """Put a craft on the map, under way along its bow unless it is given another course."""

    unit: Name
    at: Position
    heading: Heading = 0
    speed: int = Field(0, ge=0, le=MAX_SPEED, title="Starting speed")
    course: Heading | None = Field(None, description="In degrees. Blank for along the bow.")
    altitude: int = Field(0, ge=-MAX_ALTITUDE, le=MAX_ALTITUDE)

    def deployed(self, craft: Craft) -> Craft:
        course = self.heading if self.course is None else self.course
        motion = {"speed": float(self.speed), "course": course % 360, "altitude": self.altitude}
        return craft.but(at=self.at, heading=self.heading % 360, **motion)

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        before = state.unit(self.unit)
        umpire.require(
            state.in_set_up or before.at is None, f"{before.name} is in play already.", Rule.DEPLOYMENT
        )
        craft = self.deployed(before)
        enforce(umpire, *bars_to_deployment(state, craft))
        umpire.say(f"{craft.name} deploys " + (f"at speed {self.speed}." if self.speed else "at rest."))
        return state.with_units(craft)


class StartBattle(Action[Battle]):
    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if not state.in_set_up:
            raise RefusedError("The battle has started already.")
        if not state.all_sides:
            raise RefusedError("There are no sides yet. Add a side and its fleet first.")
        enforce(umpire, *bars_to_starting(state))
        order = _roll_for_order(state.all_sides, umpire)
        umpire.say(f"The battle begins. Order of play: {', '.join(order)}.")
        return state.but(turn=Turn(round=1, phase=BATTLE, side=order[0], order=order))


class FlyMissiles(Action[Battle]):
    """Move a side's missiles now, rather than at the end of its turn."""

    side: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        _need_turn(state, self.side, umpire)
        if not flight.waiting_to_fly(state, self.side):
            raise RefusedError("No missile is waiting to fly.")
        return with_result(flight.fly_all(state, self.side, umpire), umpire)


class EndTurn(Action[Battle]):
    """Drift what has not moved, fly the missiles, roll for overspeed, and pass the turn on."""

    side: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        _need_turn(state, self.side, umpire)
        state = with_result(_wind_up(state, state.turn.side, umpire), umpire)
        state = events.turn_ended(state, state.turn.side, umpire)
        return state if state.result else _pass_turn(state, umpire)


class Concede(Action[Battle]):
    side: Name = Field(min_length=1)

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if self.side not in sides_afloat(state) or state.in_set_up or state.result:
            raise RefusedError(f"{self.side} is not in a fight.")
        umpire.say(f"{self.side} concedes.")
        state = with_result(
            state.but(conceded=(*(s for s in state.conceded if s in state.all_sides), self.side)), umpire
        )
        return _pass_turn(state, umpire) if self.side == state.turn.side and not state.result else state


class CallTheBattle(Action[Battle]):
    """Stop now. The side with the most CP afloat wins."""

    HOST_ONLY = True

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if state.in_set_up or state.result:
            raise RefusedError("No battle is under way.")
        return decided_on_points(state, umpire)


class GiveOrders(Action[Battle]):
    """A ship's standing orders, and its squadron."""

    unit: Name
    returns_fire: bool = Field(True, title="If it held its fire, return fire at an attacker")
    shoots_missiles: bool = Field(True, title="Chainguns fire at incoming missiles")
    squadron: Name = Field("", description="Give up to three ships with comms arrays the same name.")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        if self.squadron and self.squadron != ship.squadron:
            members = [
                c for c in state.units_of(ship.side) if c.squadron == self.squadron and not c.is_wrecked
            ]
            umpire.require(ship.has("comms"), f"{ship.name} has no working comms array.", Rule.SQUADRONS)
            umpire.require(len(members) < tables.SQUADRON_SIZE, f"{self.squadron} is full.", Rule.SQUADRONS)
            umpire.say(f"{ship.name} joins squadron {self.squadron}.")
        umpire.say(f"{ship.name} has new standing orders.")
        return state.with_units(ship.but(**self.model_dump(exclude={"unit"})))


class CaptureIff(Action[Battle]):
    """Record that a ship has got hold of the computer with another side's IFF code."""

    unit: Name
    code_of: Name = Field(title="Whose code")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        if self.code_of not in state.all_sides or self.code_of == ship.side:
            raise RefusedError("Name another side in this game.")
        umpire.say(f"{ship.name} has captured {self.code_of}'s IFF code. Their mines now ignore {ship.side}.")
        codes = tuple(side for side in state.all_sides if side in (*ship.iff_codes, self.code_of))
        return state.with_units(ship.but(iff_codes=codes))


def bars_to_deployment(state: Battle, craft: Craft) -> Iterator[Breach]:
    most = (
        0
        if craft.is_station
        else min(state.max_start_speed, tables.DRONE_SPEED if craft.kind == "drone" else MAX_SPEED)
    )
    if craft.is_vessel and craft.speed > most:
        yield Breach(f"{craft.name} may start at speed {most} at most.", Rule.DEPLOYMENT)
    for enemy in state.in_space(craft.map) if state.deploy_gap and craft.is_vessel else ():
        if (
            enemy.is_vessel
            and state.are_enemies(craft, enemy)
            and ranging.range_between(state, craft, enemy) < state.deploy_gap
        ):
            yield Breach(f"{craft.name} is within {state.deploy_gap:g} in of {enemy.name}.", Rule.DEPLOYMENT)


def bars_to_starting(state: Battle) -> Iterator[Breach]:
    for side in state.all_sides:
        for problem in building.inspect_side(state, side).problems:
            yield Breach(f"{side}: {problem}", Rule.BUILDING)
        if waiting := [
            craft.name
            for craft in state.units_of(side)
            if craft.at is None and not craft.is_wrecked and not state.host_of(craft)
        ]:
            yield Breach(f"{side} has yet to deploy {', '.join(waiting)}.", Rule.DEPLOYMENT)
    if len(state.all_sides) < 2 and not state.campaign.role_playing:
        yield Breach("A battle takes two sides.", Rule.DEPLOYMENT)
    for craft in filter(state.is_in_space, state.units):
        yield from bars_to_deployment(state, craft)


def is_overspeeding(craft: Craft) -> bool:
    return craft.is_vessel and craft.speed > tables.SAFE_SPEED and not craft.is_wrecked


def _need_turn(state: Battle, side: str, umpire: Umpire) -> None:
    if state.in_set_up:
        raise RefusedError("The battle has not started yet.")
    umpire.require(not state.result, "The battle is over.", Rule.TURN)
    umpire.require(side == state.turn.side, f"It is {state.turn.side}'s turn.", Rule.TURN)


def _roll_for_order(sides: tuple[str, ...], umpire: Umpire, rerolls: int = _MOST_REROLLS) -> tuple[str, ...]:
    """Highest first. Sides that tie roll again among themselves."""
    if len(sides) < 2 or not rerolls:
        return sides
    rolls = {side: umpire.roll(f"{side}'s roll for order", Dice(1)) for side in sides}
    ranks = (
        tuple(side for side in sides if rolls[side] == roll)
        for roll in sorted(set(rolls.values()), reverse=True)
    )
    return tuple(side for tied in ranks for side in _roll_for_order(tied, umpire, rerolls - 1))


def _wind_up(state: Battle, side: str, umpire: Umpire) -> Battle:
    state = flight.fly_all(moves.drift_all(state, side, umpire), side, umpire)
    for craft in state.units_of(side):
        # Thrust declared after the last leg counts from the next turn, for this too.
        has_flown_fast = craft.this_turn.flown > tables.SAFE_SPEED
        if has_flown_fast and craft.is_vessel and not craft.is_wrecked and state.is_in_space(craft):
            state = _overspeed(state, craft, umpire)
    return state


def _overspeed(state: Battle, craft: Craft, umpire: Umpire) -> Battle:
    umpire.say(f"{craft.name} has flown faster than {tables.SAFE_SPEED}, and its shields fail.")
    dice, crew_armor = (
        tables.OVERSPEED_CREW_DAMAGE,
        tables.PILOT_ARMOR if craft.pilot else tables.CREWMAN_ARMOR,
    )
    crew = umpire.count_hits(f"Crew of {craft.name} killed", craft.crew_aboard, dice, crew_armor + 1)
    marines = umpire.count_hits(
        f"Marines of {craft.name} killed", craft.marines_aboard, dice, tables.MARINE_ARMOR + 1
    )
    if crew or marines:
        umpire.say(f"It loses {crew} crew" + (f" and {marines} marines." if marines else "."))
    state = state.with_units(
        craft.but(crew_lost=craft.crew_lost + crew, marines_lost=craft.marines_lost + marines)
    )
    return damage.strike(
        state, craft.id, umpire.roll("Overspeed damage", tables.OVERSPEED_HULL_DAMAGE), umpire
    )


def _pass_turn(state: Battle, umpire: Umpire) -> Battle:
    """Go on to the next side that is still in the fight. What is adrift on the way moves by itself."""
    order, round_number = turn_order(state), state.turn.round
    playing = order if state.campaign.role_playing else sides_afloat(state) or order
    seats = [*order, ""]  # The neutrals drift at the end of each round.
    place = seats.index(state.turn.side) if state.turn.side in order else -1
    for side in [*seats[place + 1 :], *seats]:
        turn = state.turn.but(round=round_number, side=side, order=order)
        state = _begin_turn(state.but(turn=turn, has_attacked=False))
        if side in playing:
            umpire.say(f"Round {round_number}: {side}'s turn.")
            break
        state = _wind_up(state, side, umpire)
        if not side and 0 < state.last_round <= round_number:
            return decided_on_points(state, umpire)
        round_number += not side
    return with_result(state, umpire)


def _begin_turn(state: Battle) -> Battle:
    return state.but(units=tuple(_refreshed(state, craft) for craft in state.units))


def _refreshed(state: Battle, craft: Craft) -> Craft:
    craft = craft.but(fuse_tested=())
    if craft.side != state.turn.side:
        return craft.noting(sensor_target="", tried_joint_fire=False, changed_dock=False)
    if state.turn.round > 1:  # Guns that returned fire before their first turn have had their shot.
        craft = craft.but(weapons=tuple(w.but(used=0) if w.kind in tables.GUNS else w for w in craft.weapons))
    return craft.but(this_turn=TurnRecord())
