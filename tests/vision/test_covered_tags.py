"""Tags of which only a part shows: read in one picture, and followed in a video."""

from copy import deepcopy
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from tablecam.vision.detection import Detector, detect_tags
from tablecam.vision.detection.guided import MissingTag, find_missing
from tablecam.vision.detection.result import UNIT_SQUARE
from tablecam.vision.table import TagSpec
from tablecam.vision.tracker import Tracker
from tablecam.vision.tracking.finder import Finder
from tests.vision.covers import ALL_BUT_THE_FRAME, DARK, FINGER, MASTS, MIDDLING, PALE, WING, cover
from tests.vision.filming import Film, by_id, look, off_deg, off_mm
from tests.vision.scenes import usual_scene

SCENE = usual_scene(stands=6)
COVERS = [(10, WING, DARK), (11, WING, PALE), (12, FINGER, MIDDLING), (13, MASTS, PALE)]
COVERED_IDS = [tag_id for tag_id, _, _ in COVERS]


@cache
def camera():
    return look(SCENE).camera


@cache
def _started():
    film = Film(SCENE.table())
    return film, film.play(SCENE, 0.2)[-1]


def started():
    return deepcopy(_started())


def missing(*ids, **changes):
    return [replace(MissingTag(i, SCENE.tag(i).size_mm, SCENE.tag(i).height_mm), **changes) for i in ids]


def search(picture, wanted):
    return find_missing(picture, camera(), wanted, SCENE.dictionary, detect_tags(picture))


def assert_seen_in_place(observation, scene, ids):
    for tag in (by_id(observation)[tag_id] for tag_id in ids):
        assert tag.seen
        assert off_mm(tag, scene) <= min(1.0, tag.error_mm)
        assert off_deg(tag, scene) < 2


@pytest.mark.parametrize("mirrored", [False, True])
def test_one_picture_is_enough_to_read_partly_covered_stands(mirrored):
    picture = cover(SCENE, *COVERS)(SCENE.picture())
    picture = cv2.flip(picture, 1) if mirrored else picture
    assert not {tag.id for tag in detect_tags(picture)} & set(COVERED_IDS)
    observation = Tracker(SCENE.table()).update(picture, 0)
    assert_seen_in_place(observation, SCENE, COVERED_IDS)
    assert all(tag.resting for tag in observation.tags)


@pytest.mark.parametrize("height_mm", [None, 90.0])
def test_the_height_may_be_unknown_or_wrong_and_the_stated_noise_holds(height_mm):
    found = search(cover(SCENE, *COVERS)(SCENE.picture()), missing(*COVERED_IDS, height_mm=height_mm))
    assert sorted(tag.id for tag in found) == COVERED_IDS
    for tag in found:
        assert 0.1 < tag.covered_share < 0.55
        assert np.linalg.norm(np.subtract(tag.centre, SCENE.pixel_of(tag.id))) < 4 * tag.noise_px < 1
        assert tag.corners == pytest.approx(SCENE.view.project(SCENE.tag(tag.id).points(UNIT_SQUARE)), abs=1)


def test_a_longer_code_is_read_too_and_absurd_sizes_do_no_harm():
    scene = replace(SCENE, dictionary="6X6_1000")
    picture = cover(scene, COVERS[0])(scene.picture())
    wanted = [*missing(10, height_mm=None), MissingTag(900, 1.0), MissingTag(901, 2000.0, 4000.0)]
    assert [tag.id for tag in find_missing(picture, camera(), wanted, scene.dictionary)] == [10]


def test_small_tags_at_a_slant_are_read():
    view = replace(SCENE.view, position_mm=(400, -650, 560), focal_px=640.0)
    scene = replace(SCENE, view=view, stands=tuple(replace(tag, size_mm=30.0) for tag in SCENE.stands))
    assert len(detect_tags(scene.picture())) < 8
    assert {tag.id for tag in look(scene, scene.table(lens=True)).tags} >= set(range(10, 16))


def test_tags_that_are_not_on_the_table_are_not_found_in_the_parts_of_others():
    absent = [MissingTag(tag_id, (24, 36)[tag_id % 2], 40) for tag_id in range(16, 46)]
    picture = cover(SCENE, *COVERS)(SCENE.picture())
    assert search(picture, absent) == []
    assert {tag.id for tag in search(picture, absent + missing(*COVERED_IDS))} <= set(COVERED_IDS)


def test_a_frame_with_its_code_hidden_is_nobody():
    assert search(cover(SCENE, (10, ALL_BUT_THE_FRAME, MIDDLING))(SCENE.picture()), missing(10)) == []


def test_an_id_that_shows_in_two_places_is_read_in_neither():
    twin = replace(SCENE, stands=(replace(SCENE.tag(10), x_mm=400, y_mm=210),))
    both = replace(SCENE, stands=(*SCENE.stands, *twin.stands))
    picture = cover(twin, COVERS[0])(cover(SCENE, COVERS[0])(both.picture()))
    assert search(picture, missing(10)) == []
    (told,) = search(picture, missing(10, near_mm=405 + 200j))
    assert told.centre == pytest.approx(twin.pixel_of(10), abs=0.5)


def test_a_place_from_another_camera_is_searched_once():
    table, picture = SCENE.table(), cover(SCENE, COVERS[0])(SCENE.picture())
    finder = Finder(Detector(table.dictionary, table.ids), picture, 0.0)
    assert not finder.guide(camera(), table.but(tags=()))
    assert not finder.guide(camera(), table, {10: (400 + 210j, 30.0), 11: (5000j, 30.0)})
    place = complex(SCENE.tag(10).x_mm + 12, SCENE.tag(10).y_mm)
    assert finder.guide(camera(), table, {10: (place, 30.0)})
    assert not finder.guide(camera(), table, {10: (place, 30.0)})
    assert [tag.id for tag in finder.tags].count(10) == 1


def test_stands_that_come_to_be_partly_covered_stay_seen_and_exactly_in_place():
    film, before = started()
    for observation in film.play(SCENE, 1.2, cover(SCENE, *COVERS)):
        assert [by_id(observation)[i] for i in COVERED_IDS] == [by_id(before)[i] for i in COVERED_IDS]


def test_a_partly_covered_stand_is_followed():
    film, _ = started()
    film.play(SCENE, 0.8, cover(SCENE, COVERS[0]))
    for step in range(1, 6):
        moved = SCENE.moved(10, 7 * step, 3 * step, 3 * step)
        (observation,) = film.play(moved, 0, cover(moved, COVERS[0]))
        assert_seen_in_place(observation, moved, [10])
    assert by_id(film.play(moved, 0.5, cover(moved, COVERS[0]))[-1])[10].resting
    assert off_mm(by_id(film.play(moved, 0.1)[-1])[10], moved) < 0.5


def test_a_nudge_under_a_wing_shows():
    film, _ = started()
    wing, nudged = cover(SCENE, COVERS[0]), SCENE.moved(10, 2.5)
    film.play(SCENE, 0.2, wing)
    assert_seen_in_place(film.play(nudged, 0.8, wing)[-1], nudged, [10])


def test_a_stand_that_is_put_down_under_a_wing_is_found():
    film, _ = started()
    moved = SCENE.moved(10, 240, 110, 50)
    assert_seen_in_place(film.play(moved, 1.5, cover(moved, COVERS[0]))[-1], moved, [10])


def test_a_covered_stand_is_found_once_it_is_listed():
    table, wing = SCENE.table(), cover(SCENE, COVERS[0])
    film = Film(table.but(tags=table.tags[1:]))
    assert 10 not in by_id(film.play(SCENE, 0, wing)[-1])
    film.tracker.set_table(table.with_tags([TagSpec(id=10, size=36, height=SCENE.tag(10).height_mm)]))
    assert_seen_in_place(film.play(SCENE, 2.5, wing)[-1], SCENE, [10])


def test_another_stand_in_a_covered_ones_place_is_not_taken_for_it():
    film, _ = started()
    wing = cover(SCENE, COVERS[0])
    film.play(SCENE, 0.8, wing)
    swapped = replace(SCENE, stands=(replace(SCENE.tag(10), id=40), *SCENE.stands[1:]))
    assert not by_id(film.play(swapped, 1, wing)[-1])[10].seen


def test_a_stand_that_is_hidden_on_its_way_comes_to_rest_where_it_was_last_seen():
    film, _ = started()
    for step in range(1, 4):
        film.play(lifted := SCENE.moved(10, 9 * step))
    hidden = [by_id(observation)[10] for observation in film.play(lifted.covering(10), 2.2)]
    assert not hidden[45].resting
    assert (hidden[-1].resting, hidden[-1].seen) == (True, False)
    assert off_mm(hidden[-1], lifted) < 1
