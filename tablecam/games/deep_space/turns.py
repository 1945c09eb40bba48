"""The course of a battle: the order of play, what happens as a turn ends, and who wins."""

from collections.abc import Iterator, Sequence
from functools import partial

from tablecam.games.deep_space import building, deployment, tables
from tablecam.games.deep_space.combat import damage, guns
from tablecam.games.deep_space.craft import Craft, TurnRecord
from tablecam.games.deep_space.missiles import flight, fuses
from tablecam.games.deep_space.movement import edges, moves
from tablecam.games.deep_space.movement.plans import must_drift
from tablecam.games.deep_space.state import Battle
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection, within
from tablecam.rules.turns import Presence, Turns, roll_for_order
from tablecam.rules.umpire import Umpire


class BattleTurns(Turns[Battle, Craft]):
    def presence(self, state: Battle, unit: Craft) -> Presence:
        present = partial(Presence, is_ordnance=unit.is_missile)
        if unit.is_gone:
            return present("out", on_map=False, whereabouts="destroyed" if unit.destroyed else "withdrawn")
        if host := state.host_of(unit):
            docked = f"docked to {host.name}"
            return present("out" if unit.is_wrecked else "away", on_map=False, whereabouts=docked)
        return present("out", whereabouts="wrecked") if unit.is_wrecked else present()

    def can_fight_on(self, state: Battle, side: str) -> bool:
        return any(craft.side == side and craft.is_afloat for craft in state.units)

    def is_contest(self, state: Battle) -> bool:
        return state.last_fleet_wins and super().is_contest(state)

    def points(self, state: Battle, side: str) -> float:
        return building.cp_afloat(state, side)

    def points_in_words(self, points: float) -> str:
        return f"{points:g} points afloat"

    def why_last_round(self, state: Battle) -> str:
        return f"round {state.last_round} was the last" if 0 < state.last_round <= state.turn.round else ""

    def start_objections(self, state: Battle) -> Iterator[Objection]:
        yield from super().start_objections(state)
        yield from deployment.fleet_objections(state)

    def end_turn_chores(self, state: Battle) -> Iterator[str]:
        if flight.has_missiles_to_fly(state, state.turn.side):
            yield "flies your missiles"
        if any(must_drift(state, craft) for craft in state.units_of(state.turn.side)):
            yield "drifts the ships that have not moved"

    def order(self, state: Battle, umpire: Umpire) -> Sequence[str]:
        if state.turn.round > 1:
            return state.turn_order
        played = [side for side in state.all_sides if self.waits_for(state, side)]
        return (*roll_for_order(played, Dice(1), umpire), *(s for s in state.all_sides if s not in played))

    def on_turn_start(self, state: Battle, umpire: Umpire) -> Battle:
        return state.but(has_attacked=False, units=tuple(_refreshed(state, craft) for craft in state.units))

    def on_turn_end(self, state: Battle, umpire: Umpire) -> Battle:
        side = state.turn.side
        state = moves.drift_all(flight.fly_all(state, side, umpire), side, umpire)
        for craft in state.units_of(side):
            # Thrust declared after the last leg counts from the next turn, for this too.
            has_flown_fast = within(craft.this_turn.flown, 0, tables.SAFE_SPEED) == "no"
            if has_flown_fast and craft.is_afloat and state.is_in_space(craft):
                state = _overspeed(state, craft, umpire)
        if self.ships_can_withdraw(state):
            state = edges.count_turns_away(state, side, umpire)
        armed = (craft for craft in state.units_of(side) if guns.has_main_guns_ready(state, craft))
        return state.with_units(*(ship.noting(held_fire=True) for ship in armed if not ship.this_turn.fired))

    def on_turn_passed_over(self, state: Battle, umpire: Umpire) -> Battle:
        return self.on_turn_end(state, umpire)

    def on_round_end(self, state: Battle, umpire: Umpire) -> Battle:
        neutrals_turn = self.on_turn_start(state.but(turn=state.turn.but(side="")), umpire)
        state = self.on_turn_passed_over(neutrals_turn, umpire)
        return state.but(units=tuple(map(guns.reloaded, state.units)))

    def ships_can_withdraw(self, state: Battle) -> bool:
        return self.is_contest(state)


TURNS = BattleTurns()


def _overspeed(state: Battle, craft: Craft, umpire: Umpire) -> Battle:
    umpire.say(f"{craft.name} has flown faster than {tables.SAFE_SPEED}, and its shields fail.")
    craft = damage.after_casualties(craft, tables.OVERSPEED_CREW_DAMAGE, umpire)
    total = umpire.roll("Overspeed damage", tables.OVERSPEED_HULL_DAMAGE)
    return damage.strike(state.with_units(craft), craft.id, total, umpire)


def _refreshed(state: Battle, craft: Craft) -> Craft:
    if craft.is_missile:
        is_armed = craft.at is not None and fuses.is_clear_of_launcher(state, craft)
        craft = craft.but(fuse_tested=(), launcher="" if is_armed else craft.launcher)
    if craft.side != state.turn.side:
        return craft.noting(sensor_target="", tried_joint_fire=False, changed_dock=False)
    return craft.but(this_turn=TurnRecord())
