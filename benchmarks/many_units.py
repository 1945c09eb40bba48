"""Whether each game's cost grows no faster than its number of units.

Run with `python benchmarks/many_units.py [RULES_ID ...]`. Each ready scenario is scattered over its table,
once as it is and once with ten copies of every unit. Each timing is a whole answer for the side whose turn
it is, encoded as JSON, from a freshly parsed state. The figures are ratios of CPU time within one run.
"""

import gc
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from random import Random
from typing import Any

from tablecam.games import rules_for, rules_ids
from tablecam.geometry.plane import Pose, advance
from tablecam.play import taps
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.play.match import Snapshot
from tablecam.play.view import game_view
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import MAX_UNITS, AnyState
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import Selection, Viewer
from tablecam.server.encoding import encode

COPIES = 10
MOST_COST_RATIO = 15
SCATTERINGS = 3
UNITS_TAPPED = 3
STEP = 3  # In game distances: a short move in every game.

Answer = Callable[[AnyState], object]


def scattered(state: AnyState, copies: int, random: Random) -> dict[str, Any]:
    """`state` as a document, with each unit there `copies` times, anywhere on the table."""
    xs, ys = zip(*state.table_corners, strict=True)
    document = state.document()
    units = []
    for copy in range(copies):
        new_names = {name: f"{name} #{copy}" for unit in state.units for name in (unit.id, unit.name)}
        for original in document["units"]:
            unit = renamed(original, new_names if copy else {}) | {"tags": [], "stand": None}
            if unit["at"] is not None:
                unit["at"] = [random.uniform(min(xs), max(xs)), random.uniform(min(ys), max(ys))]
            units.append(unit)
    return document | {"units": units}


def renamed(value: Any, new_names: dict[str, str]) -> Any:
    """A copy's passengers and leaders are copies too."""
    if isinstance(value, dict):
        return {key: renamed(item, new_names) for key, item in value.items()}
    if isinstance(value, list):
        return [renamed(item, new_names) for item in value]
    return new_names.get(value, value) if isinstance(value, str) else value


def answers(rules: AnyRules, state: AnyState) -> list[tuple[str, Answer]]:
    """The view, and three kinds of tap on the first few units of the side to play."""
    placed = [unit for unit in state.units if unit.at is not None and unit.side]
    side = state.turn.side if any(unit.side == state.turn.side for unit in placed) else placed[0].side
    viewer = Viewer(frozenset([side]))
    own = [unit for unit in placed if unit.side == side][:UNITS_TAPPED]
    target = next((unit for unit in placed if unit.side != side), None)

    def tap(selection: Selection) -> Answer:
        return lambda fresh: taps.inspect(rules, fresh, viewer, selection)

    def move(unit_id: str) -> Answer:
        unit = state.unit(unit_id)
        placement = Placement(Pose(advance(unit.position, unit.heading, STEP), unit.heading))
        return lambda fresh: taps.weigh_move(rules, fresh, unit_id, placement)

    found: list[tuple[str, Answer]] = [
        ("view", lambda fresh: game_view(Snapshot("", rules, fresh, 0), viewer))
    ]
    for unit in own:
        found += [("unit", tap(Selection(unit.id))), ("move", move(unit.id))]
        if target:
            found.append(("target", tap(Selection(unit.id, target.id))))
    return found


def mean_costs_ms(rules: AnyRules, usual: AnyState, copies: int) -> dict[str, float]:
    times_ms = defaultdict(list)
    for seed in range(SCATTERINGS):
        document = scattered(usual, copies, Random(seed))
        for label, answer in answers(rules, rules.state_type.parse(document)):
            fresh = rules.state_type.parse(document)
            gc.disable()  # A collection would charge this answer for the parsing.
            started_s = time.process_time()
            encode(answer(fresh))
            times_ms[label].append(1000 * (time.process_time() - started_s))
            gc.enable()
    return {label: statistics.mean(times) for label, times in times_ms.items()}


def main(wanted_ids: list[str]) -> int:
    worst_ratio = 0.0
    print("Each cell: usual ms > tenfold ms (ratio)")
    for rules in map(rules_for, wanted_ids or rules_ids()):
        for name in ready_files(rules, "scenarios"):
            usual = ready_game(rules, "scenarios", name)
            is_deployed = any(unit.at is not None and unit.side for unit in usual.units)
            if not is_deployed or COPIES * len(usual.units) > MAX_UNITS:
                continue
            # Imports and tables of odds are paid for once, on a scattering that is not timed.
            warm_up = rules.state_type.parse(scattered(usual, 1, Random(SCATTERINGS)))
            for _, answer in answers(rules, warm_up):
                answer(warm_up)
            few_ms, many_ms = mean_costs_ms(rules, usual, 1), mean_costs_ms(rules, usual, COPIES)
            ratios = {label: many_ms[label] / few_ms[label] for label in few_ms}
            cells = [
                f"{label} {few_ms[label]:.1f} > {many_ms[label]:.0f} ({ratios[label]:.1f})"
                for label in ratios
            ]
            print(f"{rules.id}/{name}, {len(usual.units)} units:  {'   '.join(cells)}", flush=True)
            worst_ratio = max(worst_ratio, *ratios.values())
    print(f"The highest ratio is {worst_ratio:.1f}, against a limit of {MOST_COST_RATIO}.")
    return int(worst_ratio > MOST_COST_RATIO)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
