"""The odds that the page shows, against pressing its button many times with seeded dice."""

import math
from random import Random

import pytest

from tablecam.games.deep_space.movement.moves import FlyMissiles
from tablecam.games.deep_space_campaign import RULES
from tablecam.rules.umpire import Umpire
from tests.games.deep_space.pieces import armed, battle, blue, red

TRIALS = 500
SQUADRON = {"equipment": ["comms", "sensors"], "squadron": "Alpha", "weapons": [armed("laser", 4)]}
MIXED = [armed("particle-beam", 2), armed("particle-beam", 1, "fixed")]

SCENES = {
    "4 × laser": battle(red(weapons=[armed("laser", 4)]), blue(speed=9, course=90)),
    "3 × particle beam": battle(
        red(kind="cruiser", weapons=MIXED, crew=5), blue(kind="cruiser", speed=4, course=180)
    ),
    "2 × laser at a component": battle(red(weapons=[armed("laser", 2)]), blue()),
    "2 × laser": battle(
        red(kind="fighter", pilot=True, weapons=[armed("laser", 2, "fixed")]),
        blue(kind="fighter", pilot=True),
    ),
    "2 × chaingun": battle(red(weapons=[armed("chaingun", 2)]), blue(kind="rocket", speed=18, course=180)),
    "Squadron: 8 × laser": battle(red(**SQUADRON), red("B", at=(0, 5), **SQUADRON), blue()),
    "5 × rocket": battle(
        red(weapons=[armed("rocket", 5)]), blue(kind="battleship", armor="1d10", at=(15, 0))
    ),
    "1 × anti-capital missile": battle(
        red(weapons=[armed("anti-capital-missile")], equipment=["sensors"]), blue()
    ),
    "1 × anti-fighter missile": battle(
        red(weapons=[armed("anti-fighter-missile")]), blue(equipment=["ecm"]), microscale=True
    ),
}


def is_harmed(state):
    target = state.find("T")
    return target is None or bool(target.damage or target.engine_lost)


@pytest.mark.parametrize("label", SCENES)
def test_the_shown_chance_is_how_often_it_happens(label):
    state, random = SCENES[label], Random(label)
    shown = next(odds for odds in RULES.shots(state, state.unit("A"), state.unit("T")) if odds.label == label)
    action = shown.fire.action
    if shown.fire.label == "Launch" and not state.microscale:
        state, action = action.resolve(state, Umpire()), FlyMissiles(side="red")
    harmed = sum(is_harmed(action.resolve(state, Umpire(random))) for _ in range(TRIALS))
    chance = shown.chances[-1].value
    assert 0.1 < chance < 0.9
    assert abs(harmed / TRIALS - chance) < 3.3 * math.sqrt(chance * (1 - chance) / TRIALS)
