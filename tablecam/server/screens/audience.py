"""How many screens are on, and what the acting player has put on them."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from tablecam.play.match import Snapshot
from tablecam.play.preview import Weighing, is_acting
from tablecam.server.rate_limit import RateLimit
from tablecam.server.streams import FullError

MAX_SCREENS = 8
MAX_WRONG_CODES_A_MINUTE = 10
MAX_WEIGHINGS_A_SECOND = 20
MAX_DEMO_STEPS_IN_10_S = 10
_WEIGHING_LASTS_S = 120  # A phone that locks never says that its player has stopped looking.


@dataclass(frozen=True)
class _Shown:
    weighing: Weighing
    seat_id: str | None
    game_id: str
    revision: int
    until_s: float


class Audience:
    def __init__(self, announce: Callable[[], None]) -> None:
        self.screens = 0
        self.wrong_codes = RateLimit(
            MAX_WRONG_CODES_A_MINUTE, 60, "Too many wrong addresses were tried. Wait a minute."
        )
        self.weighings = RateLimit(
            MAX_WEIGHINGS_A_SECOND, 1, f"The screens take {MAX_WEIGHINGS_A_SECOND} changes a second."
        )
        self.demo_steps = RateLimit(MAX_DEMO_STEPS_IN_10_S, 10, "Give the simulated projector a moment.")
        self._announce = announce
        self._lock = threading.Lock()
        self._shown: _Shown | None = None

    def check_room(self) -> None:
        if self.screens >= MAX_SCREENS:
            raise FullError(f"This table has {MAX_SCREENS} screens already. Close one of them.")

    def add_screen(self) -> None:
        with self._lock:
            self.check_room()
            self.screens += 1
        self._announce()

    def remove_screen(self) -> None:
        with self._lock:
            self.screens -= 1
        self._announce()

    def show(self, weighing: Weighing, seat_id: str | None, now: Snapshot) -> None:
        until_s = time.monotonic() + _WEIGHING_LASTS_S
        self._shown = _Shown(weighing, seat_id, now.game_id, now.revision, until_s)
        self._announce()

    def withdraw(self, seat_id: str | None) -> None:
        """Take down what this seat has put up, and leave anyone else's."""
        if (shown := self._shown) and shown.seat_id == seat_id:
            self._shown = None
            self._announce()

    def weighing(self, now: Snapshot) -> Weighing | None:
        shown = self._shown
        if shown is None or shown.game_id != now.game_id or time.monotonic() > shown.until_s:
            return None
        unit = now.state.find(shown.weighing.unit)
        if unit is None or not is_acting(now.rules, now.state, unit):
            return None
        # The action since may have been that very move, which would now be judged as a second one.
        return shown.weighing if shown.revision == now.revision else replace(shown.weighing, move=None)
