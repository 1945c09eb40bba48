"""How far deployment has got: who has yet to arrive, who is landing, and who may fire at them."""

from tablecam.games.territory.shot import Shot, best_shot
from tablecam.games.territory.state import Piece, Territory
from tablecam.rules.caching import once_per_state


def waiting(state: Territory, side: str) -> list[Piece]:
    """The side's units that have yet to be rolled for. Passengers come with their vehicle."""
    unplaced = (unit for unit in state.units_of(side) if unit.at is None)
    return [unit for unit in unplaced if not (unit.dead or state.carrier(unit))]


def side_to_deploy(state: Territory) -> str:
    sides = state.turn_order
    first = sides.index(state.turn.side) if state.turn.side in sides else 0
    return next((side for side in sides[first:] + sides[:first] if waiting(state, side)), "")


def newcomer(state: Territory, *, landed: bool) -> Piece | None:
    """The unit last rolled for, while it is choosing its spot, or else once it has."""
    if state.result or not state.is_deploying or not state.arrival or state.arrival.landed != landed:
        return None
    piece = state.find(state.arrival.unit)
    return piece if piece and state.is_fielded(piece) else None


@once_per_state
def ambushes(state: Territory) -> list[Shot]:
    """The best shot of each enemy that may still fire at the unit that has just landed."""
    target = newcomer(state, landed=True)
    if target is None or state.arrival is None:
        return []
    enemies = (unit for unit in state.fielded if unit.side not in ("", target.side))
    ready = (enemy for enemy in enemies if enemy.id not in state.arrival.done)
    return [shot for enemy in ready if (shot := best_shot(state, enemy, target))]


def sides_awaited(state: Territory) -> list[str]:
    """Who must land a unit, or else decide whether to fire at it, or else roll for the next."""
    if piece := newcomer(state, landed=False):
        return [piece.side]
    if shots := ambushes(state):
        return list(dict.fromkeys(shot.attacker.side for shot in shots))
    return [side] if (side := side_to_deploy(state)) else []
