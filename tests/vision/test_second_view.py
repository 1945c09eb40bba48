"""Heights from a second view of an untidy table, and what must not teach a wrong one."""

import cmath
import math
from dataclasses import replace

import numpy as np
import pytest

from tablecam.vision.setup.survey import survey
from tests.vision.club import PLATE_MM, RIGS, club_table

CLUB = club_table(seed=1)
WEBCAM, PHONE = (CLUB.camera(seed, **settings) for seed, settings in enumerate(RIGS["photo"]))
IDS = [stand.id for stand in CLUB.stands]


def with_photo(photo):
    return survey({"webcam": CLUB.read(WEBCAM), "photo": photo}, CLUB.without_heights)


def off_mm(tag):
    return math.dist((tag.x_mm, tag.y_mm), (CLUB.tag(tag.id).x_mm, CLUB.tag(tag.id).y_mm))


def assert_true(result, within_mm=2.5):
    """No height that was learnt is wrong, and those stands are in their places."""
    tags = {tag.id: tag for tag in result.tags}
    for tag_id, measured in result.heights.items():
        assert tags[tag_id].height_mm == pytest.approx(CLUB.tag(tag_id).height_mm, abs=1.5), tag_id
        # No stand shows how far the table under it sags.
        assert measured.height_mm == pytest.approx(CLUB.above_table_mm(tag_id), abs=PLATE_MM), tag_id
        assert off_mm(tags[tag_id]) < min(within_mm, tags[tag_id].error_mm), tag_id


def test_one_photo_gives_every_height_and_the_webcams_lens():
    result = with_photo(CLUB.read(PHONE, seed=1))
    assert result.heights.keys() == set(IDS)
    assert result.warnings == ()
    assert_true(result)
    assert result.lenses["webcam"].camera_matrix[0][0] == pytest.approx(WEBCAM.focal_px, rel=0.01)


@pytest.mark.parametrize("distance_mm", [4, 150])
def test_stands_that_moved_across_the_line_of_sight_get_no_height(distance_mm):
    later = CLUB
    for tag_id in IDS[::5]:
        baseline = complex(*np.subtract(PHONE.position_mm, WEBCAM.position_mm)[:2])
        later = later.moved(tag_id, 1j * distance_mm * baseline / abs(baseline))
    result = with_photo(later.read(PHONE, seed=1))
    assert result.lacking == dict.fromkeys(IDS[::5], "moved")
    assert_true(result)


@pytest.mark.parametrize("distance_mm", [-30, 60])
def test_a_stand_that_slid_so_that_its_rays_still_meet_is_betrayed_by_its_size(distance_mm):
    later = CLUB
    for tag_id in IDS[::5]:
        tag = CLUB.tag(tag_id)
        one, other = (
            np.subtract(v.position_mm, (tag.x_mm, tag.y_mm, tag.height_mm)) for v in (WEBCAM, PHONE)
        )
        along = complex(*(one[:2] / one[2] - other[:2] / other[2]))
        later = later.moved(tag_id, cmath.rect(distance_mm, cmath.phase(along)))
    result = with_photo(later.read(PHONE, seed=1))
    assert result.lacking == dict.fromkeys(IDS[::5], "moved")
    assert_true(result)


def test_a_photo_from_the_webcams_own_direction_teaches_nothing():
    nearby_mm = tuple(np.add(WEBCAM.position_mm, (90, -60, 100)))
    beside_it = replace(PHONE, position_mm=nearby_mm, focal_px=1700)
    result = with_photo(CLUB.read(beside_it, seed=1))
    assert result.lacking == dict.fromkeys(IDS, "same direction")
    assert "webcam" not in result.lenses
    assert all(off_mm(tag) <= tag.error_mm for tag in result.tags)


@pytest.mark.parametrize("tag_id", [2, IDS[7]], ids=["an anchor", "a stand"])
@pytest.mark.parametrize(
    "spoil",
    [lambda core: core + 9 - 14j, lambda core: core * 0.6 + 300, lambda core: np.roll(core, 1)],
    ids=["shifted", "something else", "turned"],
)
def test_one_bad_reading_spoils_no_other_tag(tag_id, spoil):
    photo = CLUB.read(PHONE, seed=1)
    readings = [replace(tag, core=spoil(tag.core)) if tag.id == tag_id else tag for tag in photo.tags]
    result = with_photo(replace(photo, tags=readings))
    assert result.heights.keys() == set(IDS) - {tag_id}
    assert_true(result)
    assert all(off_mm(tag) < min(10, tag.error_mm) for tag in result.tags if tag.id != tag_id)
    assert not any(f"Anchor {other} " in " ".join(result.warnings) for other in (0, 1, 3))


def test_two_photos_need_no_webcam_and_nothing_typed():
    opposite = CLUB.camera(7, slant_deg=40, size=PHONE.size)
    result = survey({"one": CLUB.read(PHONE), "other": CLUB.read(opposite, seed=1)}, None)
    assert result.heights.keys() == set(IDS)
    assert_true(result, within_mm=3)
