import json

import pytest


@pytest.fixture
def script(server, device):
    """A client that has nothing but the join URL's query string."""
    client = device().client
    return lambda method, path, **options: client.open(
        f"{path}?key={server.keys.join}", method=method, **options
    )


def note(text="Hello", revision=0, request_id="first"):
    return {"revision": revision, "request_id": request_id, "type": "note", "text": text}


def test_a_fresh_folder_has_an_empty_game(script):
    assert script("GET", "/api/state").json == {"revision": 0, "tags": [], "units": []}
    assert script("GET", "/api/log").json == {"entries": []}


def test_a_note_raises_the_revision_once_and_a_stale_one_is_refused(script):
    for _ in range(2):
        assert script("POST", "/api/actions", json=note("<b>Zoë</b> 🚀")).json == {"revision": 1}
    stale = script("POST", "/api/actions", json=note(request_id="second"))
    assert (stale.status_code, stale.json["revision"]) == (409, 1)
    assert [entry["text"] for entry in script("GET", "/api/log").json["entries"]] == ["<b>Zoë</b> 🚀"]


def test_a_refused_request_id_is_not_used_up(script):
    assert script("POST", "/api/actions", json=note(revision=5)).status_code == 409
    for _ in range(2):
        assert script("POST", "/api/actions", json=note(revision=0)).json == {"revision": 1}


def test_the_stream_starts_with_the_present_state_and_follows_it(script):
    events = script("GET", "/api/events", buffered=False).response
    assert json.loads(next(events).removeprefix(b"data: ")) == script("GET", "/api/state").json
    script("POST", "/api/actions", json=note())
    assert json.loads(next(events).removeprefix(b"data: "))["revision"] == 1


def test_a_script_can_only_post_notes(script):
    action = {"revision": 0, "request_id": "a", "type": "add-side", "name": "red"}
    assert script("POST", "/api/actions", json=action).status_code == 403


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("", 400, "not valid JSON"),
        ("[]", 400, "JSON object"),
        ("[" * 100_000, 400, "not valid JSON"),
        (json.dumps(note(revision=float("nan"))), 400, "NaN"),
        (json.dumps(note()).replace(": 0", ": 1e999"), 400, "not valid JSON"),
        (json.dumps(note("\ud800")), 400, "not valid JSON"),
        (json.dumps(note(revision="0")), 400, "revision"),
        (json.dumps(note(revision=10**30)), 409, "changed"),
        (json.dumps({**note(), "type": "not"}), 400, "Did you mean 'note'"),
        (json.dumps({**note(), "txet": "x"}), 400, "Did you mean 'text'"),
        (json.dumps(note("x" * 2001)), 400, "at most 2000"),
        (json.dumps({"revision": 0, "type": "note", "text": "x"}), 400, "request_id: this is missing"),
        ("x" * 4_000_001, 413, "limit of 4 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_with_its_cause(server, script, body, status, cause):
    answer = script("POST", "/api/actions", data=body)
    assert answer.status_code == status
    assert cause in answer.json["error"]
    assert server.match.now.revision == 0


def test_a_fault_in_a_rule_is_shown_and_logged_and_the_server_goes_on(server, host, monkeypatch, caplog):
    def broken(*_):
        raise ZeroDivisionError

    monkeypatch.setattr(type(server.match.now.rules), "status", broken)
    assert b'"fault":"A fault in tablecam (ZeroDivisionError)' in next(
        host.get("/ui/events", buffered=False).response
    )
    assert host.get("/ui/past/0").status_code == 500
    assert "ZeroDivisionError" in caplog.text
    assert host.act({"type": "note", "text": "Still here"}).status_code == 200
