import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablecam.errors import InputError
from tablecam.server.setup.anchor_layout import AnchorLayout, measured_table
from tablecam.server.setup.sheets import Sheets, print_scale

FIVE = ["0-1", "1-2", "2-3", "0-3", "0-2"]
TRAPEZIUM = [(0, 0), (1700, 0), (1500, 900), (150, 1000)]
askew = st.floats(-250, 250)


def taped(places, pairs):
    return {pair: f"{math.dist(places[int(pair[0])], places[int(pair[2])]):.2f} mm" for pair in pairs}


def places_of(table):
    return [anchor.at for anchor in table.anchors]


def test_two_sides_in_any_unit_make_a_rectangle():
    table = measured_table(AnchorLayout(distances={"0-1": "60", "0-3": "1,1 m"}), "in")

    assert places_of(table) == [(0, 0), (1524, 0), (1524, 1100), (0, 1100)]


@settings(max_examples=25)
@given(st.tuples(askew, askew, askew, askew), st.sampled_from([FIVE, [*FIVE, "1-3"]]))
def test_distances_give_back_any_four_cornered_layout(offsets, pairs):
    places = [(0, 0), (1700, 0), (1700 + offsets[0], 1000 + offsets[1]), (offsets[2], 1000 + offsets[3])]

    table = measured_table(AnchorLayout(method="distances", distances=taped(places, pairs)), "cm")

    assert np.allclose(places_of(table), places, atol=0.2)


def test_a_sixth_distance_that_is_slightly_off_widens_the_error():
    exact = taped(TRAPEZIUM, [*FIVE, "1-3"])
    tables = [
        measured_table(AnchorLayout(method="distances", distances=exact | slip), "mm")
        for slip in ({}, {"1-3": "1850"})
    ]

    assert tables[1].anchor_error > tables[0].anchor_error + 1


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"1-3": "190"}, "put anchors 1 and 3 184.5 cm apart, not 190 cm"),
        ({"0-2": "300"}, "anchors 0, 1 and 2 make no triangle"),
        ({"2-3": ""}, "Anchor 2 to 3: type a length"),
        ({"0-1": "1.7"}, "Anchor 0 to 1 should be 10 cm to 2000 cm, not 1.7 cm"),
        ({"0-1": "inf"}, "Anchor 0 to 1: .* not a length"),
    ],
)
def test_a_slip_of_the_tape_is_named(slip, message):
    with pytest.raises(InputError, match=message):
        measured_table(AnchorLayout(method="distances", distances=taped(TRAPEZIUM, FIVE) | slip), "cm")


@pytest.mark.parametrize("players", range(1, 9))
def test_players_blocks_of_ids_never_meet_however_many_each_prints(players):
    few, many = (Sheets(players=players, tags_each=count).id_blocks() for count in (5, 89))
    ids = [tag_id for block in many for tag_id in block]

    assert len(ids) == len(set(ids)) > 80
    assert not set(ids) & {*range(10), 17}
    assert few == [block[:5] for block in many]


def test_the_check_ruler_gives_the_print_scale():
    assert [print_scale(typed) for typed in ("97", "9,7 cm", '3 13/16"')] == [0.97, 0.97, 0.9684]
    with pytest.raises(InputError, match="Check its unit"):
        print_scale("9.7")
