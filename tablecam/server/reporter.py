"""Making reports in a process of their own, one at a time, so that the game never waits for one."""

import multiprocessing
import threading
from collections.abc import Hashable
from contextlib import suppress
from multiprocessing.process import BaseProcess

from tablecam.errors import InputError, TablecamError
from tablecam.play.match import Match
from tablecam.play.saved_games import SavedGames
from tablecam.report.forms import Form, send_report
from tablecam.server.streams import FullError

MOST_ASKING = 6
"""When a battle ends, every player may ask at once. One report is made, and they share it."""
MOST_SECONDS = 120.0


class Reporter:
    def __init__(self, saved_games: SavedGames) -> None:
        self._saved_games = saved_games
        self._places_in_line = threading.BoundedSemaphore(MOST_ASKING)
        self._making = threading.Lock()
        self._process: BaseProcess | None = None
        self._is_closed = False
        self._made: dict[Form, tuple[Hashable, bytes]] = {}
        """The latest of each form, with what it was made from."""

    def report(self, match: Match, form: Form) -> bytes:
        if not self._places_in_line.acquire(blocking=False):
            raise FullError("Other reports are being made. Ask again in a moment.")
        try:
            # Taken before the wait, so that those who asked together share a report while play goes on.
            pictures = tuple((picture.id, picture.facts.caption) for picture in match.album.pictures())
            subject = (match.now.game_id, match.now.revision, pictures)
            if not self._making.acquire(timeout=MOST_SECONDS):
                raise FullError("Other reports are being made. Ask again in a moment.")
            try:
                if form not in self._made or self._made[form][0] != subject:
                    self._made[form] = subject, self._make(self._saved_games.export(match.now.game_id), form)
                return self._made[form][1]
            finally:
                self._making.release()
        finally:
            self._places_in_line.release()

    def close(self) -> None:
        self._is_closed = True
        if self._process:
            self._process.terminate()

    def _make(self, export_file: bytes, form: Form) -> bytes:
        if self._is_closed:
            raise FullError("tablecam is stopping.")
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe()
        process = context.Process(target=send_report, args=(form, far_end), daemon=True)
        process.start()
        self._process = process
        far_end.close()
        try:
            with pipe, suppress(EOFError, OSError):
                pipe.send_bytes(export_file)
                if not pipe.poll(MOST_SECONDS):
                    raise InputError(
                        f"This game's report takes more than {MOST_SECONDS:.0f} seconds. "
                        "The host can export the game and run `tablecam report` on the file."
                    )
                answer: bytes | str = pipe.recv()
                if isinstance(answer, str):
                    raise InputError(answer)
                return answer
        finally:
            process.terminate()
            process.join()
        raise TablecamError("The report could not be made. The game is safe; the terminal has the details.")
