"""A picture that shifts as a whole: a swaying boom, a hunting focus, a jogged table."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablecam.vision.detection import Detector
from tests.vision.filming import Film, assert_right, by_id
from tests.vision.scenes import usual_scene

SCENE = usual_scene()


def swayed(frame, *, zoom=0.0, blur_px=0.0):
    """A retouch that shifts the picture by up to two pixels, and flickers."""

    def retouch(picture):
        sway = cv2.getRotationMatrix2D((480, 270), 0.03 * math.sin(frame / 5), 1 + zoom)
        sway[:, 2] += 1.8 * math.sin(frame / 3), 1.2 * math.sin(frame / 4)
        shifted = cv2.warpAffine(picture[..., 0], sway, (960, 540), borderMode=cv2.BORDER_REPLICATE)
        soft = cv2.GaussianBlur(shifted, (0, 0), blur_px) if blur_px else shifted
        return cv2.cvtColor(
            cv2.convertScaleAbs(soft, alpha=1 + 0.06 * math.sin(2 * frame)), cv2.COLOR_GRAY2BGR
        )

    return retouch


@pytest.fixture
def refits(monkeypatch):
    """The ids that have been fitted again so far."""
    ids, refit = [], Detector.refit
    monkeypatch.setattr(Detector, "refit", lambda self, at, tag: ids.append(tag.id) or refit(self, at, tag))
    return ids


def places(observation):
    return np.array([(tag.x_mm, tag.y_mm) for tag in observation.tags])


def test_sway_flicker_and_hunting_focus_move_nothing_and_cost_few_fits(refits):
    film = Film(SCENE.table())
    (before,) = film.play(SCENE)
    for frame in range(1, 30):
        hunt = math.sin(frame / 5)
        (observation,) = film.play(SCENE, 0, swayed(frame, zoom=0.005 * hunt, blur_px=1.2 * abs(hunt)))
        assert all(tag.seen and tag.resting for tag in observation.tags)
        assert (places(observation) == places(before)).all()
    assert len(refits) < len(before.tags)


def test_a_stand_that_is_moved_during_a_sway_lands_where_it_is():
    film, moved = Film(SCENE.table()), SCENE.moved(10, 250, 60)
    for frame in range(24):
        (observation,) = film.play(SCENE if frame < 5 else moved, 0, swayed(frame))
    assert_right(observation, moved)


def test_a_jog_of_the_table_moves_the_stands_and_not_the_camera():
    film = Film(SCENE.table())
    jogged = replace(SCENE, stands=tuple(replace(tag, x_mm=tag.x_mm + 1.8) for tag in SCENE.stands))
    observations = [film.play(SCENE if frame < 8 else jogged, 0, swayed(frame))[0] for frame in range(26)]
    shifts = places(observations[-1]) - places(observations[0])
    assert (shifts[:4] == 0).all()
    assert shifts[4:] == pytest.approx(np.tile((1.8, 0), (12, 1)), abs=0.5)
    assert observations[-1].warnings == ()


def test_a_shift_that_stays_becomes_the_new_camera():
    film = Film(SCENE.table())
    film.play(SCENE)
    turned = replace(SCENE, view=replace(SCENE.view, target_mm=(402.5, 210)))
    observation = film.play(turned, 1.3)[-1]
    anchor = by_id(observation)[0]
    (pixel,) = observation.camera.pixels_from_table([anchor.x_mm, anchor.y_mm, 0])
    assert pixel == pytest.approx(turned.pixel_of(0), abs=0.3)
    assert_right(observation, turned)
