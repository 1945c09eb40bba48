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


def test_only_a_hand_moves_a_model(demo_table):
    state = game("deep-space", {**SHIP, "name": "Vega", "at": [10, 20], "tag": 10}, scale="1 cm")
    demo_table.follow("game", RULES, state)
    demo_table.follow("game", RULES, state.with_units(state.unit("Vega").but(at=(50, 20))))
    assert places(demo_table) == {10: pytest.approx((100, 200))}
    demo_table.move(state, state.unit("Vega"), Pose((30, 40), 0))
    assert places(demo_table) == {10: pytest.approx((300, 400))}


def test_new_units_are_put_down_apart_and_destroyed_ones_are_lifted(demo_table):
    state = game("deep-space", {**SHIP, "name": "A", "tag": 10}, {**SHIP, "name": "B", "tag": 11})
    demo_table.follow("game", RULES, state)
    spare = demo_table.put_down_spare(RULES, state)
    assert len(set(places(demo_table).values())) == 3
    demo_table.follow("game", RULES, state.with_units(state.unit("A").but(destroyed=True)))
    assert places(demo_table).keys() == {11, spare}
