"""From a stand that was put down to the cheapest plan that explains it.

Take the start as origin and the course as +x. A path of length L that bends once by an angle t ends on the
chord from (L, 0) to the point at angle t on the circle of radius L. The chords that pass within the
tolerance of the stand form one interval of t. Within it the price changes only where an angle rounds to
another step, so a handful of angles settles each speed exactly.
"""

import math
from collections.abc import Iterable, Iterator

from tablecam.games.deep_space.craft import MAX_SPEED, Craft
from tablecam.games.deep_space.movement.plans import Allowance, Flight, Plan, left_to_fly
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.steps import STEP_DEG, bend_steps, step_edges
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point, Pose, advance, bearing_deg, turn_deg

STRAIGHT_DEG = 5
"""A stand this near its course has flown straight."""

_IN_PLACE_SHARE = 0.25
"""A stand left within this share of the tolerance of its own place stops dead, if it can."""
_JUST_DEG = 1e-5
_ORIGIN = (0.0, 0.0)


def best_flight(state: Battle, craft: Craft, stand: Pose, slack: float = 0) -> Flight:
    """The legal flight to the stand with the fewest DP, and then the smallest bend.

    If none is legal, it is the one that comes nearest to being so. `slack` widens the tolerance.
    """
    allowance = Allowance.of(state, craft)
    if math.dist(craft.position, stand.at) <= _IN_PLACE_SHARE * state.tolerance:
        halt = Plan(thrust=min(0, int(craft.this_turn.flown) - int(craft.speed)), heading=stand.heading_deg)
        if left_to_fly(craft, craft.speed) > EPSILON and (stop := Flight.of(craft, allowance, halt)).is_legal:
            return stop
    solve = _plans_from_rest if allowance.is_at_rest else _plans_under_way
    plans = solve(craft, allowance, stand, state.tolerance + slack + EPSILON)
    return min((Flight.of(craft, allowance, plan) for plan in plans), key=_rank)


def fits(state: Battle, flight: Flight, stand: Point, slack: float = 0) -> bool:
    """Whether a flight explains a stand. With a fine tolerance, one can lie between two speeds."""
    tolerance = state.tolerance + slack + 1e3 * EPSILON
    if math.dist(flight.end.at, stand) <= tolerance:
        return True
    local = Pose(flight.craft.position, flight.course).to_local(stand)
    return not flight.plan.bend_deg and _fits_straight(local, flight.length, tolerance)


def leg_towards(state: Battle, craft: Craft, spot: Point) -> Plan:
    """A leg that flies straight to a spot and stops there, with no more thrust than it takes."""
    distance, bearing = min(MAX_SPEED, math.dist(craft.position, spot)), bearing_deg(craft.position, spot)
    thrust = min(MAX_SPEED, max(0, math.ceil(distance + craft.this_turn.flown - craft.speed - EPSILON)))
    if Allowance.of(state, craft).is_at_rest:
        return Plan(thrust=thrust, burn_heading=bearing, distance=distance)
    bend = turn_deg(craft.course, bearing)
    bend = bend if abs(bend) > STRAIGHT_DEG else 0
    return Plan(thrust=thrust, bend_deg=bend, thrust_after_bend=bool(bend and thrust), distance=distance)


def nearest_legal_flight(state: Battle, craft: Craft, stand: Pose) -> Flight | None:
    """For a stand that no legal move explains: turn towards it at once, and fly as near as the DP allow."""
    allowance = Allowance.of(state, craft)
    flights = (Flight.of(craft, allowance, plan) for plan in _plans_towards(craft, allowance, stand))
    legal = (flight for flight in flights if (flight.length or flight.dp) and flight.is_legal)
    return min(legal, key=lambda flight: round(math.dist(flight.end.at, stand.at), 6), default=None)


def _plans_towards(craft: Craft, allowance: Allowance, stand: Pose) -> Iterator[Plan]:
    """For each number of steps of bend, with the stand's bow or else the bow that the burn leaves."""
    distance, bearing = math.dist(craft.position, stand.at), bearing_deg(craft.position, stand.at)
    off_course = 0 if allowance.is_at_rest else turn_deg(craft.course, bearing)
    for steps in range(1 + bend_steps(off_course if abs(off_course) > STRAIGHT_DEG else 0)):
        bend = math.copysign(min(abs(off_course), (steps + 0.5) * STEP_DEG - 1), off_course) if steps else 0
        ahead = distance * math.cos(math.radians(off_course - bend))
        spare_dp = min(allowance.dp - allowance.bill(0, steps, 0)[0], allowance.top_speed - int(craft.speed))
        wanted = round(max(0, ahead) + craft.this_turn.flown - craft.speed)
        thrust = max(-max(0, spare_dp), min(spare_dp, wanted))
        plan = Plan(bend_deg=bend, burn_heading=bearing if allowance.is_at_rest else None)
        yield plan.but(thrust=thrust, heading=stand.heading_deg)
        # Only a stand that was turned about asks for braking.
        yield plan.but(thrust=max(0, thrust), heading=stand.heading_deg)
        yield plan.but(thrust=max(0, thrust))


def _rank(flight: Flight) -> tuple[bool, int, float, int]:
    is_illegal = not flight.is_legal
    return is_illegal, flight.dp, abs(flight.plan.bend_deg), flight.bow_steps if is_illegal else 0


def _plans_under_way(craft: Craft, allowance: Allowance, stand: Pose, tolerance: float) -> list[Plan]:
    local = Pose(craft.position, craft.course).to_local(stand.at)
    speed, distance = int(craft.speed), math.hypot(*local)
    # The speeds that just reach the stand come too, affordable or not, to explain an illegal move.
    reaching = (round(distance + craft.this_turn.flown), math.ceil(distance + craft.this_turn.flown))
    affordable = range(max(0, speed - allowance.dp), speed + allowance.dp + 1)
    speeds = sorted({min(new, MAX_SPEED) for new in (*reaching, *affordable)})
    may_bend = distance <= tolerance or not _is_on_course(local)
    plans = []
    for new_speed in speeds:
        straight = Plan(thrust=new_speed - speed, heading=stand.heading_deg)
        length = left_to_fly(craft, new_speed)
        if _fits_straight(local, length, tolerance):
            plans.append(straight)
        if may_bend and (allowance.covers(straight.thrust, 1, 0) or new_speed in (speed, *reaching)):
            edges = [*step_edges(craft.heading - craft.course), *step_edges(stand.heading_deg - craft.course)]
            plans += _bent(straight, local, length, tolerance, edges if straight.thrust else ())
    return plans or [Plan(thrust=min(reaching[0], MAX_SPEED) - speed, heading=stand.heading_deg)]


def _plans_from_rest(craft: Craft, allowance: Allowance, stand: Pose, tolerance: float) -> list[Plan]:
    """The drive may fire on any heading that the bow can visit, and a bend is free."""
    distance = math.dist(craft.position, stand.at)
    if distance <= tolerance:
        return [Plan(heading=stand.heading_deg)]
    speed = min(MAX_SPEED, math.ceil(distance - tolerance))
    length, bearing = left_to_fly(craft, speed), bearing_deg(craft.position, stand.at)
    edges = _either_side([*step_edges(craft.heading), *step_edges(stand.heading_deg)])
    plans: list[Plan] = []
    for burn_heading in (stand.heading_deg, craft.heading, bearing, *edges):
        straight = Plan(thrust=speed, burn_heading=burn_heading % 360, heading=stand.heading_deg)
        local = Pose(craft.position, burn_heading).to_local(stand.at)
        is_straight = math.dist(local, (length, 0)) <= tolerance
        plans += [straight] if is_straight else _bent(straight, local, length, tolerance, ())
    return plans or [Plan(thrust=speed, burn_heading=bearing, heading=stand.heading_deg)]


def _is_on_course(local: Point) -> bool:
    return abs(math.degrees(math.atan2(local[1], local[0]))) <= STRAIGHT_DEG + EPSILON


def _fits_straight(local: Point, length: float, tolerance: float) -> bool:
    if _is_on_course(local):
        return abs(math.hypot(*local) - length) <= tolerance
    return math.dist(local, (length, 0)) <= tolerance


def _bent(
    straight: Plan, local: Point, length: float, tolerance: float, edges: Iterable[float]
) -> Iterator[Plan]:
    """Each bend worth trying. `edges` are the bends at which thrust on the second leg changes its swings."""
    if not length or (interval := _chords_near(local, length, tolerance)) is None:
        return
    low, high = interval
    for angle in (low, high, *(edge for edge in _either_side(edges) if low < edge < high)):
        if bend_deg := turn_deg(0, angle):
            plan = straight.but(bend_deg=bend_deg, bend_after=_bend_point(local, length, bend_deg))
            yield plan
            if plan.thrust and plan.burn_heading is None:
                yield plan.but(thrust_after_bend=True)


def _either_side(edges: Iterable[float]) -> list[float]:
    return [edge + nudge for edge in edges for nudge in (-_JUST_DEG, _JUST_DEG)]


def _chords_near(local: Point, length: float, tolerance: float) -> tuple[float, float] | None:
    """The least and greatest bend, in [0, 360], whose chord comes within the tolerance of the stand."""
    straight_end, distance = (length, 0.0), math.hypot(*local)
    gap = math.dist(straight_end, local)
    if gap <= tolerance:
        return 0, 360
    angles = []
    # The outermost chords either touch the disc of tolerance, or end where it crosses the circle.
    for side in (-1, 1):
        direction = bearing_deg(straight_end, local) + side * math.degrees(math.asin(tolerance / gap))
        if math.hypot(*advance(straight_end, direction, math.sqrt(gap**2 - tolerance**2))) <= length:
            angles.append(2 * (direction - 90) % 360)
        if abs(distance - length) <= tolerance:
            cosine = (length**2 + distance**2 - tolerance**2) / (2 * length * distance)
            spread = math.degrees(math.acos(max(-1, min(1, cosine))))
            angles.append((bearing_deg(_ORIGIN, local) + side * spread) % 360)
    return (min(angles), max(angles)) if angles else None


def _bend_point(local: Point, length: float, bend_deg: float) -> float:
    """How far to fly before the bend, to end nearest the stand."""
    x, y = advance(_ORIGIN, bend_deg, 1)
    along_chord = (local[0] - length * x) * (1 - x) - (local[1] - length * y) * y
    return max(0.0, min(length, along_chord / ((1 - x) ** 2 + y**2)))
