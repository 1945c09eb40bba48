from contextlib import closing

import pytest

from tablecam.demo.demo_table import DemoTable
from tablecam.games import rules_for
from tablecam.geometry.plane import Pose
from tablecam.vision.live.tracking_thread import TrackingThread
from tests.rules.playing import game

RULES = rules_for("deep-space")
SHIP = {"kind": "corvette", "side": "red"}


@pytest.fixture
def demo_table():
    with closing(TrackingThread(lambda: None)) as tracking:
        yield DemoTable(tracking)


def places(demo_table):
    return {stand.tag_id: stand.at_mm for stand in demo_table.table.stands}


def test_the_hand_carries_a_model_where_the_rules_put_it_and_leaves_alone_one_that_a_player_moved(demo_table):
    state = game("deep-space", {**SHIP, "name": "Vega", "at": [10, 20], "tag": 10}, scale="1 cm")
    vega = state.unit("Vega")
    demo_table.follow("game", RULES, state)
    demo_table.move(state, vega, Pose((30, 40), 0))
    demo_table.follow("game", RULES, state.but(name="Renamed"))
    assert places(demo_table) == {10: pytest.approx((300, 400))}
    demo_table.follow("game", RULES, state.with_units(vega.but(at=(50, 20))))
    assert places(demo_table) == {10: pytest.approx((500, 200))}


def test_a_model_is_lifted_while_its_place_is_off_the_table(demo_table):
    state = game("deep-space", {**SHIP, "name": "Vega", "at": [10, 20], "tag": 10}, scale="1 cm")
    demo_table.follow("game", RULES, state)
    demo_table.follow("game", RULES, state.with_units(state.unit("Vega").but(at=(-50, 20))))
    assert places(demo_table) == {}
    demo_table.follow("game", RULES, state)
    assert places(demo_table) == {10: pytest.approx((100, 200))}


def test_new_units_are_put_down_apart_and_destroyed_ones_are_lifted(demo_table):
    state = game("deep-space", {**SHIP, "name": "A", "tag": 10}, {**SHIP, "name": "B", "tag": 11})
    demo_table.follow("game", RULES, state)
    spare = demo_table.put_down_spare(RULES, state)
    assert len(set(places(demo_table).values())) == 3
    demo_table.follow("game", RULES, state.with_units(state.unit("A").but(destroyed=True)))
    assert places(demo_table).keys() == {11, spare}
