"""A round: each side moves, shields are rolled, everyone fires, and the fire takes effect at once."""

from collections.abc import Iterator, Sequence

from tablecam.games.hex_fleets import combat
from tablecam.games.hex_fleets.repairs import crew_points_earned, spend_remaining_points
from tablecam.games.hex_fleets.state import FIRE, MOVE, REPAIRS, Battle, Ship
from tablecam.games.hex_fleets.tables import MOST_ROUNDS_AWAY
from tablecam.rules.action import Action
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name, Turn
from tablecam.rules.turns import Phase, Presence, Turns
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted


class FleetTurns(Turns[Battle, Ship]):
    rule = "The round"
    phases = (Phase(MOVE, ending="End movement"), Phase(FIRE, together=True, ending="Done firing"))
    other_phases = (REPAIRS,)

    def presence(self, state: Battle, unit: Ship) -> Presence:
        if unit.exploded or unit.has_withdrawn or unit.side in state.withdrawn:
            return Presence("out", on_map=False, whereabouts="exploded" if unit.exploded else "withdrawn")
        if unit.in_hyperspace:
            return Presence("away", on_map=False, whereabouts="in hyperspace")
        return Presence()

    def waits_for(self, state: Battle, side: str) -> bool:
        if state.turn.phase != FIRE:
            return super().waits_for(state, side)
        has_a_shot = any(combat.has_a_shot(state, ship) for ship in state.units_of(side))
        return has_a_shot and side not in state.done_firing

    def points(self, state: Battle, side: str) -> float:
        return sum(ship.is_present and state.is_on_table(ship.position) for ship in state.units_of(side))

    def points_in_words(self, points: float) -> str:
        return f"{counted(int(points), 'ship')} on the table"

    def end_turn_objections(self, state: Battle, side: str) -> Iterator[Objection]:
        for ship in state.units_of(side):
            if ship.returned and ship.at is None:
                yield Objection(f"Put {ship.name} back on the table first.", "Hyperdrive")

    def end_turn_chores(self, state: Battle) -> Iterator[str]:
        if state.turn.phase == MOVE and self.sides_fighting(state)[-1:] == [state.turn.side]:
            yield "rolls every ship's shields"

    def on_start(self, state: Battle, umpire: Umpire) -> Battle:
        rested = state.with_units(*(ship.for_a_new_round() for ship in state.units))
        return rested.but(done_firing=(), fleet_repair_points={})

    def order(self, state: Battle, umpire: Umpire) -> Sequence[str]:
        """Moving last is an advantage, so it goes round."""
        fighting = self.sides_fighting(state)
        return fighting if state.turn.round == 1 else [*fighting[1:], *fighting[:1]]

    def on_phase_end(self, state: Battle, umpire: Umpire) -> Battle:
        if state.turn.phase == FIRE:
            return state
        state = spend_remaining_points(state, list(state.units), umpire)
        # Shields matter only to a ship that can be shot at, so no one is asked to roll for the others.
        threatened = [ship for ship in state.units if combat.is_threatened(state, ship)]
        if not threatened:
            umpire.say("No ship has a shot.")
        return state.with_units(*(combat.raise_shields(ship, umpire) for ship in threatened))

    def on_round_end(self, state: Battle, umpire: Umpire) -> Battle:
        ships = []
        for ship in state.units:
            ship = combat.take_hits(ship, umpire)
            if self.presence(state, ship).status == "away":
                ship = _away_for(ship.rounds_away + 1, ship, umpire)
            ships.append(ship.for_a_new_round().but(repair_points=crew_points_earned(ship)))
        return state.but(units=tuple(ships), done_firing=())

    def on_concede(self, state: Battle, side: str, umpire: Umpire) -> Battle:
        """Its ships take the round's hits and leave by hyperspace. They may be repaired afterwards."""
        ships = [combat.take_hits(ship, umpire).for_a_new_round() for ship in state.units_of(side)]
        leaving = [ship for ship in ships if self.presence(state, ship).status != "out"]
        return state.with_units(*ships, *(_away_for(MOST_ROUNDS_AWAY, ship, umpire) for ship in leaving))

    def on_end(self, state: Battle, umpire: Umpire) -> Battle:
        ships = tuple(combat.take_hits(ship, umpire).for_a_new_round() for ship in state.units)
        return state.but(units=ships, turn=state.turn.but(phase=REPAIRS, side=""), done_firing=())


TURNS = FleetTurns()


def _away_for(rounds: int, ship: Ship, umpire: Umpire) -> Ship:
    ship = ship.but(in_hyperspace=True, rounds_away=rounds)
    if ship.has_withdrawn:
        umpire.record_loss(ship, "withdraws from the battle")
    return ship


class ChooseFirstMover(Action[Battle]):
    first: Name

    def objections(self, state: Battle) -> Iterator[Objection]:
        if not state.in_set_up or self.first not in state.all_sides:
            yield impossible("Choose one of the sides, before the battle starts.", TURNS.rule)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.say(f"{self.first} will move first.")
        return state.but(turn=Turn(order=(self.first,)))


class NextBattle(Action[Battle]):
    """Back to set-up with the survivors, and whatever damage they still have."""

    def objections(self, state: Battle) -> Iterator[Objection]:
        if state.turn.phase != REPAIRS:
            yield Objection("This battle is not over yet.", TURNS.rule)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.say("The survivors set up for another battle.")
        survivors = (ship.for_a_new_round() for ship in state.units if not ship.exploded)
        ships = tuple(ship.but(in_hyperspace=False, rounds_away=0) for ship in survivors)
        fresh = state.but(turn=Turn(), result="", winners=(), conceded=(), withdrawn=())
        return fresh.but(sides=state.all_sides, units=ships, fleet_repair_points={})
