"""What the report of a ten-round battle costs. Run: python benchmarks/report.py

The computer plays both sides of the Deep Space demo for ten rounds; a shot that would end it is undone. The
simulated camera's pictures are kept as in any game, with as much noise added as a webcam has in poor light,
and there are five close-ups. Each form of the report is then fetched while notes are posted, and timed.
"""

import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random

import cv2
import numpy as np
from flask import Flask
from photo import NOTES_AT_REST, note_ms, note_times_until_done

from tablecam.computer.player import AS_MEASURED, Player
from tablecam.play.pictures import PictureFacts, WholePicture
from tablecam.play.requests import Request
from tablecam.rules.views import HOST
from tablecam.server.app import create_app
from tablecam.server.listener import Listener
from tablecam.server.table_server import TableServer
from tablecam.vision.pictures import encode_jpeg

ROUNDS = 10
CLOSE_UPS = 5
MOST_S, MOST_MB = 10.0, 10.0
NOISE_GREY_LEVELS = 8
JPEG_QUALITY = 80


def play(server: TableServer) -> None:
    def send(action: dict[str, object]) -> None:
        revision = server.match.now.revision
        request = Request(revision=revision, request_id=str(revision), action=action, tape=AS_MEASURED)
        server.submit(request, HOST, "Host")

    match = server.match
    players = [Player(match.rules, side, "easy", Random(side)) for side in match.now.state.all_sides]
    while match.now.state.turn.round <= ROUNDS:
        step = next(filter(None, (player.next_step(match.now.state) for player in players)))
        send(step.action.document())
        if match.now.state.result:
            send({"type": "undo"})
            send({"type": "end-turn", "side": match.now.state.turn.side})
        server.photographer.catch_up()


def with_noise(jpeg: bytes) -> bytes:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    noisy = np.random.default_rng(0).normal(picture, NOISE_GREY_LEVELS)
    return encode_jpeg(noisy.clip(0, 255).astype(np.uint8), JPEG_QUALITY)


def fill_album(server: TableServer) -> None:
    album = server.match.album
    pictures = [WholePicture(facts=each.facts, jpeg=with_noise(each.jpeg)) for each in album.whole_pictures()]
    for shown in Random(0).sample(pictures, CLOSE_UPS):
        facts = PictureFacts(revision=shown.facts.revision, occasion="close-up", caption="A close-up")
        pictures.append(WholePicture(facts=facts, jpeg=shown.jpeg))
    album.remove_all()
    album.fill(pictures, is_on=True)
    print(f"{len(pictures)} pictures, {sum(len(each.jpeg) for each in pictures) / 1e6:.1f} MB in all")


def meets_targets(app: Flask, server: TableServer, form: str) -> bool:
    started_s = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(app.test_client().get, f"/report.{form}?key={server.keys.join}")
        meanwhile_ms = note_times_until_done(answer, app, server)
    took_s, size_mb = time.perf_counter() - started_s, len(answer.result().data) / 1e6
    assert answer.result().status_code == 200
    print(
        f"{form}: {took_s:.1f} s, {size_mb:.1f} MB. "
        f"A note meanwhile: median {statistics.median(meanwhile_ms):.0f} ms, worst {max(meanwhile_ms):.0f} ms"
    )
    return took_s <= MOST_S and size_mb <= MOST_MB


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(TableServer(Path(folder), demo=True)) as server:
        app = create_app(server)
        with Listener(app, server, "127.0.0.1", 0):
            while not server.tracking.table_picture:
                time.sleep(0.1)
            play(server)
            server.photographer.close()
            fill_album(server)
            at_rest_ms = [note_ms(app, server) for _ in range(NOTES_AT_REST)]
            print(f"A note at rest: median {statistics.median(at_rest_ms):.0f} ms")
            results = [meets_targets(app, server, form) for form in ("html", "zip", "gif")]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
