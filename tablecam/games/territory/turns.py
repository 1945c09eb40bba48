"""Whose turn it is, in deployment and in battle; scoring; and the limits that end a game."""

from collections.abc import Iterator

from tablecam.games.territory import building
from tablecam.games.territory.aiming import Shot, best_shot
from tablecam.games.territory.field import PLATES, holdings
from tablecam.games.territory.state import DEPLOYING, Piece, Territory
from tablecam.games.territory.tables import Rule
from tablecam.rules.action import HostAction
from tablecam.rules.caching import once_per_state
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection
from tablecam.rules.state import Turn
from tablecam.rules.turns import Presence, Turns, roll_for_order
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

_ORDER_DIE = Dice(1, 20)
_LONGEST_TURN_S = 30 * 60
"""A longer turn was a break, or the game was closed overnight."""


def waiting(state: Territory, side: str) -> list[Piece]:
    """The side's units that have yet to be rolled for. Passengers come with their vehicle."""
    unplaced = (unit for unit in state.units_of(side) if unit.at is None)
    return [unit for unit in unplaced if not (unit.dead or state.carrier(unit))]


def side_to_deploy(state: Territory) -> str:
    sides = state.turn_order
    first = sides.index(state.turn.side) if state.turn.side in sides else 0
    return next((side for side in sides[first:] + sides[:first] if waiting(state, side)), "")


def newcomer(state: Territory, *, landed: bool) -> Piece | None:
    """The unit last rolled for, while it is choosing its spot, or else once it has."""
    if state.result or not state.is_deploying or not state.arrival or state.arrival.landed != landed:
        return None
    piece = state.find(state.arrival.unit)
    return piece if piece and state.is_fielded(piece) else None


@once_per_state
def ambushes(state: Territory) -> list[Shot]:
    """The best shot of each enemy that may still fire at the unit that has just landed."""
    target = newcomer(state, landed=True)
    if target is None or state.arrival is None:
        return []
    enemies = (unit for unit in state.fielded if unit.side not in ("", target.side))
    ready = (enemy for enemy in enemies if enemy.id not in state.arrival.done)
    return [shot for enemy in ready if (shot := best_shot(state, enemy, target))]


def sides_awaited(state: Territory) -> list[str]:
    """Who must land a unit, or else decide whether to fire at it, or else roll for the next."""
    if piece := newcomer(state, landed=False):
        return [piece.side]
    if shots := ambushes(state):
        return list(dict.fromkeys(shot.attacker.side for shot in shots))
    return [side] if (side := side_to_deploy(state)) else []


class TerritoryTurns(Turns[Territory, Piece]):
    rule = Rule.TURNS
    other_phases = (DEPLOYING,)

    def presence(self, state: Territory, unit: Piece) -> Presence:
        if state.is_out(unit):
            death = "destroyed" if unit.is_vehicle else "killed"
            return Presence("out", on_map=False, whereabouts=death if unit.dead else "withdrawn")
        if vehicle := state.carrier(unit):
            return Presence("away", on_map=False, whereabouts=f"riding in {vehicle.name}")
        return Presence()

    def can_fight_on(self, state: Territory, side: str) -> bool:
        return any(not (piece.dead or piece.is_vehicle) for piece in state.units_of(side))

    def has_begun(self, state: Territory) -> bool:
        return not (state.in_set_up or state.is_deploying)

    def sides_to_act(self, state: Territory) -> list[str]:
        awaited = sides_awaited(state) if state.is_deploying and not state.result else []
        return awaited or super().sides_to_act(state)

    def points(self, state: Territory, side: str) -> float:
        """Its score. The plates that it holds make the fraction, to break a tie."""
        return state.score(side) + len(holdings(state).of(side)) / (len(PLATES) + 1)

    def points_in_words(self, points: float) -> str:
        return counted(int(points), "point")

    def why_last_round(self, state: Territory) -> str:
        ending = state.ending
        if ending.points and any(state.score(side) >= ending.points for side in state.all_sides):
            return f"the goal was {ending.points}"
        if ending.rounds and state.turn.round >= ending.rounds:
            return f"the limit is round {ending.rounds}"
        is_late = ending.minutes and state.seconds_played >= ending.minutes * 60
        return "time is up" if state.last_round or is_late else ""

    def start_objections(self, state: Territory) -> Iterator[Objection]:
        yield from super().start_objections(state)
        if state.in_set_up:
            yield from building.force_objections(state)
        elif sides_awaited(state):
            yield Objection("Deployment is still under way.", Rule.DEPLOYMENT)

    def end_turn_chores(self, state: Territory) -> Iterator[str]:
        yield f"scores {counted(len(holdings(state).of(state.turn.side)), 'point')}"

    def start(self, state: Territory, umpire: Umpire) -> Territory:
        if state.in_set_up:
            state = with_order_rolled(state, umpire)
        return super().start(state.but(arrival=None, turn_began_s=umpire.now_s), umpire)

    def on_turn_start(self, state: Territory, umpire: Umpire) -> Territory:
        return state.but(units=tuple(piece.rested() for piece in state.units))

    def on_turn_end(self, state: Territory, umpire: Umpire) -> Territory:
        if side := state.turn.side:
            plates = len(holdings(state).of(side))
            state = state.with_score(side, state.score(side) + plates)
            umpire.say(f"+{counted(plates, 'point')} for {side}, who has {state.score(side)} in all.")
        took_s = max(0.0, umpire.now_s - state.turn_began_s) if state.turn_began_s else 0.0
        played_s = state.seconds_played + min(took_s, _LONGEST_TURN_S)
        return state.but(seconds_played=played_s, turn_began_s=umpire.now_s)

    def on_round_end(self, state: Territory, umpire: Umpire) -> Territory:
        """Rounds with no one killed are no stalemate while the players' own limit draws nearer."""
        ending = state.ending
        nears_points = ending.points and holdings(state).occupied
        if ending.rounds or nears_points or (ending.minutes and umpire.now_s):
            return state.but(turn=state.turn.but(quiet_rounds=0))
        return state


TURNS = TerritoryTurns()


def with_order_rolled(state: Territory, umpire: Umpire) -> Territory:
    order = roll_for_order([side for side in state.all_sides if state.units_of(side)], _ORDER_DIE, umpire)
    return state.but(turn=Turn(side=next(iter(order), ""), order=order))


class CallTime(HostAction[Territory]):
    """Make this round the last. It is the host's to do, or whoever is ahead would call it."""

    def objections(self, state: Territory) -> Iterator[Objection]:
        return TURNS.not_under_way(state)

    def apply(self, state: Territory, umpire: Umpire) -> Territory:
        umpire.say("Time is called: this round is the last.")
        return state.but(last_round=True)
