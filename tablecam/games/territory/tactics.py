"""How the computer plays: it spreads over the plates, within its officer's reach, and shoots what it can."""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from random import Random

import shapely

from tablecam.games.territory import arrivals, building, command, field, movement, reinforcements, spots
from tablecam.games.territory.combat import Fire
from tablecam.games.territory.deployment import usual_step
from tablecam.games.territory.ground import Ground, areas
from tablecam.games.territory.prospects import prospects
from tablecam.games.territory.shot import shots_left
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import FIELD_STUDS, PLATE_STUDS
from tablecam.games.territory.vehicles import GetOut, spots_beside
from tablecam.geometry.hulls import nearest_points
from tablecam.geometry.plane import Point, Pose, advance, bearing_deg
from tablecam.rules.tactics import Plan, Tactics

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


class TerritoryTactics(Tactics[Territory, Piece]):
    def duty(self, state: Territory, side: str) -> Plan | None:
        if not state.is_deploying or side not in arrivals.sides_awaited(state):
            return None
        step = usual_step(state, side, fire=True)
        if piece := arrivals.newcomer(state, landed=False):
            return Plan((step,), piece.pose, reason=f"{piece.name} lands where the dice put it.")
        reason = "An enemy has just landed in range." if arrivals.ambushes(state) else "It rolls for a plate."
        return Plan((step,), reason=reason)

    def deployments(self, state: Territory, unit: Piece) -> Iterator[Plan]:
        """Without the dice: the officer first, and the rest on the plates round it."""
        outward_deg = 180 + 360 * state.all_sides.index(unit.side) / len(state.all_sides)
        home = advance((FIELD_STUDS / 2, FIELD_STUDS / 2), outward_deg, _HOME_STUDS)
        plates = sorted(field.PLATES, key=lambda plate: round(math.dist(field.plate_centre(plate), home), 3))
        force = sorted(state.units_of(unit.side), key=lambda piece: piece.kind != "officer")
        spot = spots.best_spot(state, unit, spots.spots_on(plates[force.index(unit) % _HOME_PLATES]))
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
        for troop in reinforcements.fallen(state, unit.side):
            price = building.price(state, troop)
            is_insurance = figures <= _LAST_STAND_FIGURES and lead > 2 * price
            gain = 1 if is_insurance else prospects(state).earnings(troop) - price
            if gain > 0 and price <= score and (at := reinforcements.entry_spot(state, troop)):
                buy = reinforcements.Reinforce(unit=troop.id, at=at)
                yield Plan((buy,), worth=gain, reason=f"A new {troop.kind} is worth its {price} points.")

    def reach(self, state: Territory, unit: Piece) -> float:
        return max(0, movement.move_left(state, unit) - _SPARE_STUDS) if movement.may_move(state, unit) else 0

    def moves(self, state: Territory, unit: Piece, random: Random) -> list[Plan]:
        if vehicle := state.carrier(unit):
            doors = (at for at in spots_beside(state, unit, vehicle) if spots.is_free(state, unit, at))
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
        shelters = shapely.buffer(areas(state, "cover", "building"), -_SPARE_STUDS)
        ends += (nearest_points(area, shapely.Point(x, y))[0] for area in shelters if area)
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
        costs = Ground.around(state, piece, most).costs_to(ends) if ends else []
        for end, cost in zip(ends, costs, strict=True):
            if cost <= most and spots.is_free(state, piece, end):
                move = movement.Move(unit=piece.id, to=end, heading=bearing_deg(start, end))
                plate, held = field.plate_at(end), field.holdings(state).of(piece.side)
                takes = not piece.is_vehicle and plate not in held
                reason = f"{piece.name} goes for {field.place_name(end)}." if takes else ""
                yield Plan((move,), Pose(end, move.heading), reason=reason)
