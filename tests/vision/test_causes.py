"""Each mistake in the set-up is handled or named, and never gives a silently wrong position."""

import math
from dataclasses import replace

import pytest

from tablecam.vision.table import TagSpec
from tablecam.vision.tracker import Tracker
from tests.vision.filming import Film, assert_right, by_id, look, off_mm, the_warning
from tests.vision.scenes import Tag, usual_scene

SCENE = usual_scene()


def relabelled(*ids):
    return replace(SCENE, anchors=tuple(replace(a, id=i) for a, i in zip(SCENE.anchors, ids, strict=True)))


def resized(tags, factor):
    return tuple(replace(tag, size_mm=factor * tag.size_mm) for tag in tags)


@pytest.mark.parametrize("lens", [True, False])
@pytest.mark.parametrize("dictionary", ["4X4_100", "ARUCO_ORIGINAL"])
def test_a_mirrored_picture_is_handled(dictionary, lens):
    scene = replace(SCENE, dictionary=dictionary)
    observation = Tracker(scene.table(lens=lens)).update(scene.picture()[:, ::-1], 0)
    assert_right(observation, scene, 0.15 if lens else 1)
    assert observation.warnings == ()


def test_a_white_on_black_print_is_handled():
    anchors, stands = (
        tuple(replace(t, inverted=True) for t in tags) for tags in (SCENE.anchors, SCENE.stands)
    )
    for scene in (replace(SCENE, anchors=anchors, stands=stands), replace(SCENE, stands=stands)):
        film = Film(scene.table())
        assert_right(film.play(scene)[-1], scene)
        assert_right(film.play(scene.moved(10, 30, 40), 0.2)[-1], scene.moved(10, 30, 40))


@pytest.mark.parametrize(
    ("covered", "cause"), [((0, 1, 2, 3), "No anchors"), ((1, 3), "Only anchors 0 and 2")]
)
def test_too_few_anchors(covered, cause):
    observation = look(SCENE.covering(*covered))
    assert (observation.camera, observation.tags) == (None, ())
    assert cause in the_warning(observation)


@pytest.mark.parametrize(
    ("ids", "cause"),
    [((0, 3, 2, 1), "clockwise"), ((0, 1, 3, 2), "out of order"), ((1, 2, 3, 0), "do not fit")],
)
def test_anchors_in_the_wrong_order(ids, cause):
    observation = look(relabelled(*ids), SCENE.table())
    assert observation.camera is None
    assert cause in the_warning(observation)


def test_clockwise_anchors_are_not_mistaken_for_a_mirror():
    observation = Tracker(SCENE.table()).update(relabelled(0, 3, 2, 1).picture()[:, ::-1], 0)
    assert "clockwise" in the_warning(observation)


@pytest.mark.parametrize("lens", [True, False])
@pytest.mark.parametrize("shift", [(12, 0), (-30, 35)])
def test_an_anchor_that_was_never_in_its_place(shift, lens):
    scene = SCENE.moved(3, *shift)
    observation = look(scene, SCENE.table(lens=lens))
    assert f"Anchor 3 lies {math.hypot(*shift):.0f} mm from" in the_warning(observation)
    assert_right(observation, scene, 1.5)


@pytest.mark.parametrize("lens", [True, False])
def test_a_mistyped_side(lens):
    stated = SCENE.moved(2, 0, 20).moved(3, 0, 20).table(lens=lens)
    observation = look(SCENE, stated)
    assert "Measure between their centres again" in observation.warnings[0]
    assert all(off_mm(tag, SCENE) <= tag.error_mm for tag in observation.tags)


def test_two_tags_with_one_id():
    twin = replace(SCENE.tag(10), x_mm=420, y_mm=280)
    doubled = replace(SCENE, stands=(*SCENE.stands, twin))
    observation = look(doubled, SCENE.table())
    assert "Tag 10 is seen twice" in the_warning(observation)
    assert off_mm(by_id(observation)[10], SCENE) <= by_id(observation)[10].error_mm > 200

    film = Film(SCENE.table())
    film.play(SCENE, 0.2)
    with_history = film.play(doubled, 0.3)[-1]
    assert "Tag 10 is seen twice" in the_warning(with_history)
    assert_right(with_history, SCENE)
    assert film.play(SCENE, 0.2)[-1].warnings == ()


def test_a_spare_anchor_left_on_the_table():
    observation = look(replace(SCENE, stands=(*SCENE.stands, Tag(1, 790, 220, 10, 60.0))), SCENE.table())
    assert "Tag 1 is seen twice" in the_warning(observation)
    assert_right(observation, SCENE)


def test_a_small_copy_does_not_stand_in_for_a_covered_tag():
    """As on a screen that shows the camera's picture."""
    copy = Tag(10, 420, 280, size_mm=24.0)
    film = Film(SCENE.table())
    film.play(replace(SCENE, stands=(*SCENE.stands, copy)))
    tag = by_id(film.play(replace(SCENE, stands=(*SCENE.stands[1:], copy)), 0.3)[-1])[10]
    assert not tag.seen
    assert off_mm(tag, SCENE) < 1


@pytest.mark.parametrize("size_mm", [6.0, 15.0])
def test_tags_too_small_for_the_camera(size_mm):
    scene = replace(SCENE, stands=(*SCENE.stands, Tag(40, 420, 280, 20, size_mm)))
    warning = the_warning(look(scene))
    assert "Too small" in warning
    assert "tag 40" in warning


@pytest.mark.parametrize("lens", [True, False])
def test_a_wrong_print_scale(lens):
    shrunk = replace(SCENE, anchors=resized(SCENE.anchors, 0.94), stands=resized(SCENE.stands, 0.94))
    observation = look(shrunk, SCENE.table(lens=lens))
    assert "94% of their stated size" in the_warning(observation)
    assert "print_scale to 0.94" in the_warning(observation)
    assert_right(observation, shrunk)
    assert look(shrunk, SCENE.table(lens=lens, print_scale=0.94)).warnings == ()


@pytest.mark.parametrize("lens", [True, False])
def test_only_the_stands_sheet_was_shrunk(lens):
    observation = look(replace(SCENE, stands=resized(SCENE.stands, 0.96)), SCENE.table(lens=lens))
    assert "stands' tags measure 96%" in the_warning(observation)
    assert_right(observation, SCENE, 1.5)


@pytest.mark.parametrize("lens", [True, False])
@pytest.mark.parametrize("too_high_mm", [30, 150])
def test_a_size_that_contradicts_the_stated_height(too_high_mm, lens):
    true_mm = SCENE.tag(10).height_mm
    table = SCENE.table(lens=lens).with_tags([TagSpec(id=10, size=36, height=true_mm + too_high_mm)])
    observation = look(SCENE, table)
    warning = the_warning(observation)
    assert warning.startswith("Tag 10 looks")
    assert float(warning.split("about ")[1].split()[0]) == pytest.approx(true_mm, abs=6)
    assert all(off_mm(tag, SCENE) <= tag.error_mm for tag in observation.tags)
    assert max(off_mm(tag, SCENE) for tag in observation.tags if tag.id != 10) < 1


@pytest.mark.parametrize("lens", [True, False])
def test_only_the_anchors_sheet_was_shrunk(lens):
    observation = look(replace(SCENE, anchors=resized(SCENE.anchors, 0.94)), SCENE.table(lens=lens))
    assert "anchors measure 94%" in the_warning(observation)
    assert_right(observation, SCENE)


@pytest.mark.parametrize("lens", [True, False])
def test_heights_that_were_never_entered(lens):
    observation = look(
        SCENE, SCENE.table(lens=lens, tags=[{"id": t.id, "size": t.size_mm} for t in SCENE.stands])
    )
    assert observation.warnings
    assert all("heights" in warning for warning in observation.warnings)
    assert all(off_mm(tag, SCENE) <= tag.error_mm for tag in observation.tags)


def test_a_lens_file_of_another_shape():
    other = replace(SCENE.view, size=(640, 480)).lens
    observation = look(SCENE, SCENE.table().but(lens=other))
    assert observation.camera is None
    assert "640x480" in the_warning(observation)


def test_another_cameras_lens_file():
    other = replace(SCENE.view, focal_px=560, distortion=(0.03, 0, 0, 0)).lens
    observation = look(SCENE, SCENE.table().but(lens=other))
    assert "lens file does not fit this camera" in the_warning(observation)
    assert_right(observation, SCENE)


def test_a_second_set_of_many_anchors_on_the_table():
    anchors = (*SCENE.anchors, Tag(4, 400, -20, 30, 40.0), Tag(5, 400, 440, 60, 40.0))
    spares = tuple(Tag(i, 130 + 105 * i, 210, 0, 62.0) for i in range(6))
    stands = tuple(tag for tag in SCENE.stands if abs(tag.y_mm - 210) > 70)
    scene = replace(SCENE, anchors=anchors, stands=stands)
    observation = look(replace(scene, stands=(*stands, *spares)), scene.table())
    assert [warning[:19] for warning in observation.warnings] == [f"Tag {i} is seen twice" for i in range(6)]
    assert_right(observation, scene)
