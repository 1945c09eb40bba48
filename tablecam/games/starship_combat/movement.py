"""Judging a move, recording it, and drawing where a ship can go."""

import shapely

from tablecam.games.starship_combat.action_budget import after_actions, moves_left, out_of_turn, unfit
from tablecam.games.starship_combat.routes import Route, Slack, cheapest_route
from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS
from tablecam.geometry.plane import Pose, advance
from tablecam.rules import shapes
from tablecam.rules.action import Action
from tablecam.rules.shapes import Shape
from tablecam.rules.state import Heading, Name, Position
from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import MoveVerdict, Placement, Verdict, enforce
from tablecam.rules.views import Offer
from tablecam.rules.wording import counted

HAND_SLACK_MM = 10
HAND_SLACK_DEG = 6
TYPED_SLACK = Slack(0.01, 0.1)
"""Enough for a position typed to two decimals."""

_RULE = "Moving"
_TOUCHING_CM2 = 1e-6


class Move(Action[Battle]):
    """Go to a pose by the cheapest route."""

    unit: Name
    at: Position
    heading: Heading = 0

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, end = state.unit(self.unit), Pose(self.at, self.heading % 360)
        route = cheapest_route(ship.pose, end, ship.space, TYPED_SLACK)
        enforce(umpire, out_of_turn(state, ship), _verdict(state, ship, route))
        umpire.say(f"{ship.name} moves: {_describe(route)}." if route else f"{ship.name} is moved.")
        moved = after_actions(ship, min(route.actions, MAX_ACTIONS) if route else 1, moves=True)
        return state.with_units(moved.but(at=end.at, heading=end.heading_deg))


def judge(state: Battle, ship: Ship, placement: Placement, *, in_play: bool) -> MoveVerdict:
    """With `in_play`, it must be the ship's turn, and a hand's small errors are tidied away."""
    by_hand = Slack(HAND_SLACK_MM / state.mm_per_unit + placement.error, HAND_SLACK_DEG)
    route = cheapest_route(ship.pose, placement.pose, ship.space, by_hand if in_play else TYPED_SLACK)
    verdict = (out_of_turn(state, ship) if in_play else None) or _verdict(state, ship, route)
    end = route.end if route else placement.pose
    confirm = Offer("Confirm", Move(unit=ship.id, at=end.at, heading=end.heading_deg), rank="main")
    if route is None:
        return MoveVerdict(verdict, "No route", end, confirm)
    moved = ship.but(at=end.at, heading=end.heading_deg)
    drawn = [shapes.outline(state.hull(moved), verdict.tone, dashed=True)]
    if len(route.path) > 1:
        drawn.append(shapes.arrow(route.path, verdict.tone, counted(route.actions, "action")))
    return MoveVerdict(
        verdict,
        f"{counted(route.actions, 'action')}: {_describe(route)}",
        end,
        confirm,
        details=_consequences(state, ship, route) if verdict.allows else (),
        warnings=tuple(f"It ends on top of {other.name}." for other in _overlapped(state, moved)),
        shapes=tuple(drawn),
        facts={"actions": route.actions},
    )


def reach_shapes(state: Battle, ship: Ship) -> list[Shape]:
    """Straight ahead costs no turn; one turn reaches a disc; two also leave the bow free."""
    left = 0 if unfit(state, ship) else moves_left(state, ship)
    if not (left and ship.space):
        return []
    centre = shapely.Point(ship.position)
    stops = [advance(*ship.pose, ship.space * actions) for actions in range(left + 1)]
    drawn = [shapes.arrow([stops[0], stops[-1]], "good")]
    drawn += [shapes.label(stop, str(actions), "good") for actions, stop in enumerate(stops) if actions]
    if left > 1:
        drawn.append(shapes.area(centre.buffer(ship.space * (left - 1)), "good", "Turn, then go"))
    if left > 2:
        drawn.append(
            shapes.outline(centre.buffer(ship.space * (left - 2)), "good", "Any heading", dashed=True)
        )
    return drawn


def _verdict(state: Battle, ship: Ship, route: Route | None) -> Verdict:
    if objection := unfit(state, ship):
        return objection
    if route is None:
        return Verdict("no", f"{ship.name} has a space of 0, so it can only turn.", _RULE)
    if route.actions > (left := moves_left(state, ship)):
        return Verdict(
            "no", f"That takes {counted(route.actions, 'action')}, with {left} left to move.", _RULE
        )
    return Verdict("yes", rule=_RULE)


def _describe(route: Route) -> str:
    return ", ".join(step.description for step in route.steps) or "stay put"


def _consequences(state: Battle, ship: Ship, route: Route) -> tuple[str, ...]:
    details = [f"{counted(moves_left(state, ship) - route.actions, 'move')} left this round"]
    dice_lost = (ship.this_round.actions + route.actions) * state.house_rules.action_penalty
    if dice_lost and ship.weapons and not ship.this_round.has_rolled:
        details.append(f"A shot after this rolls at least {dice_lost}D less")
    return tuple(details)


def _overlapped(state: Battle, ship: Ship) -> list[Ship]:
    hull = state.hull(ship)
    others = (u for u in state.units if u.id != ship.id and u.at is not None and u.map == ship.map)
    return [
        other
        for other in others
        if state.health(other).condition != "destroyed"
        and shapely.intersection(hull, state.hull(other)).area > _TOUCHING_CM2
    ]
