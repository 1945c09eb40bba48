"""Six phases a round. In each, missiles fly, and then every side moves its ships and acts."""

from tablecam.games.missile_bay import checks
from tablecam.games.missile_bay.combat.flight import fly_all
from tablecam.games.missile_bay.crew import capture
from tablecam.games.missile_bay.movement import drift_all
from tablecam.games.missile_bay.pieces import Missile, Ship
from tablecam.games.missile_bay.state import PHASE_NAMES, Engagement
from tablecam.games.missile_bay.tables import PHASES
from tablecam.rules.action import Action
from tablecam.rules.state import Name, Turn
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import enforce

RULE = "The round"


def unplaced(state: Engagement) -> str:
    return ", ".join(piece.name for piece in state.units if piece.at is None)


class StartGame(Action[Engagement]):
    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        umpire.require(not state.phase_number, "The game has started already.", RULE)
        state = state.but(result="", conceded=())
        if len(state.fighting_sides) < 2:
            raise RefusedError("A game needs two sides with a ship each. Add ships under Forces.")
        umpire.require(not unplaced(state), f"Not on the table yet: {unplaced(state)}.", RULE)
        umpire.say("Round 1, phase 1.")
        state = state.with_units(*(ship.for_a_new_phase() for ship in state.every(Ship)))
        return state.but(turn=Turn(round=1, phase=PHASE_NAMES[0]))


class NextPhase(Action[Engagement]):
    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        enforce(umpire, checks.turn_veto(state))
        # A side that loses its last ship to boarders must not vanish from the game with it.
        state = drift_all(state.but(sides=state.all_sides), umpire)
        state = state.with_units(*(capture(ship, umpire).for_a_new_phase() for ship in state.every(Ship)))
        if state.phase_number == PHASES:
            state = _new_round(state)
        state = state.but(turn=state.turn.but(phase=PHASE_NAMES[state.phase_number % PHASES]))
        umpire.say(f"Round {state.turn.round}, {state.turn.phase}.")
        return _decide(fly_all(state, umpire), umpire)


class Concede(Action[Engagement]):
    side: Name

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        if self.side not in state.fighting_sides:
            raise RefusedError(f"{self.side} is not in the fight.")
        umpire.say(f"{self.side} concedes.")
        return _decide(state.but(conceded=(*state.conceded, self.side)), umpire)


def _new_round(state: Engagement) -> Engagement:
    ships = (
        ship.but(
            speed=ship.speed if ship.next_speed is None else ship.next_speed,
            next_speed=None,
            gun_energy=max(ship.gun_energy, min(state.gun_capacity, ship.gun_energy + state.gun_recharge)),
            bays_used=(),
            used=(),
        )
        for ship in state.every(Ship)
    )
    missiles = (missile.but(scanned=False) for missile in state.every(Missile))
    return state.with_units(*ships, *missiles).but(turn=state.turn.but(round=state.turn.round + 1))


def _decide(state: Engagement, umpire: Umpire) -> Engagement:
    sides = state.fighting_sides
    if len(sides) > 1 or state.result:
        return state
    result = f"{sides[0]} wins in round {state.turn.round}." if sides else "A draw: no side can fight on."
    umpire.say(result)
    return state.but(result=result)
