"""How a battle ends."""

from tablecam.games.deep_space import building
from tablecam.games.deep_space.state import Battle
from tablecam.rules.umpire import Umpire


def cp_afloat(state: Battle, side: str) -> int:
    """The price of a side's ships and stations that are not wrecked. A squad counts ship by ship."""
    afloat = (craft for craft in state.units_of(side) if craft.is_vessel and not craft.is_wrecked)
    return sum(sum(building.price_list(craft).values()) * state.strength(craft) for craft in afloat)


def sides_afloat(state: Battle) -> list[str]:
    afloat = {craft.side for craft in state.units if craft.is_vessel and not craft.is_wrecked}
    return [side for side in state.all_sides if side in afloat and side not in state.conceded]


def with_result(state: Battle, umpire: Umpire) -> Battle:
    """End the battle if at most one fleet is left."""
    is_contest = state.last_fleet_wins and not state.campaign.role_playing and len(state.all_sides) > 1
    if state.result or state.in_set_up or not is_contest or len(left := sides_afloat(state)) > 1:
        return state
    return _ended(
        state, f"{left[0]} wins: the last fleet left." if left else "A draw: no fleet is left.", umpire
    )


def decided_on_points(state: Battle, umpire: Umpire) -> Battle:
    points = {side: cp_afloat(state, side) for side in sides_afloat(state)}
    most = max(points.values(), default=0)
    leaders = [side for side in points if points[side] == most]
    verdict = (
        f"{leaders[0]} wins, with {most} CP afloat." if len(leaders) == 1 else f"A draw, at {most} CP afloat."
    )
    return _ended(state, verdict, umpire)


def _ended(state: Battle, result: str, umpire: Umpire) -> Battle:
    umpire.say(result)
    return state.but(result=result)
