import json
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tablecam.games import rules_for, rules_ids
from tablecam.play.gamefile import ready_game
from tablecam.play.preview import Weighing, preview
from tablecam.server import rate_limit
from tablecam.server.encoding import encode
from tablecam.server.screens.audience import MAX_SCREENS, MAX_WEIGHINGS_A_SECOND, MAX_WRONG_CODES_A_MINUTE
from tablecam.server.screens.highlights import highlights
from tablecam.vision.observation import TrackedTag
from tests.rules.playing import game
from tests.server.test_access import every_route

LASERS = {"kind": "corvette", "weapons": [{"kind": "laser", "count": 4}]}
WEIGH = "/ui/screen/weighing"


@pytest.fixture
def duel(server):
    ships = [
        {**LASERS, "name": "Vega", "side": "red", "at": [10, 20], "tags": [10]},
        {**LASERS, "name": "Rook", "side": "blue", "at": [40, 20]},
    ]
    turn = {"round": 1, "phase": "battle", "side": "red", "order": ["red", "blue"]}
    server.switch_to(server.saved_games.create(game("deep-space", *ships, turn=turn)))


@pytest.fixture
def tv(device, host):
    tv = device()
    assert tv.get(urlsplit(host.get("/ui/screen/addresses").json["screen"]).path).status_code == 200
    return tv


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now_s = 0.0

        def monotonic(self):
            return self.now_s

    monkeypatch.setattr(rate_limit, "time", Clock())
    return rate_limit.time


def shown(screen):
    with closing(screen.get("/ui/screen/events", buffered=False)) as stream:
        events = [event.splitlines() for event in next(stream.response).decode().strip().split("\n\n")]
    return {name.removeprefix("event: "): json.loads(data.removeprefix("data: ")) for name, data in events}


def weighed(screen):
    return shown(screen)["highlights"]["preview"]


def test_the_join_key_alone_opens_a_screen_that_takes_no_seat(server, device):
    tv = device()
    assert tv.get("/screen").status_code == 401
    assert tv.get(f"/screen?key={server.keys.join}").status_code == 200
    assert shown(tv)["game"]["revision"] == 0
    assert tv.get("/").status_code == 401
    assert server.seats.now.seats == ()


def test_a_short_address_opens_the_screen_and_nothing_else(app, tv):
    opened = {path for method, path in every_route(app) if tv.client.head(path).status_code in (200, 204)}
    assert opened == {"/screen", "/ui/screen/events", "/ui/screen/events/admission", "/ui/picture.jpg"}
    assert {tv.post(path).status_code for method, path in every_route(app) if method == "POST"} == {401}


def test_a_new_join_key_ends_a_screen_and_its_address(host, tv):
    address = urlsplit(host.get("/ui/screen/addresses").json["screen"]).path
    with closing(tv.get("/ui/screen/events", buffered=False)) as stream:
        next(stream.response)
        host.post("/ui/new-key")
        assert [event for event in stream.response if b"ping" not in event] == []
    assert (tv.get("/screen").status_code, tv.get(address).status_code) == (401, 401)


def test_wrong_addresses_are_limited(device, host, clock):
    address, tv = urlsplit(host.get("/ui/screen/addresses").json["screen"]).path, device()
    assert {tv.get("/tv/000000").status_code for _ in range(MAX_WRONG_CODES_A_MINUTE)} == {401}
    assert (tv.get("/tv/000000").status_code, tv.get(address).status_code) == (429, 429)
    clock.now_s += 61
    assert tv.get(address).status_code == 200


def test_screens_are_counted_and_limited(host, tv):
    with ExitStack() as streams:
        for _ in range(MAX_SCREENS):
            streams.enter_context(closing(tv.get("/ui/screen/events", buffered=False)))
        assert host.room()["screens"] == MAX_SCREENS
        assert tv.get("/ui/screen/events").status_code == 503
        assert "8 screens" in tv.get("/ui/screen/events/admission").json["error"]
    assert host.room()["screens"] == 0


def test_a_weighed_shot_has_the_phones_odds_but_none_of_its_text(duel, device, tv):
    ann, aim = device().join("Ann", "red"), {"unit": "Vega", "target": "Rook"}
    shot = ann.post("/ui/inspect", json=aim).json["shots"][0]
    ann.post(WEIGH, json={**aim, "shot": shot["label"]})
    assert (weighed(tv)["chance"], weighed(tv)["sentence"]) == (
        shot["chances"][-1]["value"],
        shot["headline"],
    )
    ann.post(WEIGH, json={**aim, "shot": "I carry ore"})
    assert "I carry ore" not in json.dumps(shown(tv))
    assert weighed(tv)["figure"].endswith(" in")


def test_only_the_acting_player_is_shown(duel, device, tv):
    ann, bo = device().join("Ann", "red"), device().join("Bo", "blue")
    assert device().join("Cy").post(WEIGH, json={"unit": "Vega"}).status_code == 403
    for unit in ("Rook", "Vega", "Nobody"):
        bo.post(WEIGH, json={"unit": unit})
        assert weighed(tv) is None
    ann.post(WEIGH, json={"unit": "Vega", "move": {"at": [200, 20], "heading": 0}})
    bo.post(WEIGH, json={})
    assert weighed(tv)["figure"] == "Not allowed"
    assert ann.act({"type": "end-turn", "side": "red"}).status_code == 200
    assert weighed(tv) is None


def test_what_phones_send_is_limited(duel, device, clock):
    ann = device().join("Ann", "red")
    too_large = ann.post(WEIGH, json={"unit": "Vega", "shot": "x" * 2000})
    assert (too_large.status_code, too_large.json["error"]) == (413, "That is larger than the limit of 2 kB.")
    answers = [ann.post(WEIGH, json={"unit": "Vega"}).status_code for _ in range(MAX_WEIGHINGS_A_SECOND + 1)]
    assert answers == [200] * MAX_WEIGHINGS_A_SECOND + [429]


def test_a_moved_stand_shows_with_no_phone_and_a_model_left_behind_is_an_errand(duel, server, host):
    state = server.match.now.state
    x_mm, y_mm = state.table_from_game(state.unit("Vega").pose).at
    ahead = (TrackedTag(10, x_mm + 50, y_mm, 0, 1),)
    assert highlights(server.match.now, None, ahead).preview.figure == "Legal"
    assert host.act({"type": "stand-aside", "unit": "Vega", "stand": [x_mm + 50, y_mm, 0]}).status_code == 200
    after = highlights(server.match.now, None, ahead)
    assert (after.preview, [(errand.unit, errand.goal.at) for errand in after.errands]) == (
        None,
        [("Vega", (10, 20))],
    )


@pytest.mark.parametrize("rules_id", rules_ids())
def test_every_game_has_a_preview_of_a_unit_a_target_and_a_spot(rules_id):
    rules = rules_for(rules_id)
    state = ready_game(rules, "scenarios", "demo")
    unit, target = (next(u for u in state.units_of(side) if u.at) for side in state.all_sides[:2])
    for weighing in (Weighing(unit.id, target.id), Weighing(unit.id, spot=target.at)):
        assert json.loads(encode(preview(rules, state, weighing)))["figure"]
    assert preview(rules, state, Weighing(unit.id)).unit == unit.id
    assert preview(rules, state, Weighing(unit.id, "Nobody")) is None
