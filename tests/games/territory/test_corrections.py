import pytest

from tablecam.games.territory.corrections import FitField, SetRoof
from tablecam.geometry.plane import Pose
from tablecam.rules.umpire import IllegalError, RefusedError
from tests.games.territory.pieces import battle, box, offered, proposed, red, set_up
from tests.rules.playing import play

ASKEW = Pose((20, -7), 25)
CORNERS = [ASKEW.to_world(corner) for corner in ((0, 0), (192, 0), (192, 192), (0, 192))]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 3, 2, 1), (0, 2, 1, 3)])
def test_four_taps_in_any_order_fit_the_grid(order):
    state = play(set_up(), FitField(corners=[CORNERS[index] for index in order]))
    assert state.layout.origin_mm == pytest.approx((160, -56))
    assert (state.layout.rotation_deg, state.scale) == pytest.approx((25, 1))


def test_units_and_terrain_follow_the_grid_or_stay_on_the_table():
    state = set_up(red("t", ASKEW.to_world((40, 50))), terrain=[box("wall", 20, -7, 30, 30)])
    assert play(state, FitField(corners=CORNERS)).unit("t").at == state.unit("t").at
    kept = play(state, FitField(corners=CORNERS, keep_on_table=True))
    assert kept.unit("t").at == pytest.approx((40, 50))
    assert kept.terrain[0].outline[0] == pytest.approx((0, 0), abs=1e-9)


def test_taps_that_make_no_field_are_refused():
    with pytest.raises(RefusedError, match="all four"):
        play(set_up(), FitField(corners=CORNERS[:3]))
    with pytest.raises(RefusedError, match="too close"):
        play(set_up(), FitField(corners=[(0, 0), (1, 0), (1, 1), (0, 1)]))
    with pytest.raises(IllegalError, match="no square"):
        play(set_up(), FitField(corners=[(0, 0), (192, 0), (192, 128), (0, 128)]))


def climber(**fields):
    return battle(red("o", (50, 50), "officer", tags=[{"id": 10, "height_mm": 3.2}], **fields))


def test_a_tap_raises_a_figures_tag_and_another_lowers_it():
    state = play(climber(), offered(climber(), unit="o")["On a roof"].action)
    assert state.unit("o").tags[0].height_mm == pytest.approx(3.2 + 6 * 9.6)
    state = play(state, SetRoof(unit="o", bricks=10))
    assert state.unit("o").tags[0].height_mm == pytest.approx(99.2)
    state = play(state, offered(state, unit="o")["On the ground"].action)
    assert state.unit("o").tags[0].height_mm == 3.2
    assert offered(state, unit="o")["On a roof"].action.bricks == 10


def test_a_place_recorded_at_the_wrong_height_is_put_right_once_for_free():
    state = play(climber(spent=True), SetRoof(unit="o", bricks=6))
    assert not proposed(state, "o", (90, 50)).verdict.allows
    state = play(state, proposed(state, "o", (46, 50)).confirm.action)
    assert state.unit("o").at == (46, 50)
    assert not proposed(state, "o", (42, 50)).verdict.allows


def test_a_height_given_before_the_move_makes_no_move_free():
    state = play(climber(), SetRoof(unit="o", bricks=6))
    assert play(state, proposed(state, "o", (46, 50)).confirm.action).unit("o").moved == 4
