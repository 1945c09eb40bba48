"""How quickly Territory answers the page with four sides and 48 units. Run: python benchmarks/territory.py"""

import statistics
import time
from collections.abc import Callable, Iterable
from functools import partial

from tablecam.games.territory import RULES
from tablecam.geometry.plane import Pose, advance
from tablecam.play.gamefile import ready_game
from tablecam.play.taps import inspect, weigh_move
from tablecam.play.view import board_view
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST, Selection


def report(label: str, calls: Iterable[Callable[[], object]]) -> None:
    times_ms = []
    for call in calls:
        started_s = time.process_time()
        call()
        times_ms.append(1000 * (time.process_time() - started_s))
    p95_ms = statistics.quantiles(times_ms, n=20)[-1]
    print(f"{label:24} median {statistics.median(times_ms):5.1f} ms   p95 {p95_ms:5.1f} ms")


def main() -> None:
    state = ready_game(RULES, "scenarios", "four-corners")
    tap = partial(inspect, RULES, state, HOST)
    steps = {unit.id: Placement(Pose(advance(unit.position, unit.heading, 15), 0)) for unit in state.units}
    pairs = [(unit.id, other.id) for unit in state.units[:12] for other in state.units[12:]]
    report("The whole map", (partial(board_view, RULES, state, HOST) for _ in range(40)))
    report("A tap on a unit", (partial(tap, Selection(unit.id)) for unit in state.units))
    report("A tap on a target", (partial(tap, Selection(*pair)) for pair in pairs))
    report("A move and its threats", (partial(weigh_move, RULES, state, *step) for step in steps.items()))


if __name__ == "__main__":
    main()
