import itertools
import threading
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.sources import open_source
from tablecam.vision.sources.live import FROZEN, LOST, Connection, LiveSource, Timing
from tablecam.vision.sources.stream import connect_stream
from tests.vision.sources.fakes import FakeCapture, network_camera, wait_until

HASTY = Timing(retry_s=0.01, frozen_s=0.05, autofocus_s=0.02)


@pytest.fixture
def capture():
    return FakeCapture()


@pytest.fixture
def source(capture):
    with closing(LiveSource(lambda: Connection(capture, "Fake", "YUYV", lambda: True), HASTY)) as source:
        yield source


def status_after_a_frame(source):
    source.next_frame(0.05)
    return source.status


def test_a_slow_reader_gets_the_newest_frame_and_the_rest_are_never_decoded(source, capture):
    source.next_frame(10)
    wait_until(lambda: capture.grabbed > 50)

    frame = source.next_frame(10)

    assert int.from_bytes(frame.bgr[0, 0].tobytes()) >= 50
    assert capture.decoded < 10
    assert source.fps > 0


def test_focus_is_locked_once_it_has_settled(source):
    assert source.focus_locked is None
    source.next_frame(10)

    assert wait_until(lambda: source.focus_locked)


@pytest.mark.parametrize(("fault", "broken", "message"), [("plugged", False, LOST), ("frozen", True, FROZEN)])
def test_a_fault_is_noticed_and_the_camera_reconnects(source, capture, fault, broken, message):
    wait_until(lambda: status_after_a_frame(source) == "")

    setattr(capture, fault, broken)
    wait_until(lambda: status_after_a_frame(source) == message)
    assert capture.released

    setattr(capture, fault, not broken)
    wait_until(lambda: status_after_a_frame(source) == "")


def test_a_driver_that_hangs_is_noticed_while_it_hangs(capture):
    hang = threading.Event()
    timing = Timing(silence_s=0.05)
    with closing(LiveSource(lambda: Connection(capture, "Fake", "YUYV"), timing)) as source:
        source.next_frame(10)
        capture.grab = hang.wait

        assert wait_until(lambda: source.status) == LOST
        hang.set()


def test_closing_frees_the_camera(source, capture):
    source.next_frame(10)
    source.close()

    assert capture.released
    assert source.next_frame(10) is None


def test_a_stream_is_read_and_picked_up_again_after_it_hangs_up_without_a_word_on_stderr(capfd):
    shades, sending = itertools.cycle(range(0, 250, 10)), [True]

    def next_picture():
        return np.full((120, 160, 3), next(shades), np.uint8) if sending else None

    with network_camera(next_picture) as url:
        with_password = url.replace("http://", "HTTP://me:secret@")
        with closing(LiveSource(partial(connect_stream, with_password), Timing(retry_s=0.01))) as source:
            assert source.next_frame(30).bgr.shape == (120, 160, 3)
            assert source.codec == "MJPG"
            sending.clear()
            wait_until(lambda: "No video comes from 127.0.0.1" in status_after_a_frame(source))
            assert "secret" not in source.status + source.name
            sending.append(True)
            wait_until(lambda: status_after_a_frame(source) == "")

    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("  ", "Give a camera's number"),
        ("-1", "from 0 to 99"),
        ("700", "from 0 to 99"),
        ("htp://127.0.0.1/video", "should start with http://"),
        ("http://127.0.0.1:port/video", "should start with http://"),
        ("127.0.0.1:8080/video", "should start with http://"),
        ("tabel.mp4", "Cannot read tabel.mp4"),
    ],
)
def test_a_source_that_can_never_work_is_refused_at_once(spec, message):
    with pytest.raises(InputError, match=message):
        open_source(spec)
