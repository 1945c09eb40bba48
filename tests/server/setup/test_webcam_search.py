import pytest

from tablecam.server.setup import webcam_search
from tablecam.vision.sources.webcam import Webcam
from tests.server.setup.hosts import send
from tests.vision.sources.viewpoints import LEFT


@pytest.fixture
def plug_in(monkeypatch):
    def plug(*names, over_the_table=()):
        webcams = [Webcam(number, name, 0, number) for number, name in enumerate(names)]
        monkeypatch.setattr(webcam_search, "list_webcams", lambda: webcams)
        monkeypatch.setattr(
            webcam_search, "snapshot", lambda cam: LEFT.picture() if cam.name in over_the_table else None
        )

    return plug


def found(host):
    return [camera["name"] for camera in send(host, "cameras/find")["cameras"]]


@pytest.mark.parametrize(
    ("names", "over_the_table", "chosen"),
    [
        (["C920"], [], ["C920"]),
        (["C920", "FaceTime HD Camera", "OBS Virtual Camera"], [], ["C920"]),
        (["Integrated Camera"], [], []),
        (["Integrated Camera", "C920"], ["Integrated Camera"], ["Integrated Camera"]),
        (["C270", "C920", "Brio"], ["C270", "C920"], ["C270", "C920"]),
    ],
)
def test_the_webcams_over_the_table_are_picked_and_never_the_one_in_the_lid(
    host, plug_in, names, over_the_table, chosen
):
    plug_in(*names, over_the_table=over_the_table)

    assert found(host) == chosen


def test_a_webcam_that_the_host_dropped_is_not_picked_again(host, plug_in):
    plug_in("C920")
    found(host)
    send(host, "cameras/remove", camera="C920")

    assert found(host) == []
