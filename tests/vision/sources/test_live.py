import threading
from contextlib import closing

import pytest

from tablecam.errors import InputError
from tablecam.vision.sources import open_source
from tablecam.vision.sources.capture import CaptureFeed
from tablecam.vision.sources.health import BLACK, FROZEN
from tablecam.vision.sources.live import LOST, Connection, LiveSource, Timing
from tests.vision.sources.fakes import FakeCapture, wait_until

HASTY = Timing(retry_s=0.01, frozen_s=0.05)


@pytest.fixture
def capture():
    return FakeCapture()


@pytest.fixture
def source(capture):
    with closing(LiveSource(lambda: Connection(CaptureFeed(capture), "Fake", "YUYV"), HASTY)) as source:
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


@pytest.mark.parametrize(("fault", "broken", "message"), [("plugged", False, LOST), ("frozen", True, FROZEN)])
def test_a_fault_is_noticed_and_the_camera_reconnects(source, capture, fault, broken, message):
    wait_until(lambda: status_after_a_frame(source) == "")

    setattr(capture, fault, broken)
    wait_until(lambda: status_after_a_frame(source) == message)
    assert capture.released

    setattr(capture, fault, not broken)
    wait_until(lambda: status_after_a_frame(source) == "")


def test_a_black_picture_is_not_called_frozen(source, capture):
    capture.black = True
    wait_until(lambda: status_after_a_frame(source) == BLACK)
    wait_until(lambda: status_after_a_frame(source) and capture.decoded > 50)
    assert (source.status, capture.released) == (BLACK, False)

    capture.black = False
    wait_until(lambda: status_after_a_frame(source) == "")


def test_a_driver_that_hangs_is_noticed_while_it_hangs(capture):
    hang = threading.Event()
    timing = Timing(silence_s=0.05)
    with closing(LiveSource(lambda: Connection(CaptureFeed(capture), "Fake", "YUYV"), timing)) as source:
        source.next_frame(10)
        capture.grab = hang.wait

        assert wait_until(lambda: source.status) == LOST
        hang.set()


def test_closing_frees_the_camera(source, capture):
    source.next_frame(10)
    source.close()

    assert capture.released
    assert source.next_frame(10) is None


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
