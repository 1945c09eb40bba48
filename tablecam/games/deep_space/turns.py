"""The course of a battle: the order of play, the end of a turn, and the end."""

from typing import ClassVar

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import damage, guns
from tablecam.games.deep_space.craft import Craft, TurnRecord
from tablecam.games.deep_space.deployment import bars_to_starting
from tablecam.games.deep_space.missiles import flight, fuses
from tablecam.games.deep_space.movement import moves
from tablecam.games.deep_space.result import decided_on_points, sides_afloat, with_result
from tablecam.games.deep_space.rulebook import Rule, enforce
from tablecam.games.deep_space.state import BATTLE, Battle
from tablecam.games.deep_space_campaign import events
from tablecam.geometry.hulls import EPSILON
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.state import Name, Turn
from tablecam.rules.umpire import RefusedError, Umpire

_MOST_REROLLS = 10


class StartBattle(Action[Battle]):
    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if not state.in_set_up:
            raise RefusedError("The battle has started already.")
        if not state.all_sides:
            raise RefusedError("There are no sides yet. Add a side and its fleet first.")
        enforce(umpire, *bars_to_starting(state))
        unplayed = tuple(side for side in state.all_sides if events.plays_itself(state, side))
        played = tuple(side for side in state.all_sides if side not in unplayed)
        order = (*_roll_for_order(played, umpire), *unplayed)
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
    """Fly the missiles, drift what has not moved, roll for overspeed, and pass the turn on."""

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

    HOST_ONLY: ClassVar[bool] = True

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if state.in_set_up or state.result:
            raise RefusedError("No battle is under way.")
        return decided_on_points(state, umpire)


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
    state = moves.drift_all(flight.fly_all(state, side, umpire), side, umpire)
    for craft in state.units_of(side):
        # Thrust declared after the last leg counts from the next turn, for this too.
        has_flown_fast = craft.this_turn.flown > tables.SAFE_SPEED + EPSILON
        if has_flown_fast and craft.is_vessel and not craft.is_wrecked and state.is_in_space(craft):
            state = _overspeed(state, craft, umpire)
    quiet = (c for c in state.units_of(side) if guns.has_main_guns_ready(state, c) and not c.this_turn.fired)
    return state.with_units(*(craft.noting(held_fire=True) for craft in quiet))


def _overspeed(state: Battle, craft: Craft, umpire: Umpire) -> Battle:
    umpire.say(f"{craft.name} has flown faster than {tables.SAFE_SPEED}, and its shields fail.")
    craft = damage.after_casualties(craft, tables.OVERSPEED_CREW_DAMAGE, umpire)
    total = umpire.roll("Overspeed damage", tables.OVERSPEED_HULL_DAMAGE)
    return damage.strike(state.with_units(craft), craft.id, total, umpire)


def _pass_turn(state: Battle, umpire: Umpire) -> Battle:
    """Go on to the next side that players command. The sides passed over move by themselves."""
    order, round_number = state.turn_order, state.turn.round
    in_the_game = order if state.campaign.role_playing else sides_afloat(state) or order
    playing = [side for side in in_the_game if not events.plays_itself(state, side)] or in_the_game
    seats = [*order, ""]  # The neutrals drift at the end of each round.
    place = seats.index(state.turn.side) if state.turn.side in order else -1
    for side in [*seats[place + 1 :], *seats]:
        turn = state.turn.but(round=round_number, side=side, order=order)
        state = _begin_turn(state.but(turn=turn, has_attacked=False))
        if side in playing:
            umpire.say(f"Round {round_number}: {side}'s turn.")
            break
        state = _wind_up(events.turn_skipped(state, side, umpire), side, umpire)
        if not side:
            if 0 < state.last_round <= round_number:
                return decided_on_points(state, umpire)
            state, round_number = state.but(units=tuple(map(guns.reloaded, state.units))), round_number + 1
    return with_result(state, umpire)


def _begin_turn(state: Battle) -> Battle:
    return state.but(units=tuple(_refreshed(state, craft) for craft in state.units))


def _refreshed(state: Battle, craft: Craft) -> Craft:
    if craft.is_missile:
        is_armed = craft.at is not None and fuses.is_clear_of_launcher(state, craft)
        craft = craft.but(fuse_tested=(), launcher="" if is_armed else craft.launcher)
    if craft.side != state.turn.side:
        return craft.noting(sensor_target="", tried_joint_fire=False, changed_dock=False)
    return craft.but(this_turn=TurnRecord())
