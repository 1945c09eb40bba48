"""Stand-ins for cameras: a driver with the usual faults, and a network camera on loopback."""

import ssl
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from tablecam.vision.pictures import encode_jpeg
from tablecam.vision.sources.capture import silence_back_ends


def wait_until(condition, timeout_s=30):
    deadline_s = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "it never happened"
        time.sleep(0.005)
    return result


def write_video(path, pictures, fps=10, codec="MJPG"):
    silence_back_ends()  # FFmpeg takes its log level at first use.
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
        self.plugged, self.frozen, self.black, self.released = True, False, False, False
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
        return {**self.settings, cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*self.codec)}.get(setting, -1)

    def grab(self):
        time.sleep(0.002)
        self.grabbed += 1
        return self.plugged and self.size not in self.dead_sizes

    def retrieve(self):
        self.decoded += 1
        bgr = np.full((*self.size[::-1], 3), 0 if self.black else 90, np.uint8)
        bgr[0, 0] = 0 if self.frozen or self.black else list(self.grabbed.to_bytes(3))
        return True, self._as_asked(bgr)

    def release(self):
        self.released = True

    def _as_asked(self, bgr):
        """V4L2 hands over a frame's bytes as one row, if it is told not to convert them."""
        if self.settings.get(cv2.CAP_PROP_CONVERT_RGB) == 0:
            return np.frombuffer(encode_jpeg(bgr, 92), np.uint8)[None]
        return bgr

    def _grant(self, size):
        offered = self.modes[self.codec]
        if size in offered or self.nearest:
            return min(offered, key=lambda mode: abs(mode[0] - size[0]))
        return self.size


class FakeWebcam(FakeCapture):
    """Shows whatever `picture()` gives, thirty times a second."""

    def __init__(self, picture):
        super().__init__({"YUYV": [(640, 480)], "MJPG": [(1920, 1080)]})
        self._picture = picture

    def grab(self):
        time.sleep(0.03)
        return super().grab()

    def retrieve(self):
        bgr = self._picture().copy()
        bgr[0, 0] = self.grabbed % 256  # A real sensor never repeats itself.
        return True, bgr


@contextmanager
def web_server(answer, certificate=None):
    """Yields a URL on loopback. `answer(request)` gives a status, headers, and a body or its pieces."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self)
            with suppress(ConnectionError):
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                for piece in [body] if isinstance(body, bytes) else body:
                    self.wfile.write(piece)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}/video"
        finally:
            server.shutdown()


@contextmanager
def network_camera(next_picture, interval_s=0.02):
    """Serve MJPEG as phone apps do, from pictures or JPEGs. When `next_picture` gives None, it hangs up."""
    stopping = threading.Event()

    def parts():
        while not stopping.wait(interval_s) and (picture := next_picture()) is not None:
            jpeg = picture if isinstance(picture, bytes) else encode_jpeg(picture, quality=90)
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            yield head.encode() + jpeg + b"\r\n"

    headers = {"Content-Type": "multipart/x-mixed-replace; boundary=frame"}
    with web_server(lambda _: (200, headers, parts())) as url:
        try:
            yield url
        finally:
            stopping.set()
