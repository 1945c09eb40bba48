"""A game in progress: hands, nudges and knocks."""

import math
from copy import deepcopy
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.table import TagSpec
from tablecam.vision.tracker import Tracker
from tests.vision.filming import Film, assert_right, by_id, off_deg, off_mm, the_warning
from tests.vision.scenes import Tag, usual_scene

SCENE = usual_scene()
DIM = replace(SCENE, light=0.2, noise=5.0)


def started(scene=SCENE, *, lens=False):
    """A film that has run for a moment, and its last observation."""
    return deepcopy(_started(scene, lens))


@cache
def _started(scene, lens):
    film = Film(scene.table(lens=lens))
    return film, film.play(scene, 0.2)[-1]


def assert_nothing_seemed_to_move(observations, before, but=()):
    for observation in observations:
        assert by_id(observation).keys() == by_id(before).keys()
        for tag, was in zip(observation.tags, before.tags, strict=True):
            if tag.id not in but:
                assert tag.resting
                assert math.dist((tag.x_mm, tag.y_mm), (was.x_mm, was.y_mm)) < 1


@pytest.mark.parametrize("scene", [SCENE, DIM])
def test_resting_stands_do_not_jitter_at_all(scene):
    observations = Film(scene.table(lens=True)).play(scene, 3)
    assert len({(t.id, t.x_mm, t.y_mm, t.seen, t.resting) for o in observations for t in o.tags}) == 16
    assert_right(observations[-1], scene)


def test_flicker_and_a_change_of_exposure_move_nothing():
    film, before = started()
    observations = [film.play(replace(SCENE, light=light))[0] for light in (0.9, 1.1, 0.9, 0.5, 0.3, 0.3)]
    assert_nothing_seemed_to_move(observations, before)
    assert all(tag.seen for observation in observations for tag in observation.tags)


@pytest.mark.parametrize("scene", [SCENE, DIM])
@pytest.mark.parametrize("nudge", [{"x_mm": 2}, {"y_mm": -2}, {"turn_deg": 2}])
@pytest.mark.parametrize("tag_id", [10, 11])
def test_a_nudge_of_2_mm_or_2_degrees_shows(scene, nudge, tag_id):
    film, before = started(scene)
    nudged = scene.moved(tag_id, **nudge)
    observations = film.play(nudged, 0.8)
    tag = by_id(observations[-1])[tag_id]
    assert off_mm(tag, nudged) < 0.8
    assert off_deg(tag, nudged) < 0.7
    assert not all(by_id(observation)[tag_id].resting for observation in observations)
    assert_nothing_seemed_to_move(observations, before, but=[tag_id])


def test_a_slow_creep_adds_up():
    film, _ = started()
    for step in range(1, 21):
        (last,) = film.play(crept := SCENE.moved(10, 0.2 * step))
    assert off_mm(by_id(last)[10], crept) < 1
    assert_right(film.play(crept, 0.6)[-1], crept, 0.6)


def test_a_stand_is_followed_on_its_way_and_rests_only_when_it_stops():
    film, _ = started()
    for step in range(1, 8):
        (observation,) = film.play(sliding := SCENE.moved(10, 0, 9 * step, 4 * step))
        assert_right(observation, sliding)
        assert not by_id(observation)[10].resting
    resting = [by_id(observation)[10].resting for observation in film.play(sliding, 0.5)]
    assert resting == sorted(resting)
    assert 9 <= resting.index(True) <= 13


def test_a_covered_stand_keeps_its_place_and_is_marked_unseen():
    film, before = started()
    covered = film.play(SCENE.covering(0, 1, 12), 1)
    assert by_id(covered[-1])[12] == replace(by_id(before)[12], seen=False)
    assert covered[-1].warnings == ()
    uncovered = film.play(SCENE, 0.3)
    assert_right(uncovered[-1], SCENE)
    assert_nothing_seemed_to_move(covered + uncovered, before)


def test_a_finger_creeping_over_a_tag_does_not_move_it():
    film, before = started()
    x, y = map(round, SCENE.pixel_of(10))
    observations = [
        film.show(cv2.circle(SCENE.picture(gap), (x + gap, y + 4), 14, (120, 140, 190), -1))
        for gap in [*range(40, 0, -1), *range(40)]
    ]
    assert_nothing_seemed_to_move(observations, before)
    assert by_id(observations[22])[10].seen


@pytest.mark.parametrize("colour", [(120, 150, 200), (90, 70, 50), (235, 235, 235)])
def test_an_arm_sweeping_the_table_moves_nothing_and_loses_nothing(colour):
    scene = replace(SCENE, stands=(*SCENE.stands[:7], Tag(17, 420, 280, 10, 48.0)))
    film, before = started(scene)
    observations = [
        film.show(cv2.line(scene.picture(step), (x, 0), (x - 150, 540), colour, 60))
        for step, x in enumerate(range(400, 700, 7))
    ]
    observations += film.play(scene, 0.4)
    assert_nothing_seemed_to_move(observations, before)
    assert_right(observations[-1], scene)


def test_stands_are_found_where_they_are_put_down():
    film, _ = started()
    film.play(SCENE.covering(10), 0.3)
    moved = SCENE.moved(10, 300, 70, 45)
    joined = replace(moved, stands=(*moved.stands, Tag(50, 30, 210)))
    assert_right(film.play(joined, 0.2)[-1], joined)


def test_a_whole_fleet_moving_in_formation_is_no_bump():
    film, _ = started()
    scene = replace(SCENE, stands=tuple(replace(tag, x_mm=tag.x_mm + 25) for tag in SCENE.stands))
    assert_right(film.play(scene, 0.3)[-1], scene)


BUMPS = {
    "a tremor": {"target_mm": (400.8, 210)},
    "a knock": {"target_mm": (420, 200), "roll_deg": 2},
    "a refocus": {"focal_px": 704},
    "a new place": {"position_mm": (330, 0, 830), "roll_deg": -3},
}


@pytest.mark.parametrize("lens", [True, False])
@pytest.mark.parametrize("bump", BUMPS)
def test_a_moved_camera_is_solved_again_and_no_stand_seems_to_move(bump, lens):
    film, before = started(lens=lens)
    film.play(SCENE, 0.8)
    bumped = replace(SCENE, view=replace(SCENE.view, **BUMPS[bump]))
    observations = film.play(bumped.covering(1, 15), 0.5)
    assert_right(observations[-1], bumped.covering(1, 15))
    observations += film.play(bumped, 2)
    assert_nothing_seemed_to_move(observations, before)
    assert {observation.warnings for observation in observations} == {()}
    moved = bumped.moved(10, 500, 70)
    assert_right(film.play(moved, 0.2)[-1], moved, 0.5 if lens else 1)


def test_a_stand_moved_during_a_bump_is_the_only_one_that_moves():
    film, before = started()
    scene = replace(SCENE.moved(13, 6, 0), view=replace(SCENE.view, **BUMPS["a knock"]))
    observations = film.play(scene, 0.6)
    assert_nothing_seemed_to_move(observations, before, but=[13])
    assert_right(observations[-1], scene)


def test_a_camera_held_by_hand_is_followed_in_every_frame():
    film, before = started()
    for step in range(1, 10):
        view = replace(SCENE.view, target_mm=(400 + 12 * math.sin(step), 210 + 8 * math.sin(1.7 * step)))
        (observation,) = film.play(replace(SCENE, view=view))
        assert_right(observation, SCENE)
        assert_nothing_seemed_to_move([observation], before)


def test_a_hunting_autofocus_moves_nothing():
    film, before = started()
    observations = []
    for blur_px, focal_px in [(1.5, 694), (3, 700), (2, 704), (0.8, 704)]:
        scene = replace(SCENE, blur_px=blur_px, view=replace(SCENE.view, focal_px=focal_px))
        observations += film.play(scene, 0.2)
    observations += film.play(scene, 0.5)
    assert_nothing_seemed_to_move(observations, before)
    assert_right(observations[-1], scene)


def test_a_slowly_sagging_camera_is_followed():
    film, before = started()
    views = (replace(SCENE.view, target_mm=(400 + 0.12 * step, 210)) for step in range(45))
    observations = [film.play(replace(SCENE, view=view))[0] for view in views]
    assert_nothing_seemed_to_move(observations, before)
    assert observations[-1].warnings == ()


def test_a_camera_that_swings_far_away_and_back_takes_no_stand_for_an_impostor():
    film, before = started()
    film.play(replace(SCENE, view=replace(SCENE.view, target_mm=(850, 300))), 0.5)
    back = film.play(SCENE, 0.3)
    assert_right(back[-1], SCENE)
    assert_nothing_seemed_to_move(back, before)
    assert back[-1].warnings == ()


def test_a_lost_camera_freezes_positions_says_so_and_recovers():
    film, before = started()
    lost = film.play(replace(SCENE, light=0.0), 1.1)
    assert "camera has moved or is covered" in the_warning(lost[-1])
    assert not any(tag.seen for tag in lost[-1].tags)
    back = replace(SCENE, view=replace(SCENE.view, **BUMPS["a new place"]))
    found = film.play(back, 0.6)
    assert_nothing_seemed_to_move(lost + found, before)
    assert_right(found[-1], back)
    assert found[-1].warnings == ()


@pytest.mark.parametrize("change", ["resolution", "mirror"])
def test_the_picture_may_change_size_or_be_mirrored_midway(change):
    film, before = started()
    retouch = {"resolution": lambda p: cv2.resize(p, None, fx=1.5, fy=1.5), "mirror": lambda p: p[:, ::-1]}
    observations = film.play(SCENE, 1 if change == "resolution" else 3.2, retouch[change])
    assert_right(observations[-1], SCENE)
    assert_nothing_seemed_to_move(observations[-1:], before)


@pytest.mark.parametrize("stands", [SCENE.stands, ()])
@pytest.mark.parametrize("distance_mm", [3, 25])
def test_a_nudged_anchor_is_named_until_it_is_put_back(distance_mm, stands):
    scene = replace(SCENE, stands=stands)
    film, before = started(scene)
    observations = film.play(scene.moved(2, -distance_mm), 2.2)
    assert f"Anchor 2 has moved: it lies {distance_mm} mm" in the_warning(observations[-1])
    assert_nothing_seemed_to_move(observations, before, but=[2])
    assert film.play(scene, 0.6)[-1].warnings == ()


def test_the_camera_is_solved_as_soon_as_anchors_appear():
    film = Film(SCENE.table())
    assert film.play(SCENE.covering(0, 1), 0.2)[-1].camera is None
    three = film.play(SCENE.covering(0), 0.5)[-1]
    assert_right(three, SCENE.covering(0), 1.2)
    four = film.play(SCENE, 1)[-1]
    assert_right(four, SCENE)
    assert by_id(four)[10].error_mm < by_id(three)[10].error_mm


@pytest.mark.parametrize("covered", [(), (3,)])
def test_an_anchor_slid_to_its_place_during_set_up_is_no_nudge(covered):
    bare = replace(SCENE, stands=()).covering(*covered)
    film = Film(bare.table())
    film.play(bare.moved(2, -25, 15), 0.2)
    observation = film.play(bare, 0.7)[-1]
    assert observation.warnings == ()
    assert_right(observation, bare)


def test_a_late_anchor_in_the_wrong_place_is_named():
    film, _ = started(SCENE.covering(3))
    observation = film.play(SCENE.moved(3, 420, -140), 0.7)[-1]
    assert "Anchor 3 lies 44" in the_warning(observation)
    assert_right(observation, SCENE.moved(3, 420, -140), 1.2)


def test_an_anchor_that_was_hidden_when_the_camera_was_solved_again_is_watched_once_it_shows():
    film, _ = started()
    hidden = SCENE.covering(3)
    film.play(hidden, 0.2, lambda picture: cv2.resize(picture, None, fx=1.25, fy=1.25))
    film.play(hidden, 0.2)
    film.play(SCENE, 0.7)
    assert "Anchor 3 has moved" in the_warning(film.play(SCENE.moved(3, 12), 1)[-1])


def test_the_lens_is_learnt_as_stands_come_and_go():
    """One stand says little about the focal length. The same stand in many places says a lot."""
    scene = replace(
        DIM,
        stands=(Tag(10, 400, 210, 20, 36.0, 100.0),),
        view=replace(SCENE.view, position_mm=(400, 210, 800)),
    )
    tracker = Tracker(scene.table())
    heights = []
    for visit, (x, y) in enumerate(
        [(0, 0), (-250, 90), (240, -100), (100, 120), (-200, -110), (260, 80), (0, -130)]
    ):
        for moment_s in (0, 0.5, 1, 1.5):
            observation = tracker.update(scene.moved(10, x, y).picture(visit), 2 * visit + moment_s)
        heights.append(observation.camera.position_mm[2])
    refined = by_id(observation)[10]
    fresh = by_id(Tracker(scene.table()).update(scene.moved(10, x, y).picture(), 0))[10]
    assert refined.error_mm < fresh.error_mm
    assert len(set(heights)) > 2
    assert heights[-1] == pytest.approx(800, rel=0.015)


def test_new_heights_apply_at_once_and_the_rest_is_kept():
    table = SCENE.table(lens=True)
    film = Film(table.but(tags=()))
    assert max(off_mm(tag, SCENE) for tag in film.play(SCENE)[-1].tags) > 5
    film.tracker.set_table(table)
    (observation,) = film.play(SCENE.covering(0, 1, 2, 12))
    assert_right(observation, SCENE.covering(0, 1, 2, 12), 0.3)
    assert all(tag.resting for tag in observation.tags)
    film.tracker.set_table(table.with_tags([TagSpec(id=10, size=36, height=200)]))
    assert "Tag 10 looks" in the_warning(film.play(SCENE)[-1])


def test_other_anchors_start_afresh():
    film, _ = started()
    shifted = replace(SCENE, anchors=tuple(replace(tag, x_mm=tag.x_mm + 100) for tag in SCENE.anchors))
    film.tracker.set_table(shifted.table())
    assert by_id(film.play(SCENE)[-1])[10].x_mm == pytest.approx(SCENE.tag(10).x_mm + 100, abs=1)


def test_time_may_stand_still_or_start_again():
    tracker, moved = Tracker(SCENE.table()), SCENE.moved(10, 20)
    tracker.update(SCENE.picture(), 50.0)
    observations = [tracker.update(moved.picture(frame), 0.0) for frame in range(15)]
    assert by_id(observations[-1])[10].resting
    assert_right(observations[-1], moved)


@pytest.mark.parametrize(
    "frame", [None, np.zeros((0, 0, 3), np.uint8), np.zeros((9, 9, 3)), np.zeros(9, np.uint8)]
)
def test_what_is_no_frame_is_refused(frame):
    with pytest.raises(InputError, match="8-bit pixels"):
        Tracker(SCENE.table()).update(frame, 0)


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 700, 3), (40, 40), (300, 300, 1)])
def test_odd_frames_give_a_warning_and_no_camera(shape):
    film, random = Film(SCENE.table()), np.random.default_rng(0)
    for _ in range(6):
        observation = film.show(random.integers(0, 256, shape, np.uint8))
        assert (observation.camera, observation.tags) == (None, ())
        assert "No anchors" in the_warning(observation)


def test_stands_still_come_to_rest_after_the_clock_leaps():
    tracker = Tracker(SCENE.table())
    for time_s in (0, 1.7e18):
        tracker.update(SCENE.picture(), time_s)
    moved = SCENE.moved(10, 20, 0)
    observations = [tracker.update(moved.picture(frame), frame / 30) for frame in range(20)]
    assert by_id(observations[-1])[10].resting
