"""How promptly actions are answered while 30 phones stream, on loopback. Run: python benchmarks/serving.py

The real program runs the demo in its own process, with a stand on the move throughout, so that the tracker is
busy and every stream carries ten updates a second. Each action changes a ship and is synced to the disk.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

PHONES = 30
ACTIONS = 300
PAUSE_S = 0.05


class Host:
    def __init__(self, host_url: str) -> None:
        url = urlsplit(host_url)
        self._port, self._query = url.port, url.query
        self._connection = HTTPConnection("127.0.0.1", self._port)

    def post(self, path: str, body: object) -> None:
        self._connection.request("POST", f"{path}?{self._query}", json.dumps(body))
        answer = self._connection.getresponse()
        if (content := answer.read()) and answer.status != 200:
            raise RuntimeError(content)

    def stream(self, updates: list[int]) -> None:
        """Read the page's stream until the program ends, counting its updates."""
        with suppress(OSError, HTTPException):
            self._connection.request("GET", f"/ui/events?{self._query}")
            for line in self._connection.getresponse():
                if line.startswith((b"event: game", b"event: table")):
                    updates.append(1)


def action_times_ms(host: Host, first_revision: int) -> list[float]:
    times_ms = []
    for revision in range(first_revision, first_revision + ACTIONS):
        host.post("/ui/demo/move", {"unit": "Dart", "at": [30 + revision % 20, 14], "heading": 15})
        edit = {"type": "edit-unit", "unit": "Vega", "changes": {"speed": revision % 20}}
        started_s = time.perf_counter()
        host.post("/api/actions", {"revision": revision, "request_id": str(revision), **edit})
        times_ms.append(1000 * (time.perf_counter() - started_s))
        time.sleep(PAUSE_S)
    return times_ms


def report(label: str, times_ms: list[float]) -> float:
    p95_ms = statistics.quantiles(times_ms, n=20)[-1]
    print(f"{label}: median {statistics.median(times_ms):.1f} ms, p95 {p95_ms:.1f} ms")
    return p95_ms


def measure(host_url: str) -> None:
    alone_ms = report("no streams", action_times_ms(Host(host_url), 0))
    updates: list[int] = []
    for _ in range(PHONES):
        threading.Thread(target=Host(host_url).stream, args=(updates,), daemon=True).start()
    crowded_ms = report(f"{PHONES} streams", action_times_ms(Host(host_url), ACTIONS))
    print(f"p95 ratio {crowded_ms / alone_ms:.1f}; each phone got {len(updates) // PHONES} updates")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--host", "127.0.0.1", "--port", "0", "--no-browser", "--data", folder]
        command = [sys.executable, "-X", "utf8", "-m", "tablecam", "demo", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as program:
            try:
                urls = (re.search(r"http://\S+\?host=\S+", line) for line in program.stdout or ())
                measure(next(url[0] for url in urls if url))
            finally:
                program.terminate()


if __name__ == "__main__":
    main()
