"""The table's edge: stopping short of it, and the withdrawal of ships that stay beyond it."""

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement.plans import left_to_fly, why_adrift
from tablecam.games.deep_space.state import Battle
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import advance
from tablecam.rules.umpire import Umpire

TURNS_TO_WITHDRAW = 3
"""A ship that overshot at a sane speed can brake, turn and be back within this many."""
ENGAGED_WITHIN = tables.GUNS["laser"].range
"""A fight that has drifted off the table goes on."""


def is_off_table(state: Battle, craft: Craft, further: float = 0) -> bool:
    """Whether it is, or would be this much further along its course."""
    at = advance(craft.position, craft.course, further)
    return craft.map == state.map_on_table and state.edge_margin(at) < -EPSILON


def is_drifting_off(state: Battle, ship: Craft) -> bool:
    """Whether what is left of this turn's move takes it over the edge, though it could still manoeuvre."""
    to_go = left_to_fly(ship, ship.speed)
    return not why_adrift(ship) and is_off_table(state, ship, to_go) and not is_off_table(state, ship)


def stopping_distance(speed: float, dp: int) -> int:
    """How far a ship flies on after this turn, if it then brakes with all its drive points."""
    return sum(range(int(speed) - dp, 0, -dp))


def count_turns_away(state: Battle, side: str, umpire: Umpire) -> Battle:
    """At the end of a side's turn. What a ship carries withdraws with it."""
    changed = []
    for ship in state.units_of(side):
        turns_away = ship.turns_away + 1 if _is_away(state, ship) else 0
        if turns_away >= TURNS_TO_WITHDRAW:
            for craft in (ship, *state.carried_by(ship)):
                if craft.is_afloat:
                    umpire.record_loss(craft, "has stayed away, and so has withdrawn")
                changed.append(craft.but(withdrawn=True, turns_away=0))
        elif turns_away != ship.turns_away and not any(craft.id == ship.id for craft in changed):
            changed.append(ship.but(turns_away=turns_away))
    return state.with_units(*changed)


def _is_away(state: Battle, ship: Craft) -> bool:
    is_under_way = ship.is_ship and ship.is_afloat and state.is_in_space(ship) and not state.tug_of(ship)
    if not (ship.side and is_under_way and is_off_table(state, ship)):
        return False
    return all(ranging.range_between(state, ship, enemy) > ENGAGED_WITHIN for enemy in state.enemies_of(ship))
