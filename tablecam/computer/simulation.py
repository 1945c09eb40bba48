"""Games that the computer plays against itself, with no server and no camera."""

import math
import signal
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from random import Random
from typing import Any

from tablecam.computer.levels import LevelName
from tablecam.computer.player import AS_MEASURED, Player, StuckError
from tablecam.errors import InputError, TablecamError
from tablecam.play.gamefile import parse_game
from tablecam.rules.action import AnyAction
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState
from tablecam.rules.umpire import Umpire

MOST_ROUNDS = 200
"""Only a game with no ending of its own, such as a campaign, gets this far."""
_Z_95 = 1.96


@dataclass(frozen=True)
class Played:
    """One action, and the game after it."""

    side: str
    action: AnyAction
    umpire: Umpire
    state: AnyState


def play_out(
    rules: AnyRules, start: AnyState, levels: Mapping[str, LevelName], seed: str
) -> Iterator[Played]:
    """Every action of one game. A side that `levels` does not name plays hard."""
    if len(start.all_sides) < 2:
        raise InputError("That file has fewer than two sides. Give its units a `side`, or list `sides`.")
    players = [
        Player(rules, side, levels.get(side, "hard"), Random(f"{seed} {side}")) for side in start.all_sides
    ]
    assert rules.turns
    dice, state = Random(seed), start
    while not state.result and state.turn.round <= start.turn.round + MOST_ROUNDS:
        side, action = _next_action(rules, state, players)
        # The file's own forces are played as they are, even over budget.
        umpire = Umpire(dice, tape=AS_MEASURED, overrule=isinstance(action, rules.turns.StartBattle))
        state = rules.play(state, action, umpire)
        yield Played(side, action, umpire, state)


def _next_action(rules: AnyRules, state: AnyState, players: list[Player]) -> tuple[str, AnyAction]:
    assert rules.turns
    to_act = rules.turns.sides_to_act(state)
    # Where all sides act at once, they take it in turns to be the quickest. A reaction comes before either.
    first = state.turn.round % len(players)
    for player in sorted([*players[first:], *players[:first]], key=lambda player: player.side in to_act):
        if step := player.next_step(state):
            return player.side, step.action
    if rules.turns.has_begun(state):
        raise StuckError(f"No side can act in round {state.turn.round}.")
    return "", rules.turns.StartBattle()


@dataclass
class Tally:
    wins: Counter[str] = field(default_factory=Counter)
    draws: int = 0
    unfinished: int = 0
    rounds: list[int] = field(default_factory=list)
    """How long each game took."""

    def count(self, end: AnyState) -> None:
        self.rounds.append(end.turn.round)
        self.wins.update(end.winning_sides)
        self.unfinished += not end.result
        self.draws += bool(end.result) and not end.winning_sides

    @property
    def games(self) -> int:
        return len(self.rounds)


def send_results(document: dict[str, Any], seed: str, games: int, results: Connection) -> None:
    """Run in a process of its own: send the tally after each game, or the words for what went wrong."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this.
    tally = Tally()
    try:
        rules, start = parse_game(document, "The game")
        for number in range(games):
            *_, last = play_out(rules, start, {}, f"{seed} {number}")
            tally.count(last.state)
            results.send(tally)
    except TablecamError as error:
        results.send(str(error))


def share_interval(count: int, games: int) -> tuple[float, float]:
    """Where the true share lies 19 times in 20. Wilson's interval, which holds near 0 and 1 too."""
    share, pull = count / games, _Z_95**2 / games
    middle = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, middle - margin), min(1.0, middle + margin)
