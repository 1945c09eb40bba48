import base64
import itertools
import time
from contextlib import closing
from functools import partial

import cv2
import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.pictures import encode_jpeg
from tablecam.vision.sources import stream
from tablecam.vision.sources.address import StreamAddress
from tablecam.vision.sources.frames import Frame
from tablecam.vision.sources.health import DAMAGED
from tablecam.vision.sources.live import LiveSource, Timing
from tablecam.vision.sources.stream import connect_stream
from tests.vision.sources.fakes import network_camera, wait_until, web_server, write_video

BLOTCHES = np.random.default_rng(0).integers(0, 255, (24, 32, 3), np.uint8)
WIDE = cv2.resize(BLOTCHES, (640, 480), interpolation=cv2.INTER_CUBIC)
TALL = np.ascontiguousarray(np.rot90(WIDE))
JPEG = encode_jpeg(WIDE, 90)
MULTIPART = "multipart/x-mixed-replace; boundary="


def torn(jpeg, at=9000):
    return jpeg[:at] + jpeg[at + 1400 :]


def frames_from(url):
    """Every frame of one connection; None for a damaged one."""
    feed = connect_stream(StreamAddress.parse(url)).feed
    try:
        while feed.grab():
            yield feed.decode(0)
    finally:
        feed.release()


def sizes_from(url, most=99):
    with closing(frames_from(url)) as frames:
        return [frame and frame.size_px for frame in itertools.islice(frames, most)]


def test_a_stream_is_read_and_picked_up_again_after_it_hangs_up_without_a_word_on_stderr(capfd):
    shades, sending = itertools.cycle(range(50, 250, 10)), [True]

    def next_picture():
        return np.full((120, 160, 3), next(shades), np.uint8) if sending else None

    with network_camera(next_picture) as url:
        address = StreamAddress.parse(url.replace("http://", "HTTP://me:secret@"))
        with closing(LiveSource(partial(connect_stream, address), Timing(retry_s=0.01))) as source:
            assert source.next_frame(30).bgr.shape == (120, 160, 3)
            assert source.codec == "MJPG"
            sending.clear()
            wait_until(lambda: "stopped sending" in source.status)
            sending.append(True)
            wait_until(lambda: source.next_frame(0.05) and source.status == "")
    with pytest.raises(InputError, match=r"No video comes from 127\.0\.0\.1:\d+\. "):
        connect_stream(address)

    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("declared", "head", "tail"),
    [
        ("frame", "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", "\r\n"),
        ("frame", "--frame\r\nContent-Type: image/jpeg\r\n\r\n", "\r\n"),
        ("--cam", "--cam\nContent-type: image/jpeg\ncontent-length:{}\n\n", "\n\n"),
        ('"--cam"', "----cam\r\nContent-Type: image/jpeg\r\n\r\n", ""),
    ],
    ids=["plain", "no length", "bare line feeds", "more dashes"],
)
def test_a_stream_may_change_shape_and_a_torn_frame_spoils_no_other(declared, head, tail):
    upright = encode_jpeg(TALL, 90)
    parts = [(JPEG, JPEG), (torn(JPEG), JPEG), (upright, upright), (torn(JPEG),) * 2, (JPEG, JPEG)]
    body = b"".join(head.format(len(stated)).encode() + sent + tail.encode() for sent, stated in parts)

    with web_server(lambda _: (200, {"Content-Type": MULTIPART + declared}, body + head[:9].encode())) as url:
        assert sizes_from(url) == [(640, 480), None, (480, 640), None, (640, 480)]


@pytest.mark.parametrize(
    "options",
    [
        [],
        [cv2.IMWRITE_JPEG_OPTIMIZE, 1],
        [cv2.IMWRITE_JPEG_RST_INTERVAL, 4],
        [cv2.IMWRITE_JPEG_RST_INTERVAL, 40],
    ],
    ids=["plain", "own tables", "many restarts", "a restart a row"],
)
def test_a_gap_anywhere_in_a_jpeg_is_noticed(options):
    bright = WIDE // 4 + 160
    jpeg = cv2.imencode(".jpg", bright, options)[1].tobytes()

    frame = Frame.from_jpeg(jpeg + bytes(3), 0)
    assert (frame.pixels.ndim, cv2.absdiff(frame.bgr, bright).mean() < 2) == (2, True)
    for at in range(1000, len(jpeg) - 1500, 2500):
        with pytest.raises(InputError, match="not a whole JPEG"):
            Frame.from_jpeg(torn(jpeg, at), 0)


def test_many_torn_frames_are_named_while_the_whole_ones_are_used():
    jpegs = itertools.cycle([torn(JPEG), JPEG, torn(JPEG), encode_jpeg(WIDE, 80), torn(JPEG)])

    with (
        network_camera(jpegs.__next__, interval_s=0.005) as url,
        closing(LiveSource(partial(connect_stream, StreamAddress.parse(url)))) as source,
    ):
        wait_until(lambda: source.next_frame(10).warning == DAMAGED)
        assert source.status == ""


@pytest.fixture
def wide_and_tall(tmp_path):
    """Two short pieces of an MPEG stream."""
    return [
        write_video(tmp_path / "clip.ts", [bgr[::2, ::2].copy()] * 8, 25, "mpg2").read_bytes()
        for bgr in (WIDE, TALL)
    ]


def test_a_live_video_stream_that_is_turned_comes_back_by_itself_on_any_opencv(wide_and_tall):
    wide, tall = wide_and_tall
    showing = [wide]

    def endless():
        while True:
            yield showing[0]
            time.sleep(0.005)

    with web_server(lambda _: (200, {"Content-Type": "video/mp2t"}, endless())) as url:
        connect = partial(connect_stream, StreamAddress.parse(url))
        with closing(LiveSource(connect, Timing(retry_s=0.01, frozen_stream_s=0.5))) as source:
            assert source.next_frame(10).size_px == (320, 240)
            showing[0] = tall
            wait_until(lambda: source.next_frame(10).size_px == (240, 320))


@pytest.mark.skipif(
    cv2.__version__.startswith("4.10"), reason="it repeats the last frame, which takes a wait"
)
def test_a_video_stream_that_is_turned_is_opened_again_at_once(wide_and_tall):
    wide, tall = wide_and_tall
    bodies = iter([wide, wide + tall, tall])

    with web_server(lambda _: (200, {"Content-Type": "video/mp2t"}, next(bodies))) as url:
        sizes = sizes_from(url)

    assert [size for size, _ in itertools.groupby(sizes)] == [(320, 240), None, (240, 320)]
    assert sizes.count((320, 240)) <= 8


def test_a_snapshot_address_is_polled_with_its_password():
    password = "se#cret"
    login = base64.b64encode(f"me:{password}".encode()).decode()

    def answer(request):
        if request.headers["Authorization"] != f"Basic {login}":
            return 401, {"WWW-Authenticate": 'Basic realm="camera"'}, b""
        return 200, {"Content-Type": "image/jpeg"}, JPEG

    with web_server(answer) as url:
        assert sizes_from(url.replace("//", f"//me:{password}@"), 1) == [(640, 480)]
        with pytest.raises(InputError, match="refuses that name or password"):
            sizes_from(url.replace("//", "//me:wrong@"))
        with pytest.raises(InputError, match="asks for a password"):
            sizes_from(url)


@pytest.mark.parametrize("password", ["se#cret", "12#34", "a@b/c?d", "p%40ss", "Zoë :)"])
def test_a_password_may_be_typed_as_it_is(password):
    address = StreamAddress.parse(f"http://me:{password}@127.0.0.1:8080/video?by=a@b.org")

    assert address == ("http", "127.0.0.1:8080", "/video?by=a@b.org", "me", password.replace("%40", "@"))


def test_an_at_sign_in_a_path_is_no_login():
    address = StreamAddress.parse("rtsp://127.0.0.1:554/live?user=a@b.org")

    assert (address.host, address.url_with_login) == (
        "127.0.0.1:554",
        "rtsp://127.0.0.1:554/live?user=a@b.org",
    )


@pytest.mark.parametrize(
    ("status", "kind", "scheme", "cause"),
    [
        (200, "text/html", "http", "sends a web page"),
        (404, "text/html", "http", r"no video at that address \(HTTP 404\)"),
        (200, "image/jpeg", "https", "does not speak HTTPS"),
        (200, "video/mp4", "http", "has no FFmpeg"),
    ],
)
def test_an_address_that_gives_no_video_gets_its_own_cure(status, kind, scheme, cause, monkeypatch):
    monkeypatch.setattr(stream, "has_ffmpeg", lambda: False)

    with (
        web_server(lambda _: (status, {"Content-Type": kind}, b"<p>")) as url,
        pytest.raises(InputError, match=cause),
    ):
        sizes_from(url.replace("http", scheme))
