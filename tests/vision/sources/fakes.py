"""Stand-ins for cameras: a driver with the usual faults, and a network camera on loopback."""

import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from tablecam.vision.pictures import encode_jpeg


def wait_until(condition, timeout_s=30):
    deadline_s = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "it never happened"
        time.sleep(0.005)
    return result


def write_video(path, pictures, fps=10, codec="MJPG"):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), fps, pictures[0].shape[1::-1])
    for bgr in pictures:
        writer.write(bgr)
    writer.release()
    return path


class FakeCapture:
    """Like a real driver, it accepts every setting and grants what it likes."""

    def __init__(self, modes=None, *, resets=None, dead_sizes=(), nearest=True):
        self.modes = modes or {"YUYV": [(64, 48)]}
        self.resets, self.dead_sizes, self.nearest = resets, dead_sizes, nearest
        self.codec, self.size = "YUYV", self.modes["YUYV"][0]
        self.settings = {cv2.CAP_PROP_FOCUS: 35}
        self.plugged, self.frozen, self.released = True, False, False
        self.grabbed = self.decoded = 0

    def isOpened(self):  # noqa: N802
        return self.plugged

    def set(self, setting, value):
        self.settings[setting] = value
        if setting == cv2.CAP_PROP_FOURCC and "MJPG" in self.modes:
            self.codec = "MJPG"
            self.size = self.modes["MJPG"][0] if self.resets == "size" else self._grant(self.size)
        elif setting == cv2.CAP_PROP_FRAME_HEIGHT:
            self.size = self._grant((self.settings[cv2.CAP_PROP_FRAME_WIDTH], value))
            self.codec = "YUYV" if self.resets == "codec" else self.codec
        return True

    def get(self, setting):
        return (
            cv2.VideoWriter.fourcc(*self.codec) if setting == cv2.CAP_PROP_FOURCC else self.settings[setting]
        )

    def grab(self):
        time.sleep(0.002)
        self.grabbed += 1
        return self.plugged and self.size not in self.dead_sizes

    def retrieve(self):
        self.decoded += 1
        bgr = np.zeros((*self.size[::-1], 3), np.uint8)
        bgr[0, 0] = 0 if self.frozen else list(self.grabbed.to_bytes(3))
        return True, bgr

    def release(self):
        self.released = True

    def _grant(self, size):
        offered = self.modes[self.codec]
        if size in offered or self.nearest:
            return min(offered, key=lambda mode: abs(mode[0] - size[0]))
        return self.size


class FakeWebcam(FakeCapture):
    """Shows whatever `picture()` gives, ten times a second."""

    def __init__(self, picture):
        super().__init__({"YUYV": [(640, 480)], "MJPG": [(1920, 1080)]})
        self._picture = picture

    def grab(self):
        time.sleep(0.1)
        return super().grab()

    def retrieve(self):
        bgr = self._picture().copy()
        bgr[0, 0] = self.grabbed % 256  # A real sensor never repeats itself.
        return True, bgr


@contextmanager
def network_camera(next_picture, interval_s=0.02):
    """Serve MJPEG as phone apps do, and yield its URL. When `next_picture` gives None, it hangs up."""
    stopping = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(ConnectionError):
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                while not stopping.wait(interval_s) and (bgr := next_picture()) is not None:
                    jpeg = encode_jpeg(bgr, quality=90)
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/video"
        finally:
            stopping.set()
            server.shutdown()
