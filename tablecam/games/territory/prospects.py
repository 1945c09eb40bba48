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
_ORDERS_LAST_ROUNDS = 3
"""About how long a unit that is cut off stays so."""
_STAYS_HELD = 0.5
"""A plate earns a point now, and this share of one in each round to come."""
_DENIED_TO_HELD = 0.4
"""The enemy scores after its own turn, in which it may move on or shoot its way back."""
_AFTER_A_MOVE = 0.7
"""How likely an enemy is to take a shot that it must first move for."""
_CAUTION = 0.4
"""An enemy may be killed first by another, or choose another target."""
_RING_BEGUN = 0.6
"""An empty plate counts this much, times the square of the share of its neighbours that are held."""
_PLATE_IN_VIEW = 0.6
"""How much of a plate's worth counts while the piece is still on its way there."""
_PLATES_IN_VIEW_STUDS = 60
_PULL_PER_STUD = 0.015
"""Towards a better plate, or to within range of an enemy."""


class Prospects:
    def __init__(self, state: Territory) -> None:
        self.state, self._fielded = state, state.fielded
        limit = state.turn.round if state.last_round else state.ending.rounds or math.inf
        # Half for the present round, in which some sides have scored and some have not.
        self._rounds_left = min(_MOST_ROUNDS_AHEAD, max(0, limit - state.turn.round) + 0.5)
        self._kill_chances: dict[tuple[str, int, str, Sight], float] = {}
        self._leads: dict[tuple[str, tuple[Plate, ...]], float] = {}
        self._moves: dict[str, float] = {}

    def earnings(self, piece: Piece) -> float:
        return self._rounds_left * ((not piece.is_vehicle) + _WEAPON_PER_ROUND * bool(piece.weapons))

    def value(self, piece: Piece) -> float:
        """What its side would lose with it. An officer takes everyone's orders along."""
        led = sum(not unit.dead for unit in self.state.units_of(piece.side)) if piece.kind == "officer" else 1
        return self.earnings(piece) + self._rounds_left * _ORDERS_PER_ROUND * led

    def worth(self, moved: Piece) -> float:
        state = self.state
        rounds_of_orders = min(self._rounds_left, _ORDERS_LAST_ROUNDS)
        orders = _ORDERS_PER_ROUND * rounds_of_orders * command.count_in_command(state, moved)
        if state.carrier(moved):
            return orders
        enemies = list(islice(sight.enemies_near(state, moved, FIELD_STUDS), _ENEMIES_WEIGHED))
        chances = {enemy.id: self._best_chance(moved, enemy) for enemy in enemies}
        target = max(enemies, key=lambda enemy: chances[enemy.id] * self.value(enemy), default=None)
        dealt, survives = 0.0, 1.0
        for enemy in enemies:
            killed_first = chances[enemy.id] if enemy is target else 0
            dealt += killed_first * self.value(enemy)
            survives *= 1 - (1 - killed_first) * self._threat(enemy, moved)
        plates = self._lead(moved, tuple(field.plates_under(moved)))
        risked = _CAUTION * (1 - survives) * self.value(moved)
        return plates + orders + dealt - risked + self._outlook(moved, enemies)

    def _outlook(self, moved: Piece, enemies: list[Piece]) -> float:
        """What later turns promise: the best plate nearby, and an enemy to shoot or to drive at."""
        if self._rounds_left < 1:
            return 0
        gaps = {plate: math.dist(field.plate_centre(plate), moved.position) for plate in field.PLATES}
        near = (plate for plate in gaps if gaps[plate] < _PLATES_IN_VIEW_STUDS)
        outlooks = (
            _PLATE_IN_VIEW * self._lead(moved, (each,)) - _PULL_PER_STUD * gaps[each] for each in near
        )
        outlook = max(outlooks, default=0)
        if enemies and (moved.weapons or moved.is_vehicle):
            reach = max((weapon.reach_studs for weapon in moved.weapons), default=0)
            outlook -= _PULL_PER_STUD * max(0, math.dist(moved.position, enemies[0].position) - reach)
        return outlook

    def _lead(self, piece: Piece, plates: tuple[Plate, ...]) -> float:
        """Its side's plates against the others', with the piece on one plate or straddling several."""
        if (piece.id, plates) not in self._leads:
            if len(plates) == 1:
                piece = piece.put_at(field.plate_centre(plates[0]), 0)
            others = (other for other in self._fielded if other.id != piece.id)
            held = field.holdings_of([*others, piece])
            holders = held.occupied | held.surrounded
            lead = sum(1 if side == piece.side else -_DENIED_TO_HELD for side in holders.values())
            for empty in set(field.PLATES).difference(holders, held.denied) if self._rounds_left > 1 else ():
                ring = [held.occupied.get(plate) for plate in field.neighbours(empty)]
                lead += _RING_BEGUN * (ring.count(piece.side) / len(ring)) ** 2
            self._leads[piece.id, plates] = lead * (1 + _STAYS_HELD * (self._rounds_left - 0.5))
        return self._leads[piece.id, plates]

    def _best_chance(self, attacker: Piece, target: Piece) -> float:
        ready = (Shot(self.state, attacker, target, index) for index in attacker.weapons_left)
        in_range = (shot for shot in ready if shot.range <= shot.weapon.reach_studs)
        return max((self._kill_chance(shot, shot.seen) for shot in in_range), default=0)

    def _threat(self, enemy: Piece, target: Piece) -> float:
        """The chance that it kills the target in its next turn, from where it stands or after a move."""
        state, chances = self.state, [0.0]
        for shot in shots(state, enemy, target):
            short_by = shot.range - shot.weapon.reach_studs
            if short_by <= 0:
                chances.append(self._kill_chance(shot, shot.seen))
            if short_by <= self._move_of(enemy):
                is_covered = any(ground.is_in(state, kind, target.position) for kind in ("cover", "building"))
                chances.append(_AFTER_A_MOVE * self._kill_chance(shot, "cover" if is_covered else "clear"))
        return max(chances)

    def _move_of(self, enemy: Piece) -> float:
        if enemy.id not in self._moves:
            has_orders = command.in_command(self.state, enemy)
            self._moves[enemy.id] = movement.full_move(self.state, enemy) if has_orders else 0
        return self._moves[enemy.id]

    def _kill_chance(self, shot: Shot, seen: Sight) -> float:
        key = (shot.attacker.id, shot.weapon_index, shot.target.id, seen)
        if key not in self._kill_chances:
            self._kill_chances[key] = 0 if seen == "blocked" else shot.attack_if(seen).kill_chance
        return self._kill_chances[key]


prospects = once_per_state(Prospects)
