"""What one photo of the fleet costs the server. Run: python benchmarks/photo.py FOLDER

FOLDER holds a webcam's picture and a phone's photo of one table: cam0.jpg and cam1.jpg. The server watches
the first as its camera and measures the anchors from it, with nothing typed. The photo is posted, and the
whole process's CPU time is read until the tracker has caught up. Meanwhile notes are posted, and timed.
"""

import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command sets it

from flask import Flask

from tablecam.server.app import create_app
from tablecam.server.listener import Listener
from tablecam.server.table_server import TableServer

MOST_CPU_S = 3.0
NOTE_INTERVAL_S = 0.1
NOTES_AT_REST = 20


def note_ms(app: Flask, server: TableServer) -> float:
    time.sleep(NOTE_INTERVAL_S)
    revision, started_s = server.match.now.revision, time.perf_counter()
    note = {"revision": revision, "request_id": str(revision), "type": "note", "text": "Still here"}
    assert app.test_client().post(f"/api/actions?key={server.keys.join}", json=note).status_code == 200
    return 1000 * (time.perf_counter() - started_s)


def note_times_until_done(work: Future[Any], app: Flask, server: TableServer) -> list[float]:
    times_ms = []
    while not work.done():
        times_ms.append(note_ms(app, server))
    return times_ms


def measure(app: Flask, server: TableServer, photo: bytes) -> float:
    host, as_host = app.test_client(), f"?host={server.keys.host}"
    while not server.tracking.frames:
        time.sleep(NOTE_INTERVAL_S)
    assert host.post(f"/ui/setup/anchors{as_host}", json={"method": "picture"}).status_code == 200
    while not server.tracking.table_view.live:
        time.sleep(NOTE_INTERVAL_S)
    at_rest_ms = [note_ms(app, server) for _ in range(NOTES_AT_REST)]

    started_s, started_cpu_s = time.perf_counter(), time.process_time()
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(host.post, f"/ui/photo{as_host}", data=photo)
        meanwhile_ms = note_times_until_done(answer, app, server)
    server.tracking.wait_for_new_frames()
    cpu_s = time.process_time() - started_cpu_s
    print(answer.result().get_json()["done"])
    print(f"That took {cpu_s:.1f} s of CPU time, and {time.perf_counter() - started_s:.1f} s on the clock.")
    for label, times_ms in (("at rest", at_rest_ms), ("meanwhile", meanwhile_ms)):
        print(f"A note {label}: median {statistics.median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms")
    return cpu_s


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    scene = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder, closing(TableServer(Path(folder))) as server:
        app = create_app(server, [str(scene / "cam0.jpg")])
        with Listener(app, server, "127.0.0.1", 0):
            sys.exit(measure(app, server, (scene / "cam1.jpg").read_bytes()) > MOST_CPU_S)


if __name__ == "__main__":
    main()
