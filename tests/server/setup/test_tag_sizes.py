import re

import pytest

from tablecam.errors import InputError
from tablecam.server.setup.tag_sizes import Plan, map_tags

SMALL = Plan(length="120", width="80", height="1.5 m", view_deg=78)


def sizes(plan):
    return {studs for row in map_tags(plan, "cm").studs for studs in row}


def test_overhead_one_size_serves_and_it_grows_in_dim_light_and_with_fewer_pixels():
    # The focal length is 1360 px, so 1 mm is 0.907 px, and 18 px is 19.9 mm: between 3 studs and 4.
    assert sizes(SMALL) == {4}
    assert sizes(SMALL.but(light="dim")) == {5}
    assert sizes(SMALL.but(lines=480)) == {10}
    assert map_tags(SMALL, "cm", size_px=(2160, 3840)).needed_studs == 3


def test_from_beside_the_table_the_far_edge_needs_larger_tags():
    tag_map = map_tags(SMALL.but(place="beside", height="1 m", setback="60"), "cm")
    far_to_near = [row[18] for row in tag_map.studs]

    assert far_to_near == sorted(far_to_near, reverse=True)
    assert far_to_near[0] >= 1.5 * far_to_near[-1]
    assert tag_map.summary == f"Tags of {tag_map.needed_studs} studs can be read all over the table."


@pytest.mark.parametrize("place", ["overhead", "beside"])
def test_a_camera_that_is_too_low_is_told_the_least_height_that_sees_everything(place):
    low = Plan(place=place, height="60 cm", setback="20")
    advised_cm = float(re.search(r"Raise it to ([\d.]+) cm", map_tags(low, "cm").cure)[1])

    assert 0 in sizes(low)
    assert 0 not in sizes(low.but(height=str(advised_cm)))
    assert "Raise it" in map_tags(low.but(height=str(advised_cm - 5)), "cm").cure


@pytest.mark.parametrize("height", ["", "nan", "-1 m", "1.5", "900 m", "tall"])
def test_an_impossible_height_is_named(height):
    with pytest.raises(InputError, match="Height above the table"):
        map_tags(SMALL.but(height=height), "cm")


def test_more_cameras_cover_a_long_table_and_facing_ones_need_smaller_tags():
    long = Plan(length="274", width="152", height="1.3 m")
    one_side = SMALL.but(place="beside", height="1 m", setback="60")

    assert map_tags(long, "cm").summary.startswith("No camera sees 5")
    assert [map_tags(long.but(cameras=2, height="2 m"), "cm").unseen_share] == [0]
    facing = map_tags(one_side.but(place="both-sides", cameras=2), "cm")
    assert facing.needed_studs < map_tags(one_side, "cm").needed_studs
    assert facing.cameras_at == [(0.5, -0.75), (0.5, 1.75)]
