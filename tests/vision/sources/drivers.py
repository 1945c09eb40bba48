"""Webcams as the back ends of Windows and macOS present them, after OpenCV's source for each."""

import cv2
import numpy as np

from tests.vision.sources.fakes import FakeCapture

C920 = [(640, 480, 30), (1280, 720, 30), (1920, 1080, 5), (1920, 1080, 30), (2304, 1536, 2)]
FIVE_MEGAPIXELS = [(640, 480, 30), (1920, 1080, 30), (2048, 1536, 15), (2592, 1944, 15)]
FOUR_K = [(640, 480, 30), (1920, 1080, 30), (3840, 2160, 30), (3840, 2160, 15)]


class MediaFoundation(FakeCapture):
    """It refuses MJPG, takes the nearest size whatever its rate, and fails if the mode changes after a grab.

    It tells only the factory's focus, and switching autofocus off moves the lens.
    """

    def __init__(self, modes):
        super().__init__()
        self.offered, self.mode = modes, modes[0]
        self.lens_position, self.is_broken = 35, False

    def set(self, setting, value):
        width, height, fps = self.mode
        wanted = {
            cv2.CAP_PROP_FRAME_WIDTH: (value, height, fps),
            cv2.CAP_PROP_FRAME_HEIGHT: (width, value, fps),
            cv2.CAP_PROP_FPS: (width, height, value),
        }.get(setting)
        if wanted:
            mode = min(
                self.offered,
                key=lambda m: (abs(m[0] - wanted[0]) + abs(m[1] - wanted[1]), abs(m[2] - wanted[2])),
            )
            self.is_broken |= self.grabbed > 0 and mode != self.mode
            self.mode = mode
        elif setting == cv2.CAP_PROP_FOCUS or (setting, value) == (cv2.CAP_PROP_AUTOFOCUS, 0):
            self.lens_position = value
        return setting != cv2.CAP_PROP_FOURCC

    def get(self, setting):
        return {cv2.CAP_PROP_FPS: self.mode[2], cv2.CAP_PROP_FOURCC: 22}.get(setting, 0)

    def grab(self):
        self.grabbed += 1
        return not self.is_broken

    def retrieve(self):
        return True, np.broadcast_to(np.uint8(90), (self.mode[1], self.mode[0], 3))


class AVFoundation:
    """Stands for the PyObjC module. The user's answer arrives only while the main run loop turns."""

    AVMediaTypeVideo = "vide"

    def __init__(self, answer):
        self.status, self.requests, self._answer = 0, 0, answer
        self.AVCaptureDevice = self.NSRunLoop = self.NSDate = self

    def authorizationStatusForMediaType_(self, _kind):  # noqa: N802
        return self.status

    def requestAccessForMediaType_completionHandler_(self, _kind, _handler):  # noqa: N802
        self.requests += 1

    def dateWithTimeIntervalSinceNow_(self, seconds):  # noqa: N802
        return seconds

    def mainRunLoop(self):  # noqa: N802
        return self

    def runUntilDate_(self, _date):  # noqa: N802
        self.status = self._answer if self.requests else self.status
