"""How long Deep Space takes to answer a tap, with 40 ships on the table.

Run with `python benchmarks/taps.py`. Each timing is the server's whole answer, encoded as JSON, from a
freshly parsed state and with the dice cache emptied. It is CPU time, so other programs do not count.
"""

import math
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random

from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import RULES
from tablecam.geometry.plane import Pose, advance
from tablecam.play import taps
from tablecam.rules import dice
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST, Selection
from tablecam.server.encoding import encode

SHIPS = 40
BATTLES = 10
TARGET_MS = 30
FIELD = (144, 96)
SIZES = {
    "fighter": (5, 3),
    "corvette": (10, 4),
    "destroyer": (17, 6),
    "cruiser": (23, 8),
    "battleship": (32, 10),
}
KINDS = ("fighter",) * 4 + ("corvette",) * 3 + ("destroyer", "cruiser", "battleship")
FIGHTER_WEAPONS = [{"kind": "laser", "count": 2}, {"kind": "rocket", "count": 5}]
HEAVY_WEAPONS = [
    {"kind": "laser", "count": 4},
    {"kind": "particle-beam", "count": 2},
    {"kind": "railgun", "mount": "fixed", "count": 2},
    {"kind": "chaingun", "count": 2},
    {"kind": "anti-capital-missile", "count": 2},
    {"kind": "anti-capital-torpedo", "count": 2},
]

Tap = Callable[[Battle], object]


def crowded_battle(random: Random) -> Battle:
    """Two fleets in squadrons, mixed up on a 12 x 8 ft field with some debris."""
    units = []
    for number in range(SHIPS):
        kind = KINDS[number // 2 % len(KINDS)]
        units.append(
            {
                "name": f"Ship {number}",
                "side": ("red", "blue")[number % 2],
                "kind": kind,
                "at": [random.uniform(0, side) for side in FIELD],
                "heading": random.uniform(0, 360),
                "course": random.uniform(0, 360),
                "speed": random.choice([0, 2, 4, 6, 8, 10, 12, 16, 24, 40]),
                "length": SIZES[kind][0],
                "width": SIZES[kind][1],
                "weapons": FIGHTER_WEAPONS if kind == "fighter" else HEAVY_WEAPONS,
                "equipment": ["sensors", "ecm", "comms"],
                "squadron": f"Squadron {number // 6}",
            }
        )
    centres = [(random.uniform(0, FIELD[0]), random.uniform(0, FIELD[1])) for _ in range(4)]
    terrain = [
        {"id": f"Debris {number}", "kind": "debris", "outline": [advance(at, 30 * i, 5) for i in range(12)]}
        for number, at in enumerate(centres)
    ]
    turn = {"round": 2, "phase": "battle", "side": "red"}
    return Battle.parse({"rules": RULES.id, "turn": turn, "units": units, "terrain": terrain})


def taps_on(state: Battle, random: Random) -> list[tuple[str, Tap]]:
    found: list[tuple[str, Tap]] = []
    for ship in state.units_of("red"):
        target = random.choice(state.units_of("blue"))
        spot = advance(ship.position, ship.course + random.gauss(0, 40), ship.speed + random.uniform(0, 8))
        placement = Placement(Pose(spot, random.uniform(0, 360)))
        found += [
            ("a ship: card, arcs, legal region", partial(inspect, selection=Selection(ship.id))),
            (
                "a target: sight, every weapon's odds",
                partial(inspect, selection=Selection(ship.id, target.id)),
            ),
            ("a move, with best shots both ways", partial(weigh, ship_id=ship.id, placement=placement)),
        ]
    return found


def inspect(state: Battle, selection: Selection) -> object:
    return taps.inspect(RULES, state, HOST, selection)


def weigh(state: Battle, ship_id: str, placement: Placement) -> object:
    return taps.weigh_move(RULES, state, ship_id, placement)


def cold_ms(state: Battle, tap: Tap) -> float:
    fresh = Battle.parse(state.document())
    dice.pool.cache_clear()
    start = time.process_time()
    encode(tap(fresh))
    return (time.process_time() - start) * 1000


def main() -> int:
    random = Random(1)
    times_ms: dict[str, list[float]] = {}
    for _ in range(BATTLES):
        state = crowded_battle(random)
        for label, tap in taps_on(state, random):
            times_ms.setdefault(label, []).append(cold_ms(state, tap))
    print(f"{'tap':<40}{'taps':>6}{'median ms':>11}{'p95 ms':>9}{'worst ms':>10}")
    p95_ms = {label: sorted(ms)[math.ceil(0.95 * len(ms)) - 1] for label, ms in times_ms.items()}
    for label, ms in times_ms.items():
        print(f"{label:<40}{len(ms):>6}{statistics.median(ms):>11.1f}{p95_ms[label]:>9.1f}{max(ms):>10.1f}")
    print(f"The highest p95 is {max(p95_ms.values()):.1f} ms, against a target of {TARGET_MS} ms.")
    return int(max(p95_ms.values()) > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
