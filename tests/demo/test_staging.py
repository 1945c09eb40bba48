from contextlib import closing

import pytest

from tablecam.demo.staging import Stage
from tablecam.geometry.plane import Pose
from tablecam.rules import rules_for
from tablecam.vision.watcher import Watcher
from tests.rules.playing import game

RULES = rules_for("deep-space")
SHIP = {"kind": "corvette", "side": "red"}


@pytest.fixture
def stage():
    with closing(Watcher(lambda: None)) as watcher:
        yield Stage(watcher)


def places(stage):
    return {stand.tag_id: stand.at_mm for stand in stage.table.stands}


def test_only_a_hand_moves_a_model(stage):
    state = game("deep-space", {**SHIP, "name": "Vega", "at": [10, 20], "tag": 10}, scale="1 cm")
    stage.follow("game", RULES, state)
    stage.follow("game", RULES, state.with_units(state.unit("Vega").but(at=(50, 20))))
    assert places(stage) == {10: pytest.approx((100, 200))}
    stage.move(state, state.unit("Vega"), Pose((30, 40), 0))
    assert places(stage) == {10: pytest.approx((300, 400))}


def test_new_units_are_put_down_apart_and_destroyed_ones_are_lifted(stage):
    state = game("deep-space", {**SHIP, "name": "A", "tag": 10}, {**SHIP, "name": "B", "tag": 11})
    stage.follow("game", RULES, state)
    spare = stage.put_down_spare(RULES, state)
    assert len(set(places(stage).values())) == 3
    stage.follow("game", RULES, state.with_units(state.unit("A").but(destroyed=True)))
    assert places(stage).keys() == {11, spare}
