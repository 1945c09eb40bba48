"""What live cameras cost the whole server while the table rests. Run: python benchmarks/camera_cost.py

This process serves a simulated table as 1080p MJPEG at 30 frames a second, on loopback. The real program
watches it from its own process, with one phone streaming, and its CPU time is read once it has settled. The
yardstick is a plain loop that decodes each frame and runs OpenCV's stock detector on it, on one thread.
"""

import itertools
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import cv2
import numpy as np
import psutil

from tablecam.demo import SimulatedModel, SimulatedTable
from tablecam.vision.pictures import encode_jpeg

FPS = 30
SETTLING_S, MEASURED_S = 10, 15
MOST_SHARE_OF_PLAIN_LOOP = 1 / 10
MOST_RATIO_FOR_THREE = 3.5
STANDS = [
    SimulatedModel(20 + n, 36, 28.8, (170 + 270 * (n % 6), 140 + 240 * (n // 6)), 15 * n, 130, 64, "#ff6b5e")
    for n in range(24)
]
TABLE = SimulatedTable((1700, 1000), STANDS, "wood")


def noisy_jpegs() -> list[bytes]:
    clean, random = TABLE.render(), np.random.default_rng(0)
    noises = (random.normal(0, 2, clean.shape[:2])[..., None] for _ in range(7))
    return [encode_jpeg(np.clip(clean + noise, 0, 255).astype(np.uint8), 85) for noise in noises]


@contextmanager
def streaming(jpegs: list[bytes]) -> Iterator[str]:
    class Camera(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            started_s = time.monotonic()
            with suppress(ConnectionError):
                for number, jpeg in enumerate(itertools.cycle(jpegs)):
                    time.sleep(max(0.0, started_s + number / FPS - time.monotonic()))
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def plain_loop_share(jpegs: list[bytes]) -> float:
    """Of one core."""
    cv2.setNumThreads(1)
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100))
    started_s = time.process_time()
    for jpeg in itertools.islice(itertools.cycle(jpegs), 2 * FPS):
        bgr = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert bgr is not None
        detector.detectMarkers(bgr)
    return (time.process_time() - started_s) / 2


def server_share(sources: list[str]) -> float:
    """Of one core."""
    with tempfile.TemporaryDirectory() as folder:
        TABLE.table.save(table_path := Path(folder) / "given.toml")
        command = [sys.executable, "-X", "utf8", "-m", "tablecam", "--host", "127.0.0.1", "--port", "0"]
        command += ["--no-browser", "--data", folder, "--table", str(table_path)]
        command += [word for source in sources for word in ("--source", source)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as program:
            try:
                assert program.stdout
                return _settled_share(
                    psutil.Process(program.pid), re.findall(r"http\S+", program.stdout.readline())[0]
                )
            finally:
                program.terminate()


def _settled_share(process: psutil.Process, join_url: str) -> float:
    fetch = build_opener(ProxyHandler({})).open
    with fetch(join_url.replace("/?", "/ui/events?")):
        time.sleep(SETTLING_S)
        before_s = sum(process.cpu_times()[:2])
        time.sleep(MEASURED_S)
        used_s: float = sum(process.cpu_times()[:2]) - before_s
    tags = json.load(fetch(join_url.replace("/?", "/api/state?")))["tags"]
    assert sum(tag["seen"] for tag in tags) == len(STANDS) + 4, "The server did not track the table."
    return used_s / MEASURED_S


def main() -> None:
    jpegs = noisy_jpegs()
    with streaming(jpegs) as url:
        # A shared machine's speed drifts, so the yardstick is taken on both sides of the measurement.
        before, one, after = plain_loop_share(jpegs), server_share([f"{url}/0"]), plain_loop_share(jpegs)
        three = server_share([f"{url}/{n}" for n in range(3)])
    plain = (before + after) / 2
    print(f"Frames of {len(jpegs[0]) // 1000} kB. The plain loop takes {plain:.0%} of a core.")
    print(f"The server with one camera takes {one:.1%}: 1/{plain / one:.1f} of that.")
    print(f"With three such streams it takes {three:.1%}: {three / one:.1f} times as much.")
    sys.exit(one > MOST_SHARE_OF_PLAIN_LOOP * plain or three > MOST_RATIO_FOR_THREE * one)


if __name__ == "__main__":
    main()
