"""Refusing what comes too often."""

import threading
import time
from collections import deque

from tablecam.errors import TooOftenError


class RateLimit:
    """At most `count` uses in any `per_s` seconds."""

    def __init__(self, count: int, per_s: float, refusal: str) -> None:
        self._uses_s: deque[float] = deque(maxlen=count)
        self._per_s, self._refusal = per_s, refusal
        self._lock = threading.Lock()

    def use(self, *, counts: bool = True) -> None:
        """Raises `TooOftenError` past the limit, even for a use that would not count towards it."""
        with self._lock:
            now_s = time.monotonic()
            if len(self._uses_s) == self._uses_s.maxlen and now_s - self._uses_s[0] < self._per_s:
                raise TooOftenError(self._refusal)
            if counts:
                self._uses_s.append(now_s)
