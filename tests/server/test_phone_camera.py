import json
import socket
import ssl
from contextlib import closing
from http.client import HTTPSConnection
from urllib.parse import urlsplit

import numpy as np
import pytest
from cryptography import x509

from tablecam.server.phone_camera.certificate import ensure_certificate
from tablecam.vision.pictures import encode_jpeg
from tablecam.vision.sources import phone
from tablecam.vision.sources.address import StreamAddress
from tablecam.vision.sources.stream import connect_stream
from tests.server.setup.hosts import evening, live, send, tags_of
from tests.vision.sources.fakes import wait_until, web_server
from tests.vision.sources.viewpoints import OVERHEAD, worst_miss_mm

JPEG = encode_jpeg(OVERHEAD.picture(), 80)


class Phone:
    """It trusts the certificate in the data folder, and checks that it names the address."""

    def __init__(self, host):
        self.url = urlsplit(host.get("/ui/setup").json["cameras"][0]["links"]["camera_url"])
        self._tls = ssl.create_default_context(cafile=host.server.folder / "camera-certificate.pem")
        self._tls.verify_flags &= ~ssl.VERIFY_X509_STRICT

    def ask(self, method, path, body=None, headers=None):
        with closing(HTTPSConnection(self.url.netloc, context=self._tls, timeout=5)) as connection:
            connection.request(method, path, body, headers or {})
            answer = connection.getresponse()
            return answer.status, answer.read()

    def send(self, jpeg=JPEG, more="sender=a", **options):
        return self.ask("POST", f"/frame?{self.url.query}&{more}", jpeg, **options)


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setattr(phone, "MOST_FPS", 10**6)
    with evening(tmp_path, ["phone"], OVERHEAD.table()) as host:
        yield host


def test_its_frames_are_tracked_also_when_it_is_turned_and_it_is_told_what_it_sees(host):
    camera = Phone(host)
    assert "No phone is sending" in live(host)["cameras"][0]["status"]

    camera.send(more="sender=a&battery=12")
    wait_until(lambda: worst_miss_mm(tags_of(host)) < 1.5)
    assert live(host)["cameras"][0]["check"][-1]["cure"] == "Plug the phone in."

    turned = encode_jpeg(np.ascontiguousarray(np.rot90(OVERHEAD.moved(10, x_mm=30).picture())), 80)
    wait_until(
        lambda: camera.send(turned) and worst_miss_mm(tags_of(host), OVERHEAD.moved(10, x_mm=30)) < 1.5
    )
    feedback = json.loads(camera.send(turned)[1])
    assert (feedback["is_placed"], feedback["size"], len(feedback["outlines"])) == (True, [540, 960], 16)


def test_its_key_sends_frames_and_nothing_else_and_no_other_key_sends_frames(host):
    camera, keys = Phone(host), host.server.keys
    key, script = keys.cameras["Phone"], host.client.application.test_client()

    assert camera.ask("GET", f"/?camera={key}")[0] == 200
    for path in ("/api/state", "/ui/setup", "/ui/picture.jpg"):
        assert camera.ask("GET", f"{path}?camera={key}&host={keys.host}")[0] == 403
        assert script.get(f"{path}?camera={key}&key={key}&host={key}").status_code == 401
    for other in ("", keys.join, keys.host):
        assert camera.ask("POST", f"/frame?camera={other}", JPEG)[0] == 401


def test_its_key_outlasts_a_restart_until_it_is_revoked(tmp_path):
    with evening(tmp_path, ["phone"]) as host:
        query = Phone(host).url.query
    certificate = (tmp_path / "camera-certificate.pem").read_bytes()

    with evening(tmp_path, ["phone"]) as host:
        camera = Phone(host)
        assert (camera.url.query, camera.send()[0]) == (query, 200)
        send(host, "cameras/revoke", camera="Phone")
        successor = Phone(host)
        assert (camera.send()[0], successor.send()[0]) == (401, 200)
        send(host, "cameras/remove", camera="Phone")
        send(host, "cameras/add", source="phone")
        assert successor.send()[0] == 401
    assert (tmp_path / "camera-certificate.pem").read_bytes() == certificate


def test_frames_that_are_too_large_too_many_or_no_pictures_are_refused(host, monkeypatch):
    camera = Phone(host)
    size_at = JPEG.index(b"\xff\xc0") + 5
    huge = JPEG[:size_at] + (5000).to_bytes(2) * 2 + JPEG[size_at + 4 :]

    # Only the header is sent, so the answer cannot have waited for the body.
    assert camera.send(None, headers={"Content-Length": "8000001"})[0] == 413
    assert camera.send(None, headers={"Transfer-Encoding": "chunked"})[0] == 413
    assert b"17 megapixels" in camera.send(huge)[1]
    assert [camera.send(body)[0] for body in (b"", b"hello", JPEG[:9000], JPEG)] == [400, 400, 400, 200]
    monkeypatch.setattr(phone, "MOST_FPS", 0.001)
    assert camera.send()[0] == 429


def test_the_newest_page_takes_over_and_silence_is_noticed(host, monkeypatch):
    camera = Phone(host)

    assert [camera.send(more=f"sender={page}")[0] for page in "abab"] == [200, 200, 409, 200]
    monkeypatch.setattr(phone, "_SILENCE_S", 0)
    wait_until(lambda: host.server.tracking.table_view.status == phone.SILENT)


def test_a_stalled_or_refused_handshake_holds_up_nobody_and_is_no_news(host, caplog):
    camera = Phone(host)
    address = (camera.url.hostname, camera.url.port)

    with socket.create_connection(address), socket.create_connection(address) as stalled:
        stalled.send(b"\x16\x03")
        with pytest.raises(ssl.SSLCertVerificationError), closing(HTTPSConnection(*address)) as wary:
            wary.request("GET", "/")
        assert camera.send()[0] == 200

    assert caplog.records == []


def test_the_certificate_is_one_that_iphones_take_and_is_renewed_only_for_a_new_address(tmp_path):
    path = tmp_path / "certificate.pem"
    path.write_text("cut short")
    ensure_certificate(path, ["127.0.0.2"])
    ensure_certificate(path, ["127.0.0.3", "localhost"])
    content = path.read_bytes()
    ensure_certificate(path, ["127.0.0.2"])

    certificate = x509.load_pem_x509_certificate(content)
    names, usage = (
        certificate.extensions.get_extension_for_class(kind).value
        for kind in (x509.SubjectAlternativeName, x509.ExtendedKeyUsage)
    )
    assert (path.read_bytes(), [str(name.value) for name in names]) == (
        content,
        ["127.0.0.3", "localhost", "127.0.0.2"],
    )
    assert list(usage) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert (certificate.not_valid_after_utc - certificate.not_valid_before_utc).days <= 825


def test_a_camera_app_on_the_local_network_may_sign_its_own_certificate(tmp_path):
    ensure_certificate(path := tmp_path / "certificate.pem", ["localhost"])

    with web_server(lambda _: (200, {"Content-Type": "image/jpeg"}, JPEG), certificate=path) as url:
        feed = connect_stream(StreamAddress.parse(url)).feed
        assert (feed.grab(), feed.decode(0).size_px) == (True, (960, 540))
