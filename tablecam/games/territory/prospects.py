"""What a piece would be worth in a place, in points of score. The computer weighs moves by it."""

import math
from itertools import islice

from tablecam.games.territory import command, field, ground, movement, sight
from tablecam.games.territory.shot import Shot, shots
from tablecam.games.territory.state import Piece, Plate, Sight, Territory
from tablecam.games.territory.tables import FIELD_STUDS
from tablecam.rules.caching import once_per_state

_ENEMIES_WEIGHED = 6
_MOST_ROUNDS_AHEAD = 8
_WEAPON_PER_ROUND = 0.5
"""What being armed earns in a round, beside the one plate that a figure holds."""
_ORDERS_PER_ROUND = 0.3
"""What being in command earns a unit in a round: it can step onto a free plate, or out of danger."""
_PLATE_HELD = 1.7
"""A point now, and most likely another next turn."""
_PLATE_DENIED = 0.5
"""The enemy scores after its own turn, in which it may move on or shoot its way back."""
_AFTER_A_MOVE = 0.7
"""How likely an enemy is to take a shot that it must first move for."""
_CAUTION = 0.6
"""An enemy may be killed first, or choose another target."""


class Prospects:
    def __init__(self, state: Territory) -> None:
        self.state, self._fielded = state, state.fielded
        limit = state.turn.round if state.last_round else state.ending.rounds or math.inf
        # Half for the present round, in which some sides have scored and some have not.
        self._rounds_left = min(_MOST_ROUNDS_AHEAD, max(0, limit - state.turn.round) + 0.5)
        self._kill_chances: dict[tuple[str, int, str, Sight], float] = {}
        self._leads: dict[tuple[str, tuple[Plate, ...]], float] = {}
        self._plates_without: dict[str, list[Plate]] = {}

    def earnings(self, piece: Piece) -> float:
        return self._rounds_left * ((not piece.is_vehicle) + _WEAPON_PER_ROUND * bool(piece.weapons))

    def value(self, piece: Piece) -> float:
        """What its side would lose with it. An officer takes everyone's orders along."""
        led = sum(not unit.dead for unit in self.state.units_of(piece.side)) if piece.kind == "officer" else 1
        return self.earnings(piece) + self._rounds_left * _ORDERS_PER_ROUND * led

    def plates_without(self, piece: Piece) -> list[Plate]:
        if piece.id not in self._plates_without:
            self._plates_without[piece.id] = field.holdings_of(self._others(piece)).of(piece.side)
        return self._plates_without[piece.id]

    def worth(self, moved: Piece) -> float:
        state = self.state
        orders = _ORDERS_PER_ROUND * command.count_in_command(state, moved) if self._rounds_left > 1 else 0
        if state.carrier(moved):
            return orders
        enemies = list(islice(sight.enemies_near(state, moved, FIELD_STUDS), _ENEMIES_WEIGHED))
        dealt = max((self._kill_worth(moved, enemy) for enemy in enemies), default=0)
        survives = math.prod(1 - self._threat(enemy, moved) for enemy in enemies)
        return self._lead(moved) + orders + dealt - _CAUTION * (1 - survives) * self.value(moved)

    def _lead(self, moved: Piece) -> float:
        key = (moved.id, tuple(field.plates_under(moved)))
        if key not in self._leads:
            held = field.holdings_of([*self._others(moved), moved])
            holders = (held.occupied | held.surrounded).values()
            self._leads[key] = sum(_PLATE_HELD if side == moved.side else -_PLATE_DENIED for side in holders)
        return self._leads[key]

    def _kill_worth(self, attacker: Piece, target: Piece) -> float:
        ready = (Shot(self.state, attacker, target, index) for index in attacker.weapons_left)
        chances = [
            self._kill_chance(shot, shot.seen) for shot in ready if shot.range <= shot.weapon.reach_studs
        ]
        return max(chances) * self.value(target) if chances else 0

    def _threat(self, enemy: Piece, target: Piece) -> float:
        """The chance that it kills the target in its next turn, from where it stands or after a move."""
        state, chances = self.state, [0.0]
        for shot in shots(state, enemy, target):
            short_by = shot.range - shot.weapon.reach_studs
            if short_by <= 0:
                chances.append(self._kill_chance(shot, shot.seen))
            if short_by <= movement.full_move(state, enemy) and command.in_command(state, enemy):
                is_covered = any(ground.is_in(state, kind, target.position) for kind in ("cover", "building"))
                chances.append(_AFTER_A_MOVE * self._kill_chance(shot, "cover" if is_covered else "clear"))
        return max(chances)

    def _kill_chance(self, shot: Shot, seen: Sight) -> float:
        key = (shot.attacker.id, shot.weapon_index, shot.target.id, seen)
        if key not in self._kill_chances:
            self._kill_chances[key] = 0 if seen == "blocked" else shot.attack_if(seen).kill_chance
        return self._kill_chances[key]

    def _others(self, piece: Piece) -> list[Piece]:
        return [other for other in self._fielded if other.id != piece.id]


prospects = once_per_state(Prospects)
