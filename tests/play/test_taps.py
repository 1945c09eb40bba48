import pytest

from tablecam.games import rules_for
from tablecam.play import taps
from tablecam.play.gamefile import ready_game
from tablecam.play.stands import find_stands
from tablecam.rules.views import HOST, Selection, Viewer
from tablecam.vision.observation import TrackedTag
from tests.rules.playing import game

RULES = rules_for("deep-space")
LASERS = {"kind": "corvette", "weapons": [{"kind": "laser", "count": 4}]}
DUEL = game(
    "deep-space",
    {**LASERS, "name": "Vega", "side": "red", "at": [10, 10], "tag": 10},
    {**LASERS, "name": "Rook", "side": "blue", "at": [40, 10]},
    scale="1 cm",
    turn={"round": 1, "phase": "battle", "side": "red"},
)


def test_a_unit_is_pointed_at_its_best_target_only_when_its_player_could_fire():
    def best_target(viewer, unit):
        shot = taps.inspect(RULES, DUEL, viewer, Selection(unit))["best_shot"]
        return shot and shot.target

    blue = Viewer(frozenset({"blue"}))
    assert [best_target(HOST, "Vega"), best_target(blue, "Vega"), best_target(blue, "Rook")] == [
        "Rook",
        None,
        None,
    ]


@pytest.mark.parametrize(("nudge_mm", "range_told"), [(0, None), (2, None), (11, pytest.approx(28.9))])
def test_a_nudge_within_the_tolerance_is_told_beside_the_range_on_record(nudge_mm, range_told):
    stands = find_stands(RULES, DUEL, [TrackedTag(10, 100 + nudge_mm, 100, 0, 1)])
    answer = taps.inspect(RULES, DUEL, HOST, Selection("Vega", "Rook"), stands=stands)
    assert (answer["measurement"].range, answer["range_between_stands"]) == (30, range_told)


def test_a_model_off_the_centre_of_its_hex_changes_no_range():
    rules = rules_for("hex-fleets")
    state = ready_game(rules, "scenarios", "demo")
    first, second = state.units[0], state.units[-1]
    (x_mm, y_mm), heading_deg = state.table_from_game(first.pose)
    stands = find_stands(rules, state, [TrackedTag(first.tags[0].id, x_mm + 15, y_mm, heading_deg, 1)])
    assert stands[first.id].standing == "in-place"
    answer = taps.inspect(rules, state, HOST, Selection(first.id, second.id), stands=stands)
    assert answer["range_between_stands"] is None
