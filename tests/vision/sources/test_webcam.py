from types import SimpleNamespace

import cv2
import pytest

from tablecam.errors import InputError
from tablecam.vision.sources import webcam
from tablecam.vision.sources.webcam import WebcamFinder, list_webcams
from tests.vision.sources.fakes import FakeCapture

VGA, HD, FULL_HD = (640, 480), (1280, 720), (1920, 1080)
EVERY_SIZE = [VGA, HD, FULL_HD]


@pytest.fixture
def plugged_in(monkeypatch):
    """number -> (name, capture)"""
    cameras = {}
    absent = FakeCapture()
    absent.plugged = False
    monkeypatch.setattr(webcam, "open_capture", lambda number, _: cameras.get(number, ("", absent))[1])
    monkeypatch.setattr(
        webcam,
        "enumerate_cameras",
        lambda _: [SimpleNamespace(index=n, name=name, path=None) for n, (name, _) in cameras.items()],
    )
    return cameras


@pytest.mark.parametrize(
    ("capture", "size", "codec"),
    [
        (FakeCapture({"YUYV": [VGA], "MJPG": EVERY_SIZE}), FULL_HD, "MJPG"),
        (FakeCapture({"YUYV": [VGA], "MJPG": EVERY_SIZE}, resets="size"), FULL_HD, "MJPG"),
        (FakeCapture({"YUYV": EVERY_SIZE, "MJPG": EVERY_SIZE}, resets="codec"), FULL_HD, "MJPG"),
        (FakeCapture({"YUYV": [VGA], "MJPG": EVERY_SIZE}, nearest=False), FULL_HD, "MJPG"),
        (FakeCapture({"YUYV": [VGA], "MJPG": EVERY_SIZE}, dead_sizes=[FULL_HD]), HD, "MJPG"),
        (FakeCapture({"YUYV": [VGA, HD]}), HD, "YUYV"),
    ],
    ids=["plain", "codec resets size", "size resets codec", "exact sizes only", "dead mode", "no MJPG"],
)
def test_the_best_mode_is_found_however_the_driver_behaves(plugged_in, capture, size, codec):
    plugged_in[0] = ("C920", capture)

    connection = WebcamFinder("0").connect()

    assert (capture.size, connection.codec, connection.name) == (size, codec, "C920")


def test_focus_is_held_where_autofocus_left_it_and_a_refusal_is_read_back(plugged_in):
    plugged_in[0] = ("C920", capture := FakeCapture())
    connection = WebcamFinder("0").connect()

    assert connection.lock_focus()
    assert (capture.get(cv2.CAP_PROP_AUTOFOCUS), capture.get(cv2.CAP_PROP_FOCUS)) == (0, 35)

    capture.settings[cv2.CAP_PROP_AUTOFOCUS] = 1
    capture.set = lambda *_: True
    assert not connection.lock_focus()


def test_a_camera_is_followed_to_its_new_number_and_no_other_takes_its_place(plugged_in):
    plugged_in[0] = ("C920", FakeCapture())
    finder = WebcamFinder("0")
    finder.connect()

    plugged_in[0] = ("Laptop camera", FakeCapture())
    with pytest.raises(InputError, match="'C920' is unplugged"):
        finder.connect()

    plugged_in[2] = ("C920", again := FakeCapture())
    assert finder.connect().capture is again


def test_names_are_unique_and_match_in_part(plugged_in):
    plugged_in.update(
        {n: (name, FakeCapture()) for n, name in enumerate(["HD Pro C920", "USB Cam", "USB Cam"])}
    )

    assert [camera.name for camera in list_webcams()] == ["HD Pro C920", "USB Cam", "USB Cam (2)"]
    assert WebcamFinder("c920").connect().name == "HD Pro C920"
    assert WebcamFinder("usb cam").connect().capture is plugged_in[1][1]
    for spec, message in [("usb", "Several cameras"), ("HD Pro C290", "Did you mean"), ("7", r"0 \(HD Pro")]:
        with pytest.raises(InputError, match=message):
            WebcamFinder(spec).connect()


def test_no_camera_and_a_busy_one_get_different_cures(plugged_in):
    with pytest.raises(InputError, match=r"No camera was found\. Plug in"):
        WebcamFinder("0").connect()

    plugged_in[0] = ("C920", busy := FakeCapture())
    busy.plugged = False
    with pytest.raises(InputError, match="Close other programs"):
        WebcamFinder("0").connect()
