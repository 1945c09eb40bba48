import json

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tablecam.errors import InputError
from tablecam.geometry.plane import Pose
from tablecam.rules.state import MAX_SIDES, MAX_UNITS, State, Unit, numbered, range_error
from tests.rules.playing import game

Plain = State[Unit]
TURNED = {"scale": 0.5, "layout": {"origin_mm": [100, 50], "rotation_deg": 90}}


def plain(*units, **fields):
    return Plain.parse({"rules": "plain", "units": list(units), **fields})


def test_game_lengths_are_in_the_games_unit_and_tags_in_millimetres():
    (unit,) = plain({"name": "A", "at": ["1 ft", -2], "tags": [{"id": 12, "height_mm": "3 bricks"}]}).units
    assert (unit.id, unit.at, unit.tags[0].height_mm) == ("A", (12, -2), 28.8)


@pytest.mark.parametrize("tags", [{"tag": 12}, {"tags": [12]}, {"Tags": [{"ID": 12}]}])
def test_a_tag_may_be_given_by_its_number_alone(tags):
    assert [tag.id for tag in plain({"name": "A", **tags}).units[0].tags] == [12]


def test_the_document_is_json_and_reads_back_the_same():
    state = plain({"name": "A", "side": "red", "at": [1.5, 2], "tag": 12}, **TURNED)
    assert Plain.parse(json.loads(json.dumps(state.document()))) == state


@pytest.mark.parametrize(
    ("units", "message"),
    [
        ([{"name": "A"}, {"name": "A"}], "two units are called 'A'"),
        ([{"name": "A", "tag": 12}, {"name": "B", "tag": 12}], "tag 12 is on both A and B"),
        ([{"name": "A", "side": "Red"}, {"name": "B", "side": "red"}], "spelt both 'Red' and 'red'"),
        ([{"name": str(n), "side": str(n)} for n in range(MAX_SIDES + 1)], "at most 12 sides"),
        ([{"name": str(n)} for n in range(MAX_UNITS + 1)], "at most 500 items"),
        ([{"name": "A" * 61}], "at most 60 characters"),
        ([{"name": "A", "length": -1}], "length: should be at least 0"),
        ([{"name": "A", "at": [float("nan"), 0]}], "finite"),
        ([{"name": "A", "heading": float("inf")}], "finite"),
        ([{"name": "A", "at": [1e7, 0]}], "at most 1000000"),
    ],
)
def test_what_cannot_be_a_game_is_named(units, message):
    with pytest.raises(InputError, match=message):
        plain(*units)


@pytest.mark.parametrize("scale", [0, 5000])
def test_a_lengths_own_limits_hold_within_those_of_every_length(scale):
    with pytest.raises(InputError, match="scale: should be"):
        plain(scale=scale)


def test_a_unit_is_found_by_id_or_by_name_in_any_case():
    state = plain({"id": "first", "name": "Red Vega"})
    assert state.unit("first") is state.unit("red-vega")
    with pytest.raises(InputError, match="Did you mean 'Red Vega'"):
        state.unit("Red Vgea")


def test_an_unplaced_unit_says_how_to_place_it():
    with pytest.raises(InputError, match="A has no position yet"):
        _ = plain({"name": "A"}).units[0].pose


def test_units_are_replaced_in_place_added_at_the_end_and_removed():
    state = plain({"name": "A"}, {"name": "B", "side": "blue"}, sides=["red"])
    changed = state.with_units(Unit(name="C"), state.unit("A").but(name="Renamed")).without_units("B")
    assert [(unit.id, unit.name) for unit in changed.units] == [("A", "Renamed"), ("C", "C")]
    assert (state.all_sides, changed.free_name("A")) == (("red", "blue"), "A 2")


def test_a_numbered_name_is_free_and_still_fits():
    assert numbered("A", ["A", "A 2"]) == "A 3"
    assert len(numbered("A" * 60, ["A" * 60])) <= 60


def test_a_name_that_ends_in_a_number_counts_on():
    assert numbered("Ranger 2", ["Ranger", "Ranger 2"]) == "Ranger 3"
    assert numbered("Ranger 2", ["Ranger 2", "Ranger 3"]) == "Ranger 4"
    assert numbered("YT-1300", ["YT-1300"]) == "YT-1300 2"


def test_models_do_not_shrink_with_the_table_scale():
    state = plain({"name": "A", "at": [0, 0], "length": 4, "width": 2}, scale="1/2 in")
    assert shapely.bounds(state.hull(state.units[0])).tolist() == [-4, -2, 4, 2]


def test_the_layout_shifts_turns_and_scales_the_map():
    on_table = plain(**TURNED).table_from_game(Pose((10, 0), 0))
    assert (*on_table.at, on_table.heading_deg) == pytest.approx((100, 177, 90))


@given(st.floats(-500, 500), st.floats(-500, 500), st.floats(0, 359))
def test_table_and_game_poses_convert_both_ways(x, y, heading):
    state, pose = plain(**TURNED), Pose((x, y), heading)
    assert state.game_from_table(state.table_from_game(pose)).is_near(pose, 1e-9, 1e-9)


def test_fitting_recovers_a_known_layout_from_taps():
    start, truth = plain(), plain(**TURNED)
    meant = [(0, 0), (40, 0), (10, 30)]
    taps = {start.game_from_table(truth.table_from_game(Pose(at, 0))).at: at for at in meant}
    fitted = start.fitted(taps)
    assert (fitted.scale, *fitted.layout.origin_mm, fitted.layout.rotation_deg) == pytest.approx(
        (0.5, 100, 50, 90)
    )
    with pytest.raises(InputError, match="two different points"):
        start.fitted({(1, 1): (0, 0)})


def test_errors_of_two_positions_add_in_quadrature():
    assert range_error(Unit(name="A", error=0.3), Unit(name="B", error=0.4)) == pytest.approx(0.5)


def test_a_side_that_joins_late_plays_last():
    state = game("measure-only", sides=["red", "green", "blue"], turn={"order": ["blue", "gone", "red"]})
    assert state.turn_order == ("blue", "red", "green")
