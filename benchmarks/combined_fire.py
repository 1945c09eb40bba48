"""How long Starship Combat takes to give the odds for 60 combined gunners.

Run with `python benchmarks/combined_fire.py`. Each timing is the page's whole answer for the battery
(combined, the best split of the bonus, and singly), with the caches of dice emptied first.
"""

import statistics
import sys
import time
from itertools import product

from tablecam.games.starship_combat import RULES
from tablecam.games.starship_combat.combat.shot import ways_to_fire
from tablecam.games.starship_combat.state import Battle
from tablecam.rules import dice

GUNNERS = 60
RUNS = 40
TARGET_MS = 100
SCALES = (("capital", "capital"), ("capital", "starfighter"), ("starfighter", "capital"))


def duel(attacker_scale: str, target_scale: str, wild_die: bool) -> Battle:
    battery = {"count": GUNNERS, "fire_control": "4D", "damage": "10D+2", "range": [15, 36, 75]}
    attacker = {"name": "A", "side": "red", "scale": attacker_scale, "at": [0, 0], "weapons": [battery]}
    target = {"name": "T", "side": "blue", "scale": target_scale, "at": [90, 5]}
    units = [{**attacker, "length": 80, "width": 45}, target]
    turn = {"round": 1, "phase": "battle", "side": "red"}
    return Battle.parse({"rules": RULES.id, "wild_die": wild_die, "turn": turn, "units": units})


def cold_answer_ms(state: Battle) -> float:
    dice.pool.cache_clear()
    ways_to_fire.cache_clear()
    dice.open_ended.cache_clear()
    start = time.perf_counter()
    shots = RULES.shots(state, state.unit("A"), state.unit("T"))
    elapsed_ms = (time.perf_counter() - start) * 1000
    assert all(odds.verdict.allows and odds.histogram for odds in shots)
    return elapsed_ms


def main() -> int:
    print(f"{'attacker':<13}{'target':<13}{'wild die':<10}{'median ms':>10}{'worst ms':>10}")
    worst_ms = 0.0
    for (attacker, target), wild_die in product(SCALES, (False, True)):
        times_ms = [cold_answer_ms(duel(attacker, target, wild_die)) for _ in range(RUNS)]
        worst_ms = max(worst_ms, *times_ms)
        case = f"{attacker:<13}{target:<13}{'on' if wild_die else 'off':<10}"
        print(f"{case}{statistics.median(times_ms):>10.1f}{max(times_ms):>10.1f}")
    print(f"Worst {worst_ms:.1f} ms against a target of {TARGET_MS} ms.")
    return int(worst_ms > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
