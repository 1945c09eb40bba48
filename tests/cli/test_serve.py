"""The real program, in its own process."""

import json
import os
import re
import ssl
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import pytest
from hatchling.builders.wheel import WheelBuilder

from tablecam.cli import main

CHECKOUT = Path(__file__).resolve().parents[2]
LOOPBACK = ["--host", "127.0.0.1", "--port", "0", "--no-browser"]


class Program:
    def __init__(self, process):
        self.process = process
        self.output = ""
        while "Ctrl+C" not in self.output:
            line = process.stdout.readline()
            assert line, self.output
            self.output += line
        self.join_url, self.host_url = re.findall(r"http://\S+", self.output)

    def fetch(self, path, body=None):
        url = self.join_url.replace("/?", f"{path}?")
        with build_opener(ProxyHandler({})).open(
            url, body and json.dumps(body).encode(), timeout=30
        ) as answer:
            return answer.read()

    def state(self):
        return json.loads(self.fetch("/api/state"))


@contextmanager
def running(*arguments, **options):
    command = [sys.executable, "-X", "utf8", "-m", "tablecam", *map(str, arguments), *LOOPBACK]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
    ) as process:
        try:
            yield Program(process)
        finally:
            process.kill()


def keep_posting(program, acknowledged):
    with suppress(OSError, HTTPException):
        revision = program.state()["revision"]
        for _ in range(100_000):
            note = {
                "revision": revision,
                "request_id": f"note-{revision}",
                "type": "note",
                "text": f"{revision}",
            }
            revision = json.loads(program.fetch("/api/actions", note))["revision"]
            acknowledged.append(note["text"])


def test_a_phone_cameras_address_comes_third_and_opens_its_page(tmp_path):
    with running("--source", "phone", "--data", tmp_path) as program:
        urls = re.findall(r"https?://\S+", program.output)
        trusting = ssl.create_default_context(cafile=tmp_path / "camera-certificate.pem")
        opener = build_opener(ProxyHandler({}), HTTPSHandler(context=trusting))

        assert [url.split(":")[0] for url in urls] == ["http", "http", "https"]
        with opener.open(urls[2], timeout=30) as page:
            assert b"<video" in page.read()


def test_every_acknowledged_action_survives_a_kill(tmp_path):
    acknowledged, queries = [], set()
    for notes_before_the_kill in (1, 7, 23, 0):
        with running("--data", tmp_path) as program:
            queries.add(program.join_url.split("?")[1] + program.host_url.split("?")[1])
            stored = [entry["text"] for entry in json.loads(program.fetch("/api/log"))["entries"]]
            assert set(acknowledged) <= set(stored)
            assert stored == [str(number) for number in range(len(stored))]
            enough = len(acknowledged) + notes_before_the_kill
            poster = threading.Thread(target=keep_posting, args=(program, acknowledged))
            poster.start()
            while len(acknowledged) < enough and poster.is_alive():
                time.sleep(0.001)
        poster.join()
    assert len(acknowledged) >= 31
    assert len(queries) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
def test_a_write_that_the_system_refuses_is_refused_clearly_and_can_be_sent_again(tmp_path):
    import resource

    note = {"revision": 0, "request_id": "a", "type": "note", "text": "Hello"}
    with running("--data", tmp_path) as program:
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(program.process.pid, resource.RLIMIT_FSIZE, (100, usual[1]))
        with pytest.raises(HTTPError) as refusal:
            program.fetch("/api/actions", note)
        assert refusal.value.code == 507
        assert "nothing was changed" in json.load(refusal.value)["error"]
        assert program.state()["revision"] == 0
        resource.prlimit(program.process.pid, resource.RLIMIT_FSIZE, usual)
        assert json.loads(program.fetch("/api/actions", note)) == {"revision": 1}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no polite way to stop another process")
def test_it_comes_up_with_no_camera_and_stops_cleanly(tmp_path):
    with running("serve", "--source", "97", "--data", tmp_path) as program:
        assert "█" in program.output
        assert b"<html" in program.fetch("/")
        program.process.terminate()
        assert program.process.wait(30) == 0
        assert "Traceback" not in program.process.stdout.read()


# The signal goes to another thread, while the main one is in library code that swallows exceptions.
SIGNAL_AT_THE_WORST_MOMENT = """
import contextlib, signal, threading, wakepy
from tablecam.cli import main

@contextlib.contextmanager
def keep_awake(**_):
    with contextlib.suppress(BaseException):
        sender = threading.Thread(target=signal.raise_signal, args=[signal.SIGTERM])
        sender.start()
        sender.join()
    yield

wakepy.keep.presenting = keep_awake
main()
"""


def test_no_signal_is_lost_and_output_with_no_block_characters_gets_no_code(tmp_path):
    command = [sys.executable, "-c", SIGNAL_AT_THE_WORST_MOMENT, "--data", tmp_path, *LOOPBACK]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    with (tmp_path / "output").open("wb") as file:
        subprocess.run(command, env=environment, stdout=file, timeout=120, check=True)
    output = (tmp_path / "output").read_bytes()
    assert b"Players join at http://127.0.0.1" in output
    assert b"??" not in output


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    assert {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(wheel).namelist()} == {"tablecam"}
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--target",
        site,
        wheel,
    ]
    subprocess.run(install, check=True, capture_output=True)
    (site / "tablecam" / "web" / "installed.txt").write_text("from the wheel")

    environment = {**os.environ, "PYTHONPATH": str(site)}
    with running("demo", "--data", tmp_path / "data", cwd=tmp_path, env=environment) as program:
        assert program.fetch("/web/installed.txt") == b"from the wheel"
        assert b"docs/troubleshooting.md" in program.fetch("/ui/help/guide")
        for asset in re.findall(r'"(/web/[^"]+)"', program.fetch("/").decode()):
            assert program.fetch(asset)
        wanted = {tag for unit in program.state()["units"] for tag in unit["tags"]}
        for _ in range(300):
            if wanted <= (seen := {tag["id"] for tag in program.state()["tags"]}):
                break
            time.sleep(0.1)
        assert seen == wanted | {0, 1, 2, 3}
        assert wanted


def test_asking_the_rules_never_loads_opencv_or_flask(tmp_path):
    game = tmp_path / "game.toml"
    game.write_text('rules = "deep-space"')
    command = [sys.executable, "-X", "importtime", "-m", "tablecam", "check", game]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pydantic" in imported
    assert not re.search(r"\b(cv2|flask|scipy)\b", imported)


def test_an_unforeseen_failure_is_one_line_too(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["tablecam", "check", "game.toml"])
    monkeypatch.setattr("tablecam.cli.ask_rules.load_game", lambda _: 1 / 0)
    monkeypatch.delenv("TABLECAM_TRACEBACK", raising=False)
    with pytest.raises(SystemExit, match=r"^Error: A fault in tablecam .ZeroDivisionError"):
        main()
