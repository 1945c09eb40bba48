"""Six phases a round. In each, missiles fly, and then every side moves its ships and acts."""

from collections.abc import Iterator

from tablecam.games.missile_bay.combat.flight import fly_all
from tablecam.games.missile_bay.movement import bodies_on_the_way, drift_all, drift_path, hexes_left
from tablecam.games.missile_bay.pieces import Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import PHASE_NAMES, Engagement
from tablecam.rules.legality import Objection
from tablecam.rules.turns import Phase, Presence, Turns
from tablecam.rules.umpire import Umpire


class BayTurns(Turns[Engagement, Piece]):
    rule = "The round"
    phases = tuple(Phase(name, together=True, ending="End phase") for name in PHASE_NAMES)
    most_quiet_rounds = 5  # A missile crosses the largest table in three.

    def presence(self, state: Engagement, unit: Piece) -> Presence:
        if not isinstance(unit, Ship):
            return Presence(is_ordnance=isinstance(unit, Missile | Spacewalker))
        if not unit.is_manned:
            return Presence("out", whereabouts="wrecked" if unit.is_wreck else "adrift, with no crew")
        return Presence("out", whereabouts="surrendered") if unit.side in state.conceded else Presence()

    def can_fight_on(self, state: Engagement, side: str) -> bool:
        """With a manned ship, or with boarders who could yet take one."""
        ships = (ship for ship in state.units if isinstance(ship, Ship) and not ship.is_wreck)
        boarders = (person for ship in ships for person in ship.crew if person.is_fit and person.side == side)
        in_flight = (m for m in state.every(Missile) if m.side == side and m.kind == "boarding" and m.pilots)
        return any(state.manned_ships(side)) or any(boarders) or any(in_flight)

    def points(self, state: Engagement, side: str) -> float:
        on_the_table = (ship for ship in state.manned_ships(side) if ship.at and state.is_on_table(ship.at))
        return sum(ship.hull_left for ship in on_the_table)

    def points_in_words(self, points: float) -> str:
        return f"{points:g} hull left on the table"

    def why_last_round(self, state: Engagement) -> str:
        is_last = state.last_round is not None and state.turn.round >= state.last_round
        return f"round {state.turn.round} was the last" if is_last else ""

    def end_turn_objections(self, state: Engagement, side: str) -> Iterator[Objection]:
        for ship in state.manned_ships(side):
            for body in bodies_on_the_way(state, ship, drift_path(state, ship)) if ship.at else []:
                if body.kind == "star":
                    yield Objection(f"{ship.name} would drift into {body.name}. Steer it first.", "Movement")

    def end_turn_chores(self, state: Engagement) -> Iterator[str]:
        if any(hexes_left(state, ship) for ship in state.every(Ship)):
            yield "lets ships drift"
        if state.every(Missile):
            yield "flies the missiles"

    def on_start(self, state: Engagement, umpire: Umpire) -> Engagement:
        return state.with_units(*(ship.for_a_new_phase() for ship in state.every(Ship)))

    def on_phase_start(self, state: Engagement, umpire: Umpire) -> Engagement:
        return fly_all(state, umpire)

    def on_turn_end(self, state: Engagement, umpire: Umpire) -> Engagement:
        state = _with_captures(drift_all(state, umpire), umpire)
        return state.with_units(*(ship.for_a_new_phase() for ship in state.every(Ship)))

    def on_round_end(self, state: Engagement, umpire: Umpire) -> Engagement:
        ships = (ship.for_a_new_round(state.gun_recharge, state.gun_capacity) for ship in state.every(Ship))
        state = state.with_units(*ships, *(missile.but(scanned=False) for missile in state.every(Missile)))
        shipless = [side for side in self.sides_fighting(state) if not state.manned_ships(side)]
        surrendering = [side for side in shipless if side in state.shipless]
        for side in shipless:
            fate = "surrender" if side in surrendering else "have one more round to take one"
            umpire.say(f"{side} has no ship. Its boarders {fate}.")
        return state.but(shipless=tuple(shipless), conceded=(*state.conceded, *surrendering))

    def on_end(self, state: Engagement, umpire: Umpire) -> Engagement:
        return _with_captures(state, umpire)


TURNS = BayTurns()


def _with_captures(state: Engagement, umpire: Umpire) -> Engagement:
    """Boarders take a ship once they are the only ones standing."""
    captured = []
    for ship in state.every(Ship):
        standing = {ship.side_of(person) for person in ship.crew if person.is_fit}
        if not ship.is_manned and not ship.is_wreck and len(standing) == 1:
            (side,) = standing
            umpire.record_loss(ship, f"is taken by {side}")
            captors = tuple(person.but(side="") for person in ship.crew if person.side == side)
            captured.append(ship.but(side=side, crew=captors, abandoned=False, dodging=False))
    # A side that loses its last ship must not vanish from the game with it.
    return state.but(sides=state.all_sides).with_units(*captured)
