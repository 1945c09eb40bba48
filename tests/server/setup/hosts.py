"""Going through the set-up as its page would."""

from contextlib import closing, contextmanager

from tablecam.server.app import create_app
from tablecam.server.table_server import TableServer
from tablecam.vision.pictures import encode_jpeg
from tests.server.hosting import Device
from tests.vision.sources.fakes import wait_until


@contextmanager
def evening(folder, sources=(), table=None, **options):
    with closing(TableServer(folder, **options)) as server:
        yield Device(create_app(server, sources, table), server).open_as_host()


def send(host, path, **body):
    answer = host.post(f"/ui/setup/{path}", json=body)
    assert answer.status_code == 200, answer.json
    return answer.json


def refusal(host, path, **body):
    answer = host.post(f"/ui/setup/{path}", json=body)
    assert answer.status_code == 400
    return answer.json["error"]


def watch(host, name="C920"):
    send(host, "cameras/add", source=name)
    wait_until(lambda: name in host.server.tracking.frames)


def live(host):
    return host.get("/ui/setup/live").json


def send_photo(device, bgr):
    return device.post("/ui/photo", data=encode_jpeg(bgr, 92))


def tags_of(host):
    return host.server.tracking.table_view.tags
