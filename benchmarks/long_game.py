"""Memory over a three-hour game, and the time to reopen it. Run: python benchmarks/long_game.py

Simulated frames, ten for each second of play, go through the tracker and into a page's stream as fast as
they will. One stand changes place every minute, and 5,000 actions are spread over the game.
"""

import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil

from tablecam.demo import SimulatedTable
from tablecam.play.requests import Request
from tablecam.rules.turns import Turns
from tablecam.rules.views import HOST
from tablecam.server.access import Visitor
from tablecam.server.stream_cache import StreamCache
from tablecam.server.table_server import TableServer
from tablecam.vision.arrays import Picture
from tablecam.vision.live.builder import TableViewBuilder
from tablecam.vision.sources import Frame

FRAMES_PER_S = 10
FRAMES = 3 * 3600 * FRAMES_PER_S
FRAMES_PER_MOVE = 60 * FRAMES_PER_S
ACTIONS = 5000
REPORTS = 6


def pictures_of(table: SimulatedTable) -> list[Picture]:
    first, *others = table.stands
    pictures = []
    for shift_mm in (0, 60, 120):
        table.set_stands([replace(first, at_mm=(first.at_mm[0] + shift_mm, first.at_mm[1])), *others])
        pictures.append(table.render().copy())
    return pictures


def act(server: TableServer) -> None:
    """Whole turns pass, drifts and all, between corrections that keep the ships on the table."""
    now = server.match.now
    unit = now.state.units[now.revision % len(now.state.units)]
    place = {"type": "place", "unit": unit.id, "at": [20 + now.revision % 80, 10 + now.revision % 57]}
    action = {"type": "end-turn", "side": now.state.turn.side} if now.revision % 8 == 0 else place
    server.submit(Request(revision=now.revision, request_id=str(now.revision), action=action), HOST, "Host")


def play(server: TableServer, table: SimulatedTable) -> list[float]:
    """The process's memory in MB at even steps through the game."""
    pictures, builder, stream_cache = pictures_of(table), TableViewBuilder(), StreamCache(server)
    builder.set_table(table.table)
    builder.set_cameras(["Camera"])
    memory_mb = []
    for number in range(1, FRAMES + 1):
        time_s = number / FRAMES_PER_S
        builder.see("Camera", Frame(pictures[number // FRAMES_PER_MOVE % len(pictures)], time_s))
        builder.refresh_picture(time_s)
        server.tracking.table_view = builder.table_view()
        if server.match.now.revision < number * ACTIONS // FRAMES:
            act(server)
        stream_cache.for_page(Visitor(is_host=True, seat_id=None, join_fingerprint=""))
        if number % (FRAMES // REPORTS) == 0:
            memory_mb.append(psutil.Process().memory_info().rss / 1e6)
    return memory_mb


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(TableServer(Path(folder), demo=True)) as server:
        assert server.demo_table
        assert server.demo_table.table
        Turns.most_quiet_rounds = ACTIONS  # Or ten rounds with no harm would end the battle.
        server.tracking.close()
        memory_mb = play(server, server.demo_table.table)
        print(f"MB each half hour: {' '.join(f'{mb:.0f}' for mb in memory_mb)}")
        print(f"last over first: {memory_mb[-1] / memory_mb[0]:.2f}")
        started_s = time.perf_counter()
        game = server.saved_games.open(server.match.now.game_id)
        print(f"reopened {game.now.revision} actions in {time.perf_counter() - started_s:.2f} s")
        print(f"the save takes {game.store.path.stat().st_size / 1e6:.1f} MB")
        game.store.close()


if __name__ == "__main__":
    main()
