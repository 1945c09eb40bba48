"""Drawing up a quick battle for any game: two even forces, deployed, with a named tag for each model."""

from random import Random

from tablecam.computer.forces import pick_a_force
from tablecam.geometry.plane import Pose
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.play.rules_files import empty_game
from tablecam.play.table_fit import fitted_to
from tablecam.printing.ids import STAND_IDS
from tablecam.rules.common_actions import AddUnits
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, QuickBattle, TagMount, Turn, Unit
from tablecam.rules.tactics import Tactics
from tablecam.rules.umpire import Umpire

_SCENARIOS = ("quick", "demo")
"""A game's demo is an even first battle, unless the game brings another for real tables."""
_SIDES = ("red", "blue")
_UNITS_A_SIDE = 3


def quick_battle(rules: AnyRules, tag_size_mm: float) -> AnyState:
    """In set-up, on the table that it was drawn up for. `table_fit` fits it to another."""
    state = _with_new_tags(rules, first_battle(rules), tag_size_mm)
    length_mm, depth_mm = state.layout.size_mm
    quick = QuickBattle(
        size=(length_mm / state.mm_per_unit, depth_mm / state.mm_per_unit),
        middle=state.game_from_table(Pose((length_mm / 2, depth_mm / 2), 0)).at,
        scale=state.scale,
        awaited_tags=tuple(tag.id for unit in state.units for tag in unit.tags),
    )
    return fitted_to(state.but(turn=Turn(order=state.turn.order), computer={}), quick, state.layout.size_mm)


def first_battle(rules: AnyRules) -> AnyState:
    """Two sides or more, each with a deployed force."""
    ready = ready_files(rules, "scenarios")
    scenarios = (ready_game(rules, "scenarios", name) for name in _SCENARIOS if name in ready)
    with_two_sides = (scenario for scenario in scenarios if len(scenario.all_sides) > 1)
    state = next(with_two_sides, None) or empty_game(rules).but(sides=_SIDES)
    for side in state.all_sides:
        if not state.units_of(side):
            state = _with_a_force(rules, state, side)
    tactics = (rules.tactics_type or Tactics)(rules)
    for unit in state.units:
        is_waiting = unit.at is None and unit.side and rules.presence(state, unit).on_map
        if is_waiting and (plan := next(tactics.deployments(state, unit), None)):
            state = plan.actions[0].resolve(state, Umpire(Random(0)))
    return state


def _with_a_force(rules: AnyRules, state: AnyState, side: str) -> AnyState:
    """A ready fleet, or in a game that has none, a few of its first kind of unit."""
    if rules.turns and (plan := pick_a_force(rules, state, side)):
        action = plan.actions[0]
    else:
        template = dict(next(iter(rules.templates(state).values())))
        names = (f"{side.title()} {number}" for number in range(1, _UNITS_A_SIDE + 1))
        action = AddUnits(side=side, units=tuple({**template, "name": name} for name in names))
    joined: AnyState = action.resolve(state, Umpire(Random(0)))
    return joined


def _with_new_tags(rules: AnyRules, state: AnyState, size_mm: float) -> AnyState:
    """One tag in the middle of each model. Its height is unknown until the camera sees it."""
    used = {tag.id for unit in state.units for tag in unit.tags}
    spare_ids = (tag_id for tag_id in STAND_IDS if tag_id not in used)

    def tagged(unit: Unit) -> Unit:
        presence = rules.presence(state, unit)
        if unit.tags:
            return unit.but(tags=(TagMount(id=unit.tags[0].id, size_mm=max(size_mm, unit.tags[0].size_mm)),))
        if presence.on_map and not presence.is_ordnance and (tag_id := next(spare_ids, None)):
            return unit.but(tags=(TagMount(id=tag_id, size_mm=size_mm),))
        return unit

    return state.but(units=tuple(map(tagged, state.units)))
