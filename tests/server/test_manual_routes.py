import pytest


@pytest.fixture
def watcher(device):
    return device().join()


def test_a_watcher_reads_terms_pages_and_pictures(watcher):
    assert "breach" in watcher.get("/ui/help/guide").json["terms"]
    assert watcher.get("/ui/help/term?name=DP").json["title"] == "Drive points"
    assert watcher.get("/ui/help/page?file=docs/troubleshooting.md").json["title"] == "Troubleshooting"
    with watcher.get("/ui/help/picture?file=docs/rigs/broom.svg") as picture:
        assert picture.mimetype == "image/svg+xml"


@pytest.mark.parametrize(
    "path", ["term?name=pizza", "page", "page?file=docs/../pyproject.toml", "picture?file=docs/playing.md"]
)
def test_nothing_else_is_found(watcher, path):
    answer = watcher.get(f"/ui/help/{path}")
    assert (answer.status_code, answer.json["kind"]) == (400, "input")
