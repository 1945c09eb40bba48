import sys
import threading
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.sources import Frame, macos, webcam
from tablecam.vision.sources.focus import FocusLock
from tablecam.vision.sources.webcam import WebcamFinder, list_webcams
from tests.vision.sources.drivers import C920, FIVE_MEGAPIXELS, FOUR_K, AVFoundation, MediaFoundation
from tests.vision.sources.fakes import FakeCapture

VGA, HD, FULL_HD = (640, 480), (1280, 720), (1920, 1080)
EVERY_SIZE = [VGA, HD, FULL_HD]
SHARP = np.kron(np.indices((8, 8)).sum(axis=0) % 2 * 200, np.ones((20, 20))).astype(np.uint8)


@pytest.fixture
def plugged_in(monkeypatch):
    """number -> (name, capture)"""
    cameras = {}
    monkeypatch.setattr(webcam, "_BACKEND", cv2.CAP_V4L2)
    monkeypatch.setattr(macos, "_is_macos", lambda: False)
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


def test_on_linux_a_webcams_jpegs_are_decoded_without_their_colour(plugged_in):
    plugged_in[0] = ("C920", FakeCapture({"YUYV": [VGA], "MJPG": [HD]}))

    frame = WebcamFinder("0").connect().feed.decode(0)

    assert (frame.pixels.shape, frame.bgr.shape) == ((720, 1280), (720, 1280, 3))


@pytest.mark.parametrize(
    ("modes", "best"),
    [(C920, (1920, 1080, 30)), (FIVE_MEGAPIXELS, (2592, 1944, 15)), (FOUR_K, (3840, 2160, 15))],
    ids=["C920", "4:3", "4K"],
)
def test_on_windows_the_largest_smooth_mode_is_found_and_the_focus_is_left_alone(
    plugged_in, monkeypatch, modes, best
):
    plugged_in[0] = ("Webcam", None)
    opened = []

    def open_capture(*_):
        assert all(earlier.released for earlier in opened)
        opened.append(MediaFoundation(modes))
        return opened[-1]

    monkeypatch.setattr(webcam, "_BACKEND", cv2.CAP_MSMF)
    monkeypatch.setattr(webcam, "open_capture", open_capture)

    connection = WebcamFinder("0").connect()
    for time_s in range(9):
        connection.focus.see(Frame(SHARP, time_s))

    capture = connection.feed.capture
    assert (capture.mode, capture.grab(), capture.released) == (best, True, False)
    assert (capture.lens_position, connection.focus.is_locked) == (35, False)


def test_on_windows_a_virtual_camera_is_listed_and_opened_through_directshow(plugged_in, monkeypatch):
    names = {cv2.CAP_MSMF: ["C920"], cv2.CAP_DSHOW: ["OBS Virtual Camera", "C920"]}
    virtual = FakeCapture()
    monkeypatch.setattr(webcam, "_BACKEND", cv2.CAP_MSMF)
    monkeypatch.setattr(webcam, "open_capture", lambda *where: {(0, cv2.CAP_DSHOW): virtual}[where])
    monkeypatch.setattr(
        webcam,
        "enumerate_cameras",
        lambda backend: [
            SimpleNamespace(index=n, name=name, path="") for n, name in enumerate(names[backend])
        ],
    )

    assert [camera[:2] for camera in list_webcams()] == [(0, "C920"), (1, "OBS Virtual Camera")]
    assert WebcamFinder("1").connect().feed.capture is virtual


@pytest.mark.parametrize("is_allowed", [True, False])
def test_on_macos_the_main_thread_asks_before_a_camera_is_opened(plugged_in, monkeypatch, is_allowed):
    plugged_in[0] = ("FaceTime", capture := FakeCapture())
    system = AVFoundation(answer=3 if is_allowed else 2)
    monkeypatch.setitem(sys.modules, "AVFoundation", system)
    monkeypatch.setattr(macos, "_is_macos", lambda: True)
    for name in ("_permission_wanted", "_permission_requested"):
        monkeypatch.setattr(macos, name, threading.Event())

    macos.idle_main_thread(0)
    with pytest.raises(InputError, match="Choose Allow"):
        WebcamFinder("0").connect()
    assert (webcam.snapshot(list_webcams()[0]), capture.grabbed, system.requests) == (None, 0, 0)
    macos.idle_main_thread(0)
    macos.idle_main_thread(0)

    assert system.requests == 1
    if is_allowed:
        assert WebcamFinder("0").connect().name == "FaceTime"
    else:
        with pytest.raises(InputError, match="Privacy & Security"):
            WebcamFinder("0").connect()


def test_on_macos_opencvs_own_list_is_preferred(plugged_in, monkeypatch):
    plugged_in[0] = ("FaceTime", None)
    listed = [SimpleNamespace(cam_idx=0, cam_name="C920"), SimpleNamespace(cam_idx=1, cam_name="FaceTime")]
    monkeypatch.setattr(webcam, "_BACKEND", cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(cv2.videoio_registry, "enumerateDevices", lambda _: listed, raising=False)

    assert [camera[:2] for camera in list_webcams()] == [(0, "C920"), (1, "FaceTime")]


@pytest.mark.parametrize(("blur_px", "is_locked"), [(0.1, True), (2, False)])
def test_focus_is_held_where_autofocus_left_it_unless_that_blurs_the_picture(blur_px, is_locked):
    focus = FocusLock(capture := FakeCapture(), can_lock=True)

    for time_s in range(9):
        is_manual = capture.get(cv2.CAP_PROP_AUTOFOCUS) == 0
        focus.see(Frame(cv2.GaussianBlur(SHARP, (0, 0), blur_px) if is_manual else SHARP, time_s))

    assert (focus.is_locked, capture.get(cv2.CAP_PROP_AUTOFOCUS)) == (is_locked, not is_locked)
    assert capture.get(cv2.CAP_PROP_FOCUS) == 35


def test_a_refusal_to_lock_the_focus_is_read_back():
    focus = FocusLock(capture := FakeCapture(), can_lock=True)
    capture.set = lambda *_: True

    for time_s in range(9):
        focus.see(Frame(SHARP, time_s))

    assert focus.is_locked is False


def test_a_camera_is_followed_to_its_new_number_and_no_other_takes_its_place(plugged_in):
    plugged_in[0] = ("C920", FakeCapture())
    finder = WebcamFinder("0")
    finder.connect()

    plugged_in[0] = ("Laptop camera", FakeCapture())
    with pytest.raises(InputError, match="'C920' is unplugged"):
        finder.connect()

    plugged_in[2] = ("C920", again := FakeCapture())
    assert finder.connect().feed.capture is again


def test_names_are_unique_and_match_in_part(plugged_in):
    plugged_in.update(
        {n: (name, FakeCapture()) for n, name in enumerate(["HD Pro C920", "USB Cam", "USB Cam"])}
    )

    assert [camera.name for camera in list_webcams()] == ["HD Pro C920", "USB Cam", "USB Cam (2)"]
    assert WebcamFinder("c920").connect().name == "HD Pro C920"
    assert WebcamFinder("usb cam").connect().feed.capture is plugged_in[1][1]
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
