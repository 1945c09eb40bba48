import pytest
import shapely

from tablecam.games.territory import RULES
from tablecam.games.territory.command import in_command
from tests.games.territory.pieces import battle, blue, red, set_up


def commanded(*units):
    """Whether the last unit is in command."""
    state = set_up(*units)
    return in_command(state, state.units[-1])


@pytest.mark.parametrize(("officers", "troops", "reach"), [(0, 0, 32), (1, 0, 64), (0, 1, 64), (1, 1, 96)])
def test_each_radio_adds_a_plate_and_the_limit_is_included(officers, troops, reach):
    officer = red("o", (0.1, 5), "officer", radio=officers)
    assert commanded(officer, red("t", (reach + 0.1, 5), radio=troops))
    assert not commanded(officer, red("t", (reach + 0.11, 5), radio=troops))


@pytest.mark.parametrize(
    ("officers", "troops", "link", "reach"), [(0, 0, 96, 64), (1, 0, 128, 64), (0, 1, 96, 96)]
)
def test_an_aerial_relays(officers, troops, link, reach):
    officer = red("o", (0, 5), "officer", radio=officers)
    aerial, too_far = (red("v", (x, 5), "vehicle", aerial=True) for x in (link, link + 0.1))
    assert commanded(officer, aerial)
    assert commanded(officer, aerial, red("t", (link + reach, 5), radio=troops))
    assert not commanded(officer, aerial, red("t", (link + reach + 0.1, 5), radio=troops))
    assert not commanded(officer, too_far)
    assert not commanded(officer, too_far, red("t", (link, 5)))


def test_only_an_own_living_aerial_relays():
    officer, troop = red("o", (0, 5), "officer"), red("t", (60, 5))
    assert not commanded(officer, blue("v", (30, 5), "vehicle", aerial=True), troop)
    assert not commanded(officer, red("v", (30, 5), "vehicle", aerial=True, dead=True), troop)
    assert not commanded(officer, red("v", (30, 5), "vehicle"), troop)


def test_a_vehicle_with_no_aerial_is_commanded_like_a_troop():
    assert commanded(red("o", (0, 5), "officer"), red("v", (32, 5), "vehicle"))
    assert not commanded(red("o", (0, 5), "officer"), red("v", (33, 5), "vehicle"))


def test_a_passenger_is_where_its_vehicle_is():
    assert commanded(red("o", kind="officer", aboard="v"), red("v", (100, 5), "vehicle"), red("t", (130, 5)))
    assert not commanded(
        red("o", (0, 5), "officer"), red("v", (100, 5), "vehicle"), red("t", (0, 5), aboard="v")
    )


def test_with_no_officer_no_one_is_in_command():
    assert not commanded(
        red("o", (0, 5), "officer", dead=True), blue("e", (0, 5), "officer"), red("t", (1, 5))
    )


@pytest.mark.parametrize("radio", [False, True])
def test_the_drawn_range_is_where_a_troop_is_in_command(radio):
    senders = red("o", (20, 20), "officer"), red("v", (90, 60), "vehicle", aerial=True)
    state = battle(*senders, red("t", (30, 30), radio=radio))
    (drawn,) = (shape for shape in RULES.unit_shapes(state, state.unit("t")) if shape.label == "Command")
    region = shapely.union_all([shapely.Polygon(path) for path in drawn.paths])
    for at in ((x, y) for x in range(3, 192, 17) for y in range(3, 192, 17)):
        if region.boundary.distance(shapely.Point(at)) > 0.1:
            assert commanded(*senders, red("t", at, radio=radio)) == shapely.contains_xy(region, *at)
