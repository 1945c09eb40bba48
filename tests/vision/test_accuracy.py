"""One picture in, positions out."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablecam.vision.detection.result import UNIT_SQUARE, Detection, transform
from tablecam.vision.photo import locate_photo
from tablecam.vision.solving.evidence import View, evidence_of
from tablecam.vision.table import TagSpec
from tablecam.vision.tracker import Tracker
from tests.vision.filming import assert_right, by_id, look, off_mm
from tests.vision.scenes import Scene, Tag, Viewpoint, usual_scene

SCENE = usual_scene()
VIEWS = {
    "nearly overhead": SCENE.view,
    "straight down": replace(SCENE.view, position_mm=(400, 210, 780), distortion=(-0.25, 0.1, 0, 0)),
    "from the side": replace(SCENE.view, position_mm=(400, -250, 680)),
    "upside down": replace(SCENE.view, roll_deg=178),
    "fisheye": Viewpoint(
        (400, 100, 430), (400, 200), focal_px=480, distortion=(-0.02, 0.005, 0, 0), fisheye=True
    ),
}
INNER_CORNERS = [(600, 600), (2400, 600), (2400, 1400), (600, 1400)]
WIDE_VIEW = Viewpoint((1500, -100, 1300), (1500, 800), (1600, 1200), 800, (-0.03, 0.01, 0, 0), fisheye=True)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("lens", "within_mm"), [(True, 0.3), (False, 0.8)])
def test_positions_allow_for_height_and_lens(view, lens, within_mm):
    scene = replace(SCENE, view=VIEWS[view])
    observation = look(scene, scene.table(lens=lens))
    assert_right(observation, scene, within_mm)
    assert observation.warnings == ()
    assert observation.camera.position_mm == pytest.approx(scene.view.position_mm, abs=2 if lens else 25)


@pytest.mark.parametrize("covered", range(4))
def test_three_anchors_of_four_are_enough(covered):
    scene = SCENE.covering(covered)
    observation = look(scene)
    assert_right(observation, scene, 1.2)
    assert len(observation.anchors_seen) == 3


@pytest.mark.parametrize("lens", [True, False])
@pytest.mark.parametrize("view", ["from the side", "fisheye"])
def test_the_camera_maps_both_ways(view, lens):
    scene = replace(SCENE, view=VIEWS[view])
    camera = look(scene, scene.table(lens=lens)).camera
    points = np.array([[0, 0, 0], [700, 380, 60], [250, 100, 120], [820, -10, 0]], float)
    pixels = camera.pixels_from_table(points)
    assert pixels == pytest.approx(scene.view.project(points), abs=0.2 if lens else 1.5)
    assert camera.table_from_pixels(pixels, points[:, 2]) == pytest.approx(points[:, :2], abs=0.01)


def test_a_pixel_above_the_horizon_has_no_place():
    scene = replace(SCENE, view=replace(VIEWS["fisheye"], position_mm=(400, -250, 380), target_mm=(400, 600)))
    near, sky = look(scene, scene.table(lens=True)).camera.table_from_pixels([[480, 400], [480, 5]])
    assert np.isfinite(near).all()
    assert np.isnan(sky).all()


def test_a_cropped_picture_has_its_lens_centre_elsewhere():
    scene = replace(SCENE, view=replace(SCENE.view, size=(1920, 1080)))
    observation = Tracker(scene.table()).update(scene.picture()[270:, 480:], 0)
    assert_right(observation, scene, 1.2)
    assert observation.warnings == ()


def test_unlisted_tags_lie_on_the_table():
    flat = replace(SCENE, stands=tuple(replace(tag, height_mm=0) for tag in SCENE.stands))
    observation = look(flat, flat.table(tags=[]))
    assert_right(observation, flat)
    assert by_id(observation)[11].apparent_size_mm == pytest.approx(24, abs=0.2)


def test_a_lens_file_serves_at_another_resolution():
    double = replace(SCENE.view, size=(1920, 1080), focal_px=1380).lens
    assert_right(look(SCENE, SCENE.table().but(lens=double)), SCENE, 0.15)


def test_error_grows_with_what_is_unknown():
    def error_mm(**settings):
        return by_id(look(SCENE, SCENE.table(**settings)))[10].error_mm

    assert error_mm(lens=True) <= error_mm() < 3 < error_mm(anchor_error=10)


def test_camera_height_settles_the_focal_length_when_nothing_else_can():
    """From straight above, flat tags look the same at any height with a lens to match."""
    view = replace(VIEWS["straight down"], focal_px=1100, position_mm=(400, 210, 1300))
    scene = replace(SCENE, view=view, stands=(Tag(10, 650, 300, height_mm=150),))
    unsized = scene.table().with_tags([TagSpec(id=10, height=150)])
    guessed, told = (by_id(look(scene, table))[10] for table in (unsized, unsized.but(camera_height=1300)))
    assert off_mm(guessed, scene) <= guessed.error_mm
    assert off_mm(told, scene) < 0.5
    assert told.error_mm < guessed.error_mm / 10


def test_the_error_holds_when_anchors_and_heights_are_as_wrong_as_it_assumes():
    random, held = np.random.default_rng(0), []
    for seed in range(8):
        stated = scene = usual_scene(seed=seed)
        for anchor in stated.anchors:
            scene = scene.moved(anchor.id, *random.normal(0, 3 / 2.45, 2))
        stands = tuple(replace(tag, height_mm=tag.height_mm + random.normal(0, 0.8)) for tag in scene.stands)
        tags = look(replace(scene, stands=stands), stated.table(anchor_error=3)).tags
        held += [off_mm(tag, scene) <= tag.error_mm for tag in tags]
        assert np.median([tag.error_mm for tag in tags]) < 5
    assert np.mean(held) >= 0.95


@pytest.mark.parametrize("lens", [True, False])
def test_the_error_holds_when_every_height_is_a_brick_out_in_dim_light(lens):
    listed = [TagSpec(id=tag.id, size=tag.size_mm, height=tag.height_mm + 9.6) for tag in SCENE.stands]
    tags = look(replace(SCENE, light=0.12, noise=5.0), SCENE.table(lens=lens).with_tags(listed)).tags
    assert max(off_mm(tag, SCENE) for tag in tags) > 2
    assert all(off_mm(tag, SCENE) <= tag.error_mm for tag in tags)


def test_four_curled_anchors_do_not_bend_the_estimated_lens():
    anchors = tuple(replace(anchor, size_mm=50.0) for anchor in SCENE.anchors)
    places = np.array([(x, y, 0) for x in (0, 400, 800) for y in (0, 210, 420)], float)
    random = np.random.default_rng(0)
    for _ in range(25):
        position_mm = (random.normal(400, 80), random.uniform(-100, 210), 900)
        view = Viewpoint(position_mm, (400, 210), (4032, 3024), 3100, (0.0,) * 4)
        table, tags = Scene(anchors, (), view).table(), []
        for anchor in anchors:
            corners = replace(anchor, size_mm=random.normal(50, 0.2)).points(UNIT_SQUARE)
            corners[:, 2] = 50 * UNIT_SQUARE @ random.normal(0, 0.015, 2)
            tags.append(Detection(anchor.id, view.project(corners), noise_px=0.03))
        camera = locate_photo(View(view.size, list(evidence_of(tags, table).values())), table).camera
        assert camera.table_from_pixels(view.project(places)) == pytest.approx(places[:, :2], abs=1.5)


@pytest.mark.parametrize(
    "misfit", [{"focal_px": 812}, {"distortion": (-0.04, 0.012, 0, 0)}, {"distortion": (-0.02, 0, 0, 0)}]
)
def test_beyond_the_anchors_a_misfit_lens_does_no_worse_than_a_homography(misfit):
    anchors = tuple(Tag(20 + i, x, y, 90 * i, 100.0) for i, (x, y) in enumerate(INNER_CORNERS))
    scene, filed = Scene(anchors, (), WIDE_VIEW), replace(WIDE_VIEW, **misfit).lens
    places = np.array([(200, 500, 0), (2800, 500, 0), (3000, 2000, 0), (0, 2000, 0)], float)
    pixels = WIDE_VIEW.project(places)
    seen = np.array([[scene.pixel_of(anchor.id) for anchor in anchors], pixels]).reshape(-1, 1, 2)
    flat = cv2.fisheye.undistortPoints(seen, np.array(filed.camera_matrix), np.array(filed.dist_coeffs))
    homography = cv2.findHomography(flat[:4], np.array(INNER_CORNERS, float))[0]
    rival_mm = np.linalg.norm(transform(flat[4:, 0], homography) - places[:, :2], axis=1)
    ours = look(scene, scene.table().but(lens=filed)).camera.table_from_pixels(pixels)
    assert np.linalg.norm(ours - places[:, :2], axis=1).max() < rival_mm.max() + 0.5


def test_a_three_metre_table_through_a_fisheye_that_its_file_does_not_quite_fit():
    anchors = tuple(Tag(20 + i, x, y, 90 * i, 100.0) for i, (x, y) in enumerate(INNER_CORNERS))
    scene = Scene(anchors, (Tag(30, 200, 1000, 10, 100.0), Tag(31, 1500, 1000, 70, 100.0)), WIDE_VIEW)
    filed = replace(WIDE_VIEW, focal_px=812, distortion=(-0.04, 0.012, 0, 0)).lens
    observation = look(scene, scene.table(tags=[]).but(lens=filed))
    assert_right(observation, scene, 8)
    assert max(off_mm(by_id(observation)[anchor.id], scene) for anchor in anchors) < 0.01


def test_more_than_four_anchors_some_in_a_line():
    anchors = (*SCENE.anchors, Tag(4, 400, -20, 30, 40.0), Tag(5, 400, 440, 60, 40.0))
    scene = replace(SCENE, anchors=anchors).covering(2, 3)
    assert_right(look(scene), scene)


@pytest.mark.parametrize("conversion", [cv2.COLOR_BGR2GRAY, cv2.COLOR_BGR2BGRA])
def test_grey_and_transparent_frames_work(conversion):
    tracker = Tracker(SCENE.table())
    for frame in range(2):
        assert_right(tracker.update(cv2.cvtColor(SCENE.picture(frame), conversion), frame / 30), SCENE)
