import re

import pytest

OPEN_TO_PLAYERS = re.compile(
    r"/$|/screen|/tv/|/report|/api/|/ui/(screen/|events|actions|inspect|plan|show|panel|log|past|"
    r"picture(?!.*/(switch|remove-all))|"
    r"forces|design|fleet|tags|seat$|seat/answers|computer|demo|photo|print|rematch|help/|quick/as-they-stand)"
)
NOTE = {"revision": 0, "request_id": "a", "type": "note", "text": "Hello"}


def every_route(app):
    routes = [
        (method, re.sub(r"<[^>]*>", "1", re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)))
        for rule in app.url_map.iter_rules()
        if rule.endpoint != "static"
        for method in rule.methods - {"HEAD", "OPTIONS"}
    ]
    assert len(routes) > 30
    return routes


@pytest.mark.parametrize("query", ["", "?key=wrong", "?key=", "?host=", "?key=%C3%A9"])
def test_every_route_is_closed_to_a_stranger_even_on_loopback(app, device, query):
    stranger = device().client
    for method, path in every_route(app):
        assert stranger.open(path + query, method=method).status_code == 401, path


def test_every_other_route_is_the_hosts_alone(app, server, device):
    player = device().join("Ann", "red").client
    for method, path in every_route(app):
        if not OPEN_TO_PLAYERS.match(path):
            assert (
                player.open(f"{path}?host={server.keys.join}", method=method, json={}).status_code == 403
            ), path


def test_a_new_key_shuts_players_out_until_they_scan_again(server, device, host):
    old_key, ann = server.keys.join, device().join("Ann", "red")
    stream = ann.get("/ui/events", buffered=False).response
    next(stream)
    host.post("/ui/new-key")
    assert [event for event in stream if b"ping" not in event] == []
    assert ann.get("/api/state").status_code == 401
    assert device().get(f"/api/state?key={old_key}").status_code == 401
    assert host.get("/api/state").status_code == 200
    assert (
        ann.join()
        .act({"type": "add-units", "side": "red", "units": [{"name": "A", "kind": "drone"}]})
        .json["author"]
        == "Ann"
    )


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:81"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example", "Origin": "http://127.0.0.1.other.example"},
    ],
)
def test_another_site_can_do_nothing(server, host, headers):
    key = f"?key={server.keys.join}"
    assert host.post(f"/api/actions{key}", json=NOTE, headers=headers).status_code == 403
    assert host.get(f"/ui/picture.jpg{key}", headers=headers).status_code == 403
    assert server.match.now.revision == 0


@pytest.mark.parametrize("name", ["localhost", "127.0.0.1:8642", "[::1]:8642"])
def test_our_own_names_and_origin_pass(server, device, name):
    headers = {"Host": name, "Origin": f"http://{name}"}
    assert (
        device().post(f"/api/actions?key={server.keys.join}", json=NOTE, headers=headers).status_code == 200
    )


def test_pages_carry_a_strict_content_security_policy(host):
    policy = host.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_a_player_is_never_told_a_key(server, device):
    news = next(device().join("Ann").get("/ui/events", buffered=False).response).decode()
    assert "event: room" in news
    assert not any(key in news for key in (server.keys.host, server.keys.join, server.keys.signing))


def test_the_host_can_allow_more(server, device, host):
    ann, _ = device().join("Ann", "red"), device().join("Bo", "blue")
    for_blue = {"type": "add-units", "side": "blue", "units": [{"name": "A", "kind": "drone"}]}
    assert ann.act(for_blue).status_code == 403
    host.post("/ui/seats", json={"any_side": True})
    assert ann.act(for_blue).status_code == 200
    host.post("/ui/seats", json={"any_side": False})
    host.post(f"/ui/seats/{server.seats.now.seats[0].id}", json={"sides": ["red", "blue"]})
    assert ann.act(for_blue).status_code == 200


def test_a_player_cannot_read_another_sides_records(device):
    ann, bo = device().join("Ann", "red"), device().join("Bo", "blue")
    bo.act({"type": "add-units", "side": "blue", "units": [{"name": "Mule", "kind": "corvette"}]})
    assert ann.post("/ui/design", json={"unit": "Mule", "values": {}}).status_code == 403
    assert ann.get("/ui/fleet.toml?side=blue").status_code == 403
    assert ann.get("/ui/print/fleet.pdf?side=blue").status_code == 403
    assert ann.get("/ui/forces").json["units"] == {}
