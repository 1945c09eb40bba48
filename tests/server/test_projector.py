from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tablecam.vision.projector.aligner import NO_CAMERA

EVENTS = "/ui/projector/events?width=1280&height=720&id="


def address(device, kind):
    return urlsplit(device.get("/ui/screen/addresses").json[kind]).path


def test_only_the_host_and_its_address_may_project(server, device, host):
    ann, tv, projector = device().join("Ann", "red"), device(), device()
    assert ann.get("/ui/screen/addresses").json["projector"] is None
    tv.get(address(ann, "screen"))
    for guest in (ann, tv):
        assert guest.get(f"/projector?key={server.keys.join}").status_code == 403
        assert guest.get(f"{EVENTS}1").status_code == 403
    assert "projector.js" in projector.get(address(host, "projector")).text
    with closing(projector.get(f"{EVENTS}1", buffered=False)) as stream:
        assert NO_CAMERA in next(stream.response).decode()
    assert projector.get("/api/state").status_code == 401


def test_one_projector_at_a_time_and_a_page_takes_over_from_itself(server, host):
    first = host.get(f"{EVENTS}1", buffered=False)
    next(first.response)
    aligner = server.projection.connection.aligner
    assert host.get(f"{EVENTS}2").status_code == 503
    with closing(host.get(f"{EVENTS}1", buffered=False)):
        assert [event for event in first.response if b"ping" not in event] == []
        first.close()
        assert server.projection.connection.aligner is aligner
        assert host.room()["projector"]["problem"] == NO_CAMERA
    assert (server.tracking.frame_gate, host.room()["projector"]) == (None, None)


@pytest.mark.parametrize("query", ["", "id=1&width=9000&height=720", "id=simulated&width=800&height=600"])
def test_a_window_past_the_limits_is_refused(server, host, query):
    assert host.get(f"/ui/projector/events?{query}").status_code == 400
    assert server.audience.screens == 0


def test_a_real_table_has_no_simulated_projector(host):
    assert host.post("/ui/demo/projector", json={"do": "switch-on"}).status_code == 400
    assert host.get("/ui/demo/camera.jpg").status_code == 204
