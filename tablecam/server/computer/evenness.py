"""Are these forces even? The computer plays them out in another process, so that phones stay prompt."""

import multiprocessing
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from tablecam.computer.player import tactics_of
from tablecam.computer.simulation import Tally, send_results, share_interval
from tablecam.errors import InputError
from tablecam.play.match import Snapshot

GAMES = 40
"""Enough to tell 65 against 35 from an even match, 19 times in 20."""
MOST_SECONDS = 120


@dataclass(frozen=True)
class SideShare:
    side: str
    share: float
    lowest: float
    highest: float


@dataclass(frozen=True)
class EvennessView:
    game_id: str
    revision: int
    """The one whose forces were played."""
    games: int = 0
    most_games: int = GAMES
    is_running: bool = True
    shares: tuple[SideShare, ...] = ()
    favourite: str = ""
    """The side that is ahead by more than chance explains."""
    problem: str = ""


class Evenness:
    def __init__(self, announce: Callable[[], None]) -> None:
        self._announce = announce
        self._starting = threading.Lock()
        self._process: BaseProcess | None = None
        self.view: EvennessView | None = None

    def start(self, now: Snapshot) -> None:
        tactics_of(now.rules)
        sides = [side for side in now.state.all_sides if now.state.units_of(side)]
        if len(sides) < 2:
            raise InputError("Give two sides a force each first.")
        if now.state.result or not (now.rules.turns and now.rules.turns.is_contest(now.state)):
            raise InputError("Only a battle that someone can still win can be weighed.")
        with self._starting:
            if self.view and self.view.is_running:
                raise InputError("The computer is still weighing the forces. Wait for its answer.")
            context = multiprocessing.get_context("spawn")
            results, sender = context.Pipe(duplex=False)
            arguments = (now.state.document(), secrets.token_hex(4), GAMES, sender)
            process = self._process = context.Process(target=send_results, args=arguments, daemon=True)
            process.start()
            sender.close()
            view = self.view = EvennessView(now.game_id, now.revision)
        threading.Thread(target=self._collect, args=(view, sides, process, results), daemon=True).start()
        self._announce()

    def close(self) -> None:
        if self._process:
            self._process.terminate()

    def _collect(
        self, view: EvennessView, sides: list[str], process: BaseProcess, results: Connection
    ) -> None:
        ends_s = time.monotonic() + MOST_SECONDS
        with results, suppress(EOFError, OSError):
            while results.poll(max(0.0, ends_s - time.monotonic())):
                result: Tally | str = results.recv()
                view = (
                    replace(view, problem=result) if isinstance(result, str) else _with(view, sides, result)
                )
                self.view = view
                self._announce()
        process.terminate()
        process.join()
        problem = view.problem or ("" if view.games else "The computer could not finish a game in time.")
        self.view = replace(view, is_running=False, problem=problem)
        self._announce()


def _with(view: EvennessView, sides: list[str], tally: Tally) -> EvennessView:
    shares = tuple(
        SideShare(side, tally.wins[side] / tally.games, *share_interval(tally.wins[side], tally.games))
        for side in sides
    )
    leader, decided = max(sides, key=lambda side: tally.wins[side]), sum(tally.wins.values())
    is_ahead = decided > 0 and share_interval(tally.wins[leader], decided)[0] > 1 / len(sides)
    return replace(view, games=tally.games, shares=shares, favourite=leader if is_ahead else "")
