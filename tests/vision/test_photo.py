from dataclasses import replace

import pytest

from tablecam.vision.photo import locate_photo
from tests.vision.filming import assert_right, by_id, look, off_mm, the_warning
from tests.vision.scenes import Viewpoint, usual_scene

SCENE = usual_scene()
TABLE = SCENE.table(lens=True, camera_height=800)


def phone(position_mm, target_mm):
    return Viewpoint(position_mm, target_mm, (1000, 750), 780, (0.03, -0.04, 0, 0), roll_deg=8)


@pytest.fixture(scope="module")
def known():
    return look(SCENE, TABLE).tags


def test_a_photo_of_the_whole_table_needs_nothing_known():
    scene = replace(SCENE, view=phone((400, -150, 800), (400, 200)))
    observation = locate_photo(scene.picture(), TABLE, [])
    assert_right(observation, scene)
    assert observation.warnings == ()


@pytest.mark.parametrize("target_mm", [(400, 210), (170, 90)])
def test_a_close_photo_is_placed_by_what_has_not_moved(known, target_mm):
    scene = replace(
        SCENE.moved(15, -35, -50, 30), view=phone((target_mm[0], target_mm[1] - 120, 400), target_mm)
    )
    observation = locate_photo(scene.picture(), TABLE, known)
    assert len(observation.anchors_seen) < 2
    assert 15 in by_id(observation)
    assert all(off_mm(tag, scene) <= min(1.5, tag.error_mm) for tag in observation.tags)


def test_a_close_photo_in_which_everything_has_moved_is_refused(known):
    scene = replace(SCENE, view=phone((400, 150, 400), (400, 210)))
    for number, stand in enumerate(SCENE.stands):
        scene = scene.moved(stand.id, 3 * number - 18, 0, 20 + 9 * number)
    observation = locate_photo(scene.picture(), TABLE, known)
    assert (observation.camera, observation.tags) == (None, ())
    assert "too little" in the_warning(observation)
