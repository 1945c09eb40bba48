import math
from dataclasses import replace
from itertools import combinations

import pytest

from tablecam.computer import quick_battle as drawing_up
from tablecam.computer.quick_battle import quick_battle
from tablecam.games import rules_for, rules_ids
from tablecam.geometry import hulls
from tablecam.play.stands import find_stands
from tablecam.play.table_fit import on_a_table_of
from tablecam.rules.views import HOST, Selection
from tablecam.vision.live.table_view import TableView
from tablecam.vision.observation import TrackedTag
from tablecam.vision.table import Anchor, Table
from tests.printing.pages import find_tags, text_of
from tests.vision.sources.fakes import wait_until

DINING_TABLE_MM, END_ON_MM, CLUB_TABLE_MM = (1200.0, 700.0), (800.0, 1400.0), (2400.0, 1750.0)


def start_offer(rules, state):
    offers = [offer for offer in rules.offers(state, HOST, Selection()) if offer.rank == "main"]
    return next((offer for offer in offers if offer.action.type_name() == "start-battle"), offers[0])


def assert_ready_to_play(rules, state):
    length_mm, depth_mm = state.layout.size_mm
    on_map = [unit for unit in state.units if rules.presence(state, unit).on_map]
    for unit in on_map:
        x_mm, y_mm = state.table_from_game(unit.pose).at
        assert 0 < x_mm < length_mm, unit.name
        assert 0 < y_mm < depth_mm, unit.name
        assert len(unit.tags) == 1
    outlines = {unit.name: hulls.hull(unit.pose, *state.model_size(unit)) for unit in on_map}
    assert [(a, b) for a, b in combinations(outlines, 2) if outlines[a].overlaps(outlines[b])] == []
    assert len([side for side in state.all_sides if state.units_of(side)]) >= 2
    assert start_offer(rules, state).checked(state).verdict.answer == "yes"


@pytest.mark.parametrize("size_mm", [DINING_TABLE_MM, END_ON_MM, CLUB_TABLE_MM])
@pytest.mark.parametrize("rules_id", rules_ids())
def test_every_game_has_a_battle_that_fits_the_table_and_may_start(rules_id, size_mm):
    rules = rules_for(rules_id)
    drawn_up = quick_battle(rules, 36)
    state = on_a_table_of(drawn_up, size_mm)

    assert_ready_to_play(rules, state)
    assert [unit.pose for unit in state.units] == [unit.pose for unit in drawn_up.units]
    assert (state.scale == drawn_up.scale) == (size_mm == CLUB_TABLE_MM)


@pytest.mark.parametrize("rules_id", rules_ids())
def test_a_game_with_no_ready_battle_gets_forces_and_places_all_the_same(rules_id, monkeypatch):
    monkeypatch.setattr(drawing_up, "_SCENARIOS", ())
    rules = rules_for(rules_id)
    state = quick_battle(rules, 36)

    assert state.all_sides == ("red", "blue")
    assert len(state.units_of("red")) == len(state.units_of("blue")) > 0
    assert start_offer(rules, state).checked(state).verdict.answer == "yes"


def test_a_scale_set_by_hand_outlasts_a_new_measurement():
    by_hand = quick_battle(rules_for("deep-space"), 36).but(scale=0.3)
    assert on_a_table_of(by_hand, DINING_TABLE_MM).scale == 0.3


@pytest.fixture
def put_down(host, monkeypatch):
    """Has the camera see a unit's tag, so many millimetres and degrees off its place on record."""
    server, tags = host.server, {}
    seen = property(lambda _: TableView(tuple(tags.values()), status="", live=True), lambda *_: None)
    monkeypatch.setattr(type(server.tracking), "table_view", seen, raising=False)

    def put(unit, off_mm=0, off_deg=0, **changes):
        pose = server.match.now.state.table_from_game(unit.pose)
        tag = TrackedTag(unit.tags[0].id, pose.at[0] + off_mm, pose.at[1], pose.heading_deg + off_deg, 1)
        tags[tag.id] = replace(tag, **changes)
        server.model_watcher.look()

    return put


def choose(host, **choice):
    assert host.post("/ui/quick", json={"rules": "deep-space", **choice}).status_code == 200
    return host.server.match.now.state


def state_of(host):
    return host.server.match.now.state


def measure_the_table(host, size_mm):
    corners = [(0, 0), (size_mm[0], 0), size_mm, (0, size_mm[1])]
    anchors = tuple(Anchor(id=number, at=at) for number, at in enumerate(corners))
    host.server.tracking.set_table(Table(anchors=anchors))
    host.server.follow_game()


def standing(host, unit):
    now = host.server.match.now
    return find_stands(now.rules, now.state, host.server.tracking.table_view.tags)[unit.id].standing


def wait_for_enrolment(host, *units):
    ids = {unit.tags[0].id for unit in units}
    wait_until(lambda: not ids & set(state_of(host).quick.awaited_tags))


def test_the_table_may_be_measured_before_the_choice_or_after(host):
    unfitted = choose(host)
    measure_the_table(host, DINING_TABLE_MM)
    wait_until(lambda: state_of(host).scale < unfitted.scale)

    assert host.server.match.now.last.lines_for(HOST) == [
        "The battle now fits the table, which is 120 by 70 cm."
    ]
    assert state_of(host) == choose(host)


def test_a_model_near_its_place_deploys_where_it_is_and_a_far_one_is_to_be_carried(host, put_down):
    near, far, in_hand, *_ = choose(host).units
    put_down(far, off_mm=250)
    put_down(in_hand, resting=False)
    put_down(near, off_mm=60, off_deg=20)
    wait_until(lambda: standing(host, near) == "in-place")

    state = state_of(host)
    assert math.dist(state.unit(near.id).at, near.at) * state.mm_per_unit == pytest.approx(60)
    assert state.unit(near.id).course == pytest.approx((near.course + 20) % 360)
    assert (state.unit(far.id).at, standing(host, far)) == (far.at, "aside")
    assert in_hand.tags[0].id in state.quick.awaited_tags

    assert host.act({"type": "start-battle"}).status_code == 200
    assert standing(host, far) == "aside"


def test_a_model_that_arrives_after_the_start_has_made_no_move(host, put_down):
    late = choose(host).units[0]
    host.act({"type": "start-battle"})
    put_down(late, off_mm=250)
    wait_for_enrolment(host, late)
    assert standing(host, late) == "aside"

    put_down(late, off_mm=100)
    assert standing(host, late) == "moved"


def test_a_player_starts_only_their_own_models_where_they_stand(host, device, put_down):
    state = choose(host)
    red, blue = state.units_of("red")[0], state.units_of("blue")[0]
    put_down(red, off_mm=-150)
    put_down(blue, off_mm=150)
    wait_for_enrolment(host, red, blue)
    watcher, ann = device(), device()

    assert watcher.join("Wim").post("/ui/quick/as-they-stand").status_code == 403
    assert ann.join("Ann", "red").post("/ui/quick/as-they-stand").status_code == 200
    assert (standing(host, red), standing(host, blue)) == ("in-place", "aside")
    assert ann.post("/ui/quick", json={"rules": "deep-space"}).status_code == 403


def test_any_player_sizes_the_computers_model_and_no_size_stops_the_start(host, device):
    state = choose(host, against_computer=True)
    assert state.computer_sides == {"blue": "easy"}
    ship, ann = state.units_of("blue")[0], device().join("Ann", "red")
    sizing = {"type": "size-model", "unit": ship.id, "length": 5, "width": 2}

    assert ann.act(sizing).status_code == 200
    assert state.model_size(state_of(host).unit(ship.id)) == pytest.approx((5, 2), abs=0.01)
    assert ann.act({**sizing, "length": 0}).status_code == 400
    assert ann.act({"type": "start-battle"}).status_code == 200


def test_a_choice_that_cannot_be_played_leaves_the_open_game(host):
    open_game = host.server.match.now.game_id
    for choice, cause in (
        ({"rules": "chess"}, "no rules called"),
        ({"rules": "measure-only", "against_computer": True}, "computer cannot play"),
    ):
        assert cause in host.post("/ui/quick", json=choice).json["error"]
    assert host.server.match.now.game_id == open_game


def test_one_pdf_holds_the_anchors_and_every_named_tag_and_card(host):
    state = choose(host)
    pdf = host.get("/ui/print/battle.pdf?paper=letter").data

    wanted_mm = dict.fromkeys(range(4), 80) | {
        tag.id: tag.size_mm for unit in state.units for tag in unit.tags
    }
    assert {tag.id: tag.size_mm for tag in find_tags(pdf)} == pytest.approx(wanted_mm, abs=0.3)
    text = text_of(pdf)
    assert all(f"{unit.tags[0].id} {unit.name}" in text for unit in state.units)
