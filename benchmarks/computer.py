"""How well and how fast the computer plays each game.

    python benchmarks/computer.py [RULES_ID...] [--games 100] [--only random easy demo] [--scenario demo]

Against `random` and `easy`, both sides get a copy of one side's force, turned half round the middle of
the two forces, and `hard` changes sides every game. `demo` is the scenario as it ships, hard against hard.
"""

import argparse
import time
from collections import defaultdict
from statistics import mean, median, quantiles
from typing import Any

import shapely

from tablecam.computer.levels import LevelName
from tablecam.computer.simulation import Tally, play_out, share_interval
from tablecam.games import rules_for, rules_ids
from tablecam.play.gamefile import ready_game
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState

USUAL_UNITS = 6


def mirrored(state: AnyState, side: str) -> AnyState:
    """The first two sides, each with the force that `side` has."""
    other = next(other for other in state.all_sides if other != side)
    force, neutrals = state.units_of(side), state.units_of("")
    placed = [unit.position for unit in (*force, *state.units_of(other)) if unit.at]
    twin_id = {unit.id: f"{unit.id} twin" for unit in force}
    twins = []
    for unit in force:
        document: dict[str, Any] = {
            key: twin_id.get(value, value) if isinstance(value, str) else value
            for key, value in state.unit_document(unit).items()
        }
        document |= {
            "name": f"{unit.name} twin",
            "side": other,
            "tags": [],
            "heading": (unit.heading + 180) % 360,
        }
        if unit.at:
            document["at"] = [
                min(axis) + max(axis) - at
                for axis, at in zip(zip(*placed, strict=True), unit.at, strict=True)
            ]
        if document.get("course") is not None:
            document["course"] = (document["course"] + 180) % 360
        twins.append(document)
    units = [*(state.unit_document(unit) for unit in (*force, *neutrals)), *twins]
    return type(state).parse({**state.document(), "sides": state.all_sides[:2], "units": units})


class Measurements:
    def __init__(self) -> None:
        self.tally = Tally()
        self.hard_wins = 0
        self.turn_cpu_s: list[float] = []
        """Each of hard's turns, scaled to a force of the usual size."""
        self.unit_turns = self.off_the_table = 0

    def play(self, rules: AnyRules, start: AnyState, levels: dict[str, LevelName], seed: str) -> None:
        hard = [side for side in start.all_sides if side not in levels]
        table = shapely.Polygon(start.table_corners)
        cpu_s: defaultdict[tuple[str, int], float] = defaultdict(float)
        before, clock_s = start, time.process_time()
        for played in play_out(rules, start, levels, seed):
            if played.side in hard:
                cpu_s[played.side, before.turn.round] += time.process_time() - clock_s
                if played.action.type_name() == "end-turn":
                    self._count_strays(rules, played.state, played.side, table)
            before, clock_s = played.state, time.process_time()
        self.turn_cpu_s += [
            s * USUAL_UNITS / max(1, len(start.units_of(side))) for (side, _), s in cpu_s.items()
        ]
        self.tally.count(before)
        self.hard_wins += bool(set(hard) & set(before.winning_sides))

    def _count_strays(self, rules: AnyRules, state: AnyState, side: str, table: shapely.Polygon) -> None:
        for unit in state.units_of(side):
            presence = rules.presence(state, unit)
            if unit.at and presence.status != "out" and not presence.is_ordnance:
                self.unit_turns += 1
                self.off_the_table += not shapely.intersects_xy(table, *unit.at)

    def share(self, wins: int) -> str:
        lowest, highest = share_interval(wins, self.tally.games)
        return f"{wins / self.tally.games:.0%} ({lowest:.0%} to {highest:.0%})"

    def __str__(self) -> str:
        tally = self.tally
        return (
            f"{tally.draws} drawn, {tally.unfinished} unfinished; rounds: median {median(tally.rounds):g}, "
            f"mean {mean(tally.rounds):.1f}; a turn of {USUAL_UNITS} units, p95 "
            f"{quantiles(self.turn_cpu_s, n=20)[-1]:.2f} s of CPU; "
            f"off the table {self.off_the_table / max(1, self.unit_turns):.1%}"
        )


def against(rules: AnyRules, scenario: AnyState, level: LevelName, games: int) -> str:
    sides, measured = scenario.all_sides[:2], Measurements()
    starts = [mirrored(scenario, side) for side in sides]
    for number in range(games):
        measured.play(rules, starts[number // 2 % 2], {sides[number % 2]: level}, f"{level} {number}")
    return f"hard beats {level} {measured.share(measured.hard_wins)}; {measured}"


def as_it_ships(rules: AnyRules, scenario: AnyState, games: int) -> str:
    measured = Measurements()
    for number in range(games):
        measured.play(rules, scenario, {}, f"demo {number}")
    shares = ", ".join(f"{side} {measured.share(measured.tally.wins[side])}" for side in scenario.all_sides)
    return f"hard against hard: {shares}; {measured}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=[id for id in rules_ids() if rules_for(id).tactics_type])
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument(
        "--only", nargs="+", default=["random", "easy", "demo"], choices=["random", "easy", "demo"]
    )
    parser.add_argument("--scenario", default="demo")
    arguments = parser.parse_args()
    for rules in map(rules_for, arguments.rules):
        scenario = ready_game(rules, "scenarios", arguments.scenario)
        for match in arguments.only:
            if match == "demo":
                print(f"{rules.id}: {as_it_ships(rules, scenario, arguments.games)}", flush=True)
            else:
                print(f"{rules.id}: {against(rules, scenario, match, arguments.games)}", flush=True)


if __name__ == "__main__":
    main()
