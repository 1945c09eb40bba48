"""How the computer plays: it spreads over the plates, within its officer's reach, and shoots what it can."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice, product
from random import Random

import shapely

from tablecam.games.territory import aiming, building, command, deployment, field, ground, movement, turns
from tablecam.games.territory.aiming import Shot, shots, shots_left
from tablecam.games.territory.combat import Fire
from tablecam.games.territory.deployment import usual_step
from tablecam.games.territory.state import Piece, Plate, Sight, Territory
from tablecam.games.territory.tables import FIELD_STUDS, PLATE_STUDS
from tablecam.games.territory.vehicles import GetOut, spots_beside
from tablecam.geometry.hulls import nearest_point
from tablecam.geometry.plane import Point, Pose, advance, bearing_deg
from tablecam.rules.caching import once_per_state
from tablecam.rules.tactics import ENEMIES_WEIGHED, Plan, Tactics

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
_MOVES_SAMPLED = 6
_DIRECTIONS_TRIED = 6
_INSET_STUDS = PLATE_STUDS / 2 - 3
"""From a plate's middle to the outermost spots tried, which keep well clear of straddling."""
_SPARE_STUDS = 0.5
"""Left unused of a move, so that the camera's error does not make it a close call."""
_BOTHER = 0.1
"""Someone has to carry the model, so a move must gain this many points."""
_HOME_STUDS = 70
"""From the field's middle to where a force is placed: out of rifle range of one placed opposite."""
_HOME_PLATES = 6
_LAST_STAND_FIGURES = 2
"""With so few, a side that leads buys a troop whatever it earns: the last death loses the game."""


class Prospects:
    """What a piece would be worth in a place, in points of score."""

    def __init__(self, state: Territory) -> None:
        self.state, self._fielded = state, state.fielded
        limit = state.turn.round if state.last_round else state.ending.rounds or math.inf
        # Half for the present round, in which some sides have scored and some have not.
        self._rounds_left = min(_MOST_ROUNDS_AHEAD, max(0, limit - state.turn.round) + 0.5)
        self._kill_chances: dict[tuple[str, int, str, Sight], float] = {}
        self._leads: dict[tuple[str, tuple[Plate, ...]], float] = {}
        self._in_command = {piece.id for piece in self._fielded if command.in_command(state, piece)}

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
        enemies = list(islice(aiming.enemies_near(state, moved, FIELD_STUDS), ENEMIES_WEIGHED))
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
        worths = {plate: _PLATE_IN_VIEW * self._lead(moved, (plate,)) for plate in near}
        outlook = max((worth - _PULL_PER_STUD * gaps[plate] for plate, worth in worths.items()), default=0)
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
        move = movement.full_move(state, enemy) if enemy.id in self._in_command else 0
        for shot in shots(state, enemy, target):
            short_by = shot.range - shot.weapon.reach_studs
            if short_by <= 0:
                chances.append(self._kill_chance(shot, shot.seen))
            if short_by <= move:
                is_covered = any(ground.is_in(state, kind, target.position) for kind in ("cover", "building"))
                chances.append(_AFTER_A_MOVE * self._kill_chance(shot, "cover" if is_covered else "clear"))
        return max(chances)

    def _kill_chance(self, shot: Shot, seen: Sight) -> float:
        key = (shot.attacker.id, shot.weapon_index, shot.target.id, seen)
        if key not in self._kill_chances:
            self._kill_chances[key] = 0 if seen == "blocked" else shot.attack_if(seen).kill_chance
        return self._kill_chances[key]


prospects = once_per_state(Prospects)


class TerritoryTactics(Tactics[Territory, Piece]):
    def duty(self, state: Territory, side: str) -> Plan | None:
        if not state.is_deploying or side not in turns.sides_awaited(state):
            return None
        step = usual_step(state, side, fire=True)
        if piece := turns.newcomer(state, landed=False):
            return Plan((step,), piece.pose, reason=f"{piece.name} lands where the dice put it.")
        reason = "An enemy has just landed in range." if turns.ambushes(state) else "It rolls for a plate."
        return Plan((step,), reason=reason)

    def deployments(self, state: Territory, unit: Piece) -> Iterator[Plan]:
        """Without the dice: the officer first, and the rest on the plates round it."""
        outward_deg = 180 + 360 * state.all_sides.index(unit.side) / len(state.all_sides)
        home = advance((FIELD_STUDS / 2, FIELD_STUDS / 2), outward_deg, _HOME_STUDS)
        plates = sorted(field.PLATES, key=lambda plate: round(math.dist(field.plate_centre(plate), home), 3))
        force = sorted(state.units_of(unit.side), key=lambda piece: piece.kind != "officer")
        spot = movement.best_spot(state, unit, movement.spots_on(plates[force.index(unit) % _HOME_PLATES]))
        if not state.carrier(unit):
            yield from self.plans_to(state, unit, [Pose(spot, (outward_deg + 180) % 360)])

    def units_to_play(self, state: Territory, side: str) -> list[Piece]:
        """Those with orders move before the officer leaves them, and those without once it has come."""

        def place_in_line(piece: Piece) -> tuple[bool, bool, bool, bool]:
            lacks_orders = not piece.moved and not command.in_command(state, piece)
            return bool(state.carrier(piece)), lacks_orders, piece.kind == "officer", piece.aerial

        line = sorted((piece for piece in state.units_of(side) if state.where(piece)), key=place_in_line)
        return [piece.but(at=state.where(piece)) if piece.aboard else piece for piece in line]

    def orders(self, state: Territory, unit: Piece) -> Iterator[Plan]:
        """Replace a fallen troop if it has time to earn its price."""
        figures = sum(not (piece.dead or piece.is_vehicle) for piece in state.units_of(unit.side))
        score = state.score(unit.side)
        lead = score - max((state.score(side) for side in state.all_sides if side != unit.side), default=0)
        for troop in deployment.fallen(state, unit.side):
            price = building.price(state, troop)
            is_insurance = figures <= _LAST_STAND_FIGURES and lead > 2 * price
            gain = 1 if is_insurance else prospects(state).earnings(troop) - price
            if gain > 0 and price <= score and (at := deployment.entry_spot(state, troop)):
                buy = deployment.Reinforce(unit=troop.id, at=at)
                yield Plan((buy,), worth=gain, reason=f"A new {troop.kind} is worth its {price} points.")

    def reach(self, state: Territory, unit: Piece) -> float:
        return max(0, movement.move_left(state, unit) - _SPARE_STUDS) if movement.may_move(state, unit) else 0

    def moves(self, state: Territory, unit: Piece, random: Random) -> list[Plan]:
        if vehicle := state.carrier(unit):
            doors = (at for at in spots_beside(state, unit, vehicle) if movement.is_free(state, unit, at))
            exits = (Plan((GetOut(unit=unit.id, at=at),), Pose(at, vehicle.heading)) for at in doors)
            return [Plan(()), *exits]
        if not (reach := self.reach(state, unit)):
            return []
        # The square root spreads them evenly over the disc.
        distances = (reach * math.sqrt(random.random()) for _ in range(_MOVES_SAMPLED))
        ends = [advance(unit.position, random.uniform(0, 360), distance) for distance in distances]
        return [Plan((), unit.pose), *self._walks(state, unit, ends)]

    def moves_towards(self, state: Territory, unit: Piece, goal: Point) -> Iterable[Plan]:
        if not (reach := self.reach(state, unit)):
            return ()
        to_goal_deg, (x, y) = bearing_deg(unit.position, goal), unit.position
        headings_deg = (to_goal_deg + 360 * step / _DIRECTIONS_TRIED for step in range(_DIRECTIONS_TRIED))
        ends = [goal, *(advance(unit.position, heading_deg, reach) for heading_deg in headings_deg)]
        # On each plate, the nearest spot and the corners; in each shelter, the nearest spot.
        for middle_x, middle_y in map(field.plate_centre, field.PLATES):
            xs, ys = ((middle - _INSET_STUDS, middle + _INSET_STUDS) for middle in (middle_x, middle_y))
            ends.append((min(max(x, xs[0]), xs[1]), min(max(y, ys[0]), ys[1])))
            if not unit.is_vehicle:
                ends += product(xs, ys)
        shelters = shapely.buffer(ground.areas(state, "cover", "building"), -_SPARE_STUDS)
        ends += (nearest_point(area, unit.position) for area in shelters if area)
        return self._walks(state, unit, ends)

    def attacks(self, state: Territory, unit: Piece) -> Iterator[Plan]:
        for shot in shots_left(state, unit) if state.is_fielded(unit) else ():
            yield Plan((Fire.of(shot),), target=shot.target.id, worth=shot.attack.kill_chance)

    def goal(self, state: Territory, unit: Piece) -> Point | None:
        """For a figure, the nearest plate that its side would not hold without it. A vehicle holds none."""
        if unit.is_vehicle:
            return super().goal(state, unit)
        held = field.holdings_of(piece for piece in state.fielded if piece.id != unit.id).of(unit.side)
        middles = (field.plate_centre(plate) for plate in field.PLATES if plate not in held)
        return min(middles, key=lambda middle: math.dist(middle, unit.position), default=None)

    def move_worth(self, state: Territory, unit: Piece, move: Plan) -> float:
        return prospects(state).worth(self.moved(state, unit, move)) - (_BOTHER if move.actions else 0)

    def attack_worth(self, state: Territory, unit: Piece, attack: Plan) -> float:
        return attack.worth * prospects(state).value(state.unit(attack.target))

    def moved(self, state: Territory, unit: Piece, move: Plan) -> Piece:
        if not (move.actions and move.end):
            return unit
        return unit.put_at(*move.end).but(aboard="", spent=bool(state.carrier(unit)))

    def _walks(self, state: Territory, piece: Piece, ends: list[Point]) -> Iterator[Plan]:
        """A move to each end that the piece can reach, and where its model fits."""
        most, start = self.reach(state, piece) + _SPARE_STUDS / 2, piece.position
        ends = [end for end in ends if 0 < math.dist(start, end) <= most and field.plate_at(end)]
        costs = ground.around(state, piece, most).costs_to(ends) if ends else []
        for end, cost in zip(ends, costs, strict=True):
            if cost <= most and movement.is_free(state, piece, end):
                move = movement.Move(unit=piece.id, to=end, heading=bearing_deg(start, end))
                plate, held = field.plate_at(end), field.holdings(state).of(piece.side)
                takes = not piece.is_vehicle and plate not in held
                reason = f"{piece.name} goes for {field.place_name(end)}." if takes else ""
                yield Plan((move,), Pose(end, move.heading), reason=reason)
