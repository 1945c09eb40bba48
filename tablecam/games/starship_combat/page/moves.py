"""The verdict on a move, and the drawings of where a ship can go and shoot."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from tablecam.games.starship_combat import movement
from tablecam.games.starship_combat.movement import TYPED_SLACK, Move, Route, Slack
from tablecam.games.starship_combat.ship import Arc, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import ROUNDS_AWAY_TO_WITHDRAW, Rule
from tablecam.games.starship_combat.turns import after_actions, moves_left
from tablecam.geometry.plane import advance, turn_deg
from tablecam.rules import shapes
from tablecam.rules.legality import Verdict
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.verdicts import MoveVerdict, Placement
from tablecam.rules.views import Offer, Stat
from tablecam.rules.wording import counted

HAND_SLACK_MM = 10
HAND_SLACK_DEG = 6
"""How far off a hand puts a stand down. That much is tidied away, and not charged as an action."""

_TOUCHING_CM2 = 1e-6


def judge_move(state: Battle, unit: Ship, placement: Placement, slack: Slack = TYPED_SLACK) -> MoveVerdict:
    route = movement.cheapest_route(unit.pose, placement.pose, unit.space, slack)
    verdict = Verdict.of(movement.route_objections(state, unit, route), Rule.MOVING)
    end, left = route.end if route else placement.pose, moves_left(state, unit)
    move = MoveVerdict(verdict, "No route", end, Offer("Confirm", Move.to(unit, end), rank="main"))
    if not verdict.allows and left:
        nearest = Move.to(unit, movement.nearest_route(unit.pose, placement.pose, unit.space, left).end)
        move = replace(move, alternatives=(Offer("Take the nearest legal move", nearest, rank="main"),))
    if route is None:
        return replace(move, headline=f"{unit.name} can only turn")
    moved, actions = unit.placed(end), counted(route.actions, "action")
    drawn = [shapes.outline(state.hull(moved), verdict.tone, dashed=True)]
    if len(route.path) > 1:
        drawn.append(shapes.arrow(route.path, verdict.tone, actions))
    return replace(
        move,
        summary=f"{actions}: {route.description}",
        headline=_headline(state, unit, route),
        figure=Stat(f"of {counted(left, 'move')}", str(route.actions), verdict.tone),
        details=_cost_to_a_shot(state, unit, route) if verdict.allows else (),
        warnings=tuple(_warnings(state, moved)),
        shapes=tuple(drawn),
        facts={"actions": route.actions},
    )


def after_move(state: Battle, unit: Ship, move: MoveVerdict) -> Ship:
    """Its moves count against the shot that follows."""
    moved, actions = unit.placed(move.end), move.facts.get("actions")
    return after_actions(moved, actions, moves=True) if isinstance(actions, int) else moved


def move_shapes(state: Battle, unit: Ship) -> list[Shape]:
    """Straight ahead costs no turn; one turn reaches a disc; two also leave the bow free."""
    left = moves_left(state, unit)
    if state.in_set_up or not (state.can_act(unit) and left and unit.space):
        return []
    stops = [advance(*unit.pose, unit.space * actions) for actions in range(left + 1)]
    drawn = [shapes.arrow([stops[0], stops[-1]], "good")]
    drawn += [shapes.label(stop, str(actions), "good") for actions, stop in enumerate(stops) if actions]
    if left > 1:
        drawn.append(shapes.disc(unit.position, unit.space * (left - 1), "good", "Turn, then go"))
    if left > 2:
        drawn.append(shapes.ring(unit.position, unit.space * (left - 2), "good", "Any heading"))
    return drawn


def unit_shapes(state: Battle, unit: Ship) -> list[Shape]:
    """Each armed arc to its longest range, and where the ship can still go."""
    if not state.can_act(unit):
        return []
    by_reach = sorted(unit.weapons, key=lambda weapon: weapon.range.long)
    longest: dict[Arc, float] = {weapon.arc: weapon.range.long for weapon in by_reach}
    arcs = [arc_shape(state, unit, arc, cm, "info", f"{arc} {cm:g}") for arc, cm in longest.items()]
    # Beside the arcs, the region's labels would crowd a phone. They show while a move is planned.
    region = [replace(shape, label="") for shape in move_shapes(state, unit) if shape.kind != "label"]
    return [*arcs, *region]


def arc_shape(state: Battle, ship: Ship, arc: Arc, reach: float, tone: Tone, label: str = "") -> Shape:
    """All that lies within `reach` of the hull and in the arc."""
    half_deg = 180 if arc == "turret" else state.house_rules.arc_deg / 2
    return shapes.arc(state.hull(ship), ship.axis_of(arc), half_deg, reach, tone, label)


def _headline(state: Battle, ship: Ship, route: Route) -> str:
    if not state.can_act(ship):
        return f"{ship.name} is {state.health(ship).condition}"
    if route.actions > (left := moves_left(state, ship)):
        return f"Too far: {ship.name} has {counted(left, 'move')} left"
    deeds = []
    if turn := round(turn_deg(ship.heading, route.end.heading_deg)):
        deeds.append("turns left" if turn > 0 else "turns right")
    if route.length:
        deeds.append(f"flies {route.length:.0f} cm")
    return f"{ship.name} {' and '.join(deeds) or 'stays put'}"


def _cost_to_a_shot(state: Battle, ship: Ship, route: Route) -> tuple[str, ...]:
    dice_lost = (ship.this_round.actions + route.actions) * state.house_rules.action_penalty
    may_yet_fire = ship.weapons and not ship.this_round.has_rolled
    return (f"A shot after this rolls at least {dice_lost}D less",) if dice_lost and may_yet_fire else ()


def _warnings(state: Battle, ship: Ship) -> Iterator[str]:
    if state.is_off_the_table(ship):
        yield f"That is off the table. A ship withdraws after {ROUNDS_AWAY_TO_WITHDRAW} rounds there."
    hull = state.hull(ship)
    for other in state.units:
        is_there = state.share_a_map(ship, other) and state.is_in_play(other)
        if is_there and shapely.intersection(hull, state.hull(other)).area > _TOUCHING_CM2:
            yield f"It ends on top of {other.name}."
